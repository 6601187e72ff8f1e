"""Krippendorff's alpha where a markable's label is the set of markables in its chain.

Chance compares every label with every other. Chains that share no markable are at distance 1 by every
measure, so only the overlapping ones are visited, and the time is linear.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from itertools import combinations

Shape = tuple[int, int, int]  # the sizes of two sets, and of their intersection


def passonneau(a: int, b: int, common: int) -> float:
    """Identity, subsumption, intersection, disjunction."""
    return 0 if a == b == common else 1 if not common else 1 / 3 if common == min(a, b) else 2 / 3


def jaccard(a: int, b: int, common: int) -> float:
    return 1 - common / (a + b - common) if a + b else 0


def dice(a: int, b: int, common: int) -> float:
    return 1 - 2 * common / (a + b) if a + b else 0


def masi(a: int, b: int, common: int) -> float:
    """Passonneau's MASI multiplies the two similarities."""
    return 1 - (1 - passonneau(a, b, common)) * (1 - jaccard(a, b, common))


def hanapin_product(a: int, b: int, common: int) -> float:
    """What the HANAPIN paper calls MASI multiplies the two distances, and so is far more lenient."""
    return passonneau(a, b, common) * jaccard(a, b, common)


DISTANCES: dict[str, Callable[[int, int, int], float]] = {
    distance.__name__: distance for distance in (passonneau, jaccard, dice, masi, hanapin_product)
}


@dataclass
class Coincidences:
    """Ordered pairs of labels, by their shape. Those of several texts add up."""

    labels: int = 0
    empty: int = 0  # labels that are the empty set, which are alike in whatever text they stand
    observed: dict[Shape, float] = field(default_factory=lambda: defaultdict(float))  # of one markable
    possible: Counter[Shape] = field(default_factory=Counter)  # of any two, from chains that overlap

    @classmethod
    def of(cls, codings: Sequence[Sequence[Hashable]], *, exclusive: bool = False) -> "Coincidences":
        """A coding names the chain of each markable, for one annotator."""
        found = cls(sum(map(len, codings)))
        sizes = [Counter(coding) for coding in codings]
        for size in (size for chains in sizes for size in chains.values()):
            found._overlap((size, size, size), 1, exclusive)
            found.empty += exclusive and size == 1
        for c, d in combinations(range(len(codings)), 2):
            for (one, other), common in Counter(zip(codings[c], codings[d], strict=True)).items():
                a, b = sizes[c][one], sizes[d][other]
                found._overlap((a, b, common), 2, exclusive)
                shape = a - exclusive, b - exclusive, common - exclusive
                found.observed[shape] += 2 * common / (len(codings) - 1)
        return found

    def _overlap(self, shape: Shape, times: int, exclusive: bool) -> None:
        a, b, common = shape
        if not exclusive:
            self.possible[shape] += times * a * b
        elif a + b > 2:
            # Each set loses its own markable: neither of the two is a common one, or one is, or both are.
            losses = (a - common) * (b - common), common * (a + b - 2 * common + 1), common * (common - 1)
            for lost, pairs in enumerate(losses):
                if pairs:
                    self.possible[a - 1, b - 1, common - lost] += times * pairs

    def add(self, other: "Coincidences") -> None:
        self.labels += other.labels
        self.empty += other.empty
        self.possible.update(other.possible)
        for shape, pairs in other.observed.items():
            self.observed[shape] += pairs

    def alpha(self, distance: str) -> float | None:
        """None where all the labels are alike, so that chance expects no disagreement."""
        observed, expected = (
            sum(pairs * DISTANCES[distance](*shape) for shape, pairs in counts.items())
            for counts in (self.observed, self.possible)
        )
        expected += self.labels**2 - self.empty**2 - self.possible.total()
        return 1 - (self.labels - 1) * observed / expected if expected else None
