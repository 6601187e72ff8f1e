"""Filling the memory with a corpus's pairs, and calibrating the confidence of its links."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cistell.analysis import Analyser
from cistell.analysis.given import baskets_of
from cistell.baskets import Baskets, Flags
from cistell.config import Config
from cistell.document import Document
from cistell.errors import CistellError
from cistell.growth import Evidence
from cistell.growth.confidence import calibrate, signals
from cistell.memory import Memory
from cistell.model import Model
from cistell.pairs import Pairs
from cistell.pairs.sampling import sample
from cistell.parts import build_memory
from cistell.progress import progress
from cistell.resolver import Resolver
from cistell.scoring.documents import has_real_heads
from cistell.training.alignment import gold_chains
from cistell.words import Ints

log = logging.getLogger("cistell")

Labelled = tuple[Baskets, Ints]


def labelled(
    analyser: Analyser, documents: Sequence[Document], scheme: str, mentions: str
) -> Iterator[Labelled]:
    """Each document's baskets, as the analyser finds them, with the gold chain of each."""
    heads, missed = has_real_heads(documents), 0
    found = baskets_of(documents, analyser, scheme, mentions)
    for document, baskets in zip(documents, progress(found, "Analysing", len(documents)), strict=True):
        chains, unaligned = gold_chains(baskets, document, heads=heads)
        missed += unaligned
        yield baskets, chains
    if missed:
        total = sum(
            len(e.mentions) for document in documents for e in document.entities if len(e.mentions) > 1
        )
        log.info(
            "%d of %d coreferent mentions match none that the analyser finds, and are not used.",
            missed,
            total,
        )


def sampled(documents: Iterable[Labelled], config: Config) -> Iterator[tuple[Pairs, Flags]]:
    random = np.random.default_rng(config.seed)
    return (sample(baskets, chains, config, random) for baskets, chains in documents)


def described(memory: Memory, samples: Iterable[tuple[Pairs, Flags]]) -> tuple[NDArray[Any], Flags]:
    """The pairs as the memory's instances, with their classes."""
    batches = [(memory.instances(pairs), coreferent) for pairs, coreferent in samples if len(coreferent)]
    if not any(coreferent.any() for _, coreferent in batches):
        raise CistellError(
            "No two coreferent mentions of the corpus match mentions that the analyser finds. Check the "
            'corpus\'s language and spans, or train on its own mentions with mentions = "gold" in the config.'
        )
    instances, classes = map(np.concatenate, zip(*batches, strict=True))
    if classes.all():
        raise CistellError(
            "Every pair in the corpus is coreferent. Add documents that mention several entities."
        )
    return instances, classes


def stored(model: Model, memory: Memory, instances: NDArray[Any], classes: Flags) -> Model:
    log.info("Storing %d pairs, of which %d are coreferent.", len(classes), classes.sum())
    return replace(model, memory=memory.classifier.fit(instances, classes).to_arrays())


def memorise(model: Model, documents: Iterable[Labelled]) -> Model:
    """The model with a sample of these documents' pairs in its memory."""
    memory = build_memory(model)
    return stored(model, memory, *described(memory, sampled(documents, model.config)))


def link_outcomes(resolver: Resolver, documents: Iterable[Labelled]) -> tuple[NDArray[Any], Flags]:
    """For each link that the resolver makes: the signals of its confidence, and whether it is right."""
    rows, right = [], []
    for baskets, chains in documents:
        evidence = Evidence(baskets, resolver.memory)
        links = resolver.grow(evidence)
        linked = links.antecedent >= 0
        rows.append(signals(evidence, links, resolver.config.growth.window)[linked])
        right.append((chains == chains[links.antecedent])[linked])
    return np.concatenate(rows), np.concatenate(right)


def calibrated(resolver: Resolver, dev: dict[str, list[Document]]) -> Model:
    """The resolver's model, with confidences fitted to the dev documents of each scheme."""
    weights = {}
    for scheme, documents in dev.items():
        found = labelled(resolver.analyser, documents, scheme, resolver.config.mentions)
        if fitted := calibrate(*link_outcomes(resolver, found)):
            weights[scheme] = fitted
    return replace(resolver.model, calibration=weights)
