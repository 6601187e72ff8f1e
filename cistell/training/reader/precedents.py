"""The learned metric's axes and precedents, from a trained network."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit

from cistell.baskets import Flags
from cistell.memory import Floats, Memory
from cistell.memory.space import DESCRIBED, feature_codes
from cistell.model import Model
from cistell.pairs import Feature, Pairs, feature_matrix, feature_set
from cistell.pairs.candidates import candidates
from cistell.pairs.sampling import fellow_members
from cistell.parts import build_memory
from cistell.training.memorising import Labelled, described, stored
from cistell.training.reader.export import SCORE_WEIGHT, export
from cistell.training.reader.losses import FELLOWS
from cistell.training.reader.network import N_AXES, Network
from cistell.words import Ints

_CLOSE_CALL = -5


class OwnScore:
    """Stands in for the precedents while the network is still changing."""

    def vote(self, points: ArrayLike) -> tuple[Floats, NDArray[Any], Floats]:
        chance = expit(np.asarray(points, dtype=np.float64)[:, 0] / SCORE_WEIGHT)
        return np.column_stack([1 - chance, chance]), chance > 0.5, 0 * chance


def _asked(memory: Memory, documents: Iterable[Labelled], model: Model) -> Iterator[tuple[Pairs, Flags]]:
    """The pairs that growth would ask about, and whether each is coreferent."""
    random = np.random.default_rng(model.config.seed)
    for baskets, chains in documents:
        batches = list(candidates(baskets, model.config.growth.window, memory.shortlist))
        if not batches:
            continue
        m1, m2 = np.hstack([[pairs.m1, pairs.m2] for pairs in batches])
        place = np.arange(len(m2)) - np.searchsorted(m2, m2)
        earlier = np.full((len(baskets), place.max() + 1), -1)
        earlier[m2, place] = m1
        earlier = np.hstack([earlier, fellow_members(earlier, chains, FELLOWS, random)])
        m2, place = np.nonzero(earlier >= 0)
        yield Pairs(baskets, earlier[m2, place], m2), chains[earlier[m2, place]] == chains[m2]


def with_precedents(model: Model, network: Network, documents: list[Labelled]) -> Model:
    asked = list(_asked(build_memory(model), documents, model))
    features, points = feature_set(model.config.memory.features), []
    for pairs, _ in asked[:: len(asked) // 300 + 1]:
        inputs = (pairs.baskets.vectors, pairs.m1, pairs.m2, feature_codes(features, pairs))
        with torch.no_grad():
            score, point = network.pair(*map(torch.from_numpy, inputs))
        points.append(point[score >= min(_CLOSE_CALL, float(score.median()))])
    # The other axes are the directions in which the pairs that are not plainly wrong differ most.
    spread, directions = torch.linalg.eigh(torch.cat(points).double().T.cov(correction=0))
    scale = 2 / spread[-N_AXES:].sum().clamp(min=1e-6).sqrt()
    network.axes.copy_(directions[:, -N_AXES:].flip(1) * scale)
    model = replace(model, graphs=export(network))
    memory = build_memory(model)
    model = stored(model, memory, *described(memory, asked))
    chosen = memory.classifier.precedent_indices_  # type: ignore[attr-defined]
    return replace(model, memory={**model.memory, **_descriptions(asked, chosen, features)})


def _descriptions(
    asked: list[tuple[Pairs, Flags]], chosen: Ints, features: list[Feature]
) -> dict[str, NDArray[Any]]:
    """The precedents' features and their baskets' attributes, by which a link is explained. They hold no text."""
    starts = np.cumsum([0, *(len(coreferent) for _, coreferent in asked)])
    values, attributes = [], []
    for index, document in zip(chosen, np.searchsorted(starts, chosen, side="right") - 1, strict=True):
        baskets, m1, m2 = asked[document][0]
        at = [index - starts[document]]
        values.append(feature_matrix(features, Pairs(baskets, m1[at], m2[at]))[0])
        attributes.append([[getattr(baskets, name)[row] for name in DESCRIBED] for row in (*m1[at], *m2[at])])
    return {"features": np.array(values), "attributes": np.array(attributes, dtype=np.int8)}
