"""CoNLL-U files as documents."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise

from cistell.document import Document, Sentence, Tokens
from cistell.formats.chains import group
from cistell.formats.conllu.entity import STANDARD_FIELDS, Layout, find_links, find_mentions, take_annotation
from cistell.formats.conllu.table import LAZY, Table, is_row
from cistell.formats.source import MAX_BYTES, Malformed, Source
from cistell.formats.spacing import spell

BLOCK_BYTES = 1 << 18  # enough to spread the cost of each array operation, and little enough for the cache

_NEWDOC = re.compile(r"\n#[ \t]*newdoc(?:[ \t]+id)?[ \t]*(?:=|$)", re.MULTILINE)
_SIGNATURE = re.compile(r"^#\s*(newdoc(\s+id\s*=|\s*$)|(sent_id|global\.Entity)\s*=)", re.MULTILINE)
_FIRST_ROW = re.compile(r"(1|1-\d+|0\.1)(\t[^\t]*){5}\t(\d+|_)(\t[^\t]*){2}\t(_|[^\t=]*=[^\t]*)")
_BLANKS = re.compile(r"(?<! ) *+[\t-\r\x1c-\x1e\x85\u2028\u2029]\s*")
_OF_SENTENCES = {"sent_id", "text", "speaker", "addressee"}


def recognises(head: str) -> bool:
    return bool(_SIGNATURE.search(head) or _FIRST_ROW.fullmatch(head.rpartition("\n")[2]))


def read(source: Source) -> Iterator[Document]:
    reader = _Reader(source)
    line = 1
    for block in _blocks(source):
        if b"\r" in block:
            block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        source.decode(block, line)
        try:
            table = Table(block.removeprefix(BOM_UTF8))
            yield from reader.documents(table)
        except Malformed as fault:
            rows = (number for number, text in enumerate(block.decode().split("\n"), line) if is_row(text))
            place = None if fault.row is None else next(islice(rows, fault.row, None))
            raise source.error(place, str(fault)) from None
        line += table.n_lines


def _blocks(source: Source) -> Iterator[bytes]:
    """Runs of whole documents, so that a file of any length takes little memory."""
    pieces: list[bytes] = []
    for piece in source.blocks(BLOCK_BYTES):
        ending = b"\r\n" if b"\r" in piece else b"\n"
        if pieces and (cut := piece.rfind(2 * ending + b"# newdoc id")) >= 0:
            yield b"".join([*pieces, piece[: cut + len(ending)]])
            pieces, piece = [], piece[cut + len(ending) :]
        pieces.append(piece)
        if len(pieces) > MAX_BYTES // BLOCK_BYTES + 2:
            break  # this block is past the limit, and is refused
    yield b"".join(pieces)


def one_line(text: str) -> str:
    """A run of blanks that holds a line break or a tab becomes one space. Thin and no-break spaces stay."""
    return _BLANKS.sub(" ", text).strip()


class _Reader:
    """What carries over from one document of a file to the next."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.layout = Layout(STANDARD_FIELDS)
        self.count = 0

    def documents(self, table: Table) -> Iterator[Document]:
        count = len(table.bounds) - 1
        marks = {
            i: len(_NEWDOC.findall(lines)) for i, lines in enumerate(table.comments) if "newdoc" in lines
        }
        openings = {i for i, found in marks.items() if found}
        self.source.left_out["documents without words"] += sum(marks.values()) - len(openings - {count})
        for a, b in pairwise(sorted({0, *openings, count})):
            first = table.bounds[a]
            try:
                yield self._document(table, table.bounds[a : b + 1], table.comments[a:b])
            except Malformed as fault:
                raise Malformed(str(fault), int(table.rows[first + (fault.row or 0)])) from None

    def _document(self, table: Table, bounds: Sequence[int], comments: Sequence[str]) -> Document:
        first, stop = bounds[0], bounds[-1]
        header: dict[str, str] = {}
        sentences, stated = _sentences([bound - first for bound in bounds], comments, header)
        id, declaration = header.pop("newdoc id", ""), header.pop("global.Entity", self.layout.declaration)
        if declaration != self.layout.declaration:
            self.layout = Layout(declaration)
        self.count += 1
        forms, misc = table.forms[first:stop], table.misc[first:stop]
        empty, multiwords = table.empty(first, stop), table.multiwords(first, stop)
        words, values, marks = take_annotation(misc, table.noted(first, stop))
        text, starts, ends = spell(forms, misc, sentences, empty, multiwords)
        lemmas, upos, xpos, feats, deprels, deps = (table.column(k, first, stop) for k in LAZY)
        heads, notes = table.heads(first, stop), misc if misc.count("_") < len(misc) else None
        tokens = Tokens(
            forms,
            starts,
            ends,
            lemmas,
            upos,
            xpos,
            feats,
            heads,
            deprels,
            deps,
            notes,
            empty,
            multiwords or (),
        )
        for i, sentence in enumerate(sentences):
            spelt = text[starts[sentence[0]] : ends[sentence[1] - 1]]
            if stated[i] != spelt and stated[i] not in (None, one_line(spelt), " ".join(spelt.split())):
                sentences[i] = sentence._replace(comments=(*sentence.comments, f"text = {stated[i]}"))
        meta = {key.removeprefix("meta::"): value for key, value in header.items()}
        id = id or self.source.unnamed(self.count)
        document = Document(text, id, tokens, sentences, meta=meta, source=self.source.name)
        entities = group(document, find_mentions(words, values, self.layout))
        return replace(document, entities=entities, links=find_links(marks, entities, self.source.left_out))


def _sentences(
    bounds: Sequence[int], comments: Sequence[str], header: dict[str, str]
) -> tuple[list[Sentence], list[str | None]]:
    """The sentences and their `# text`. What the comments say of the document goes to `header`."""
    sentences, texts = [], []
    for (first, stop), lines in zip(pairwise(bounds), comments, strict=True):
        if first == stop:
            raise Malformed("this sentence has no words. Remove it.", first)
        known: dict[str, str] = {}
        others: tuple[str, ...] = ()
        paragraph = False
        for line in lines.split("\n#")[1:]:
            key, _, value = line.partition("=")
            key = key.strip()
            if key in _OF_SENTENCES:
                known[key] = value.strip()
            elif key == "newpar":
                paragraph = True
            elif key in ("newdoc", "newdoc id", "global.Entity"):
                header["newdoc id" if key == "newdoc" else key] = value.strip()
            elif key.startswith("meta::") and not first and key not in header:
                header[key] = value.strip()
            else:
                paragraph |= key == "newpar id"
                others += (line.strip(),)
        get = known.get
        sentences.append(
            Sentence(first, stop, get("sent_id"), get("speaker"), get("addressee"), paragraph, others)
        )
        texts.append(get("text"))
    return sentences, texts
