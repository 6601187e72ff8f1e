"""CoNLL-U files as documents."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, pairwise

from cistell.document import Document, Sentence, Tokens
from cistell.formats.chains import group
from cistell.formats.conllu import table
from cistell.formats.conllu.entity import STANDARD_FIELDS, Layout, find_links, find_mentions, take_annotation
from cistell.formats.source import Malformed, Source, unix_lines
from cistell.formats.spacing import spell

_NEWDOC = re.compile(r"\n[ \t\ufeff]*#[ \t]*newdoc(?![^\s=])")
_SIGNATURE = re.compile(r"^#\s*(newdoc(\s+id\s*=|\s*$)|(sent_id|global\.Entity)\s*=)", re.MULTILINE)
_FIRST_ROW = re.compile(r"(1|1-\d+|0\.1)(\t[^\t]*){5}\t(\d+|_)(\t[^\t]*){2}\t(_|[^\t]*=[^\t]*)")


def recognises(head: str) -> bool:
    return bool(_SIGNATURE.search(head) or _FIRST_ROW.fullmatch(head.rpartition("\n")[2]))


def read(source: Source) -> Iterator[Document]:
    text = unix_lines(source.text())
    reader = _Reader(source)
    for start, stop in pairwise([0, *_document_starts(text), len(text)]):
        try:
            document = reader.document(text[start:stop])
        except Malformed as fault:
            lines = enumerate(text[start:stop].split("\n"), text.count("\n", 0, start) + 1)
            rows = (number for number, line in lines if fault.row is None or table.is_row(line))
            raise source.error(next(islice(rows, fault.row or 0, None)), str(fault)) from None
        if document is not None:
            yield document


def one_line(text: str) -> str:
    return " ".join(text.split())


def _document_starts(text: str) -> Iterator[int]:
    """Where each `# newdoc` is, or the comments just above it are."""
    floor = 0
    for found in _NEWDOC.finditer(text):
        start = found.start() + 1
        while (above := text.rfind("\n", 0, start - 1) + 1) >= floor and text[above] == "#":
            if _NEWDOC.match(f"\n{text[above:start]}"):
                break
            start = above
            if not start:
                break
        floor = found.end()
        yield start


class _Reader:
    """What carries over from one document of a file to the next."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.layout = Layout(STANDARD_FIELDS)
        self.numbers = table.Numbers()
        self.count = 0

    def document(self, lines: str) -> Document | None:
        parsed = table.parse(lines, self.numbers)
        header: dict[str, str] = {}
        meta: dict[str, str] = {}
        spans = [*pairwise(parsed.bounds), (0, 0)]
        described = [
            _sentence(*span, c, header, meta) for span, c in zip(spans, parsed.comments, strict=True)
        ]
        sentences = [sentence for sentence, _ in described[:-1]]
        if header.get("global.Entity", self.layout.declaration) != self.layout.declaration:
            self.layout = Layout(header["global.Entity"])
        if not sentences and "id" not in header:
            return None
        self.count += 1
        forms, misc = parsed.columns[table.FORM], parsed.columns[table.MISC]
        words, values, marks = take_annotation(misc)
        text, starts, ends = spell(forms, misc, sentences, parsed.empty, parsed.multiwords)
        _, _, lemmas, upos, xpos, feats, _, deprels, deps, notes = map(_if_filled, parsed.columns)
        tokens = Tokens(
            *(forms, starts, ends, lemmas, upos, xpos, feats, parsed.heads, deprels, deps, notes),
            empty=parsed.empty,
            multiwords=parsed.multiwords or (),
        )
        for i, (sentence, stated) in enumerate(described[:-1]):
            spelt = text[starts[sentence.first] : ends[sentence.stop - 1]]
            if stated is not None and stated != spelt and stated != one_line(spelt):
                sentences[i] = sentence._replace(comments=(*sentence.comments, f"text = {stated}"))
        id = header.get("id") or self.source.unnamed(self.count)
        document = Document(text, id, tokens, sentences, meta=meta, source=self.source.name)
        try:
            entities = group(document, find_mentions(words, values, self.layout))
        except Malformed as fault:
            raise Malformed(str(fault), None if fault.row is None else int(parsed.rows[fault.row])) from None
        return replace(document, entities=entities, links=find_links(marks, entities, self.source.left_out))


def _if_filled(column: list[str]) -> list[str] | None:
    return column if column and (column[0] != "_" or column.count("_") < len(column)) else None


def _sentence(
    first: int, stop: int, comments: str, header: dict[str, str], meta: dict[str, str]
) -> tuple[Sentence, str | None]:
    """The sentence and its `# text`. What its comments say of the document goes to `header` and `meta`."""
    known: dict[str, str] = {}
    opens_paragraph, others = False, []
    for line in comments.split("\n"):
        if not line:
            continue
        key, _, value = line[1:].partition("=")
        key = key.strip()
        if key in ("sent_id", "text", "speaker", "addressee"):
            known[key] = value.strip()
        elif key == "newpar":
            opens_paragraph = True
        elif key in ("newdoc", "newdoc id", "global.Entity"):
            header[key if key == "global.Entity" else "id"] = value.strip()
        elif key.startswith("meta::") and not first and key[6:] not in meta:
            meta[key[6:]] = value.strip()
        else:
            opens_paragraph |= key == "newpar id"
            others.append(line[1:].strip())
    id, speaker, addressee = known.get("sent_id"), known.get("speaker"), known.get("addressee")
    return Sentence(first, stop, id, speaker, addressee, opens_paragraph, tuple(others)), known.get("text")
