"""Parts that a config chooses by name."""

from collections.abc import Callable
from typing import TypeVar

from cistell.errors import unknown

T = TypeVar("T")


class Registry(dict[str, T]):
    """A dictionary whose missing keys are errors that suggest the right name."""

    def __init__(self, what: str) -> None:
        super().__init__()
        self.what = what

    def __missing__(self, name: str) -> T:
        raise unknown(self.what, name, self)

    def register(self, name: str) -> Callable[[T], T]:
        def add(part: T) -> T:
            self[name] = part
            return part

        return add
