"""Mentions and relations from the layers of a TSV file.

Chains come from a chain layer, from relations between spans (as in GUM), or from a feature that names them. Other span
layers only describe the mentions that they coincide with.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, zip_longest

from cistell.document import Document, Span
from cistell.formats.source import Source
from cistell.formats.tokens import with_tokens
from cistell.formats.tools.markables import Annotation, Markable
from cistell.formats.tools.relations import IDENTITY, classify
from cistell.formats.tools.webanno.table import Layer, Row, Table, unescape

_BUILT_IN = "de.tudarmstadt.ukp.dkpro.core.api."
_TYPES = ("entity", "value", "referencetype", "entitytype")
_CHAINS = re.compile(r"(coref|chain|cluster)_?(id|chain|set)?|entity_?id", re.IGNORECASE)
_ITEM = re.compile(r"(?:\\.|[^|])+")
_NUMBERED = re.compile(r"((?:\\.|[^\\])*?)(?:\[(\d+)(?:_(\d+))?\])?")
_ARC = re.compile(r"(.*)->(\d+)-(\d{1,9})")

Spans = dict[str, Markable]


def read(source: Source) -> Iterator[Document]:
    table, annotation = Table(source), Annotation(source)
    own = [layer for layer in table.layers if not layer.name.startswith(_BUILT_IN) or ".ner." in layer.name]
    relations = [layer for layer in own if layer.sort == "RL"]
    bases = {layer.features[-1].removeprefix("BT_") for layer in relations}
    for layer in table.layers:
        if layer.sort == "CH":
            _add_chains(annotation, layer, table.rows)
    others = bool(bases or annotation.markables)
    ids: dict[str, str] = {}
    for layer in own:
        if layer.sort == "SP":
            ids |= _add_spans(annotation, _spans(layer, table.rows), layer.name in bases or not others)
    for layer in relations:
        _add_relations(annotation, layer, table.rows, ids)
    document = annotation.onto(table.document())
    # Offsets say more than tokens can where a mention is empty or a part of a word.
    changes: Counter[str] = Counter()
    aligned = with_tokens(document, changes)
    fits = not changes.total() and all(mention.words for mention in aligned.mentions)
    yield aligned if fits else replace(document, tokens=None, sentences=())


def _items(cell: str) -> list[tuple[str, str, str]]:
    """Each of the stacked values, with the one or two numbers in its brackets."""
    found = (_NUMBERED.fullmatch(item) for item in _ITEM.findall(cell) if item != "_")
    return [("" if f[1] == "*" else unescape(f[1]), f[2] or "", f[3] or "") for f in found if f]


def _extend(spans: Spans, id: str, row: Row) -> Markable:
    markable = spans.setdefault(id, Markable(row.line, [row.span]))
    markable.parts = [(markable.parts[0][0], row.span[1])]
    return markable


def _add_chains(annotation: Annotation, layer: Layer, rows: list[Row]) -> None:
    spans: Spans = {}
    chains: dict[str, dict[int, tuple[str, str]]] = {}
    for row in rows:
        cells = row.cells[layer.column : layer.column + len(layer.features)]
        if set(cells) == {"_"}:
            continue
        arcs = next((cell for cell in cells if re.search(r"(?<!\\)->", cell)), "")
        types = _items(next((cell for cell in cells if cell != arcs), "_"))
        for arc, (type, *_) in zip_longest(_ITEM.findall(arcs), types, fillvalue=("",)):
            if not (isinstance(arc, str) and (found := _ARC.fullmatch(arc))):
                raise annotation.source.error(
                    row.line, "cannot read this link of a chain. Write it as *->1-2."
                )
            id = f"{layer.name} {found[2]}-{found[3]}"
            _extend(spans, id, row).attributes["etype"] = type
            chains.setdefault(found[2], {})[int(found[3])] = id, unescape(found[1])
    for id, markable in spans.items():
        annotation.add(id, markable)
    for chain in chains.values():
        for (antecedent, label), (anaphor, _) in pairwise(chain[place] for place in sorted(chain)):
            annotation.relate(classify(label, IDENTITY), anaphor, [antecedent], spans[anaphor].line)


def _spans(layer: Layer, rows: list[Row]) -> Spans:
    spans: Spans = {}
    for row in rows:
        for column, feature in enumerate(layer.features, layer.column):
            # A slot has two columns, for roles and for their targets.
            if feature.startswith("ROLE_") or "." in feature or row.cells[column] == "_":
                continue
            for value, number, _ in _items(row.cells[column]):
                markable = _extend(spans, f"{layer.name} {number or row.id}", row)
                if value and _CHAINS.fullmatch(feature):
                    markable.chain = value
                elif value:
                    markable.attributes["etype" if feature.lower() in _TYPES else feature] = value
    return spans


def _add_spans(annotation: Annotation, spans: Spans, are_mentions: bool) -> dict[str, str]:
    """Give the id that each span has among the markables. One that another layer has marked too is the same."""
    earlier: dict[Span, list[str]] = {}
    for id, markable in reversed(annotation.markables.items()):
        earlier.setdefault(markable.parts[0], []).append(id)
    ids: dict[str, str] = {}
    for id, markable in spans.items():
        if twins := earlier.get(markable.parts[0]):
            twin = annotation.markables[ids.setdefault(id, twins.pop())]
            twin.attributes |= markable.attributes
            twin.chain = twin.chain or markable.chain
        elif are_mentions or markable.chain:
            ids[id] = annotation.add(id, markable)
    return ids


def _add_relations(annotation: Annotation, layer: Layer, rows: list[Row], ids: dict[str, str]) -> None:
    """A relation stands on its target's line, and gives its source's token, then the numbers of both spans."""
    base, column = layer.features[-1].removeprefix("BT_"), layer.column + len(layer.features) - 1
    subjects: dict[str, str] = {}
    found = []
    for row in rows:
        labels = _items(row.cells[layer.column]) if column > layer.column else []
        for i, (token, source, target) in enumerate(_items(row.cells[column])):
            ends = [
                f"{base} {number if number.strip('0') else at}"
                for number, at in ((source, token), (target, row.id))
            ]
            if not all(end in ids for end in ends):
                problem = f"the relation from {token} has no span at one end. Correct it, or remove it."
                raise annotation.source.error(row.line, problem)
            label = (labels[i][0] if i < len(labels) else "") or layer.name.rpartition(".")[2]
            found.append((label, ids[ends[0]], ids[ends[1]], row.line))
            if label == "pred":
                subjects[ids[ends[0]]] = subjects.get(ids[ends[1]], ids[ends[1]])
    for label, anaphor, antecedent, line in found:
        # GUM counts an appositive as coreferent, and runs a chain on from its predicate. That stands for the subject.
        kind = (IDENTITY, None) if label == "appos" else classify(label)
        if kind[0] == IDENTITY:
            annotation.markables[anaphor].attributes.setdefault("link", label)
        annotation.relate(kind, anaphor, [subjects.get(antecedent, antecedent)], line)
