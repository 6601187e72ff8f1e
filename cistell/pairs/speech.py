"""Who says each quotation, and to whom, as far as the words around it tell."""

from bisect import bisect_left

import numpy as np

from cistell.attributes import EntityType, Role, WordClass
from cistell.baskets import Baskets
from cistell.pairs.features import Values, feature
from cistell.words import Ints

# How many words from a quotation its verb of saying may stand.
_AFTER, _BEFORE = 6, 10
_BREAKS = (WordClass.STOP, WordClass.QUOTE)


class _Narration:
    """The text outside the quotations."""

    def __init__(self, b: Baskets) -> None:
        self.classes, self.saying = b.words.word_class.tolist(), b.words.listed("saying").tolist()
        self.paragraph, self.role = b.words.paragraph, b.role
        speaking = b.is_pronoun | b.is_name | (b.entity_type == EntityType.PERSON)
        self.rows = np.flatnonzero((b.quotation == 0) & speaking & (b.role != Role.POSSESSOR))
        self.firsts = b.first[self.rows].tolist()

    def verb(self, places: range) -> int:
        for at in places:
            if not 0 <= at < len(self.classes) or self.classes[at] in _BREAKS:
                break
            if self.saying[at]:
                return at
        return -1

    def between(self, first: int, stop: int) -> list[int]:
        return self.rows[bisect_left(self.firsts, first) : bisect_left(self.firsts, stop)].tolist()

    def parties(self, opening: int, closing: int, *, finished: bool) -> list[int]:
        """The speaker and perhaps the addressee, from the clause after the quotation or else the one before."""
        if not finished and (verb := self.verb(range(closing + 1, closing + 1 + _AFTER))) >= 0:
            return [*self.between(closing, verb)[:1], *self.between(verb, verb + 3)][:2]
        if (verb := self.verb(range(opening - 1, opening - 1 - _BEFORE, -1))) >= 0:
            subjects = [
                row for row in self.between(verb - 2 * _BEFORE, verb) if self.role[row] == Role.SUBJECT
            ]
            return [*subjects[-1:], *self.between(verb, opening)[:1]] if subjects else []
        return []


def _parties(b: Baskets) -> Ints:
    """For each mention in a quotation, the rows of the speaker and the addressee; otherwise -1."""
    quotation = b.words.quotation
    parties = np.full((quotation.max(initial=0) + 1, 2), -1)
    if len(parties) > 1:
        narration, inside = _Narration(b), np.flatnonzero(quotation)
        numbers, firsts, lengths = np.unique(quotation[inside], return_index=True, return_counts=True)
        previous, paragraph = 0, -1
        for number, first, length in zip(
            numbers.tolist(), inside[firsts].tolist(), lengths.tolist(), strict=True
        ):
            finished = b.words.tokens.forms[first + length - 1] == "."
            found = narration.parties(first - 1, first + length, finished=finished)
            if found:
                parties[number, : len(found)] = found
            elif narration.paragraph[first] == paragraph:
                parties[number] = parties[previous]
            previous, paragraph = number, narration.paragraph[first]
    return parties[b.quotation]


_ATTRIBUTIONS = (
    "no quotation",
    "unattributed",
    "the other is the speaker",
    "the other is the addressee",
    "the other has the speaker's head",
    "the other is someone else",
    "quoted from one speaker",
    "quoted from one who addresses the other",
    "quoted from two speakers",
)


@feature(_ATTRIBUTIONS)
def attribution(b: Baskets, m1: Ints, m2: Ints) -> Values:
    """How a quoted mention's speaker and addressee, guessed from the verb of saying, relate to the other mention."""
    speaker, addressee = b.derived(_parties).T
    in_first, in_second = b.quotation[m1] > 0, b.quotation[m2] > 0
    quoted, other = np.where(in_second, m2, m1), np.where(in_second, m1, m2)
    says, hears = speaker[quoted], addressee[quoted]
    both = in_first & in_second
    heads = np.append(b.lemma, -1)
    other_head = heads[np.where(both, speaker[other], other)]
    conditions = [
        ~(in_first | in_second),
        (says < 0) | (other_head < 0),
        says == other,
        hears == other,
        ~both & (heads[says] == other_head),
        ~both,
        heads[says] == other_head,
        heads[hears] == other_head,
    ]
    return np.select(conditions, range(len(conditions)), len(conditions))
