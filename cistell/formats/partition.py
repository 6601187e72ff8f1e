"""Disjoint sets. SciPy has them too, but importing it takes longer than reading most files."""

from collections.abc import Hashable


class Partition:
    def __init__(self) -> None:
        self._parent: dict[Hashable, Hashable] = {}

    def find(self, item: Hashable) -> Hashable:
        """The item that stands for all of its set."""
        while (above := self._parent.get(item, item)) != item:
            self._parent[item] = item = self._parent.get(above, above)
        return item

    def join(self, one: Hashable, other: Hashable) -> None:
        self._parent[self.find(one)] = self.find(other)
