"""Numbered compounds: `jaspamide Q (2)`, and then `compound 2`, `2` or `1–3`.

Citations, figures and measurements are numbers too. So a number stands for a compound only in a text that
introduces it as one, and then only where a noun phrase could stand.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cistell.attributes import EntityType, Kind, Number, WordClass
from cistell.links.abbreviations import term
from cistell.links.conventions import MEMBER, NUMBER
from cistell.links.sketch import DETERMINERS, MARKS, Phrase, Sketch
from cistell.links.sorts import CHEMICAL, UNLISTED, ending, is_designator, sort_of_word

_LABEL = re.compile(r"([1-9]\d{0,2})([a-z]?)")
_DASHES = ("-", "--")
_BOLD = ("*", "**")
_AND = WordClass.COORDINATOR
_LARGEST_GROUP = 60
_NAME_TOKENS = 12
_BEFORE_A_USE = (",", ";", ":", "--")
_AFTER_A_USE = (",", ";", ":", "--", "(", ")", "[")


class _Run(NamedTuple):
    """Numbers in a row, such as `1, 2 and 4–6`."""

    first: int
    stop: int
    labels: tuple[str, ...]
    singles: tuple[int, ...]  # where those stand that are in no range


class _Name(NamedTuple):
    first: int
    stop: int
    head: int
    strength: int  # 1: no dictionary word; 2: a chemical; 3: one with a letter, or called a compound


def find_numbered(s: Sketch) -> None:
    runs = list(_runs(s))
    called = {run for run in runs if _called(s, run) and _ends_phrase(s, run)}
    named = {run: names for run in runs if (names := _names(s, run))}
    if not called and not named:
        return
    bare = {run for run in runs if run not in called and _starts_phrase(s, run) and _ends_phrase(s, run)}
    used = {label for run in called | bare for label in run.labels}
    definitions = _definitions(s, named, used)
    known = {label for run in (*called, *definitions) for label in run.labels}
    compounds = _Compounds(s)
    for run in runs:
        if run in definitions:
            compounds.define(run, named[run])
        elif run in called or (run in bare and known.issuperset(run.labels)):
            compounds.use(run, called=run in called)
    compounds.tie_members()


def _runs(s: Sketch) -> Iterator[_Run]:
    stop = 0
    for at in s.find({form for form in s.words.spellings if form[:1].isdigit() and _LABEL.fullmatch(form)}):
        if at >= stop:
            yield (run := _run(s, at))
            stop = run.stop


def _past_bold(s: Sketch, at: int, step: int = 1) -> int:
    return at + step * (s.forms[at] in _BOLD)


def _run(s: Sketch, first: int) -> _Run:
    labels: list[str] = []
    singles, at = [], first
    while True:
        mark = _past_bold(s, at + 1)
        last = _past_bold(s, mark + 1)
        if s.forms[mark] in _DASHES and (spanned := _range(s.forms[at], s.forms[last])):
            labels, at = labels + spanned, last
        else:
            labels.append(s.forms[at])
            singles.append(at)
        mark = _past_bold(s, at + 1)
        following = mark + (s.forms[mark] == ",")
        following += s.classes[following] == WordClass.COORDINATOR and s.forms[following] in s.lists["and"]
        # `1 and 2, and 3 was` and `unlike 4, 4a was` end at their commas.
        ended = len(labels) > 1 and s.classes[_past_bold(s, singles[-1] - 1, -1) if singles else 0] == _AND
        label = _past_bold(s, following)
        if following == mark or ended or not _LABEL.fullmatch(s.forms[label]) or len(labels) > _LARGEST_GROUP:
            break
        if s.classes[following - 1] != _AND and not _list_goes_on(s, label):
            break
        at = label
    return _Run(first, at + 1, tuple(labels), tuple(singles))


def _list_goes_on(s: Sketch, label: int) -> bool:
    """After a comma: whether this number is an item, and not the subject of a new clause."""
    after = s.classes[_past_bold(s, label + 1)]
    return after in MARKS or after == _AND or _is_unit(s, label + 1)


def _range(low: str, high: str) -> list[str]:
    start, end = _LABEL.fullmatch(low), _LABEL.fullmatch(high)
    if start and start[2] and (len(high) == 1 or (end and end[1] == start[1])) and high[-1].isalpha():
        return [start[1] + chr(letter) for letter in range(ord(start[2]), min(ord(high[-1]), ord("z")) + 1)]
    if not start or not end or not 0 < int(end[1]) - int(start[1]) < _LARGEST_GROUP:
        return []
    return [low, *map(str, range(int(start[1]) + 1, int(end[1]))), high]


def _before(s: Sketch, run: _Run) -> int:
    return _past_bold(s, run.first - 1, -1)


def _is_unit(s: Sketch, at: int) -> bool:
    return s.forms[at] in s.lists["units"] or s.lemma(at) in s.lists["units"]


def _called(s: Sketch, run: _Run) -> bool:
    """`compound 2`"""
    before = _before(s, run)
    return s.lemma(before) in s.lists["numbered nouns"] and not s.opens_sentence(before + 1)


def _starts_phrase(s: Sketch, run: _Run) -> bool:
    before = _before(s, run)
    form, word_class = s.forms[before], s.classes[before]
    if s.opens_sentence(before + 1):
        return s.classes[run.stop] not in (WordClass.STOP, WordClass.PUNCTUATION) or s.forms[run.stop] != "."
    if word_class in MARKS:
        return form in _BEFORE_A_USE and not s.touches(before + 1) and not _in_brackets(s, run)
    if form in s.lists["before quantities"] or _measured(s, before, run):
        return False
    if word_class != WordClass.OPEN:
        return word_class in (WordClass.PREPOSITION, WordClass.FUNCTION, _AND) or form in s.lists["both"]
    if form in s.lists["verbs with compounds"] or form in s.lists["adverbs"] or form.endswith("ly"):
        return True
    entry = s.entry(before)
    if entry.noun < 0:
        return s.written[before].islower() and (entry.modifier >= 0 or entry.verb >= 0)
    return sort_of_word(s.words.language, form) == CHEMICAL


def _in_brackets(s: Sketch, run: _Run) -> bool:
    return s.forms[run.stop] in (")", "]")


def _measured(s: Sketch, before: int, run: _Run) -> bool:
    """`a ratio of 2` and `the score was 2`, but not `the yield of 2 was low`."""
    if s.forms[before] in s.lists["copulas"]:
        return True
    if s.forms[before] in s.lists["ranges"]:
        other = run.stop + 1 if s.forms[run.stop] in s.lists["ranges"] else before - 1
        if s.classes[other] == WordClass.NUMERAL and s.lemma(before - 1) not in s.lists["conversions"]:
            return not any(s.lemma(at) in s.lists["conversions"] for at in range(before - 4, before))
        return s.lemma(before - 1) in s.lists["changes"] or s.forms[before - 1] in s.lists["changes"]
    if s.forms[before] not in s.lists["of"] or s.lemma(before - 1) not in s.lists["quantities"]:
        return False
    return not any(s.classes[at] == WordClass.DEFINITE_ARTICLE for at in range(before - 3, before - 1))


def _ends_phrase(s: Sketch, run: _Run) -> bool:
    after = _past_bold(s, run.stop)
    form, word_class = s.forms[after], s.classes[after]
    if s.opens_sentence(after) or word_class == WordClass.STOP:
        return True
    if word_class in MARKS:
        return form in _AFTER_A_USE and not (form in (",", ":") and s.touches(after + 1))
    if _is_unit(s, after) or form in s.lists["after quantities"]:
        return False
    if form in s.lists["ranges"] and s.classes[after + 1] == WordClass.NUMERAL:
        return not _is_unit(s, after + 2) and _ends_phrase(s, run._replace(stop=after + 2))
    if word_class != WordClass.OPEN or _called(s, run):
        return word_class != WordClass.NUMERAL
    if form in s.lists["verbs with compounds"] or form in s.lists["adverbs"] or form.endswith("ly"):
        return s.entry(after + 1).number != Number.PLURAL or not form.endswith("ly")
    entry = s.entry(after)
    if not s.inflected_verb(after) or (entry.noun >= 0 and run.labels != ("1",)):
        return False
    # `3 infected mice`
    return entry.modifier < 0 or s.entry(after + 1).number != Number.PLURAL


def _names(s: Sketch, run: _Run) -> list[_Name]:
    """The name before a parenthesis that holds this run; or one for each of its numbers."""
    called = _called(s, run)
    bracket, after = _before(s, run) - called, _past_bold(s, run.stop)
    amount = s.forms[after] in (",", ";") and (
        _is_unit(s, after + 2) or s.forms[after + 1] in s.lists["figures"]
    )
    if (
        s.forms[bracket] != "("
        or not (s.forms[after] == ")" or amount)
        or (s.touches(after + 1) and s.forms[after + 1] == "-")
    ):
        return []
    names, stop = list[_Name](), bracket
    while len(names) < max(len(run.singles), 1) and (name := _name(s, stop, called=called)):
        names.append(name)
        stop = name.first - (s.classes[name.first - 1] == _AND)
        stop -= s.forms[stop - 1] == ","
        if stop == name.first:
            break
    if len(names) == len(run.labels):
        return names[::-1]
    # Several numbers after one name are citations, unless it is the name of a family.
    return (
        [names[-1]._replace(stop=bracket)]
        if names and s.entry(names[-1].head).number == Number.PLURAL
        else []
    )


def _name(s: Sketch, stop: int, *, called: bool) -> _Name | None:
    if s.opens_sentence(stop):
        return None
    head = stop - 1
    if lettered := is_designator(s, head):
        head -= 3 if s.forms[head - 1] in _DASHES and is_designator(s, head - 2) else 1
        if s.classes[head] == _AND or s.forms[head] == ",":
            family = range(head - 1, head - _NAME_TOKENS, -1)
            listed = any(is_designator(s, at) for at in family)
            return _Name(head + 1, stop, stop - 1, 3) if listed else None
    form, language = s.forms[head], s.words.language
    sort = sort_of_word(language, form)
    if sort not in (CHEMICAL, UNLISTED) and not (called and s.classes[head] == WordClass.OPEN):
        return None
    first = s.word_start(head)
    if s.lemma(head) in s.lists["chemical nouns"] and not s.opens_sentence(first):
        # `plakinic acid`, `ergosterol peroxide`
        first = s.word_start(first - 1) if sort_of_word(language, s.forms[first - 1]) else first
    elif sort == UNLISTED and not lettered and not called and not _unlisted_name(s, first, head):
        return None
    strong = sort == CHEMICAL and (ending(language, form) or first < head)
    return _Name(first, stop, head, 3 if lettered or called else 2 if strong else 1)


def _unlisted_name(s: Sketch, first: int, head: int) -> bool:
    """Not an author, `Tanaka`, nor a species, `Axinella rubra`."""
    if s.forms[head] in s.lists["in citations"]:
        return False
    if s.written[head].istitle():
        return s.opens_sentence(first)
    return not s.written[first - 1].istitle() or s.classes[first - 1] != WordClass.OPEN


def _definitions(s: Sketch, named: dict[_Run, list[_Name]], used: set[str]) -> set[_Run]:
    """The parentheses that number a compound. Of several names for one number, the others are cited."""
    best: dict[str, _Name] = {}
    for run, names in named.items():
        for label, name in zip(run.labels, names, strict=False) if len(names) == len(run.labels) else ():
            if label not in best or name.strength > best[label].strength:
                best[label] = name
    offered = {int(label.rstrip("abcdefghijklmnopqrstuvwxyz")) for label in (*best, *used)}

    def numbers(run: _Run, names: list[_Name]) -> bool:
        if len(names) < len(run.labels):
            return names[0].strength == 3 or used.issuperset(run.labels)
        for label, name in zip(run.labels, names, strict=True):
            rival = best[label]
            if name.strength < 3 and s.forms[name.head] != s.forms[rival.head]:
                return False
            if label in used or name.strength == 3:
                continue
            # With no later use, only its place in a series tells it from a citation.
            number = int(label) if label.isdigit() else 1
            series = (
                number == 1
                or s.opens_sentence(name.first)
                or not offered.isdisjoint((number - 1, number + 1))
            )
            cites = (
                s.classes[run.stop + 1] == WordClass.STOP and ")" not in s.forms[name.first - 3 : name.first]
            )
            if name.strength < 2 or not series or cites:
                return False
        return True

    return {run for run, names in named.items() if numbers(run, names)}


class _Compounds:
    """The first mention of each compound and of each group, to which the others are tied."""

    def __init__(self, s: Sketch) -> None:
        self.s = s
        self.anchors: dict[frozenset[str], Phrase] = {}
        self.spelt: set[tuple[str, ...]] = set()

    def _add(self, labels: tuple[str, ...], mention: Phrase | None) -> None:
        if mention:
            self.s.tie(NUMBER, mention, self.anchors.setdefault(frozenset(labels), mention))

    def _mention(self, first: int, stop: int, head: int, size: int) -> Phrase | None:
        number = Number.PLURAL if size > 1 else Number.SINGULAR
        return self.s.supply(first, stop, head, Kind.NAME, number, EntityType.SUBSTANCE)

    def _named(self, first: int, stop: int, size: int, head: int) -> Phrase | None:
        """The analyser's mention of a name, which may hold more words, or else a new one."""
        s = self.s
        for phrase in s.holding(first):
            ends = phrase.stop == stop or (
                s.forms[stop] == "(" and ")" not in s.forms[stop : phrase.stop - 1]
            )
            alone = size > 1 or not any(s.classes[at] == _AND for at in range(phrase.first, phrase.stop))
            if first <= phrase.head < stop <= phrase.stop and ends and alone:
                return phrase
        return self._mention(first - (s.classes[first - 1] in DETERMINERS), stop, head, size)

    def define(self, run: _Run, names: list[_Name]) -> None:
        s, size = self.s, len(run.labels)
        if len(names) == size:
            for label, name in zip(run.labels, names, strict=True):
                self._add((label,), mention := self._named(name.first, name.stop, 1, name.head))
                self._repeats(label, name, mention)
        if size > 1:
            self._add(run.labels, self._named(names[0].first, names[-1].stop, size, names[0].head))
        self.use(run, called=_called(s, run))

    def _repeats(self, label: str, name: _Name, mention: Phrase | None) -> None:
        s, size = self.s, name.stop - name.first
        spelt = tuple(s.forms[name.first : name.stop])
        if (
            spelt in self.spelt
            or is_designator(s, name.first)
            or s.lemma(name.first) in s.lists["chemical nouns"]
        ):
            return
        self.spelt.add(spelt)
        for at in s.repeats(name.first, name.stop):
            numbered = s.forms[at + size] == "(" and _LABEL.fullmatch(s.forms[at + size + 1])
            if at != name.first and not numbered and not is_designator(s, at + size):
                use = term(s, at, at + size, mention, head=at + name.head - name.first)
                self._add((label,), use)

    def use(self, run: _Run, *, called: bool) -> None:
        s, size = self.s, len(run.labels)
        if called or sort_of_word(s.words.language, s.forms[run.first - 1]) == CHEMICAL:
            noun = _before(s, run)
            self._add(run.labels, self._named(noun, run.stop, size, noun))
        else:
            self._add(run.labels, self._mention(run.first, run.stop, run.first, size))
        for at in run.singles if size > 1 else ():
            self._add((s.forms[at],), self._mention(at, at + 1, at, 1))

    def tie_members(self) -> None:
        for labels, group in self.anchors.items():
            for label in sorted(labels) if len(labels) > 1 else ():
                self.s.tie(MEMBER, group, self.anchors.get(frozenset((label,))))
