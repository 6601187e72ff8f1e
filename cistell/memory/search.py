"""The search of the overlap memory: depth first, nearer child first, pruned at the k-th distance."""

from typing import Any, NamedTuple

import numba
import numpy as np

from cistell.memory.tree import Array, compiled

inlined = numba.njit(inline="always")

# Sums of the same weights in another order are the same distance.
TOLERANCE = 1e-13
UNIFORM, INVERSE, EXPONENTIAL = range(3)
EPSILON = np.finfo(np.float64).eps
LOW_BITS = np.uint64(0x7F7F7F7F7F7F7F7F)
GATHER = np.uint64(0x0002040810204081)


class Index(NamedTuple):
    """The arrays that a search reads."""

    values: Array  # the sorted training values of all features, end to end
    offsets: Array  # where each feature's values start
    weights: Array
    first_bit: Array  # of each feature that is held in bits, else -1
    slot: Array  # of each feature that is held as a number, else -1
    costs: Array  # [word, set of its bytes that differ]
    scales: Array  # [slot]: the cost of a difference of 1
    caps: Array  # [slot]: the weight of a symbolic feature, infinite for a numeric one
    bits: Array  # [instance, word]
    numbers: Array  # [instance, slot]
    counts: Array  # [instance, class]
    nodes: Array  # [node]: the first of its two children or 0, its first instance, its end
    unions: Array  # [node, word]
    boxes: Array  # [node, least or greatest, slot]


@compiled
def encode(index: Index, rows: Array, saturate: bool) -> tuple[Array, Array, Array]:
    """Queries as bits and numbers, and the cost of their unseen values, which mismatch every instance."""
    values, offsets, first_bit, slots, caps = (
        index.values,
        index.offsets,
        index.first_bit,
        index.slot,
        index.caps,
    )
    bits = np.zeros((len(rows), index.bits.shape[1]), np.uint64)
    numbers = np.zeros((len(rows), len(caps)))
    unseen = np.zeros(len(rows))
    for i in range(len(rows)):
        for f in range(rows.shape[1]):
            value, first, last, slot = rows[i, f], offsets[f], offsets[f + 1] - 1, slots[f]
            if slot >= 0 and caps[slot] == np.inf:
                numbers[i, slot] = min(max(value, values[first]), values[last]) if saturate else value
                continue
            at = first + int(min(max(value - values[first], 0.0), last - first))
            if values[at] != value:  # the values are not consecutive codes
                at = first
                while at < last:
                    middle = (at + last) // 2
                    at, last = (middle + 1, last) if values[middle] < value else (at, middle)
            if slot >= 0:
                numbers[i, slot] = at - first if values[at] == value else -1
            elif values[at] == value:
                bit = first_bit[f] + at - first
                bits[i, bit >> 6] |= np.uint64(1) << np.uint64(bit & 63)
            else:
                unseen[i] += index.weights[f]
    return bits, numbers, unseen


@inlined
def _mismatch(costs: Array, bits: Array, q: int, stored: Array, i: int) -> float:
    distance = 0.0
    for w in range(bits.shape[1]):
        # A byte of the query holds one bit at most, so adding 127 sets its top bit if that one is missing.
        missing = ((bits[q, w] & ~stored[i, w]) + LOW_BITS) & ~LOW_BITS
        distance += costs[w, (missing * GATHER) >> np.uint64(56)]
    return distance


@compiled
def _search(
    index: Index, bits: Array, numbers: Array, q: int, k: int, nearest: Array, scratch: Any
) -> tuple[int, int]:
    """Fill `nearest` with the k least distances, and list the instances at them in `scratch`.

    Returns how many distances and how many instances there are.
    """
    costs, scales, caps, nodes = index.costs, index.scales, index.caps, index.nodes
    stored_bits, stored_numbers, unions, boxes = index.bits, index.numbers, index.unions, index.boxes
    found, distances, stack, bounds = scratch
    n_nearest = n_found = 0
    limit = np.inf
    stack[0], bounds[0], depth = 0, 0.0, 1
    while depth:
        depth -= 1
        if bounds[depth] > limit:
            continue
        node = stack[depth]
        child = nodes[node, 0]
        if child:
            for side in range(child, child + 2):
                bound = _mismatch(costs, bits, q, unions, side)
                if bound <= limit:
                    for s in range(len(scales)):
                        gap = max(boxes[side, 0, s] - numbers[q, s], numbers[q, s] - boxes[side, 1, s], 0.0)
                        bound += min(gap * scales[s], caps[s])
                stack[depth], bounds[depth] = side, bound
                depth += 1
            if bounds[depth - 2] < bounds[depth - 1]:
                stack[depth - 2], stack[depth - 1] = child + 1, child
                bounds[depth - 2], bounds[depth - 1] = bounds[depth - 1], bounds[depth - 2]
            continue
        for i in range(nodes[node, 1], nodes[node, 2]):
            distance = _mismatch(costs, bits, q, stored_bits, i)
            if distance > limit:
                continue
            for s in range(len(scales)):
                distance += min(abs(stored_numbers[i, s] - numbers[q, s]) * scales[s], caps[s])
            if distance <= limit:
                found[n_found], distances[n_found] = i, distance
                n_found += 1
                n_nearest = _insert(nearest, n_nearest, k, distance)
                limit = nearest[k - 1] + TOLERANCE if n_nearest == k else np.inf
    return n_nearest, _keep_within(found, distances, n_found, limit)


