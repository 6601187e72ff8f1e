"""The layers, rows and text of a TSV file."""

import re
from typing import NamedTuple

from cistell.document import Document, Sentence, Span, Tokens
from cistell.formats.source import Source, unix_lines
from cistell.formats.tools.stand_off import ASTRAL

MAX_GAP = 1000  # characters between two tokens

_ROW = re.compile(r"(\d+)-\d+(\.\d+)?\t(\d{1,12})-(\d{1,12})\t")
_CONTROLS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f", "b": "\b"}
_ESCAPES = {control: f"\\{letter}" for letter, control in _CONTROLS.items()}


class Layer(NamedTuple):
    sort: str  # SP for spans, CH for chains, RL for relations
    name: str
    features: list[str]
    column: int


class Row(NamedTuple):
    line: int
    id: str
    span: Span
    cells: list[str]


def escape(value: str) -> str:
    return re.sub(
        r"->|[\\\[\]|_;*\t\n\r\f\x08]", lambda found: _ESCAPES.get(found[0], f"\\{found[0]}"), value
    )


def escape_text(line: str) -> str:
    return re.sub(r"[\\\t\r\f\x08]", lambda found: _ESCAPES.get(found[0], "\\\\"), line)


def unescape(value: str) -> str:
    return (
        re.sub(r"\\(.)", lambda found: _CONTROLS.get(found[1], found[1]), value) if "\\" in value else value
    )


def units(text: str) -> int:
    """The length as Java counts it."""
    return len(text) + len(ASTRAL.findall(text))


class Table:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.layers: list[Layer] = []
        self.rows: list[Row] = []
        self._width = 3
        self._pieces: list[str] = []
        self._spans: list[Span] = []
        self._sentences: list[Sentence] = []
        self._length = self._offset = self._token_offset = 0
        self._sentence = ""
        self._sentence_id: str | None = None
        lines = unix_lines(source.text()).split("\n")
        if not next(filter(str.strip, lines), "").startswith("#FORMAT=WebAnno TSV 3"):
            raise source.error(1, "expected #FORMAT=WebAnno TSV 3. Export the document in that version.")
        for number, line in enumerate(lines, 1):
            if line.startswith("#"):
                self._comment(line)
            elif line.strip():
                self._row(number, line)

    def document(self) -> Document:
        text = "".join(self._pieces)
        starts, ends = [start for start, _ in self._spans], [end for _, end in self._spans]
        stops = [*(sentence.first for sentence in self._sentences[1:]), len(starts)]
        sentences = [
            sentence._replace(stop=stop) for sentence, stop in zip(self._sentences, stops, strict=False)
        ]
        tokens = Tokens([text[start:end] for start, end in self._spans], starts, ends)
        return Document(text, self.source.stem, tokens, sentences)

    def _comment(self, line: str) -> None:
        if layer := re.match(r"#T_(SP|CH|RL)=(.*)", line):
            name, *features = layer[2].strip().split("|")
            self.layers.append(Layer(layer[1], name, features or [""], self._width))
            self._width += len(features) or 1
        elif line.startswith("#Sentence.id="):
            self._sentence_id = line.partition("=")[2].strip()

    def _row(self, number: int, line: str) -> None:
        found, cells = _ROW.match(line), line.split("\t")
        if not found or len(cells) < self._width:
            problem = (
                f"expected {self._width} columns with tabs between them, starting as in 1-1, 0-4 and a word."
            )
            raise self.source.error(number, problem)
        start, end = int(found[3]), int(found[4])
        if found[2] and self._spans:
            span = self._inside_token(number, start), self._inside_token(number, end)
        else:
            span = self._token(number, start, end, cells[2], found[1])
        self.rows.append(Row(number, cells[0], span, [cell.strip() for cell in cells]))

    def _token(self, number: int, start: int, end: int, written: str, sentence: str) -> Span:
        """The file has no place for what lies between sentences, so only the length of a gap is known."""
        forms = [form for form in (unescape(written), written) if end - start in (units(form), len(form))]
        if not (forms and 0 <= (gap := start - self._offset) <= MAX_GAP):
            problem = (
                f"{written[:40]!r} cannot stand at {start}-{end}. Correct the offsets, or export it again."
            )
            raise self.source.error(number, problem)
        opens = sentence != self._sentence
        if opens:
            is_paragraph = gap > 1 and bool(self._spans)
            self._sentences.append(
                Sentence(len(self._spans), 0, self._sentence_id, opens_paragraph=is_paragraph)
            )
            self._sentence, self._sentence_id = sentence, None
        self._pieces += [("\n" if opens and gap > 1 else " ") * gap, forms[0]]
        self._spans.append((self._length + gap, self._length + gap + len(forms[0])))
        self._length, self._offset, self._token_offset = self._spans[-1][1], end, start
        return self._spans[-1]

    def _inside_token(self, number: int, offset: int) -> int:
        if not self._token_offset <= offset <= self._offset + MAX_GAP:
            raise self.source.error(number, "this part lies outside the token above it. Correct its offsets.")
        before = self._pieces[-1].encode("utf-16-le")[: 2 * (offset - self._token_offset)]
        return self._spans[-1][0] + len(before.decode("utf-16-le", "ignore"))
