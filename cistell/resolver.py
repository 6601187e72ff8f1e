"""The flow from text to entities."""

import copy
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from cistell.analysis import Analyser
from cistell.analysis.given import analyse, baskets_of
from cistell.baskets import Baskets
from cistell.config import Config, for_decoding
from cistell.configured import Configured
from cistell.dialogue.facts import Facts, facts_of
from cistell.document import Document
from cistell.errors import CistellWarning, unknown
from cistell.growth import STRATEGIES, Evidence, Links
from cistell.growth.confidence import confidence
from cistell.growth.entities import finished, result
from cistell.growth.hints import Grown, Hints, obey
from cistell.inputs import Input, Place, Speakers
from cistell.links import decided
from cistell.model import DEFAULT_MODEL, Model, read_model, write_model
from cistell.parts import build_analyser, build_memory, check, spelt_out
from cistell.resources import shipped_schemes
from cistell.result import Result


class Resolver:
    """A model, ready to resolve. Get one from `cistell.load` or `cistell.train`. Threads may share it."""

    def __init__(self, model: Model, analyser: Analyser | None = None) -> None:
        check(model.config)
        self.model = model
        self.config = model.config
        self.analyser = analyser or build_analyser(model)
        self.memory = build_memory(model) if model.memory else None

    def using(
        self,
        config: Config | str | Path | None = None,
        *,
        scheme: str | None = None,
        strategy: str | None = None,
        mentions: str | None = None,
        singletons: bool | None = None,
        predict_zeros: bool | None = None,
        min_confidence: float | None = None,
    ) -> "Resolver":
        """The same model with other decoding settings. The keywords win over the config."""
        other = copy.copy(self)
        other.config = decoding(
            replace(self.model, config=self.config),
            config,
            scheme=scheme,
            strategy=strategy,
            mentions=mentions,
            singletons=singletons,
            predict_zeros=predict_zeros,
            min_confidence=min_confidence,
        )
        if other.config.language != self.config.language:
            other.model = replace(self.model, config=other.config)
            other.analyser = build_analyser(other.model)
        return other

    def __call__(
        self,
        text: str | Document | Input | None = None,
        *,
        id: str | None = None,
        tokens: Sequence[str] | Sequence[Sequence[str]] | None = None,
        mentions: Iterable[Place] | None = None,
        speakers: Speakers | None = None,
        same: Iterable[Iterable[Place]] | None = None,
        different: Iterable[Iterable[Place]] | None = None,
    ) -> Result:
        """Resolve one text. Every span is `(start, end)` in characters, or a `Mention`.

        `tokens` are words, flat or in sentences; without a text they are joined by single spaces. `mentions`
        are the only spans to link. `speakers` has a name for each given sentence, or maps spans to names.
        The spans of each `same` group end up in one entity, and no two of a `different` group do.
        """
        known = _given(
            id=id, tokens=tokens, mentions=mentions, speakers=speakers, same=same, different=different
        )
        given = replace(text, **known) if isinstance(text, Input) else Input(text, **known)
        baskets, hints = analyse(given, Configured(self.analyser, self.config), self.config)
        return self.decide(Evidence(baskets, self.memory), hints)

    def pipe(self, texts: Iterable[str | Document | Input]) -> Iterator[Result]:
        """Resolve texts, documents or inputs, lazily and in order. A document keeps its own tokens."""
        if isinstance(texts, str | Document | Input):
            raise TypeError("pipe() takes several texts. For one, call the resolver itself: resolver(text).")
        return (self(text) for text in texts)

    def analyse(self, documents: Iterable[Document]) -> Iterator[Baskets]:
        config = self.config
        return baskets_of(documents, Configured(self.analyser, config), config.scheme, config.mentions)

    def grow(self, evidence: Evidence) -> Links:
        links = STRATEGIES[self.config.growth.strategy].grow(evidence, self.config.growth)
        return decided(evidence, links, self.config)

    def decide(self, evidence: Evidence, hints: Hints | None = None) -> Result:
        """Grow one document's baskets, and give the result."""
        if not len(evidence.baskets):
            return finished(evidence.baskets.words, [])
        links, sure = self.settled(evidence) if hints is None else obey(hints, evidence, self.settled)
        return result(evidence.baskets, links, sure, self.config)

    def facts(self, baskets: Baskets) -> Facts | None:
        """Who is who, if the text is a conversation. A baseline keeps to its own rule."""
        applies = self.config.dialogue and STRATEGIES[self.config.growth.strategy].needs_memory
        return baskets.derived(facts_of) if applies else None

    def settled(self, evidence: Evidence) -> Grown:
        """The links that are sure enough, corrected by what a conversation's headers and labels say."""
        facts = self.facts(evidence.baskets)
        return obey(facts.hints(), evidence, self._confident) if facts else self._confident(evidence)

    def _confident(self, evidence: Evidence) -> Grown:
        growth, links = self.config.growth, self.grow(evidence)
        sure = confidence(evidence, links, growth.window, self.model.calibration.get(self.config.scheme))
        if sure is not None and growth.min_confidence:
            links = links._replace(antecedent=np.where(sure < growth.min_confidence, -1, links.antecedent))
        return links, sure

    def save(self, path: str | Path) -> None:
        """Write the model, with the present decoding settings, to a folder."""
        write_model(replace(self.model, config=self.config), Path(path))

    def __repr__(self) -> str:
        config = self.config
        return f"<Resolver {config.name!r}, scheme {config.scheme!r}, strategy {config.growth.strategy!r}>"

    def __copy__(self) -> "Resolver":
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        return other

    def __reduce__(self) -> tuple[Any, ...]:
        # ONNX sessions cannot be pickled, so the other process builds its own from the model.
        return type(self), (self.model,), {"config": self.config}


def decoding(
    model: Model,
    config: Config | str | Path | None,
    *,
    strategy: str | None = None,
    min_confidence: float | None = None,
    **flags: Any,
) -> Config:
    """The model's config with these decoding settings, checked."""
    base = model.config if config is None else for_decoding(model.config, config, spelt_out)
    growth = _given(strategy=strategy, min_confidence=min_confidence)
    settings = base.updated(_given(**flags) | {"growth": growth})
    settings = replace(settings, scheme=_scheme(model, settings.scheme))
    check(settings)
    return settings


def _scheme(model: Model, name: str) -> str:
    trained = model.schemes
    by_rules = model.config.analyser.name == "syntax"
    if name in trained or (by_rules and name in shipped_schemes()):
        return name
    if len(trained) > 1:
        raise unknown("scheme", name, trained)
    if name not in shipped_schemes():
        raise unknown("scheme", name, shipped_schemes() if by_rules else trained)
    message = f"This model follows only the conventions of its training data ({trained[0]}), not {name!r}."
    warnings.warn(message, CistellWarning, stacklevel=4)
    return trained[0]


def _given(**settings: Any) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if value is not None}


def load(
    model: str | Path = DEFAULT_MODEL, config: Config | str | Path | None = None, **settings: Any
) -> Resolver:
    """Load a shipped model by name, or a model's folder. The other arguments are those of `Resolver.using`."""
    stored = read_model(model)
    checked = decoding(stored, config, **settings)  # first, since building the parts may download an encoder
    return Resolver(stored).using(checked)
