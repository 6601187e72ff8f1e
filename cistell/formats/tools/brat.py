"""brat's stand-off format: a line for each span, relation and attribute, beside the plain text.

Chains are relations, or LitBank's labels such as `Anne-8`. LitBank marks each span a second time for its class.
"""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from urllib.parse import unquote

from cistell.document import Document, Span
from cistell.errors import CistellWarning
from cistell.formats.catalogue import LeftOut
from cistell.formats.source import Source, unix_lines
from cistell.formats.tools.markables import Annotation, Markable, arrows, in_order
from cistell.formats.tools.relations import IDENTITY, USUAL, classify
from cistell.formats.tools.stand_off import Quotation, fitted_text

UNTYPED, COREFERENCE = "Mention", "Coreference"

_LINES = {
    "T": (r"(\S+)\s+(\d{1,12} \d{1,12}(?: ?; ?\d{1,12} \d{1,12})*)(?:\s(.*))?", "T1<tab>Person 0 4<tab>Dora"),
    "R": (r"(\S+)\s+([^\s:]+):(\S+)\s+([^\s:]+):(\S+)(?:\t.*)?", "R1<tab>Coreference Arg1:T2 Arg2:T1"),
    "*": (r"(\S+)((?:\s+\S+){2,})", "*<tab>Coreference T1 T2 T3"),
    "A": (r"(\S+)\s+(\S+)(?:\s+(.*))?", "A1<tab>Number T1 plural"),
    "#": (r"(\S+)\s+(\S+)(?:\s+(.*))?|.*", "#1<tab>AnnotatorNotes T1<tab>a note"),
    "N": (r"(\S+)\s+(\S+)\s+(\S+).*", "N1<tab>Reference T1 Wikidata:Q1<tab>a name"),
    "E": (r"[^\s:]+:(\S+).*", "E1<tab>Meeting:T3 Agent:T1"),
}
_CHAIN = re.compile(r".+-\d+")
_LITBANK_KINDS = {"PROP": "name", "NOM": "nominal", "PRON": "pronoun"}
_LINE = re.compile(r"\S(?:[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]*\S)?")

Line = tuple[int, str, tuple[str, ...]]  # its number, its id and its fields


def read(source: Source) -> Iterator[Document]:
    lines = _parse(source)
    events = {name for _, id, (trigger,) in lines["E"] for name in (id, trigger)}
    source.left_out["events"] += len(lines["E"])
    annotation, quotations = Annotation(source), []
    for number, id, (label, offsets, quoted) in lines["T"]:
        if id not in events:
            parts = [(int(start), int(end)) for start, end in re.findall(r"(\d+) (\d+)", offsets)]
            annotation.add(id, _labelled(Markable(number, parts), label))
            quotations += [Quotation(parts, quoted, number)] if quoted else []
    _join_twins(annotation)
    _relate(annotation, lines, events)
    others = events | {id for _, id, _ in lines["R"]}
    for key in "AN#":
        for number, _, (name, target, value) in lines[key]:
            if target in annotation.markables:
                name = "comment" if name == "AnnotatorNotes" else name
                annotation.markables[target].attributes[name] = unquote(value) if key == "A" else value
            elif key != "#" and target not in others:
                raise source.error(number, f"there is no span {target!r}. Correct this line, or remove it.")
    document = annotation.onto(Document(fitted_text(annotation, quotations), source.stem))
    unknown = sorted({link.type for link in document.links} - {*USUAL})
    if unknown and all(len(entity.mentions) == 1 for entity in document.entities):
        message = (
            f"The relation {unknown[0]!r} makes no chains. If it means identity, rename it {COREFERENCE}."
        )
        warnings.warn(message, CistellWarning, stacklevel=2)
    yield document


def _parse(source: Source) -> dict[str, list[Line]]:
    lines: dict[str, list[Line]] = {key: [] for key in _LINES}
    for number, line in enumerate(unix_lines(source.text()).split("\n"), 1):
        if line.strip():
            id, rest = [*line.strip().split(None, 1), ""][:2]
            key = "A" if id[0] == "M" else id[0]
            pattern, example = _LINES.get(key, _LINES["T"])
            if key not in _LINES or not (found := re.fullmatch(pattern, rest)):
                raise source.error(number, f"cannot read this as brat's annotation. Write it as in {example}")
            lines[key].append((number, id, found.groups("")))
    return lines


