"""Bring every label set to one shape: that of Universal Dependencies, with the copula as a verb.

In UD a predicate noun heads its clause, so its phrase is not a subtree. Here it is an `attr` of the copula.
"""

from cistell.analysis.syntax.repairs import repair
from cistell.analysis.syntax.tiger import ONLY_TIGER, from_tiger
from cistell.analysis.syntax.tree import NOMINAL_TAGS, VERBAL_TAGS, Tree
from cistell.attributes import EntityType, WordClass
from cistell.document import ROOT

_ONLY_UD = frozenset({"obj", "obl", "cop", "flat", "iobj", "fixed"})
_ONLY_CLEARNLP = frozenset({"pobj", "dobj", "prep", "attr", "acomp", "poss", "relcl"})
_RENAMED = {
    "acl:relcl": "relcl",
    "nmod:poss": "poss",
    "det:poss": "poss",
    "nmod:desc": "title",
    "obl:agent": "agent",
    "cc:preconj": "preconj",
    "aux:pass": "auxpass",
    "dobj": "obj",
    "dative": "iobj",
    "nsubjpass": "nsubj",
    "csubjpass": "csubj",
    "npadvmod": "obl",
    "oprd": "xcomp",
    "predet": "det",
    "intj": "discourse",
}
_OF_CLAUSE = frozenset(
    {"nsubj", "csubj", "expl", "aux", "mark", "advcl", "obl", "cc", "ccomp", "xcomp", "parataxis"}
    | {"discourse", "vocative", "dislocated", "reparandum", "advmod", "punct", "cop"}
)


def relabel(tree: Tree) -> None:
    labels = set(tree.relation)
    repaired = "repairs" in tree.lists["rules"]
    universal = repaired or any(":" in label or label in _ONLY_UD for label in labels)
    plain = {label: _RENAMED.get(label, label.partition(":")[0]) for label in labels}
    tree.relation = [plain[label] for label in tree.relation]
    if labels & ONLY_TIGER:
        from_tiger(tree)
    elif universal and not labels & _ONLY_CLEARNLP:
        for at in [at for at, relation in enumerate(tree.relation) if relation == "cop"]:
            _raise_copula(tree, at)
    else:
        _from_clearnlp(tree)
    if repaired:
        repair(tree)


def _from_clearnlp(tree: Tree) -> None:
    for at in tree.top_down():
        _flatten_coordination(tree, at)
    for at in tree.top_down():
        _lower_preposition(tree, at)
    for at in tree.top_down():
        if tree.tag[at] == "PROPN" and tree.relation[at] not in ("flat", "title"):
            _head_name(tree, at)
            _head_date(tree, at)
            _join_address(tree, at)
        elif tree.tag[at] == "SYM" and tree.parent[at] > at and tree.tag[tree.parent[at]] == "NUM":
            tree.promote(at, "nummod")  # the currency heads an amount


def _raise_copula(tree: Tree, copula: int) -> None:
    predicate = tree.parent[copula]
    if predicate == ROOT or tree.tag[predicate] in VERBAL_TAGS:
        return

    def of_clause(at: int) -> bool:
        if tree.relation[at] == "conj":
            return tree.tag[at] in VERBAL_TAGS or tree.child(at, ("cop", "nsubj")) >= 0
        return tree.relation[at] in _OF_CLAUSE

    case = tree.child(predicate, ("case",))
    relation = "obl" if 0 <= case < predicate else "attr" if tree.tag[predicate] in NOMINAL_TAGS else "acomp"
    tree.promote(copula, relation, leave={at for at in tree.children[predicate] if not of_clause(at)})


def _flatten_coordination(tree: Tree, at: int) -> None:
    """ClearNLP hangs each conjunct from the one before it, and UD all from the first."""
    parent = tree.parent[at]
    if parent != ROOT and tree.relation[at] in ("conj", "cc") and tree.relation[parent] == "conj":
        tree.attach(at, tree.parent[parent])


