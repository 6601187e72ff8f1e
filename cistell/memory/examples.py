"""A user's examples: pairs in a store of their own, which outvote the shipped precedents close by.

The precedents' space is too coarse to single out an example. So the distance to one is measured between
the mentions' signatures and between the pairs' features.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cistell.baskets import Baskets
from cistell.memory.signatures import UNIT, signatures
from cistell.memory.space import DESCRIBED, feature_codes, in_steps
from cistell.pairs import Feature, Pairs, feature_matrix
from cistell.pairs.candidates import Shortlist
from cistell.words import Ints

Arrays = dict[str, NDArray[Any]]

# An example's vote is its weight times (1 - distance / REACH) ** _STEEPNESS. The precedents together have 1.
WEIGHT = 30.0
REACH = 0.7
_STEEPNESS = 4
# What a differing feature adds to the distance, and each step of a differing number.
_MISMATCH, _STEP = 0.1, 0.015
# How many mentions back an example looks for its antecedent, and how many examples may add one to a shortlist.
FARTHEST = 1000
_PROPOSALS = 3
_POINTED = 0.4  # the distance within which an example alone can outvote the precedents
_CELLS = 1 << 21


class Near(NamedTuple):
    """One entry for each pair and example within reach of each other, ordered by pair and then example."""

    pair: Ints
    example: Ints
    distance: NDArray[np.float64]
    weight: NDArray[np.float64]


def as_examples(pairs: Pairs, coreferent: NDArray[np.bool_], features: Sequence[Feature]) -> Arrays:
    """What the store holds of these pairs, one row each. The second axis, where it has two places, is m1, m2."""
    b, rows = pairs.baskets, np.column_stack([pairs.m1, pairs.m2])
    starts, ends = np.asarray(b.words.tokens.starts), np.asarray(b.words.tokens.ends)
    return {
        "signatures": signatures(b, rows.ravel()).astype(np.int8).reshape(len(rows), 2, -1),
        "features": feature_matrix(features, pairs),
        "attributes": np.stack([getattr(b, name)[rows] for name in DESCRIBED], axis=2).astype(np.int8),
        "spans": np.stack([starts[b.first[rows]], ends[b.stop[rows] - 1]], axis=2),
        "coreferent": coreferent,
        "weights": np.full(len(rows), WEIGHT),
    }


class Examples:
    def __init__(self, arrays: Mapping[str, NDArray[Any]], features: Sequence[Feature]) -> None:
        self.coreferent, self._weights = arrays["coreferent"], arrays["weights"]
        self._features, self._codes = features, in_steps(features, arrays["features"])
        self._numeric = np.array([feature.numeric for feature in features])
        self._sides = [np.ascontiguousarray(arrays["signatures"][:, side], np.float32) for side in (0, 1)]
        self._lengths = [(side * side).sum(axis=1) for side in self._sides]

    def near(self, pairs: Pairs) -> Near:
        step = max(_CELLS // len(self._weights), 1)
        # Whole mentions at a time, so that the matrices of distances stay small however many examples there are.
        block = np.unique(pairs.m2, return_inverse=True)[1] // step
        found = [self._by_signature(pairs, np.flatnonzero(block == n)) for n in range(block.max() + 1)]
        pair, example, distance = map(np.concatenate, zip(*found, strict=True))
        if len(pair):
            asked, at = np.unique(pair, return_inverse=True)
            codes = feature_codes(self._features, Pairs(pairs.baskets, pairs.m1[asked], pairs.m2[asked]))
            gaps = np.abs(codes[at] - self._codes[example])
            distance += _STEP * gaps[:, self._numeric].sum(axis=1)
            distance += _MISMATCH * np.count_nonzero(gaps[:, ~self._numeric], axis=1)
        kept = np.flatnonzero(distance < REACH)
        kept = kept[np.lexsort((example[kept], pair[kept]))]
        weight = self._weights[example[kept]] * (1 - distance[kept] / REACH) ** _STEEPNESS
        return Near(pair[kept], example[kept], distance[kept], weight)

    def _by_signature(self, pairs: Pairs, chosen: Ints) -> tuple[Ints, Ints, NDArray[np.float64]]:
        later, of_pair = np.unique(pairs.m2[chosen], return_inverse=True)
        seconds = self._distances(signatures(pairs.baskets, later), 1)
        row, example = np.nonzero(seconds < REACH * UNIT**2)
        bounds = np.searchsorted(row, np.arange(len(later) + 1))
        counts = np.diff(bounds)[of_pair]
        pair = np.repeat(np.arange(len(chosen)), counts)
        hit = np.arange(len(pair)) + np.repeat(bounds[of_pair] - np.cumsum(counts) + counts, counts)
        earlier, of_pair = np.unique(pairs.m1[chosen], return_inverse=True)
        wanted, column = np.unique(example, return_inverse=True)
        firsts = self._distances(signatures(pairs.baskets, earlier), 0, wanted)
        distance = (firsts[of_pair[pair], column[hit]] + seconds[row, example][hit]).astype(float) / UNIT**2
        close = distance < REACH
        return chosen[pair[close]], example[hit[close]], distance[close]

    def _distances(
        self, asked: NDArray[np.float32], side: int, examples: Ints | slice = slice(None)
    ) -> NDArray[np.float32]:
        """Squared, from each signature to one mention of each example."""
        products = asked @ self._sides[side][examples].T
        return (asked * asked).sum(axis=1)[:, None] + self._lengths[side][examples] - 2 * products

    def widen(self, shortlist: Shortlist | None, baskets: Baskets, rows: Ints, earlier: Ints) -> Ints:
        """The model's own shortlist, and the antecedents that the examples point to."""
        return np.hstack(
            [shortlist(baskets, rows, earlier) if shortlist else earlier, self._proposals(baskets, rows)]
        )

    def _proposals(self, baskets: Baskets, rows: Ints) -> Ints:
        """For each row, the earlier ones that make it most like a coreferent example, padded with -1."""
        proposed, linked = np.full((len(rows), _PROPOSALS), -1), np.flatnonzero(self.coreferent)
        if not len(linked):
            return proposed
        limit, lowest = _POINTED * UNIT**2, max(rows[0] - FARTHEST, 0)
        known = signatures(baskets, np.arange(lowest, rows[-1] + 1))
        step = max(_CELLS // len(linked), 1)
        for start in range(0, len(rows), step):
            seconds = self._distances(known[rows[start : start + step] - lowest], 1, linked)
            for at in np.flatnonzero((seconds.min(axis=1) < limit) & (rows[start : start + step] > 0)):
                row, close = rows[start + at], np.flatnonzero(seconds[at] < limit)
                close = close[np.argsort(seconds[at, close], kind="stable")[:_PROPOSALS]]
                before = known[max(row - FARTHEST, 0) - lowest : row - lowest]
                total = self._distances(before, 0, linked[close])[::-1] + seconds[at, close]
                best = np.where(total.min(axis=0) < limit, row - 1 - total.argmin(axis=0), -1)
                proposed[start + at, : len(best)] = best
        return proposed
