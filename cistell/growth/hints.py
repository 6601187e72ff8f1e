"""Making a caller's hints hold, whatever the strategy has linked.

A hint is a correction. Told that `she` is Beth, where the strategy chose Anna, it takes `she` from Anna and
does not make Anna and Beth one. The strategy's other links stay, as far as the hints allow.
"""

from collections.abc import Callable, Hashable, Sequence
from itertools import pairwise
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from cistell.attributes import Kind
from cistell.baskets import Baskets
from cistell.growth.evidence import Evidence
from cistell.growth.strategy import Links
from cistell.memory import Floats

T = TypeVar("T", bound=Hashable)

Grown = tuple[Links, Floats | None]  # with each link's confidence


class Hints(NamedTuple):
    """Groups of rows. Those of a `same` group are one entity; no two of a `different` group are."""

    same: Sequence[Sequence[int]] = ()
    different: Sequence[Sequence[int]] = ()


class _Sets(Generic[T]):
    """Disjoint sets that start as the `same` groups, and never join two members of a `different` group."""

    def __init__(self, same: Sequence[Sequence[T]], different: Sequence[Sequence[T]]) -> None:
        self._parent: dict[T, T] = {}
        self._apart: dict[T, dict[int, T]] = {}  # by set, its member in each `different` group
        self.clash: tuple[T, T] | None = None
        for group in same:
            for one, other in pairwise(group):
                self.join(one, other)
        for number, group in enumerate(different):
            for member in group:
                held = self._apart.setdefault(self.find(member), {})
                if number in held:
                    self.clash = held[number], member
                held[number] = member

    def find(self, item: T) -> T:
        path = []
        while item in self._parent:
            path.append(item)
            item = self._parent[item]
        self._parent.update(dict.fromkeys(path, item))
        return item

    def join(self, one: T, other: T) -> None:
        small, large = sorted(map(self.find, (other, one)), key=lambda root: len(self._apart.get(root, ())))
        if small != large and not any(n in self._apart[large] for n in self._apart.get(small, ())):
            self._parent[small] = large
            if small in self._apart:
                self._apart[large].update(self._apart.pop(small))


def contradiction(same: Sequence[Sequence[T]], different: Sequence[Sequence[T]]) -> tuple[T, T] | None:
    """Two items that are said to differ although `same` makes them one, directly or through others."""
    return _Sets(same, different).clash


class _Parts:
    """The strategy's entities, from which hinted mentions are taken with those that depend on them."""

    def __init__(self, baskets: Baskets, links: Links, hints: Hints) -> None:
        self.part = links.entities().tolist()
        self.antecedent, self.kind = links.antecedent.tolist(), baskets.kind.tolist()
        self.lemma = baskets.lemma.tolist()
        self.hinted = {row for group in (*hints.same, *hints.different) for row in group}
        self.children: dict[int, list[int]] = {}
        for row, antecedent in enumerate(self.antecedent):
            self.children.setdefault(antecedent, []).append(row)

    def rank(self, row: int) -> tuple[bool, bool, int]:
        """Names, then nouns, then pronouns: the earlier in this order, the surer a mention's entity."""
        return self.kind[row] != Kind.NAME, self.kind[row] != Kind.NOMINAL, row

    def _repeats(self, row: int, other: int) -> bool:
        return self.kind[row] == self.kind[other] and self.lemma[row] == self.lemma[other]

    def _detach(self, top: int, hinted: int) -> None:
        moved, old = [top], self.part[top]
        for row in moved:
            self.part[row] = len(self.part) + top
            for child in self.children.get(row, ()):
                follows = self.kind[child] >= Kind.PRONOUN or self._repeats(child, hinted)
                if child == hinted or (follows and child not in self.hinted and self.part[child] == old):
                    moved.append(child)

    def free(self, group: Sequence[int]) -> None:
        """Take the members of a `same` group out of their entities, but for the surest one and the names."""
        anchor, *others = sorted(group, key=self.rank)
        for row in others:
            opens = self.kind[row] == Kind.NOMINAL and self.antecedent[row] < 0
            if self.part[row] == self.part[anchor] or self.kind[row] == Kind.NAME or opens:
                continue
            top = row
            while self.kind[row] == Kind.NOMINAL and (above := self.antecedent[top]) >= 0:
                if above in self.hinted or not self._repeats(above, row):
                    break
                top = above
            self._detach(top, row)

    def separate(self, group: Sequence[int]) -> list[int]:
        """Leave each entity its surest member of a `different` group, and give those taken out."""
        taken, seen = [], set()
        for row in sorted(group, key=self.rank):
            if self.part[row] in seen:
                self._detach(row, row)
                taken.append(row)
            seen.add(self.part[row])
        return taken


def obey(hints: Hints, evidence: Evidence, grow: Callable[[Evidence], Grown]) -> Grown:
    """What `grow` gives, changed so that the hints hold. A link that a hint makes has confidence 1."""
    links, sure = grow(evidence)
    size = len(links.antecedent)
    sets, parts = _Sets(*hints), _Parts(evidence.baskets, links, hints)
    groups: dict[int, list[int]] = {}
    placed = {row for group in hints.same for row in group}
    for row in sorted(placed):
        groups.setdefault(sets.find(row), []).append(row)
    for members in groups.values():
        parts.free(members)
    taken = [row for group in hints.different for row in parts.separate(group) if row not in placed]

    # The surest links go first, so where a hint forbids a whole path it is the weakest link that breaks.
    confidence = np.where(links.antecedent < 0, 1.0, 1.0 if sure is None else sure)
    for row in np.argsort(-confidence, kind="stable").tolist():
        if (above := parts.antecedent[row]) >= 0 and parts.part[above] == parts.part[row]:
            sets.join(above, row)
    latest: dict[int, int] = {}
    for row, part in enumerate(parts.part):
        sets.join(latest.get(part, row), row)
        latest[part] = row

    # A mention that was told only what it is not may have the strategy's second choice.
    if taken and sure is not None:
        second, second_sure = grow(evidence.barring(taken, links.entities()))
        for row in taken:
            if second_sure is not None and (above := int(second.antecedent[row])) >= 0:
                sets.join(above, row)
                parts.antecedent[row], confidence[row] = above, second_sure[row]

    antecedents, latest = np.full(size, -1), {}
    for row, above in enumerate(parts.antecedent):
        entity = sets.find(row)
        antecedents[row] = above if above >= 0 and sets.find(above) == entity else latest.get(entity, -1)
        latest[entity] = row
    for members in groups.values():
        confidence[sorted(members, key=parts.rank)[1:]] = 1.0
    return links._replace(antecedent=antecedents), None if sure is None else confidence
