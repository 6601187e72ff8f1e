"""Plain text in; and out, for people, the text with its mentions marked and a list of the chains."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from cistell.document import Document, Entity
from cistell.formats.catalogue import Format, LeftOut
from cistell.formats.source import Source

ZERO = "∅"
MAX_LISTED = 20
MAX_QUOTED = 80

# What a terminal would obey, and the overrides that reorder the brackets around them.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def read(source: Source) -> Iterator[Document]:
    yield Document(source.text(), source.stem, source=source.name)


def write(documents: Iterable[Document], left_out: LeftOut) -> Iterator[str]:
    remaining = iter(documents)
    opening = list(islice(remaining, 2))
    for i, document in enumerate(chain(opening, remaining)):
        title = [f"== {' '.join(document.id.split())} =="] if len(opening) > 1 else []
        body = _marked(document).rstrip()
        chains = [_chain(entity) for entity in document.entities] or ["No coreference chains."]
        links = [f"{link.type}: {link.source + 1} → {link.target + 1}" for link in document.links]
        lines = [*([""] if i else []), *title, *([body, ""] if body else []), *chains, *links]
        yield _printable("\n".join(lines) + "\n")


def _marked(document: Document) -> str:
    """`[[his]1 gate]2`. A mention that crosses another is closed and reopened, so brackets nest."""
    text = document.text
    spans = sorted(
        (start, start != end, -end, entity.id + 1)
        for entity in document.entities
        for mention in entity.mentions
        for start, end in mention.parts
    )
    pieces: list[str] = []
    stack: list[tuple[int, int]] = []
    done = k = 0
    for at in sorted({edge for start, _, back, _ in spans for edge in (start, -back)}):
        pieces.append(text[done:at])
        done = at
        opening = []
        while any(end == at for end, _ in stack):
            end, number = stack.pop()
            pieces.append(f"]{number}" if end == at else f"…]{number}")
            if end > at:
                opening.append((-end, number, "[…"))
        while k < len(spans) and spans[k][0] == at:
            _, has_text, back, number = spans[k]
            opening.append((back, number, "[" if has_text else f"[{ZERO}]{number}"))
            k += 1
        for back, number, bracket in sorted(opening):
            pieces.append(bracket)
            if -back > at:
                stack.append((-back, number))
        if pieces[-1][-1:].isdigit() and text[at : at + 1].isalnum():  # keep the number apart
            pieces.append(" ")
    return "".join([*pieces, text[done:]])


def _chain(entity: Entity) -> str:
    quoted = [_shortened(" ".join(mention.text.split())) or ZERO for mention in entity.mentions[:MAX_LISTED]]
    if (more := len(entity.mentions) - MAX_LISTED) > 0:
        quoted.append(f"and {more:,} more")
    return f"{entity.id + 1}. {' | '.join(quoted)}"


def _shortened(text: str) -> str:
    return text if len(text) <= MAX_QUOTED else f"{text[: MAX_QUOTED - 1]}…"


def _printable(text: str) -> str:
    lines = re.sub(r"\r\n?", "\n", text)
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), lines)


FORMAT = Format(
    "text", (".txt", ".text"), "plain text; written with its mentions marked, for people", read, write
)
