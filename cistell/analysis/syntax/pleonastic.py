"""Pronouns that refer to nothing."""

from cistell.analysis.syntax.tree import Tree
from cistell.attributes import WordClass
from cistell.document import ROOT

_CLAUSES = ("ccomp", "csubj", "xcomp", "advcl", "relcl", "acl")


def is_pleonastic(tree: Tree, at: int) -> bool:
    """Whether this is the `it` of the weather, of the time, or of a clause that comes later."""
    if tree.relation[at] == "expl":
        return tree.entry[at].word_class != WordClass.REFLEXIVE
    verb = tree.parent[at]
    if is_empty(tree, at):
        return True
    if tree.form[at] not in tree.lists["dummy pronouns"] or verb == ROOT:
        return False
    if tree.relation[at] == "obj":
        predicate = tree.child(verb, ("xcomp", "ccomp"))
        return predicate > at and tree.tag[predicate] == "ADJ" and _awaits_clause(tree, verb, predicate)
    if tree.relation[at] != "nsubj":
        return False
    if tree.tag[verb] == "ADJ":  # `made it hard to leave`, as a small clause
        return tree.parent[verb] != ROOT and _awaits_clause(tree, tree.parent[verb], verb)
    lemma = tree.verb_lemma(verb)
    if lemma in tree.lists["weather verbs"]:
        return True
    predicate = tree.child(verb, ("attr", "acomp"))
    if predicate >= 0:
        return tree.form[predicate] in tree.lists["weather and time"] or _awaits_clause(tree, verb, predicate)
    reported = tree.entry[verb].saying and tree.child(verb, ("auxpass",)) >= 0
    if reported or lemma in tree.lists["raising verbs"]:
        return tree.child(verb, ("ccomp", "csubj")) > verb
    return lemma in tree.lists["verbs of cost"] and any(
        _is_infinitive(tree, clause) for clause in _clauses(tree, verb, tree.child(verb, ("obj",)))
    )


def is_empty(tree: Tree, at: int) -> bool:
    """Whether the pronoun is listed as referring to nothing, alone (`rien`) or with a word beside it (`il_y`)."""
    listed, around = tree.lists["empty pronouns"], ((at, at + 1), (max(at - 1, 0), at + 1), (at, at + 2))
    return bool(listed) and any("_".join(tree.form[first:stop]) in listed for first, stop in around)


def _clauses(tree: Tree, verb: int, complement: int) -> list[int]:
    below = tree.children[verb] + (tree.children[complement] if complement >= 0 else [])
    return [at for at in below if at > max(verb, complement) and tree.relation[at] in _CLAUSES]


def _is_infinitive(tree: Tree, at: int) -> bool:
    return any(tree.form[c] in tree.lists["infinitive markers"] for c in tree.children[at] if c < at)


def _awaits_clause(tree: Tree, verb: int, predicate: int) -> bool:
    judges = tree.form[predicate] in tree.lists["judgements"]
    for clause in _clauses(tree, verb, predicate):
        if _is_infinitive(tree, clause):
            # In `it is easy to read`, the pronoun is the object that the infinitive lacks.
            gapped = tree.form[predicate] in tree.lists["of ease"] and tree.children[clause][-1] < clause
            if judges and not gapped:
                return True
        elif tree.relation[clause] in ("ccomp", "csubj") and (judges or tree.tag[predicate] != "NOUN"):
            return True
    return False
