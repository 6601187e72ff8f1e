"""The memory's votes on one document's pairs, each taken once however many strategies ask."""

from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np

from cistell.arrays import joined
from cistell.baskets import Baskets
from cistell.errors import CistellError
from cistell.memory import Floats, Memory
from cistell.pairs import Pairs
from cistell.pairs.candidates import candidates
from cistell.words import Ints


class Judged(NamedTuple):
    """Pairs with their votes, ordered by m2 and then m1."""

    m1: Ints
    m2: Ints
    probability: Floats
    distance: Floats


class Evidence:
    def __init__(self, baskets: Baskets, memory: Memory | None) -> None:
        self.baskets = baskets
        self._memory = memory
        self._candidates: dict[int, Judged] = {}
        self.further: dict[tuple[int, int], tuple[float, float]] = {}  # (m1, m2) to the vote and distance

    @property
    def memory(self) -> Memory:
        if self._memory is None:
            raise CistellError(
                "This model was trained as a baseline and has no memory. Choose a baseline strategy, "
                "or train it with another: cistell train CORPUS -c classic -o MODEL"
            )
        return self._memory

    def candidates(self, window: int) -> Judged:
        """The votes on every mention's candidates."""
        if window not in self._candidates:
            none = np.empty(0, dtype=np.int64)
            memory = self.memory
            voted = (
                (p.m1, p.m2, *memory.vote(p)) for p in candidates(self.baskets, window, memory.shortlist)
            )
            self._candidates[window] = Judged(*joined(chain([(none, none, np.empty(0), np.empty(0))], voted)))
        return self._candidates[window]

    def barring(self, rows: Iterable[int], entity: Ints) -> "Evidence":
        """The votes taken so far, with none left between these rows and the other members of their entities."""
        other, barred = Evidence(self.baskets, self._memory), list(rows)
        for window, judged in self._candidates.items():
            void = np.isin(judged.m2, barred) & (entity[judged.m1] == entity[judged.m2])
            other._candidates[window] = judged._replace(probability=np.where(void, 0, judged.probability))
        return other

    def ask(self, pairs: Iterable[tuple[int, int]]) -> None:
        """Add the votes on these pairs to `further`, in one batch."""
        new = [pair for pair in dict.fromkeys(pairs) if pair not in self.further]
        if new:
            votes = self.memory.vote(Pairs(self.baskets, *np.array(new).T))
            self.further.update(
                zip(new, zip(*(column.tolist() for column in votes), strict=True), strict=True)
            )
