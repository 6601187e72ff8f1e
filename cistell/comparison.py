"""Several configs on one corpus. What they share is parsed, trained and voted on once."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from cistell.config import DECODING, Config, GrowthSettings, load_config
from cistell.document import Document
from cistell.errors import CistellError
from cistell.evaluation import check_key, score_response
from cistell.growth import STRATEGIES, Evidence
from cistell.parts import build_analyser, check, spelt_out
from cistell.progress import progress
from cistell.resolver import Resolver
from cistell.scoring import Scores
from cistell.scoring.scores import LABELS
from cistell.training import train_analyser
from cistell.training.corpora import Corpus, own_corpus
from cistell.training.memorising import Labelled, labelled, memorise

_COLUMNS = ("muc", "bcub", "ceafm", "ceafe", "lea", "blanc")


class Row(NamedTuple):
    name: str
    scores: Scores


class Comparison(list[Row]):
    """A row for each config, in the order given. Its `str` is a table of F1 scores."""

    def to_dict(self) -> dict[str, Any]:
        """What `--json` writes."""
        return {name: scores.to_dict() for name, scores in self}

    def __str__(self) -> str:
        width = max(len(name) for name, _ in self)
        settings = [f"{s.match} match, {'with' if s.singletons else 'no'} singletons" for _, s in self]
        alike = len(set(settings)) == 1
        lines = [
            f"F1, {settings[0]}" if alike else "F1",
            *dict.fromkeys(scores.note for _, scores in self if scores.note),
            "",
            " " * width + "".join(f"{label:>9}" for label in (*map(LABELS.get, _COLUMNS), "CoNLL")),
        ]
        for (name, scores), setting in zip(self, settings, strict=True):
            figures = [*(getattr(scores, column).f1 for column in _COLUMNS), scores.conll]
            cells = "".join(f"{figure:9.2f}" for figure in figures)
            lines.append(f"{name:{width}}{cells}" + ("" if alike else f"  {setting}"))
        return "\n".join(lines)


def compare(
    configs: Iterable[Config | str | Path],
    train: Iterable[Document],
    test: Iterable[Document],
    **scoring: Any,
) -> Comparison:
    """Train each config on `train` and score it on `test`, with the options of `cistell.score`.

    Each row is what `cistell.train` and `cistell.evaluate` would give for that config alone.
    """
    if isinstance(configs, str | Path):
        raise TypeError('compare() takes several configs, such as ["strong", "weak"].')
    named = _named([load_config(config) for config in configs])
    for config in named:
        check(config)
    key = check_key(test)
    corpus = own_corpus(train, (), named[0])
    scores: dict[str, Scores] = {}
    for group in _grouped(map(spelt_out, named), _analysis):
        own = replace(corpus, settings=replace(corpus.settings, scheme=group[0].scheme))
        scores |= _with_one_analyser(group, own, key, scoring)
    return Comparison(Row(config.name, scores[config.name]) for config in named)


def _named(configs: list[Config]) -> list[Config]:
    """The configs, with a number after any name that is taken."""
    if not configs:
        raise CistellError("There are no configs to compare. Name some, such as strong and weak.")
    named: dict[str, Config] = {}
    for config in configs:
        name, number = config.name, 1
        while name in named:
            number += 1
            name = f"{config.name}-{number}"
        named[name] = replace(config, name=name, corpora=())
    return list(named.values())


def _grouped(configs: Iterable[Config], shared: Callable[[Config], Hashable]) -> Iterable[list[Config]]:
    groups: dict[Hashable, list[Config]] = {}
    for config in configs:
        groups.setdefault(shared(config), []).append(config)
    return groups.values()


def _analysis(config: Config) -> Hashable:
    """All that decides a document's baskets."""
    if config.analyser.name == "syntax":
        return config.language, config.analyser, config.scheme, config.mentions
    # A reader is trained together with the pairs in its window.
    growth = GrowthSettings(window=config.growth.window)
    return replace(config, name="", description="", singletons=False, growth=growth)


def _memory(config: Config) -> Hashable:
    """All that decides the stored pairs, given the baskets."""
    window = config.growth.window if config.memory.sample_from == "candidates" else None
    return config.memory, config.seed, window


def _with_one_analyser(
    configs: list[Config], corpus: Corpus, key: list[Document], scoring: dict[str, Any]
) -> dict[str, Scores]:
    base = train_analyser(configs[0], [corpus])
    analyser = build_analyser(base)
    scheme, mentions = configs[0].scheme, configs[0].mentions
    found = analyser.analyse(key, scheme=scheme, gold_mentions=mentions == "gold")
    baskets = list(progress(found, "Analysing the test corpus", len(key)))

    @cache
    def examples() -> list[Labelled]:
        return list(labelled(analyser, corpus.train, scheme, mentions))

    scores = {}
    for group in _grouped(configs, _memory):
        model = replace(base, config=group[0])
        if not model.memory and any(STRATEGIES[config.growth.strategy].needs_memory for config in group):
            model = memorise(model, examples())
        trained = Resolver(model, analyser)
        evidence = [Evidence(each, trained.memory) for each in baskets]
        for config in group:
            resolver = trained.using(
                replace(model.config, **{name: getattr(config, name) for name in DECODING})
            )
            response = [resolver.decide(each) for each in progress(evidence, config.name)]
            scores[config.name] = score_response(resolver, key, response, **scoring)
    return scores
