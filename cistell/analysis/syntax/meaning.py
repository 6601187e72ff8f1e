"""What a head says of its referent: kind, type, gender and number."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from cistell.analysis.syntax.relabelling import is_title
from cistell.analysis.syntax.tree import Tree
from cistell.attributes import EntityType, Gender, Kind, Number, WordClass

# The labels of spaCy's pipelines. Any other label is a name of type OTHER.
_NAMED_TYPES = {
    label: entity_type
    for entity_type, labels in {
        EntityType.PERSON: "PERSON PER NORP",
        EntityType.ORGANIZATION: "ORG",
        EntityType.PLACE: "GPE LOC FAC",
        EntityType.TIME: "DATE TIME",
        EntityType.NUMBER: "CARDINAL ORDINAL QUANTITY PERCENT MONEY",
        EntityType.EVENT: "EVENT",
        EntityType.OBJECT: "PRODUCT",
    }.items()
    for label in labels.split()
}
_PENN_NUMBERS = {"NN": Number.SINGULAR, "NNP": Number.SINGULAR, "NNS": Number.PLURAL, "NNPS": Number.PLURAL}
_PARTS = (WordClass.NUMERAL, WordClass.QUANTIFIER)
# What may be `he` or `she`.
_ANIMATE = (EntityType.UNKNOWN, EntityType.PERSON, EntityType.ANIMAL)


def kind(tree: Tree, at: int) -> Kind:
    if at in tree.words.tokens.empty:
        return Kind.ZERO
    tag = tree.tag[at]
    if tag == "PROPN":
        return Kind.NAME
    pronoun = WordClass.PERSONAL <= tree.entry[at].word_class <= WordClass.INDEFINITE_PRONOUN
    if tag in ("PRON", "DET") or (pronoun and tag != "NOUN") or tree.form[at] in tree.lists["place adverbs"]:
        return Kind.PRONOUN
    return Kind.NOMINAL


def name_words(tree: Tree, at: int) -> list[int]:
    """The words of a personal name, with its titles."""
    return sorted([at, *(c for c in tree.children[at] if tree.relation[c] in ("flat", "title"))])


def word_type(tree: Tree, at: int) -> int:
    """The entity type of the phrase that this word heads."""
    if (whole := _whole(tree, at)) >= 0:
        return word_type(tree, whole)
    entry, form = tree.entry[at], tree.form[at]
    label = tree.names[at] if tree.names else ""
    named = _NAMED_TYPES.get(label, EntityType.OTHER) if label else EntityType.UNKNOWN
    match kind(tree, at):
        case Kind.NAME:
            return _name_type(tree, at, named)
        case Kind.NOMINAL if tree.tag[at] in ("NUM", "SYM"):
            year = len(form) == 4 and form.isdigit() and not tree.names
            return EntityType.TIME if year or named == EntityType.TIME else EntityType.NUMBER
        case Kind.NOMINAL:
            return EntityType.PERSON if entry.gender else entry.entity_type or named
    if form in tree.lists["place adverbs"]:
        return EntityType.PLACE
    natural = not tree.words.language.traits.grammatical_gender
    human = entry.person in (1, 2) or (natural and entry.gender in (Gender.MASCULINE, Gender.FEMININE))
    return EntityType.PERSON if human or form in tree.lists["indefinite persons"] else EntityType.UNKNOWN


def _name_type(tree: Tree, at: int, named: int) -> int:
    words, entry = name_words(tree, at), tree.entry[at]
    if tree.form[at] in tree.lists["months"] and named != EntityType.PERSON:
        return EntityType.TIME
    if any(is_title(tree, word) for word in words):
        return EntityType.PERSON
    if entry.name_gender and tree.child(at, ("det", "compound")) < 0:
        # The recogniser often takes a first name that it has not seen for a company or a town.
        thing = entry.entity_type in (EntityType.PLACE, EntityType.ORGANIZATION, EntityType.TIME)
        if len(words) > 1 or not (thing or (named and entry.noun >= 0)):
            return EntityType.PERSON
    return named or entry.entity_type


def _whole(tree: Tree, at: int) -> int:
    """`friends` in `one of my friends`, or -1."""
    if tree.entry[at].word_class not in _PARTS:
        return -1
    whole = tree.child(at, ("nmod",))
    if whole < at or tree.form[at + 1] not in tree.lists["partitives"]:
        return -1
    return -1 if tree.entry[whole].word_class in _PARTS else whole


def gender(tree: Tree, at: int, entity_type: int) -> int:
    if (whole := _whole(tree, at)) >= 0:
        return gender(tree, whole, entity_type)
    entry = tree.entry[at]
    mention_kind = kind(tree, at)
    if tree.words.language.traits.grammatical_gender:
        personal_name = mention_kind == Kind.NAME and entity_type == EntityType.PERSON
        return (personal_name and _name_gender(tree, at)) or _grammatical_gender(tree, at, mention_kind)
    if mention_kind == Kind.PRONOUN:
        thing = entry.word_class == WordClass.DEMONSTRATIVE and entry.number == Number.SINGULAR
        return Gender.NEUTER if thing or entity_type == EntityType.PLACE else entry.gender
    if entity_type not in _ANIMATE:
        return tree.feature(at, "Gender") or Gender.NEUTER
    if mention_kind != Kind.NAME:
        return entry.gender or tree.feature(at, "Gender")
    return _name_gender(tree, at)


def _grammatical_gender(tree: Tree, at: int, mention_kind: Kind) -> int:
    """A noun's own gender, or else its article's. A possessive agrees with what is owned, so its form decides."""
    if mention_kind == Kind.PRONOUN:
        return tree.entry[at].gender
    own = 0 if mention_kind == Kind.NAME else tree.entry[at].gender or tree.feature(at, "Gender")
    article = tree.child(at, ("det",))
    return own or (tree.feature(article, "Gender") if article >= 0 else Gender.UNKNOWN)


def _name_gender(tree: Tree, at: int) -> int:
    words, entry = name_words(tree, at), tree.entry[at]
    titles = [word for word in words if word < at or is_title(tree, word)]
    for title in titles:
        if tree.entry[title].gender:
            return tree.entry[title].gender
    names = [word for word in words if word not in titles]
    # One name after a title is a surname, whatever else it may be.
    if not names or (titles and len(names) == 1):
        return Gender.UNKNOWN
    return tree.entry[names[0]].name_gender or (entry.gender if len(names) == 1 else Gender.UNKNOWN)


def number(tree: Tree, at: int, entity_type: int) -> int:
    entry = tree.entry[at]
    mention_kind = kind(tree, at)
    if mention_kind == Kind.PRONOUN:
        return entry.number
    if tree.tag[at] == "NUM":
        one = entity_type == EntityType.TIME or tree.words.language.lemma(tree.form[at]) == "1"
        return Number.SINGULAR if one else Number.UNKNOWN
    tagged = tree.feature(at, "Number") or _PENN_NUMBERS.get(tree.xpos[at], 0)
    if mention_kind != Kind.NAME:
        return tagged or entry.number
    # `the United Nations` may be `it` or `they`.
    body = entity_type in (EntityType.ORGANIZATION, EntityType.PLACE)
    return Number.UNKNOWN if body and tagged == Number.PLURAL else tagged or Number.SINGULAR


class Referent(NamedTuple):
    kind: int
    entity_type: int
    gender: int
    number: int


def describe(tree: Tree, at: int, entity_type: int | None = None) -> Referent:
    if entity_type is None:
        entity_type = word_type(tree, at)
    return Referent(kind(tree, at), entity_type, gender(tree, at, entity_type), number(tree, at, entity_type))


def describe_all(tree: Tree, heads: Iterable[int]) -> dict[int, Referent]:
    """Each head's referent, with what an apposition or a fuller name adds to it."""
    referents = {at: describe(tree, at) for at in sorted(set(heads))}
    for at, referent in referents.items():
        other = tree.parent[at] if tree.relation[at] == "appos" else tree.child(at, ("appos",))
        if other >= 0 and referent.entity_type <= EntityType.PERSON and not referent.gender:
            apposed = describe(tree, other)
            if (apposed.entity_type, apposed.number) == (EntityType.PERSON, referent.number):
                referents[at] = referent._replace(entity_type=EntityType.PERSON, gender=apposed.gender)
    _share_among_names(tree, referents)
    return referents


