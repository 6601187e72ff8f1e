"""MUC-6 and MUC-7: newswire SGML with `<COREF ID="2" REF="1" TYPE="IDENT" MIN="head">` around markables."""

import re
from collections.abc import Iterator

from cistell.document import Document, Span
from cistell.formats.source import Source
from cistell.formats.tools.inline import flatten
from cistell.formats.tools.markables import Annotation, Markable
from cistell.formats.tools.markup import escaped, parse, tag
from cistell.formats.tools.relations import classify

_NUMBERS = ("docno", "docid")
_KEPT = ("doc", "coref", *_NUMBERS)
_MARKUP = re.compile(
    r"""(?P<unseen><!--(?:(?!<!--).)*?-->|<[!?][^<>]*>)|<(?P<closes>/?)(?P<name>[A-Za-z][\w.-]*+)"""
    r"""(?P<attributes>(?:\s+[\w.-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'<>]+))*+)\s*/?>"""
    r"|(?P<entity>&(?:amp|lt|gt|quot|apos|#\d{2,5});)|[&<>\x00-\x08\x0b\x0c\x0e-\x1f]",
    re.IGNORECASE | re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""([\w.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))""")
_ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&apos;": "'"}


def read(source: Source) -> Iterator[Document]:
    top = parse(source, _as_xml(source))
    for position, doc in enumerate(list(top.find("doc")) or [top], 1):
        annotation = Annotation(source)
        text, placed = flatten(doc, _NUMBERS)
        for element, span, _ in placed:
            if element.tag == "coref":
                attributes = element.without("id", "ref", "type")
                head = _head(text, span, element.get("min"))
                id = annotation.add(
                    element.get("id"), Markable(element.line, [span], (), attributes, head=head)
                )
                kind = classify(element.get("type") or "IDENT")
                annotation.relate(kind, id, element.get("ref").split(), element.line)
        number = next((element.text.strip() for element in doc.find(*_NUMBERS)), "")
        yield annotation.onto(Document(text, number or source.unnamed(position)))


def _as_xml(source: Source) -> str:
    """SGML leaves tags open and ampersands bare. Every line stays where it is."""
    text = source.text()

    def rewritten(found: re.Match[str]) -> str:
        lines, name = "\n" * found[0].count("\n"), (found["name"] or "").lower()
        if found["entity"]:
            return found[0].lower()
        if not name and not found["unseen"]:
            if text[found.start() : found.start() + 7].lower().split() in (["<coref"], ["</coref"]):
                line = text.count("\n", 0, found.start()) + 1
                raise source.error(line, 'cannot read this tag. Write it as in <COREF ID="2" REF="1">.')
            return escaped(found[0], source.left_out)
        if name not in _KEPT:
            return f"<{name if name in ('p', 's') else 's' if name else 'other'}{lines}/>"
        if found["closes"]:
            return f"</{name}{lines}>"
        values = {key: _unescaped("".join(value)) for key, *value in _ATTRIBUTE.findall(found["attributes"])}
        return tag(name, values, source.left_out, f"{lines}>")

    return _MARKUP.sub(rewritten, text)


def _unescaped(value: str) -> str:
    return re.sub(r"&\w+;", lambda found: _ENTITIES.get(found[0].lower(), found[0]), value)


def _head(text: str, span: Span, minimum: str) -> Span | None:
    """Where the first of the alternatives in MIN stands as whole words."""
    words = r"\s+".join(map(re.escape, minimum.partition("|")[0].split()))
    found = re.search(rf"(?<!\w){words}(?!\w)", text[span[0] : span[1]]) if words else None
    return (span[0] + found.start(), span[0] + found.end()) if found else None
