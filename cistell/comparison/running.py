"""Several configs on one corpus, on folds of it, or each on its own."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from cistell.analysis import Analyser
from cistell.analysis.syntax import SyntaxAnalyser
from cistell.analysis.syntax.tree import Parse
from cistell.comparison.bench import Bench
from cistell.comparison.measures import AnyScores
from cistell.comparison.results import Comparison, Row
from cistell.comparison.trials import Trial, named, trials
from cistell.comparison.uncertainty import Resampling
from cistell.config import Config, CorpusSettings, GrowthSettings
from cistell.document import Document
from cistell.errors import CistellError
from cistell.evaluation import check_key
from cistell.languages import load_language
from cistell.model import Model
from cistell.parts import build_analyser, spelt_out
from cistell.resolver import Resolver
from cistell.scoring.documents import has_real_heads
from cistell.training import examples_of, train_analyser
from cistell.training.corpora import Corpus, configured_corpora, own_corpus
from cistell.training.memorising import Labelled


class Data(NamedTuple):
    corpora: list[Corpus]  # one that has no scheme or language takes the config's
    key: list[Document]
    folds: list[list[int]]  # places in the key, which is then the training set too; empty for a plain test
    name: str = ""


def compare(
    configs: Iterable[Config | Trial | str | Path],
    train: Iterable[Document] | None = None,
    test: Iterable[Document] | None = None,
    *,
    sweep: Mapping[str, Any] | None = None,
    folds: int | None = None,
    seed: int | None = None,
    **scoring: Any,
) -> Comparison:
    """Train each config on `train` and score it on `test`, with the options of `cistell.score`.

    Each row is what `cistell.train` and `cistell.evaluate` would give for that config alone. `sweep` adds to
    each config's `[sweep]`. `folds` cross-validates on `train`. Given no documents, each config uses the corpora
    that it lists. `seed` replaces the configs' seeds; the first row's also draws the folds and the resamples.
    """
    if isinstance(configs, str | Path):
        raise TypeError('compare() takes several configs, such as ["strong", "weak"].')
    flags = {} if seed is None else {"seed": seed}
    rows = named(
        row
        for each in configs
        for row in ([each] if isinstance(each, Trial) else trials(each, sweep, (), **flags))
    )
    resampling = Resampling(next(iter(rows.values())).config.seed)
    scores: dict[str, AnyScores] = {}
    corpus_of: dict[str, str] = {}
    for group in _grouped(rows, _corpora if train is None else lambda config: None):
        data = prepared(next(iter(group.values())).config, train, test, folds)
        scores |= _scores(group, data, scoring)
        corpus_of |= dict.fromkeys(group, data.name)
    return Comparison([Row(name, scores[name]) for name in rows], rows, resampling, corpus_of, data.folds)


def prepared(
    config: Config,
    train: Iterable[Document] | None,
    test: Iterable[Document] | None,
    folds: int | None = None,
) -> Data:
    if (test is not None) + (folds is not None) != (train is not None):
        raise CistellError(
            "Give --train with --test, or in `compare` with --folds. Or give none, for the config's own corpora."
        )
    if train is None:
        return _configured(config)
    if folds is not None and folds < 2:
        raise CistellError(f"Cross-validation needs 2 folds or more, not {folds}.")
    key = None if test is None else check_key(test)
    corpus = own_corpus(train, (), replace(config, scheme="", language=""))
    if key is not None:
        return Data([corpus], key, [])
    size = len(corpus.train)
    if folds is None or folds > size:
        raise CistellError(
            f"{folds} folds need as many documents, and there are {size}. Ask for fewer folds."
        )
    places = np.array_split(np.random.default_rng(config.seed).permutation(size), folds)
    return Data([corpus], corpus.train, [sorted(fold.tolist()) for fold in places])


def benches(
    config: Config, data: Data, scoring: dict[str, Any], analysers: dict[Any, Analyser]
) -> Iterator[Bench]:
    """One for each fold, or one for the test set. `analysers` carries parses from one call to the next."""
    corpora = [_under(config, corpus) for corpus in data.corpora]

    def trained(corpora: list[Corpus]) -> tuple[Resolver, Callable[[], list[Labelled]]]:
        model = train_analyser(config, corpora)
        analyser = _analyser(model, analysers)
        return Resolver(model, analyser), cache(lambda: list(examples_of(corpora, analyser, config)))

    if not data.folds:
        yield Bench(*trained(corpora), data.key, scoring)
        return
    if has_real_heads(data.key):  # even if one fold has none
        scoring = scoring | {"match": scoring.get("match") or "head"}
    # Rules learn nothing from the training set, so one analysis serves every fold.
    whole = trained(corpora) if config.analyser.name == "syntax" else None
    for fold in data.folds:
        rest = sorted({*range(len(data.key))} - {*fold})
        if whole:
            base, examples = whole[0], partial(_chosen, whole[1], rest)
            yield Bench(base, examples, [data.key[at] for at in fold], scoring)
        else:
            corpus = replace(corpora[0], train=[data.key[at] for at in rest])
            yield Bench(*trained([corpus]), [data.key[at] for at in fold], scoring)


def _under(config: Config, corpus: Corpus) -> Corpus:
    own = corpus.settings
    settings = replace(own, scheme=own.scheme or config.scheme, language=own.language or config.language)
    return replace(corpus, settings=settings)


def _chosen(examples: Callable[[], list[Labelled]], places: list[int]) -> list[Labelled]:
    return [examples()[at] for at in places]


def _configured(config: Config) -> Data:
    def is_scored(corpus: CorpusSettings) -> bool:
        own = corpus.scheme in ("", config.scheme) and corpus.language in ("", config.language)
        return own and bool(corpus.dev) and not corpus.partial

    if not any(map(is_scored, config.corpora)):
        raise CistellError(
            f"The config {config.name!r} lists no dev set in its scheme. Name the corpora: --train CORPUS --test CORPUS"
        )
    corpora = configured_corpora(config)
    scored = [corpus for corpus in corpora if is_scored(corpus.settings)]
    key = check_key(document for corpus in scored for document in corpus.dev)
    return Data(corpora, key, [], ", ".join(corpus.settings.dev for corpus in scored))


def _scores(rows: dict[str, Trial], data: Data, scoring: dict[str, Any]) -> dict[str, AnyScores]:
    scores: dict[str, AnyScores] = {}
    analysers: dict[Any, Analyser] = {}
    spelt = {name: replace(trial, config=spelt_out(trial.config)) for name, trial in rows.items()}
    order = np.argsort([at for fold in data.folds for at in fold] or range(len(data.key)))
    for group in _grouped(spelt, _analysis):
        each = list(group.values())
        by_fold = [bench.run(each) for bench in benches(each[0].config, data, scoring, analysers)]
        for name, *parts in zip(group, *by_fold, strict=True):
            documents = [counts for part in parts for counts in part.documents]
            scores[name] = replace(parts[0], documents=tuple(documents[at] for at in order))
    return scores


def _grouped(rows: dict[str, Trial], shared: Callable[[Config], Hashable]) -> Iterable[dict[str, Trial]]:
    groups: dict[Hashable, dict[str, Trial]] = {}
    for name, trial in rows.items():
        groups.setdefault(shared(trial.config), {})[name] = trial
    return groups.values()


def _corpora(config: Config) -> Hashable:
    """All that decides the documents of a config's own corpora."""
    drills = any(corpus.drills for corpus in config.corpora)
    return config.corpora, config.scheme, config.language, config.seed if drills else None


