"""The sort of thing that a biomedical term names, from its noun, its ending or WordNet."""

import re
from functools import lru_cache

from cistell.attributes import EntityType, WordClass
from cistell.languages import Language
from cistell.links.conventions import link_words
from cistell.links.sketch import Phrase, Sketch

CHEMICAL, PROTEIN, ORGANISM, DISEASE, CELLS = SORTS = ("chemical", "protein", "organism", "disease", "cells")
UNLISTED = "unlisted"  # a word that no list knows, and so probably a term of some sort

_DESIGNATOR = re.compile(r"[A-Z]\d{0,2}'?|[IVX]{1,4}")
_SYMBOL = re.compile(r"[A-Za-z]+\d+[A-Za-z\d]*")
_SHORTEST_WITH_ENDING = 6


def is_designator(s: Sketch, at: int) -> bool:
    """The letter that tells apart the compounds of a family: `Q` in `jaspamide Q`."""
    return bool(_DESIGNATOR.fullmatch(s.written[at])) and not s.opens_sentence(at)


@lru_cache(1 << 14)
def sort_of_word(language: Language, form: str) -> str | None:
    lists, entry, lemma = link_words(language), language.entry(form), language.lemma(form)
    if entry.word_class != WordClass.OPEN:
        return None
    for sort in SORTS:
        if lemma in lists[f"{sort} nouns"]:
            return sort
    wordnet = language.wordnet
    for above in wordnet.hypernyms(int(wordnet.senses[entry.noun, 0])):
        for sort in SORTS:
            if above.replace(" ", "_") in lists[f"{sort} hypernyms"]:
                return sort
    if max(entry.noun, entry.verb, entry.modifier) >= 0:
        return CHEMICAL if entry.entity_type == EntityType.SUBSTANCE and ending(language, form) else None
    return ending(language, form) or (PROTEIN if _SYMBOL.fullmatch(form) else UNLISTED)


def ending(language: Language, form: str) -> str | None:
    lists, lemma = link_words(language), language.lemma(form)
    if len(lemma) < _SHORTEST_WITH_ENDING:
        return None
    return next((sort for sort in SORTS if lemma.endswith(tuple(lists[f"{sort} endings"]))), None)


def sort_of(s: Sketch, phrase: Phrase) -> str | None:
    head = phrase.head
    if head > phrase.first and (is_designator(s, head) or s.classes[head] == WordClass.NUMERAL):
        head -= 1 + (s.forms[head - 1] == "-")
    sort = sort_of_word(s.words.language, s.forms[head])
    genus, species = s.written[phrase.first], s.written[phrase.stop - 1]
    latin = phrase.stop - phrase.first in (2, 3) and genus.istitle() and species.islower()
    if latin and sort_of_word(s.words.language, s.forms[phrase.stop - 1]) == UNLISTED:
        return ORGANISM if s.classes[phrase.first] == WordClass.OPEN else sort
    return sort
