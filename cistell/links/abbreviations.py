"""Abbreviations that a text defines in a parenthesis, and their later uses."""

import re
from typing import NamedTuple

from cistell.analysis.encoder.anchors import guess_head
from cistell.attributes import Kind, Number, WordClass
from cistell.languages.language import without_accents
from cistell.links.conventions import ABBREVIATION, APPOSITION
from cistell.links.sketch import CONTENT, DETERMINERS, MARKS, Phrase, Sketch

_LONGEST = 12  # characters of an abbreviation
_GREEK = str.maketrans("αβγδεκλμστω", "abgdeklmsto")
_ENDS = (")", ",", ";")
_LETTERS = re.compile(r"[^\W_]")
_INSIDE = ("-", "/", "'", "+", ".")


class _Definition(NamedTuple):
    short: tuple[int, int]
    long: tuple[int, int]


def find_abbreviations(s: Sketch) -> None:
    meanings: dict[str, list[_Definition]] = {}
    for bracket in s.find(("(",)):
        if found := _short_inside(s, bracket) or _long_inside(s, bracket):
            meanings.setdefault(_spelt(s, *found.short), []).append(found)
    for definitions in meanings.values():
        _tie_uses(s, definitions)


def _spelt(s: Sketch, first: int, stop: int) -> str:
    return "".join(s.written[first:stop])


def _looks_short(s: Sketch, first: int, stop: int) -> bool:
    spelt = _spelt(s, first, stop)
    if not 1 < len(spelt) <= _LONGEST or not spelt[0].isalnum() or sum(map(str.isalpha, spelt)) < 2:
        return False
    # One capital, or none, may as well be a word: `(Oslo)`, `(top)`.
    return sum(map(str.isupper, spelt)) > 1 or (s.scheme.biomedical and s.entry(first).modifier < 0)


def _short_inside(s: Sketch, bracket: int) -> _Definition | None:
    """`tumor necrosis factor (TNF)`"""
    first = bracket + 1
    while s.forms[first] in s.lists["before abbreviations"] or s.classes[first] == WordClass.QUOTE:
        first += 1
    stop = first + 1
    while s.touches(stop) and s.forms[stop] not in _ENDS and s.classes[stop] != WordClass.QUOTE:
        if (stop := stop + 1) - first > _LONGEST:
            return None
    if s.forms[stop + (s.classes[stop] == WordClass.QUOTE)] not in _ENDS or not _looks_short(s, first, stop):
        return None
    start = _long_form(s, _spelt(s, first, stop), bracket)
    return None if start is None else _Definition((first, stop), (start, bracket))


def _long_inside(s: Sketch, bracket: int) -> _Definition | None:
    """`TNF (tumor necrosis factor)`"""
    if not bracket or s.written[bracket - 1].islower() or s.classes[bracket - 1] in MARKS:
        return None
    first, ahead = s.word_start(bracket - 1), s.forms[bracket : bracket + 2 * _LONGEST]
    if ")" not in ahead or not _looks_short(s, first, bracket):
        return None
    stop = bracket + ahead.index(")")
    start = _long_form(s, _spelt(s, first, bracket), stop)
    if start is None or start != bracket + 1 + (s.classes[bracket + 1] in DETERMINERS):
        return None
    return _Definition((first, bracket), (bracket + 1, stop))


def _plain(spelt: str) -> str:
    return "".join(_LETTERS.findall(without_accents(spelt.lower().translate(_GREEK))))


def _long_form(s: Sketch, short: str, stop: int) -> int | None:
    """Where the words start that end at `stop` and spell the abbreviation.

    Either their initials do, or, as in Schwartz and Hearst (2003), its letters stand in them in order, the first
    of them at the start of a word.
    """
    letters = _plain(short[:-1] if short[-1] == "s" and short[:-1].isupper() else short)
    reach, words = min(len(letters) + 5, 2 * len(letters) + 1), list[int]()
    for at in range(stop - 1, max(stop - 3 * reach, 0) - 1, -1):
        parted = s.classes[at] in MARKS and s.forms[at] not in _INSIDE and not _in_a_name(s, at)
        if len(words) == reach or parted or s.sentence[at] != s.sentence[stop]:
            break
        if s.classes[at] not in MARKS:
            words.append(at)
    if not words or not letters or (s.classes[words[0]] not in CONTENT and s.written[words[0]].islower()):
        return None
    if any(_plain(s.forms[at]) == letters for at in words):
        return None
    first = _by_initials(s, letters, words)
    first = _by_letters(s, letters, words) if first is None else first
    if first is None or len(_spelt(s, first, stop)) <= len(short) + 1:
        return None
    return s.word_start(first)


