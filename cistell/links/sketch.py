"""A document's words and mentions as the rules read them, one at a time; and what the rules add."""

from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from cistell.attributes import EntityType, Gender, Kind, Number, WordClass
from cistell.baskets import Baskets, Tie
from cistell.document import Span
from cistell.languages import Entry
from cistell.links.conventions import Scheme, link_words

CONTENT = frozenset((WordClass.OPEN, WordClass.NUMERAL, WordClass.TITLE))
ARTICLES = frozenset((WordClass.DEFINITE_ARTICLE, WordClass.INDEFINITE_ARTICLE))
DETERMINERS = ARTICLES | {WordClass.DEMONSTRATIVE, WordClass.POSSESSIVE, WordClass.QUANTIFIER}
MARKS = frozenset((WordClass.STOP, WordClass.PUNCTUATION, WordClass.QUOTE))

_MARGIN = 8  # full stops after the last word, so that a rule may look a little past either end
_ROWS_BACK = 16  # how many mentions a mention may hold and still be found by its end
_JOINERS = ("-", "/", "+", ",", ":", "'", "(", ")", "[", "]")
_LONGEST_WORD = 40  # tokens
_SUPPLIED = {"apposed_to": -1, "predicated_of": -1, "relative_to": -1, "node": -1, "doubtful": True}


class Phrase(NamedTuple):
    row: int  # -1 for one that the analyser missed
    first: int
    stop: int
    head: int
    kind: int
    number: int
    gender: int
    entity_type: int
    role: int = 0
    coordinated: bool = False

    @property
    def span(self) -> Span:
        return self.first, self.stop


class Draft(NamedTuple):
    """A `Tie` whose ends are still phrases."""

    rule: str
    source: Phrase
    target: Phrase
    sure: bool


