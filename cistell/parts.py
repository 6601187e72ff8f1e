"""The working parts that a model's config names. Each is imported only if it is chosen."""

import copy
import math
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from numpy.typing import NDArray

from cistell.analysis import Analyser
from cistell.config import Config, MemorySettings
from cistell.errors import CistellError, unknown
from cistell.growth import STRATEGIES, VETOES
from cistell.languages import load_language
from cistell.memory import Memory
from cistell.model import Model
from cistell.pairs import feature_matrix, feature_set
from cistell.resources import shipped_schemes


def check(config: Config) -> None:
    """Refuse, before any long work, the names that no registry knows and the parts that do not fit together."""
    try:
        STRATEGIES[config.growth.strategy]
        for veto in config.growth.vetoes:
            VETOES[veto]
        feature_set(config.memory.features)
        others = {corpus.language for corpus in config.corpora} - {"", config.language}
        for language in (config.language, *others):
            load_language(language)
        if others and config.analyser.name == "syntax":
            raise CistellError("a parser reads one language. Remove the corpora in the others.")
        # A reader learns a scheme of any name; the rules know only the shipped ones.
        for scheme in (config.scheme, *(corpus.scheme for corpus in config.corpora if corpus.scheme)):
            if config.analyser.name == "syntax" and scheme not in shipped_schemes():
                raise unknown("scheme", scheme, shipped_schemes())
    except CistellError as error:
        raise CistellError(f"In the config {config.name!r}: {error}") from None
    if config.memory.metric == "learned" and config.analyser.name != "encoder":
        raise CistellError(
            f"In the config {config.name!r}: the learned metric is trained with the reader. "
            'Set analyser.name = "encoder", or memory.metric = "overlap".'
        )


def spelt_out(config: Config) -> Config:
    """The config with its feature set as a list of names, as a model stores it."""
    features = tuple(each.name for each in feature_set(config.memory.features))
    return replace(config, memory=replace(config.memory, features=features))


def build_analyser(model: Model) -> Analyser:
    settings, language = model.config.analyser, load_language(model.config.language)
    if settings.name == "syntax":
        from cistell.analysis.syntax import SyntaxAnalyser

        return SyntaxAnalyser(language, pipeline=settings.pipeline, syntax=settings.syntax)
    from cistell.analysis.encoder.analyser import EncoderAnalyser
    from cistell.analysis.encoder.pretrained import Encoder

    return EncoderAnalyser(language, Encoder(settings, model.encoder_files), model.graphs, model.schemes)


def speaking(analyser: Any, language: str) -> Analyser:
    """The same analyser with another language's word lists, as a reader trained on several can use."""
    other = copy.copy(analyser)
    other.language = load_language(language)
    return other


def build_classifier(settings: MemorySettings, seed: int, arrays: Mapping[str, NDArray[Any]]) -> Any:
    """The metric's estimator, which holds these arrays or, if there are none, is unfitted."""
    params: dict[str, Any] = {"n_neighbors": settings.k}
    if settings.metric == "learned":
        from cistell.memory.precedents import Precedents

        params |= {"n_precedents": settings.precedents, "random_state": seed}
        return Precedents.from_arrays(arrays, **params) if arrays else Precedents(**params)
    from cistell.memory.overlap import OverlapClassifier

    numeric = tuple(column for column, each in enumerate(feature_set(settings.features)) if each.numeric)
    # Saturated, so that the long distances of a book are not far from every stored pair.
    params |= {"weights": settings.votes, "alpha": settings.decay, "numeric": numeric, "saturate": True}
    return OverlapClassifier.from_arrays(arrays, **params) if arrays else OverlapClassifier(**params)


def build_memory(model: Model) -> Memory:
    """The model's memory; its classifier is unfitted if the model has stored nothing yet."""
    memory = _trained_memory(model)
    if not model.examples:
        return memory
    from cistell.memory.examples import Examples

    examples = Examples(model.examples, feature_set(model.config.memory.features))
    return replace(memory, shortlist=partial(examples.widen, memory.shortlist), examples=examples)


def _trained_memory(model: Model) -> Memory:
    settings = model.config.memory
    classifier = build_classifier(settings, model.config.seed, model.memory)
    features = feature_set(settings.features)
    if settings.metric == "overlap":
        if model.memory:
            # In a tiny memory k distances reach most of the pairs, and the commoner class would always win.
            rarer = int(model.memory["counts"].sum(axis=0).min())
            classifier.set_params(n_neighbors=min(settings.k, max(math.isqrt(rarer // 2), 1)))
        return Memory(partial(feature_matrix, features), classifier)
    from cistell.memory.space import Space

    space = Space(model.graphs, features, model.config.reader.shortlist)
    return Memory(space.place, classifier, space.shortlist)
