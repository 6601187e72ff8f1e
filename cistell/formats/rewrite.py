"""The text with names in place of its pronouns. Text is answered in text, and JSON in a line of JSON."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from cistell.document import Document
from cistell.formats import text
from cistell.formats.catalogue import Format, LeftOut, named_by
from cistell.formats.records import EXTENSIONS, Record, to_line
from cistell.formats.result import with_fields
from cistell.formats.source import uncompressed


def write(documents: Iterable[Document], left_out: LeftOut) -> Iterator[str]:
    # Found by name, so that reading and writing the other formats loads no language.
    rewrite = resolve_name("cistell.rewriting:rewrite")
    for document in documents:
        rewritten, source = rewrite(document), Path(document.source or "")
        is_json = uncompressed(source).suffix.lower() in EXTENSIONS
        if is_json or document.extra or document.source == text.STANDARD_INPUT:
            yield to_line(_record(document, rewritten))
        elif any(format.reader and format is not text.FORMAT for format in named_by(source)[:1]):
            yield f"{rewritten}\n\n"  # a corpus's texts have no line end of their own to keep them apart
        else:
            yield str(rewritten)


def _record(document: Document, rewritten: Any) -> Record:
    extra = dict(document.extra)
    id = extra.pop("id", document.id)  # a number stays a number
    meta = {"meta": dict(document.meta)} if document.meta else {}
    return with_fields(
        {"id": id, "text": str(rewritten), "replacements": _replacements(rewritten)} | meta, extra
    )


def _replacements(rewritten: Any) -> list[Record]:
    return [
        {
            "start": start,
            "end": end,
            "original": rewritten.original[each.start : each.end],
            "original_start": each.start,
            "original_end": each.end,
            "entity": each.entity,
            "confidence": round(each.confidence, 4),
        }
        for each, (start, end) in zip(rewritten.replacements, rewritten.spans, strict=True)
    ]


FORMAT = Format("rewrite", (".txt",), "the text with names in place of pronouns", None, write, separable=True)
