"""Documents as TSV 3.

Chains go into the coreference layer that every project has. Attributes and typed links need a span layer and a relation
layer of the project's own, which are written only for a document that has some.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from cistell.document import Document, Span
from cistell.formats.catalogue import LeftOut
from cistell.formats.chains import tokens_of
from cistell.formats.tokens import with_tokens
from cistell.formats.tools.markables import Marked, arrows, continuous
from cistell.formats.tools.relations import IDENTITY
from cistell.formats.tools.stand_off import ASTRAL
from cistell.formats.tools.webanno.table import escape, escape_text

CHAINS = "#T_CH=de.tudarmstadt.ukp.dkpro.core.api.coref.type.CoreferenceLink|referenceRelation|referenceType"
SPANS, RELATIONS = "webanno.custom.Markable", "webanno.custom.Link"

Unit = tuple[int, Span | None]  # a token, and the part of it if not all


def write(documents: Iterable[Document], left_out: LeftOut) -> Iterator[str]:
    for document in documents:
        sentences = _sentences(document)
        tokens = [span for sentence in sentences for span in sentence]
        marked = continuous(document, left_out)
        covered = [_units(tokens, each.mention.parts[0]) for each in marked]
        left_out["mentions that cover no word"] += covered.count([])
        marked = [each for each, units in zip(marked, covered, strict=True) if units]
        yield "\n".join(_lines(document, sentences, marked, list(filter(None, covered)), left_out))


def _sentences(document: Document) -> list[list[Span]]:
    """The written tokens: no empty nodes, and one for the words that share their characters."""
    document = with_tokens(document if document.tokens is None else replace(document, entities=()))
    tokens = tokens_of(document)
    sentences = (
        list({(tokens.starts[i], tokens.ends[i]): None for i in range(first, stop) if i not in tokens.empty})
        for first, stop, *_ in document.sentences
    )
    return list(filter(None, sentences))


def _units(tokens: Sequence[Span], span: Span) -> list[Unit]:
    start, end = span
    if start == end and tokens:
        token = max(bisect_right(tokens, start, key=lambda each: each[0]) - 1, 0)
        return [(token, (min(max(start, tokens[token][0]), tokens[token][1]),) * 2)]
    first, stop = bisect_right(tokens, start, key=lambda each: each[1]), bisect_left(tokens, (end, 0))
    parts = [(max(start, a), min(end, b)) for a, b in tokens[first:stop]]
    return [(i, None if part == tokens[i] else part) for i, part in enumerate(parts, first)]


def _lines(
    document: Document,
    sentences: list[list[Span]],
    marked: list[Marked],
    covered: list[list[Unit]],
    left_out: LeftOut,
) -> Iterator[str]:
    text = document.text
    parts: dict[int, list[Span]] = defaultdict(list)
    for token, part in sorted({(token, part) for units in covered for token, part in units if part}):
        parts[token].append(part)
    ids: dict[Unit, str] = {}
    places = [(f"{s}-{t}", span) for s, spans in enumerate(sentences, 1) for t, span in enumerate(spans, 1)]
    for token, (id, _) in enumerate(places):
        ids |= {(token, None): id} | {(token, part): f"{id}.{k}" for k, part in enumerate(parts[token], 1)}
    header, width, cells = _columns(document, marked, covered, ids, left_out)
    yield from ("#FORMAT=WebAnno TSV 3.3", *header, "")
    wide = [found.start() for found in ASTRAL.finditer(text)]
    token = 0
    for spans in sentences:
        yield ""
        yield from (f"#Text={escape_text(line)}" for line in text[spans[0][0] : spans[-1][1]].split("\n"))
        for span in spans:
            for piece in (None, *parts[token]):
                start, end = piece or span
                offsets = f"{start + bisect_left(wide, start)}-{end + bisect_left(wide, end)}"
                values = ["|".join(cells.get(((token, piece), column), "_")) for column in range(width)]
                yield "\t".join([ids[token, piece], offsets, escape(text[start:end]), *values, ""])
            token += 1
    yield ""


def _columns(
    document: Document,
    marked: list[Marked],
    covered: list[list[Unit]],
    ids: dict[Unit, str],
    left_out: LeftOut,
) -> tuple[list[str], int, dict[tuple[Unit, int], list[str]]]:
    """The layers' declarations, the number of their columns, and the values in each cell."""
    links = [arrow for arrow in arrows(document, marked, left_out) if arrow.type != IDENTITY]
    described = [{_feature(k): v for k, v in each.mention.attributes if k != "etype"} for each in marked]
    features = sorted({name for attributes in described for name in attributes}) or ["comment"] * bool(links)
    cells: dict[tuple[Unit, int], list[str]] = defaultdict(list)
    chains: dict[int, int] = {}
    lengths: Counter[int] = Counter()
    for number, (each, units, attributes) in enumerate(zip(marked, covered, described, strict=True), 1):
        chain = chains.setdefault(each.entity.id, len(chains) + 1)
        lengths[chain] += 1
        values = [f"{escape(attributes.get(name, '')) or '*'}[{number}]" for name in features]
        values += [
            f"*->{chain}-{lengths[chain]}",
            f"{escape(each.attributes.get('etype', '')) or '*'}[{chain}]",
        ]
        for unit in units:
            for column, value in enumerate(values):
                cells[unit, column].append(value)
    width = len(features) + 2
    for anaphor, antecedent, type, subtype in links:
        unit = covered[antecedent][0]
        cells[unit, width].append(escape(f"{type}:{subtype}" if subtype else type))
        cells[unit, width + 1].append(f"{ids[covered[anaphor][0]]}[{anaphor + 1}_{antecedent + 1}]")
    header = [f"#T_SP={SPANS}|{'|'.join(features)}"] * bool(features)
    header += [CHAINS, *[f"#T_RL={RELATIONS}|type|BT_{SPANS}"] * bool(links)]
    return header, width + 2 * bool(links), cells


def _feature(name: str) -> str:
    return re.sub(r"^(?![A-Za-z])", "a", re.sub(r"[^A-Za-z0-9_]", "_", name))
