"""Scoring a resolver on an annotated corpus."""

from collections.abc import Iterable, Sequence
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
    return score_response(resolver, key, resolve_key(resolver, key, raw=raw), raw=raw, **scoring)


def check_key(documents: Iterable[Document]) -> list[Document]:
    """Refuse documents on which every resolver would score nothing."""
    key = list(documents)
    if not any(document.entities for document in key):
        name = key[0].source if key else None
        raise CistellError(
            f"{name or 'The corpus'} has no coreference annotation to score against. Give an annotated file."
        )
    return key


def resolve_key(resolver: Resolver, key: list[Document], *, raw: bool = False) -> list[Document]:
    check_key(key)
    if raw and resolver.config.mentions == "gold":
        raise CistellError("Raw text has no gold mentions. Leave out --raw or --mentions gold.")
    inputs = [replace(doc, tokens=None, sentences=(), entities=(), links=()) for doc in key] if raw else key
    return list(progress(resolver.pipe(inputs), "Resolving", len(key)))


def score_response(
    resolver: Resolver,
    key: list[Document],
    response: Sequence[Document],
    *,
    raw: bool = False,
    **scoring: Any,
) -> Scores:
    untokenised = raw or any(doc.tokens is None for doc in key)
    scoring.setdefault("singletons", resolver.config.singletons)
    return score(key, response, by_characters=untokenised, **scoring)
