"""Fill a basket for each phrase."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from cistell.analysis.syntax import meaning
from cistell.analysis.syntax.mentions import Phrase, antecedent, conjuncts
from cistell.analysis.syntax.tree import Tree
from cistell.attributes import EntityType, Gender, Kind, Number, Role
from cistell.baskets import Baskets
from cistell.document import ROOT, Mention

_ROLES = {
    "nsubj": Role.SUBJECT,
    "csubj": Role.SUBJECT,
    "obj": Role.DIRECT_OBJECT,
    "iobj": Role.INDIRECT_OBJECT,
    "obl": Role.ADJUNCT,
    "advmod": Role.ADJUNCT,
    "nmod": Role.PREPOSITIONAL_OBJECT,
    "attr": Role.ATTRIBUTE,
    "xcomp": Role.PREDICATIVE_COMPLEMENT,
    "agent": Role.AGENT,
    "vocative": Role.SENTENCE_ADJUNCT,
    "dislocated": Role.SENTENCE_ADJUNCT,
    "poss": Role.POSSESSOR,
    "appos": Role.APPOSITION,
    "compound": Role.MODIFIER,
    "amod": Role.MODIFIER,
}
_COLUMNS = ("kind", "entity_type", "gender", "number", "role", "apposed_to", "predicated_of", "relative_to")


def fill(tree: Tree, phrases: Sequence[Phrase], given: Sequence[Mention] | None = None) -> Baskets:
    heads = {phrase.top: phrase.head for phrase in phrases}
    referents = {at: _Referent(tree, at) for at in {phrase.head for phrase in phrases}}
    _share_among_names(tree, referents)
    rows = []
    for phrase in phrases:
        referent = referents[phrase.head].values()
        if phrase.coordinated:
            referent = _coordination(tree, phrase, referents)
        links = [heads.get(target, -1) for target in _renamed(tree, phrase)]
        rows.append((*referent, _role(tree, phrase.top), *(-1 if at == phrase.head else at for at in links)))
    columns = np.array(rows, dtype=np.int64).reshape(-1, len(_COLUMNS)).T.copy()
    first, stop, head, top, coordinated = np.array(phrases, dtype=np.int64).reshape(-1, 5).T.copy()
    return Baskets(
        tree.words,
        first,
        stop,
        head,
        coordinated=coordinated > 0,
        verb=np.array(tree.verb, dtype=np.int64)[top],
        depth=np.array(tree.depth, dtype=np.int64)[top],
        given=given,
        **dict(zip(_COLUMNS, columns, strict=True)),
    )


class _Referent:
    def __init__(self, tree: Tree, at: int) -> None:
        self.kind = meaning.kind(tree, at)
        self.entity_type = meaning.word_type(tree, at)
        self.gender = meaning.gender(tree, at, self.entity_type)
        self.number = meaning.number(tree, at, self.entity_type)

    def values(self) -> tuple[int, int, int, int]:
        return self.kind, self.entity_type, self.gender, self.number


def _share_among_names(tree: Tree, referents: dict[int, _Referent]) -> None:
    """Give a name what the document says of it elsewhere: `Berg` is a woman where `Anna Berg` is."""
    names = {at: meaning.name_words(tree, at) for at in sorted(referents) if referents[at].kind == Kind.NAME}
    for at, referent in referents.items():
        renamed = referents.get(tree.parent[at]) if tree.relation[at] == "appos" else None
        if renamed and referent.entity_type == renamed.entity_type == EntityType.PERSON:
            referent.gender, renamed.gender = (
                referent.gender or renamed.gender,
                renamed.gender or referent.gender,
            )
    genders: dict[str, set[int]] = defaultdict(set)
    types: dict[str, Counter[int]] = defaultdict(Counter)
    for at, words in names.items():
        if len(words) == 1:
            types[tree.form[at]][referents[at].entity_type] += 1
        elif referents[at].entity_type == EntityType.PERSON:
            for word in words:
                genders[tree.form[word]].add(referents[at].gender)
    for at, words in names.items():
        referent, form = referents[at], tree.form[at]
        if words[-1] != at or tree.child(at, ("compound", "det")) >= 0:
            continue
        if form in genders:
            known = genders[form] - {Gender.UNKNOWN}
            if len(words) == 1 or not referent.gender:
                referent.gender = known.pop() if len(known) == 1 else Gender.UNKNOWN
            referent.entity_type = EntityType.PERSON
        elif len(words) == 1:
            usual = max(types[form], key=lambda value: (value != EntityType.UNKNOWN, types[form][value]))
            if usual != referent.entity_type:
                referent.entity_type, referent.gender = usual, meaning.gender(tree, at, usual)


def _coordination(tree: Tree, phrase: Phrase, referents: dict[int, _Referent]) -> tuple[int, int, int, int]:
    members = [phrase.head, *conjuncts(tree, phrase.top)]
    kinds, types, genders, _ = zip(
        *((referents.get(at) or _Referent(tree, at)).values() for at in members), strict=True
    )
    coordinator = max(tree.child(phrase.top, ("cc",)), tree.child(members[-1], ("cc",)))
    either = coordinator >= 0 and tree.form[coordinator] in tree.lists["disjunctions"]
    kind, entity_type, gender = (
        values[0] if len(set(values)) == 1 else 0 for values in (kinds, types, genders)
    )
    return (
        Kind.NAME if kind == Kind.NAME else Kind.NOMINAL,
        entity_type,
        gender,
        Number.UNKNOWN if either else Number.PLURAL,
    )


def _first_conjunct(tree: Tree, at: int) -> int:
    return tree.parent[at] if tree.relation[at] == "conj" and tree.parent[at] != ROOT else at


def _role(tree: Tree, at: int) -> Role:
    at = _first_conjunct(tree, at)
    role = _ROLES.get(tree.relation[at], Role.NONE)
    if role == Role.ADJUNCT and at < tree.parent[at]:
        return Role.SENTENCE_ADJUNCT
    if role == Role.PREPOSITIONAL_OBJECT and tree.child(at, ("case",)) < 0:
        return Role.MODIFIER
    if role == Role.ATTRIBUTE and tree.child(tree.parent[at], ("expl",)) >= 0 and _subject(tree, at) < 0:
        return Role.SUBJECT  # ClearNLP's reading of `there is a ship`
    return role


def _renamed(tree: Tree, phrase: Phrase) -> tuple[int, int, int]:
    """The words that this phrase renames: as an apposition, as a predicate and as a relative pronoun."""
    at = phrase.top
    # `my friends, Tom and Ann` are not Tom.
    if not phrase.coordinated and conjuncts(tree, at):
        return -1, -1, -1
    relation = tree.relation[at]
    apposed = tree.parent[at] if relation == "appos" else -1
    return apposed, _subject(tree, at) if relation in ("attr", "xcomp") else -1, antecedent(tree, at)


def _subject(tree: Tree, predicate: int) -> int:
    """What a predicate is said to be, or -1, as where that is denied."""
    verb = tree.parent[predicate]
    if verb == ROOT or any(
        tree.form[at] in tree.lists["negations"] for at in tree.children[verb] + tree.children[predicate]
    ):
        return -1
    subject = tree.child(verb, ("obj",)) if tree.relation[predicate] == "xcomp" else -1
    if subject < 0:
        subject = tree.child(verb, ("nsubj",))
    # `She left and became a pilot`; `She wants to be a pilot`.
    while subject < 0 and tree.relation[verb] in ("conj", "xcomp") and tree.parent[verb] != ROOT:
        controlled, verb = tree.relation[verb] == "xcomp", tree.parent[verb]
        subject = max(tree.child(verb, ("nsubj",)), tree.child(verb, ("obj",)) if controlled else -1)
    if subject < 0:
        return -1
    noun = antecedent(tree, subject)
    return noun if noun >= 0 else subject
