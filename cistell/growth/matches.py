"""The thesis's match strategies: a basket joins a grown one if enough of its members match it."""

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np

from cistell.config import GrowthSettings
from cistell.growth.evidence import Evidence
from cistell.growth.strategy import Links, strategy

# When a vote is missing, those that the next mentions will probably need are fetched in the same batch.
_MENTIONS_AHEAD = 64
_BASKETS_AHEAD = 3


@strategy
def strong(evidence: Evidence, settings: GrowthSettings) -> Links:
    """Join the first grown basket all of whose members match (or `matches` of them)."""
    return _Growth(evidence, settings, settings.matches).run()


@strategy
def super_strong(evidence: Evidence, settings: GrowthSettings) -> Links:
    """As strong, but a pair matches only if a stored pair is nearer than `distance`."""
    return _Growth(evidence, settings, settings.matches, within=settings.distance).run()


@strategy
def best(evidence: Evidence, settings: GrowthSettings) -> Links:
    """As strong, but the most confident match is tried first."""
    return _Growth(evidence, settings, settings.matches, by_confidence=True).run()


@strategy
def weak(evidence: Evidence, settings: GrowthSettings) -> Links:
    """Join the first grown basket of which any one member matches."""
    return _Growth(evidence, settings, 1).run()


class _Grown:
    """A grown basket's members."""

    __slots__ = ("members", "names")

    def __init__(self, first: int) -> None:
        self.members = [first]
        self.names: dict[int, int] = {}  # the first member with each spelling

    def representatives(self, limit: int) -> list[int]:
        """The first member, its names and the latest members: `limit` in all, or every member for 0."""
        if not limit or len(self.members) <= limit:
            return self.members
        chosen = [
            self.members[0],
            *islice(self.names.values(), (limit - 1) // 2),
            *self.members[: -limit - 1 : -1],
        ]
        return list(dict.fromkeys(chosen))[:limit]


class _Growth:
    def __init__(
        self,
        evidence: Evidence,
        settings: GrowthSettings,
        matches: int,
        *,
        within: float = math.inf,
        by_confidence: bool = False,
    ) -> None:
        self.evidence, self.settings, self.needed, self.within = evidence, settings, matches, within
        self.judged = judged = evidence.candidates(settings.window)
        size = len(evidence.baskets)
        self.bounds = np.searchsorted(judged.m2, np.arange(size + 1)).tolist()
        self.grown = [_Grown(row) for row in range(size)]
        at = np.flatnonzero((judged.probability > settings.threshold) & (judged.distance < within))
        order = [judged.m1[at] if settings.direction == "forward" else -judged.m1[at]]
        at = at[np.lexsort([*order, *([-judged.probability[at]] if by_confidence else []), judged.m2[at]])]
        # For each mention that has any, its matches and their votes, in the order in which they are tried.
        self.matches: dict[int, dict[int, float]] = {}
        for m1, m2, vote in zip(*(column[at].tolist() for column in judged[:3]), strict=True):
            self.matches.setdefault(m2, {})[m1] = vote

    def run(self) -> Links:
        baskets = self.evidence.baskets
        antecedents, votes = np.full(len(baskets), -1), np.zeros(len(baskets))
        names = np.where(baskets.is_name, baskets.string, -1).tolist()
        rows = list(self.matches)
        for place, row in enumerate(rows):
            for antecedent, grown in self._offers(row):
                if self._accepts(grown, row, rows[place : place + _MENTIONS_AHEAD]):
                    antecedents[row], votes[row] = antecedent, self.matches[row][antecedent]
                    self.grown[row] = grown
                    grown.members.append(row)
                    if names[row] >= 0:
                        grown.names.setdefault(names[row], row)
                    break
        return Links(antecedents, votes)

    def _offers(self, row: int) -> Iterator[tuple[int, _Grown]]:
        seen = set()
        for antecedent in self.matches[row]:
            if (grown := self.grown[antecedent]) not in seen:
                seen.add(grown)
                yield antecedent, grown

    def _unjudged(self, grown: _Grown, row: int) -> list[tuple[int, int]]:
        judged = set(self.judged.m1[self.bounds[row] : self.bounds[row + 1]].tolist())
        return [
            (member, row) for member in grown.representatives(self.settings.members) if member not in judged
        ]

    def _accepts(self, grown: _Grown, row: int, upcoming: list[int]) -> bool:
        if self.needed == 1:
            return True
        members = grown.representatives(self.settings.members)
        missing = min(self.needed or len(members), len(members)) - sum(
            m in self.matches[row] for m in members
        )
        if missing <= 0:
            return True
        unjudged, further = self._unjudged(grown, row), self.evidence.further
        if len(unjudged) < missing:
            return False
        if any(pair not in further for pair in unjudged):
            offers = (
                (offer, later)
                for later in upcoming
                for _, offer in islice(self._offers(later), _BASKETS_AHEAD)
            )
            self.evidence.ask([*unjudged, *(pair for offer in offers for pair in self._unjudged(*offer))])
        votes = (further[pair] for pair in unjudged)
        return (
            sum(vote > self.settings.threshold and distance < self.within for vote, distance in votes)
            >= missing
        )
