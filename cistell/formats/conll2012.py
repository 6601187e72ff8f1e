"""CoNLL-2012: one word a line, with numbered brackets in the last column.

Files that go by this name agree on little else, so the column of words is found from the numbering
columns before it, and brackets may be joined with or without bars.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from cistell.document import Document, Entity
from cistell.formats.brackets import flatten, mark, untangled
from cistell.formats.catalogue import Format, LeftOut
from cistell.formats.chains import NO_FIELDS, Found, check_closed, group, tokens_of
from cistell.formats.source import Malformed, Source, unix_lines
from cistell.formats.tokens import from_words, with_tokens

WORD, TAG, LEMMA, SPEAKER = 3, 4, 6, 9
BLANKS = ("-", "_", "")

_BOUNDARY = re.compile(r"\ufeff?#\s*(begin|end)\s+document\b(.*)", re.IGNORECASE)
_NAME = re.compile(
    r"\((.*)\)\s*(?:;\s*)?(?:part\s+(\d{1,9}))?|([^;]*)(?:;\s*part\s+(\d{1,9}))?", re.IGNORECASE
)
_BRACKET = re.compile(r"\(([^()|*]+)(\)?)|([^()|*]+)(\)?)|([()*])")

Row = tuple[int, list[str]]  # a line's number and its cells


def recognises(head: str) -> bool:
    return any(_BOUNDARY.match(line.strip()) for line in head.split("\n"))


def read(source: Source) -> Iterator[Document]:
    for position, (title, sentences) in enumerate(sections(source), 1):
        rows = [row for sentence in sentences for row in sentence]
        try:
            document = _document(sentences, rows)
        except Malformed as fault:
            raise source.error(rows[fault.row or 0][0], str(fault)) from None
        match = _NAME.match(title)
        name, part = (match[1] or match[3] or "", int(match[2] or match[4] or 0)) if match else ("", 0)
        name = name.strip() if name.strip("_ ") else source.unnamed(position)
        meta = {"part": str(part)} if part else {}
        yield replace(document, id=f"{name}_part{part}" if part else name, meta=meta, source=source.name)


def sections(source: Source) -> Iterator[tuple[str, list[list[Row]]]]:
    """Each document's title and sentences."""
    title: str | None = None
    sentences: list[list[Row]] = [[]]
    for number, line in enumerate(unix_lines(source.text()).split("\n"), 1):
        stripped = line.strip()
        if boundary := _BOUNDARY.match(stripped):
            if title is not None or any(sentences):
                yield title or "", list(filter(None, sentences))
            title, sentences = boundary[2].strip() if boundary[1].lower() == "begin" else None, [[]]
        elif not stripped:
            sentences.append([])
        elif not stripped.startswith("#"):
            cells = [cell.strip() for cell in stripped.split("\t")] if line.count("\t") > 1 else line.split()
            # A tab at the end is an empty last column, or a stray; only in the first case can `*` precede it.
            sentences[-1].append((number, [*cells, "-"] if line[-1] == "\t" and "*" in cells[-1] else cells))
    if title is not None:
        raise source.error(None, "the last document has no #end document. Check that the file is whole.")
    if any(sentences):
        yield "", list(filter(None, sentences))


def _word_column(rows: Sequence[Row]) -> int | None:
    """The column after the word's number, or None where lines hold only a name and brackets."""
    sample = [cells for _, cells in rows[:200]]
    for column in (WORD, 1, 2):
        numbered = sum(len(cells) > column and cells[column - 1].isdecimal() for cells in sample)
        if numbered > 0.8 * len(sample):
            return column
    if any(len(cells) != 2 for cells in sample):
        raise Malformed(
            "expected CoNLL-2012's columns (document, part, number, word, …, coreference), separated by tabs "
            "or spaces. If this is another format, name it with --from."
        )
    return None if len(sample) > 1 and len({cells[0] for cells in sample}) == 1 else 0