class Sketch:
    def __init__(self, baskets: Baskets, scheme: Scheme) -> None:
        self.baskets, self.scheme, self.words = baskets, scheme, baskets.words
        self.lists = link_words(self.words.language)
        self._spelling = self.words.spelling.tolist()
        self.forms = self._spread([form.lower() for form in self.words.spellings])
        self.ties: list[Draft] = []
        self._supplied: dict[tuple[int, int], Phrase] = {}

    def _spread(self, by_spelling: list[str]) -> list[str]:
        return [by_spelling[spelling] for spelling in self._spelling] + ["."] * _MARGIN

    @cached_property
    def written(self) -> list[str]:
        """As `forms`, with their capitals."""
        return self._spread(self.words.spellings)

    @cached_property
    def classes(self) -> list[int]:
        return self.words.word_class.tolist() + [WordClass.STOP] * _MARGIN

    @cached_property
    def sentence(self) -> list[int]:
        return self.words.sentence.tolist() + [-1] * _MARGIN

    @cached_property
    def _columns(self) -> list[list[Any]]:
        return [getattr(self.baskets, name).tolist() for name in Phrase._fields[1:]]

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for at, form in enumerate(self.forms):
            places.setdefault(form, []).append(at)
        return places

    def find(self, forms: Container[str]) -> list[int]:
        return [at for at, form in enumerate(self.forms) if form in forms]

    def repeats(self, first: int, stop: int) -> list[int]:
        """Everywhere that these words start, in any case, and are no piece of a longer word."""
        wanted, size = self.forms[first:stop], stop - first
        rarest = min(range(size), key=lambda n: len(self._places[wanted[n]]))
        starts = (at - rarest for at in self._places[wanted[rarest]])
        return [at for at in starts if self.forms[at : at + size] == wanted and self.whole(at, at + size)]

    def entry(self, at: int) -> Entry:
        return self.words.language.entry(self.forms[at])

    def lemma(self, at: int) -> str:
        return self.words.language.lemma(self.forms[at])

    def inflected_verb(self, at: int) -> bool:
        """Whether the word can be a verb, and is not spelt as that verb's lemma."""
        verb = self.entry(at).verb
        return verb >= 0 and self.words.language.wordnet.lemmas[verb] != self.forms[at]

    def opens_sentence(self, at: int) -> bool:
        return self.sentence[at - 1] != self.sentence[at]

    def touches(self, at: int) -> bool:
        """Whether no space stands before this token."""
        tokens = self.words.tokens
        return 0 < at < len(tokens) and tokens.ends[at - 1] == tokens.starts[at]

    def whole(self, first: int, stop: int) -> bool:
        """False for `IL` in `IL-6`."""
        forms = self.forms
        return not (
            (forms[first - 1] in ("-", "/") and self.touches(first) and self.touches(first - 1))
            or (forms[stop] in ("-", "/") and self.touches(stop) and self.touches(stop + 1))
        )

    def word_start(self, at: int) -> int:
        """The first token of the written word, such as `(+)-2,3-diol`, that this token is in."""
        first = at
        while at - first < _LONGEST_WORD and self.touches(first):
            if self.classes[first - 1] in MARKS and self.forms[first - 1] not in _JOINERS:
                break
            first -= 1
        spelt = self.forms[first : at + 1]
        unclosed = spelt.count("(") + spelt.count("[") > spelt.count(")") + spelt.count("]")
        return first + (unclosed and spelt[0] in "([")

    def phrase(self, row: int) -> Phrase:
        return Phrase(row, *[column[row] for column in self._columns])

    def span(self, row: int) -> Span:
        return self._columns[0][row], self._columns[1][row]

    def within(self, first: int, stop: int) -> list[Phrase]:
        """The analyser's mentions that start in this range, earlier and then longer first."""
        firsts = self._columns[0]
        return [self.phrase(row) for row in range(bisect_left(firsts, first), bisect_left(firsts, stop))]

    def opening(self, at: int) -> list[Phrase]:
        return self.within(at, at + 1)

    def _before(self, at: int) -> range:
        rows = bisect_right(self._columns[0], at)
        return range(max(rows - _ROWS_BACK, 0), rows)

    def closing(self, stop: int) -> list[Phrase]:
        """The mentions that end here, longest first."""
        stops = self._columns[1]
        return [self.phrase(row) for row in self._before(stop - 1) if stops[row] == stop]

    def holding(self, at: int) -> Iterator[Phrase]:
        """The mentions that this word is in, shortest first."""
        stops = self._columns[1]
        return (self.phrase(row) for row in reversed(self._before(at)) if stops[row] > at)

    def supply(
        self,
        first: int,
        stop: int,
        head: int,
        kind: int = Kind.NOMINAL,
        number: int = Number.UNKNOWN,
        entity_type: int = EntityType.UNKNOWN,
    ) -> Phrase:
        """The analyser's mention with this span, or else a new one."""
        found = next((phrase for phrase in self.opening(first) if phrase.stop == stop), None)
        new = Phrase(-1, first, stop, head, kind, number, Gender.UNKNOWN, entity_type)
        return found or self._supplied.setdefault((first, stop), new)

    def tie(self, rule: str, source: Phrase | None, target: Phrase | None, *, sure: bool = True) -> None:
        if source and target and source != target:
            self.ties.append(Draft(rule, source, target, sure))

    def finished(self, joining: Container[str]) -> Baskets:
        """The baskets with the ties, and with a row for each new mention that one of these rules puts in a chain."""
        added: dict[Phrase, int] = {}
        for rule, source, target, sure in self.ties:
            if sure and rule in joining:
                for new, other in ((source, target), (target, source)):
                    if new.row < 0 and added.get(new, -1) < 0:
                        added[new] = max(other.row, added.get(other, -1))
        ties = [Tie(rule, source.span, target.span, sure) for rule, source, target, sure in self.ties]
        b = self.baskets
        return replace(b, ties=ties, **(self._widened(added) if added and b.given is None and len(b) else {}))

    def _widened(self, added: dict[Phrase, int]) -> dict[str, Any]:
        """The columns with these rows. Each starts as a copy of the mention that it is tied to, or of a neighbour."""
        b, new = self.baskets, np.array(list(added))
        own = dict(zip(Phrase._fields, new.T, strict=True)) | _SUPPLIED
        like = np.array(list(added.values()))
        like = np.where(like < 0, np.minimum(np.searchsorted(b.first, own["first"]), len(b) - 1), like)
        order = np.lexsort((-np.append(b.stop, own["stop"]), np.append(b.first, own["first"])))
        copied, places = np.append(np.arange(len(b)), like)[order], order.argsort()[len(b) :]
        columns = {"supplied": order >= len(b), "doubtful": order >= len(b)}
        for name, column in b.columns().items():
            columns[name] = column[copied]
            if name in own:
                columns[name][places] = own[name]
        return columns
