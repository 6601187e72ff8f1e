"""Baskets: what is known of each mention of a document, as columns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from cistell.arrays import among
from cistell.attributes import Kind, WordClass
from cistell.document import Mention, Span
from cistell.words import Ints, Words, intern
from cistell.zeros import found_zero

Flags = NDArray[np.bool_]
T = TypeVar("T")

_KIND_LABELS = [kind.label for kind in Kind]

# How far from the head a word is still taken for one of its modifiers.
_AROUND_HEAD = np.array([-1, -2, -3, 1, 2, 3])
_SPECIFIERS = (
    WordClass.DEFINITE_ARTICLE,
    WordClass.INDEFINITE_ARTICLE,
    WordClass.DEMONSTRATIVE,
    WordClass.POSSESSIVE,
    WordClass.QUANTIFIER,
    WordClass.INTERROGATIVE,
    WordClass.RELATIVE,
)


class Tie(NamedTuple):
    """What a rule says of two ranges of tokens: `source` renames `target`, or points to it."""

    rule: str
    source: Span
    target: Span
    sure: bool = True  # if not, it makes no link, and only gives its type to one that the memory makes


@dataclass(frozen=True, eq=False)
class Baskets:
    """One row per mention, earlier first and then longer first. Positions index the document's tokens.

    An analyser gives the fields. The properties follow from them and are computed on first use.
    """

    words: Words
    first: Ints
    stop: Ints
    head: Ints
    kind: Ints
    gender: Ints
    number: Ints
    entity_type: Ints
    role: Ints
    coordinated: Flags
    verb: Ints  # the word that heads the mention's clause, or -1
    depth: Ints  # arcs between the head and the root; 0 without a tree
    # The head of the mention that this one renames, or -1: as an apposition, a predicate, a relative pronoun.
    apposed_to: Ints
    predicated_of: Ints
    relative_to: Ints
    # A zero stands at its verb, and gets an empty node only in a result. These are None without zeros.
    node: Ints | None = None  # the empty node that the input has for it, or -1
    verb_person: Ints | None = None  # the person that its verb shows, or 0
    given: Sequence[Mention] | None = None  # the caller's own mentions, row by row
    vectors: NDArray[np.float32] | None = None  # from a trained reader
    doubtful: Flags | None = None  # rows that count as mentions only if they join an entity
    ties: Sequence[Tie] | None = None  # None until the rules for typed links have read the text
    supplied: Flags | None = None  # rows that those rules have added
    _derived: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    def columns(self) -> dict[str, Any]:
        """The arrays that have a row for each basket."""
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        return {name: value for name, value in values.items() if isinstance(value, np.ndarray)}

    def __len__(self) -> int:
        return len(self.head)

    def derived(self, compute: Callable[["Baskets"], T]) -> T:
        """A column of someone else's making, computed once however many batches ask for it."""
        if compute not in self._derived:
            self._derived[compute] = compute(self)
        return cast(T, self._derived[compute])

    def mention(self, row: int, confidence: float | None = None) -> Mention:
        kind = _KIND_LABELS[self.kind[row]]
        first, stop, head = self.shown[row]
        if self.node is not None and kind == "zero" and self.node[row] < 0:
            return found_zero(self.words, head)._replace(confidence=confidence)
        words = [(first, stop)] if self.given is None else self.given[row].words
        return self.words.document.mention(words, head, kind=kind, confidence=confidence)

    @cached_property
    def shown(self) -> list[tuple[int, int, int]]:
        """The first word, stop and head of each mention in a result. A given zero is its empty node.

        In a CoNLL-U corpus, as in AnCora, the mention of a pronoun attached to a verb covers the verb too.
        """
        rows = list(zip(self.first.tolist(), self.stop.tolist(), self.head.tolist(), strict=True))
        if self.words.language.traits.enclitics and self.words.tokens.misc is not None:
            for row in np.flatnonzero(self.is_pronoun).tolist():
                first, stop, _ = rows[row]
                covered = self.given is None or self.given[row].words[0][0] < first
                if covered and (verb := self.words.host(first, stop)) >= 0:
                    rows[row] = verb, stop, verb
        for row, node in enumerate([] if self.node is None else self.node.tolist()):
            if node >= 0:
                rows[row] = node, node + 1, node
        return rows

    @cached_property
    def is_pronoun(self) -> Flags:
        return self.kind >= Kind.PRONOUN

    @cached_property
    def is_name(self) -> Flags:
        return self.kind == Kind.NAME

    @cached_property
    def lemma(self) -> Ints:
        return self.words.lemma[self.head]

    @cached_property
    def head_class(self) -> Ints:
        return self.words.word_class[self.head]

    @cached_property
    def person(self) -> Ints:
        """1, 2 or 3."""
        listed = self.words.listed("person", self.head)
        if self.verb_person is not None:
            listed = np.where(self.kind == Kind.ZERO, self.verb_person, listed)
        return np.where(self.is_pronoun & (listed > 0), listed, 3)

    @cached_property
    def sentence(self) -> Ints:
        return self.words.sentence[self.head]

    @cached_property
    def speaker(self) -> Ints:
        return self.words.voices[0][self.head]

    @cached_property
    def addressee(self) -> Ints:
        return self.words.voices[1][self.head]

    @cached_property
    def quotation(self) -> Ints:
        return self.words.quotation[self.head]

    @cached_property
    def noun(self) -> Ints:
        """The head's row among WordNet's lemmas, or -1. A pronoun or a coordination has none."""
        return np.where(self.is_pronoun | self.coordinated, -1, self.words.listed("noun", self.head))

    @cached_property
    def senses(self) -> Ints:
        """The head's commonest synsets, padded with -1. Words that share one are synonyms."""
        return self.words.language.wordnet.senses[self.noun]

    @cached_property
    def hypernym(self) -> Ints:
        """The synset above the head's first sense, or -1."""
        return self.words.language.wordnet.parent[self.senses[:, 0]]

    @cached_property
    def specifier(self) -> Ints:
        """The position of the article, demonstrative, possessive or quantifier that opens it, or -1."""
        opens = among(self.words.word_class[self.first], _SPECIFIERS) & (self.first < self.head)
        return np.where(opens, self.first, -1)

    @cached_property
    def possessed(self) -> Flags:
        """Whether a possessor stands before the head."""
        owners = among(self.words.word_class, (WordClass.POSSESSIVE, WordClass.GENITIVE))
        before = np.concatenate([[0], np.cumsum(owners)])
        return before[self.head] > before[self.first]

    @cached_property
    def _beside_head(self) -> Ints:
        at = self.head[:, None] + _AROUND_HEAD
        return np.where((at >= self.first[:, None]) & (at < self.stop[:, None]), at, -1)

    @cached_property
    def modifiers(self) -> Ints:
        """The positions of the content words next to the head, padded with -1."""
        at = self._beside_head
        return np.where(self.words.word_class[at] == WordClass.OPEN, at, -1)

    @cached_property
    def counter(self) -> Ints:
        """The lemma id of the numeral nearest to the head (`two ships`, `figure 2`), or -1."""
        at = np.column_stack([self.head, self._beside_head[:, :4]])
        numeral = (at >= 0) & (self.words.word_class[at] == WordClass.NUMERAL)
        nearest = at[np.arange(len(at)), numeral.argmax(axis=1)]
        return np.where(numeral.any(axis=1), self.words.lemma[nearest], -1)

    @cached_property
    def core(self) -> tuple[Ints, Ints]:
        """The run of content words around the head: a name without its title, a noun with its adjectives."""
        words = self.words
        at = np.arange(len(words))
        content = among(words.word_class, (WordClass.OPEN, WordClass.NUMERAL))
        run_first = np.maximum.accumulate(np.where(content, 0, at + 1))
        run_stop = np.minimum.accumulate(np.where(content, len(at), at)[::-1])[::-1]
        # A title may be the head of a name, so the run is looked for on both sides of the head.
        first = run_first[np.maximum(self.head - 1, 0)]
        stop = run_stop[np.minimum(self.head + 1, len(at) - 1)]
        return np.clip(first, self.first, self.head), np.clip(stop, self.head + 1, self.stop)

    @cached_property
    def name_words(self) -> Ints:
        """Form ids of the last four words of a name's core, last first, padded with -1."""
        first, stop = self.core
        at = stop[:, None] - 1 - np.arange(4)
        inside = (at >= first[:, None]) & (self.is_name & ~self.coordinated)[:, None]
        at = np.where(inside, at, 0)
        # Where the head has a capital, the words without one describe the name and are no part of it.
        spelt_alike = self.words.capitalised[at] | ~self.words.capitalised[self.head][:, None]
        inside &= spelt_alike | (self.words.word_class[at] == WordClass.NUMERAL)
        ids = np.where(inside, self.words.form[at], -1)
        return np.take_along_axis(ids, np.argsort(~inside, axis=1, kind="stable"), axis=1)

    @cached_property
    def string(self) -> Ints:
        """Ids of the mentions' words, without the specifier and a closing genitive."""
        forms = self.words.form.tolist()
        first = self.first + (self.specifier >= 0)
        genitive = (self.words.word_class[self.stop - 1] == WordClass.GENITIVE) & (self.stop - 1 > self.head)
        stop = self.stop - genitive
        return intern(tuple(forms[a:b]) for a, b in zip(first.tolist(), stop.tolist(), strict=True))

    @cached_property
    def count(self) -> Ints:
        """How many of the document's mentions have this head."""
        return np.bincount(self.lemma)[self.lemma]

    @cached_property
    def acronyms(self) -> tuple[Ints, Ints]:
        """Ids of the acronym that each mention is, and of the three it could be shortened to; -1 for none."""
        words = self.words
        known: dict[str, int] = {}
        by_spelling = [
            known.setdefault(letters, len(known)) if 1 < len(letters) < 9 and letters.isupper() else -1
            for letters in (form.replace(".", "").removesuffix("s") for form in words.spellings)
        ]
        own = np.where(self.is_pronoun, -1, np.array(by_spelling, dtype=np.int64)[words.spelling[self.head]])
        short = np.full((len(self), 3), -1)
        if known:
            initials = [form[:1].upper() for form in words.spellings]
            letters = [initials[spelling] for spelling in words.spelling.tolist()]
            content = (words.word_class == WordClass.OPEN).tolist()
            rows = np.flatnonzero(self.stop - self.first > 1)
            firsts = (self.first + (self.specifier >= 0))[rows].tolist()
            for row, first, stop in zip(rows.tolist(), firsts, self.stop[rows].tolist(), strict=True):
                short[row] = _shortenings(letters[first:stop][:12], content[first:stop][:12], known)
            short[own >= 0] = -1
        return own, short


def _shortenings(initials: list[str], content: list[bool], known: dict[str, int]) -> tuple[int, int, int]:
    """Ids of the known acronyms among: all initials, those of content words, and the longest prefix of these."""
    ends = initials.index("(") if "(" in initials else len(initials)
    main = "".join([letter for letter, keep in zip(initials[:ends], content, strict=False) if keep])
    prefix = next((known[main[:n]] for n in range(len(main) - 1, 2, -1) if main[:n] in known), -1)
    return known.get("".join(initials[:ends]), -1), known.get(main, -1), prefix
