"""Optimal one-to-one assignment on a sparse graph."""

from collections.abc import Mapping
from heapq import heappop, heappush

Weights = Mapping[int, Mapping[int, float]]

# Sums of ratios that are equal on paper may differ in their last bits, and must still tie.
EPSILON = 1e-12


def assign(weights: Weights) -> dict[int, int]:
    """The pairs, row to column, of greatest total weight. Ties go to lower rows and lower columns.

    This is the Hungarian method with rows that may stay unpaired. Each search ends at the nearest free
    column, so it sees only its own neighbourhood of the graph, however long the document.
    """
    owner: dict[int, int] = {}
    profit: dict[int, float] = {}
    price: dict[int, float] = {}
    column_of: dict[int, int] = {}
    for start in sorted(weights):
        profit[start] = max((w - price.get(c, 0.0) for c, w in weights[start].items()), default=0.0)
        if profit[start] <= 0:
            continue
        row, column, loss, settled, reached_from = _cheapest_path(start, weights, owner, profit, price)
        profit[start] -= loss
        for seen, distance in settled.items():
            price[seen] = price.get(seen, 0.0) + loss - distance
            profit[owner[seen]] -= loss - distance
        if column is None:
            column = column_of.pop(row, None)
        while column is not None:
            row = owner[column] = reached_from[column]
            released = column_of.get(row)
            column_of[row] = column
            column = released
    return column_of


def total(weights: Weights) -> float:
    """The weight of the best assignment."""
    return sum(weights[row][column] for row, column in assign(weights).items())


def _cheapest_path(
    start: int, weights: Weights, owner: dict[int, int], profit: dict[int, float], price: dict[int, float]
) -> tuple[int, int | None, float, dict[int, float], dict[int, int]]:
    """Dijkstra's search for the least loss: a path to a free column, or to a row that gives its own up."""
    settled: dict[int, float] = {}
    best: dict[int, float] = {}
    reached_from: dict[int, int] = {}
    queue: list[tuple[float, bool, int]] = []
    quitter, loss = start, profit[start]
    row, distance = start, 0.0
    while True:
        base = distance + profit[row]
        if base < loss - EPSILON:
            quitter, loss = row, base
        for column, weight in weights[row].items():
            through = base + price.get(column, 0.0) - weight
            if column not in settled and through < best.get(column, loss) - EPSILON:
                best[column], reached_from[column] = through, row
                heappush(queue, (through, column in owner, column))
        while queue and queue[0][2] in settled:
            heappop(queue)
        if not queue or queue[0][0] >= loss - EPSILON:
            return quitter, None, loss, settled, reached_from
        distance, taken, column = heappop(queue)
        if not taken:
            return row, column, distance, settled, reached_from
        settled[column] = distance
        row = owner[column]
