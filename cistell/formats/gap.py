"""GAP's table: a passage, one pronoun, and two names of which it refers to one or neither (Webster et al. 2018).

A row becomes a document with an entity for each name, labelled A and B. The pronoun joins one of them, or is an
entity of its own. Nothing else is marked, so these documents are only partly annotated.
"""

from collections.abc import Iterator

from cistell.document import Document, Entity, Mention
from cistell.formats.catalogue import Format
from cistell.formats.source import Source

_COLUMNS = ["id", "text", "pronoun", "pronoun-offset", "a", "a-offset", "a-coref", "b", "b-offset", "b-coref"]


def recognises(head: str) -> bool:
    return head.lower().split("\t")[: len(_COLUMNS) - 1] == _COLUMNS[:-1]


def read(source: Source) -> Iterator[Document]:
    for number, line in source.lines():
        if line.strip() and not recognises(line):
            try:
                yield _document(line.rstrip("\r\n").split("\t"))
            except (ValueError, LookupError):
                layout = ", ".join(_COLUMNS)
                raise source.error(number, f"expected GAP's columns ({layout}), with true offsets.") from None


def _document(cells: list[str]) -> Document:
    def mention(column: int, kind: str) -> Mention:
        words, start = cells[column], int(cells[column + 1])
        if not cells[1].startswith(words, start):
            raise ValueError(words)
        return Mention(((start, start + len(words)),), words, kind=kind)

    chains = {"A": [mention(4, "name")], "B": [mention(7, "name")]}
    refers = [{"true": True, "false": False}[cells[column].strip().lower()] for column in (6, 9)]
    chains.setdefault("A" if refers[0] else "B" if refers[1] else "neither", []).append(mention(2, "pronoun"))
    entities = [
        Entity(n, tuple(sorted(chains[label], key=Mention.order)), label=label)
        for n, label in enumerate(chains)
    ]
    return Document(cells[1], cells[0], entities=entities)


FORMAT = Format("gap", (".tsv",), "the GAP benchmark's table", read, None, recognises)
