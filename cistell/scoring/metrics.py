"""The measures, as counts that add up over documents."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, fields
from typing import NamedTuple

from cistell.scoring.assignment import total


class Score(NamedTuple):
    """Percentages."""

    recall: float
    precision: float
    f1: float


@dataclass(frozen=True, slots=True)
class Tally:
    """The two fractions of a measure: `recalled / key` and `correct / response`."""

    recalled: float = 0
    key: float = 0
    correct: float = 0
    response: float = 0

    @classmethod
    def common(cls, shared: float, key: float, response: float) -> "Tally":
        return cls(shared, key, shared, response)

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*[a + b for a, b in zip(astuple(self), astuple(other), strict=True)])

    def score(self) -> Score:
        """0/0 counts as 0, as in the reference scorer."""
        recall = 100 * self.recalled / self.key if self.key else 0.0
        precision = 100 * self.correct / self.response if self.response else 0.0
        f1 = 2 * recall * precision / (recall + precision) if recall + precision else 0.0
        return Score(recall, precision, f1)


@dataclass(frozen=True, slots=True)
class Counts:
    """All that the scores need to know of one document, or of a sum of documents."""

    muc: Tally = Tally()
    bcub: Tally = Tally()
    ceafe: Tally = Tally()
    ceafm: Tally = Tally()
    lea: Tally = Tally()
    links: Tally = Tally()
    non_links: Tally = Tally()
    mentions: Tally = Tally()
    semeval: Tally = Tally()
    mor: Tally = Tally()

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(*[getattr(self, f.name) + getattr(other, f.name) for f in fields(self)])

    def blanc(self, alpha: float) -> Score:
        """A kind of link that the key lacks is left out of the mean (thesis, section 5.4.1.2)."""
        if not (self.links.key and self.non_links.key):
            alpha = 1.0 if self.links.key else 0.0
        halves = zip(self.links.score(), self.non_links.score(), strict=True)
        return Score(*[alpha * link + (1 - alpha) * non_link for link, non_link in halves])


def count(key: Sequence[int], response: Sequence[int], twins: Mapping[int, int]) -> Counts:
    """Compare two partitions, given each mention's entity, and the response's twin of each key mention."""
    key_sizes, response_sizes = Counter(key), Counter(response)
    cells = Counter((key[k], response[r]) for k, r in twins.items())
    phi3: dict[int, dict[int, float]] = defaultdict(dict)
    phi4: dict[int, dict[int, float]] = defaultdict(dict)
    for (k, r), n in cells.items():
        phi3[k][r] = n
        phi4[k][r] = 2 * n / (key_sizes[k] + response_sizes[r])
    recall = [(n, key_sizes[k], response_sizes[r]) for (k, r), n in cells.items()]
    precision = [(n, other, own) for n, own, other in recall]

    links = Tally.common(_links(cells.values()), _links(key_sizes.values()), _links(response_sizes.values()))
    linked_in_key = _links(Counter(key[k] for k in twins).values())
    linked_in_response = _links(Counter(response[r] for r in twins.values()).values())
    return Counts(
        muc=Tally.common(
            len(twins) - len(cells), len(key) - len(key_sizes), len(response) - len(response_sizes)
        ),
        bcub=Tally(_bcub(recall), len(key), _bcub(precision), len(response)),
        ceafe=Tally.common(total(phi4), len(key_sizes), len(response_sizes)),
        ceafm=Tally.common(total(phi3), len(key), len(response)),
        lea=Tally(_lea(recall), len(key), _lea(precision), len(response)),
        links=links,
        non_links=Tally.common(
            _links([len(twins)]) - linked_in_key - linked_in_response + links.correct,
            _links([len(key)]) - links.key,
            _links([len(response)]) - links.response,
        ),
        mentions=Tally.common(len(twins), len(key), len(response)),
    )


def _links(sizes: Iterable[int]) -> int:
    return sum(n * (n - 1) // 2 for n in sizes)


def _bcub(cells: Iterable[tuple[int, int, int]]) -> float:
    return sum(n * n / size for n, size, _ in cells)


def _lea(cells: Iterable[tuple[int, int, int]]) -> float:
    # A singleton has one link, to itself, which only another singleton shares.
    return sum(n * (n - 1) / (size - 1) if size > 1 else other == 1 for n, size, other in cells)
