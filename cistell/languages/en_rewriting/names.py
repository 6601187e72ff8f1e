"""From a mention to the words that can stand for it: `A tall man who limped` gives `the tall man`."""

from collections.abc import Sequence, Set

from cistell.attributes import PERSONAL_PRONOUNS, EntityType, WordClass
from cistell.document import Mention, Span
from cistell.languages.en_rewriting.words import EDGE, Word, after, before, between, english, opens_sentence
from cistell.languages.wording import Name

SHORT = 6  # words; a longer phrase loses its prepositional phrases
LONGEST = 12
_READ = 60
_BREAKS = frozenset(",;:([—–") | {"--", "-"}
_NO_OPENING = (
    WordClass.PERSONAL,
    WordClass.REFLEXIVE,
    WordClass.RELATIVE,
    WordClass.INTERROGATIVE,
    WordClass.INDEFINITE_PRONOUN,
    WordClass.PREPOSITION,
    WordClass.COORDINATOR,
    WordClass.GENITIVE,
)


def name_of(text: str, mention: Mention, pronouns: Set[str], inside: Set[str]) -> Name | None:
    """`pronouns` are those of its entity; `inside` has the forms that the text uses within sentences."""
    whole = [word for start, end in mention.parts for word in between(text, start, end, _READ)]
    human = not pronouns.isdisjoint(("he", "him", "his", "she", "her", "hers"))
    group = not human and not pronouns.isdisjoint(("they", "them", "their", "theirs", "we", "us", "our"))
    words = _trimmed(text, whole, human=human)
    if not words:
        return None
    words = _trimmed(text, _core(words, mention, human=human, group=group), human=human)
    if not words or not _refers(words, mention) or _is_verb(text, words):
        return None
    head = _head(words)
    if group and not head.is_plural and _is_list(whole) and not _is_list(words):
        return None  # only the first member is left
    spelt = [((word.start, word.end), word.form) for word in words]
    if _is_common(text, words, mention, inside):
        spelt = _definite(words, spelt)
    proper = head.is_capitalised and (head is not words[0] or spelt[0][1] == head.form)
    proper = proper and not (words[0].is_a(WordClass.INDEFINITE_ARTICLE) and spelt[0][1] == "the")
    nested = tuple(
        w.start for w in words if w.is_a(*PERSONAL_PRONOUNS) and w.entry.person == 3 and not _shouts(w)
    )
    plural = _is_plural(words, head, proper=proper, group=group)
    return Name(mention, tuple(spelt), nested, head.lower, proper, plural)


def _is_list(words: Sequence[Word]) -> bool:
    return any(word.lower in ("and", "&") for word in words)


def _is_verb(text: str, words: Sequence[Word]) -> bool:
    """Some schemes mark an event by its verb."""
    if len(words) > 1 or not words[0].verb or words[0].is_capitalised:
        return False
    previous = before(text, words[0].start, 1)[0]
    has_subject = previous.among("subjects", "neutral verbs") or previous.is_capitalised
    return (has_subject and not previous.verb) or after(text, words[0].end, 1)[0].opens_phrase


def _shouts(word: Word) -> bool:
    return len(word.form) > 1 and word.form.isupper()


def _trimmed(text: str, words: list[Word], *, human: bool) -> list[Word]:
    """Without a final genitive or mark, or a quotation mark that has lost its fellow."""
    words = [word for word in words if not word.form.isspace()]
    while words:
        last, previous = words[-1], words[-2] if len(words) > 1 else EDGE
        if last.lower == "'s":
            following = after(text, last.end, 1)[0]
            if previous.is_capitalised and not human and (following.is_past or not following.is_content):
                break  # the genitive is part of the name, as a shop's is
        elif last.lower == "'":
            if any(word.form in "'‘" for word in words[:-1]):
                break
        elif last.form not in _BREAKS and not (last.form in ".!?" and not _is_abbreviation(previous, last)):
            break
        words = words[:-1]
    if sum(word.form in '"“”' for word in words) % 2:
        return [word for word in words if word.form not in '"“”']
    return words


def _is_abbreviation(word: Word, mark: Word) -> bool:
    return english().tokenize(word.form + mark.form) == [(0, len(word.form) + 1)] and bool(word.form)


