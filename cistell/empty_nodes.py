"""Taking empty nodes out of a document's tokens, and putting in those of the zeros that were found."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from cistell.document import NO_HEAD, Document, Mention, Sentence, Tokens

_LAYERS = ("forms", "lemmas", "upos", "xpos", "feats", "deprels", "deps", "misc")


def parents(document: Document) -> dict[int, int]:
    """The word that each empty node depends on, where its DEPS name one."""
    tokens, found = document.tokens, {}
    if tokens and tokens.empty and tokens.deps:
        for sentence in document.sentences:
            spoken = _spoken(tokens, sentence)
            for node in tokens.empty.intersection(range(sentence.first, sentence.stop)):
                number = tokens.deps[node].partition(":")[0]
                if number.isdecimal() and 0 < int(number) <= len(spoken):
                    found[node] = spoken[int(number) - 1]
    return found


def _spoken(tokens: Tokens, sentence: Sentence) -> list[int]:
    return [at for at in range(sentence.first, sentence.stop) if at not in tokens.empty]


def without_empty_nodes(document: Document) -> Document:
    """The document less its empty nodes, the dependencies on them, and the mentions that are nothing else."""
    tokens = document.tokens
    if tokens is None or not tokens.empty:
        return document
    nodes = sorted(tokens.empty)
    kept = [at for at in range(len(tokens)) if at not in tokens.empty]

    def place(at: int) -> int:
        return at - bisect_left(nodes, at)

    def moved(mention: Mention) -> Mention:
        headless = mention.head_word in tokens.empty
        return _moved(mention._replace(head=None, head_word=None) if headless else mention, place)

    columns = _columns(tokens, lambda _, column: [column[at] for at in kept], place)
    if tokens.deps:
        edges = ([e for e in deps.split("|") if "." not in e.partition(":")[0]] for deps in columns["deps"])
        columns["deps"] = ["|".join(remaining) or "_" for remaining in edges]
    chains = (
        e._replace(mentions=tuple(moved(m) for m in e.mentions if not m.is_zero)) for e in document.entities
    )
    sentences = (s._replace(first=place(s.first), stop=place(s.stop)) for s in document.sentences)
    return replace(
        document,
        tokens=Tokens(**columns),
        sentences=[sentence for sentence in sentences if sentence.first < sentence.stop],
        entities=[e._replace(id=number) for number, e in enumerate(e for e in chains if e.mentions)],
        links=(),
    )


def pending_zero(tokens: Tokens, before: int, parent: int) -> Mention:
    """A zero subject of `parent` that is still to get its empty node, before the word `before`."""
    span = tokens.starts[before], tokens.starts[before]
    return Mention((span,), "", ((before, before),), span, parent, "zero")


def _is_pending(mention: Mention) -> bool:
    return bool(mention.words) and mention.words[0][0] == mention.words[0][1]


def with_empty_nodes(document: Document) -> Document:
    """The document with a node for each pending zero. Mentions and links keep their numbers."""
    tokens = document.tokens
    zeros = sorted({(m.words[0][0], m.head_word or 0) for m in document.mentions if _is_pending(m)})
    if tokens is None or not zeros:
        return document
    befores = [before for before, _ in zeros]
    nodes = {zero: zero[0] + number for number, zero in enumerate(zeros)}
    openings = [sentence.first for sentence in document.sentences]
    offsets = [tokens.starts[before] for before in befores]
    numbers = [parent - openings[bisect_right(openings, parent) - 1] + 1 for _, parent in zeros]
    values: dict[str, Sequence[Any]] = {
        "starts": offsets,
        "ends": offsets,
        "heads": [NO_HEAD] * len(zeros),
        "upos": ["PRON"] * len(zeros),
        "deps": [f"{number}:nsubj" for number in numbers],
    }

    def place(at: int) -> int:
        return at + bisect_right(befores, at)

    def widened(name: str, column: Sequence[Any]) -> list[Any]:
        rows: list[Any] = []
        for start, stop, value in zip(
            [0, *befores], befores, values.get(name, "_" * len(zeros)), strict=False
        ):
            rows += [*column[start:stop], value]
        return [*rows, *column[befores[-1] :]]

    def moved(mention: Mention) -> Mention:
        if not _is_pending(mention):
            return _moved(mention, place, lambda stop: place(stop - 1) + 1)
        node = nodes[mention.words[0][0], mention.head_word or 0]
        return mention._replace(words=((node, node + 1),), head_word=node)

    def edge(at: int) -> int:
        return at + bisect_left(befores, at)

    columns = _columns(replace(tokens, deps=tokens.deps or ["_"] * len(tokens)), widened, place)
    return replace(
        document,
        tokens=Tokens(**columns, empty=frozenset(nodes.values())),
        sentences=[s._replace(first=edge(s.first), stop=edge(s.stop)) for s in document.sentences],
        entities=[e._replace(mentions=tuple(map(moved, e.mentions))) for e in document.entities],
    )


def _columns(
    tokens: Tokens, rebuilt: Callable[[str, Sequence[Any]], list[Any]], place: Callable[[int], int]
) -> dict[str, Any]:
    columns = {name: getattr(tokens, name) for name in (*_LAYERS, "starts", "ends")}
    columns["heads"] = tokens.heads and [head if head < 0 else place(head) for head in tokens.heads]
    multiwords = [m._replace(first=place(m.first), stop=place(m.stop - 1) + 1) for m in tokens.multiwords]
    present = {name: rebuilt(name, column) for name, column in columns.items() if column is not None}
    return present | {"multiwords": multiwords}


def _moved(mention: Mention, place: Callable[[int], int], end: Callable[[int], int] | None = None) -> Mention:
    words = tuple((place(first), (end or place)(stop)) for first, stop in mention.words)
    head = None if mention.head_word is None else place(mention.head_word)
    return mention._replace(words=tuple(span for span in words if span[0] < span[1]), head_word=head)
