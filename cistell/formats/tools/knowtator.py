"""Knowtator 2: stand-off annotations, and a graph of triples between them.

In CRAFT a chain is an annotation of its own, on the span of its first mention, with a triple to each member. An
apposition is one too, with triples to its head and its attribute.
"""

import re
from collections.abc import Iterator

from cistell.document import Document
from cistell.formats.source import Source
from cistell.formats.tools.markables import Annotation, Markable
from cistell.formats.tools.markup import Element, expect, parse
from cistell.formats.tools.relations import classify
from cistell.formats.tools.stand_off import Quotation, fitted_text

_UNTYPED = ("identity chain", "appos relation", "noun phrase")
_HEAD, _ATTRIBUTE = "appos head", "appos attributes"


def read(source: Source) -> Iterator[Document]:
    for element in expect(source, parse(source), "document"):
        annotation, quotations = Annotation(source), []
        for each in element.find("annotation"):
            label = next((kind.get("label", "id") for kind in each.find("class")), "")
            spans = [_quotation(source, span) for span in each.find("span")]
            if not spans:
                raise source.error(each.line, "this annotation has no span. Add one, or remove it.")
            attributes = {} if label.lower() in _UNTYPED else {"etype": label}
            annotation.add(each.get("id"), Markable(each.line, [q.parts[0] for q in spans], (), attributes))
            quotations += [quotation for quotation in spans if quotation.text]
        _relate(annotation, element)
        text = fitted_text(annotation, quotations, element.get("text-file"))
        yield annotation.onto(Document(text, element.get("id") or source.stem))


def _quotation(source: Source, span: Element) -> Quotation:
    if not all(re.fullmatch("[0-9]{1,12}", span.get(edge)) for edge in ("start", "end")):
        raise source.error(span.line, 'a span needs two offsets, as in start="0" end="49".')
    return Quotation([(int(span.get("start")), int(span.get("end")))], span.text, span.line)


def _relate(annotation: Annotation, document: Element) -> None:
    triples = []
    for graph in document.find("graph-space"):
        vertices = {vertex.get("id"): vertex.get("annotation") for vertex in graph.find("vertex")}
        for triple in graph.find("triple"):
            subject, object = (
                vertices.get(triple.get(end), triple.get(end)) for end in ("subject", "object")
            )
            triples.append((subject, re.split("[#/]", triple.get("property"))[-1], object, triple.line))
    heads = {subject: object for subject, name, object, _ in triples if name.lower() == _HEAD}
    for subject, name, object, line in triples:
        if name.lower() == _ATTRIBUTE:
            annotation.relate(("apposition", None), object, [heads.get(subject, subject)], line)
        elif name.lower() != _HEAD:
            annotation.relate(classify(name), heads.get(subject, subject), [heads.get(object, object)], line)
    linked = {id for relation in annotation.relations for id in (relation.anaphor, relation.antecedent)}
    for id, markable in list(annotation.markables.items()):
        is_expletive = markable.attributes.get("etype", "").lower().startswith("nonreferential")
        if id not in linked and (id in heads or is_expletive):
            del annotation.markables[id]
