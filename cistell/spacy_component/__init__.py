"""The spaCy component `cistell`. spaCy imports this module for every pipeline, so it only registers names."""

from functools import partial
from importlib import import_module
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span, Token

_SETTINGS = ("config", "scheme", "strategy", "singletons", "min_confidence")


@Language.factory(
    "cistell", default_config={"model": "en", **dict.fromkeys(_SETTINGS)}, assigns=["doc.spans"]
)
def make_component(
    nlp: Language,
    name: str,
    model: str,
    config: str | None,
    scheme: str | None,
    strategy: str | None,
    singletons: bool | None,
    min_confidence: float | None,
) -> Any:
    """The settings are those of `cistell.load`; None keeps the model's own."""
    from cistell.spacy_component.component import Component

    return Component(
        model, config, scheme=scheme, strategy=strategy, singletons=singletons, min_confidence=min_confidence
    )


def _get(name: str, owner: Doc | Span | Token) -> Any:
    return getattr(import_module("cistell.spacy_component.chains"), name)(owner)


# Getters store nothing in `user_data`: all that they need travels with the span groups. They are no
# lambdas, since spaCy pickles every extension for the processes that it spawns.
Doc.set_extension("cistell", getter=partial(_get, "result_of"), force=True)
for _owner in (Token, Span):
    _owner.set_extension("cistell_entity", getter=partial(_get, "entity_of"), force=True)
    _owner.set_extension("cistell_chain", getter=partial(_get, "chain_of"), force=True)
