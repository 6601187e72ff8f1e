"""Features of the mentions' words and their meanings."""

from itertools import takewhile

import numpy as np

from cistell.arrays import among
from cistell.attributes import EntityType, Kind, WordClass
from cistell.baskets import Baskets, Flags
from cistell.pairs.features import Values, answer, feature, mention_feature, packed, share_a_value
from cistell.words import Ints, intern

_NE_TYPES = ("null", "person", "organization", "location", "date", "number", "other")
_ALIAS_REACH = 24
_BEFORE_ALIAS = (WordClass.OPEN, WordClass.PUNCTUATION, WordClass.QUOTE)


def _lexical(b: Baskets) -> Flags:
    return ~b.is_pronoun & ~b.coordinated


def _both(flags: Flags, m1: Ints, m2: Ints) -> Flags:
    return flags[m1] & flags[m2]


def _same(ids: Ints, m1: Ints, m2: Ints) -> Flags:
    left = ids[m1]
    return (left == ids[m2]) & (left >= 0)


def _meanings(b: Baskets, at: Ints, part_of_speech: str) -> Ints:
    """For words at these positions: the lemma, the first sense and its hypernym, as ids of one kind."""
    wordnet = b.words.language.wordnet
    sense = wordnet.senses[b.words.listed(part_of_speech, at), 0]
    ids = np.stack([b.words.lemma[at] + len(wordnet.parent), sense, wordnet.parent[sense]], axis=-1)
    return np.where((at >= 0)[..., None], ids, -1)


def _modifier_meanings(b: Baskets) -> Ints:
    return packed(_meanings(b, b.modifiers, "modifier").reshape(len(b), 3 * b.modifiers.shape[1]))[:, :9]


def _modifier_lemmas(b: Baskets) -> Ints:
    return packed(np.where(b.modifiers >= 0, b.words.lemma[b.modifiers], -1))[:, :4]


def _verb_meanings(b: Baskets) -> Ints:
    return _meanings(b, b.verb, "verb")


def _stems(b: Baskets) -> Ints:
    spellings = b.words.spellings
    return intern(spellings[spelling][:4].lower() for spelling in b.words.spelling[b.head].tolist())


def _containment(ids: Ints, m1: Ints, m2: Ints) -> Values:
    """A code of _CONTAINMENT for two rows of ids padded with -1."""
    has = ids[:, 0] >= 0
    codes = has[m1] + 2 * has[m2]
    both = np.flatnonzero(codes == 3)
    left, right = ids[m1[both]], ids[m2[both]]
    equal = left[:, :, None] == np.where(right < 0, -2, right)[:, None, :]
    found = equal.any(axis=2)
    first_within = (found | (left < 0)).all(axis=1)
    second_within = (equal.any(axis=1) | (right < 0)).all(axis=1)
    codes[both] = 3 + found.any(axis=1) + first_within + 2 * second_within
    return codes


_CONTAINMENT = ("neither", "only m1", "only m2", "disjoint", "overlap", "m1 in m2", "m2 in m1", "equal")


@feature()
def head_match(b: Baskets, m1: Ints, m2: Ints) -> Values:
    """The heads have one lemma. Not for pronouns and coordinations."""
    return answer(_same(b.lemma, m1, m2), _both(b.derived(_lexical), m1, m2))


@feature()
def wordnet_match(b: Baskets, m1: Ints, m2: Ints) -> Values:
    """The heads are synonyms in WordNet. Not for pronouns and coordinations."""
    return answer(share_a_value(b.senses, m1, m2), _both(b.derived(_lexical), m1, m2))


@feature()
def supertype_match(b: Baskets, m1: Ints, m2: Ints) -> Values:
    """The heads have the same first hypernym. Not for pronouns and coordinations."""
    return answer(_same(b.hypernym, m1, m2), _both(b.derived(_lexical), m1, m2))


@feature()
def is_a(b: Baskets, m1: Ints, m2: Ints) -> Values:
    """One head is a kind of the other in WordNet. Only where WordNet has both."""
    first, second = b.senses[m1, 0], b.senses[m2, 0]
    below = b.words.language.wordnet.is_a
    return answer(below(first, second) | below(second, first), (first >= 0) & (second >= 0))


@mention_feature(_NE_TYPES)
def ne(b: Baskets) -> Values:
    """The type of named entity; null for a mention that is no name, date or number."""
    named = b.is_name | among(b.entity_type, (EntityType.TIME, EntityType.NUMBER)) & ~b.is_pronoun
    known = (b.entity_type > EntityType.UNKNOWN) & (b.entity_type < EntityType.OTHER)
    return np.where(named, np.where(known, b.entity_type, EntityType.OTHER), 0)


@feature()
def ne_match(b: Baskets, m1: Ints, m2: Ints) -> Values:
    """The named entities are of one type. Only where both are named entities."""
    types = b.derived(ne)
    return answer(_same(types, m1, m2), (types[m1] > 0) & (types[m2] > 0))


@feature()
def type_match(b: Baskets, m1: Ints, m2: Ints) -> Values:
    """The entity types agree, whatever the kind of mention. Only where both are known."""
    first, second = b.entity_type[m1], b.entity_type[m2]
    return answer(first == second, (first > 0) & (second > 0))


@feature()
def acronym(b: Baskets, m1: Ints, m2: Ints) -> Values:
    """m2 is an acronym of m1. Only where m2 is an acronym."""
    own, short = b.acronyms
    return answer(_shortens(own[m2], short, m1), own[m2] >= 0)


