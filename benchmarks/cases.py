"""Judging a resolver on short cases: the everyday ones, and GAP's."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from cistell import Document, Resolver
from cistell.document import Span

EVERYDAY = Path(__file__).resolve().parent.parent / "tests" / "everyday"
_MASCULINE = ("he", "him", "his")


def best_match(document: Document, span: Span) -> tuple[float, int | None]:
    """The share of characters that the span has in common with the mention most like it, and that one's entity."""
    start, end = span
    likeness = [
        ((min(end, m.end) - max(start, m.start)) / (max(end, m.end) - min(start, m.start)), entity.id)
        for entity in document.entities
        for m in entity.mentions
        if m.start < end and start < m.end
    ]
    return max(likeness, default=(0.0, None))


def everyday(half: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (EVERYDAY / f"{half}.jsonl").read_text("utf-8").splitlines()]


def holds(case: dict[str, Any], document: Document) -> bool:
    """Whether each `same` group is one entity, with exactly those spans, and no `different` pair is."""

    def entity(reference: tuple[str, int], likeness: float) -> int | None:
        words, occurrence = reference
        span = list(re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", case["input"]))[occurrence].span()
        found, number = best_match(document, span)
        return number if found >= likeness else None

    together = ({entity(reference, 1) for reference in group} for group in case.get("same", ()))
    apart = ([entity(reference, 0.6) for reference in pair] for pair in case.get("different", ()))
    return all(len(group) == 1 and None not in group for group in together) and all(
        first is None or first != second for first, second in apart
    )


def gap_scores(resolver: Resolver, passages: Iterable[Document]) -> dict[str, float]:
    """F1 overall and by gender. A name is linked if the mention that best matches it is in the pronoun's entity."""
    counts: Counter[tuple[str, bool, bool]] = Counter()
    for passage in passages:
        result = resolver(passage.text)
        marked = [(entity.label, m) for entity in passage.entities for m in entity.mentions]
        referent, pronoun = next(pair for pair in marked if pair[1].kind == "pronoun")
        likeness, chain = best_match(result, pronoun.parts[0])
        gender = "masculine" if pronoun.text.lower() in _MASCULINE else "feminine"
        for label, name in (pair for pair in marked if pair[1].kind == "name"):
            linked = likeness == 1 and best_match(result, name.parts[0])[1] == chain
            counts.update((group, label == referent, linked) for group in ("overall", gender))
    scores = {}
    for group in ("overall", "masculine", "feminine"):
        right = 2 * counts[group, True, True]
        scores[group] = 100 * right / (right + counts[group, True, False] + counts[group, False, True])
    return scores
