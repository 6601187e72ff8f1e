"""What the rules need and a treebank may not say: which words are pronouns, possessors and relative clauses.

A language asks for this step with `repairs` under `[rules]` in its `syntax.txt`.
"""

from cistell.analysis.syntax.tree import NOMINAL_TAGS, VERBAL_TAGS, Tree
from cistell.attributes import PERSONAL_PRONOUNS, WordClass
from cistell.document import ROOT

_MAY_BE_PRONOUNS = ("PRON", "DET")
_SPELT_AS_OTHERS = (WordClass.DEFINITE_ARTICLE, WordClass.PREPOSITION, WordClass.POSSESSIVE)
_ON_NOUN = ("det", "amod", "nmod", "poss")
_CLAUSES = ("acl", "advcl", "ccomp", "relcl", "appos", "parataxis", "dep")
_STEPS_TO_CLAUSE = 4


def repair(tree: Tree) -> None:
    for at in range(len(tree)):
        if tree.entry[at].word_class != WordClass.OPEN:
            _in_context(tree, at)
    for at in range(len(tree)):
        if tree.entry[at].word_class == WordClass.RELATIVE:
            _mark_relative_clause(tree, at)
        elif tree.relation[at] in ("appos", "nmod", "flat") and tree.parent[at] != ROOT:
            _join_name(tree, at)


def _in_context(tree: Tree, at: int) -> None:
    """Word lists know a form out of context, where `la` is an article and `sein` a possessive."""
    entry, tag, relation, parent = tree.entry[at], tree.tag[at], tree.relation[at], tree.parent[at]
    word_class = entry.word_class
    before_noun = parent != ROOT and relation in _ON_NOUN and tree.child(at, ("case",)) < 0
    if word_class in PERSONAL_PRONOUNS and tag not in _MAY_BE_PRONOUNS:
        if tag in VERBAL_TAGS or tree.form[at] in tree.lists["not always pronouns"]:
            tree.entry[at] = entry._replace(word_class=WordClass.OPEN, person=0, gender=0, number=0)
            return
        tag = tree.tag[at] = "PRON"
    if tag in _MAY_BE_PRONOUNS and "PronType=Rel" in tree.feats[at] and word_class != WordClass.INTERROGATIVE:
        word_class = WordClass.RELATIVE
    elif word_class == WordClass.POSSESSIVE and (before_noun or relation in ("det", "poss")):
        tree.relation[at] = "poss"
        return
    elif tag == "PRON" and word_class in _SPELT_AS_OTHERS and entry.person and relation != "det":
        word_class = WordClass.DEMONSTRATIVE if "PronType=Dem" in tree.feats[at] else WordClass.PERSONAL
    if word_class == WordClass.RELATIVE and before_noun and tree.form[at] in tree.lists["whose"]:
        tree.relation[at] = "poss"
    if word_class in (WordClass.PERSONAL, WordClass.DEMONSTRATIVE, WordClass.QUANTIFIER) and tag == "PRON":
        entry = entry._replace(number=entry.number or tree.feature(at, "Number"))
        if tree.form[at] not in tree.lists["either gender"]:
            entry = entry._replace(gender=entry.gender or tree.feature(at, "Gender"))
    if (
        relation == "expl"
        and word_class in PERSONAL_PRONOUNS
        and tree.form[at] not in tree.lists["expletives"]
    ):
        tree.relation[at] = "obj" if parent == ROOT or tree.child(parent, ("nsubj",)) >= 0 else "nsubj"
    tree.entry[at] = entry._replace(word_class=word_class)


def _mark_relative_clause(tree: Tree, pronoun: int) -> None:
    """Some treebanks have one label for every clause on a noun."""
    if tree.tag[pronoun] not in ("PRON", "DET", "ADV"):
        return
    at = pronoun
    for _ in range(_STEPS_TO_CLAUSE):
        at = tree.parent[at]
        if at == ROOT or (noun := tree.parent[at]) == ROOT:
            return
        if tree.relation[at] in _CLAUSES and tree.tag[at] in VERBAL_TAGS:
            if noun < pronoun and tree.tag[noun] in (*NOMINAL_TAGS, "DET"):
                tree.relation[at], tree.tag[pronoun] = "relcl", "PRON"
            return


def _join_name(tree: Tree, name: int) -> None:
    """A name that follows a noun without a comma is part of its phrase, and heads it if the noun is a title."""
    noun = tree.parent[name]
    if tree.tag[name] != "PROPN" or name < noun or tree.child(name, ("case", "det")) >= 0:
        return
    if tree.entry[name - 1].word_class >= WordClass.QUOTE:
        return
    if tree.entry[noun].word_class == WordClass.TITLE and name == noun + 1:
        tree.promote(name, "title")
    elif tree.relation[name] == "appos":
        tree.relation[name] = "flat"