def _analysis(config: Config) -> Hashable:
    """All that decides a document's baskets."""
    if config.analyser.name == "syntax":
        return config.language, config.analyser, config.scheme, config.mentions, config.predict_zeros
    # A reader is trained together with the pairs in its window, but before any vote.
    growth = GrowthSettings(window=config.growth.window)
    memory = replace(config.memory, k=1, votes="uniform", decay=0)
    return replace(
        config, name="", description="", singletons=False, growth=growth, memory=memory, corpora=()
    )


def _analyser(model: Model, analysers: dict[Any, Analyser]) -> Analyser:
    config = model.config
    if config.analyser.name != "syntax":
        return build_analyser(model)
    if (key := (config.language, config.analyser)) not in analysers:
        analysers[key] = _ParsingOnce(config)
    return analysers[key]


class _ParsingOnce(SyntaxAnalyser):
    """Parses a document once, whatever schemes and mentions are then applied to it."""

    def __init__(self, config: Config) -> None:
        settings = config.analyser
        super().__init__(load_language(config.language), pipeline=settings.pipeline, syntax=settings.syntax)
        self._parses: dict[Hashable, tuple[Document, Parse]] = {}

    def _parse(self, document: Document) -> tuple[Document, Parse]:
        # The document is kept with its parse, so no other tokens can come to have the same id.
        key = document.text if document.tokens is None else (id(document.tokens), *document.sentences)
        if key not in self._parses:
            self._parses[key] = super()._parse(document)
        parsed, parse = self._parses[key]
        if document.tokens is None:
            return replace(document, tokens=parsed.tokens, sentences=parsed.sentences), parse
        return document, parse
