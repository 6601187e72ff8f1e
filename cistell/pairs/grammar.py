"""Features of morphology and syntax."""

import numpy as np

from cistell.arrays import among
from cistell.attributes import PERSONAL_PRONOUNS, EntityType, Gender, Kind, Number, Role, WordClass
from cistell.baskets import Baskets
from cistell.pairs.features import Values, answer, feature, mention_feature
from cistell.words import Ints

_NP_TYPES = (
    "common",
    "proper",
    "article",
    "indefinite",
    "possessive",
    "relative",
    "demonstrative",
    "numeral",
    "interrogative",
    "personal",
    "exclamative",
)
_PRONOUN_TYPES = (
    "not applicable",
    "elliptical",
    "3-person",
    "non-3-person",
    "demonstrative",
    "possessive",
    "indefinite",
    "numeric",
    "other",
)
_ROLES = tuple(role.name.lower() for role in Role)


def _by_class(names: tuple[str, ...], default: str, **classes: str) -> Ints:
    return np.array([names.index(classes.get(word_class.name, default)) for word_class in WordClass])


_NP_TYPE = _by_class(
    _NP_TYPES,
    "common",
    PERSONAL="personal",
    REFLEXIVE="personal",
    POSSESSIVE="possessive",
    DEMONSTRATIVE="demonstrative",
    RELATIVE="relative",
    INTERROGATIVE="interrogative",
    INDEFINITE_PRONOUN="indefinite",
    INDEFINITE_ARTICLE="indefinite",
    QUANTIFIER="indefinite",
    DEFINITE_ARTICLE="article",
    NUMERAL="numeral",
)
_PRONOUN_TYPE = _by_class(
    _PRONOUN_TYPES,
    "other",
    PERSONAL="3-person",
    REFLEXIVE="3-person",
    POSSESSIVE="possessive",
    DEMONSTRATIVE="demonstrative",
    INDEFINITE_PRONOUN="indefinite",
    QUANTIFIER="indefinite",
    NUMERAL="numeric",
)


def pronoun_class(b: Baskets) -> Ints:
    """The head's word class, with zeros and the pronouns that are spelt as articles (`la vio`) as personal."""
    alone = b.is_pronoun & (b.first == b.head) & (b.words.listed("person", b.head) > 0)
    personal = alone & among(b.head_class, (WordClass.DEFINITE_ARTICLE, WordClass.PREPOSITION))
    if b.verb_person is not None:
        personal |= b.kind == Kind.ZERO
    return np.where(
        personal, np.where(b.relative_to >= 0, WordClass.RELATIVE, WordClass.PERSONAL), b.head_class
    )


@mention_feature()
def pron(b: Baskets) -> Values:
    """The mention is a pronoun."""
    return b.is_pronoun


@mention_feature()
def ellip(b: Baskets) -> Values:
    """The mention is an elliptical pronoun."""
    return b.kind == Kind.ZERO


@mention_feature(_NP_TYPES)
def np_type(b: Baskets) -> Values:
    """The type of noun phrase, by its pronoun or its first word."""
    classes = b.words.word_class
    types = _NP_TYPE[np.where(b.is_pronoun, b.derived(pronoun_class), classes[b.first])]
    following = classes[np.minimum(b.first + 1, b.head)]
    exclaims = (types == _NP_TYPES.index("interrogative")) & (following == WordClass.INDEFINITE_ARTICLE)
    special = [b.is_name, b.kind == Kind.ZERO, exclaims]
    return np.select(
        special, [_NP_TYPES.index(name) for name in ("proper", "personal", "exclamative")], types
    )


@mention_feature(_PRONOUN_TYPES)
def prontype(b: Baskets) -> Values:
    """The type of pronoun."""
    types = _PRONOUN_TYPE[b.derived(pronoun_class)]
    participant = (types == _PRONOUN_TYPES.index("3-person")) & (b.person < 3)
    special = [~b.is_pronoun, b.kind == Kind.ZERO, participant]
    return np.select(
        special, [0, _PRONOUN_TYPES.index("elliptical"), _PRONOUN_TYPES.index("non-3-person")], types
    )


FORMS = (
    "name",
    "definite",
    "indefinite",
    "bare",
    "I",
    "we",
    "you",
    "he or she",
    "it",
    "they",
    "other pronoun",
)


@mention_feature(FORMS)
def form(b: Baskets) -> Values:
    """The form of the mention, with the personal pronouns apart."""
    personal = b.is_pronoun & among(b.derived(pronoun_class), PERSONAL_PRONOUNS)
    personal &= (b.words.listed("person", b.head) > 0) | (b.kind == Kind.ZERO)
    plural = b.number == Number.PLURAL
    opener = b.words.word_class[b.first]
    forms = {
        "we": personal & (b.person == 1) & plural,
        "I": personal & (b.person == 1),
        "you": personal & (b.person == 2),
        "they": personal & plural,
        "it": personal & (b.gender == Gender.NEUTER),
        "he or she": personal,
        "other pronoun": b.is_pronoun,
        "name": b.is_name,
        "definite": b.possessed
        | (opener == WordClass.DEFINITE_ARTICLE)
        | (opener == WordClass.DEMONSTRATIVE),
        "indefinite": (b.specifier >= 0) | (opener == WordClass.NUMERAL),
    }
    return np.select(list(forms.values()), [FORMS.index(name) for name in forms], FORMS.index("bare"))


