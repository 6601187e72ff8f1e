"""Which stretches of a tree are mentions."""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from cistell.analysis.syntax.conventions import Scheme
from cistell.analysis.syntax.meaning import word_type
from cistell.analysis.syntax.pleonastic import is_empty, is_pleonastic
from cistell.analysis.syntax.subjects import Zero, zeros
from cistell.analysis.syntax.tree import NOMINAL_TAGS, VERBAL_TAGS, Tree
from cistell.attributes import EntityType, WordClass
from cistell.document import ROOT

_PERSONAL = (WordClass.PERSONAL, WordClass.POSSESSIVE, WordClass.REFLEXIVE)
_ARGUMENTS = frozenset({"nsubj", "obj", "iobj", "obl", "nmod", "agent"})
_NEVER_HEADS = frozenset(
    {"flat", "title", "fixed", "goeswith", "case", "cc", "mark", "punct", "det", "quantmod", "advmod"}
    | {"amod", "nummod", "reparandum", "discourse", "aux", "preconj"}
)
_BEFORE_HEAD = frozenset(
    {"det", "amod", "compound", "nummod", "poss", "title", "nmod", "quantmod", "flat", "dep", "acl"}
)
_AFTER_HEAD = frozenset(
    {"flat", "nmod", "relcl", "acl", "amod", "nummod", "compound", "det", "goeswith", "fixed"}
)
_PAIRS = (("(", ")"), ("[", "]"))


class Phrase(NamedTuple):
    first: int
    stop: int
    head: int
    top: int  # the word by which it hangs in the tree; the head, unless that was given
    coordinated: bool = False
    zero: bool = False  # the unspoken subject of the verb that it covers
    node: int = -1  # a zero's empty node, if the input has one

    @classmethod
    def of_zero(cls, zero: Zero) -> "Phrase":
        return cls(zero.verb, zero.verb + 1, zero.verb, zero.verb, zero=True, node=zero.node)


def conjuncts(tree: Tree, at: int) -> list[int]:
    """The later members of the coordination of nominals that this word opens."""
    return [c for c in tree.children[at] if tree.relation[c] == "conj" and tree.tag[c] in NOMINAL_TAGS]


def antecedent(tree: Tree, at: int) -> int:
    """The word that a relative pronoun stands for; -1 for any other word."""
    word_class = tree.entry[at].word_class
    if word_class != WordClass.RELATIVE and tree.form[at] not in tree.lists["also relative"]:
        return -1
    clause = tree.verb[at]
    while clause >= 0 and tree.relation[clause] in ("xcomp", "ccomp", "conj"):
        clause = tree.verb[clause]
    if clause < 0 or tree.relation[clause] != "relcl":
        return -1
    opens = word_class == WordClass.RELATIVE or at == tree.extent[0][clause]
    return tree.parent[clause] if opens else -1


def find_phrases(tree: Tree, scheme: Scheme) -> list[Phrase]:
    """The mentions that the rules find, earlier first and then longer first."""
    finder = _Finder(tree, scheme)
    spans: dict[tuple[int, int], Phrase] = {}
    for at in tree.order:
        if finder.is_head(at):
            for phrase in finder.phrases(at):
                spans.setdefault((phrase.first, -phrase.stop), phrase)
    return sorted([*spans.values(), *map(Phrase.of_zero, zeros(tree))], key=lambda p: (p.first, -p.stop))


