"""Discourse deixis: a pronoun that points to what a clause has said."""

from cistell.attributes import EntityType, Kind, Number, WordClass
from cistell.links.conventions import DEIXIS
from cistell.links.sketch import MARKS, Phrase, Sketch

_SHORTEST_CLAUSE, _LONGEST_CLAUSE = 4, 60  # tokens
_EVENTS = (EntityType.EVENT, EntityType.ABSTRACT, EntityType.UNKNOWN)


def find_deixis(s: Sketch) -> None:
    """Tie a demonstrative that opens a sentence, as its subject, to the sentence before."""
    renamed = {tie.target.row for tie in s.ties}
    for at in s.find(s.lists["deictics"]):
        if not at or not s.opens_sentence(at) or not _verb_follows(s, at + 1):
            continue
        found = s.opening(at)
        if any(p.row in renamed or (p.stop > at + 1 and not is_clause(s, p)) for p in found):
            continue
        if clause := _clause(s, at):
            s.tie(DEIXIS, s.supply(at, at + 1, at, Kind.PRONOUN, Number.SINGULAR, EntityType.EVENT), clause)


def _verb_follows(s: Sketch, at: int) -> bool:
    at += s.forms[at] in s.lists["adverbs"]
    if s.classes[at] == WordClass.FUNCTION or s.forms[at] in s.lists["copulas"]:
        return True
    takes_object = s.entry(at).verb >= 0 and s.classes[at + 1] in (
        WordClass.DEFINITE_ARTICLE,
        WordClass.POSSESSIVE,
    )
    return s.classes[at] == WordClass.OPEN and (
        s.inflected_verb(at) or s.entry(at).modifier < 0 or takes_object
    )


def _clause(s: Sketch, following: int) -> Phrase | None:
    sentence = s.words.document.sentences[s.sentence[following - 1]]
    first, stop = sentence.first, sentence.stop
    if not _SHORTEST_CLAUSE <= stop - first <= _LONGEST_CLAUSE or s.forms[stop - 1] != ".":
        return None
    while stop > first and s.classes[stop - 1] in MARKS and s.forms[stop - 1] not in ")]":
        stop -= 1
    mentions = s.within(first, stop)
    if whole := next((p for p in mentions if p.first == first and is_clause(s, p)), None):
        return whole
    verb = _main_verb(s, mentions, stop)
    return (
        None if verb is None else s.supply(first, stop, verb, Kind.NOMINAL, Number.SINGULAR, EntityType.EVENT)
    )


def _main_verb(s: Sketch, mentions: list[Phrase], stop: int) -> int | None:
    """The first content word after the subject, which is the first mention that no preposition governs."""
    reached = 0
    for mention in mentions:
        if mention.first >= reached and s.classes[mention.first - 1] != WordClass.PREPOSITION:
            after = range(mention.stop, stop)
            words = (
                at
                for at in after
                if s.classes[at] == WordClass.OPEN and s.forms[at] not in s.lists["adverbs"]
            )
            return next(words, None)
        reached = max(reached, mention.stop)
    return None


def is_clause(s: Sketch, phrase: Phrase) -> bool:
    """Whether a mention has a verb for its head, or holds a subject and its copula."""
    if phrase.kind != Kind.NOMINAL or phrase.entity_type not in _EVENTS:
        return False
    entry, head = s.entry(phrase.head), phrase.head
    if entry.verb >= 0 > entry.noun:
        return True
    if any(s.classes[at] == WordClass.FUNCTION and s.entry(at).verb >= 0 for at in range(phrase.first, head)):
        return True
    subject = any(p.first == phrase.first and p.head < head for p in s.closing(head))
    whole = s.opens_sentence(phrase.first) and s.classes[phrase.stop] == WordClass.STOP
    return entry.verb >= 0 and subject and whole and s.classes[head - 1] != WordClass.GENITIVE
