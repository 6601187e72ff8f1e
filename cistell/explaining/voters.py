"""The stored pairs whose vote decided a pair."""

import copy
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from numpy.typing import NDArray

from cistell.explaining.explanation import Source, Voter
from cistell.explaining.wording import attributes, differences, values
from cistell.memory import Floats, Memory
from cistell.model import Model
from cistell.pairs import Pairs, feature_matrix, feature_set


def voters(model: Model, memory: Memory, pair: Pairs) -> tuple[Voter, ...]:
    """Heaviest first, with weights that add up to 1."""
    features = feature_set(model.config.memory.features)
    asked = values(features, feature_matrix(features, pair)[0])

    def voter(weight: float, counts: Any, distance: float, codes: Any, baskets: Any = ()) -> Voter:
        own = values(features, codes)
        tally = float(weight), int(counts[1]), int(sum(counts)), float(distance)
        return Voter(*tally, own, differences(features, own, asked), tuple(map(attributes, baskets)))

    shipped = _precedents if model.config.memory.metric == "learned" else _instances
    found = [voter(*each) for each in shipped(model, memory.classifier, memory.instances(pair))]
    if memory.examples is not None:
        stored = model.examples
        for _, at, distance, weight in zip(*memory.examples.near(pair), strict=True):
            counts = (0, 1) if stored["coreferent"][at] else (1, 0)
            own = voter(weight, counts, distance, stored["features"][at], stored["attributes"][at])
            found.append(replace(own, source=_source(stored, int(at))))
    total = sum(each.weight for each in found)
    found.sort(key=lambda each: -each.weight)
    return tuple(replace(each, weight=each.weight / total) for each in found)


def _source(stored: Mapping[str, NDArray[Any]], at: int) -> Source:
    title, quote = (
        str(stored[name][at]) or None if name in stored else None for name in ("titles", "quotes")
    )
    spans = tuple((start, end) for start, end in stored["spans"][at].tolist())
    return Source(at + 1, int(stored["documents"][at]), spans, title, quote)


def _precedents(model: Model, classifier: Any, point: Floats) -> Iterator[tuple[Any, ...]]:
    distances, indices, counts = (column[0] for column in classifier.kneighbors(point))
    described = model.memory["features"][indices], model.memory["attributes"][indices]
    return zip(classifier.weights(distances), counts, distances, *described, strict=True)


def _instances(model: Model, classifier: Any, instance: NDArray[Any]) -> Iterator[tuple[Any, ...]]:
    """IB1's electorate: the instances at the k least distances, or at k + 1 if that breaks a tie."""
    wider = copy.copy(classifier).set_params(n_neighbors=classifier.n_neighbors + 1)
    ballots = [_ballot(each, instance) for each in (classifier, wider)]
    vote = classifier.predict_proba(instance)[0, 1]
    # The search alone knows whether the first vote was a tie to the last bit, so its result says which stood.
    return iter(
        min(ballots, key=lambda cast: round(abs(sum(w * c[1] / c.sum() for w, c, *_ in cast) - vote), 12))
    )


def _ballot(classifier: Any, instance: NDArray[Any]) -> list[tuple[Any, ...]]:
    from cistell.memory.overlap import DECAYS
    from cistell.memory.search import strength_at

    distances, indices, counts = (column[0] for column in classifier.kneighbors(instance))
    rows = classifier.instances(indices)
    identical = (rows == instance).all(axis=1)
    if classifier.n_neighbors == 1 and identical.any():
        distances, counts, rows = distances[identical], counts[identical], rows[identical]
    decay = DECAYS[classifier.weights], classifier.alpha, classifier.beta
    weights = counts.sum(axis=1) * [strength_at.py_func(each, distances[0], decay) for each in distances]
    return list(zip(weights / weights.sum(), counts, distances, rows, strict=True))
