"""Progress bars, on standard error, and only where a person is watching."""

from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")


def progress(items: Iterable[T], what: str, total: int | None = None, unit: str = "doc") -> Iterable[T]:
    return tqdm(items, desc=what, total=total, unit=unit, disable=None, leave=False, delay=1)
