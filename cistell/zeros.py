"""Elliptical subjects and their verbs. As in AnCora, a zero depends on the lexical verb, copulas included."""

from cistell.document import Mention
from cistell.empty_nodes import parents, pending_zero
from cistell.words import Words

_LONGEST_GROUP = 8
_HELPING = ("auxiliaries", "copulas", "modals")


def _form(words: Words, at: int) -> str:
    return words.spellings[words.spelling[at]].lower()


def _is_listed(words: Words, at: int, *sections: str) -> bool:
    return any(_form(words, at) in words.language.lists[section] for section in sections)


def group_start(words: Words, verb: int) -> int:
    """The first of the negation, clitics and auxiliaries before a verb."""
    first = verb
    for at in range(verb - 1, max(verb - _LONGEST_GROUP, -1), -1):
        belongs = at in words.tokens.empty or _is_listed(words, at, "before the verb", *_HELPING)
        if not belongs or at in words.multiword_at or words.sentence[at] != words.sentence[verb]:
            break
        first = at
    return first


def given_zeros(words: Words) -> dict[int, int]:
    """The verb of each empty node: its parent, or else the next word."""
    depend_on, spoken = parents(words.document), words.spoken
    return {
        node: depend_on.get(node, int(spoken[min(int(spoken.searchsorted(node)), len(spoken) - 1)]))
        for node in sorted(words.tokens.empty)
    }


def agreement(words: Words, verb: int) -> tuple[int, int]:
    """The person and number that the finite word of a verb's group shows, or zeros."""
    if shown := words.language.traits.agreement:
        helping = (at for at in range(group_start(words, verb), verb) if _is_listed(words, at, *_HELPING))
        for at in (*helping, verb):
            if any(found := shown(_form(words, at), words.language)):
                return found
    return 0, 0


def found_zero(words: Words, verb: int) -> Mention:
    """The mention of a zero that the input has no node for."""
    return pending_zero(words.tokens, group_start(words, verb), verb)
