"""The learned metric's space: where a pair of baskets lies, from their vectors and their features."""

from collections.abc import Mapping, Sequence
from typing import cast

import numpy as np
from numpy.typing import NDArray

from cistell.baskets import Baskets
from cistell.graphs import Graph
from cistell.pairs import Feature, Pairs, feature_matrix
from cistell.words import Ints

Vectors = NDArray[np.float32]

# Counts and distances are told apart in ever wider steps. The last has no end, so a book is nothing new.
STEPS = np.array([1, 2, 3, 4, 5, 7, 10, 14, 20, 32, 64, 128, 256, 512])
_STEP_OF = np.searchsorted(STEPS, np.arange(STEPS[-1] + 1), side="right")
# The attributes that a model keeps of each precedent's two baskets.
DESCRIBED = ("kind", "gender", "number", "person", "entity_type", "role")


def n_codes(feature: Feature) -> int:
    return len(STEPS) + 1 if feature.values is None else len(feature.values)


def feature_codes(features: Sequence[Feature], pairs: Pairs) -> Ints:
    return in_steps(features, feature_matrix(features, pairs))


def in_steps(features: Sequence[Feature], values: NDArray[np.int16]) -> Ints:
    codes = values.astype(np.int64)
    numeric = [column for column, feature in enumerate(features) if feature.numeric]
    codes[:, numeric] = _STEP_OF.take(codes[:, numeric], mode="clip")
    return codes


def likeliest(earlier: Ints, affinity: Vectors, count: int) -> Ints:
    """The `count` entries of each row with the highest affinity; -1 stays padding."""
    if earlier.shape[1] <= count:
        return earlier
    best = np.argpartition(np.where(earlier < 0, np.inf, -affinity), count, axis=1)[:, :count]
    return np.take_along_axis(earlier, best, axis=1)


class Space:
    def __init__(self, graphs: Mapping[str, bytes], features: Sequence[Feature], shortlist: int) -> None:
        self._affinity, self._place = Graph(graphs["affinity"]), Graph(graphs["place"])
        self.features = features
        self._shortlisted = shortlist

    def shortlist(self, baskets: Baskets, rows: Ints, earlier: Ints) -> Ints:
        if earlier.shape[1] <= self._shortlisted:
            return earlier
        lowest = max(rows[0] - earlier.shape[1], 0)
        vectors = cast(Vectors, baskets.vectors)[lowest : rows[-1] + 1]
        (affinity,) = self._affinity(vectors, rows - lowest, np.maximum(earlier - lowest, 0))
        return likeliest(earlier, affinity, self._shortlisted)

    def place(self, pairs: Pairs) -> Vectors:
        """Each pair's point. Its first coordinate is the network's own score."""
        rows, at = np.unique([pairs.m1, pairs.m2], return_inverse=True)
        vectors = cast(Vectors, pairs.baskets.vectors)[rows]
        return self._place(vectors, *at.reshape(2, -1), feature_codes(self.features, pairs))[0]
