"""Checks on whole documents: that a response answers its key, and whether there are heads to match."""

import re
from collections import defaultdict, deque
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

from cistell.document import Document
from cistell.errors import CistellError


def describe(doc: Document) -> str:
    return f"document {doc.id!r}" + (f" of {doc.source}" if doc.source else "")


def pair_documents(
    key: Sequence[Document], response: Sequence[Document], *, by_position: bool
) -> list[tuple[Document, Document]]:
    """Pair by name, in any order. Other names are accepted `by_position`, or if they are files' names."""
    if not key:
        raise CistellError("The key holds no documents, so there is nothing to score against.")
    waiting: dict[str, deque[Document]] = defaultdict(deque)
    for doc in response:
        waiting[doc.id].append(doc)
    pairs, missing = [], []
    for doc in key:
        if waiting[doc.id]:
            pairs.append((doc, waiting[doc.id].popleft()))
        else:
            missing.append(doc)
    extra = [doc for docs in waiting.values() for doc in docs]
    if not missing and not extra:
        return pairs
    same_number = len(key) == len(response)
    if same_number and (by_position or all(map(_is_unnamed, missing)) or all(map(_is_unnamed, extra))):
        return list(zip(key, response, strict=True))
    faults = [f"the response lacks {describe(doc)}" for doc in missing[:1]]
    faults += [f"the key lacks {describe(doc)}" for doc in extra[:1]]
    remedy = "Give them the same names, or pair them by position with --ignore-words."
    raise CistellError(
        f"The documents differ ({len(key)} in the key, {len(response)} in the response): "
        f"{', and '.join(faults)}. {remedy if same_number else 'Score the same documents on both sides.'}"
    )


def _is_unnamed(doc: Document) -> bool:
    # A reader names a document after its file when the file gives it no name.
    stem = Path((doc.source or "").removesuffix(".gz")).stem
    return re.fullmatch(rf"{re.escape(stem)}(-\d+)?", doc.id) is not None


def has_words(doc: Document) -> bool:
    """Whether every mention is given in tokens, and not only in characters."""
    return doc.tokens is not None and all(m.words for entity in doc.entities for m in entity.mentions)


def check_words(key: Document, response: Document) -> None:
    """Empty nodes may differ: a response may predict its own."""
    for n, (ours, theirs) in enumerate(zip_longest(surface_words(key), surface_words(response))):
        if ours != theirs:
            raise CistellError(
                f"The words differ in {describe(response)}, first at word {n + 1}{_sentence(key, n)}: "
                f"the key has {_quote(ours)} and the response has {_quote(theirs)}. "
                "Score a response to the same tokens, or align by position with --ignore-words."
            )


def check_text(key: Document, response: Document) -> None:
    """White space may differ: it has no place on the axis of characters."""
    ours, theirs = "".join(key.text.split()), "".join(response.text.split())
    if ours != theirs:
        n = next(n for n, (a, b) in enumerate(zip_longest(ours, theirs)) if a != b)
        raise CistellError(
            f"The texts differ in {describe(response)}, first after {ours[max(0, n - 20) : n]!r} "
            f"(spaces left out): the key has {_quote(ours[n : n + 20])} "
            f"and the response has {_quote(theirs[n : n + 20])}. "
            "Score a response to the same text, or align by position with --ignore-words."
        )


def surface_words(doc: Document) -> list[str]:
    return (
        [form for i, form in enumerate(doc.tokens.forms) if i not in doc.tokens.empty] if doc.tokens else []
    )


def _sentence(doc: Document, word: int) -> str:
    empty = doc.tokens.empty if doc.tokens else frozenset()
    for n, sentence in enumerate(doc.sentences):
        word -= sum(i not in empty for i in range(sentence.first, sentence.stop))
        if word < 0:
            return f" (sentence {sentence.id or n + 1})"
    return ""


def _quote(text: str | None) -> str:
    return repr(text) if text else "nothing more"


def has_real_heads(docs: Sequence[Document]) -> bool:
    """False if no head is given, or if it is always the first word and there is no syntax to confirm it."""
    for doc in docs:
        headed = [m for entity in doc.entities for m in entity.mentions if m.head is not None]
        if headed and _has_syntax(doc):
            return True
        for mention in headed:
            if mention.words and mention.head_word is not None:
                if mention.head_word != mention.words[0][0]:
                    return True
            elif mention.head and mention.head[0] != mention.start:
                return True
    return False


def _has_syntax(doc: Document) -> bool:
    # Converters fill the columns with a flat tree whose only labels are placeholders.
    if not (doc.tokens and doc.tokens.heads and any(head >= 0 for head in doc.tokens.heads)):
        return False
    return not set(doc.tokens.deprels or ()) <= {"_", "root", "dep"}
