"""gann's XML, of the C-3 corpus: typed entities whose mentions are ranges of a text beside the file.

What gann says of an entity becomes attributes of its mentions. A mention with several heads has the first as its head,
and all of them, counted from its own start, in the attribute `heads`.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import count

from cistell.document import Document, Span
from cistell.formats.catalogue import LeftOut
from cistell.formats.source import Source
from cistell.formats.tools.inline import with_own
from cistell.formats.tools.markables import Annotation, Markable, Marked, continuous
from cistell.formats.tools.markup import DECLARATION, Element, expect, parse, tag
from cistell.formats.tools.stand_off import Quotation, fitted_text

_KINDS = {"NAM": "name", "NOM": "nominal", "BAR": "nominal", "PRO": "pronoun", "WHQ": "pronoun"}
_TYPES = {"name": "NAM", "nominal": "NOM", "pronoun": "PRO", "zero": "PRO"}
_OF_ENTITY = {"class": "class", "comment": "entity-comment", "annotator": "entity-annotator"}
_OF_MENTION = {"type": "", "role": "N/A", "metonymic": "false", "comment": "", "annotator": ""}
_RANGE = r"(\d{1,12})\s*\.\.\s*(\d{1,12})"


def read(source: Source) -> Iterator[Document]:
    annotation, quotations = Annotation(source), []
    entities = [entity for root in expect(source, parse(source), "gann") for entity in root.find("entity")]
    for number, entity in enumerate(entities):
        type, _, subtype = entity.get("type").removeprefix("/Any").strip("/").partition("/")
        shared = {"etype": type, "subtype": subtype} | {
            ours: entity.get(name) for name, ours in _OF_ENTITY.items()
        }
        for element in entity.find("mention"):
            parts, heads = _ranges(source, element, "span"), _ranges(source, element, "head")
            if not parts:
                raise source.error(element.line, 'this mention has no span. Add one: span="497..510".')
            attributes = (
                {"kind": _KINDS.get(element.get("type"), "")} | shared | element.without("id", "span", "head")
            )
            if len(heads) > 1:
                attributes["heads"] = _written([(a - parts[0][0], b - parts[0][0]) for a, b in heads])
            said = {
                key: value for key, value in attributes.items() if value not in ("", _OF_MENTION.get(key))
            }
            chain = entity.get("id") or f"entity{number}"
            annotation.add(None, Markable(element.line, parts, (), said, chain, heads[0] if heads else None))
            if quoted := re.match(r'\s*text="(.*)"\s+head="', element.comment, re.DOTALL):
                quotations.append(Quotation(parts, quoted[1], element.line))
    yield annotation.onto(Document(fitted_text(annotation, quotations), source.stem))


def _ranges(source: Source, element: Element, name: str) -> list[Span]:
    value = element.get(name)
    if re.sub(_RANGE, "", value).strip(", \t"):
        raise source.error(element.line, f'cannot read {name}="{value[:40]}". Write a range as 497..510.')
    return [(int(start), int(end)) for start, end in re.findall(_RANGE, value)]


def _written(ranges: Iterable[Span]) -> str:
    return ",".join(f"{start}..{end}" for start, end in ranges)


def write(documents: Iterable[Document], left_out: LeftOut) -> Iterator[str]:
    for document in documents:
        left_out.update(f"{link.type} links" for link in document.links)
        chains: dict[int, list[Marked]] = {}
        for each in continuous(document, left_out, heads=True):
            chains.setdefault(each.entity.id, []).append(each)
        lines, ids = [f"{DECLARATION}<gann>"], count(1)
        for number, chain in enumerate(chains.values(), 1):
            said = chain[0].attributes
            path = "/".join(
                filter(None, ["/Any", chain[0].entity.type, chain[0].entity.type and said.get("subtype")])
            )
            own = {"id": str(number), "type": path} | {
                name: said.get(ours, "") for name, ours in _OF_ENTITY.items()
            }
            lines.append(tag("entity", own, left_out))
            lines += [f"  {_mention(document.text, each, next(ids), left_out)}" for each in chain]
            lines.append("</entity>")
        yield "\n".join([*lines, "</gann>\n"])


def _mention(text: str, marked: Marked, id: int, left_out: LeftOut) -> str:
    mention = marked.mention
    attributes = {k: v for k, v in mention.attributes if k not in ("subtype", *_OF_ENTITY.values())}
    relative = re.findall(_RANGE, attributes.pop("heads", ""))
    heads = [(mention.start + int(a), mention.start + int(b)) for a, b in relative]
    heads = heads or ([mention.head] if mention.head else [])
    own = {"id": str(id), "span": _written(mention.parts), "head": _written(heads)}
    usual = _OF_MENTION | {"type": _TYPES.get(mention.kind or "", "")}
    comment = f'text="{mention.text}" head="{", ".join(text[a:b] for a, b in heads)}"'
    comment = " ".join(comment.split())
    is_safe = comment.isprintable() and "--" not in comment and comment.count('"') == 4
    element = tag("mention", with_own(own, usual | attributes, left_out), left_out, "/>")
    return f"{element} <!-- {comment} -->" if is_safe else element
