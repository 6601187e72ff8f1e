"""The figures of docs/rewriting.md: python benchmarks/rewriting.py MODEL...

The corpora are looked for under $CISTELL_CORPORA.
"""

import os
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import cistell
from cistell import Document, Mention
from cistell.rewriting import MIN_CONFIDENCE, Replacement, rewrite

THIRD_PERSON = frozenset("he him his she her hers it its they them their theirs".split())  # noqa: SIM905
THRESHOLDS = (0.0, 0.5, 0.6, 0.65, 0.7, 0.75, 0.8, 0.9)


def is_right(replacement: Replacement, key: Document, response: Document) -> bool:
    """Whether the pronoun's entity in the key has the mention that gave the name, or one with the same words."""
    mentions = response.entities[replacement.entity].mentions
    source = next(m for m in mentions if (m.start, m.end) == replacement.source)
    return any(
        any(m.start == replacement.start and m.text.lower() in THIRD_PERSON for m in entity.mentions)
        and any(m.parts == source.parts or m.head == source.head or same(m, source) for m in entity.mentions)
        for entity in key.entities
    )


def same(one: Mention, other: Mention) -> bool:
    return one.text.casefold() == other.text.casefold()


def tally(keys: Sequence[Document], responses: Sequence[Document], threshold: float) -> Counter[str]:
    counts: Counter[str] = Counter()
    for key, response in zip(keys, responses, strict=True):
        chained = {m.start for m in key.mentions if m.text.lower() in THIRD_PERSON}
        replacements = rewrite(response, min_confidence=threshold).replacements
        counts["pronouns"] += len(chained)
        counts["covered"] += sum(replacement.start in chained for replacement in replacements)
        counts["replaced"] += len(replacements)
        counts["right"] += sum(is_right(replacement, key, response) for replacement in replacements)
    return counts


def table(keys: Sequence[Document], responses: Sequence[Document]) -> None:
    print("| `min_confidence` | Replacements | Right entity | Pronouns covered |\n| --- | --- | --- | --- |")
    rows = [
        (f"{threshold}{' (default)' * (threshold == MIN_CONFIDENCE)}", tally(keys, responses, threshold))
        for threshold in sorted({*THRESHOLDS, MIN_CONFIDENCE})
    ]
    for label, counts in [*rows, ("the key's own chains", tally(keys, keys, 0))]:
        right, covered = counts["right"] / max(counts["replaced"], 1), counts["covered"] / counts["pronouns"]
        print(f"| {label} | {counts['replaced']:,} | {right:.1%} | {covered:.1%} |", flush=True)
    print(f"\nThe key's chains hold {counts['pronouns']:,} third-person pronouns.\n")


if __name__ == "__main__":
    corpus = cistell.read(Path(os.environ["CISTELL_CORPORA"], "en_ontogum", "dev.conllu.gz"))
    for model in sys.argv[1:]:
        print(f"{model}\n")
        table(corpus, list(cistell.load(model, scheme="ontonotes").pipe(corpus)))