@feature()
def expansion(b: Baskets, m1: Ints, m2: Ints) -> Values:
    """m1 is an acronym of m2. Only where m1 is an acronym."""
    return acronym(b, m2, m1)


def _shortens(own: Ints, short: Ints, rows: Ints) -> Flags:
    return (short[rows, 0] == own) | (short[rows, 1] == own) | (short[rows, 2] == own)


@feature()
def substring(b: Baskets, m1: Ints, m2: Ints) -> Values:
    """The content words around one head are all among those around the other. Not for pronouns."""
    within = _containment(b.derived(_core_lemmas), m1, m2) >= _CONTAINMENT.index("m1 in m2")
    return answer(within, ~(b.is_pronoun[m1] | b.is_pronoun[m2]))


def _core_lemmas(b: Baskets) -> Ints:
    first, stop = b.core
    at = np.maximum(first, b.head - 3)[:, None] + np.arange(5)
    inside = (at < stop[:, None]) & ~b.is_pronoun[:, None]
    return np.where(inside, b.words.lemma[np.where(inside, at, 0)], -1)


@feature()
def string_match(b: Baskets, m1: Ints, m2: Ints) -> Values:
    """The words are the same, but for case, the specifier and a closing genitive."""
    return _same(b.string, m1, m2)


@feature(("different", "same stem", "same lemma", "same form"))
def head_likeness(b: Baskets, m1: Ints, m2: Ints) -> Values:
    """How alike the heads are, pronouns included. A stem is the first four letters."""
    lemma = _same(b.lemma, m1, m2)
    form = b.words.form[b.head[m1]] == b.words.form[b.head[m2]]
    return np.where(lemma, 2 + form, _same(b.derived(_stems), m1, m2))


@feature((*_CONTAINMENT, "same last word only"))
def name_match(b: Baskets, m1: Ints, m2: Ints) -> Values:
    """How the words of two names relate."""
    codes = _containment(b.name_words, m1, m2)
    family = (codes == _CONTAINMENT.index("overlap")) & _same(b.name_words[:, 0], m1, m2)
    return np.where(family, len(_CONTAINMENT), codes)


def _aliases(b: Baskets) -> Ints:
    """The words of a name, or of the first name that stands in apposition inside a noun phrase; last first."""
    classes, forms = b.words.word_class.tolist(), b.words.form.tolist()
    proper = b.words.capitalised & (b.words.word_class == WordClass.OPEN)
    if b.words.language.traits.capital_nouns:
        # Only a first name, or a word after another with a capital, can be told from a noun.
        proper &= (b.words.listed("name_gender") > 0) | np.roll(proper, 1)
    aliases = b.name_words.copy()
    for row in np.flatnonzero((b.kind == Kind.NOMINAL) & ~b.coordinated).tolist():
        stop = min(int(b.stop[row]), int(b.head[row]) + _ALIAS_REACH)
        for at in range(int(b.head[row]) + 1, stop):
            if classes[at] == WordClass.RELATIVE:
                break
            follows_name = at - 1 > b.head[row] and proper[at - 1]
            if proper[at] and not follows_name and classes[at - 1] in _BEFORE_ALIAS:
                words = [forms[word] for word in takewhile(proper.__getitem__, range(at, stop))][::-1][:4]
                aliases[row, : len(words)] = words
                break
    return aliases


@feature(("not applicable", "different", "overlap", "one within the other"))
def alias_match(b: Baskets, m1: Ints, m2: Ints) -> Values:
    """How two names relate, where one or both stand inside a noun phrase (`el alcalde, Luis Mora`)."""
    codes = _containment(b.derived(_aliases), m1, m2)
    return np.where(b.is_name[m1] & b.is_name[m2], 0, np.clip(codes - 2, 0, 3))


@feature()
def counter_match(b: Baskets, m1: Ints, m2: Ints) -> Values:
    """The numerals are equal. Only where both have one."""
    first, second = b.counter[m1], b.counter[m2]
    return answer(first == second, (first >= 0) & (second >= 0))


@mention_feature()
def modif(b: Baskets) -> Values:
    """The mention has modifiers."""
    content = np.concatenate([[0], np.cumsum(b.words.word_class == WordClass.OPEN)])
    return content[b.stop] - content[b.first] > (b.head_class == WordClass.OPEN)


@feature()
def modif_match(b: Baskets, m1: Ints, m2: Ints) -> Values:
    """Two modifiers share a lemma, a sense or an immediate hypernym. Only where both are modified."""
    return answer(share_a_value(b.derived(_modifier_meanings), m1, m2), _both(b.derived(modif), m1, m2))


@feature(_CONTAINMENT)
def modif_overlap(b: Baskets, m1: Ints, m2: Ints) -> Values:
    """How the lemmas of the two sets of modifiers relate."""
    return _containment(b.derived(_modifier_lemmas), m1, m2)


@feature()
def verb_match(b: Baskets, m1: Ints, m2: Ints) -> Values:
    """The clauses' verbs share a lemma, a sense or an immediate hypernym. Only where both have a verb."""
    return answer(share_a_value(b.derived(_verb_meanings), m1, m2), (b.verb[m1] >= 0) & (b.verb[m2] >= 0))


@feature(("neither", "before", "after", "both"))
def neighbour_match(b: Baskets, m1: Ints, m2: Ints) -> Values:
    """The word before the mentions is the same, or the word after them."""
    before, after = b.derived(_neighbours).T
    return _same(before, m1, m2) + 2 * _same(after, m1, m2)


def _neighbours(b: Baskets) -> Ints:
    forms = np.append(b.words.form, -1)
    return np.column_stack([forms[b.first - 1], forms[b.stop]])
