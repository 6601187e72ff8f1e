"""The coefficients of aligned texts, as the plain data that JSON shows."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from statistics import fmean
from typing import Any

from cistell.agreement.alignment import Markable, Text
from cistell.agreement.alpha import DISTANCES, Coincidences
from cistell.agreement.kappa import cohen, fleiss
from cistell.agreement.properties import judgements

Figures = dict[str, Any]


def mean(values: Iterable[float | None]) -> float | None:
    defined = [value for value in values if value is not None]
    return fmean(defined) if defined else None


def on_pairs(names: Sequence[str], texts: Sequence[Text], exclusive: bool) -> Iterator[Figures]:
    """Markables and chains, for each two annotators who have a text in common."""
    for pair in combinations(names, 2):
        common = [text for text in texts if {*pair} <= {*text.annotators}]
        if not common:
            continue
        marked = [sum(name in markable for text in common for markable in text.markables) for name in pair]
        both = [
            [each[name] for name in pair]
            for text in common
            for each in text.markables
            if each.keys() >= {*pair}
        ]
        same = sum(one.place.spans == other.place.spans and one.shares_head(other) for one, other in both)
        headed = any(one.place.head and other.place.head and not one.place.is_zero for one, other in both)
        chains = Coincidences()
        for text in common:
            own = [markable for markable in text.markables if not markable.keys().isdisjoint(pair)]
            chains.add(_coincidences(own, pair, exclusive))
        yield {
            "annotators": list(pair),
            "documents": len(common),
            "marked": marked,
            "both": len(both),
            "agreement": 2 * len(both) / sum(marked) if any(marked) else None,
            "with_heads": 2 * same / sum(marked) if headed else None,
            "alpha": _alphas(chains),
        }


def on_chains(texts: Sequence[Text], exclusive: bool, *, shared: bool) -> Figures:
    """Alpha over the markables that anyone marked, or over those `shared` by all of a text's annotators."""
    pooled, documents = Coincidences(), list[Figures]()
    for text in texts:
        counted = [each for each in text.markables if not shared or len(each) == len(text.annotators)]
        own = _coincidences(counted, text.annotators, exclusive)
        pooled.add(own)
        documents.append({"id": text.id, "markables": len(counted), "alpha": _alphas(own)})
    return {
        "markables": sum(each["markables"] for each in documents),
        "alpha": _alphas(pooled),
        "mean_of_documents": {name: mean(each["alpha"][name] for each in documents) for name in DISTANCES},
        "documents": documents,
    }


def _coincidences(markables: Sequence[Markable], names: Sequence[str], exclusive: bool) -> Coincidences:
    """An annotator who did not mark a markable has linked it to nothing."""
    codings: list[list[Hashable]] = [
        [each[name].entity.id if name in each else ("alone", n) for n, each in enumerate(markables)]
        for name in names
    ]
    return Coincidences.of(codings, exclusive=exclusive)


def _alphas(coincidences: Coincidences) -> dict[str, float | None]:
    return {distance: coincidences.alpha(distance) for distance in DISTANCES}


def on_properties(names: Sequence[str], texts: Sequence[Text], using: Mapping[str, set[str]]) -> Figures:
    """Kappas for each property. Cohen's and the pooled one are means over the pairs of annotators."""
    judged = defaultdict(list)
    for markable in (markable for text in texts for markable in text.markables):
        for property, values in judgements(markable, using):
            judged[property].append(values)
    figures = {}
    for property, items in judged.items():
        pairs = list(_kappas(names, items))
        overall = fleiss([list(values.values()) for values in items])
        figures[property] = {
            "markables": len(items),
            "observed": overall.observed,
            "expected": overall.expected,
            "cohen": mean(pair["cohen"] for pair in pairs),
            "pooled": mean(pair["pooled"] for pair in pairs),
            "fleiss": overall.value,
            "pairs": pairs,
        }
    return figures


def _kappas(names: Sequence[str], items: Sequence[Mapping[str, str]]) -> Iterator[Figures]:
    for c, d in combinations(names, 2):
        if values := [(item[c], item[d]) for item in items if c in item and d in item]:
            own = cohen(values)
            figures = {"observed": own.observed, "cohen": own.value, "pooled": fleiss(values).value}
            yield {"annotators": [c, d], "markables": len(values), **figures}