def _core(words: list[Word], mention: Mention, *, human: bool, group: bool) -> list[Word]:
    head = mention.head[0] if mention.head else -1
    stop = _end_of_core(words, head, group=group)
    core, rest = words[:stop], words[stop + 1 :]
    if rest and words[stop].lower in (",", "named", "called") and not (core[-1].is_capitalised or group):
        apposed = rest[: _end_of_core(rest, -1, group=False)]
        if all(word.is_capitalised for word in apposed) and not core[-1].is_a(WordClass.NUMERAL):
            return apposed
    for keeps_of in (True, False):
        limit = (SHORT if keeps_of else LONGEST) if not (human and keeps_of) else 0
        if len(core) > limit:
            core = core[: _first_preposition(core, head, keeps_of=keeps_of)]
    return core if group else _without_description(core)


def _end_of_core(words: Sequence[Word], head: int, *, group: bool) -> int:
    """Where an apposition, a relative clause or a participle begins."""
    quoted = False
    for i, word in enumerate(words):
        quoted ^= word.form in '"“”'
        if i == 0 or quoted or word.start <= head:
            continue
        previous, following = words[i - 1], words[i + 1] if i + 1 < len(words) else EDGE
        if word.form in _BREAKS:
            if not (word.form == "," and _comma_continues(words, i, head, group=group)):
                return i
        elif word.is_capitalised and word.form != "I":
            continue
        elif word.among("open a clause") and not previous.is_a(WordClass.COORDINATOR):
            return i - 1 if previous.is_a(WordClass.PREPOSITION) and i > 1 else i
        elif _ends_phrase(previous, head) and _modifies(word, following, after_head=previous.start == head):
            return i
    return len(words)


def _ends_phrase(word: Word, head: int) -> bool:
    return word.is_content and word.may_be_noun and (word.start == head or not word.is_adjective)


def _modifies(word: Word, following: Word, *, after_head: bool) -> bool:
    """Whether a word that follows a noun opens a clause: `the book I read`, `a man wearing a hat`."""
    if word.opens_phrase or (word.lower == "to" and following.verb and following.entry.noun < 0):
        return True
    takes_more = following.opens_phrase or following.is_a(WordClass.PREPOSITION) or following.is_capitalised
    participle = word.is_past or (word.is_gerund and following.lower != "of")
    return participle and not word.is_auxiliary and (after_head or takes_more)


def _comma_continues(words: Sequence[Word], i: int, head: int, *, group: bool) -> bool:
    """Whether a comma stands in a list, or between adjectives."""
    previous, following = words[i - 1], words[i + 1] if i + 1 < len(words) else EDGE
    if group:
        rest = words[i + 1 :]
        last = next((k for k, word in enumerate(rest) if word.lower in ("and", "&")), None)
        described = previous.is_plural and not previous.is_capitalised and not following.is_plural
        if last is not None and not any(w.among("open a clause") for w in rest[:last]):
            return not (described or _is_list(words[:i]) or following.form.isdigit())
    adjectives = previous.is_adjective and following.is_content and not following.is_capitalised
    return adjectives and previous.start != head and not previous.is_capitalised and following.is_adjective


def _first_preposition(words: Sequence[Word], head: int, *, keeps_of: bool) -> int:
    for i, word in enumerate(words):
        cuts = i and word.start > head and word.is_a(WordClass.PREPOSITION) and not word.is_capitalised
        if cuts and not (keeps_of and word.lower == "of") and not words[i - 1].opens_phrase:
            return i
    return len(words)


def _without_description(words: list[Word]) -> list[Word]:
    """`the poet Ana Ruiz` is `Ana Ruiz`."""
    first = len(words)
    while first and (words[first - 1].is_capitalised or words[first - 1].form == "."):
        first -= 1
    if not 0 < first < len(words) or any(word.is_a(WordClass.COORDINATOR) for word in words):
        return words
    noun = words[first - 1]
    describes = noun.entry.entity_type in (EntityType.PERSON, EntityType.ANIMAL) and not noun.is_adjective
    return words[first:] if describes else words


def _head(words: Sequence[Word]) -> Word:
    phrase = words[: _first_preposition(words, -1, keeps_of=False)]
    if phrase[-1].among("amounts") and len(words) > len(phrase) + 1:
        return _head(words[len(phrase) + 1 :])
    return next((word for word in reversed(phrase) if not word.is_mark and word.lower != "'s"), phrase[-1])


