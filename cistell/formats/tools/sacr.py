"""SACR: `{chain:property="value" the words}` in plain text, with lines of metadata that start with `#`."""

import re
from collections.abc import Iterator

from cistell.document import Document
from cistell.formats.chains import MAX_DEPTH
from cistell.formats.source import Source, unix_lines
from cistell.formats.tools.markables import Annotation, Markable

_PROPERTY = r'([\w-]+)=(?:"([^"\n]*)"|([^\s,"{}]*))'
_MARK = re.compile(rf"\{{(?P<chain>[^\s:{{}}]+)(?::(?P<properties>(?:{_PROPERTY},?)*+))?\s|[{{}}]")
_META = re.compile(r"#\s*([\w-]+)\s*:\s*(.*)")


def read(source: Source) -> Iterator[Document]:
    annotation = Annotation(source)
    pieces: list[str] = []
    unclosed: list[tuple[int, Markable]] = []
    meta, length = {}, 0
    for number, line in enumerate(unix_lines(source.text()).split("\n"), 1):
        if line.startswith("#"):
            if (found := _META.match(line)) and found[1] not in ("COLOR", "TOKENIZATION-TYPE"):
                meta[found[1]] = found[2].strip()
            continue
        line, done = f"{line}\n" if length or line.strip() else "", 0
        for mark in _MARK.finditer(line):
            pieces.append(line[done : mark.start()])
            length, done = length + len(pieces[-1]), mark.end()
            if mark["chain"] and len(unclosed) < MAX_DEPTH:
                properties = _properties(mark["properties"] or "")
                unclosed.append((length, Markable(number, attributes=properties, chain=mark["chain"])))
            elif mark[0] == "}" and unclosed:
                start, markable = unclosed.pop()
                markable.parts = [(start, length)]
                annotation.add(None, markable)
            else:
                raise source.error(number, _problem(mark))
        pieces.append(line[done:])
        length += len(pieces[-1])
    if unclosed:
        markable = unclosed[0][1]
        raise source.error(markable.line, f"this mention of {markable.chain} is never closed. Add its }}.")
    text = "".join(pieces)
    text = text[: max([len(text.rstrip()), *(m.parts[0][1] for m in annotation.markables.values())])]
    yield annotation.onto(Document(text, meta.pop("textid", source.stem), meta=meta))


def _properties(written: str) -> dict[str, str]:
    properties = {name: quoted or bare for name, quoted, bare in re.findall(_PROPERTY, written)}
    # A value starts with the key that picks it in the tool, as in "p PER".
    return properties | ({"etype": properties.pop("EN").rpartition(" ")[2]} if "EN" in properties else {})


def _problem(mark: re.Match[str]) -> str:
    if mark["chain"]:
        return f"mentions nest more than {MAX_DEPTH} deep. Look for unclosed mentions."
    if mark[0] == "}":
        return "this } closes a mention that is not open. Open it, or remove the brace."
    return 'cannot read what follows {. Write a mention as {chain:property="value" its words}.'