def _lower_preposition(tree: Tree, at: int) -> None:
    if tree.relation[at] == "prep" and tree.child(at, ("pcomp",)) >= 0:
        tree.relation[at] = "acl" if tree.tag[tree.parent[at]] in NOMINAL_TAGS else "advcl"
    if tree.relation[at] != "pobj" or tree.parent[at] == ROOT:
        return
    # `out of the house` is two prepositions, one below the other.
    while (preposition := tree.parent[at]) != ROOT and _is_preposition(tree, preposition, at):
        tree.promote(at, "case")
    governor = tree.parent[at]
    if tree.relation[at] == "conj" and tree.tag[governor] in NOMINAL_TAGS and tree.parent[governor] != ROOT:
        tree.attach(at, tree.parent[governor])  # `in Rome and in Oslo` joins no noun phrases
        governor = tree.parent[at]
    if governor != ROOT and tree.relation[at] != "agent":
        nominal = tree.tag[governor] in NOMINAL_TAGS or tree.relation[governor] in ("nsubj", "obj", "pobj")
        tree.relation[at] = "nmod" if nominal else "obl"


def _is_preposition(tree: Tree, at: int, complement: int) -> bool:
    if tree.relation[at] == "case" or tree.tag[at] in ("NOUN", "PROPN", "PRON", "NUM"):
        return False
    return tree.relation[complement] == "pobj" or tree.tag[at] == "ADP"


def _head_name(tree: Tree, last: int) -> None:
    """Make the first word of a personal name its head, as UD does, and set its titles apart."""
    if tree.relation[last] == "compound" and tree.tag[tree.parent[last]] == "PROPN":
        return
    start = last
    while start and _continues_name(tree, start - 1, last):
        start -= 1
    first = _first_of_name(tree, start, last)
    if first < 0:
        return
    for at in range(start, last):
        tree.attach(at, last, "title" if at < first else "flat")
    if first < last:
        tree.promote(first, "flat")


def _continues_name(tree: Tree, at: int, last: int) -> bool:
    if not at < tree.parent[at] <= last:
        return False
    return tree.relation[at] == "compound" or (tree.form[at] == "-" and tree.relation[at - 1] == "compound")


def _first_of_name(tree: Tree, start: int, last: int) -> int:
    """The first word after any titles, if these words name a person or are not of the language; else -1."""
    titles = [at for at in range(start, last) if is_title(tree, at)]
    if titles and titles[-1] == last - 1 and tree.entry[last - 1].word_class == WordClass.TITLE:
        return last
    first = titles[-1] + 1 if titles else start
    if tree.names and tree.names[last] == "PERSON":
        return next(at for at in range(first, last + 1) if tree.names[at] == "PERSON")
    common = tree.entry[last].entity_type not in (EntityType.UNKNOWN, EntityType.PERSON)
    recognised = bool(tree.names and tree.names[last])
    if tree.form[last] in tree.lists["ends of names of things"] or (common and recognised):
        return first if titles and first < last and tree.entry[first].name_gender else -1
    foreign = all(tree.entry[at].noun < 0 and tree.entry[at].modifier < 0 for at in (first, last))
    return first if titles or foreign or tree.entry[first].name_gender else -1


def _join_address(tree: Tree, at: int) -> None:
    """In `Bergen, Norway` the country says where the town is, and is no other name for it."""
    parent = tree.parent[at]
    if (
        tree.relation[at] == "appos"
        and tree.names
        and tree.names[at] == "GPE"
        and tree.tag[parent] == "PROPN"
    ):
        tree.relation[at] = "nmod"


def is_title(tree: Tree, at: int) -> bool:
    return tree.entry[at].word_class == WordClass.TITLE or tree.form[at] in tree.lists["titles"]


def _head_date(tree: Tree, month: int) -> None:
    """Make the day the head of a date."""
    if tree.form[month] not in tree.lists["months"]:
        return
    for day in tree.children[month]:
        if abs(day - month) == 1 and tree.form[day][:1].isdigit() and not tree.form[day][2:3].isdigit():
            tree.promote(day, "nmod")
            break
    else:
        day = month
    for year in tree.children[day]:
        if year > month and len(tree.form[year]) == 4 and tree.form[year].isdigit():
            tree.relation[year] = "nmod"
