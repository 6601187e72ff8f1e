"""Where the reader keeps a mention: at its head word, in one of its slots."""

from collections.abc import Sequence

import numpy as np

from cistell.attributes import EntityType, Number, WordClass
from cistell.document import Mention
from cistell.languages import Entry
from cistell.words import Ints, Words
from cistell.zeros import given_zeros

# A head can carry a plain mention and a wider one, such as `Marta` and `Marta and Jonas`.
# A reader that was trained on zeros has a third slot, for a verb's missing subject.
PLAIN, WIDE, ZERO = 0, 1, 2
# How far a span may reach from its head.
LEFT, RIGHT = 24, 72

CONTENT = (WordClass.OPEN, WordClass.NUMERAL, WordClass.TITLE)
_PRONOUNS = (WordClass.PERSONAL, WordClass.DEMONSTRATIVE, WordClass.INDEFINITE_PRONOUN)
_GOES_ON = (*CONTENT, WordClass.GENITIVE, WordClass.QUOTE, WordClass.QUANTIFIER)


def _phrase_end(words: Words, first: int, stop: int) -> int:
    """Where the words that lead up to a phrase's noun end, and those that follow it begin."""
    classes, forms = words.word_class, words.tokens.forms
    for at in range(first + 1, stop):
        if classes[at] in _GOES_ON or "-" in (forms[at], forms[at - 1]):
            continue
        previous = words.language.entry(forms[at - 1].lower())
        adjective = previous.modifier != previous.noun and not words.capitalised[at - 1]
        if words.language.traits.capital_nouns:
            adjective = classes[at - 1] == WordClass.OPEN and not words.capitalised[at - 1]
        listing = classes[at] in (WordClass.COORDINATOR, WordClass.PUNCTUATION)
        if not (adjective and listing) and (classes[at - 1] in CONTENT or previous.person or at == first + 1):
            return at if classes[at - 1] in CONTENT or classes[at] not in DETERMINERS else stop
    return stop


DETERMINERS = (
    WordClass.DEFINITE_ARTICLE,
    WordClass.INDEFINITE_ARTICLE,
    WordClass.POSSESSIVE,
    WordClass.DEMONSTRATIVE,
)


def _opens_clause(words: Words, at: int, entry: Entry, previous: Entry) -> bool:
    """Whether a word that could be a noun is a participle after one, as in `the man sitting by the fire`."""
    inflected = (
        entry.verb >= 0 and words.language.wordnet.lemmas[entry.verb] != words.tokens.forms[at].lower()
    )
    after_noun = previous.entity_type == EntityType.PERSON or 0 <= previous.noun == previous.modifier
    return inflected and entry.number != Number.PLURAL and after_noun and not words.capitalised[at]


def _first_noun(words: Words, first: int, stop: int) -> int:
    classes = words.word_class
    opening = next(
        (at for at in range(first, stop) if classes[at] in CONTENT or classes[at] in _PRONOUNS), first
    )
    if classes[opening] in _PRONOUNS and (opening + 1 == stop or classes[opening + 1] not in CONTENT):
        return opening
    head = next((at for at in range(opening, stop) if classes[at] in CONTENT), opening)
    while head + 1 < stop and classes[head + 1] in CONTENT:
        before_noun = words.tokens.forms[head].lower() in words.language.lists["before the noun"]
        if not before_noun and classes[head] != WordClass.NUMERAL:
            break
        head += 1
    return head


def guess_head(words: Words, first: int, stop: int) -> int:
    """A head for a span that has none: the first word of a person's name, or else the phrase's last noun."""
    if words.language.traits.noun_first:
        return _first_noun(words, first, stop)
    end = _phrase_end(words, first, stop)
    content = [at for at in range(first, end) if words.word_class[at] in CONTENT] or [end - 1]
    entries = {at: words.language.entry(words.tokens.forms[at].lower()) for at in content}
    nouns = [
        at for at in content if words.capitalised[at] or entries[at].noun >= 0 or entries[at].modifier < 0
    ]
    head = (nouns or content)[-1]
    if (
        head - 1 in entries
        and head + 1 < stop
        and _opens_clause(words, head, entries[head], entries[head - 1])
    ):
        head -= 1
    run = head
    while run - 1 in entries and words.capitalised[run] and words.capitalised[run - 1]:
        run -= 1
    titled = entries[run].word_class == WordClass.TITLE
    return min(run + 1, head) if titled else run if entries[run].name_gender else head


def _coordinates(words: Words, head: int, stop: int) -> bool:
    """Whether the head is the first of a list: only content words and commas lead from it to a conjunction."""
    for word_class in words.word_class[head + 1 : stop - 1].tolist():
        if word_class == WordClass.COORDINATOR:
            return True
        if word_class not in (*_GOES_ON, *DETERMINERS, WordClass.PUNCTUATION):
            break
    return False


def anchors(words: Words, mentions: Sequence[Mention], *, heads: bool) -> tuple[Ints, Ints, Ints, Ints]:
    """The first word, stop, head and slot of each mention. Of a mention in parts, the part with the head counts."""
    rows = []
    verbs = given_zeros(words) if words.language.traits.agreement else {}
    for mention in mentions:
        if mention.is_zero and (verb := verbs.get(mention.words[0][0], -1)) >= 0:
            rows.append((verb, verb + 1, verb, ZERO))
            continue
        head = mention.head_word if heads else None
        first, stop = next(
            (p for p in mention.words if head is not None and p[0] <= head < p[1]), mention.words[0]
        )
        head = head if head is not None and first <= head < stop else guess_head(words, first, stop)
        if words.host(first, stop) >= 0:
            first = head = stop - 1
        rows.append((first, stop, head, _coordinates(words, head, stop)))
    firsts, stops, anchor, slots = np.array(rows, dtype=np.int64).reshape(-1, 4).T
    order = np.lexsort((stops - firsts, anchor))
    order = order[slots[order] != ZERO]
    shared = anchor[order[1:]] == anchor[order[:-1]]
    slots[order[:-1][shared]] = PLAIN
    slots[order[1:][shared]] = WIDE
    return firsts, stops, anchor, slots