class _Finder:
    def __init__(self, tree: Tree, scheme: Scheme) -> None:
        self.tree = tree
        self.scheme = scheme
        self.lemma = tree.words.lemma.tolist()
        nouns = [at for at, tag in enumerate(tree.tag) if tag in NOMINAL_TAGS]
        self.n_uses = Counter(self.lemma[at] for at in nouns)
        free = (at for at in nouns if tree.relation[at] not in ("compound", "title"))
        self.free_names = {self.lemma[at] for at in free if tree.tag[at] == "PROPN"}
        self.open_brackets = [
            [0, *accumulate((form == opener) - (form == closer) for form in tree.form)]
            for opener, closer in _PAIRS
        ]
        self.quotes = [0, *accumulate(form == '"' for form in tree.form)]
        self.sentence = tree.words.sentence.tolist()
        self.repaired = "repairs" in tree.lists["rules"]
        self.may_be_extraposed = "extraposition" in tree.lists["rules"]

    def is_head(self, at: int) -> bool:
        tree = self.tree
        tag, relation, word_class = tree.tag[at], tree.relation[at], tree.entry[at].word_class
        mark = word_class >= WordClass.QUOTE
        if at in tree.words.tokens.empty or (mark and tree.child(at, ("nummod",)) < 0):
            return False
        if word_class in _PERSONAL and tag not in ("NOUN", "PROPN", "NUM"):
            wanted = self.scheme.reflexives or word_class != WordClass.REFLEXIVE
            return wanted and not is_pleonastic(tree, at)
        if tag == "ADV":
            locates = tree.form[at] in tree.lists["place adverbs"] and relation != "expl"
            return locates and self.scheme.place_adverbs
        if tag in ("PRON", "DET") and relation != "det":
            return self._is_pronoun(at)
        swallowed = (
            relation == "appos" and self.scheme.whole_appositions and not self.scheme.inner_appositions
        )
        if relation in _NEVER_HEADS or swallowed:
            return False
        if tag not in NOMINAL_TAGS:  # `the poor`
            return tag in ("ADJ", "X") and relation in _ARGUMENTS and tree.child(at, ("det", "poss")) >= 0
        if relation == "compound":
            return self._is_modifier_mention(at) and self._is_wanted_type(at)
        return not self._is_inside_word(at) and not self._is_idiom(at) and self._is_wanted_type(at)

    def _is_inside_word(self, at: int) -> bool:
        """`year` in `year-old`, and `law` in `sister-in-law`."""
        tree = self.tree
        if tree.relation[at] == "obl" and tree.is_hyphen(at + 1):
            return True
        return tree.is_hyphen(at - 1) and tree.is_hyphen(at - 3) and tree.relation[at - 2] == "case"

    def _is_pronoun(self, at: int) -> bool:
        tree = self.tree
        word_class = tree.entry[at].word_class
        tagged_relative = self.repaired and word_class == WordClass.RELATIVE and tree.tag[at] == "PRON"
        if tagged_relative or antecedent(tree, at) >= 0:
            return self.scheme.relative_pronouns
        if tree.relation[at] in _NEVER_HEADS or tree.relation[at] == "expl" or is_empty(tree, at):
            return False
        if word_class == WordClass.DEMONSTRATIVE:
            return self.scheme.demonstratives
        if word_class in (WordClass.RELATIVE, WordClass.INTERROGATIVE, WordClass.FUNCTION):
            return False
        return not self.scheme.only_types or tree.form[at] in tree.lists["indefinite persons"]

    def _is_modifier_mention(self, at: int) -> bool:
        tree = self.tree
        parent = tree.parent[at]
        if tree.tag[at] == "NUM" or parent == ROOT:
            return False
        repeated = self.n_uses[self.lemma[at]] > 1
        if tree.tag[at] != "PROPN":
            return self.scheme.common_modifiers and repeated
        if tree.tag[parent] != "PROPN":
            return self.scheme.name_modifiers
        # Within a longer name, only a word that stands by itself elsewhere refers.
        return self.scheme.name_modifiers and self.lemma[at] in self.free_names

    def _is_idiom(self, at: int) -> bool:
        form, idioms = self.tree.form, self.tree.lists["idioms"]
        return any("_".join(form[max(first, 0) : at + 1]) in idioms for first in range(at - 3, at + 1))

    def _is_wanted_type(self, at: int) -> bool:
        tree, wanted = self.tree, self.scheme.only_types
        if not wanted:
            return True
        entity_type = EntityType(word_type(tree, at))
        if entity_type.label in wanted or (tree.tag[at] == "PROPN" and entity_type != EntityType.TIME):
            return True
        wordnet = tree.words.language.wordnet
        hypernyms = wordnet.hypernyms(wordnet.senses[tree.entry[at].noun, 0])
        return any(name in hypernyms for name in self.scheme.also_hypernyms)

    def phrases(self, at: int) -> Iterator[Phrase]:
        """The phrase that this word heads, and the coordination that it opens."""
        tree = self.tree
        highest = tree.extent[1]
        first, last = self._first(at), self._last(at)
        yield self._closed(first, last, at)
        members = conjuncts(tree, at)
        if members and tree.relation[at] != "compound" and self._coordinator(at, members[-1]):
            last = max(
                highest[c] for c in tree.children[at] if c in members or tree.relation[c] in _AFTER_HEAD
            )
            yield self._closed(first, max(last, at), at)._replace(coordinated=True)

    def _coordinator(self, first: int, last: int) -> bool:
        return self.tree.child(first, ("cc",)) > first or self.tree.child(last, ("cc",)) >= 0

    def _first(self, at: int) -> int:
        tree = self.tree
        first = at
        for child in reversed(tree.children[at]):
            if child > at or tree.relation[child] == "punct":
                continue
            if tree.relation[child] in _BEFORE_HEAD:
                first = min(first, tree.extent[0][child])
            elif tree.relation[child] in ("case", "nsubj", "cc", "mark"):
                # The article is part of the phrase, and `vom` cannot be cut.
                return (
                    child
                    if child == first - 1 and tree.form[child] in tree.lists["fused articles"]
                    else first
                )
        return first

    def _last(self, at: int) -> int:
        tree = self.tree
        last = at
        for child in tree.children[at]:
            relation = tree.relation[child]
            if child < at or relation == "punct":
                continue
            if relation in ("conj", "cc") or (relation == "relcl" and not self.scheme.relative_clauses):
                break
            if self.may_be_extraposed and self._has_verb_between(last, tree.extent[0][child]):
                break
            genitive = relation == "case" and self.scheme.genitive_inside
            apposed = relation == "appos" and self.scheme.whole_appositions
            if (
                genitive
                or apposed
                or relation in _AFTER_HEAD
                or tree.form[child] in tree.lists["postmodifiers"]
            ):
                last = max(last, tree.extent[1][child])
            elif relation == "appos":
                break
        # The parser often takes `father-in-law` apart.
        if last == at and tree.relation[at] != "compound" and tree.tag[at] != "NUM":
            while last - at < 6 and tree.is_hyphen(last + 1) and self.sentence[last + 2] == self.sentence[at]:
                last += 2
        return last

    def _has_verb_between(self, last: int, first: int) -> bool:
        return any(tag in VERBAL_TAGS for tag in self.tree.tag[last + 1 : first])

    def _closed(self, first: int, last: int, head: int) -> Phrase:
        """The phrase with the partners of its brackets and quotation marks, where they stand next to it."""
        form, stop = self.tree.form, last + 1
        sentence = self.tree.words.document.sentences[self.sentence[head]]
        unpaired = [
            (*pair, count[stop] - count[first])
            for pair, count in zip(_PAIRS, self.open_brackets, strict=True)
        ]
        if (self.quotes[stop] - self.quotes[first]) % 2:
            unpaired.append(('"', '"', 1 if stop < sentence.stop and form[stop] == '"' else -1))
        for opener, closer, excess in unpaired:
            if excess > 0 and stop < sentence.stop and form[stop] == closer:
                stop += 1
            elif excess < 0 and first > sentence.first and form[first - 1] == opener:
                first -= 1
        if self.scheme.label_stops and (first, stop + 1) == sentence[:2] and form[stop] == ".":
            stop += self.tree.words.tokens.forms[head].isupper()
        return Phrase(first, stop, head, head)