@inlined
def _insert(nearest: Array, n: int, k: int, distance: float) -> int:
    at = n
    while at and nearest[at - 1] > distance + TOLERANCE:
        at -= 1
    if at == k or (at and nearest[at - 1] >= distance - TOLERANCE):
        return n
    for j in range(min(n, k - 1), at, -1):
        nearest[j] = nearest[j - 1]
    nearest[at] = distance
    return min(n + 1, k)


@inlined
def _keep_within(found: Array, distances: Array, n: int, limit: float) -> int:
    kept = 0
    for j in range(n):
        if distances[j] <= limit:
            found[kept], distances[kept] = found[j], distances[j]
            kept += 1
    return kept


@inlined
def _scratch(index: Index) -> tuple[Array, Array, Array, Array]:
    # Room for the worst case costs nothing until it is touched.
    n, depth = len(index.bits), len(index.nodes) + 1
    return np.empty(n, np.int64), np.empty(n), np.empty(depth, np.int64), np.empty(depth)


@compiled
def neighbors(index: Index, bits: Array, numbers: Array, k: int) -> list[tuple[Array, Array]]:
    """For each query, the instances at the k least distances, and those distances less its unseen values."""
    scratch, nearest, results = _scratch(index), np.empty(k), []
    for q in range(len(bits)):
        _, n = _search(index, bits, numbers, q, k, nearest, scratch)
        results.append((scratch[0][:n].copy(), scratch[1][:n].copy()))
    return results


@compiled
def vote(
    index: Index, bits: Array, numbers: Array, unseen: Array, k: int, decay: tuple[int, float, float]
) -> tuple[Array, Array]:
    """For each query, the votes of each class and the least distance. A tie tries k + 1 once."""
    counts, scratch, nearest = index.counts, _scratch(index), np.empty(k + 1)
    found, distances = scratch[0], scratch[1]
    n_classes = counts.shape[1]
    votes, least = np.empty((len(bits), n_classes)), np.empty(len(bits))
    tally, trial = np.empty((k + 1, n_classes)), np.empty(n_classes)
    for q in range(len(bits)):
        for depth in range(k, k + 2):
            n_nearest, n = _search(index, bits, numbers, q, depth, nearest, scratch)
            least[q] = nearest[0] + unseen[q]
            if depth == 1 and least[q] == 0:
                n = _keep_identical(index, bits[q], numbers[q], found, n)
            # Whole counts are summed first, so that equal votes are equal to the last bit.
            tally[:] = 0.0
            for j in range(n):
                rank = 0
                while rank < n_nearest - 1 and distances[j] > nearest[rank] + TOLERANCE:
                    rank += 1
                for c in range(n_classes):
                    tally[rank, c] += counts[found[j], c]
            trial[:] = 0.0
            for rank in range(n_nearest):
                strength = strength_at(nearest[rank] + unseen[q], least[q], decay)
                for c in range(n_classes):
                    trial[c] += strength * tally[rank, c]
            decided = _has_one_winner(trial)
            if decided or depth == k:
                for c in range(n_classes):
                    votes[q, c] = trial[c]
            if decided:
                break
    return votes, least


@compiled
def _keep_identical(index: Index, bits: Array, numbers: Array, found: Array, n: int) -> int:
    """With k = 1, TiMBL lets an identical instance outvote those that differ in features of no weight."""
    for i in found[:n]:
        if np.all(index.bits[i] == bits) and np.all(index.numbers[i] == numbers):
            found[0] = i
            return 1
    return n


@inlined
def strength_at(distance: float, least: float, decay: tuple[int, float, float]) -> float:
    kind, alpha, beta = decay
    if kind == INVERSE:
        return 1 / (distance + EPSILON)
    if kind == EXPONENTIAL:
        # Relative to the nearest: the shares are the same, and far queries do not underflow to no votes.
        return np.exp(-alpha * (distance**beta - least**beta))
    return 1.0


@inlined
def _has_one_winner(votes: Array) -> bool:
    most, winners = -1.0, 0
    for c in range(len(votes)):
        if votes[c] > most:
            most, winners = votes[c], 1
        elif votes[c] == most:
            winners += 1
    return winners == 1
