"""MATE, as the CESS-ECE corpus uses it: `de`, `clit` and `seg` around markables, and a `link` for each relation.

The entities of the `universe` (where and when the text was written) are not in the text. They become its metadata,
and one that a link points to also becomes an entity with one empty mention at the start.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from cistell.document import Document
from cistell.formats.catalogue import LeftOut
from cistell.formats.source import Source
from cistell.formats.tools.inline import EXACT, Placed, flatten, marked_up, nestable, with_own
from cistell.formats.tools.markables import Annotation, Markable, arrows
from cistell.formats.tools.markup import DECLARATION, Element, escaped, parse, tag
from cistell.formats.tools.mate_types import NAMED, automatic
from cistell.formats.tools.relations import IDENTITY, SEMANTIC_TYPE, classify

MARKABLES = ("de", "clit", "seg")
UNIVERSE = ("location", "date")

_LINKS = {IDENTITY: "ident", "deixis": "dx", "possession": "poss", "bridge": "bridg", "predication": "pred"}
_ANAPHOR = ("href", "de", "source", "src", "current", "anaphor")


def read(source: Source) -> Iterator[Document]:
    top = parse(source)
    texts = [each for each in top.find("text", "document", "doc", "article") if "id" in each.attributes]
    for position, element in enumerate(texts if len(texts) > 1 or _are_ours(texts) else [top], 1):
        id = (texts[position - 1].get("id") if texts else "") or source.unnamed(position)
        yield _document(element, id, Annotation(source))


def _are_ours(texts: Sequence[Element]) -> bool:
    return bool(texts) and EXACT.items() <= texts[0].attributes.items()


def _local(element: Element) -> str:
    return element.tag.rpartition(":")[2]


def _document(top: Element, id: str, annotation: Annotation) -> Document:
    text, placed = flatten(top, [prefix + name for prefix in ("", "coref:") for name in ("universe", "link")])
    ids: dict[Element, str] = {}
    for element, span, _ in placed:
        if (name := _local(element)) in MARKABLES:
            attributes = element.without("id") | ({} if name == "de" else {"element": name})
            if attributes.get("type2", "").startswith("NE"):
                named = NAMED.get(attributes["type2"][3:].lower(), "")
                attributes = {"kind": "name", "etype": named} | attributes
            ids[element] = annotation.add(element.get("id"), Markable(element.line, [span], (), attributes))
    _relate(annotation, placed, ids)
    anchors, meta = {relation.antecedent for relation in annotation.relations}, {}
    for element in (each.element for each in placed if _local(each.element) == "ue"):
        type, value = element.get("type") or "universe", " ".join(element.text.split())
        meta[type] = value
        if element.get("id") in anchors:
            attributes = {"element": "ue", "type": type, "value": value}
            annotation.add(element.get("id"), Markable(element.line, [(0, 0)], (), attributes))
    return annotation.onto(Document(text, id, meta=meta))


def _relate(annotation: Annotation, placed: Sequence[Placed], ids: dict[Element, str]) -> None:
    """A link names its anaphor; or else it stands inside that, or right after it."""
    latest = None
    for element, (at, _), parent in placed:
        if element in ids:
            latest = ids[element]
        elif _local(element) == "link" or element.tag.startswith("sem"):
            anchors = [element.get("anchor"), *(a.get("href", "antecedent", "id") for a in element.children)]
            if not (antecedents := _ids(" ".join(anchors))):
                if _local(element) != "link":
                    continue
                raise annotation.source.error(
                    element.line, 'this link has no anchor. Add one: anchor="de_1".'
                )
            named = _ids(element.get(*_ANAPHOR)) or [
                i for i in [element.get("id")] if i in annotation.markables
            ]
            if named:
                anaphor = named[0]
            elif parent in ids and not (latest and _is_just_before(annotation, latest, at, ids[parent])):
                anaphor = ids[parent]
            elif latest:
                anaphor = latest
            else:
                raise annotation.source.error(element.line, 'name the anaphor of this link: href="de_2".')
            type, subtype = classify(
                SEMANTIC_TYPE if element.tag[:3] == "sem" else element.get("type") or "ident"
            )
            annotation.relate((type, element.get("subtype") or subtype), anaphor, antecedents, element.line)


def _is_just_before(annotation: Annotation, inner: str, at: int, outer: str) -> bool:
    """Whether a link follows a nested markable. At the very end of the outer one, it is the outer one's."""
    return annotation.markables[inner].parts[0][1] == at < annotation.markables[outer].parts[0][1] - 1


def _ids(value: str) -> list[str]:
    """`de_1`, or MATE's own `coref.xml#id(de_1)`."""
    return [
        each.rpartition("#")[2].removeprefix("id(").rstrip(")") for each in re.findall(r"[^\s,;]+", value)
    ]


def write(documents: Iterable[Document], left_out: LeftOut) -> Iterator[str]:
    yield f"{DECLARATION}<mate>\n"
    for document in documents:
        yield _text(document, left_out)
    yield "</mate>\n"


def _text(document: Document, left_out: LeftOut) -> str:
    marked = nestable(document, left_out)
    relations = list(arrows(document, marked, left_out))
    described = [automatic(document, marked, i) | each.attributes for i, each in enumerate(marked)]
    names = [attributes.pop("element", "de") for attributes in described]
    names = [name if name in (*MARKABLES, "ue") else "de" for name in names]
    ids = [f"{name}_{i}" for i, name in enumerate(names)]
    universe = {
        ids[i]: (a.get("type", ""), a.get("value", "")) for i, a in enumerate(described) if names[i] == "ue"
    }
    for type in UNIVERSE:
        if type in document.meta and (type, document.meta[type]) not in universe.values():
            universe[f"ue_{type}"] = type, document.meta[type]
    entries = "".join(
        tag("ue", {"type": type, "id": id}, left_out) + f"{escaped(value, left_out)}</ue>"
        for id, (type, value) in universe.items()
    )
    links: list[list[str]] = [[] for _ in marked]
    for anaphor, antecedent, type, subtype in relations:
        link = {"href": ids[anaphor], "type": _LINKS.get(type, type), "anchor": ids[antecedent]}
        links[anaphor].append(tag("link", link | ({"subtype": subtype} if subtype else {}), left_out, "/>"))
    tags = [
        ("", "".join(after))
        if name == "ue"
        else (tag(name, with_own({"id": id}, attributes, left_out), left_out), f"</{name}>{''.join(after)}")
        for name, id, attributes, after in zip(names, ids, described, links, strict=True)
    ]
    opening = tag("text", {"id": document.id, **EXACT}, left_out) + (
        entries and f"<universe>{entries}</universe>"
    )
    return f"{opening}{marked_up(document.text, marked, tags, left_out)}</text>\n"
