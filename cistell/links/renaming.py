"""Appositions and predicates: from the analyser's tree if it has one, and from the order of words."""

import numpy as np

from cistell.analysis.encoder.anchors import guess_head
from cistell.attributes import EntityType, Kind, Number, Role, WordClass
from cistell.links.conventions import APPOSITION, PREDICATION
from cistell.links.sketch import ARTICLES, CONTENT, DETERMINERS, MARKS, Phrase, Sketch

_OPENERS = frozenset((",", "(", "--", ":"))
_CLOSERS = frozenset((",", ")", "--", ";"))
_SUPPLIED_AFTER = ARTICLES | {WordClass.POSSESSIVE}
_IN_A_PHRASE = CONTENT | DETERMINERS | {WordClass.PREPOSITION, WordClass.GENITIVE}
_LONGEST_SUPPLIED = 12
_MEASURES = (EntityType.TIME, EntityType.NUMBER)
_ANIMATE = (EntityType.PERSON, EntityType.ANIMAL)


def find_renamings(s: Sketch) -> None:
    known = len(s.ties)
    apposed: dict[int, Phrase] = {}  # by the end of an apposition, what it renames
    copulas = s.lists["copulas"]
    for at in s.find(copulas | _OPENERS):
        if s.forms[at] in copulas:
            _predication(s, at, apposed)
        else:
            _apposition(s, at, apposed)
    _close_appositions(s)
    if s.baskets.vectors is None:
        _from_tree(s, {tie.source.row for tie in s.ties[known:] if tie.sure})


def _from_tree(s: Sketch, settled: set[int]) -> None:
    b = s.baskets
    for rule, column in ((APPOSITION, b.apposed_to), (PREDICATION, b.predicated_of)):
        for row in np.flatnonzero(column >= 0).tolist():
            head, source = int(column[row]), s.phrase(row)
            target = next((p for p in s.holding(head) if p.head == head), None)
            if target and row not in settled:
                s.tie(rule, source, target, sure=False)


def _close_appositions(s: Sketch) -> None:
    """`my brother Tom`. Whether that is one mention or two is the analyser's to say."""
    for row in np.flatnonzero(s.baskets.role == Role.APPOSITION).tolist():
        name = s.phrase(row)
        noun = next((p for p in s.holding(name.first - 1) if p.head == name.first - 1), None)
        s.tie(APPOSITION, name, noun, sure=False)


def _agree(one: Phrase, other: Phrase) -> bool:
    if one.number and other.number and one.number != other.number:
        return False
    types = one.entity_type, other.entity_type
    return types[0] == types[1] or not all(types) or (types[0] in _ANIMATE and types[1] in _ANIMATE)


def _plain_phrase(s: Sketch, first: int) -> tuple[int, int] | None:
    """The stop and the head of a noun phrase that opens with an article or a possessive."""
    if s.classes[first] not in _SUPPLIED_AFTER or s.classes[first + 1] not in CONTENT:
        return None
    stop = first + 1
    while s.sentence[stop] == s.sentence[first] and stop - first < _LONGEST_SUPPLIED:
        if s.classes[stop] not in _IN_A_PHRASE and not (s.forms[stop] == "-" and s.touches(stop)):
            break
        stop += 1
    head = guess_head(s.words, first, stop)
    while s.classes[stop - 1] not in CONTENT:
        stop -= 1
    # Only punctuation shows that what follows the noun belongs to it.
    if s.classes[stop] not in MARKS:
        stop = head + 1
    return (stop, head) if s.classes[head] in CONTENT and head < stop else None


def _supplied(s: Sketch, first: int, stop: int, head: int, like: Phrase) -> Phrase | None:
    return s.supply(first, stop, head, Kind.NOMINAL, like.number, like.entity_type)


def _apposition(s: Sketch, mark: int, apposed: dict[int, Phrase]) -> None:
    if s.sentence[mark + 1] != s.sentence[mark]:
        return
    following = s.opening(mark + 1)
    if not following and s.classes[mark + 1] not in _SUPPLIED_AFTER:
        return
    anchors = s.closing(mark)
    second = next((p for p in following if _closed(s, p.stop)), None)
    # Where an apposition is one mention, the first part is no mention of its own.
    around = (p for p in s.holding(mark) if mark - 4 <= p.head < mark and not p.coordinated)
    anchors = anchors or [p for p in around if _closed(s, p.stop) or s.forms[p.stop - 1] in _CLOSERS][:1]
    if not anchors:
        return
    if not following and (plain := _plain_phrase(s, mark + 1)) and _closed(s, plain[0]):
        name, noun = anchors[-1], s.entry(plain[1])
        guess = Phrase(-1, mark + 1, *plain, Kind.NOMINAL, noun.number, 0, noun.entity_type)
        if name.entity_type not in _ANIMATE:
            guess = guess._replace(entity_type=EntityType.UNKNOWN)
        if _sure_apposition(s, name, guess, mark):
            second = _supplied(s, mark + 1, *plain, name)
    if not second or second.kind >= Kind.PRONOUN:
        return
    fitting = [p for p in anchors if _sure_apposition(s, p, second, mark)]
    for anchor in anchors:
        s.tie(APPOSITION, second, anchor, sure=fitting[:1] == [anchor])
    if fitting:
        apposed[second.stop] = fitting[0]