def _refers(words: Sequence[Word], mention: Mention) -> bool:
    """Whether the words are a noun phrase that picks out something by itself."""
    first, head = words[0], _head(words)
    if len(words) > LONGEST or not any(word.form[0].isalnum() for word in words):
        return False
    titled = len(words) > 1 and head.is_capitalised and head is not first
    if mention.kind == "name" or _shouts(first) or (titled and not first.is_a(WordClass.PREPOSITION)):
        return not (first.among("no referent") and not first.is_capitalised)
    if first.is_a(*_NO_OPENING) or first.among("no referent"):
        return False
    if any(word.is_auxiliary and word.lower != "'s" and not word.may_be_noun for word in words):
        return False
    if head.is_a(WordClass.NUMERAL):
        return not head.form.isalpha()
    if head.is_capitalised and (head.is_content or head.may_be_noun):
        return True
    verbal = head is first and (head.is_gerund or head.is_past or not head.may_be_noun)
    return (head.is_content or head.may_be_noun) and not verbal and head.lower not in ("ones", "others")


def _is_common(text: str, words: Sequence[Word], mention: Mention, inside: Set[str]) -> bool:
    """Whether the first word has no capital of its own."""
    first, second = words[0], words[1] if len(words) > 1 else EDGE
    if not first.is_capitalised:
        return True
    if first.form[1:] != first.lower[1:] or not opens_sentence(text, first.start):
        return False
    if first.is_a(WordClass.INDEFINITE_ARTICLE):  # but not the title of a book
        return not (len(words) > 3 and second.is_capitalised and words[-1].is_capitalised)
    if first.is_a(WordClass.DEFINITE_ARTICLE, WordClass.POSSESSIVE, WordClass.DEMONSTRATIVE):
        return second is not EDGE
    if mention.kind == "name" or first.form in inside or first.is_a(WordClass.TITLE):
        return False
    if not first.is_a(WordClass.OPEN):
        return second is not EDGE and not first.entry.name_gender
    if mention.kind == "nominal" and second is EDGE and _is_stuff(first):
        return True
    if second.is_capitalised or (first.entry.name_gender and not (first.is_adjective and second.is_content)):
        return False
    if second.lower in ("'s", "and") and not first.is_plural:
        return first.lower in inside
    if first.lower in inside:
        return True
    wordnet, row = english().wordnet, max(first.entry.noun, -1)
    if any(
        form[0].isupper() and form.lower() == first.lower for form in wordnet.synonyms(wordnet.senses[row, 0])
    ):
        return False
    known = row >= 0 or first.is_adjective
    return known and (mention.kind == "nominal" or first.is_plural or second.is_content or _is_stuff(first))


def _is_stuff(word: Word) -> bool:
    return word.among("mass nouns") or word.entry.entity_type in (EntityType.SUBSTANCE, EntityType.EVENT)


def _definite(words: Sequence[Word], spelt: list[tuple[Span, str]]) -> list[tuple[Span, str]]:
    """What has been mentioned is known: `a dog`, `two dogs` and `another dog` all take `the`."""
    first, place = words[0], spelt[0][0]
    if len(words) == 1 or first.form[1:] != first.lower[1:]:
        return [(place, first.form[0].lower() + first.form[1:]), *spelt[1:]]
    amount = next((i for i, word in enumerate(words[:3]) if word.lower == "of"), 0)
    if amount and words[amount - 1].among("amounts") and first.lower != "the" and len(words) > amount + 1:
        rest = spelt[amount + 1 :]
        return rest if words[amount + 1].opens_phrase else [(spelt[amount][0], "the"), *rest]
    if first.lower == "both" and any(word.lower == "and" or word.opens_phrase for word in words):
        return spelt[1:]
    opening = first.form.lower()
    if first.among("become definite") or first.lower == "one":
        opening = "the"
    elif first.lower == "another":
        opening = "the other"
    elif first.is_a(WordClass.NUMERAL) and _head(words).is_plural and not first.lower[-2:].isdigit():
        opening = f"the {opening}"
    later = [
        (span, "the" if word.form in ("a", "an") and previous.lower in ("and", ",") else form)
        for (span, form), word, previous in zip(spelt[1:], words[1:], words, strict=False)
    ]
    return [(place, opening), *later]


def _is_plural(words: Sequence[Word], head: Word, *, proper: bool, group: bool) -> bool | None:
    """None where either agreement will do."""
    phrase = words[: _first_preposition(words, -1, keeps_of=False)]
    # In "the oil and gas company" it is the modifiers that are joined.
    compound = len(phrase) > 4 and phrase[-3].lower == "and" and phrase[-2].is_content and not proper
    if _is_list(phrase) and not (compound and not phrase[-2].is_adjective):
        return True if group else None
    if proper:
        may_be = head.lower.endswith("s") and (words[0].lower == "the" or head.is_plural)
        return None if may_be else False
    return head.is_plural if head.entry.number else None
