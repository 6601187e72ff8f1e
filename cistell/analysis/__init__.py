"""Analysers: they find a document's mentions and fill their baskets."""

from collections.abc import Iterable, Iterator
from typing import Protocol

from cistell.baskets import Baskets
from cistell.document import Document


class Analyser(Protocol):
    def analyse(
        self, documents: Iterable[Document], *, scheme: str, gold_mentions: bool = False
    ) -> Iterator[Baskets]:
        """Each document's baskets, lazily and in order. Entities are read only for `gold_mentions`."""
        ...
