"""Baskets from what the reader predicts and what the word lists know."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cistell.arrays import among
from cistell.attributes import EntityType, Gender, Kind, Number, Role, WordClass
from cistell.baskets import Baskets, Flags
from cistell.document import Mention
from cistell.words import Ints, Words
from cistell.zeros import agreement, given_zeros

# The attributes that the reader predicts, in the order of its outputs, with the number of values of each.
PREDICTED = {
    "kind": Kind.ZERO,
    "gender": len(Gender),
    "number": len(Number),
    "entity_type": len(EntityType),
    "role": len(Role),
    "coordinated": 2,
}


class Spans(NamedTuple):
    first: Ints
    stop: Ints
    head: Ints
    zero: Flags  # rows that are the missing subject of the verb at their head


def arranged(spans: Spans, scores: NDArray[np.float32]) -> Ints:
    """The rows in the order of baskets; of several with one span, the one with the highest score."""
    stop = 2 * spans.stop + spans.zero
    order = np.lexsort((-scores, -stop, spans.first))
    repeats = (np.diff(spans.first[order], prepend=-1) == 0) & (np.diff(stop[order], prepend=-1) == 0)
    return order[~repeats]


def fill(
    words: Words,
    spans: Spans,
    predicted: Ints,
    vectors: NDArray[np.float32] | None = None,
    doubtful: Flags | None = None,
    given: Sequence[Mention] | None = None,
) -> Baskets:
    kind, gender, number, entity_type, role, coordinated = predicted.T
    first, stop, head, zero = spans
    coordinated = (coordinated > 0) & (stop - head > 2)
    # Capitals tell `US` and `IT` from the pronouns, and the reader has seen them.
    personal = (words.listed("person", head) > 0) & (stop - first == 1) & (kind != Kind.NAME)
    kind = np.where(personal, Kind.PRONOUN, kind)
    listed_number = words.listed("number", head)
    number = np.select([coordinated, personal & (listed_number > 0)], [Number.PLURAL, listed_number], number)
    gender = _gender(words, spans, kind, entity_type, gender)
    gender = np.select([coordinated, personal], [Gender.UNKNOWN, words.listed("gender", head)], gender)
    none = np.full(len(head), -1)
    node = verb_person = None
    if zero.any():
        node, verb_person = none.copy(), none + 1
        nodes = {verb: at for at, verb in given_zeros(words).items()} if words.tokens.empty else {}
        for row, verb in zip(np.flatnonzero(zero).tolist(), head[zero].tolist(), strict=True):
            verb_person[row], shown = agreement(words, verb)
            number[row], node[row] = shown or number[row], nodes.get(verb, -1)
        kind[zero], gender[zero], role = Kind.ZERO, Gender.UNKNOWN, np.where(zero, Role.SUBJECT, role)
    return Baskets(
        words,
        first,
        stop,
        head,
        kind=np.where(np.isin(head, list(words.tokens.empty)), Kind.ZERO, kind)
        if words.tokens.empty
        else kind,
        gender=gender,
        number=number,
        entity_type=entity_type,
        role=role,
        coordinated=coordinated,
        verb=none,
        depth=none + 1,
        apposed_to=none,
        predicated_of=none,
        relative_to=none,
        node=node,
        verb_person=verb_person,
        given=given,
        vectors=vectors,
        doubtful=doubtful,
    )


def _gender(words: Words, spans: Spans, kind: Ints, entity_type: Ints, predicted: Ints) -> Ints:
    """Only a word that has a gender gives a person one, so that an English occupation never does."""
    first, head = spans.first, spans.head
    own, opener = words.listed("gender", head), words.listed("gender", first)
    first_name = words.listed("name_gender", head)
    titled = words.word_class[first] == WordClass.TITLE
    of_name = np.where(opener > 0, opener, np.where(titled, 0, first_name))
    animate = among(entity_type, (EntityType.PERSON, EntityType.ANIMAL, EntityType.UNKNOWN))
    gender = np.where(kind == Kind.NAME, of_name, own)
    if words.language.traits.grammatical_gender:
        of_noun = np.where(kind == Kind.NOMINAL, predicted, 0)
        shown = np.where(words.word_class[first] == WordClass.POSSESSIVE, 0, opener)
        return np.select([shown > 0, gender > 0], [shown, gender], of_noun)
    return np.where(animate, np.where(gender == Gender.NEUTER, 0, gender), Gender.NEUTER)
