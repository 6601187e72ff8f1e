"""Which mention of the response is the twin of which mention of the key.

As in the CorefUD scorer, zeros are paired by their dependencies, then identical mentions, and then the
rest by an optimal assignment.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Set

from cistell.document import Span
from cistell.errors import CistellError
from cistell.scoring.assignment import Weights, assign, total
from cistell.scoring.metrics import Tally
from cistell.scoring.places import Place

Places = Mapping[int, Place]

# Corpora nest about ten deep. The assignment takes time cubic in the depth.
MAX_DEPTH = 200
# Past a thousand unmatched mentions a side, a full matrix would make time and memory quadratic.
MAX_CELLS = 1_000_000


def twins(key: Places, response: Places, match: str) -> dict[int, int]:
    """Pair mentions, key to response. Both are numbered in order: earlier first, then shorter."""
    zeros = [{i: place for i, place in side.items() if place.is_zero} for side in (key, response)]
    pairs = _best_pairs(_by_dependencies, *zeros)
    pairs |= _identical(*_unpaired(key, response, pairs), heads=match == "head")
    if match != "exact":
        weigh = _by_head if match == "head" else _by_part
        pairs |= _best_pairs(weigh, *_unpaired(key, response, pairs))
    return pairs


def _best_pairs(weigh: Callable[[Places, Places], Weights], key: Places, response: Places) -> dict[int, int]:
    weights = weigh(key, response)
    edges = [(k, r) for k, row in weights.items() for r in row]
    contested = len(edges) > min(len({k for k, _ in edges}), len({r for _, r in edges}))
    if not contested or len(key) * len(response) > MAX_CELLS:
        return assign(weights)
    # Among equally good assignments the CorefUD scorer takes the one that SciPy finds in the full matrix,
    # which even unrelated mentions sway. Nothing but the same call gives the same last digits.
    import numpy as np
    from scipy.optimize import linear_sum_assignment

    keys, responses = list(key), list(response)
    matrix = np.zeros((len(keys), len(responses)))
    rows, columns = np.transpose(edges)
    matrix[np.searchsorted(keys, rows), np.searchsorted(responses, columns)] = [
        weights[k][r] for k, r in edges
    ]
    best = zip(*linear_sum_assignment(matrix, maximize=True), strict=True)
    return {keys[i]: responses[j] for i, j in best if matrix[i, j]}


def boundary_scores(key: Places, response: Places) -> tuple[Tally, Tally]:
    """SemEval-2010's mention score, with half a point for a partial match, and the mention overlap ratio."""
    # Some best assignment by overlap always pairs the identical mentions, so they need not enter it.
    same = _identical(key, response, heads=False)
    keys, responses = _unpaired(key, response, same)
    points = len(same) + len(assign(_by_part(keys, responses))) / 2
    overlaps = _weights(_crossings(_spans(keys), _spans(responses)), lambda k, r: key[k].overlap(response[r]))
    shared = sum(key[k].size for k in same) + total(overlaps)
    key_size, response_size = (sum(place.size for place in side.values()) for side in (key, response))
    return Tally.common(points, len(key), len(response)), Tally.common(shared, key_size, response_size)


def _unpaired(key: Places, response: Places, pairs: Mapping[int, int]) -> tuple[Places, Places]:
    taken = set(pairs.values())
    return (
        {k: place for k, place in key.items() if k not in pairs},
        {r: place for r, place in response.items() if r not in taken},
    )


def _identical(key: Places, response: Places, *, heads: bool) -> dict[int, int]:
    # Words of one multiword token can share their characters, so a span may have several mentions.
    waiting = defaultdict(list)
    for r, place in response.items():
        waiting[place.spans].append(r)
    pairs = {}
    for k, place in key.items():
        for r in waiting.get(place.spans, ()):
            ours, theirs = place.head, response[r].head
            if not (heads and ours and theirs) or (ours[0] < theirs[1] and theirs[0] < ours[1]):
                pairs[k] = r
                waiting[place.spans].remove(r)
                break
    return pairs


def _by_head(key: Places, response: Places) -> Weights:
    pairs = _crossings(_heads(key), _heads(response))
    return _weights(pairs, lambda k, r: key[k].overlap(response[r]) / key[k].size)


def _by_part(key: Places, response: Places) -> Weights:
    """The response's mention lies within the key's, and holds its head."""
    pairs = _crossings(_heads(key), _spans(response))
    within = ((k, r) for k, r in pairs if key[k].overlap(response[r]) == response[r].size)
    return _weights(within, lambda k, r: response[r].size / key[k].size)


def _by_dependencies(key: Places, response: Places) -> Weights:
    """Agreement on parent and relation counts ten times as much as agreement on the parent alone."""
    children = defaultdict(list)
    for r, place in response.items():
        for parent, _ in place.parents:
            children[parent].append(r)
    _check_depth(max(map(len, children.values()), default=0))

    def agreement(k: int, r: int) -> float:
        ours, theirs = key[k].parents, response[r].parents
        return 10 * _dice(ours, theirs) + _dice({edge[0] for edge in ours}, {edge[0] for edge in theirs})

    pairs = ((k, r) for k, place in key.items() for parent, _ in place.parents for r in children[parent])
    return _weights(pairs, agreement)


def _dice(a: Set[object], b: Set[object]) -> float:
    return 2 * len(a & b) / (len(a) + len(b))


def _weights(pairs: Iterable[tuple[int, int]], weigh: Callable[[int, int], float]) -> Weights:
    weights: dict[int, dict[int, float]] = defaultdict(dict)
    for k, r in pairs:
        if r not in weights[k]:
            weights[k][r] = weigh(k, r)
    return weights


def _heads(places: Places) -> list[tuple[Span, int]]:
    return [(place.head, i) for i, place in places.items() if place.head and place.spans]


def _spans(places: Places) -> list[tuple[Span, int]]:
    return [(span, i) for i, place in places.items() for span in place.spans]


def _crossings(key: list[tuple[Span, int]], response: list[tuple[Span, int]]) -> Iterator[tuple[int, int]]:
    """The pairs of numbers whose spans overlap, found in one sweep."""
    events = sorted((*span, side, i) for side, spans in enumerate((key, response)) for span, i in spans)
    open_spans: list[list[tuple[int, int]]] = [[], []]
    for start, end, side, i in events:
        others = open_spans[1 - side] = [other for other in open_spans[1 - side] if other[0] > start]
        _check_depth(len(others))
        for _, j in others:
            yield (j, i) if side else (i, j)
        open_spans[side].append((end, i))


def _check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise CistellError(
            f"more than {MAX_DEPTH} unmatched mentions share one word, which is past the scorer's limit. "
            "Look for brackets that close too late."
        )