def _in_a_name(s: Sketch, at: int) -> bool:
    """A comma in `Education, Science and Culture`."""
    return s.forms[at] == "," and s.written[at - 1].istitle() and s.written[at + 1].istitle()


def _by_initials(s: Sketch, letters: str, words: list[int]) -> int | None:
    left = letters
    for at in words:
        form = _plain(s.forms[at])
        used = form if form.isdigit() else form[:1]
        if used and left.endswith(used) and (s.classes[at] in CONTENT or len(left) > len(used)):
            left = left[: -len(used)]
        elif s.classes[at] in CONTENT:
            return None
        if not left:
            return at
    return None


def _by_letters(s: Sketch, letters: str, words: list[int]) -> int | None:
    left, unused = letters, 0
    for at in words:
        form, size = _plain(s.forms[at]), len(left)
        end = len(form)
        while len(left) > 1 and (end := form.rfind(left[-1], 0, end)) >= 0:
            left = left[:-1]
        if len(left) == 1 and form[:1] == left and end != 0 and s.classes[at] in CONTENT:
            return at
        unused += len(left) == size and s.classes[at] in CONTENT
        if unused > 1 or s.classes[at] == WordClass.FUNCTION:
            break
    return None


def _found(s: Sketch, first: int, stop: int) -> Phrase | None:
    """The analyser's mention of these words: with their determiner, a closing genitive or parenthesis, or bare."""
    for start in (first - 1, first) if s.classes[first - 1] in DETERMINERS else (first,):
        for phrase in reversed(s.opening(start)):
            closed = s.forms[stop] in ("(", ",") or s.classes[stop] == WordClass.GENITIVE
            if first <= phrase.head < stop and (phrase.stop == stop or (phrase.stop > stop and closed)):
                return phrase
    return None


def _heading(s: Sketch, first: int, stop: int) -> Phrase | None:
    """The analyser's shortest mention that has its head among these words, and holds them all."""
    holds = (p for p in s.holding(first) if first <= p.head < stop <= p.stop)
    return next((p for p in holds if p.stop == stop or not p.coordinated), None)


def term(s: Sketch, first: int, stop: int, like: Phrase | None = None, *, head: int = -1) -> Phrase | None:
    """The mention that these words make, if they are no mere part of a longer term."""
    if found := _found(s, first, stop):
        return found
    if _heading(s, first, stop):
        return None
    modifies = any(p.head >= stop for p in s.holding(first)) and s.classes[stop] in CONTENT
    if modifies and not s.scheme.modifiers:
        return None
    head = guess_head(s.words, first, stop) if head < 0 else head
    article = s.classes[first - 1] == WordClass.DEFINITE_ARTICLE and not modifies
    described = (like.number, like.entity_type) if like else (Number.UNKNOWN, 0)
    return s.supply(first - article, stop, head, Kind.NAME, *described)


def _tie_uses(s: Sketch, definitions: list[_Definition]) -> None:
    """Each use belongs to the latest definition before it, or else to the first."""
    first, stop = definitions[0].short
    spelt, size = s.written[first:stop], stop - first
    uses = [at for at in s.repeats(first, stop) if s.written[at : at + size] == spelt]
    anchors: dict[str, Phrase | None] = {}
    meanings: dict[int, Phrase | None] = {}
    for short, long in definitions:
        inside, outside = sorted((short, long), reverse=True)
        meaning = _plain(_spelt(s, *long))
        named = _found(s, *outside) or _heading(s, *outside)
        if not named and (not s.scheme.only_found_terms or any(_found(s, at, at + size) for at in uses[:8])):
            named = term(s, *outside)
        if named:
            s.tie(APPOSITION, _found(s, *inside) or s.supply(*inside, inside[1] - 1, *_like(named)), named)
        if anchors.get(meaning):
            s.tie(ABBREVIATION, named, anchors[meaning])
        elif named:
            anchors[meaning] = named
            _tie_long_forms(s, long, named)
        meanings[short[0]] = anchors.get(meaning)
    anchor = next(iter(meanings.values()))
    for at in uses:
        if at in meanings:
            anchor = meanings[at]
        elif anchor:
            s.tie(ABBREVIATION, term(s, at, at + size, anchor, head=_head(s, at, at + size)), anchor)


def _like(named: Phrase) -> tuple[int, int, int]:
    return Kind.NAME, named.number, named.entity_type


def _head(s: Sketch, first: int, stop: int) -> int:
    return next((at for at in range(stop - 1, first, -1) if s.classes[at] == WordClass.OPEN), first)


def _tie_long_forms(s: Sketch, long: tuple[int, int], anchor: Phrase) -> None:
    size = long[1] - long[0]
    for at in s.repeats(*long):
        if s.forms[at + size] not in ("(", ")"):
            s.tie(ABBREVIATION, _found(s, at, at + size), anchor)
