"""Chance-corrected agreement on categories. A kappa is None where chance alone would give full agreement."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple


class Kappa(NamedTuple):
    observed: float
    expected: float

    @property
    def value(self) -> float | None:
        return (self.observed - self.expected) / (1 - self.expected) if self.expected < 1 else None


def cohen(pairs: Sequence[Sequence[str]]) -> Kappa:
    """Chance draws from each annotator's own distribution."""
    first, second = (Counter(pair[side] for pair in pairs) for side in (0, 1))
    expected = sum(count * second[value] for value, count in first.items()) / len(pairs) ** 2
    return Kappa(sum(one == other for one, other in pairs) / len(pairs), expected)


def fleiss(items: Sequence[Sequence[str]]) -> Kappa:
    """Chance draws from the annotators' pooled distribution. For two, this is the C-3 paper's formula.

    An item is the values that two or more annotators gave it. Each weighs the same, however many they are.
    """
    agreeing: Counter[int] = Counter()  # ordered pairs of values, by the size of their item
    used: Counter[tuple[str, int]] = Counter()
    for values, times in Counter(map(tuple, items)).items():
        for value, count in Counter(values).items():
            agreeing[len(values)] += times * count * (count - 1)
            used[value, len(values)] += times * count
    shares: dict[str, Fraction] = {}  # exact, so that a single category comes to 1
    for (value, size), count in used.items():
        shares[value] = shares.get(value, 0) + Fraction(count, size * len(items))
    observed = sum(pairs / (size * (size - 1)) for size, pairs in agreeing.items()) / len(items)
    return Kappa(observed, float(sum(share**2 for share in shares.values())))
