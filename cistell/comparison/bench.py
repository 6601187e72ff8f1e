"""Scoring trials that share their baskets. What else they share is sampled, stored and voted on once."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from cistell.baskets import Baskets, Flags
from cistell.comparison.classifiers import CLASSIFIERS, MEMORY, StandIn
from cistell.comparison.measures import AnyScores, PairScores
from cistell.comparison.trials import ENTITIES, Trial
from cistell.config import DECODING, Config, MemorySettings
from cistell.document import Document
from cistell.evaluation import score_response
from cistell.growth import STRATEGIES, Evidence
from cistell.memory import Memory
from cistell.pairs import Feature, Pairs, feature_matrix, feature_set
from cistell.parts import build_memory
from cistell.progress import progress
from cistell.resolver import Resolver
from cistell.scoring.metrics import Tally
from cistell.training.memorising import Labelled, described, labelled, sampled

T = TypeVar("T")


class Sample:
    """Some pairs of each document, with their classes. Each feature is computed for them once."""

    def __init__(self, documents: Iterable[Labelled], config: Config) -> None:
        self.documents = list(sampled(documents, config))
        self._columns: dict[int, dict[str, NDArray[Any]]] = {id(pairs): {} for pairs, _ in self.documents}

    def instances(self, features: Sequence[Feature], pairs: Pairs) -> NDArray[Any]:
        columns = self._columns[id(pairs)]
        if missing := [each for each in features if each.name not in columns]:
            computed = np.ascontiguousarray(feature_matrix(missing, pairs).T)
            columns.update(zip((each.name for each in missing), computed, strict=True))
        return np.array([columns[each.name] for each in features]).T

    def seen_by(self, memory: Memory, config: Config) -> Memory:
        """The memory, for these pairs alone."""
        if config.memory.metric != "overlap":
            return memory
        return replace(memory, instances=partial(self.instances, feature_set(config.memory.features)))


class Bench:
    """One analyser's view of a training set and a test set. It keeps the latest result of each step."""

    def __init__(
        self,
        base: Resolver,
        examples: Callable[[], list[Labelled]],
        key: list[Document],
        scoring: dict[str, Any],
    ) -> None:
        self.base, self.key, self.scoring = base, key, scoring
        self._examples = cache(examples)
        self._latest: dict[str, tuple[Hashable, Any]] = {}
        self._test_sample = cache(lambda config: Sample(self._labelled, config))

    def run(self, trials: Sequence[Trial]) -> list[AnyScores]:
        """The scores of each trial. Those that share a step are run one after another."""
        first: dict[Hashable, int] = {}
        steps = [
            [first.setdefault(step(t), len(first)) for step in (_drawn, _stored, _voted)] for t in trials
        ]
        order = sorted(range(len(trials)), key=steps.__getitem__)
        scores = {at: self.scores(trials[at]) for at in progress(order, "Scoring", unit="row")}
        return [scores[at] for at in range(len(trials))]

    def scores(self, trial: Trial) -> AnyScores:
        config = trial.config
        if trial.test_on != ENTITIES:
            return self._pair_scores(trial)
        resolver = self.base.using(
            replace(self.base.config, **{name: getattr(config, name) for name in DECODING})
        )
        if STRATEGIES[config.growth.strategy].needs_memory:
            memory = self._memory(trial)
            evidence = self._kept(
                "votes", _voted(trial), lambda: [Evidence(b, memory) for b in self._baskets]
            )
        else:
            evidence = [Evidence(baskets, None) for baskets in self._baskets]
        response = [resolver.decide(each) for each in progress(evidence, "Resolving")]
        return score_response(resolver, self.key, response, **self.scoring)

    def training_sample(self, trial: Trial) -> Sample:
        return self._kept("sample", _drawn(trial), lambda: Sample(self._examples(), trial.config))

    def training_set(self, trial: Trial) -> tuple[NDArray[Any], Flags]:
        sample = self.training_sample(trial)
        return described(sample.seen_by(self._unfitted(trial), trial.config), sample.documents)

    @cached_property
    def _baskets(self) -> list[Baskets]:
        return list(progress(self.base.analyse(self.key), "Analysing the test corpus", len(self.key)))

    @cached_property
    def _labelled(self) -> list[Labelled]:
        config = self.base.config
        return list(labelled(self.base.analyser, self.key, config.scheme, config.mentions))

    def _kept(self, step: str, key: Hashable, make: Callable[[], T]) -> T:
        if step not in self._latest or self._latest[step][0] != key:
            self._latest.pop(step, None)  # first, so that two are never held at once
            self._latest[step] = key, make()
        return cast(T, self._latest[step][1])

    def _unfitted(self, trial: Trial) -> Memory:
        return build_memory(replace(self.base.model, config=trial.config, memory={}))

    def _memory(self, trial: Trial) -> Memory:
        def fit() -> Any:
            if trial.classifier == MEMORY:
                return self._unfitted(trial).classifier.fit(*self.training_set(trial)).to_arrays()
            features = feature_set(trial.config.memory.features)
            return StandIn(CLASSIFIERS[trial.classifier](features, trial.config.seed)).fit(
                *self.training_set(trial)
            )

        def build() -> Memory:
            learnt = self.base.model.memory or self._kept("stored", _stored(trial), fit)
            if trial.classifier != MEMORY:
                return Memory(self._unfitted(trial).instances, cast(StandIn, learnt))
            return build_memory(replace(self.base.model, config=trial.config, memory=learnt))

        return self._kept("memory", _voted(trial), build)

    def _pair_scores(self, trial: Trial) -> PairScores:
        drawing = _test_pairs(trial)
        sample = self._test_sample(drawing)

        def vote() -> list[NDArray[Any]]:
            memory = sample.seen_by(self._memory(trial), trial.config)
            return [memory.vote(pairs).probability for pairs, _ in sample.documents]

        votes = self._kept("pair votes", (_voted(trial), drawing), vote)
        tallies = []
        for shares, (_, coreferent) in zip(votes, sample.documents, strict=True):
            matches = shares > trial.config.growth.threshold
            tallies.append(
                Tally.common(*(int(flags.sum()) for flags in (matches & coreferent, coreferent, matches)))
            )
        return PairScores(tuple(tallies), trial.test_on)


def _test_pairs(trial: Trial) -> Config:
    """How the test pairs are drawn. It ignores how the training pairs are, so that rows can be compared."""
    if trial.test_on == "candidates":
        every = MemorySettings(sample_from="candidates", negatives=2**31)
        return Config(memory=every).updated({"growth": {"window": trial.config.growth.window}})
    return Config().updated({"memory": {"sampling": trial.test_on}})


def _drawn(trial: Trial) -> Hashable:
    """All that decides the training pairs, given the baskets."""
    config, memory = trial.config, trial.config.memory
    window = config.growth.window if memory.sample_from == "candidates" else None
    return memory.sampling, memory.negatives, window, config.seed


def _stored(trial: Trial) -> Hashable:
    return _drawn(trial), trial.config.memory.features, trial.classifier


def _voted(trial: Trial) -> Hashable:
    return _stored(trial), trial.config.memory
