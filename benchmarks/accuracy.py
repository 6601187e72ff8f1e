"""The accuracy figures of docs/models.md: python benchmarks/accuracy.py MODEL...

The corpora are looked for under $CISTELL_CORPORA.
"""

import os
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from cases import everyday, gap_scores, holds

import cistell
from cistell.configured import Configured
from cistell.growth import Evidence
from cistell.growth.confidence import confidence
from cistell.training.memorising import Labelled, labelled

DEV_SETS = {"en_gum": "gum", "en_ontogum": "ontonotes", "en_litbank": "litbank", "en_craft": "craft"}


def calibration_error(resolver: cistell.Resolver, documents: list[Labelled]) -> float:
    """The mean gap between confidence and accuracy, over ten bins of equal width, for the links that are made."""
    sure, right = [], []
    for baskets, chains in documents:
        evidence = Evidence(baskets, resolver.memory)
        links = resolver.grow(evidence)
        weights = resolver.model.calibration.get(resolver.config.scheme)
        made = links.antecedent >= 0
        sure += confidence(evidence, links, resolver.config.growth.window, weights)[made].tolist()
        right += (chains == chains[links.antecedent])[made].tolist()
    bins = np.minimum(np.array(sure) * 10, 9).astype(int)
    return float(np.abs(np.bincount(bins, np.subtract(sure, right))).sum() / len(sure))


def without_score(resolver: cistell.Resolver) -> cistell.Resolver:
    """The same precedents, found by the other axes alone."""
    memory, arrays = resolver.memory, dict(resolver.model.memory)
    arrays["precedents"] = arrays["precedents"][:, 1:]
    blind = resolver.using()
    blind.memory = replace(
        memory,
        instances=lambda pairs: memory.instances(pairs)[:, 1:],
        classifier=memory.classifier.from_arrays(arrays, n_neighbors=resolver.config.memory.k),
    )
    return blind


def variations(
    resolver: cistell.Resolver, key: list[cistell.Document], found: list[Labelled]
) -> Iterator[tuple[str, float]]:
    others = {name: resolver.using(strategy=name) for name in ("strong", "super-strong", "best", "weak")}
    others["no score axis"] = without_score(resolver)
    for name, other in others.items():
        # The rules for typed links add mentions only for the strategy that they correct.
        baskets = (b for b, _ in found) if other.config == resolver.config else other.analyse(key)
        yield name, cistell.score(key, [other.decide(Evidence(b, other.memory)) for b in baskets]).conll


def figures(model: cistell.Resolver, corpora: Path) -> Iterator[tuple[str, float]]:
    for corpus, scheme in DEV_SETS.items():
        key, resolver = cistell.read(corpora / corpus / "dev.conllu.gz"), model.using(scheme=scheme)
        found = list(labelled(Configured(resolver.analyser, resolver.config), key, scheme, "predicted"))
        response = [resolver.decide(Evidence(baskets, resolver.memory)) for baskets, _ in found]
        scores = cistell.score(key, response)
        yield f"{corpus}, {scores.match} match", scores.conll
        if "gum" in corpus:
            yield f"{corpus}, exact match", cistell.score(key, response, match="exact").conll
            yield f"{corpus}, raw text", cistell.evaluate(resolver, key, raw=True).conll
        yield f"{corpus}, calibration error (%)", 100 * calibration_error(resolver, found)
        if scheme == "gum":
            yield from ((f"{corpus}, {name}", conll) for name, conll in variations(resolver, key, found))
        if scheme == "ontonotes":
            lower = [replace(doc, text=doc.text.lower(), tokens=None, sentences=()) for doc in key]
            results = [
                replace(result, text=doc.text) for doc, result in zip(key, resolver.pipe(lower), strict=True)
            ]
            yield f"{corpus}, raw text in lower case", cistell.score(key, results, by_characters=True).conll
    for group, f1 in gap_scores(model, cistell.read(corpora / "en_gap" / "gap-validation.tsv")).items():
        yield f"GAP, {group}", f1
    for half in ("tuning", "held-out"):
        yield (
            f"everyday, {half} (%)",
            100 * np.mean([holds(case, model(case["input"])) for case in everyday("en", half)]),
        )


if __name__ == "__main__":
    for name in sys.argv[1:]:
        for figure, value in figures(cistell.load(name), Path(os.environ["CISTELL_CORPORA"])):
            print(f"{name}\t{figure}\t{value:.1f}", flush=True)
