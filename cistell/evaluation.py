"""Scoring a resolver on an annotated corpus."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from cistell.document import Document
from cistell.errors import CistellError
from cistell.progress import progress
from cistell.resolver import Resolver
from cistell.scoring import Scores, score


def evaluate(
    resolver: Resolver, documents: Iterable[Document], *, raw: bool = False, **scoring: Any
) -> Scores:
    """Resolve the documents from their tokens, or from their `raw` text, and score the result.

    Singletons count if the resolver shows them. The other options are those of `cistell.score`.
    """
    key = list(documents)
    if raw and resolver.config.mentions == "gold":
        raise CistellError("Raw text has no gold mentions. Leave out --raw or --mentions gold.")
    inputs = [replace(doc, tokens=None, sentences=(), entities=(), links=()) for doc in key] if raw else key
    response = list(progress(resolver.pipe(inputs), "Resolving", len(key)))
    untokenised = raw or any(doc.tokens is None for doc in key)
    return score(
        key, response, by_characters=untokenised, **{"singletons": resolver.config.singletons} | scoring
    )