def _share_among_names(tree: Tree, referents: dict[int, Referent]) -> None:
    """`Berg` is a woman where `Anna Berg` is, and a lone name has the type that it is most often given."""
    names = {at: name_words(tree, at) for at, referent in referents.items() if referent.kind == Kind.NAME}
    lone = [at for at, words in names.items() if words[-1] == at and tree.child(at, ("compound", "det")) < 0]
    genders: dict[str, set[int]] = defaultdict(set)
    for at, words in names.items():
        if len(words) > 1 and referents[at].entity_type == EntityType.PERSON:
            for word in words:
                genders[tree.form[word]].add(referents[at].gender)
    types: dict[str, Counter[int]] = defaultdict(Counter)
    for at in lone:
        if referents[at].entity_type:
            types[tree.form[at]][referents[at].entity_type] += 1
    for at in lone:
        referent, form = referents[at], tree.form[at]
        if form in genders:
            known = genders[form] - {Gender.UNKNOWN}
            shared = known.pop() if len(known) == 1 else Gender.UNKNOWN
            own = referent.gender if len(names[at]) > 1 else Gender.UNKNOWN
            referents[at] = referent._replace(entity_type=EntityType.PERSON, gender=own or shared)
        elif types[form] and (usual := types[form].most_common(1)[0][0]) != referent.entity_type:
            referents[at] = describe(tree, at, usual)
