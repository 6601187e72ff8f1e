"""The words around a place in an English text. Rewriting has no tokens or tags, so it reads them itself."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from cistell.attributes import Number, WordClass
from cistell.languages.language import Entry, Language, load_language
from cistell.languages.lists import read_lists

_LETTERS = r"[\w\u0300-\u036f]+"
_CLITIC = r"(?i:s|ll|re|ve|d|m)\b"
_WORD = re.compile(
    rf"(?:[A-Za-z]\.){{2,8}}|{_LETTERS}(?:(?:[-&]|['’](?!{_CLITIC})|(?<=\d)[.,](?=\d)){_LETTERS})*"
    rf"|['’]{_CLITIC}|--+|\n[^\S\n]*\n|\S"
)
_REACH = 240  # characters; keeps the work for one pronoun bounded


def english() -> Language:
    return load_language("en")


@cache
def listed(section: str) -> frozenset[str]:
    return frozenset(read_lists(english().folder / "rewriting.txt")[section])


class Word(NamedTuple):
    """A word or a mark, with what the lexicon says of it out of context."""

    start: int
    end: int
    form: str
    lower: str
    entry: Entry

    def among(self, *sections: str) -> bool:
        return any(self.lower in listed(section) for section in sections)

    def is_a(self, *classes: WordClass) -> bool:
        return self.entry.word_class in classes

    def is_verb_among(self, section: str) -> bool:
        return self.verb in listed(section) or self.among(section)

    @property
    def verb(self) -> str | None:
        """Its lemma, if it may be a verb."""
        if self.lower in _HOMOGRAPHS:
            return _HOMOGRAPHS[self.lower]
        return english().wordnet.lemmas[self.entry.verb] if self.entry.verb >= 0 else None

    @property
    def is_mark(self) -> bool:
        return self.is_a(WordClass.STOP, WordClass.PUNCTUATION, WordClass.QUOTE)

    @property
    def is_capitalised(self) -> bool:
        return self.form[:1].isupper()

    @property
    def is_auxiliary(self) -> bool:
        return self.among("singular verbs", "plural verbs", "neutral verbs")

    @property
    def is_adjective(self) -> bool:
        return self.entry.modifier != self.entry.noun

    @property
    def is_adverb(self) -> bool:
        entry = self.entry
        unlisted = max(entry.noun, entry.verb, entry.modifier) < 0 and not self.is_capitalised
        return self.among("adverbs") or (unlisted and self.lower.endswith("ly"))

    @property
    def is_content(self) -> bool:
        return self.is_a(WordClass.OPEN) and not (self.is_auxiliary or self.is_adverb)

    @property
    def may_be_noun(self) -> bool:
        """Words that the lexicon lacks are mostly nouns."""
        return self.entry.noun >= 0 or (self.is_content and max(self.entry.verb, self.entry.modifier) < 0)

    @property
    def is_plural(self) -> bool:
        return self.entry.number == Number.PLURAL

    @property
    def is_past(self) -> bool:
        """A past tense or a past participle."""
        if self.verb is None:
            return self.lower.endswith("ed") and self.entry.noun < 0
        inflected = self.verb != self.lower and not self.lower.endswith("ing")
        return self.among("pasts") or (inflected and (self.lower[-1] != "s" or self.lower == "was"))

    @property
    def is_gerund(self) -> bool:
        return self.lower.endswith("ing") and self.verb not in (None, self.lower)

    @property
    def opens_phrase(self) -> bool:
        return self.is_a(*_OPENERS)


_HOMOGRAPHS = {"saw": "see", "found": "find", "felt": "feel"}
_OPENERS = (
    WordClass.DEFINITE_ARTICLE,
    WordClass.INDEFINITE_ARTICLE,
    WordClass.PERSONAL,
    WordClass.POSSESSIVE,
    WordClass.INDEFINITE_PRONOUN,
)
EDGE = Word(0, 0, "", "", Entry(WordClass.STOP.value))  # stands for what lies beyond a text or a paragraph


def between(text: str, start: int, end: int, most: int | None = None) -> list[Word]:
    entry, words = english().entry, []
    for found in islice(_WORD.finditer(text, max(start, 0), end), most):
        lower = found[0].lower().replace("’", "'")
        known = EDGE.entry if lower.isspace() else entry('"' if lower in "“”‘" else lower)
        words.append(Word(*found.span(), found[0], lower, known))
    return words


def after(text: str, at: int, count: int) -> list[Word]:
    return (between(text, at, at + _REACH, count) + [EDGE] * count)[:count]


def before(text: str, at: int, count: int) -> list[Word]:
    """Nearest first."""
    return (between(text, at - 20 * count, at)[::-1] + [EDGE] * count)[:count]


def past_adverbs(words: Sequence[Word]) -> list[Word]:
    """The words from the first that is no adverb; at least two."""
    first = next((i for i, word in enumerate(words) if not word.is_adverb), len(words))
    return [*words[first:], EDGE, EDGE]


def opens_sentence(text: str, at: int) -> bool:
    previous = before(text, at, 1)[0]
    return (previous.is_mark and previous.form not in (",", ";")) or "\n" in text[previous.end : at]
