"""XML as a tree whose elements know their lines. No entity is ever expanded, and no other file opened."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NoReturn
from xml.parsers import expat

from cistell.formats.catalogue import LeftOut
from cistell.formats.chains import MAX_DEPTH
from cistell.formats.source import MAX_BYTES, Source

MAX_NESTING = MAX_DEPTH + 50
DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'

_TOP = "cistell-top"
_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["'](?!utf)([\w.-]+)""", re.IGNORECASE)
_PROLOG = re.compile(r"(?>\s*(?:<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>))*+", re.DOTALL)
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_IN_TEXT = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"})
_IN_VALUE = _IN_TEXT | str.maketrans({'"': "&quot;", "\n": "&#10;", "\t": "&#9;"})


@dataclass(slots=True, eq=False)
class Element:
    """Its tag and the names of its attributes are in lower case."""

    tag: str
    attributes: dict[str, str]
    line: int
    content: list["Element | str"] = field(default_factory=list)
    comment: str = ""  # the one that follows it

    def get(self, *names: str) -> str:
        return next(filter(None, map(self.attributes.get, names)), "")

    def without(self, *names: str) -> dict[str, str]:
        return {name: value for name, value in self.attributes.items() if name not in names}

    @property
    def children(self) -> list["Element"]:
        return [item for item in self.content if isinstance(item, Element)]

    @property
    def text(self) -> str:
        return "".join([item if isinstance(item, str) else item.text for item in self.content])

    def find(self, *tags: str) -> Iterator["Element"]:
        """The outermost elements below it that have one of these tags, in order."""
        for child in self.children:
            yield from [child] if child.tag in tags else child.find(*tags)


def parse(source: Source, text: str | None = None) -> Element:
    """An element around all that the file holds, so that a fragment with no root is read too."""
    text = _decoded(source) if text is None else text
    parser = expat.ParserCreate("utf-8")
    parser.buffer_text = True
    stack = [Element("", {}, 1)]
    latest = stack[0]

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(stack) > MAX_NESTING:
            problem = f"elements nest more than {MAX_NESTING} deep. Look for one that is never closed."
            raise source.error(line(), problem)
        element = Element(tag.lower(), {name.lower(): value for name, value in attributes.items()}, line())
        stack[-1].content.append(element)
        stack.append(element)

    def end(tag: str) -> None:
        nonlocal latest
        latest = stack.pop()

    def comment(content: str) -> None:
        latest.comment = content

    def refuse(name: str, *_: object) -> NoReturn:
        problem = (
            f"the XML entity {name!r} is not expanded. Write its characters, and remove any declaration."
        )
        raise source.error(line(), problem)

    def line() -> int:
        return parser.CurrentLineNumber + skipped

    parser.StartElementHandler, parser.EndElementHandler, parser.CommentHandler = start, end, comment
    parser.CharacterDataHandler = lambda data: stack[-1].content.append(data)
    stripped = text.lstrip() if text.lstrip().startswith("<?xml") else text
    prolog = len(text) - len(stripped) + len(next(_PROLOG.finditer(stripped))[0])
    if declared := re.search(r"<!ENTITY\s+(?:%\s+)?(\S+)", text[:prolog]):
        skipped = text.count("\n", 0, declared.start())
        refuse(declared[1])
    # The parser never sees the document type, so any entity but XML's own five is unknown to it.
    skipped = text.count("\n", 0, prolog)
    try:
        parser.Parse(f"<{_TOP}>{text[prolog:]}</{_TOP}>", True)
    except expat.ExpatError as error:
        raise source.error(error.lineno + skipped, _problem(error, stack[-1])) from None
    return stack[0].children[0]


def _problem(error: expat.ExpatError, inside: Element) -> str:
    fault = expat.ErrorString(error.code)
    if fault == expat.errors.XML_ERROR_UNDEFINED_ENTITY:
        return "an XML entity here is not expanded. Write its characters, or &amp; for an ampersand."
    if fault == expat.errors.XML_ERROR_TAG_MISMATCH and inside.tag != _TOP:
        return f"the <{inside.tag}> of line {inside.line} is not closed. Add its end tag."
    return f"this is not well-formed XML ({fault}). Check the tags and quotation marks, and write & as &amp;."


def _decoded(source: Source) -> str:
    data = source.data()
    if source.encoding is None and len(data) <= MAX_BYTES and (declared := _ENCODING.match(data)):
        try:
            return data.decode(name := declared[1].decode())
        except (LookupError, ValueError):
            problem = f"the text is not in {name}, as this line says. Name its encoding with --encoding."
            raise source.error(1, problem) from None
    return source.decode(data, 1)


def expect(source: Source, top: Element, *tags: str) -> list[Element]:
    """Those elements, without which the file is not of the format."""
    if found := list(top.find(*tags)):
        return found
    raise source.error(1, f"there is no <{tags[0]}> in it. If this is another format, name it with --from.")


def escaped(text: str, left_out: LeftOut, table: Mapping[int, str] = _IN_TEXT) -> str:
    text, count = _ILLEGAL.subn(" ", text)
    left_out["control characters, which XML forbids"] += count
    return text.translate(table)


def tag(name: str, attributes: Mapping[str, str], left_out: LeftOut, end: str = ">") -> str:
    """An opening tag. Of attributes whose names come out the same, the first is kept."""
    written: dict[str, str] = {}
    for key, value in attributes.items():
        safe = key if key == "xml:space" else re.sub(r"^(?=[\d.-]|$|xml)|[^A-Za-z0-9_.-]", "_", key)
        written.setdefault(safe.lower(), f' {safe}="{escaped(value, left_out, _IN_VALUE)}"')
    left_out["attributes whose names the format uses otherwise"] += len(attributes) - len(written)
    return f"<{name}{''.join(written.values())}{end}"
