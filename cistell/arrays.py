"""What NumPy does too slowly for a sentence, or with too much memory for a book."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray


def among(values: NDArray[Any], codes: tuple[int, ...]) -> NDArray[np.bool_]:
    """`np.isin` for an attribute's values, by one look-up."""
    return _table(codes)[values]


@cache
def _table(codes: tuple[int, ...]) -> NDArray[np.bool_]:
    return np.isin(np.arange(np.iinfo(np.int8).max), codes)


def joined(batches: Iterable[Sequence[NDArray[Any]]]) -> list[NDArray[Any]]:
    """Each column of the batches, end to end, in the first batch's types; no columns if there is no batch.

    The columns grow in place. Keeping the batches to concatenate them would take a book's memory twice.
    """
    first: Sequence[NDArray[Any]] = ()
    buffers: list[bytearray] = []
    for batch in batches:
        if not buffers:
            first, buffers = batch, [bytearray() for _ in batch]
        for buffer, column, like in zip(buffers, batch, first, strict=True):
            buffer.extend(column.astype(like.dtype, copy=False).tobytes())
    return [
        np.frombuffer(buffer, like.dtype).reshape(-1, *like.shape[1:])
        for buffer, like in zip(buffers, first, strict=True)
    ]
