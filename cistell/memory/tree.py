"""A binary tree over the instances of the overlap memory.

An instance is a row of `bits` and a row of `numbers`. A symbolic feature owns a byte of the bits and
sets one bit of it, so eight features are compared at once. A node holds the union of its instances' bits
and the box around their numbers, which bound the distance to all of them on every feature.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

LEAF = 32


def compiled(function: Callable[..., Any]) -> Any:
    try:
        return numba.njit(function, nogil=True, cache=True)
    except RuntimeError:  # neither the package's folder nor the user's cache can be written
        return numba.njit(function, nogil=True)


@compiled
def grow(codes: Array, values: Array, offsets: Array, scales: Array, caps: Array) -> tuple[Array, Array]:
    """Order distinct instances into a tree. Returns the order, and each node's left size (0 for a leaf)."""
    n, n_features = codes.shape
    order, spare = np.arange(n), np.empty(n, np.int64)
    splits, n_nodes = np.zeros(2 * n, np.int32), 0
    stack = [(0, n)]
    while stack:
        first, stop = stack.pop()
        n_nodes += 1
        if stop - first <= LEAF:
            continue
        least, greatest = codes[order[first]].copy(), codes[order[first]].copy()
        for i in range(first + 1, stop):
            row = codes[order[i]]
            for f in range(n_features):
                least[f], greatest[f] = min(least[f], row[f]), max(greatest[f], row[f])
        feature, widest = 0, -1.0
        for f in range(n_features):
            if least[f] < greatest[f]:
                spread = values[offsets[f] + greatest[f]] - values[offsets[f] + least[f]]
                # The two halves of a numeric range lie about half of it apart.
                width = caps[f] if caps[f] < np.inf else spread * scales[f] / 2
                if width > widest:
                    feature, widest = f, width
        mean = 0.0
        for i in range(first, stop):
            mean += codes[order[i], feature]
        mean /= stop - first
        middle, n_right = first, 0
        for i in range(first, stop):
            if codes[order[i], feature] <= mean:
                order[middle] = order[i]
                middle += 1
            else:
                spare[n_right] = order[i]
                n_right += 1
        for i in range(n_right):
            order[middle + i] = spare[i]
        splits[n_nodes - 1] = middle - first
        stack.append((middle, stop))
        stack.append((first, middle))
    return order, splits[:n_nodes].copy()


@compiled
def unfold(splits: Array, n: int) -> Array:
    """The nodes that `grow` described, with siblings side by side."""
    nodes = np.zeros((len(splits), 3), np.int32)
    nodes[0, 2] = n
    stack, n_nodes = [0], 1
    for size in splits:
        if not stack:
            raise ValueError("its tree has nodes to spare")
        node = stack.pop()
        if size:
            first, stop = nodes[node, 1], nodes[node, 2]
            if not 0 < size < stop - first or n_nodes + 2 > len(nodes):
                raise ValueError("its tree does not fit its instances")
            nodes[node, 0] = n_nodes
            nodes[n_nodes, 1], nodes[n_nodes, 2] = first, first + size
            nodes[n_nodes + 1, 1], nodes[n_nodes + 1, 2] = first + size, stop
            stack.append(n_nodes + 1)
            stack.append(n_nodes)
            n_nodes += 2
    return nodes


@compiled
def enclose(nodes: Array, bits: Array, numbers: Array) -> tuple[Array, Array]:
    """Each node's union of bits and box of numbers."""
    unions = np.zeros((len(nodes), bits.shape[1]), np.uint64)
    boxes = np.empty((len(nodes), 2, numbers.shape[1]), numbers.dtype)
    for node in range(len(nodes) - 1, -1, -1):
        child, first, stop = nodes[node, 0], nodes[node, 1], nodes[node, 2]
        if child:
            for w in range(bits.shape[1]):
                unions[node, w] = unions[child, w] | unions[child + 1, w]
            for s in range(numbers.shape[1]):
                boxes[node, 0, s] = min(boxes[child, 0, s], boxes[child + 1, 0, s])
                boxes[node, 1, s] = max(boxes[child, 1, s], boxes[child + 1, 1, s])
            continue
        for s in range(numbers.shape[1]):
            boxes[node, 0, s] = boxes[node, 1, s] = numbers[first, s]
        for i in range(first, stop):
            for w in range(bits.shape[1]):
                unions[node, w] |= bits[i, w]
            for s in range(numbers.shape[1]):
                boxes[node, 0, s] = min(boxes[node, 0, s], numbers[i, s])
                boxes[node, 1, s] = max(boxes[node, 1, s], numbers[i, s])
    return unions, boxes
