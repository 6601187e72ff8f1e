"""One CoNLL-U document's lines as columns.

The work is done on whole columns, with string and array operations. Only a document that is not laid out
as the standard says is gone through line by line.
"""

import re
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cistell.document import NO_HEAD, ROOT, Multiword
from cistell.formats.source import Malformed

WIDTH = 10
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(WIDTH)
_RANGE, _EMPTY, _BLANK, _INVALID = -1, -2, -3, -4

_BREAK = re.compile(r"\n\n+((?:#.*\n+)*)")
_SHAPES = [(r"\d{1,9}-\d{1,9}", _RANGE), (r"\d{1,9}\.\d+", _EMPTY), (r"[_-]", _BLANK)]

Integers = NDArray[np.int64]


class Table(NamedTuple):
    """Words and empty nodes are kept in the columns; the lines of multiword tokens are set apart."""

    columns: list[list[str]]
    heads: list[int] | None
    empty: frozenset[int]
    multiwords: list[Multiword]
    comments: list[str]  # the lines above each sentence, and last those below them all
    bounds: list[int]  # where each sentence starts, and the last one stops
    rows: Integers  # each token's position among the lines that are not comments or blank


class Numbers(dict[str, int]):
    """The value of an ID or a HEAD, or a negative code for what else it is."""

    def __missing__(self, cell: str) -> int:
        shapes = (code for pattern, code in _SHAPES if re.fullmatch(pattern, cell))
        self[cell] = int(cell) if cell.isdecimal() and len(cell) < 10 else next(shapes, _INVALID)
        return self[cell]

    def of(self, cells: Sequence[str]) -> Integers:
        return np.fromiter(map(self.__getitem__, cells), np.int64, len(cells))


def parse(text: str, numbers: Numbers) -> Table:
    comments, sizes, cells = _split(text)
    ids = numbers.of(cells[ID::WIDTH])
    is_tidy = len(cells) == WIDTH * sum(sizes) and all(cells) and not (ids <= _BLANK).any()
    if not is_tidy or " \n" in text:
        comments, sizes, cells = _split(_tidy(text, numbers))
        ids = numbers.of(cells[ID::WIDTH])
    columns = [cells[k::WIDTH] for k in range(WIDTH)]
    edges = np.cumsum([0, *sizes])
    is_word, is_token = ids >= 0, ids != _RANGE
    words_before = np.concatenate([[0], np.cumsum(is_word)])
    tokens_before = np.concatenate([[0], np.cumsum(is_token)])
    # For each line, the words that precede its sentence, and the words in that sentence.
    base = np.repeat(words_before[edges[:-1]], sizes)
    length = np.repeat(np.diff(words_before[edges]), sizes)
    _check_ids(ids, words_before[1:] - base)
    word_tokens = tokens_before[:-1][is_word]
    heads = _heads(columns[HEAD], numbers, is_word, base, length, word_tokens)
    multiwords, reached = [], 0
    for row in np.flatnonzero(~is_token).tolist():
        first, last = map(int, columns[ID][row].split("-"))
        if not (first == words_before[row] - base[row] + 1 and first < last <= length[row]):
            raise Malformed(f"the range {first}-{last} must stand just above two or more of its words.", row)
        start, stop = int(word_tokens[base[row] + first - 1]), int(word_tokens[base[row] + last - 1]) + 1
        if start < reached or "Entity=" in columns[MISC][row]:
            raise Malformed(f"the range {first}-{last} may not overlap another, or carry Entity=.", row)
        multiwords.append(Multiword(start, stop, columns[FORM][row], columns[MISC][row]))
        reached = stop
    if multiwords:
        keep = is_token.tolist()
        columns = [c if k in (ID, HEAD) else list(compress(c, keep)) for k, c in enumerate(columns)]
    return Table(
        columns,
        None if heads is None else heads[is_token].tolist(),
        frozenset(tokens_before[:-1][ids == _EMPTY].tolist()),
        multiwords,
        comments,
        tokens_before[edges].tolist(),
        np.flatnonzero(is_token),
    )


def is_row(line: str) -> bool:
    return line.lstrip()[:1] not in "#"


def _split(text: str) -> tuple[list[str], list[int], list[str]]:
    pieces = _BREAK.split(f"\n\n{text}\n\n")
    comments, bodies = pieces[1::2], pieces[2:-1:2]
    cells = "\t".join(bodies).replace("\n", "\t").split("\t") if bodies else []
    return comments, [body.count("\n") + 1 for body in bodies], cells


def _tidy(text: str, numbers: Numbers) -> str:
    """Mend what has one meaning: stray blanks, empty cells, spaces for tabs, and only ID and FORM."""
    lines: list[str] = []
    row, in_sentence = 0, False
    for line in map(str.strip, text.replace("\ufeff#", "#").split("\n")):
        if not is_row(line):
            lines += ["", line] if line and in_sentence else [line]
            in_sentence = False
            continue
        cells = [cell.strip(" ") or "_" for cell in line.split("\t")] if "\t" in line else line.split()
        if numbers[cells[ID]] <= _BLANK:
            raise Malformed(
                f"expected a comment or a word's number and a tab, but found {line[:40]!r}. "
                "If this is not CoNLL-U, name its format with --from.",
                row,
            )
        if not 2 <= len(cells) <= WIDTH or (
            2 < len(cells) < WIDTH and re.search(r"Entity=|SpaceAfter", line)
        ):
            raise Malformed(f"{len(cells)} columns, where CoNLL-U has {WIDTH}. Separate them by tabs.", row)
        lines.append("\t".join(cells + ["_"] * (WIDTH - len(cells))))
        row, in_sentence = row + 1, True
    return "\n".join(lines)


def _check_ids(ids: Integers, expected: Integers) -> None:
    for row in np.flatnonzero((ids >= 0) & (ids != expected))[:1].tolist():
        raise Malformed(
            f"word {ids[row]} stands where word {expected[row]} should. Number each sentence's words from 1, "
            "and put blank lines between sentences and nowhere else.",
            row,
        )


def _heads(
    cells: list[str],
    numbers: Numbers,
    is_word: NDArray[np.bool_],
    base: Integers,
    length: Integers,
    word_tokens: Integers,
) -> Integers | None:
    if cells.count("_") == len(cells):
        return None
    values = numbers.of(cells)
    for row in np.flatnonzero(is_word & (values != _BLANK) & ((values < 0) | (values > length)))[:1].tolist():
        raise Malformed(f"HEAD is {cells[row]!r}. Use _, 0, or the number of a word in the sentence.", row)
    heads = np.where(values == 0, ROOT, NO_HEAD)
    attached = is_word & (values > 0)
    heads[attached] = word_tokens[(base + values - 1)[attached]]
    return heads if (heads != NO_HEAD).any() else None
