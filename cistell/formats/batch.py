"""Many texts in one file: a JSON object with `id` and `text` on each line, and any other fields."""

import re
from collections.abc import Iterator

from cistell.document import Document
from cistell.formats.catalogue import Format
from cistell.formats.records import (
    EXTENSIONS,
    Record,
    first_record,
    identifier,
    other_fields,
    read_records,
    required,
)
from cistell.formats.source import Source

_DAMAGED = re.compile(r'\{\s*(?=").*?"text"\s*:')


def recognises(head: str) -> bool:
    """A damaged first line is one bad document, and does not turn the rest into prose."""
    record = first_record(head)
    return "text" in record if record else bool(_DAMAGED.match(head))


def read(source: Source) -> Iterator[Document]:
    return read_records(source, from_record)


def from_record(record: Record, id: str) -> Document:
    text = required(record, "text", str)
    return Document(text, identifier(record, "id", id), extra=other_fields(record, ["text"]))


FORMAT = Format("batch", EXTENSIONS, 'lines of {"id", "text"}', read, None, recognises)
