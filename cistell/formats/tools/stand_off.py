"""The text that a file of offsets points into."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from cistell.document import Span
from cistell.formats.catalogue import texts_beside
from cistell.formats.source import Source, opened
from cistell.formats.tools.markables import Annotation

ASTRAL = re.compile("[\U00010000-\U0010ffff]")  # Java and JavaScript count each of these as two


class Quotation(NamedTuple):
    """What a file says stands at some offsets."""

    parts: Sequence[Span]
    text: str
    line: int


def fitted_text(annotation: Annotation, quotations: Sequence[Quotation], name: str | None = None) -> str:
    """The text beside the annotation, whose offsets are made to count its characters."""
    source = annotation.source
    path = _find(source, name)
    with opened(path, source.encoding) as beside:
        text = beside.text()
    misfits = []
    for place in _ways_to_count(text):
        misfit = next((q for q in quotations if _at(text, q.parts, place) != "".join(q.text.split())), None)
        if misfit is None:
            for markable in annotation.markables.values():
                markable.parts = [(place(start), place(end)) for start, end in markable.parts]
                markable.head = markable.head and (place(markable.head[0]), place(markable.head[1]))
            return text
        misfits.append((misfit, place))
    misfit, place = max(misfits, key=lambda pair: pair[0].line)
    found = " ".join(text[place(start) : place(end)][:60] for start, end in misfit.parts[:3])
    raise source.error(
        misfit.line,
        f"these offsets should hold {misfit.text[:60]!r}, but {path} has {found!r} there. "
        "Restore the text that was annotated, or correct the offsets.",
    )


def _find(source: Source, name: str | None) -> Path:
    if source.path is None:
        raise source.error(None, "this format keeps its text in a second file. Name the file or its folder.")
    places = texts_beside(source.path)
    if name:
        # Only the last part counts, so that a file cannot send us elsewhere on the disk.
        places = [place.parent / re.split(r"[/\\]", name)[-1][:250] for place in places] + places
    if found := next(filter(Path.is_file, places), None):
        return found
    raise source.error(None, f"its text, {places[0]}, is missing. Put it beside the annotation.")


def _at(text: str, parts: Sequence[Span], place: Callable[[int], int]) -> str:
    return "".join("".join(text[place(start) : place(end)].split()) for start, end in parts)


def _ways_to_count(text: str) -> Iterator[Callable[[int], int]]:
    """From a file's offsets to ours. Since it was made, the line ends or the byte-order mark may have changed."""
    crlf = [found.start() for found in re.finditer("\r\n", text)]
    lf = [found.start() for found in re.finditer("(?<!\r)\n", text)]
    wide = [found.start() for found in ASTRAL.finditer(text)]
    for unseen, doubled in (([], []), (crlf, []), ([], lf), ([], wide), (crlf, wide)):
        for mark in (0, 1):
            yield _counting(sorted([(at, -1) for at in unseen] + [(at, 1) for at in doubled]), mark)


def _counting(extras: list[tuple[int, int]], mark: int) -> Callable[[int], int]:
    """`extras` has each place that the file counts as one character more, or one less, than we do."""
    theirs, shifts = [], [mark]
    for at, extra in extras:
        theirs.append(at + shifts[-1])
        shifts.append(shifts[-1] + extra)
    return lambda offset: max(offset - shifts[bisect_left(theirs, offset)], 0)
