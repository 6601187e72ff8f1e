"""Judging a resolver on short cases: the everyday ones, and GAP's.

`python benchmarks/cases.py MODEL...` prints each model's share of its language's everyday cases, and the tuning cases
that it fails.
"""

import json
import re
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from cistell import Document, Resolver, load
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


def everyday(language: str, half: str) -> list[dict[str, Any]]:
    lines = (EVERYDAY / language / f"{half}.jsonl").read_text("utf-8").splitlines()
    return [json.loads(line) for line in lines]


def located(reference: tuple[str, int], text: str) -> Span:
    """Where a reference's words stand, given which of their occurrences it means."""
    words, occurrence = reference
    plain = re.sub(r"^Ø |[][]", "", words)
    return list(re.finditer(rf"(?<!\w){re.escape(plain)}(?!\w)", text))[occurrence].span()


def entity_of(document: Document, reference: tuple[str, int], likeness: float) -> int | None:
    """The entity of the mention that a reference stands for.

    Plain words are a span, which a mention must match with this likeness. `Ø no lo vio` is a zero anywhere in that
    verb group. Brackets leave a span open where corpora differ: `llamar[lo]` and `[the man] who left` are the
    shortest mention within all the words that covers the bracketed ones.
    """
    words, (start, end) = reference[0], located(reference, document.text)
    inside = [(m, e.id) for e in document.entities for m in e.mentions if start <= m.start and m.end <= end]
    if words.startswith("Ø "):
        return next((number for m, number in inside if m.is_zero), None)
    if "[" in words:
        first, stop = start + words.index("["), start + words.index("]") - 1
        covering = [(m.end - m.start, number) for m, number in inside if m.start <= first and stop <= m.end]
        return min(covering, default=(0, None))[1]
    found, number = best_match(document, (start, end))
    return number if found >= likeness else None


def holds(case: dict[str, Any], document: Document) -> bool:
    """Whether each `same` group is one entity, with exactly those spans, and no `different` pair is."""
    together = ({entity_of(document, reference, 1) for reference in group} for group in case.get("same", ()))
    apart = (
        [entity_of(document, reference, 0.6) for reference in pair] for pair in case.get("different", ())
    )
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


if __name__ == "__main__":
    for name in sys.argv[1:]:
        model = load(name)
        for half in ("tuning", "held-out"):
            cases = everyday(model.config.language, half)
            failed = [case for case in cases if not holds(case, model(case["input"]))]
            print(f"{name}\t{half}\t{len(cases) - len(failed)} of {len(cases)}")
            for case in failed if half == "tuning" else ():
                print(f"\t{case['kind']}\t{case['input']}")
