"""How far a figure would move on other documents of the same kind, and whether two figures really differ."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from cistell.comparison.measures import AnyScores, counts, figures, labels
from cistell.memory import Floats
from cistell.tables import Cell, Figure

LEVEL = 0.05
RESAMPLES = 2000
FEWEST_DOCUMENTS = 6  # with fewer, even one row's winning on all of them is not significant
_AT_ONCE = 100


class Estimate(NamedTuple):
    value: float
    low: float  # with `high`, the 95% interval
    high: float
    p: float | None = None  # for a difference: how often chance alone would give one as large

    @classmethod
    def of(cls, value: float, resampled: Floats, p: float | None = None) -> "Estimate":
        low, high = np.quantile(resampled, [LEVEL / 2, 1 - LEVEL / 2]).tolist()
        return cls(float(value), low, high, p)

    def to_dict(self) -> dict[str, float]:
        return {name: value for name, value in self._asdict().items() if value is not None}


@dataclass(frozen=True)
class Resampling:
    """Documents are the unit, since the pairs and mentions of one are far from independent."""

    seed: int = 0

    def totals(self, documents: Floats) -> Floats:
        """Sums of the rows, drawn with replacement. Any matrix of as many rows gets the same draws."""
        size = len(documents)
        draws = self._draws(lambda random: random.multinomial(size, np.full(size, 1 / size), _AT_ONCE))
        return np.vstack([weights @ documents for weights in draws])

    def estimates(self, scores: AnyScores) -> dict[str, Estimate]:
        """Each measure, with its percentile bootstrap interval."""
        values, resampled = self._bootstrap(scores)
        return dict(zip(labels(scores), map(Estimate.of, values, resampled.T), strict=True))

    def differences(self, scores: AnyScores, other: AnyScores) -> dict[str, Estimate]:
        """Each measure less the other's, on the same documents.

        The test is a two-sided paired randomisation: each document's two results are swapped, or not.
        """
        ours, theirs = counts(scores), counts(other)
        gap, resampled = (a - b for a, b in zip(self._bootstrap(scores), self._bootstrap(other), strict=True))
        moved = np.vstack([swaps @ (theirs - ours) for swaps in self._swaps(len(ours))])
        # Rounded, so that a count that was swapped away is 0, and not a speck to divide by.
        swapped = [np.round(side, 6) for side in (ours.sum(axis=0) + moved, theirs.sum(axis=0) - moved)]
        chance = figures(scores, swapped[0]) - figures(other, swapped[1])
        p = (np.abs(chance) >= np.abs(chance[0]) - 1e-5).mean(axis=0).tolist()
        return dict(zip(labels(scores), map(Estimate.of, gap, resampled.T, p), strict=True))

    def _bootstrap(self, scores: AnyScores) -> tuple[Floats, Floats]:
        documents = counts(scores)
        return figures(scores, documents.sum(axis=0)[None])[0], figures(scores, self.totals(documents))

    def _swaps(self, size: int) -> Iterator[Floats]:
        """First no swap, then all the others if they are few, or else random ones."""
        if 2**size <= RESAMPLES:
            yield np.array(list(product((0.0, 1.0), repeat=size)))
        else:
            yield np.zeros((1, size))
            yield from self._draws(lambda random: random.integers(2, size=(_AT_ONCE, size)))

    def _draws(self, draw: Callable[[np.random.Generator], np.ndarray]) -> Iterator[Floats]:
        random = np.random.default_rng(self.seed)
        return (draw(random).astype(float) for _ in range(RESAMPLES // _AT_ONCE))


def holm(tests: Sequence[Estimate]) -> list[bool]:
    """Which differences are significant, with Holm's correction for making them all."""
    passed = [False] * len(tests)
    for rank, (p, at) in enumerate(sorted((test.p or 1.0, at) for at, test in enumerate(tests))):
        if p * (len(tests) - rank) >= LEVEL:
            break
        passed[at] = True
    return passed


def change(difference: Estimate | None, *, significant: bool = False) -> list[Cell]:
    """The cells of a difference: its size, its interval, p, and a star if it is significant."""
    if difference is None:
        return [None] * len(CHANGE)
    signed = [Figure(value, f"{value:+.2f}") for value in difference[:3]]
    return [*signed, p_value(difference.p), "*" if significant else None]


CHANGE = ("Difference", "from", "to", "p", "")


def p_value(p: float | None) -> Cell:
    return None if p is None else Figure(p, "<0.001" if p < 0.001 else f"{p:.3f}")


def method(documents: int) -> list[str]:
    notes = [f"Intervals are 95%, by bootstrap over {documents:,} document{'s' * (documents != 1)}."]
    if documents < FEWEST_DOCUMENTS:
        notes.append(
            f"With fewer than {FEWEST_DOCUMENTS}, they mean little, and no difference can be significant."
        )
    return notes
