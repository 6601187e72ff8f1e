"""TIGER's trees, which the German pipelines give, in the shape that `relabelling` describes."""

from cistell.analysis.syntax.tree import NOMINAL_TAGS, VERBAL_TAGS, Tree
from cistell.document import ROOT

ONLY_TIGER = frozenset({"nk", "sb", "oa", "mo", "pd", "pnc", "cj", "da", "oc", "ep"})
_RENAMED = {
    label: relation
    for relation, labels in {
        "obj": "oa oa2 og",
        "iobj": "da",
        "expl": "ep ph",
        "agent": "sbp",
        "relcl": "rc",
        "appos": "app",
        "nmod": "pg mnr",
        "obl": "op cvc ams cc",
        "conj": "cj",
        "cc": "cd ju",
        "mark": "cp pm",
        "case": "ac cm",
        "advmod": "ng svp",
        "flat": "pnc uc",
        "fixed": "avc adc",
        "nummod": "nmc",
        "vocative": "vo",
        "discourse": "dm",
        "parataxis": "par",
        "ccomp": "rs",
    }.items()
    for label in labels.split()
}
_IN_NOUN_PHRASE = {"DET": "det", "PRON": "det", "ADJ": "amod", "VERB": "amod", "NUM": "nummod"}


def from_tiger(tree: Tree) -> None:
    for step in (_skip_coordinator, _lower_function_word):
        for at in tree.top_down():
            if tree.parent[at] != ROOT:
                step(tree, at)
    tree.relation = [_relation(tree, at) for at in range(len(tree))]
    # A name hangs from its last word, and in UD from its first.
    for last in range(len(tree)):
        first = tree.child(last, ("flat",))
        if 0 <= first < last and tree.tag[first] == "PROPN":
            tree.promote(first, "flat")


def _skip_coordinator(tree: Tree, at: int) -> None:
    """Each conjunct hangs from the coordinator or the conjunct before it."""
    while tree.relation[at] in ("cj", "cd") and tree.relation[tree.parent[at]] in ("cj", "cd"):
        if (above := tree.parent[tree.parent[at]]) == ROOT:
            break
        tree.attach(at, above)


def _lower_function_word(tree: Tree, at: int) -> None:
    """Prepositions head their nouns, and auxiliaries their verbs."""
    parent, relation = tree.parent[at], tree.relation[at]
    if relation == "nk" and tree.tag[parent] == "ADP" and tree.relation[parent] != "case":
        kernel = [child for child in tree.children[parent] if tree.relation[child] == "nk"]
        nouns = [child for child in kernel if tree.tag[child] in ("NOUN", "PROPN", "PRON")]
        tree.promote(nouns[0] if nouns else kernel[-1], "case")
    elif relation == "oc" and tree.tag[parent] == "AUX" and tree.relation[parent] != "aux":
        finite = "VerbForm=Fin" in tree.feats[at]
        if tree.tag[at] in VERBAL_TAGS and not finite:
            tree.promote(at, "aux")


def _relation(tree: Tree, at: int) -> str:
    label, tag, parent = tree.relation[at], tree.tag[at], tree.parent[at]
    nominal, verbal = tag in NOMINAL_TAGS, tag in VERBAL_TAGS
    on_noun = parent != ROOT and tree.tag[parent] in NOMINAL_TAGS
    # `es` holds the place of a clause that comes later.
    if tag == "PRON" and (clause := tree.child(at, ("re",))) >= 0 and tree.tag[clause] in VERBAL_TAGS:
        return "expl"
    match label:
        case "sb":
            return "csubj" if verbal else "nsubj"
        case "pd":
            return "attr" if nominal else "acomp"
        case "oc" | "re":
            return "acl" if on_noun and verbal else "appos" if on_noun and nominal else "ccomp"
        case "mo":
            marked = tree.child(at, ("case",)) >= 0
            return "advcl" if verbal else "obl" if nominal or marked else "advmod"
        case "op" if on_noun:
            return "nmod"
        case "ag":
            return "poss" if at < parent else "nmod"
        case "nk":
            return _IN_NOUN_PHRASE.get(tag, "flat" if at > parent else "title" if nominal else "amod")
    return _RENAMED.get(label, label)
