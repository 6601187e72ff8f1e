"""Tables of figures as text, CSV, Markdown, LaTeX or a page. Whatever a cell holds stays text."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from html import escape
from typing import NamedTuple


class Figure(NamedTuple):
    """A number that people see as `text`. CSV gets the number."""

    value: float
    text: str


Cell = str | int | float | Figure | None

_REORDERING = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}
_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    # After the end of a row, LaTeX would take a bracket or a star for an argument.
    | {sign: f"{{{sign}}}" for sign in "[]*"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "∅": r"$\emptyset$", "−": "$-$", "Δ": r"$\Delta$"}
    | {"α": r"$\alpha$", "κ": r"$\kappa$", "π": r"$\pi$", "≤": r"$\leq$", "≥": r"$\geq$", "→": r"$\to$"}
)
_STYLE = """
:root { color-scheme: light dark; --rule: light-dark(#d9dad6, #3a3e46); --faint: light-dark(#5b616b, #a4aab4); }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 76em; margin: 2em auto; padding: 0 1em; }
h1 { font-size: 1.5em; } h2 { font-size: 1.1em; margin-top: 2em; } p { color: var(--faint); margin: .4em 0; }
.table { overflow-x: auto; margin-bottom: .8em; } table { border-collapse: collapse; }
th, td { padding: .25em .7em; text-align: start; border-bottom: 1px solid var(--rule); }
.figure { text-align: end; white-space: nowrap; font-variant-numeric: tabular-nums; }
svg { max-width: 100%; height: auto; font: 12px system-ui, sans-serif; }
"""


@dataclass(frozen=True)
class Table:
    """Rows as long as the header. Floats are shown to `digits` places; a column of numbers is set to the right."""

    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    title: str = ""
    notes: Sequence[str] = ()
    digits: int = 2

    def text(self) -> str:
        lines = self._aligned(str, "  ")
        return _paragraphs(printable(self.title), "\n".join(map(str.rstrip, lines)), self._notes(str, "\n"))

    def csv(self) -> str:
        """The header and the rows, with numbers unrounded."""
        out = io.StringIO()
        csv.writer(out, lineterminator="\n").writerows(map(_inert, row) for row in (self.header, *self.rows))
        return out.getvalue().removesuffix("\n")

    def markdown(self) -> str:
        header, *rows = self._aligned(_markdown, " | ")
        rule = " | ".join("---:" if numeric else "---" for numeric in self._numeric())
        body = "\n".join(f"| {line} |" for line in (header, rule, *rows))
        title = self.title and f"**{_markdown(printable(self.title))}**"
        return _paragraphs(title, body, self._notes(_markdown, "\n\n"))

    def latex(self) -> str:
        """A `table` that needs no package."""
        header, *rows = (f"{line} \\\\" for line in self._aligned(_latex, " & "))
        columns = "".join("r" if numeric else "l" for numeric in self._numeric())
        lines = [
            r"\begin{table}",
            r"\centering",
            *([f"\\caption{{{_latex(printable(self.title))}}}"] if self.title else []),
            f"\\begin{{tabular}}{{{columns}}}",
            *(r"\hline", header, r"\hline", *rows, r"\hline"),
            r"\end{tabular}",
            *([f"\\par\\smallskip{{\\footnotesize {self._notes(_latex, ' ')}}}"] if self.notes else []),
            r"\end{table}",
        ]
        return "\n".join(lines)

    def html(self) -> str:
        """A piece of a `page`."""
        classes = [' class="figure"' if numeric else "" for numeric in self._numeric()]

        def row(tag: str, cells: list[str]) -> str:
            marked = (f"<{tag}{kind}>{cell}</{tag}>" for kind, cell in zip(classes, cells, strict=True))
            return f"<tr>{''.join(marked)}</tr>\n"

        header, *rows = self._shown(escape)
        title = self.title and f"<h2>{escape(printable(self.title))}</h2>\n"
        body = f"<thead>{row('th', header)}</thead><tbody>\n{''.join(row('td', cells) for cells in rows)}</tbody>"
        notes = self._notes(lambda note: f"<p>{escape(note)}</p>", "\n")
        return f'{title}<div class="table"><table>{body}</table></div>\n{notes}'

    def __str__(self) -> str:
        return self.text()

    def _numeric(self) -> list[bool]:
        return [
            any(isinstance(row[column], int | float | Figure) for row in self.rows)
            for column in range(len(self.header))
        ]

    def _shown(self, escaped: Callable[[str], str]) -> list[list[str]]:
        return [[escaped(self._spelt(cell)) for cell in row] for row in (self.header, *self.rows)]

    def _spelt(self, cell: Cell) -> str:
        if isinstance(cell, float):
            return f"{cell:.{self.digits}f}"
        if isinstance(cell, int):
            return f"{cell:,}"
        return printable(cell.text if isinstance(cell, Figure) else "" if cell is None else str(cell))

    def _aligned(self, escaped: Callable[[str], str], between: str) -> list[str]:
        rows, numeric = self._shown(escaped), self._numeric()
        widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]

        def padded(cell: str, width: int, right: bool) -> str:
            gap = " " * (width - _width(cell))
            return gap + cell if right else cell + gap

        return [between.join(map(padded, row, widths, numeric)) for row in rows]

    def _notes(self, escaped: Callable[[str], str], between: str) -> str:
        return between.join(escaped(printable(note)) for note in self.notes)


def render(tables: Iterable[Table], style: str, title: str = "Cistell") -> str:
    """The tables one after another, as text, csv, markdown, latex or html. `title` is for a page."""
    parts = [getattr(table, style)() for table in tables]
    return page(title, parts) if style == "html" else "\n\n".join(parts)


def page(title: str, parts: Iterable[str]) -> str:
    """A whole page around this markup. The browser is told to run nothing and to fetch nothing."""
    policy, title = "default-src 'none'; img-src data:; style-src 'unsafe-inline'", escape(printable(title))
    head = (
        f'<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="{policy}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">'
        f"<title>{title}</title><style>{_STYLE}</style>"
    )
    opening = f'<!doctype html>\n<html lang="en"><head>{head}</head>\n<body><h1>{title}</h1>'
    return "\n".join([opening, *parts, "</body></html>"])


def printable(text: str) -> str:
    """On one line, with what a terminal would obey, or what would reorder a row, spelt out."""
    line = " ".join(text.split())
    if line.isprintable():
        return line
    return "".join(
        ascii(sign)[1:-1]
        if unicodedata.category(sign) in ("Cc", "Cs") or unicodedata.bidirectional(sign) in _REORDERING
        else sign
        for sign in line
    )


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    spacing = (sign for sign in text if unicodedata.category(sign) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(sign) in "WF" else 1 for sign in spacing)


def _inert(cell: Cell) -> Cell:
    """A spreadsheet runs text that starts like a formula, unless an apostrophe comes first."""
    if not isinstance(cell, str):
        return cell.value if isinstance(cell, Figure) else cell
    # Where the comma is decimal, a spreadsheet starts a new cell after each semicolon.
    return re.sub(r'(^|;)(?=[ "]*[-+=@＋－＝＠])', r"\1'", printable(cell))


def _markdown(text: str) -> str:
    # An underscore inside a word marks nothing, and a sign before a digit starts no list.
    text = re.sub(r"[\\`*\[\]<>|~&$#]|(?<![^\W_])_|_(?![^\W_])|^[-+](?!\d)", r"\\\g<0>", text)
    return re.sub(r"^(\d+)([.)]) ", r"\1\\\2 ", text)


def _latex(text: str) -> str:
    return text.translate(_LATEX)


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))
