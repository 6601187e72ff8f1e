"""Which of the people in a conversation a name in its text stands for."""

from collections.abc import Iterable
from functools import cache, lru_cache

from cistell.document import Party
from cistell.formats.mail.habits import phrases
from cistell.formats.mail.people import name_words, natural, own_words


@cache
def _nicknames() -> frozenset[tuple[str, ...]]:
    return frozenset(tuple(pair.split()) for pair in phrases("nicknames"))


@lru_cache(4096)
def likeness(written: str, person: Party) -> int:
    """3 for words of the person's name, 2 for a short form or a part of the address, 1 for initials, or 0."""
    words, name = own_words(written), own_words(natural(person.name or ""))
    local = name_words((person.address or "").partition("@")[0])
    if not words:
        return 3 * (name_words(written) == name_words(person.name or ""))
    full = [word for word in words if len(word) > 1]
    if full and {*full} <= {*name}:
        return 3

    def shortens(word: str) -> bool:
        inside = len(word) > 3 and any(part.startswith(word) or part.endswith(word) for part in local)
        return (
            inside
            or word in local
            or any(
                part == word or (word, part) in _nicknames() or (len(word) > 2 and part.startswith(word))
                for part in name
            )
        )

    # An address or a bare first name may show only a part of the name that its owner signs with.
    if full and (all if len(name) > 1 else any)(map(shortens, full)):
        return 2
    initials = "".join(word[0] for word in name or local)
    return int(written.isupper() and initials.startswith("".join(words)))


def bearer(written: str, people: Iterable[tuple[int, Party]], least: int = 2) -> int | None:
    """The one person whom a name fits best."""
    scores = {number: likeness(written, person) for number, person in people}
    best = [number for number, score in scores.items() if score == max(scores.values()) >= least]
    return best[0] if len(best) == 1 else None
