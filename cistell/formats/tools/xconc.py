"""XConc's XML, as the HANAPIN corpus uses it: `term`, `cons` and `ref`, linked by `idref`.

Its types name the form of an anaphor, and the corpus's chains run through all of them, appositives included.
A predicate nominative is a typed link here, as in every other format.
"""

from collections.abc import Iterator

from cistell.document import Document
from cistell.formats.source import Source
from cistell.formats.tools.inline import flatten
from cistell.formats.tools.markables import Annotation, Markable
from cistell.formats.tools.markup import parse
from cistell.formats.tools.relations import IDENTITY, classify


def read(source: Source) -> Iterator[Document]:
    annotation = Annotation(source)
    text, placed = flatten(parse(source))
    for element, span, _ in placed:
        if element.tag in ("term", "cons", "ref"):
            pointers = [name for name in element.attributes if name.startswith("idref")]
            attributes = element.without("id", "sem", *pointers) | {"etype": element.get("sem")}
            id = annotation.add(element.get("id"), Markable(element.line, [span], (), attributes))
            type, subtype = classify(element.get("type").replace(":", " "), IDENTITY)
            antecedents = " ".join(map(element.get, pointers)).replace(",", " ").split()
            annotation.relate(
                (IDENTITY if type == "apposition" else type, subtype), id, antecedents, element.line
            )
    yield annotation.onto(Document(text, source.stem))
