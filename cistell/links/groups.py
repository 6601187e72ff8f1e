"""Plurals with split antecedents: `Marc left with Eric. They were late.`"""

from collections.abc import Callable, Iterator

import numpy as np

from cistell.attributes import EntityType, Kind, Number, Role, WordClass
from cistell.links.conventions import PLURAL
from cistell.links.regrowth import Regrowth
from cistell.links.sketch import Phrase, Sketch

_REACH = 24  # mentions
_LARGEST_UNCOUNTED = 3
_ANIMATE = (EntityType.PERSON, EntityType.ANIMAL)
_ASIDE = (Role.MODIFIER, Role.APPOSITION, Role.ATTRIBUTE)


def point_plurals(s: Sketch, grown: Regrowth) -> None:
    """Give members to each plural that the memory has left alone, or has taken for one person."""
    b, antecedent = s.baskets, np.array(grown.antecedent)
    one_person = (b.number == Number.SINGULAR) & (b.entity_type == EntityType.PERSON)
    loose = (b.number != Number.SINGULAR) & ((antecedent < 0) | one_person[antecedent]) & ~b.coordinated
    anaphors = [
        row for row in np.flatnonzero(loose).tolist() if _is_anaphor(s, row) and row not in grown.ruled
    ]
    entity, latest = grown.entities() if anaphors else [], -1
    for anaphor in map(s.phrase, anaphors):
        row, above = anaphor.row, grown.antecedent[anaphor.row]
        if row in grown.members:
            continue
        follows = latest >= 0 and row - latest < _REACH and _continues(s, anaphor, s.phrase(latest))
        if follows and (above < 0 or entity[above] in [entity[member] for member in grown.members[latest]]):
            grown.point(row, latest, PLURAL)
            continue
        if members := _members(s, anaphor, entity, None if above < 0 else entity[above]):
            gather(s, grown, anaphor, members, PLURAL)
            latest = row if row in grown.members else -1


def _is_anaphor(s: Sketch, row: int) -> bool:
    first, stop = s.span(row)
    if stop - first == 1:
        return any(
            s.forms[first] in s.lists[name] for name in ("plural anaphors", "speaker's groups", "both")
        )
    return stop - first <= 4 and counted(s, s.phrase(row)) > 0


def counted(s: Sketch, phrase: Phrase) -> int:
    """How many things a definite plural says that it is: `both`, `the two firms`, `these three`. Else 0."""
    first = phrase.first
    if s.forms[first] in s.lists["both"]:
        return 2
    if (
        s.classes[first] in (WordClass.DEFINITE_ARTICLE, WordClass.DEMONSTRATIVE)
        or s.forms[first] in s.lists["all"]
    ):
        return next((n for n in range(2, 7) if s.forms[first + 1] in s.lists[f"{n} things"]), 0)
    return 0


def _continues(s: Sketch, anaphor: Phrase, group: Phrase) -> bool:
    near = s.sentence[anaphor.first] - s.sentence[group.first] <= 1
    return (
        near
        and anaphor.kind == Kind.PRONOUN
        and s.entry(anaphor.head).person == (s.entry(group.head).person or 3)
    )


def preceding(s: Sketch, anaphor: Phrase, sentences: int) -> Iterator[Phrase]:
    """The mentions that end before this one, in its sentence and so many before it; the nearest first."""
    for row in range(anaphor.row - 1, max(anaphor.row - _REACH * sentences, 0) - 1, -1):
        phrase = s.phrase(row)
        if s.sentence[anaphor.first] - s.sentence[phrase.first] > sentences:
            return
        if phrase.stop <= anaphor.first:
            yield phrase


def distinct(phrases: list[Phrase], entity: list[int]) -> list[Phrase]:
    """One mention of each entity, in order, and none that is only a piece of another."""
    kept: dict[int, Phrase] = {}
    reached = 0
    for phrase in sorted(phrases):
        if phrase.first >= reached:
            kept.setdefault(entity[phrase.row], phrase)
            reached = phrase.stop
    return list(kept.values())


def _fits(s: Sketch, anaphor: Phrase) -> Callable[[Phrase], bool]:
    if s.classes[anaphor.head] != WordClass.OPEN or anaphor.entity_type in _ANIMATE:
        return lambda p: p.entity_type in _ANIMATE
    noun = s.lemma(anaphor.head)
    return lambda p: s.lemma(p.head) == noun or (p.kind == Kind.NAME and p.entity_type == anaphor.entity_type)


def _members(s: Sketch, anaphor: Phrase, entity: list[int], chosen: int | None) -> list[Phrase]:
    size, fits, b = counted(s, anaphor), _fits(s, anaphor), s.baskets
    speaks = s.forms[anaphor.first] in s.lists["speaker's groups"]
    before = list(preceding(s, anaphor, 1))
    if any(p.number == Number.PLURAL and fits(p) and not (p.coordinated and size) for p in before):
        return []
    before = [p for p in before if p.number != Number.PLURAL and p.role not in _ASIDE]
    voiced = [
        p
        for p in before
        if b.quotation[p.row] == b.quotation[anaphor.row] and b.speaker[p.row] == b.speaker[anaphor.row]
    ]
    members = distinct(
        [p for p in voiced if fits(p) and (speaks or s.entry(p.head).person in (0, 3))], entity
    )
    if not members and anaphor.kind == Kind.PRONOUN and (size or s.scheme.biomedical):
        members = distinct([p for p in voiced if p.kind == Kind.NAME], entity)
        members = members * (len({p.entity_type for p in members}) == 1)
    if speaks and not any(s.entry(p.head).person == 1 for p in members):
        return []
    enough = len(members) == size if size else 2 <= len(members) <= _LARGEST_UNCOUNTED
    return members if enough and chosen in (None, *[entity[p.row] for p in members]) else []


def gather(s: Sketch, grown: Regrowth, anaphor: Phrase, members: list[Phrase], rule: str) -> None:
    """Point a plural to its members; or, if they are coordinated, join it to the coordination."""
    first, last = members[0], members[-1]
    around = (p for p in s.holding(first.first) if p.coordinated and last.stop <= p.stop <= anaphor.first)
    if whole := next((p for p in around if p.head <= first.stop and p.row != first.row), None):
        grown.point(anaphor.row, whole.row, rule)
    else:
        grown.split(anaphor.row, [member.row for member in members], rule)
