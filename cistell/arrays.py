"""Joining arrays that arrive in batches."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray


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
