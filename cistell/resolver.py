"""The flow from text to entities."""

import copy
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from cistell.analysis import Analyser
from cistell.baskets import Baskets
from cistell.config import Config, for_decoding
from cistell.document import Document
from cistell.errors import CistellWarning, unknown
from cistell.growth import STRATEGIES, Evidence, Links
from cistell.growth.confidence import confidence
from cistell.growth.entities import result
from cistell.model import DEFAULT_MODEL, Model, read_model, write_model
from cistell.parts import build_analyser, build_memory, check
from cistell.resources import shipped_schemes


class Resolver:
    """A model, ready to resolve. Get one from `cistell.load` or `cistell.train`."""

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
        min_confidence: float | None = None,
    ) -> "Resolver":
        """The same model with other decoding settings. The keywords win over the config."""
        base = self.config if config is None else for_decoding(self.config, config)
        table = _given(scheme=scheme, mentions=mentions, singletons=singletons)
        settings = base.updated(table | {"growth": _given(strategy=strategy, min_confidence=min_confidence)})
        check(settings)
        other = copy.copy(self)
        other.config = replace(settings, scheme=self._scheme(settings.scheme))
        return other

    def _scheme(self, name: str) -> str:
        trained = self.model.schemes
        if name in trained or (self.config.analyser.name == "syntax" and name in shipped_schemes()):
            return name
        if len(trained) > 1 or name not in shipped_schemes():
            raise unknown("scheme", name, trained)
        message = (
            f"This model follows only the conventions of its training data ({trained[0]}), not {name!r}."
        )
        warnings.warn(message, CistellWarning, stacklevel=3)
        return trained[0]

    def __call__(self, text: str | Document) -> Document:
        return next(self.pipe([text]))

    def pipe(self, texts: Iterable[str | Document]) -> Iterator[Document]:
        """Resolve texts or documents, lazily and in order. A document keeps its own tokens."""
        if isinstance(texts, str):
            raise TypeError("pipe() takes several texts. For one, call the resolver itself: resolver(text).")
        for baskets in self.analyse(Document(text) if isinstance(text, str) else text for text in texts):
            yield self.decide(Evidence(baskets, self.memory))

    def analyse(self, documents: Iterable[Document]) -> Iterator[Baskets]:
        gold = self.config.mentions == "gold"
        return self.analyser.analyse(documents, scheme=self.config.scheme, gold_mentions=gold)

    def grow(self, evidence: Evidence) -> Links:
        return STRATEGIES[self.config.growth.strategy].grow(evidence, self.config.growth)

    def decide(self, evidence: Evidence) -> Document:
        """Grow one document's baskets, and give the result."""
        growth = self.config.growth
        if not len(evidence.baskets):
            return replace(evidence.baskets.words.document, entities=[], links=())
        links = self.grow(evidence)
        sure = confidence(evidence, links, growth.window, self.model.calibration.get(self.config.scheme))
        if sure is not None and growth.min_confidence:
            links = links._replace(antecedent=np.where(sure < growth.min_confidence, -1, links.antecedent))
        return result(evidence.baskets, links, sure, singletons=self.config.singletons)

    def save(self, path: str | Path) -> None:
        """Write the model, with the present decoding settings, to a folder."""
        write_model(replace(self.model, config=self.config), Path(path))


def _given(**settings: Any) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if value is not None}


def load(
    model: str | Path = DEFAULT_MODEL, config: Config | str | Path | None = None, **settings: Any
) -> Resolver:
    """Load a shipped model by name, or a model's folder. The other arguments are those of `Resolver.using`."""
    return Resolver(read_model(model)).using(config, **settings)