def _labelled(markable: Markable, label: str) -> Markable:
    prefix, _, rest = label.partition("_")
    if _CHAIN.fullmatch(label):
        markable.chain = label
    elif prefix in _LITBANK_KINDS and rest:
        markable.attributes = {"etype": rest, "kind": _LITBANK_KINDS[prefix]}
    elif label != UNTYPED:
        markable.attributes = {"etype": label}
    return markable


def _join_twins(annotation: Annotation) -> None:
    """A span with a class takes the chain that the same span is labelled with."""
    chains = {tuple(m.parts): m.chain for m in annotation.markables.values() if m.chain}
    for markable in annotation.markables.values():
        markable.chain = markable.chain or chains.get(tuple(markable.parts))


def _relate(annotation: Annotation, lines: dict[str, list[Line]], events: set[str]) -> None:
    pairs = [
        (number, name, *((other, one) if role.lower() in ("arg2", "antecedent") else (one, other)))
        for number, _, (name, role, one, _, other) in lines["R"]
    ]
    for number, _, (name, members) in lines["*"]:
        first, *rest = members.split()
        pairs += [(number, name, member, first) for member in rest]
    for number, name, anaphor, antecedent in pairs:
        if anaphor not in events and antecedent not in events:
            annotation.relate(classify(name), anaphor, [antecedent], number)


def write(documents: Iterable[Document], left_out: LeftOut) -> Iterator[str]:
    for document in documents:
        marked = in_order(document, left_out)
        lines, numbers = [], count(1)
        for number, each in enumerate(marked, 1):
            attributes = each.attributes
            label = re.sub(r"-(?=\d+$)", "_", _name(attributes.pop("etype", UNTYPED)))
            pieces = _fragments(document.text, each.mention.parts)
            offsets = ";".join(f"{start} {end}" for start, end in pieces)
            lines.append(f"T{number}\t{label} {offsets}\t{' '.join(document.text[a:b] for a, b in pieces)}")
            if note := " ".join(attributes.pop("comment", "").split()):
                lines.append(f"#{number}\tAnnotatorNotes T{number}\t{note}")
            for key, value in attributes.items():
                lines.append(f"A{next(numbers)}\t{_name(key)} T{number} {_value(value)}".rstrip())
        for number, (anaphor, antecedent, type, subtype) in enumerate(arrows(document, marked, left_out), 1):
            name = COREFERENCE if type == IDENTITY else _name(f"{type}__{subtype}" if subtype else type)
            lines.append(f"R{number}\t{name} Arg1:T{anaphor + 1} Arg2:T{antecedent + 1}")
        yield "".join(f"{line}\n" for line in lines)


def _fragments(text: str, parts: Iterable[Span]) -> list[Span]:
    """brat allows no line break inside a fragment."""
    return [
        span
        for part in parts
        for span in [found.span() for found in _LINE.finditer(text, *part)] or [part[:1] * 2]
    ]


def _name(name: str) -> str:
    return re.sub(r"^-|[^\w-]", "_", name) or "_"


def _value(value: str) -> str:
    return re.sub(
        r"[^\w.*+-]", lambda found: "".join(f"%{b:02X}" for b in found[0].encode(errors="replace")), value
    )


def configuration(files: Iterable[str]) -> dict[str, str]:
    """What brat needs to show these files, and to let an annotator add to them."""
    types, relations = {UNTYPED}, set(USUAL)
    values: dict[str, set[str]] = defaultdict(set)
    for line in (line for file in files for line in file.split("\n") if line):
        name, *fields = line.split("\t")[1].split(" ")
        if line[0] == "A":
            values[name].update(fields[1:])
        elif line[0] in "TR":
            (types if line[0] == "T" else relations).add(name)
    arguments = "Arg1:<ENTITY>, Arg2:<ENTITY>"
    sections = [
        ["[entities]", *sorted(types)],
        [
            "[relations]",
            *(f"{name}\t{arguments}" for name in (COREFERENCE, *sorted(relations - {COREFERENCE}))),
            f"<OVERLAP>\t{arguments}, <OVL-TYPE>:<ANY>",
        ],
        ["[events]"],
        [
            "[attributes]",
            *(
                f"{name}\tArg:<ENTITY>" + (f", Value:{'|'.join(sorted(known))}" if known else "")
                for name, known in sorted(values.items())
            ),
        ],
    ]
    return {"annotation.conf": "\n\n".join(map("\n".join, sections)) + "\n"}
