"""A message while its thread is put together."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from cistell.document import Party


class Line(NamedTuple):
    start: int  # in the body that it came from
    end: int
    depth: int  # of its `>` marks
    text: str  # without them


@dataclass(eq=False)
class Letter:
    sender: Party | None = None
    to: tuple[Party, ...] = ()
    cc: tuple[Party, ...] = ()
    date: datetime | None = None
    subject: str = ""
    id: str | None = None
    references: tuple[str, ...] = ()  # the one that it answers comes last
    body: str = ""  # quotations and all
    lines: list[Line] = field(default_factory=list)  # its writer's own
    quoter: "Letter | None" = None  # the letter in whose text it stands
    start: int = 0  # of the header or the attribution that opens it there
    forwarded: bool = False
    parent: "Letter | None" = None

    @property
    def parties(self) -> tuple[Party, ...]:
        return (*([self.sender] if self.sender else []), *self.to, *self.cc)
