"""A document's dependency trees, as lists with one item per token."""

from bisect import insort
from collections.abc import Container, Sequence
from functools import cached_property
from typing import NamedTuple

from cistell.analysis.syntax.conventions import rule_words
from cistell.attributes import Gender, Number
from cistell.document import ROOT, Document
from cistell.errors import CistellError
from cistell.words import Words

NOMINAL_TAGS = frozenset({"NOUN", "PROPN", "PRON", "NUM", "SYM"})
VERBAL_TAGS = frozenset({"VERB", "AUX"})
_FEATURES = {
    "Number=Sing": Number.SINGULAR,
    "Number=Plur": Number.PLURAL,
    "Number=Ptan": Number.PLURAL,
    "Gender=Masc": Gender.MASCULINE,
    "Gender=Fem": Gender.FEMININE,
    "Gender=Neut": Gender.NEUTER,
} | {f"Person={person}": person for person in (1, 2, 3)}


def place(document: Document) -> str:
    return f"{document.source + ': ' if document.source else ''}document {document.id!r}"


class Parse(NamedTuple):
    """Columns of syntax in either label set."""

    upos: Sequence[str]
    xpos: Sequence[str]
    feats: Sequence[str]
    heads: Sequence[int]
    deprels: Sequence[str]
    names: Sequence[str] | None = None  # each token's named-entity label, where a recogniser has run

    @classmethod
    def of_columns(cls, document: Document) -> "Parse":
        tokens = document.tokens
        if tokens is not None and not len(tokens):
            return cls((), (), (), (), ())
        if (
            tokens is None
            or not (tokens.upos and tokens.heads and tokens.deprels)
            or max(tokens.heads) < ROOT
        ):
            raise CistellError(
                f"There is no dependency tree (UPOS, HEAD and DEPREL) in {place(document)}. "
                'Set syntax = "parser" to have a spaCy pipeline parse it.'
            )
        blank = ["_"] * len(tokens)
        return cls(tokens.upos, tokens.xpos or blank, tokens.feats or blank, tokens.heads, tokens.deprels)


class Tree:
    """Relabelling moves arcs. `order` and what follows from it are for use after that."""

    def __init__(self, words: Words, parse: Parse) -> None:
        self.words = words
        self.lists = rule_words(words.language)
        self.tag = list(parse.upos)
        self.xpos, self.feats, self.names = parse.xpos, parse.feats, parse.names
        self.parent = [max(head, ROOT) for head in parse.heads]
        self.label = [label.lower() for label in parse.deprels]
        self.relation = list(self.label)
        spelling = words.spelling.tolist()
        lower = [form.lower() for form in words.spellings]
        entries = [words.language.entry(form) for form in lower]
        self.form = [lower[n] for n in spelling]
        self.entry = [entries[n] for n in spelling]
        self.capitalised = words.capitalised.tolist()
        self.children: list[list[int]] = [[] for _ in self.parent]
        for sentence in words.document.sentences:
            for at in range(sentence.first, sentence.stop):
                if sentence.first <= self.parent[at] < sentence.stop:
                    self.children[self.parent[at]].append(at)
        self._refuse_broken_trees()

    def __len__(self) -> int:
        return len(self.parent)

    def _refuse_broken_trees(self) -> None:
        reached = self.top_down()
        if len(reached) < len(self):
            document = self.words.document
            number = int(self.words.sentence[min(set(range(len(self))).difference(reached))])
            raise CistellError(
                f"The heads of sentence {document.sentences[number].id or number + 1} in {place(document)} "
                'do not form a tree. Correct them, or set syntax = "parser".'
            )

    def top_down(self) -> list[int]:
        """The tokens, each before its dependents."""
        order = [at for at, parent in enumerate(self.parent) if parent == ROOT]
        for at in order:
            order.extend(self.children[at])
        return order

    def child(self, at: int, relations: Container[str]) -> int:
        """The first dependent with one of these relations, or -1."""
        for child in self.children[at]:
            if self.relation[child] in relations:
                return child
        return -1

    def feature(self, at: int, name: str) -> int:
        """The `Gender`, `Number` or `Person` that the morphology gives a word, or 0."""
        features = self.feats[at]
        start = features.find(name + "=")
        return _FEATURES.get(features[start:].partition("|")[0], 0) if start >= 0 else 0

    def is_hyphen(self, at: int) -> bool:
        """Whether this is a hyphen that touches the words on both sides."""
        tokens = self.words.tokens
        if not 0 < at < len(self) - 1 or self.form[at] != "-":
            return False
        return tokens.ends[at - 1] == tokens.starts[at] and tokens.ends[at] == tokens.starts[at + 1]

    def verb_lemma(self, at: int) -> str:
        row = self.entry[at].verb
        return self.words.language.wordnet.lemmas[row] if row >= 0 else self.form[at]

    def attach(self, at: int, parent: int, relation: str | None = None) -> None:
        if self.parent[at] != ROOT:
            self.children[self.parent[at]].remove(at)
        if parent != ROOT:
            insort(self.children[parent], at)
        self.parent[at] = parent
        self.relation[at] = relation or self.relation[at]

    def promote(self, at: int, demoted: str, leave: Container[int] = ()) -> None:
        """Put a word in its parent's place. The parent becomes its dependent, and keeps only `leave`."""
        old = self.parent[at]
        self.attach(at, self.parent[old], self.relation[old])
        for child in [child for child in self.children[old] if child not in leave]:
            self.attach(child, at)
        self.attach(old, at, demoted)

    @cached_property
    def order(self) -> list[int]:
        return self.top_down()

    @cached_property
    def depth(self) -> list[int]:
        depth = [0] * len(self)
        for at in self.order:
            if self.parent[at] != ROOT:
                depth[at] = depth[self.parent[at]] + 1
        return depth

    @cached_property
    def verb(self) -> list[int]:
        """The nearest verb above each token, or -1."""
        verb = [-1] * len(self)
        for at in self.order:
            parent = self.parent[at]
            if parent != ROOT:
                verb[at] = parent if self.tag[parent] in VERBAL_TAGS else verb[parent]
        return verb

    @cached_property
    def extent(self) -> tuple[list[int], list[int]]:
        """The first and the last word below each token, punctuation aside."""
        first, last = list(range(len(self))), list(range(len(self)))
        for at in reversed(self.order):
            parent = self.parent[at]
            if parent != ROOT and self.relation[at] != "punct":
                first[parent], last[parent] = min(first[parent], first[at]), max(last[parent], last[at])
        return first, last
