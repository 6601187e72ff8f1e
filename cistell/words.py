"""A document's tokens as arrays, with what the language's word lists say of each."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from cistell.attributes import WordClass
from cistell.document import Document, Multiword, Sentence, Tokens
from cistell.languages import Entry, Language, normalise

Ints = NDArray[np.int64]

# A quotation that is never closed must not swallow the rest of a text that has no paragraphs.
_LONGEST_QUOTATION = 400


def intern(values: Iterable[Hashable]) -> Ints:
    """Number the distinct values in order of first appearance."""
    seen: dict[Hashable, int] = {}
    return np.array([seen.setdefault(value, len(seen)) for value in values], dtype=np.int64)


def times_seen(ids: Ints) -> Ints:
    """For each id, how often it stands earlier in the array."""
    order = np.argsort(ids, kind="stable")
    seen = np.empty_like(ids)
    seen[order] = np.arange(len(ids)) - np.searchsorted(ids[order], ids[order])
    return seen


@dataclass(frozen=True, eq=False)
class Words:
    """One row per token of a tokenised document. Ids are comparable within that document only."""

    document: Document
    language: Language

    def __len__(self) -> int:
        return len(self.tokens)

    @cached_property
    def tokens(self) -> Tokens:
        if self.document.tokens is None:
            raise ValueError(f"Document {self.document.id!r} has no tokens.")
        return self.document.tokens

    def in_sentences(self, firsts: list[int]) -> "Words":
        """These words, in sentences that open at the given tokens. Paragraphs stay as they are."""
        opening = {sentence.first for sentence in self.document.sentences if sentence.opens_paragraph}
        sentences = [Sentence(a, b, opens_paragraph=a in opening) for a, b in pairwise([*firsts, len(self)])]
        words = Words(replace(self.document, sentences=sentences), self.language)
        stale = ("document", "_sentence_lengths", "sentence", "voices")
        vars(words).update({name: value for name, value in vars(self).items() if name not in stale})
        return words

    @cached_property
    def spoken(self) -> Ints:
        """The positions of the tokens that are not empty nodes."""
        return np.delete(np.arange(len(self)), sorted(self.tokens.empty))

    @cached_property
    def multiword_at(self) -> dict[int, Multiword]:
        """The token of each word that shares one with the word before it."""
        return {at: token for token in self.tokens.multiwords for at in range(token.first + 1, token.stop)}

    def host(self, first: int, stop: int) -> int:
        """The verb, if these words end in a pronoun that is attached to one (`hacerlo`); else -1."""
        token = self.multiword_at.get(stop - 1)
        if token is None or not self.language.traits.enclitics or token.stop != stop or first < token.first:
            return -1
        attached = self.tokens.starts[stop - 1] == self.tokens.ends[stop - 2]
        return token.first if attached and self.listed("person", np.array(stop - 1)) else -1

    @cached_property
    def _spellings(self) -> tuple[list[str], Ints]:
        return list(dict.fromkeys(self.tokens.forms)), intern(self.tokens.forms)

    @cached_property
    def spellings(self) -> list[str]:
        """The distinct forms, with typography made plain. Word lists are consulted once for each."""
        return [normalise(form) for form in self._spellings[0]]

    @property
    def spelling(self) -> Ints:
        """Each token's place in `spellings`."""
        return self._spellings[1]

    @cached_property
    def _entries(self) -> Ints:
        rows = [self.language.entry(form.lower()) for form in self.spellings]
        return np.array(rows, dtype=np.int64).reshape(-1, len(Entry._fields))

    def listed(self, field: str, at: Ints | slice = slice(None)) -> Ints:
        """One field of the word lists' `Entry`, for all tokens or those `at` some positions."""
        return self._entries[self.spelling[at], Entry._fields.index(field)]

    @cached_property
    def word_class(self) -> Ints:
        return self.listed("word_class")

    @cached_property
    def form(self) -> Ints:
        """Ids of the forms, without regard to case."""
        return intern(form.lower() for form in self.spellings)[self.spelling]

    @cached_property
    def lemma(self) -> Ints:
        """Ids of the lemmas; all cases of a pronoun share one."""
        return intern(self.language.lemma(form.lower()) for form in self.spellings)[self.spelling]

    @cached_property
    def capitalised(self) -> NDArray[np.bool_]:
        return np.array([form[:1].isupper() for form in self.spellings], dtype=bool)[self.spelling]

    @cached_property
    def _sentence_lengths(self) -> list[int]:
        return [sentence.stop - sentence.first for sentence in self.document.sentences]

    @cached_property
    def sentence(self) -> Ints:
        return np.repeat(np.arange(len(self._sentence_lengths)), self._sentence_lengths)

    @cached_property
    def paragraph(self) -> Ints:
        opens = [sentence.opens_paragraph for sentence in self.document.sentences]
        return np.cumsum(opens, dtype=np.int64)[self.sentence]

    @cached_property
    def voices(self) -> tuple[Ints, Ints]:
        """Ids of each token's speaker and addressee; 0 where none is given."""
        sentences = self.document.sentences
        ids = intern([None, *(name or None for s in sentences for name in (s.speaker, s.addressee))])
        return ids[1::2][self.sentence], ids[2::2][self.sentence]

    @cached_property
    def quotation(self) -> Ints:
        """The number, from 1, of the quotation that each token is in; 0 outside."""
        quotation = np.zeros(len(self), dtype=np.int64)
        marks = np.flatnonzero(self.word_class == WordClass.QUOTE)
        count, opened, opener = 0, -1, ""
        for at in marks.tolist():
            mark = self.spellings[self.spelling[at]]
            if opened >= 0 and (
                self.paragraph[at] != self.paragraph[opened] or at - opened > _LONGEST_QUOTATION
            ):
                opened = -1
            if opened < 0:
                if mark != "'" or not self._touches_previous(at):
                    opened, opener = at, mark
            elif (mark == "'") == (opener == "'"):
                count += 1
                quotation[opened + 1 : at] = count
                opened = -1
        return quotation

    def _touches_previous(self, at: int) -> bool:
        return at > 0 and self.tokens.ends[at - 1] == self.tokens.starts[at]