def _closed(s: Sketch, stop: int) -> bool:
    return s.forms[stop] in _CLOSERS or s.classes[stop] == WordClass.STOP or s.opens_sentence(stop)


def _sure_apposition(s: Sketch, anchor: Phrase, second: Phrase, mark: int) -> bool:
    """A name and a description of the same kind of thing, which are no items of a list."""
    if {anchor.kind, second.kind} != {Kind.NAME, Kind.NOMINAL} or not _agree(anchor, second):
        return False
    described = second if second.kind == Kind.NOMINAL else anchor
    if s.forms[mark] == ":" or anchor.entity_type in _MEASURES or anchor.coordinated or second.coordinated:
        return False
    if s.classes[described.first] not in DETERMINERS and not s.words.capitalised[described.first]:
        return False
    before, after = anchor.first - 1, second.stop + 1
    if s.forms[second.stop] == "," and _goes_on(s, after, second):
        return False
    if s.forms[before] == "," and any(_agree(p, anchor) for p in s.closing(before)[:1]):
        return s.classes[s.closing(before)[0].first - 1] == WordClass.PREPOSITION
    # `In Oslo, a city, ...` would be rarer than `For Lena, a friend, ...` with the friend as the subject.
    return not (s.classes[before] == WordClass.PREPOSITION and s.opens_sentence(before))


def _goes_on(s: Sketch, at: int, item: Phrase) -> bool:
    """Whether a list has another item here."""
    joined = s.classes[at] == WordClass.COORDINATOR
    return any(
        p.kind < Kind.PRONOUN and _agree(p, item) and not (joined and s.forms[p.stop] == "," and _pair(s, p))
        for p in s.opening(at + joined)[:1]
    )


def _pair(s: Sketch, first: Phrase) -> bool:
    """`Lena, a painter, and Tom, a poet`."""
    return any(p.kind != first.kind for p in s.opening(first.stop + 1)[:1])


def _predication(s: Sketch, copula: int, apposed: dict[int, Phrase]) -> None:
    adverbs, forms = s.lists["adverbs"], s.forms
    first, end = copula + 1, copula
    while forms[first] in adverbs:
        first += 1
    following = s.opening(first)
    if (not following and s.classes[first] not in _SUPPLIED_AFTER) or s.sentence[first] != s.sentence[copula]:
        return
    while forms[end - 1] in adverbs or forms[end - 1] in s.lists["auxiliaries"]:
        end -= 1
    subject = _subject(s, end, copula, apposed)
    if not subject or forms[first] in s.lists["negations"]:
        return
    predicate = next((p for p in following if s.classes[p.stop] != WordClass.GENITIVE), None)
    plain = None if following and following[0].stop > first + 1 else _plain_phrase(s, first)
    if plain:
        if forms[plain[1]] in s.lists["degrees"] or s.entry(plain[1]).noun < 0 <= s.entry(plain[1]).modifier:
            return
        predicate = _supplied(s, first, *plain, subject)
    if predicate and predicate.kind < Kind.PRONOUN:
        s.tie(PREDICATION, predicate, subject, sure=_sure_predicate(s, subject, predicate))


def _subject(s: Sketch, end: int, copula: int, apposed: dict[int, Phrase]) -> Phrase | None:
    if s.opens_sentence(end):
        return None
    if s.forms[end - 1] in s.lists["relatives"]:
        end -= 1 + (s.forms[end - 2] == ",")
        nouns = s.closing(end) or [p for p in s.holding(copula) if p.head == end - 1]
        return nouns[-1] if nouns else None
    if s.forms[end - 1] in _CLOSERS and end - 1 in apposed:
        return apposed[end - 1]
    subject = next(iter(s.closing(end) or s.closing(end - (s.forms[end - 1] == ")"))), None)
    if not subject or s.forms[subject.head] in s.lists["dummy subjects"]:
        return None
    governed = s.classes[subject.first - 1] == WordClass.PREPOSITION and not s.opens_sentence(subject.first)
    return None if governed else subject


def _sure_predicate(s: Sketch, subject: Phrase, predicate: Phrase) -> bool:
    if s.forms[predicate.head] in s.lists["degrees"] or s.forms[subject.first] in s.lists["negations"]:
        return False
    if s.classes[predicate.first] == WordClass.QUANTIFIER or predicate.entity_type in _MEASURES:
        return False
    if s.classes[predicate.stop] == WordClass.OPEN and s.classes[predicate.first] not in DETERMINERS:
        return False
    one_thing = subject.number != Number.PLURAL and predicate.coordinated
    return _agree(subject, predicate) and not one_thing
