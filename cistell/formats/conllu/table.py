"""The lines of CoNLL-U as columns.

The work is done with array operations on the bytes of many documents at once. Only input that is not laid
out as the standard says is gone through line by line. A row is a line that is not blank or a comment.
"""

import re
from bisect import bisect_left
from typing import Any

import numpy as np

from cistell.document import NO_HEAD, ROOT, Multiword
from cistell.formats.conllu.cells import NEWLINE, NOT_A_NUMBER, TAB, Cells, Column, Integers
from cistell.formats.source import Malformed
from cistell.formats.spacing import NO_SPACE

WIDTH = 10
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(WIDTH)
LAZY = LEMMA, UPOS, XPOS, FEATS, DEPREL, DEPS

_ID = re.compile(r"[0-9]{1,9}([-.][0-9]{1,9})?")


class Table:
    """Tokens are words and empty nodes, counted through the table. Multiword tokens are set apart."""

    def __init__(self, lines: bytes) -> None:
        if not self._cut(lines) and not self._cut(_tidy(lines.decode()).encode()):
            raise Malformed("these lines cannot be read as CoNLL-U. Check them against the standard.")
        is_word = self._ids >= 0
        is_token = np.ones(len(is_word), bool)
        is_token[[row for row, id in self._odd_ids if "-" in id]] = False
        self.rows = np.flatnonzero(is_token)  # the row of each token
        words_before = np.concatenate([[0], is_word.cumsum()])
        tokens_before = np.concatenate([[0], is_token.cumsum()])
        self.bounds: list[int] = tokens_before[self._edges].tolist()  # of the sentences
        # For each row: the words that precede its sentence, its own number, and its sentence's words.
        sizes = np.diff(self._edges)
        base = np.repeat(words_before[self._edges[:-1]], sizes)
        number = words_before[1:] - base
        length = np.repeat(np.diff(words_before[self._edges]), sizes)
        for row in np.flatnonzero(is_word & (self._ids != number))[:1].tolist():
            raise Malformed(
                f"word {self._ids[row]} stands where word {number[row]} should. Number each sentence's words "
                "from 1, and put blank lines between sentences and nowhere else.",
                row,
            )
        self._words = tokens_before[:-1][is_word]
        self._heads = self._find_heads(base, length)[self.rows]
        self._multiwords = self._find_multiwords(base, number, length)
        self._empty = [int(tokens_before[row]) for row, id in self._odd_ids if "." in id]
        self._columns = [self._cells(k, self.rows) for k in range(WIDTH)]
        self._filled = {k: ~self._columns[k].are_blank() for k in LAZY}
        _, starts, ends = self._columns[MISC]
        # The commonest value is told by its length and the place of its `=`.
        is_plain = (ends - starts == len(NO_SPACE)) & (self._data[ends - 3] == ord("="))
        self._noted = (ends - starts > 1) & ~is_plain
        self.forms, self.misc = self._columns[FORM].strings(), self._columns[MISC].strings()

    def column(self, k: int, first: int, stop: int) -> Column | None:
        return Column(self._columns[k].at(slice(first, stop))) if self._filled[k][first:stop].any() else None

    def noted(self, first: int, stop: int) -> list[int]:
        """The tokens whose MISC may hold coreference, counted from `first`."""
        return np.flatnonzero(self._noted[first:stop]).tolist()

    def heads(self, first: int, stop: int) -> list[int] | None:
        heads = self._heads[first:stop]
        return np.where(heads < 0, heads, heads - first).tolist() if heads.max() > NO_HEAD else None

    def empty(self, first: int, stop: int) -> frozenset[int]:
        nodes = self._empty[bisect_left(self._empty, first) : bisect_left(self._empty, stop)]
        return frozenset([node - first for node in nodes])

    def multiwords(self, first: int, stop: int) -> list[Multiword]:
        tokens = self._multiwords
        within = tokens[bisect_left(tokens, (first,)) : bisect_left(tokens, (stop,))]
        return [Multiword(a - first, b - first, form, misc) for a, b, form, misc in within]

    def _cut(self, lines: bytes) -> bool:
        """Find the rows, their cells and the comments, unless the layout is not the standard's."""
        lines = b"".join([b"\n", lines, b"\n"])
        self._data = data = np.frombuffer(lines, np.uint8)
        breaks = np.flatnonzero(data <= NEWLINE)
        if (kinds := data[breaks]).min() < TAB:
            breaks, kinds = breaks[kinds >= TAB], kinds[kinds >= TAB]
        newlines = np.flatnonzero(kinds == NEWLINE)
        self.n_lines = len(newlines) - 2
        initials = data[breaks[newlines[:-1]] + 1]
        rows = np.flatnonzero((initials != ord("#")) & (initials != NEWLINE))
        if (newlines[rows + 1] - newlines[rows] != WIDTH).any():
            return False
        self._breaks = breaks[np.arange(WIDTH + 1)[:, None] + newlines[rows]]  # around each row's cells
        starts, ends = self._breaks[0], self._breaks[WIDTH]
        if (np.diff(self._breaks, axis=0) == 1).any() or (data[ends - 1] == ord(" ")).any():
            return False
        self._ids = self._cells(ID).numbers()
        odd = np.flatnonzero(self._ids == NOT_A_NUMBER)
        self._odd_ids = list(zip(odd.tolist(), self._cells(ID, odd).strings(), strict=True))
        firsts = np.flatnonzero(np.diff(rows, prepend=-2) > 1)
        self._edges = np.append(firsts, len(rows))
        gaps = zip([0, *ends[self._edges[1:] - 1].tolist()], [*starts[firsts].tolist(), None], strict=True)
        self.comments = [lines[a:b].decode() for a, b in gaps]  # above each sentence, and below the last
        return all(_ID.fullmatch(id) for _, id in self._odd_ids)

    def _cells(self, k: int, rows: Any = slice(None)) -> Cells:
        return Cells(self._data, self._breaks[k][rows] + 1, self._breaks[k + 1][rows])

    def _find_heads(self, base: Integers, length: Integers) -> Integers:
        cells, is_word = self._cells(HEAD), self._ids >= 0
        values = cells.numbers()
        is_wrong = is_word & ~cells.are_blank() & ((values < 0) | (values > length))
        for row in np.flatnonzero(is_wrong)[:1].tolist():
            [head] = cells.at([row]).strings()
            raise Malformed(f"HEAD is {head[:40]!r}. Use _, 0, or the number of a word in the sentence.", row)
        heads = np.where(is_word & (values == 0), ROOT, NO_HEAD)
        attached = is_word & (values > 0)
        heads[attached] = self._words[(base + values - 1)[attached]]
        return heads

    def _find_multiwords(self, base: Integers, number: Integers, length: Integers) -> list[tuple[Any, ...]]:
        ranges = [(row, *map(int, id.split("-"))) for row, id in self._odd_ids if "-" in id]
        rows, firsts, lasts = np.array(ranges, np.int64).reshape(-1, 3).T
        forms, misc = self._cells(FORM, rows).strings(), self._cells(MISC, rows).strings()
        is_wrong = (firsts != number[rows] + 1) | (firsts >= lasts) | (lasts > length[rows])
        is_wrong[1:] |= (base[rows] + firsts)[1:] <= (base[rows] + lasts)[:-1]
        for row in rows[is_wrong][:1].tolist():
            raise Malformed("a range must stand just above its two or more words, and overlap no other.", row)
        for row in [int(row) for row, cell in zip(rows, misc, strict=True) if "Entity=" in cell][:1]:
            raise Malformed("Entity= stands on a multiword token. Move it to the token's words.", row)
        starts, stops = self._words[base[rows] + firsts - 1], self._words[base[rows] + lasts - 1] + 1
        return list(zip(starts.tolist(), stops.tolist(), forms, misc, strict=True))


