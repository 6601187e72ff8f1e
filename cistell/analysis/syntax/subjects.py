"""Subjects that are left out, in the languages whose verbs show person and number."""

from typing import NamedTuple

from cistell.analysis.syntax.tree import VERBAL_TAGS, Tree
from cistell.attributes import Number
from cistell.document import ROOT
from cistell.zeros import agreement, given_zeros

_SUBJECTS = ("nsubj", "csubj")
_AUXILIARIES = ("aux", "auxpass", "cop")
_NO_SUBJECT = ("expl:impers", "expl:pass")


class Zero(NamedTuple):
    verb: int  # where its basket stands
    node: int = -1


def zeros(tree: Tree) -> list[Zero]:
    """The document's empty nodes if it has any, and otherwise its finite verbs that lack a subject."""
    if not tree.words.language.traits.agreement:
        return []
    if tree.words.tokens.empty:
        return [Zero(verb, node) for node, verb in given_zeros(tree.words).items()]
    return [Zero(_standing(tree, at)) for at in range(len(tree)) if _lacks_subject(tree, at)]


def clause(tree: Tree, verb: int) -> int:
    """The word on which a verb's subject would hang."""
    return tree.parent[verb] if tree.relation[verb] in _AUXILIARIES and tree.parent[verb] != ROOT else verb


def _group(tree: Tree, verb: int) -> list[int]:
    return sorted([verb, *(at for at in tree.children[verb] if tree.relation[at] in _AUXILIARIES)])


def person_and_number(tree: Tree, verb: int) -> tuple[int, int]:
    """From the morphology of the group's finite word, or else from its ending; zeros if there is none."""
    for at in _group(tree, clause(tree, verb)):
        if "VerbForm=Fin" in tree.feats[at] and (person := tree.feature(at, "Person")):
            return person, tree.feature(at, "Number")
    return agreement(tree.words, verb)


def _standing(tree: Tree, verb: int) -> int:
    """As for a given node: the group's first copula or modal, or else its main verb."""
    lists = tree.words.language.lists
    leans = (at for at in _group(tree, verb) if any(tree.form[at] in lists[k] for k in ("copulas", "modals")))
    return min(next(leans, verb), verb)


def _lacks_subject(tree: Tree, verb: int) -> bool:
    if tree.tag[verb] not in VERBAL_TAGS or tree.relation[verb] in (*_AUXILIARIES, "fixed"):
        return False
    group = _group(tree, verb)
    if tree.child(verb, _SUBJECTS) >= 0 or not any(_is_finite(tree, at) for at in group):
        return False
    person, number = person_and_number(tree, verb)
    parent = tree.parent[verb]
    if tree.relation[verb] == "conj" and parent != ROOT and tree.tag[parent] in VERBAL_TAGS:
        return person_and_number(tree, parent) != (person, number)  # or else the two share a subject
    if person in (1, 2):
        return True
    impersonal = tree.lists["impersonal verbs"]
    if number != Number.PLURAL and (tree.form[verb] in impersonal or tree.verb_lemma(verb) in impersonal):
        return False
    return not any(tree.label[at] in _NO_SUBJECT for at in tree.children[verb])


def _is_finite(tree: Tree, at: int) -> bool:
    if at + 1 in tree.words.multiword_at:
        return False  # only infinitives, gerunds and imperatives carry pronouns, whatever the tagger says
    if tree.feats[at] == "_":
        return agreement(tree.words, at)[0] > 0
    return "VerbForm=Fin" in tree.feats[at] and "Mood=Imp" not in tree.feats[at]