def _document(sentences: list[list[Row]], rows: list[Row]) -> Document:
    column = _word_column(rows)
    for i, (_, cells) in enumerate(rows):
        if column and not (len(cells) > column and cells[column - 1].isdecimal()):
            raise Malformed(f"expected a number in column {column} and a word in column {column + 1}.", i)

    def cell(cells: list[str], index: int) -> str:
        return (
            cells[index] if column == WORD and index < len(cells) - 1 and cells[index] not in BLANKS else "_"
        )

    def layer(index: int) -> list[str] | None:
        values = [cell(cells, index) for _, cells in rows]
        return values if values.count("_") < len(values) else None

    words = [["_" if column is None else cells[column] or "_" for _, cells in s] for s in sentences]
    speakers = [name if (name := cell(s[0][1], SPEAKER)) != "_" else None for s in sentences]
    document = from_words(words, speakers=speakers)
    document = replace(document, tokens=replace(tokens_of(document), xpos=layer(TAG), lemmas=layer(LEMMA)))
    marks = [cells[-1] if len(cells) - 1 > (column or 0) else "-" for _, cells in rows]
    return replace(document, entities=group(document, find_mentions(marks)))


def find_mentions(marks: Sequence[str]) -> list[Found]:
    found: list[Found] = []
    unclosed: dict[str, list[tuple[int, int]]] = {}
    brackets = (
        (i, b) for i, cell in enumerate(marks) if "(" in cell or ")" in cell for b in _BRACKET.findall(cell)
    )
    for turn, (word, (opening, closed, inner, closing, stray)) in enumerate(brackets):
        if stray:
            raise Malformed(f"cannot read {marks[word]!r} as coreference. Write (1, 1) or (1) last.", word)
        label = (opening or inner).strip()
        if opening:
            unclosed.setdefault(label, []).append((word, turn))
        if closed or closing:
            if not unclosed.get(label):
                raise Malformed(f"{label}) closes a mention that is not open. Open it, or remove it.", word)
            first, opened = unclosed[label].pop()
            found.append((first, -word - 1, opened, label, ((first, word + 1),), NO_FIELDS))
    check_closed(unclosed)
    return found


def write(documents: Iterable[Document], left_out: LeftOut) -> Iterator[str]:
    for original in documents:
        document = with_tokens(original, left_out)
        tokens = tokens_of(document)
        sentences, chains = flatten(document, left_out)
        brackets = [
            (spans[i], label, label)
            for label, spans in zip(entity_numbers(document.entities), chains, strict=True)
            for i in untangled([(span,) for span in spans], left_out)
        ]
        marks = mark(brackets, "|")
        name, part = " ".join(document.id.split()), document.meta.get("part", "")
        is_part = part.isdecimal() and name.endswith(f"_part{part}")
        name, part = (name.removesuffix(f"_part{part}"), part) if is_part else (name, "0")
        lines = [f"#begin document ({name}); part {part:0>3}"]
        position = 0
        for sentence, words in sentences:
            for number, i in enumerate(words):
                tag, lemma = (_cell(layer[i] if layer else "") for layer in (tokens.xpos, tokens.lemmas))
                form = " ".join(tokens.forms[i].split()) or "_"
                cells = [_cell(name.lstrip("#")), part, str(number), form, tag, "*", lemma, "-", "-"]
                lines.append(
                    "\t".join([*cells, _cell(sentence.speaker or ""), "*", marks.get(position, "-")])
                )
                position += 1
            lines.append("")
        yield "\n".join([*lines, "#end document\n"])


def entity_numbers(entities: Sequence[Entity]) -> list[str]:
    """The official scorer reads only numbers."""
    labels = [entity.label or "" for entity in entities]
    are_usable = all(re.fullmatch(r"0|[1-9][0-9]*", label) for label in labels) and len({*labels}) == len(
        labels
    )
    return labels if are_usable else [str(i) for i in range(len(entities))]


def _cell(value: str) -> str:
    return "-" if value in BLANKS else "_".join(value.split())


FORMAT = Format("conll2012", (".conll", ".conll2012"), "CoNLL-2012 columns", read, write, recognises)
