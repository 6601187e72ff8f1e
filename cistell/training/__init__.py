"""From annotated documents to a resolver."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from cistell.analysis import Analyser
from cistell.baskets import Flags
from cistell.config import Config, CorpusSettings, load_config
from cistell.document import Document
from cistell.errors import CistellError
from cistell.evaluation import check_key
from cistell.growth import STRATEGIES
from cistell.model import Model
from cistell.pairs import feature_set
from cistell.parts import build_analyser, build_memory, check, speaking, spelt_out
from cistell.resolver import Resolver
from cistell.training.corpora import Corpus, configured_corpora, in_own_schemes, own_corpus
from cistell.training.memorising import Labelled, calibrated, described, labelled, memorise, sampled


def train(
    documents: Iterable[Document] | None,
    config: Config | str | Path = "classic",
    *,
    dev: Iterable[Document] = (),
    checkpoint: str | Path | None = None,
) -> Resolver:
    """Train on these documents or, given None, on the corpora that the config lists.

    `dev` calibrates the confidences. A reader's training is saved in the `checkpoint` folder as it goes, and
    resumes from there if the documents and the config are the same.
    """
    config = load_config(config)
    check(config)
    if documents is None:
        corpora = configured_corpora(config)
        if dev := list(dev):
            settings = CorpusSettings(scheme=config.scheme, language=config.language)
            corpora.append(Corpus(settings, [], check_key(dev)))
    else:
        config = replace(config, corpora=())
        corpora = [own_corpus(documents, dev, config)]
    model = train_analyser(config, corpora, None if checkpoint is None else Path(checkpoint))
    analyser = build_analyser(model)
    if not STRATEGIES[config.growth.strategy].needs_memory:
        return Resolver(model, analyser)
    if not model.memory:
        model = memorise(model, examples_of(corpora, analyser, config))
    held_out: dict[str, dict[str, list[Document]]] = {}
    for corpus in in_own_schemes(corpora, config):
        if corpus.dev:
            by_scheme = held_out.setdefault(corpus.settings.language, {})
            by_scheme.setdefault(corpus.settings.scheme, []).extend(corpus.dev)
    weights: dict[str, list[float]] = {}
    for language, by_scheme in held_out.items():
        weights |= calibrated(Resolver(model, speaking(analyser, language)), by_scheme).calibration
    return Resolver(replace(model, calibration=weights), analyser)


def examples_of(corpora: list[Corpus], analyser: Analyser, config: Config) -> Iterator[Labelled]:
    """The documents whose pairs fill an overlap memory."""
    for corpus in in_own_schemes(corpora, config):
        own = corpus.settings
        if not own.partial:
            yield from labelled(speaking(analyser, own.language), corpus.train, own.scheme, config.mentions)


def train_analyser(config: Config, corpora: list[Corpus], checkpoint: Path | None = None) -> Model:
    """A model whose analyser works.

    The learned metric is trained with the reader, so its memory is filled here too.
    """
    schemes = tuple(dict.fromkeys(corpus.settings.scheme for corpus in corpora))
    scheme = config.scheme if config.scheme in schemes or not schemes else schemes[0]
    model = Model(replace(spelt_out(config), scheme=scheme), schemes)
    if config.analyser.name == "syntax":
        return model
    if find_spec("torch") is None:
        raise CistellError(
            'Training a reader needs torch. Install the extra (in the checkout: pip install ".[train]"), '
            "or train without one: -c classic"
        )
    from cistell.training.reader import train_reader

    return train_reader(model, corpora, checkpoint)


def instances(documents: Iterable[Document], config: Config) -> tuple[NDArray[Any], Flags, tuple[int, ...]]:
    """The pairs that an overlap memory would store: their features, their classes and the numeric columns."""
    model = Model(config, (config.scheme,))
    found = labelled(build_analyser(model), list(documents), config.scheme, config.mentions)
    numeric = tuple(column for column, each in enumerate(feature_set(config.memory.features)) if each.numeric)
    return *described(build_memory(model), sampled(found, config)), numeric
