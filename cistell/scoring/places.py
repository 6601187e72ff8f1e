"""Where mentions lie, on an axis that a key and its response share.

The axis counts surface words, or else the characters that are not white space. The two sides may have
different empty nodes, so these get negative positions, and never shift a word.
"""

from collections import Counter
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from cistell.document import Document, Mention, Span

EmptyNodes = dict[tuple[int, bool, int], int]


class Place(NamedTuple):
    """A mention, reduced to what matching compares."""

    spans: tuple[Span, ...]  # sorted, and neither touching nor overlapping
    head: Span | None
    is_zero: bool
    parents: frozenset[tuple[object, str]] = frozenset()  # a zero's enhanced dependencies

    @property
    def size(self) -> int:
        return sum(end - start for start, end in self.spans)

    def overlap(self, other: "Place") -> int:
        shared = i = j = 0
        while i < len(self.spans) and j < len(other.spans):
            (a, b), (c, d) = self.spans[i], other.spans[j]
            shared += max(0, min(b, d) - max(a, c))
            i, j = (i + 1, j) if b < d else (i, j + 1)
        return shared


class Axis:
    """Places the mentions of one document. `empty_nodes` is shared with the other side's axis."""

    def __init__(self, doc: Document, empty_nodes: EmptyNodes, *, by_characters: bool) -> None:
        self.doc = doc
        self.empty_nodes = empty_nodes
        self.by_characters = by_characters
        self.empty = doc.tokens.empty if doc.tokens else frozenset()
        if by_characters:
            counted = (not character.isspace() for character in doc.text)
        else:
            counted = (i not in self.empty for i in range(len(doc.tokens or ())))
        self.before = list(accumulate(counted, initial=0))
        self.nodes: dict[int, Span] = {}
        self.parents: dict[int, frozenset[tuple[object, str]]] = {}
        for sentence in doc.sentences if self.empty else ():
            if not self.empty.isdisjoint(range(sentence.first, sentence.stop)):
                self._place_empty_nodes(sentence.first, sentence.stop)

    def place(self, mention: Mention) -> Place:
        before, word = self.before, mention.head_word
        is_zero = mention.is_zero or word in self.empty
        if word is None and mention.is_zero and mention.words:
            word = mention.words[0][0]
        ranges = mention.parts if self.by_characters else mention.words
        spans = [(before[start], before[end]) for start, end in ranges]
        # Raw text has no empty nodes, so by characters they count only as heads.
        if self.empty and not self.by_characters:
            spans += [self.nodes[i] for first, stop in ranges for i in range(first, stop) if i in self.empty]
        head = None
        if word is not None:
            head = self._word(word)
        elif is_zero:
            head = self._empty_node(before[mention.start], False, 1)
        elif self.by_characters and mention.head:
            head = before[mention.head[0]], before[mention.head[1]]
        if is_zero and head:
            spans.append(head)
        parents = self.parents.get(word, frozenset()) if word is not None else frozenset()
        return Place(_merged(spans), head, is_zero, parents)

    def _word(self, i: int) -> Span:
        return self.nodes.get(i) or self._surface(i)

    def _surface(self, i: int) -> Span:
        if self.by_characters and self.doc.tokens:
            return self.before[self.doc.tokens.starts[i]], self.before[self.doc.tokens.ends[i]]
        return self.before[i], self.before[i + 1]

    def _empty_node(self, position: int, opens_sentence: bool, ordinal: int) -> Span:
        name = position, opens_sentence and not self.by_characters, ordinal
        number = self.empty_nodes.setdefault(name, len(self.empty_nodes))
        return -number - 1, -number

    def _place_empty_nodes(self, first: int, stop: int) -> None:
        by_id: dict[str, object] = {"0": ("root", self._surface(first)[0])}
        words = 0
        ordinals: Counter[int] = Counter()
        for i in range(first, stop):
            if i in self.empty:
                ordinals[words] += 1
                self.nodes[i] = self._empty_node(self._surface(i)[0], words == 0, ordinals[words])
                by_id[f"{words}.{ordinals[words]}"] = self.nodes[i]
            else:
                words += 1
                by_id[str(words)] = self._surface(i)[0]
        deps = self.doc.tokens.deps if self.doc.tokens else None
        for i in self.empty.intersection(range(first, stop)):
            edges = [edge.partition(":") for edge in deps[i].split("|")] if deps else []
            self.parents[i] = frozenset(
                (by_id[parent], label) for parent, _, label in edges if parent in by_id
            )


def _merged(spans: Iterable[Span]) -> tuple[Span, ...]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        elif start < end:
            merged.append((start, end))
    return tuple(merged)
