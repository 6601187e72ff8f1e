"""The memory: stored pairs whose vote says whether a new pair is coreferent."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from cistell.pairs import Pairs
from cistell.pairs.candidates import Shortlist

if TYPE_CHECKING:
    from cistell.memory.examples import Examples

Floats = NDArray[np.floating[Any]]


class Classifier(Protocol):
    """What the estimators of both metrics offer, beyond scikit-learn's interface."""

    def fit(self, instances: Any, classes: Any, /) -> Self: ...

    def vote(self, instances: Any, /) -> tuple[Floats, NDArray[Any], Floats]: ...

    def to_arrays(self) -> dict[str, NDArray[Any]]: ...


class Votes(NamedTuple):
    probability: Floats  # the share of the vote for `coreferent`
    distance: Floats  # to the nearest stored pair


@dataclass(frozen=True)
class Memory:
    """A way to turn pairs into instances, and a classifier that has stored such instances."""

    instances: Callable[[Pairs], NDArray[Any]]
    classifier: Classifier
    shortlist: Shortlist | None = None
    examples: "Examples | None" = None  # what a user has taught it

    def vote(self, pairs: Pairs) -> Votes:
        if not len(pairs.m1):
            return Votes(np.empty(0), np.empty(0))
        shares, _, distance = self.classifier.vote(self.instances(pairs))
        if self.examples is None:
            return Votes(shares[:, 1], distance)
        near = self.examples.near(pairs)
        total = 1 + np.bincount(near.pair, near.weight, len(shares))
        in_favour = np.bincount(near.pair, near.weight * self.examples.coreferent[near.example], len(shares))
        # As far as examples decide the vote, the pair counts as near to a stored one.
        return Votes((shares[:, 1] + in_favour) / total, distance / total)
