"""The figures of docs/links.md and docs/biomedical.md: python benchmarks/links.py MODEL...

The corpora are looked for under $CISTELL_CORPORA.
"""

import os
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import cistell
from cistell import Document
from cistell.document import Span
from cistell.growth import Evidence

DEV_SETS = {"en_gum": "gum", "en_ontogum": "ontonotes", "en_litbank": "litbank", "en_craft": "craft"}
CASES = Path(__file__).resolve().parent.parent / "tests" / "biomedical"

_MARK = re.compile(r"\{([^{}]*)\}(\d)(?:=(\d(?:\+\d)*))?")
_TRIMMINGS = re.compile(r"(?:[Tt]he |[Aa]n? )?(.*?)(?: \([^()]*\))?")


class Case(NamedTuple):
    kind: str
    text: str
    marks: list[tuple[Span, str]]  # with the label of the entity; 0 for what belongs to none of them
    members: dict[str, set[str]]


def cases(half: str) -> Iterator[Case]:
    """Lines of `KIND<tab>{Pax9}1 and {Bmp4}2 ... {both}3=1+2`."""
    for line in (CASES / f"{half}.tsv").read_text("utf-8").splitlines():
        kind, marked = line.split("\t")
        marks, members = [], {}
        for found in _MARK.finditer(marked):
            start = len(_MARK.sub(r"\1", marked[: found.start()]))
            marks.append(((start, start + len(found[1])), found[2]))
            if found[3]:
                members[found[2]] = set(found[3].split("+"))
        yield Case(kind, _MARK.sub(r"\1", marked), marks, members)


def _trimmed(text: str, span: Span) -> Span:
    """Without an article, and without a closing parenthesis with its content."""
    found = _TRIMMINGS.fullmatch(text, *span)
    return found.span(1) if found else span


def holds(case: Case, result: Document) -> bool:
    """Whether the marks of each label, and no others, are one entity, which has the right members."""
    at = {_trimmed(case.text, m.parts[0]): e.id for e in result.entities for m in e.mentions}
    found: dict[str, set[object]] = {}
    for span, label in case.marks:
        found.setdefault(label, set()).add(at.get(_trimmed(case.text, span), span))
    outside = found.pop("0", set())
    entities = [entity for group in found.values() for entity in group]
    if len(entities) > len(found) or len(set(entities)) < len(found) or outside & set(entities):
        return False
    return all(
        {link.target for link in result.links if link.source in found[group]}
        == {entity for member in members for entity in found[member]}
        for group, members in case.members.items()
    )


def split_counts(key: Sequence[Document], response: Sequence[Document]) -> Counter[str]:
    """Plurals with members: in the key, in the response, in both, and in both with the same members."""

    def heads(document: Document, entity: int) -> set[int | None]:
        return {mention.head_word for mention in document.entities[entity].mentions}

    def groups(document: Document) -> list[tuple[set[int | None], list[set[int | None]]]]:
        members: dict[int, list[set[int | None]]] = {}
        for link in document.links:
            if link.type == "split":
                members.setdefault(link.source, []).append(heads(document, link.target))
        return [(heads(document, group), parts) for group, parts in members.items()]

    counts: Counter[str] = Counter()
    for gold, found in zip(map(groups, key), map(groups, response), strict=True):
        counts.update({"in the key": len(gold), "found": len(found)})
        for group, parts in found:
            wanted = next((members for other, members in gold if other & group), [])
            counts["in both"] += bool(wanted)
            counts["same members"] += len(parts) == len(wanted) and all(
                any(p & w for p in parts) for w in wanted
            )
    return counts


def figures(model: cistell.Resolver, corpora: Path) -> Iterator[tuple[str, object]]:
    for corpus, scheme in DEV_SETS.items():
        key, resolver = cistell.read(corpora / corpus / "dev.conllu.gz"), model.using(scheme=scheme)
        bare = resolver.analyser.analyse(key, scheme=scheme)
        response = list(resolver.pipe(key))
        plain = [resolver.decide(Evidence(baskets, resolver.memory)) for baskets in bare]
        yield f"{corpus}, without the rules", round(cistell.score(key, plain).conll, 2)
        yield f"{corpus}, with them", round(cistell.score(key, response).conll, 2)
        if scheme == "gum":
            yield "SplitAnte", dict(split_counts(key, response))
    resolver = model.using(scheme="craft")
    for half in ("tuning", "held-out"):
        counts = Counter((case.kind, holds(case, resolver(case.text))) for case in cases(half))
        for kind in dict.fromkeys(kind for kind, _ in counts):
            yield f"{half}, {kind}", f"{counts[kind, True]} of {counts[kind, True] + counts[kind, False]}"


if __name__ == "__main__":
    for name in sys.argv[1:]:
        for figure, value in figures(cistell.load(name), Path(os.environ["CISTELL_CORPORA"])):
            print(f"{name}\t{figure}\t{value}", flush=True)
