"""Markables as elements around their words."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from cistell.document import Document, Span
from cistell.formats.catalogue import LeftOut
from cistell.formats.chains import MAX_DEPTH
from cistell.formats.tools.markables import Marked, continuous
from cistell.formats.tools.markup import Element, escaped

EXACT = {"xml:space": "preserve"}
_BREAKS = {"p": "\n\n", "paragraph": "\n\n", "title": "\n\n", "s": " ", "sentence": " "}


class Placed(NamedTuple):
    element: Element
    span: Span
    parent: Element


def flatten(top: Element, hidden: Collection[str] = ()) -> tuple[str, list[Placed]]:
    """The text inside an element, and its elements in the order of their end tags. `hidden` ones give no text."""
    is_exact = top.get("xml:space") == "preserve"
    pieces: list[str] = []
    placed: list[Placed] = []
    length, owed = 0, ""

    def visit(element: Element, is_hidden: bool) -> None:
        nonlocal length, owed
        for item in element.content:
            if isinstance(item, Element):
                start = length
                visit(item, is_hidden or item.tag in hidden)
                placed.append(Placed(item, (start, length), element))
                owed = max(owed, "" if is_exact else _BREAKS.get(item.tag, ""), key=len)
            elif not is_hidden and (piece := item if length or is_exact else item.lstrip()):
                # Words must not run together where only tags end a sentence or a paragraph.
                pieces.append(piece if piece[0].isspace() or not length else owed + piece)
                length, owed = length + len(pieces[-1]), ""

    visit(top, False)
    text = "".join(pieces) if is_exact else "".join(pieces).rstrip()
    return text, [
        each._replace(span=(min(each.span[0], len(text)), min(each.span[1], len(text)))) for each in placed
    ]


def nestable(document: Document, left_out: LeftOut) -> list[Marked]:
    """The mentions that elements can hold. Of two that cross, the first."""
    kept: list[Marked] = []
    ends: list[int] = []
    for each in continuous(document, left_out):
        while ends and ends[-1] <= each.mention.start:
            ends.pop()
        if ends and each.mention.end > ends[-1]:
            left_out["mentions that cross another"] += 1
        elif len(ends) >= MAX_DEPTH:
            left_out[f"mentions nested more than {MAX_DEPTH} deep"] += 1
        else:
            kept.append(each)
            ends.append(each.mention.end)
    return kept


def marked_up(text: str, marked: Sequence[Marked], tags: Iterable[tuple[str, str]], left_out: LeftOut) -> str:
    """The text with an opening and a closing tag around each mention, which come as `nestable` gives them."""
    pieces: list[str] = []
    unclosed: list[tuple[int, str]] = []
    done = 0

    def put(at: int, tag: str) -> None:
        nonlocal done
        pieces.extend((escaped(text[done:at], left_out), tag))
        done = at

    for each, (opening, closing) in zip(marked, tags, strict=True):
        while unclosed and unclosed[-1][0] <= each.mention.start:
            put(*unclosed.pop())
        put(each.mention.start, opening)
        unclosed.append((each.mention.end, closing))
    for at, closing in [*reversed(unclosed), (len(text), "")]:
        put(at, closing)
    return "".join(pieces)


def with_own(own: Mapping[str, str], attributes: Mapping[str, str], left_out: LeftOut) -> dict[str, str]:
    """The format's own attributes first, and then those of the mention that do not clash with them."""
    left_out["attributes whose names the format uses otherwise"] += len(own.keys() & attributes.keys())
    return {**own, **attributes, **own}
