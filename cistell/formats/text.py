"""Plain text in; and out, for people, the text with its mentions marked and a list of the chains."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, groupby, islice

from cistell.document import Document, Entity, Mention
from cistell.formats.catalogue import Format, LeftOut
from cistell.formats.marks import ZERO, marks, quoted, shortened
from cistell.formats.source import Source

MAX_LISTED = 20
STANDARD_INPUT = "standard input"  # as a `Source` is named

# What a terminal would obey, and the overrides that reorder the brackets around them.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
# The terminal's own palette, which its theme keeps legible; bold tells the second round from the first.
_COLOURS = [f"\x1b[0;{weight}{hue}m" for weight in ("", "1;") for hue in (36, 35, 32, 33, 34, 31)]
_RESET = "\x1b[0m"
_OPENING_WORDS = re.compile(r"(?:\s?[\w'’·-]+){1,3}")


def read(source: Source) -> Iterator[Document]:
    # Typed text has no file. That also tells it from a batch on standard input, which is answered in lines.
    yield Document(source.text(), source.stem, source=None if source.name == STANDARD_INPUT else source.name)


def write(documents: Iterable[Document], left_out: LeftOut, *, colour: bool = False) -> Iterator[str]:
    remaining = iter(documents)
    opening = list(islice(remaining, 2))
    for i, document in enumerate(chain(opening, remaining)):
        title = [_printable(f"== {' '.join(document.id.split())} ==")] if len(opening) > 1 else []
        body = _marked(document, colour=colour).rstrip()
        chains = [_chain(entity, document, colour=colour) for entity in document.entities] or [
            "No coreference chains."
        ]
        links = [_printable(f"{link.type}: {link.source + 1} → {link.target + 1}") for link in document.links]
        links += [
            _printable(f"{type}: {shortened(source.text)} → {shortened(target.text)}")
            for type, source, target in document.relations
        ]
        yield "\n".join([*([""] if i else []), *title, *([body, ""] if body else []), *chains, *links]) + "\n"


def _marked(document: Document, *, colour: bool) -> str:
    """`[[his]1 gate]2`. An ellipsis shows that a mention goes on in another piece."""
    text, messages = document.text, document.messages
    starts = [message.start for message in messages]

    def between(start: int, end: int) -> str:
        """The text after `start` and up to `end`, with the number of each message that opens there."""
        parts, done = [], max(start, 0)
        for at in range(bisect_right(starts, start), bisect_right(starts, end)):
            gap = " " if messages[at].kind == "turn" else "\n"
            parts += [text[done : starts[at]], f"({messages[at].noun} {at + 1}){gap}"]
            done = starts[at]
        return "".join([*parts, text[done:end]])

    pieces: list[str] = []
    colours = [_RESET]
    done, numbered = -1, False
    for mark in marks(document.entities):
        if mark.at > done:
            pieces.append(_apart(between(done, mark.at), numbered=numbered))
        done, numbered = mark.at, not mark.opens
        gap = "…" * mark.is_broken
        if mark.opens:
            colours.append(_colour(mark.entity))
            pieces += [colours[-1] * colour, f"[{gap}{ZERO * mark.is_zero}"]
        else:
            colours.pop()
            pieces += [f"{gap}]{mark.entity.id + 1}", colours[-1] * colour]
    return "".join([*pieces, _apart(between(done, len(text)), numbered=numbered)])


def _apart(text: str, *, numbered: bool) -> str:
    """A word that follows an entity's number must not run into it."""
    return " " * (numbered and text[:1].isalnum()) + _printable(text)


def _colour(entity: Entity) -> str:
    return _COLOURS[entity.id % len(_COLOURS)]


def _listed(mention: Mention, text: str) -> str:
    """A zero is told by the words that follow it."""
    following = _OPENING_WORDS.match(text, mention.start) if mention.is_zero else None
    return f"{ZERO} ({shortened(following[0])})" if following else quoted(mention)


def _chain(entity: Entity, document: Document, *, colour: bool) -> str:
    listed = []
    for at, mentions in groupby(entity.mentions[:MAX_LISTED], lambda mention: mention.message):
        first, *others = (_listed(mention, document.text) for mention in mentions)
        if document.messages:
            first = f"(outside) {first}" if at is None else f"({document.messages[at].noun} {at + 1}) {first}"
        listed += [first, *others]
    if (more := len(entity.mentions) - MAX_LISTED) > 0:
        listed.append(f"and {more:,} more")
    line = _printable(f"{entity.id + 1}. {' | '.join(listed)}")
    return f"{_colour(entity)}{line}{_RESET}" if colour else line


def _printable(text: str) -> str:
    lines = re.sub(r"\r\n?", "\n", text)
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), lines)


FORMAT = Format(
    "text", (".txt", ".text"), "plain text; written with its mentions marked, for people", read, write
)
COLOURED = Format("ansi", (".ans",), "text with a terminal's colours", None, partial(write, colour=True))
