"""Elliptical subjects and their verbs. A zero's basket stands at the verb that shows whether it has a subject."""

from cistell.attributes import WordClass
from cistell.document import Mention
from cistell.empty_nodes import parents, pending_zero
from cistell.words import Words

_REACH = 12
_PREDICATES = (WordClass.OPEN, WordClass.NUMERAL, WordClass.PERSONAL, WordClass.INDEFINITE_PRONOUN)
_NO_PREDICATE = (WordClass.STOP, WordClass.PUNCTUATION, WordClass.RELATIVE, WordClass.COORDINATOR)


def _is_listed(words: Words, at: int, *sections: str) -> bool:
    form = words.spellings[words.spelling[at]].lower()
    return any(form in words.language.lists[section] for section in sections)


def _leans(words: Words, at: int) -> bool:
    return _is_listed(words, at, "copulas", "modals")


def group_start(words: Words, verb: int) -> int:
    """The first of the negation, clitics and auxiliaries before a verb."""
    at = verb
    while (
        at > max(verb - _REACH, 0)
        and words.sentence[at - 1] == words.sentence[verb]
        and (
            at - 1 in words.tokens.empty or _is_listed(words, at - 1, "before the verb", "copulas", "modals")
        )
        and at - 1 not in words.multiword_at
    ):
        at -= 1
    return at


def given_zeros(words: Words) -> dict[int, int]:
    """The verb of each empty node. Where the node depends on a predicate, that is the copula or modal before it."""
    depend_on, verbs = parents(words.document), {}
    for node in sorted(words.tokens.empty):
        following = words.spoken.searchsorted(node).clip(max=len(words.spoken) - 1)
        parent = depend_on.get(node, int(words.spoken[following]))
        first = min(max(node, parent - _REACH), group_start(words, parent))
        verbs[node] = next((at for at in range(first, parent) if _leans(words, at)), parent)
    return verbs


def agreement(words: Words, verb: int) -> tuple[int, int]:
    """The person and number that the finite word of a verb's group shows, or zeros."""
    if shown := words.language.traits.agreement:
        for at in range(group_start(words, verb), verb + 1):
            if at == verb or words.word_class[at] in (WordClass.OPEN, WordClass.FUNCTION):
                person, number = shown(words.spellings[words.spelling[at]].lower(), words.language)
                if person and (at == verb or _is_listed(words, at, "auxiliaries", "copulas", "modals")):
                    return person, number
    return 0, 0


def _predicate(words: Words, verb: int) -> int:
    """What Universal Dependencies hangs a subject on: not a copula or a modal, but what follows it."""
    parent = verb
    for at in range(verb + 1, min(verb + _REACH, len(words))):
        word_class = words.word_class[at]
        if (
            not _leans(words, parent)
            or word_class in _NO_PREDICATE
            or words.sentence[at] != words.sentence[verb]
        ):
            break
        content = word_class in _PREDICATES and not _is_listed(words, at, "adverbs")
        before_noun = _is_listed(words, at, "before the noun") or word_class == WordClass.NUMERAL
        followed = at + 1 < len(words) and words.word_class[at + 1] == WordClass.OPEN
        if _leans(words, at) or (content and not (before_noun and followed)):
            parent = at
    return parent


def found_zero(words: Words, verb: int) -> Mention:
    """The mention of a zero that the input has no node for."""
    return pending_zero(words.tokens, group_start(words, verb), _predicate(words, verb))
