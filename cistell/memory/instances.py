"""The instance base: distinct instances with their class counts, the features' weights, and their index."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from cistell.memory import tree
from cistell.memory.search import Index
from cistell.memory.tree import Array

N_BINS = 20
# A symbolic feature with more values than this is held as one number, not as a bit per value.
MAX_BITS = 64


def gain_ratio(codes: Array, labels: Array, *, numeric: bool) -> float:
    """(H(C) - H(C|f)) / H(f), for a feature whose values are numbered in their sorted order."""
    n_values = int(codes.max()) + 1
    if numeric and n_values > N_BINS:
        sizes = [len(part) for part in np.array_split(np.arange(n_values), N_BINS)]
        codes = np.repeat(np.arange(N_BINS), sizes)[codes]
    joint = codes.astype(np.int64) * (int(labels.max()) + 1) + labels
    split, classes = _entropy(np.bincount(codes)), _entropy(np.bincount(labels))
    gain = split + classes - _entropy(np.unique_counts(joint).counts)
    return gain / split if gain > 1e-14 else 0.0


def _entropy(counts: Array) -> float:
    # Sorted, so that features which differ only in their values' names get the very same weight.
    shares = np.sort(counts[counts > 0]) / counts.sum()
    return float(-(shares * np.log2(shares)).sum())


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
        distinct, columns = [], []
        for column in rows.T:
            column = np.ascontiguousarray(column)
            distinct.append(np.unique(column))
            columns.append(_compact(np.searchsorted(distinct[-1], column)))
        values = np.concatenate(distinct).astype(np.float64)
        offsets = np.cumsum([0, *map(len, distinct)])
        weights = np.array([gain_ratio(c, labels, numeric=n) for c, n in zip(columns, numeric, strict=True)])

        codes = np.ascontiguousarray(np.stack(columns).T)
        packed = codes.view(f"V{codes.strides[0]}").ravel()
        _, firsts, instance_of = np.unique(packed, return_index=True, return_inverse=True)
        n_classes = int(labels.max()) + 1
        counts = np.bincount(instance_of * n_classes + labels, minlength=len(firsts) * n_classes)
        scales, caps = _prices(values, offsets, numeric, weights)
        order, splits = tree.grow(codes[firsts].astype(np.int32), values, offsets, scales, caps)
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
