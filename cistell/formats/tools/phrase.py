"""The French e-mail corpus's markup: `PHRASE` around markables, and an `ANA` for each anaphor.

In `ant`, `1-2` is a split antecedent, `1^2` a possessor and the thing's type, and `1|2` a choice that the annotator
could not make. Any other separator lists the earlier mentions of one chain.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import count, groupby

from cistell.document import Document
from cistell.formats.catalogue import LeftOut
from cistell.formats.source import Source
from cistell.formats.tools.inline import EXACT, flatten, marked_up, nestable, with_own
from cistell.formats.tools.markables import Annotation, Arrow, Markable, arrows
from cistell.formats.tools.markup import DECLARATION, Element, parse, tag
from cistell.formats.tools.relations import IDENTITY, SEMANTIC_TYPE, classify

UNCERTAIN = "uncertain"

# In a code such as PIS, the second letter is the relation.
_RELATIONS = {"I": IDENTITY, "A": "bridge", "S": "deixis", "P": "possession"}
_LETTERS = {type: letter for letter, type in _RELATIONS.items()} | {"split": "I", UNCERTAIN: "I"}
_SEPARATORS = {"split": "-", UNCERTAIN: "|"}


def read(source: Source) -> Iterator[Document]:
    top = parse(source)
    for position, thread in enumerate(list(top.find("thread")) or [top], 1):
        annotation = Annotation(source)
        text, placed = flatten(thread)
        for element, span, _ in placed:
            if element.tag == "phrase":
                annotation.add(element.get("id"), Markable(element.line, [span], (), element.without("id")))
        for element, _, _ in placed:
            if element.tag == "ana":
                _relate(annotation, element)
        id = thread.get("name") or (f"{source.stem}-{thread.get('id')}" if thread.get("id") else "")
        yield annotation.onto(Document(text, id or source.unnamed(position)))


def _kind(code: str) -> tuple[str, str | None]:
    if re.fullmatch("[A-Z]{3}", code) and code[1] in _RELATIONS:
        return _RELATIONS[code[1]], None
    return classify(code or IDENTITY)


def _relate(annotation: Annotation, element: Element) -> None:
    anaphor, ant, code, line = element.get("src"), element.get("ant"), element.get("type"), element.line
    if anaphor not in annotation.markables:
        raise annotation.source.error(line, f"src is {anaphor!r}, which is the id of no PHRASE. Correct it.")
    if code:
        annotation.markables[anaphor].attributes.setdefault("ana", code)
    if element.get("loc").lower() == "et":
        annotation.source.left_out["links to other threads"] += 1
        return
    type, subtype = _kind(code)
    subtype = element.get("subtype") or subtype
    for choice in ant.split("|"):
        owner, dual, thing = choice.partition("^")
        for part, relation in ((owner, "possession" if dual else type), (thing, SEMANTIC_TYPE)):
            groups = [
                found.split("-") for found in re.findall(r"\w+(?:-\w+)*", re.sub(r"\s*-\s*", "-", part))
            ]
            for ids in groups:
                annotation.relate((UNCERTAIN if "|" in ant else relation, subtype), anaphor, ids, line)
            # The listed mentions are one chain, whatever this anaphor is to it.
            chain = [ids[0] for ids in groups if len(ids) == 1]
            for id in chain[1:]:
                annotation.relate((IDENTITY, None), id, chain[:1], line)


def write(documents: Iterable[Document], left_out: LeftOut) -> Iterator[str]:
    yield f"{DECLARATION}<threads>\n"
    for number, document in enumerate(documents, 1):
        marked = nestable(document, left_out)
        described = [each.attributes for each in marked]
        codes = [attributes.pop("ana", "") for attributes in described]
        after, ids = [""] * len(marked), count(1)
        ordered = sorted(
            arrows(document, marked, left_out), key=lambda a: (a.anaphor, a.type, a.subtype or "")
        )
        for anaphor, own in groupby(ordered, lambda arrow: arrow.anaphor):
            form = "P" if marked[anaphor].mention.kind in ("pronoun", "zero") else "N"
            for type, subtype, ant in _antecedents(list(own)):
                code = type
                if type in _LETTERS and (type in _RELATIONS.values() or _SEPARATORS[type] in ant):
                    code = form + _LETTERS[type] + ("C" if type == "split" else "S")
                    code = codes[anaphor] if codes[anaphor][1:2] == code[1] else code
                link = {
                    "id": next(ids),
                    "loc": "I",
                    "thread": number,
                    "src": anaphor + 1,
                    "ant": ant,
                    "type": code,
                }
                link |= {"subtype": subtype} if subtype else {}
                after[anaphor] += tag("ANA", {key: str(value) for key, value in link.items()}, left_out, "/>")
        tags = [
            (
                tag("PHRASE", with_own({"id": str(i + 1)}, attributes, left_out), left_out),
                f"</PHRASE>{after[i]}",
            )
            for i, attributes in enumerate(described)
        ]
        opening = tag("thread", {"id": str(number), "name": document.id, **EXACT}, left_out)
        yield f"{opening}{marked_up(document.text, marked, tags, left_out)}</thread>\n"
    yield "</threads>\n"


def _antecedents(own: list[Arrow]) -> Iterator[tuple[str, str | None, str]]:
    """The type, subtype and `ant` of each ANA of one anaphor."""
    things = [arrow for arrow in own if arrow.type == SEMANTIC_TYPE and not arrow.subtype]
    owners = [arrow for arrow in own if arrow.type == "possession" and not arrow.subtype]
    if len(things) == len(owners) == 1:
        yield "possession", None, f"{owners[0].antecedent + 1}^{things[0].antecedent + 1}"
        own = [arrow for arrow in own if arrow not in (*things, *owners)]
    for (type, subtype), same in groupby(own, lambda arrow: (arrow.type, arrow.subtype)):
        ids = [str(arrow.antecedent + 1) for arrow in same]
        for ant in [_SEPARATORS[type].join(ids)] if type in _SEPARATORS else ids:
            yield type, subtype, ant
