"""Fill a basket for each phrase."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cistell.analysis.syntax.meaning import Referent, describe, describe_all
from cistell.analysis.syntax.mentions import Phrase, antecedent, conjuncts
from cistell.analysis.syntax.subjects import clause, person_and_number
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
_COLUMNS = (
    *Referent._fields,
    "role",
    "apposed_to",
    "predicated_of",
    "relative_to",
    "verb",
    "depth",
    "verb_person",
)


def fill(tree: Tree, phrases: Sequence[Phrase], given: Sequence[Mention] | None = None) -> Baskets:
    spoken = [phrase for phrase in phrases if not phrase.zero]
    heads = {phrase.top: phrase.head for phrase in spoken}
    unspoken = {clause(tree, phrase.head): phrase.head for phrase in phrases if phrase.zero}
    referents = describe_all(tree, (phrase.head for phrase in spoken))

    def of_zero(phrase: Phrase) -> tuple[int, ...]:
        person, number = person_and_number(tree, phrase.head)
        entity_type = EntityType.PERSON if person in (1, 2) else EntityType.UNKNOWN
        verb = clause(tree, phrase.head)
        place = (verb, tree.depth[verb] + 1, person)
        return Kind.ZERO, entity_type, Gender.UNKNOWN, number, Role.SUBJECT, -1, -1, -1, *place

    def of_phrase(phrase: Phrase) -> tuple[int, ...]:
        top = phrase.top
        referent = _coordination(tree, phrase, referents) if phrase.coordinated else referents[phrase.head]
        links = (heads.get(target, -1) for target in _renamed(tree, phrase))
        apposed, predicated, relative = (-1 if at == phrase.head else at for at in links)
        if apposed >= 0 and not _may_be_apposed(tree, phrase.head, apposed, referent, referents[apposed]):
            apposed = -1
        if predicated < 0 and tree.relation[top] == "attr" and not _is_denied(tree, top):
            predicated = unspoken.get(tree.parent[top], -1)
        if relative >= 0 and tree.words.language.traits.grammatical_gender:
            referent = referents[relative]._replace(kind=Kind.PRONOUN)  # it agrees with its noun
        return *referent, _role(tree, top), apposed, predicated, relative, tree.verb[top], tree.depth[top], 0

    rows = [of_zero(phrase) if phrase.zero else of_phrase(phrase) for phrase in phrases]
    columns = np.array(rows, dtype=np.int64).reshape(-1, len(_COLUMNS)).T.copy()
    spans = np.array(phrases, dtype=np.int64).reshape(-1, len(Phrase._fields)).T.copy()
    first, stop, head, _, coordinated, _, node = spans
    attributes: dict[str, Any] = dict(zip(_COLUMNS, columns, strict=True), node=node)
    if not tree.words.language.traits.agreement:
        attributes |= {"node": None, "verb_person": None}
    return Baskets(tree.words, first, stop, head, coordinated=coordinated > 0, given=given, **attributes)


def _coordination(tree: Tree, phrase: Phrase, referents: dict[int, Referent]) -> Referent:
    """A group has the attributes that all its members share."""
    members = [phrase.head, *conjuncts(tree, phrase.top)]
    columns = zip(*(referents.get(at) or describe(tree, at) for at in members), strict=True)
    kind, entity_type, gender, _ = (values[0] if len(set(values)) == 1 else 0 for values in columns)
    coordinator = max(tree.child(phrase.top, ("cc",)), tree.child(members[-1], ("cc",)))
    either = coordinator >= 0 and tree.form[coordinator] in tree.lists["disjunctions"]
    number = Number.UNKNOWN if either else Number.PLURAL
    return Referent(Kind.NAME if kind == Kind.NAME else Kind.NOMINAL, entity_type, gender, number)


def _may_be_apposed(tree: Tree, at: int, to: int, second: Referent, first: Referent) -> bool:
    """Parsers also call lists, citations and ages appositions."""
    if (tree.tag[at] == "NUM" and second.entity_type != first.entity_type) or tree.child(at, ("appos",)) >= 0:
        return False
    if first.number and second.number and first.number != second.number:
        return False
    if first.kind == second.kind == Kind.NAME:
        forms = tree.words.tokens.forms
        return forms[at].isupper() != forms[to].isupper()  # a name and its acronym
    types = (first.entity_type, second.entity_type)
    if not all(types) or types.count(EntityType.PERSON) != 1:
        return True
    # A pet or a ship may have a person's name.
    return Kind.NAME in (first.kind, second.kind) and EntityType.ABSTRACT not in types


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
    measures = tree.tag[at] in ("NUM", "SYM") and tree.child(at, ("nmod",)) < 0  # `she is five`
    predicated = _subject(tree, at) if relation in ("attr", "xcomp") and not measures else -1
    return apposed, predicated, antecedent(tree, at)


def _is_denied(tree: Tree, predicate: int) -> bool:
    around = tree.children[tree.parent[predicate]] + tree.children[predicate]
    return any(tree.form[at] in tree.lists["negations"] for at in around)


def _subject(tree: Tree, predicate: int) -> int:
    """What a predicate is said to be, or -1, as where that is denied."""
    verb = tree.parent[predicate]
    if verb == ROOT or _is_denied(tree, predicate):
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