def is_row(line: str) -> bool:
    return line.lstrip("\ufeff").lstrip()[:1] not in "#"


def _tidy(text: str) -> str:
    """Mend what has one meaning: stray blanks, empty cells, spaces for tabs, and only ID and FORM."""
    lines: list[str] = []
    row, width, given = 0, 0, text.split("\n")
    for number, raw in enumerate(given, 1):
        line = raw.lstrip("\ufeff").strip()
        if not is_row(raw):
            lines.append(line)
            continue
        cells = [cell.strip(" ") or "_" for cell in line.split("\t")] if "\t" in line else line.split()
        if not _ID.fullmatch(cells[ID]):
            raise Malformed(
                f"expected a comment or a word's number and a tab, but found {line[:40]!r}. "
                "If this is not CoNLL-U, name its format with --from.",
                row,
            )
        # Columns may be missing at the end only where nothing suggests that the others have moved.
        is_shifted = len(cells) < WIDTH and re.search(r"Entity=|SpaceAfter", line)
        if not 2 <= len(cells) <= WIDTH or is_shifted:
            raise Malformed(f"{len(cells)} columns, where CoNLL-U has {WIDTH}. Separate them by tabs.", row)
        if len(cells) < WIDTH == width and number == len(given):
            raise Malformed(
                "the file ends in the middle of this line. Copy it again, or complete the line.", row
            )
        width = len(cells)
        lines.append("\t".join(cells + ["_"] * (WIDTH - len(cells))))
        row += 1
    return "\n".join(lines)
