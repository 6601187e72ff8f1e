"""Attributes that keep a basket out of a grown one, whatever the memory votes.

A veto makes a claim about some baskets: a subject and its value, both ids, with -1 for no claim. A basket is
ruled out of a grown basket that holds another value for the same subject.
"""

from collections.abc import Callable

import numpy as np

from cistell.arrays import among
from cistell.attributes import EntityType, Gender, Number, WordClass
from cistell.baskets import Baskets
from cistell.registry import Registry
from cistell.words import Ints, intern

Claims = tuple[Ints, Ints]

VETOES: Registry[Callable[[Baskets], Claims]] = Registry("veto")


def _one_subject(values: Ints) -> Claims:
    return np.where(values >= 0, 0, -1), values


@VETOES.register("gender")
def gender(b: Baskets) -> Claims:
    """`he` is not `she`, `Mr` is not `Mrs`. A first name only suggests a gender, so it makes no claim."""
    certain = b.words.listed("gender", b.head)
    titled = b.is_name & (b.words.word_class[b.first] == WordClass.TITLE)
    certain = np.where(titled, b.words.listed("gender", b.first), np.where(b.is_name, 0, certain))
    claimed = among(certain, (Gender.MASCULINE, Gender.FEMININE)) & ~b.coordinated
    return _one_subject(np.where(claimed, certain, -1))


def _name_parts(b: Baskets) -> Ints:
    """How many words a person's name has; 0 for any other mention."""
    person = (b.entity_type == EntityType.PERSON) & (b.number != Number.PLURAL)
    return np.where(person, (b.name_words >= 0).sum(axis=1), 0)


@VETOES.register("names")
def names(b: Baskets) -> Claims:
    """Two people with different full names."""
    given, family = b.name_words[:, 1], b.name_words[:, 0]
    return _one_subject(np.where(b.derived(_name_parts) == 2, given * len(b.words) + family, -1))


@VETOES.register("first-names")
def first_names(b: Baskets) -> Claims:
    """`Anne` is not `Mary`. Only the first three letters count, so that `Will` may be `William`."""
    parts, titled = b.derived(_name_parts), b.words.word_class[b.first] == WordClass.TITLE
    given = (b.words.listed("name_gender", b.head) > 0) & (parts > titled) & (b.core[0] == b.head)
    # A name that follows a first name somewhere is a surname, though the lists know it as a first name too.
    given &= ~np.isin(b.words.form[b.head], b.name_words[given & (parts > 1), 0])
    rows = np.flatnonzero(given)
    values = np.full(len(b), -1)
    values[rows] = intern(b.words.tokens.forms[head][:3].lower() for head in b.head[rows].tolist())
    return _one_subject(values)


@VETOES.register("surnames")
def surnames(b: Baskets) -> Claims:
    """`Mrs Clay` is not `Anne Elliot`. A name that opens a longer one somewhere is no surname."""
    parts, last = b.derived(_name_parts), b.name_words[:, 0]
    titled = (b.words.word_class[b.first] == WordClass.TITLE) & ~np.isin(last, b.name_words[parts == 2, 1])
    return _one_subject(np.where((parts == 2) | (titled & (parts == 1)), last, -1))


@VETOES.register("counters")
def counters(b: Baskets) -> Claims:
    """One noun with different numerals: `two ships` and `three ships`, `figure 1` and `figure 2`."""
    counted = (b.counter >= 0) & (b.head_class != WordClass.NUMERAL) & ~b.coordinated
    return np.where(counted, b.lemma, -1), b.counter


@VETOES.register("speakers")
def speakers(b: Baskets) -> Claims:
    """`I` from two speakers, outside quotations."""
    oneself = (b.person == 1) & (b.number == Number.SINGULAR) & (b.speaker > 0) & (b.quotation == 0)
    return _one_subject(np.where(oneself, b.speaker, -1))


def claims(baskets: Baskets, vetoes: tuple[str, ...]) -> dict[int, list[tuple[tuple[str, int], int]]]:
    """For each basket that makes any claims, each one's veto and subject, and its value."""
    made: dict[int, list[tuple[tuple[str, int], int]]] = {}
    for name in vetoes:
        subjects, values = VETOES[name](baskets)
        rows = np.flatnonzero(subjects >= 0)
        for row, subject, value in zip(
            rows.tolist(), subjects[rows].tolist(), values[rows].tolist(), strict=True
        ):
            made.setdefault(row, []).append(((name, subject), value))
    return made
