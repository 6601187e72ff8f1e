"""The instance base: distinct instances with their class counts, the features' weights, and their index."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from cistell.memory import tree
from cistell.memory.search import Index
from cistell.memory.tree import Array

N_BINS = 20
# A symbolic feature with more values than this is held as one number, not as a bit per value.
MAX_BITS = 64


def binned(codes: Array, *, numeric: bool) -> Array:
    """What a feature's weight is computed from, given its values numbered in their sorted order."""
    n_values = int(codes.max()) + 1
    if not numeric or n_values <= N_BINS:
        return codes
    sizes = [len(part) for part in np.array_split(np.arange(n_values), N_BINS)]
    return np.repeat(np.arange(N_BINS), sizes)[codes]


def gain_ratio(values: Array, classes: Array, both: Array) -> Array:
    """(H(C) - H(C|f)) / H(f), from counts along the last axis: of each value, each class and each pair of them."""
    split = _entropy(values)
    gain = split + _entropy(classes) - _entropy(both)
    return np.divide(gain, split, out=np.zeros_like(gain), where=gain > 1e-14)


def _entropy(counts: Array) -> Array:
    # Sorted, so that features which differ only in their values' names get the very same weight.
    shares = np.sort(counts) / np.maximum(counts.sum(axis=-1, keepdims=True), 1)
    return np.asarray(-(shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=-1))


def _weight(codes: Array, labels: Array, classes: Array) -> float:
    both = _numbered(codes.astype(np.int64) * len(classes) + labels)[1]
    return float(gain_ratio(np.bincount(codes), classes, np.bincount(both)))


def _numbered(column: Array) -> tuple[Array, Array]:
    """The sorted distinct values, and the number of each item's value."""
    if column.dtype.kind in "iu" and column.min() >= 0 and column.max() < 2**16:
        # Small codes, as the features' are, can be counted, which is much quicker than sorting.
        present = np.bincount(column.astype(np.intp, copy=False)) > 0
        return np.flatnonzero(present), _compact((np.cumsum(present) - 1).clip(0))[column]
    distinct = np.unique(column)
    return distinct, _compact(np.searchsorted(distinct, column))


def _distinct_rows(columns: Sequence[Array]) -> tuple[Array, Array]:
    """One row for each distinct instance, in sorted order, and the instance of each row."""
    keys, size = np.zeros(len(columns[0]), np.int64), 1
    for column in columns:
        n_values = int(column.max()) + 1
        if size * n_values >= 2**63:
            distinct, keys = np.unique(keys, return_inverse=True)
            size = len(distinct)
        keys *= n_values
        keys += column
        size *= n_values
    distinct, instance_of = np.unique(keys, return_inverse=True)
    rows = np.empty(len(distinct), np.intp)
    rows[instance_of] = np.arange(len(keys))
    return rows, instance_of


def _compact(array: Array) -> Array:
    return np.ascontiguousarray(array, np.min_scalar_type(int(array.max())))


