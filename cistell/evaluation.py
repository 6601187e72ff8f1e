"""Scoring a resolver on an annotated corpus."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from cistell.document import Document, Entity, Mention, Span
from cistell.errors import CistellError
from cistell.progress import progress
from cistell.resolver import Resolver
from cistell.scoring import Scores, score
from cistell.scoring.documents import has_real_heads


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
    if raw and (mentions := resolver.config.mentions) != "predicted":
        raise CistellError(f"Raw text has no gold mentions. Leave out --raw or --mentions {mentions}.")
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
    if resolver.config.mentions == "completed":
        if resolver.config.predict_zeros:
            raise CistellError(
                'mentions = "completed" needs the key\'s empty nodes. Leave out --predict-zeros.'
            )
        heads = has_real_heads(key)
        key = [_completed(*pair, heads=heads) for pair in zip(key, response, strict=True)]
    return score(key, response, by_characters=untokenised, **scoring)


def _completed(key: Document, response: Document, *, heads: bool) -> Document:
    """The key, with the mentions that the analyser added to its own as singletons."""

    def place(mention: Mention) -> Sequence[Span]:
        return mention.parts if key.tokens is None else mention.words

    marked = set(map(place, key.mentions))
    added = (mention for mention in response.mentions if place(mention) not in marked)
    entities = list(key.entities)
    for mention in added:
        plain = mention if heads else mention._replace(head=None, head_word=None)
        entities.append(
            Entity(len(entities), (plain if key.tokens else plain._replace(words=(), head_word=None),))
        )
    return replace(key, entities=entities)
