"""What a growth strategy is."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from cistell.baskets import Tie
from cistell.config import GrowthSettings
from cistell.growth.evidence import Evidence
from cistell.memory import Floats
from cistell.registry import Registry
from cistell.words import Ints


class Ruling(NamedTuple):
    """Why a basket's antecedent is not the one that the strategy chose."""

    rule: str
    confidence: float


class Links(NamedTuple):
    antecedent: Ints  # -1 for a basket that joined nothing
    vote: Floats | None = None  # the memory's, for the pair; None from a baseline
    ruled: Mapping[int, Ruling] = {}  # by row, the links that a rule has made or undone
    members: Mapping[int, Sequence[int]] = {}  # by the row of a plural, its split antecedents
    typed: Sequence[Tie] = ()  # appositions, predicates and discourse deixis

    def entities(self) -> Ints:
        """For each basket, the first basket of its entity."""
        first = np.where(self.antecedent < 0, np.arange(len(self.antecedent)), self.antecedent)
        while not np.array_equal(further := first[first], first):
            first = further
        return first


Grow = Callable[[Evidence, GrowthSettings], Links]
G = TypeVar("G", bound=Grow)


class Strategy(NamedTuple):
    grow: Grow
    description: str
    needs_memory: bool


STRATEGIES: Registry[Strategy] = Registry("strategy")


def strategy(function: G, *, needs_memory: bool = True) -> G:
    """Register a function under its name, with hyphens for underscores."""
    summary = (function.__doc__ or "").partition("\n")[0]
    STRATEGIES[function.__name__.replace("_", "-")] = Strategy(function, summary, needs_memory)
    return function


def baseline(function: G) -> G:
    return strategy(function, needs_memory=False)
