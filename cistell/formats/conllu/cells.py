"""Cells of a file as ranges of its bytes, so that a string is made only for a cell that is needed."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

NOT_A_NUMBER = -1
MAX_DIGITS = 9
TAB, NEWLINE = 9, 10

Integers = NDArray[np.int64]


class Cells(NamedTuple):
    """Cells that are not empty. At each end stands the tab or newline that follows the cell."""

    data: NDArray[np.uint8]
    starts: Integers
    ends: Integers

    def at(self, rows: Any) -> "Cells":
        return Cells(self.data, self.starts[rows], self.ends[rows])

    def are_blank(self) -> NDArray[np.bool_]:
        return (self.ends - self.starts == 1) & (self.data[self.starts] == ord("_"))

    def strings(self) -> list[str]:
        lengths = self.ends - self.starts + 1
        stops = lengths.cumsum()
        packed = self.data[np.repeat(self.ends + 1 - stops, lengths) + np.arange(lengths.sum())]
        packed[stops - 1] = TAB
        return packed.tobytes().decode().split("\t")[:-1]

    def numbers(self) -> Integers:
        lengths = self.ends - self.starts
        values = np.where(lengths > MAX_DIGITS, NOT_A_NUMBER, 0)
        rows, place = np.flatnonzero(lengths <= MAX_DIGITS), 0
        while len(rows):
            digits = self.data[self.starts[rows] + place] - np.uint8(ord("0"))  # what is below 0 wraps round
            values[rows] = np.where(digits < 10, values[rows] * 10 + digits, NOT_A_NUMBER)
            place += 1
            rows = rows[(digits < 10) & (lengths[rows] > place)]
        return values


class Column(Sequence[str]):
    """A column that is cut into strings at its first use. It compares and copies as a list."""

    def __init__(self, cells: Cells) -> None:
        self._cells = cells

    @cached_property
    def _items(self) -> list[str]:
        return self._cells.strings()

    def __len__(self) -> int:
        return len(self._cells.starts)

    def __getitem__(self, index: Any) -> Any:
        return self._items[index]

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def __eq__(self, other: object) -> bool:
        return self._items == other

    def __repr__(self) -> str:
        return repr(self._items)

    def __reduce__(self) -> tuple[type, tuple[list[str]]]:
        return list, (self._items,)
