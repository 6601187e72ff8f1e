"""The accuracy figures of docs/languages.md: python benchmarks/languages.py MODEL...

The corpora are looked for under $CISTELL_CORPORA.
"""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from cases import everyday, holds

import cistell

# By language: the corpus, the scheme to resolve it in, and how its mentions are matched.
DEV_SETS = {
    "es": [("es_ancora", "ancora", "head")],
    "fr": [
        ("fr_democrat", "democrat", "head"),
        ("fr_litbank", "fr-litbank", "exact"),
        ("fr_ancor", "democrat", "head"),
    ],
    "de": [("de_gerdracor", "gerdracor", "exact"), ("de_potsdamcc", "gerdracor", "exact")],
    "nl": [("nl_openboek", "openboek", "exact")],
}


def figures(model: cistell.Resolver, corpora: Path) -> Iterator[tuple[str, float]]:
    language = model.config.language
    for corpus, scheme, match in DEV_SETS.get(language, ()):
        key, resolver = cistell.read(corpora / corpus / "dev.conllu.gz"), model.using(scheme=scheme)
        yield f"{corpus}, {match} match", cistell.evaluate(resolver, key, match=match).conll
        if model.analyser.language.traits.agreement:
            yield (
                f"{corpus}, zeros predicted",
                cistell.evaluate(resolver.using(predict_zeros=True), key).conll,
            )
    for half in ("tuning", "held-out"):
        right = [holds(case, model(case["input"])) for case in everyday(language, half)]
        yield f"everyday, {half} (% of {len(right)})", 100 * sum(right) / len(right)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        for figure, value in figures(cistell.load(name), Path(os.environ["CISTELL_CORPORA"])):
            print(f"{name}\t{figure}\t{value:.1f}", flush=True)
