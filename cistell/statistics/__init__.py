"""What a corpus holds, in the tables of the thesis."""

from collections.abc import Iterable, Mapping

from cistell.document import Document
from cistell.statistics.counting import count
from cistell.statistics.results import Statistics

__all__ = ["Statistics", "stats"]


def stats(
    corpora: Mapping[str, Iterable[Document]] | Iterable[Document] | Document, *, language: str | None = None
) -> Statistics:
    """Count one corpus, or several that a mapping names. The language is guessed for each unless it is given."""
    if not isinstance(corpora, Mapping):
        corpora = {"corpus": [corpora] if isinstance(corpora, Document) else corpora}
    return Statistics({name: count(name, documents, language) for name, documents in corpora.items()})