@dataclass(frozen=True)
class InstanceBase:
    """All that is learnt. It is the same for any order of the training instances."""

    values: Array  # the sorted distinct values of all features, end to end
    offsets: Array  # where each feature's values start, and the end
    numeric: Array  # of each feature
    weights: Array
    columns: tuple[Array, ...]  # of each feature, the number of each instance's value
    counts: Array  # [instance, class]
    splits: Array  # the tree, as `tree.grow` gives it

    @classmethod
    def learn(cls, rows: Array, labels: Array, numeric: Array) -> "InstanceBase":
        distinct, columns = zip(*(_numbered(np.ascontiguousarray(column)) for column in rows.T), strict=True)
        values = np.concatenate([each.astype(np.float64) for each in distinct])
        offsets = np.cumsum([0, *map(len, distinct)])
        classes = np.bincount(labels)
        bins = (binned(column, numeric=flag) for column, flag in zip(columns, numeric, strict=True))
        weights = np.array([_weight(codes, labels, classes) for codes in bins])

        firsts, instance_of = _distinct_rows(columns)
        n_classes = len(classes)
        counts = np.bincount(instance_of * n_classes + labels, minlength=len(firsts) * n_classes)
        scales, caps = _prices(values, offsets, numeric, weights)
        codes = _interleaved(np.stack([column[firsts] for column in columns])).astype(np.int32)
        order, splits = tree.grow(codes, values, offsets, scales, caps)
        kept = firsts[order]
        counts = _compact(counts.reshape(-1, n_classes)[order])
        return cls(values, offsets, numeric, weights, tuple(c[kept] for c in columns), counts, splits)

    def to_arrays(self) -> dict[str, Array]:
        # Column by column, neighbours in the tree make long runs, which compress well.
        columns = {f"column_{f}": column for f, column in enumerate(self.columns)}
        return {name: array for name, array in vars(self).items() if name != "columns"} | columns

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "InstanceBase":
        """The search checks no bounds, so whatever it will use as an index is checked here."""
        values, weights = (np.asarray(arrays[name], np.float64) for name in ("values", "weights"))
        offsets, splits = np.asarray(arrays["offsets"], np.int64), np.asarray(arrays["splits"], np.int32)
        numeric, counts = np.asarray(arrays["numeric"], bool), arrays["counts"]
        columns = tuple(arrays[f"column_{f}"] for f in range(len(weights)))
        sizes = np.diff(offsets)
        if not (
            sizes.shape == numeric.shape == weights.shape == (len(columns),)
            and (offsets[0], offsets[-1]) == (0, len(values))
            and values.ndim == splits.ndim == counts.ndim - 1 == 1
            and len(splits)
            and np.isfinite(values).all()
            and np.isfinite(weights).all()
            and all(c.shape == counts.shape[:1] and c.dtype.kind == "u" for c in columns)
            and all(c.max() < size for c, size in zip(columns, sizes, strict=True))
        ):
            raise ValueError("its arrays do not fit each other")
        return cls(values, offsets, numeric, weights, columns, counts, splits)

    def rows(self, indices: Array) -> Array:
        """The feature values of these instances."""
        codes = np.stack([column[indices] for column in self.columns], axis=-1)
        return self.values[self.offsets[:-1] + codes]

    def index(self) -> Index:
        n, sizes = len(self.counts), np.diff(self.offsets)
        in_bits = ~self.numeric & (sizes <= MAX_BITS)
        n_bytes = np.where(in_bits, (sizes + 7) // 8, 0)
        first_byte, n_words = np.cumsum(n_bytes) - n_bytes, (int(n_bytes.sum()) + 7) // 8
        planes, byte_weights = np.zeros((8 * n_words, n), np.uint8), np.zeros(8 * n_words)
        for f in np.flatnonzero(in_bits):
            column = self.columns[f].astype(np.uint8, copy=False)
            for byte in range(n_bytes[f]):
                # A value of another byte wraps round or lies past 7, and is shifted out.
                np.left_shift(np.uint8(1), column - np.uint8(8 * byte), out=planes[first_byte[f] + byte])
                byte_weights[first_byte[f] + byte] = self.weights[f]
        bits = _interleaved(planes).view("<u8").astype(np.uint64, copy=False)
        differs = np.arange(256)[:, None] >> np.arange(8) & 1
        costs = (byte_weights.reshape(-1, 1, 8) * differs).sum(axis=2)

        slots = np.flatnonzero(~in_bits)
        tables = [self._values(f) if self.numeric[f] else np.arange(sizes[f]) for f in slots.tolist()]
        small = all(np.abs(table).max() < 2**24 and (table.astype("f4") == table).all() for table in tables)
        planes = np.empty((len(slots), n), np.float32 if small else np.float64)
        for plane, f, table in zip(planes, slots, tables, strict=True):
            table.astype(planes.dtype).take(self.columns[f], out=plane, mode="clip")
        numbers = _interleaved(planes)

        scales, caps = _prices(self.values, self.offsets, self.numeric, self.weights)
        first_bit = np.where(in_bits, 8 * first_byte, -1)
        slot = np.where(in_bits, -1, np.cumsum(~in_bits) - 1)
        nodes = tree.unfold(self.splits, n)
        features = self.values.copy(), self.offsets.copy(), self.weights.copy(), first_bit, slot
        stored = bits, numbers, np.ascontiguousarray(self.counts, np.uint32)
        prices = costs, scales[slots], caps[slots]
        return Index(*features, *prices, *stored, nodes, *tree.enclose(nodes, bits, numbers))

    def _values(self, feature: int) -> Array:
        return self.values[self.offsets[feature] : self.offsets[feature + 1]]


def _interleaved(planes: Array) -> Array:
    """The transpose, made in blocks that stay in the processor's cache."""
    rows = np.empty(planes.shape[::-1], planes.dtype)
    for first in range(0, len(rows), 2048):
        rows[first : first + 2048] = planes[:, first : first + 2048].T
    return rows


def _prices(values: Array, offsets: Array, numeric: Array, weights: Array) -> tuple[Array, Array]:
    """A difference d in a feature costs min(d * scale, cap)."""
    ranges = values[offsets[1:] - 1] - values[offsets[:-1]]
    return weights / np.where(numeric & (ranges > 0), ranges, 1), np.where(numeric, np.inf, weights)
