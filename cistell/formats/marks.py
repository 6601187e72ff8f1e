"""Mentions as marks that nest, for the formats that people look at."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from cistell.document import Entity, Mention

ZERO = "∅"
MAX_QUOTED = 80


class Mark(NamedTuple):
    """Where a piece of a mention opens or closes."""

    at: int
    opens: bool
    entity: Entity
    mention: int  # its position in the entity
    is_broken: bool  # the mention goes on beyond this mark, in another piece
    is_zero: bool = False


class _Piece(NamedTuple):
    start: int
    end: int
    entity: Entity
    mention: int
    resumes: bool
    goes_on: bool


def marks(entities: Iterable[Entity], cuts: Sequence[int] = ()) -> Iterator[Mark]:
    """In order. A mention that crosses another, or one of the `cuts`, is closed and reopened."""
    starting: dict[int, list[_Piece]] = {}
    edges = set(cuts)
    for entity in entities:
        for index, mention in enumerate(entity.mentions):
            for k, (start, end) in enumerate(mention.parts):
                piece = _Piece(start, end, entity, index, k > 0, k + 1 < len(mention.parts))
                starting.setdefault(start, []).append(piece)
                edges.update((start, end))
    closing_all = set(cuts)
    stack: list[_Piece] = []
    for at in sorted(edges):
        opening = starting.get(at, [])
        while stack and (at in closing_all or any(piece.end == at for piece in stack)):
            piece = stack.pop()
            yield Mark(at, False, piece.entity, piece.mention, piece.end > at or piece.goes_on)
            if piece.end > at:
                opening.append(piece._replace(resumes=True))
        for piece in sorted(opening, key=lambda piece: (piece.end > at, -piece.end, piece.entity.id)):
            yield Mark(at, True, piece.entity, piece.mention, piece.resumes, piece.end == at)
            if piece.end > at:
                stack.append(piece)
            else:
                yield Mark(at, False, piece.entity, piece.mention, piece.goes_on, True)


def quoted(mention: Mention) -> str:
    return shortened(mention.text) or ZERO


def shortened(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= MAX_QUOTED else f"{line[: MAX_QUOTED - 1]}…"