@feature([f"{first}, {second}" for first in FORMS for second in FORMS])
def form_trans(b: Baskets, m1: Ints, m2: Ints) -> Values:
    """The two forms together."""
    forms = b.derived(form)
    return forms[m1] * len(FORMS) + forms[m2]


@mention_feature()
def reflexive(b: Baskets) -> Values:
    """The mention is a reflexive pronoun."""
    return b.head_class == WordClass.REFLEXIVE


def _agree(values: Ints, m1: Ints, m2: Ints) -> Values:
    first, second = values[m1], values[m2]
    return (first == second) | (first == 0) | (second == 0)


@feature()
def gender_agr(b: Baskets, m1: Ints, m2: Ints) -> Values:
    """The genders do not clash."""
    return _agree(b.gender, m1, m2)


@feature()
def gender_pron(b: Baskets, m1: Ints, m2: Ints) -> Values:
    """The genders do not clash. Only where one mention is a pronoun."""
    return answer(_agree(b.gender, m1, m2), b.is_pronoun[m1] | b.is_pronoun[m2])


@feature()
def gender_mascfem(b: Baskets, m1: Ints, m2: Ints) -> Values:
    """The genders are equal. Only where both are masculine or feminine."""
    first, second = b.gender[m1], b.gender[m2]
    marked = (first > 0) & (first < Gender.NEUTER) & (second > 0) & (second < Gender.NEUTER)
    return answer(first == second, marked)


def _named_person(b: Baskets) -> Values:
    return b.is_name & (b.entity_type == EntityType.PERSON)


@feature()
def gender_person(b: Baskets, m1: Ints, m2: Ints) -> Values:
    """The genders do not clash. Only where one mention names a person."""
    person = b.derived(_named_person)
    return answer(_agree(b.gender, m1, m2), person[m1] | person[m2])


@feature()
def number_agr(b: Baskets, m1: Ints, m2: Ints) -> Values:
    """The numbers do not clash."""
    return _agree(b.number, m1, m2)


@feature()
def number_pron(b: Baskets, m1: Ints, m2: Ints) -> Values:
    """The numbers do not clash. Only where one mention is a pronoun."""
    return answer(_agree(b.number, m1, m2), b.is_pronoun[m1] | b.is_pronoun[m2])


@mention_feature(_ROLES)
def function(b: Baskets) -> Values:
    """The grammatical function."""
    return b.role


@feature([f"{first}, {second}" for first in _ROLES for second in _ROLES])
def function_trans(b: Baskets, m1: Ints, m2: Ints) -> Values:
    """The two functions together."""
    return b.role[m1] * len(_ROLES) + b.role[m2]


def _word_before(b: Baskets, field: str) -> Ints:
    return np.where(b.first > 0, b.words.listed(field, b.first - 1), -1)


@mention_feature()
def attrib_a(b: Baskets) -> Values:
    """A bare singular common noun that qualifies another noun (`system of education`, `education system`)."""
    bare = (b.kind == Kind.NOMINAL) & (b.number == Number.SINGULAR) & (b.specifier < 0) & ~b.possessed
    earlier = np.maximum(b.first - 2, 0)
    after_noun = (_word_before(b, "word_class") == WordClass.PREPOSITION) & (
        b.words.listed("noun", earlier) >= 0
    )
    return bare & (after_noun | (b.role == Role.MODIFIER))


@mention_feature()
def attrib_b(b: Baskets) -> Values:
    """A name that directly follows a common noun (`the river Ebro`)."""
    after_noun = (_word_before(b, "word_class") == WordClass.OPEN) & (_word_before(b, "noun") >= 0)
    return b.is_name & after_noun & among(b.role, (Role.APPOSITION, Role.MODIFIER))


@mention_feature()
def nompred(b: Baskets) -> Values:
    """The mention is a nominal predicate."""
    return (b.predicated_of >= 0) | (b.role == Role.ATTRIBUTE)


@mention_feature()
def appos(b: Baskets) -> Values:
    """The mention is an apposition."""
    return (b.apposed_to >= 0) | (b.role == Role.APPOSITION)


@mention_feature()
def coordination(b: Baskets) -> Values:
    """The mention is a coordination."""
    return b.coordinated


@mention_feature()
def possessive(b: Baskets) -> Values:
    """The mention is a possessive phrase: it is a possessor, or opens with one."""
    return b.possessed | (b.role == Role.POSSESSOR)


@feature()
def relative_clause(b: Baskets, m1: Ints, m2: Ints) -> Values:
    """m2 is the relative pronoun of a clause on m1. Only where m2 is a relative pronoun."""
    return answer(b.relative_to[m2] == b.head[m1], b.relative_to[m2] >= 0)


@feature(("no", "apposition", "predicate"))
def renames(b: Baskets, m1: Ints, m2: Ints) -> Values:
    """One mention is an apposition to the other, or is predicated of it."""
    head1, head2 = b.head[m1], b.head[m2]
    predicated = (b.predicated_of[m2] == head1) | (b.predicated_of[m1] == head2)
    return np.where(b.apposed_to[m2] == head1, 1, 2 * predicated)


@feature()
def same_clause(b: Baskets, m1: Ints, m2: Ints) -> Values:
    """The mentions depend on one verb."""
    return (b.verb[m1] == b.verb[m2]) & (b.verb[m1] >= 0)


@feature()
def embedded(b: Baskets, m1: Ints, m2: Ints) -> Values:
    """m2 lies inside m1."""
    return b.stop[m2] <= b.stop[m1]


@mention_feature(None)
def tree_depth(b: Baskets) -> Values:
    """Arcs between the head and the root."""
    return b.depth
