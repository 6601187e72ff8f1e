"""Changing a strategy's links so that the ties hold."""

from collections.abc import Container, Iterator, Sequence
from functools import cached_property

import numpy as np

from cistell.attributes import EntityType, Kind, Number
from cistell.baskets import Baskets, Tie
from cistell.document import Span
from cistell.growth.strategy import Links, Ruling
from cistell.links.conventions import DEIXIS, MEMBER, NAMINGS, NUMBER, TYPES, rule_confidence


class Regrowth:
    """Every link still leads to an earlier basket, and a basket that moves takes its followers along."""

    def __init__(self, baskets: Baskets, links: Links) -> None:
        self.baskets, self._links, self._ties = baskets, links, baskets.ties or ()
        self.antecedent: list[int] = links.antecedent.tolist()
        self.members: dict[int, list[int]] = {}
        self.ruled: dict[int, Ruling] = {}
        self._entities: list[int] | None = None
        # A supplied row has the vector of another, so the memory's votes on it say nothing.
        for row in [] if baskets.supplied is None else np.flatnonzero(baskets.supplied).tolist():
            self.antecedent[row] = -1

    @cached_property
    def _rows(self) -> dict[Span, int]:
        spans = zip(self.baskets.first.tolist(), self.baskets.stop.tolist(), strict=True)
        return {span: row for row, span in enumerate(spans)}

    def _tied(self, rules: Container[str]) -> Iterator[tuple[str, int, int]]:
        """The sure ties of these rules that have a basket at both ends."""
        for rule, source, target, sure in self._ties:
            if sure and rule in rules and source in self._rows and target in self._rows:
                yield rule, self._rows[source], self._rows[target]

    def entities(self) -> list[int]:
        """For each basket, the first of its entity. Ask once for each pass over the text: it takes linear time."""
        if self._entities is None:
            self._entities = Links(np.array(self.antecedent, dtype=np.int64)).entities().tolist()
        return self._entities

    def point(self, row: int, antecedent: int, rule: str) -> None:
        if antecedent != self.antecedent[row]:
            self.antecedent[row], self._entities = antecedent, None
            self.ruled[row] = Ruling(rule, rule_confidence(rule))

    def split(self, row: int, members: Sequence[int], rule: str) -> None:
        self.point(row, -1, rule)
        self.members[row] = list(members)

    def unite(self) -> None:
        """Make the mentions of each term one entity, and those of different terms different entities."""
        terms: dict[int, dict[int, str]] = {}
        placed: dict[int, int] = {}
        for rule, source, target in self._tied(NAMINGS):
            term = placed.setdefault(target, target)
            terms.setdefault(term, {}).setdefault(target, rule)
            if placed.setdefault(source, term) == term:
                terms[term][source] = rule
        for members in terms.values():
            first, *later = sorted(members)
            for row in later:
                if self.antecedent[row] not in members:
                    self.point(row, first, members[row])
        if len(terms) > 1:
            entity, holders = self.entities(), dict[int, int]()
            for first, rule in sorted(min(members.items()) for members in terms.values()):
                if holders.setdefault(entity[first], first) != first:
                    self.point(first, -1, rule)
        # The family's name in `jaspamide Q` is not the compound `jaspamide`.
        for rule, *rows in self._tied((NUMBER,)):
            for first, stop in zip(
                self.baskets.first[rows].tolist(), self.baskets.stop[rows].tolist(), strict=True
            ):
                if (family := self._rows.get((first, stop - 1))) is not None and family not in placed:
                    self.point(family, -1, rule)
        for _, group, member in self._tied((MEMBER,)):
            self.members.setdefault(group, []).append(member)

    def free_deictics(self) -> None:
        """`That`, as the subject of a new sentence, does not stand for a plural or a time."""
        b = self.baskets
        for row in (self._rows.get(tie.source) for tie in self._ties if tie.rule == DEIXIS):
            if row is None or (above := self.antecedent[row]) < 0:
                continue
            if b.number[above] == Number.PLURAL or b.entity_type[above] == EntityType.TIME:
                self.point(row, -1, DEIXIS)

    def join(self, types: Container[str]) -> None:
        """Bring each source that has no antecedent into the entity of its target."""
        for rule, source, target in self._tied(types):
            if target < source and self.antecedent[source] < 0:
                self.point(source, target, rule)

    def part(self, types: Container[str]) -> None:
        """Take each description out of the entity of what it describes, and leave its followers there."""
        ties = list(self._tied(types))
        entity, kind = self.entities() if ties else [], self.baskets.kind
        ties = [(rule, out, kept) for rule, out, kept in ties if entity[out] == entity[kept]]
        followers: dict[int, list[int]] = {}
        for row, above in enumerate(self.antecedent) if ties else ():
            followers.setdefault(above, []).append(row)
        for rule, source, target in ties:
            named = kind[source] == Kind.NAME and kind[target] == Kind.NOMINAL
            out = target if named else source
            heir = self.antecedent[out]
            for row in sorted(followers.pop(out, ())):
                self.point(row, heir, rule)
                followers.setdefault(heir, []).append(row)
                heir = row if heir < 0 else heir
            self.point(out, -1, rule)

    def _typed(self) -> list[Tie]:
        """One tie for each source: a sure one, or else one whose ends have grown together."""
        typed: dict[Span, Tie] = {}
        for tie in sorted((tie for tie in self._ties if tie.rule in TYPES), key=lambda tie: not tie.sure):
            if (tie.sure and not self._is_overruled(tie)) or self._together(tie):
                typed.setdefault(tie.source, tie)
        return sorted(typed.values(), key=lambda tie: tie.source)

    def _is_overruled(self, tie: Tie) -> bool:
        """A demonstrative for which the memory has found a noun points to no clause."""
        row = self._rows.get(tie.source) if tie.rule == DEIXIS else None
        return row is not None and self.antecedent[row] >= 0

    def _together(self, tie: Tie) -> bool:
        rows = [self._rows.get(span, -1) for span in (tie.source, tie.target)]
        return min(rows) >= 0 and self.entities()[rows[0]] == self.entities()[rows[1]]

    def links(self) -> Links:
        antecedent = np.array(self.antecedent, dtype=np.int64)
        return Links(antecedent, self._links.vote, self.ruled, self.members, self._typed())
