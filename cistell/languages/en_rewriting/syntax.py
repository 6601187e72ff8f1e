"""What the words around a pronoun say of its case, of its verb, and of a contraction."""

from collections.abc import Sequence
from itertools import takewhile

from cistell.attributes import EntityType, WordClass
from cistell.languages.en_rewriting.words import EDGE, Word, listed, past_adverbs

_IN_FULL = {"'ll": "will", "'re": "are", "'ve": "have"}
_ALSO_NOUNS = ("will", "past", "being", "inside", "outside")
_ANIMATE = (EntityType.PERSON, EntityType.ANIMAL)


def her_is_possessive(previous: Word, following: Sequence[Word], *, is_subject_too: bool) -> bool:
    """`is_subject_too` says that she is the subject of the verb before, whose object would be `herself`."""
    if following[0].form in '"“‘' and following[0].end == following[1].start:
        following = following[1:]
    phrase = list(takewhile(_may_follow_her, following))
    while phrase and (phrase[-1].is_adverb or phrase[-1].is_a(WordClass.QUANTIFIER)):
        phrase.pop()
    if not phrase:
        return False
    if previous.is_mark or is_subject_too or any(word.lower == "own" for word in phrase[:2]):
        return True
    beyond, second, third, *_ = [*following[len(phrase) :], EDGE, EDGE, EDGE]
    if beyond.form == "," and phrase[-1].is_adjective and second.is_adjective and third.is_content:
        return True
    if _is_adverbial(previous, phrase, beyond) or _is_complement(previous, phrase, beyond):
        return False
    if previous.is_verb_among("verbs with two objects") and _is_given(phrase, beyond):
        return False
    # In "the man beside her smiled", the verb belongs to the man.
    first = phrase[0]
    if first.is_past and not first.is_adjective and (len(phrase) == 1 or not phrase[1].may_be_noun):
        return first.entry.noun >= 0
    return any(word.may_be_noun or word.is_gerund or word.is_capitalised for word in phrase) or (
        first.is_adjective and beyond.lower in (",", "and")
    )


def _may_follow_her(word: Word) -> bool:
    nominal = word.is_content or word.is_a(WordClass.NUMERAL, WordClass.TITLE)
    return nominal or word.among("adverbs before nouns") or word.lower in _ALSO_NOUNS or _is_manner(word)


def _is_manner(word: Word) -> bool:
    return word.is_adverb and not word.among("adverbs")


def _is_adverbial(verb: Word, phrase: Sequence[Word], beyond: Word) -> bool:
    """`drove her home`, `met her last week`, `led her past the gate`."""
    first = phrase[0]
    if first.lower in _ALSO_NOUNS:
        opens_more = beyond.opens_phrase or beyond.lower in ("be", "have", "not")
        return (
            opens_more
            or (len(phrase) == 1 and first.lower.endswith("side"))
            or (first.lower == "will" and len(phrase) > 1 and phrase[1].verb == phrase[1].lower)
        )
    if first.among("directions") and (len(phrase) == 1 or phrase[1].among("directions", "before times")):
        returned = first.lower == "back" and verb.is_verb_among("verbs with two objects")
        return returned or verb.is_verb_among("verbs of moving")
    dates = verb.verb is not None and not verb.is_verb_among("verbs that take a time")
    if len(phrase) == 1 and first.among("times") and first.is_capitalised:
        return dates
    if len(phrase) == 1:
        return first.lower in ("first", "last", "next") and not verb.among("copulas")
    if len(phrase) > 2 or phrase[1].lower.removesuffix("s") not in listed("times"):
        return False
    if first.is_a(WordClass.NUMERAL):
        return beyond.lower in ("ago", "later") or phrase[1].lower == "times"
    return first.among("before times") and dates


def _is_complement(verb: Word, phrase: Sequence[Word], beyond: Word) -> bool:
    """`let her go`, `saw her running`, `made her happy`, `named her Rosa`."""
    first = phrase[0]
    if verb.is_verb_among("verbs with a bare infinitive") and first.verb == first.lower:
        opens = beyond.opens_phrase or beyond.is_a(WordClass.DEMONSTRATIVE)
        takes_object = len(phrase) == 1 and opens and first.entry.entity_type not in _ANIMATE
        if first.entry.noun < 0 or (verb.verb != "have" and (first.among("bare verbs") or takes_object)):
            return True
    if verb.is_verb_among("verbs with a participle") and first.is_gerund:
        return len(phrase) == 1 or not phrase[1].may_be_noun
    if verb.is_verb_among("verbs of naming") and all(word.is_capitalised for word in phrase):
        return True
    if verb.is_verb_among("verbs with a complement"):
        return all(word.is_adjective or word.is_adverb or word.lower == "more" for word in phrase)
    return False


def _is_given(phrase: Sequence[Word], beyond: Word) -> bool:
    """`gave her flowers`, but not `gave her dog a bone` or `gave her books to Tom`."""
    last = phrase[-1]
    if beyond.lower in ("to", "away") and not last.among("mass nouns"):
        return False
    if beyond.opens_phrase or last.entry.entity_type == EntityType.PERSON:
        return False
    return last.is_plural or last.among("mass nouns") or last.is_capitalised


def agrees(previous: Word, following: Sequence[Word], *, may_be_object: bool) -> bool:
    """Whether the verbs of a subject like `they` are sure to take a singular name as well."""
    if previous.among("plural verbs") or following[0].lower in ("all", "both", "each"):
        return False
    verb = past_adverbs(following)[0]
    if not (previous.among("neutral verbs") or verb.among("neutral verbs") or verb.is_past):
        return may_be_object and not (verb.is_auxiliary or verb.verb)
    clause = list(takewhile(lambda word: not word.is_a(WordClass.STOP), following))
    joined = [past_adverbs(clause[i + 1 :])[0] for i, w in enumerate(clause) if w.is_a(WordClass.COORDINATOR)]
    return not any(word.among("plural verbs") for word in (verb, *joined))


def in_full(words: Sequence[Word], *, must: bool) -> list[str] | None:
    """The verbs that the contractions at the start of `words` stand for.

    An `'s` that may be `is` or `has` can stay, unless it `must` go; such a `'d` cannot, and gives None.
    """
    clitic = words[0].lower
    if words[1].lower == "'ve" and clitic in ("'d", "'ll"):
        return [_IN_FULL.get(clitic, "would"), "have"]
    if clitic in _IN_FULL:
        return [_IN_FULL[clitic]]
    verb, beyond, *_ = past_adverbs(words[1:])
    if clitic == "'d":
        if verb.among("ambiguous participles"):
            return None
        return ["had" if verb.among("after had") or verb.is_past else "would"]
    if verb.lower in ("been", "got", "gotten", "had"):
        return ["has"]
    if not (verb.is_past or verb.among("ambiguous participles")) or beyond.lower == "by":
        return ["is"]
    if beyond.opens_phrase and (verb.verb == "make" or not verb.is_verb_among("verbs of naming")):
        return ["has"]
    return ["is" if verb.is_adjective else "has"] if must else []
