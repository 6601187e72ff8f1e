"""Many texts in one file: a JSON object with `id` and `text` on each line."""

from collections.abc import Iterator

from cistell.document import Document
from cistell.formats.catalogue import Format
from cistell.formats.records import EXTENSIONS, Record, first_record, identifier, read_records, required
from cistell.formats.source import Source


def recognises(head: str) -> bool:
    return "text" in first_record(head)


def read(source: Source) -> Iterator[Document]:
    return read_records(source, _document)


def _document(record: Record, id: str) -> Document:
    return Document(required(record, "text", str), identifier(record, "id", id))


FORMAT = Format("batch", EXTENSIONS, 'lines of {"id", "text"}', read, None, recognises)
