"""Names and addresses: reading them as mail programs show them, and telling who is who."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from cistell.document import Party
from cistell.formats.mail.habits import pattern, phrases

ADDRESS = re.compile(r"[^\W_][\w.+'=-]{0,63}+@[\w-]{1,63}+(?:\.[\w-]{1,63}+)*+")

_WRAPPING = re.compile(r"(?i)\bmailto:|[<>\[\]()\"“”*]")
_ENTRY = re.compile(r'(?:"[^"]*"|<[^<>]*>|[^,;])+')
_WORD = re.compile(r"[^\W\d_]+|\d+")


@lru_cache(4096)
def name_words(name: str) -> tuple[str, ...]:
    """In lower case and without accents. Corpora write `DanRather` and `Dan_Rather`."""
    plain = "".join(c for c in unicodedata.normalize("NFD", name) if not unicodedata.combining(c))
    return tuple(_WORD.findall(re.sub(r"(?<=[a-z]{2})(?<!Mac)(?=[A-Z])", " ", plain).casefold()))


def own_words(name: str) -> tuple[str, ...]:
    """The words of a name that are no title."""
    return tuple(word for word in name_words(name) if word not in phrases("titles", "suffixes"))


def is_name(words: str) -> bool:
    """Whether a few words are capitalised as a name is. Short particles, as in `de la`, may stand inside."""
    each = words.split()
    inner = all(word[0].isupper() or len(word) <= 3 for word in each)
    return 0 < len(each) <= 5 and inner and each[0][0].isupper() and each[-1].lstrip("d'’")[:1].isupper()


def party(shown: str) -> Party | None:
    """One person, from `Ann Lee <ann@example.org>`, `Lee, Ann [mailto:ann@example.org]` and the like."""
    *deputy, shown = pattern(r"<<behalf>>").split(shown[:400])
    address = ADDRESS.search(shown)
    name = " ".join(_WRAPPING.sub(" ", ADDRESS.sub(" ", re.sub(r"\([^()]*\)(?=.*@)", "", shown))).split())
    name, *through = pattern(r" <<via>> ").split(name)
    name = name.strip(" ,;:'\\")
    if not _WORD.search(name):
        return Party(None, address[0]) if address else party(deputy[0]) if deputy else None
    return Party(name, address[0] if address and not through else None)


def parties(shown: str) -> tuple[Party, ...]:
    """A list of people. Outlook puts semicolons between them, and leaves the comma of `Lee, Ann` bare."""
    entries: list[str] = []
    for group in shown.split(";"):
        pieces = _ENTRY.findall(re.sub(r'^[^"<@]*:(?!\S*@)', "", group))
        surname = False
        for piece in pieces:
            entries.append(f"{entries.pop()},{piece}" if surname else piece)
            surname = not surname and "@" not in piece and (len(piece.split()) == 1 or ";" in shown)
    return tuple(dict.fromkeys(filter(None, map(party, entries))))


def natural(name: str) -> str:
    """`Ann Lee` for `Lee, Ann`."""
    family, _, given = (part.strip() for part in name.partition(","))
    single = sum(len(word) > 3 for word in family.split()) <= 1
    is_given = is_name(given) and "," not in given and given.lower().rstrip(".") not in phrases("suffixes")
    return f"{given} {family}" if single and is_given else name


class Cast:
    """The people of one thread, numbered. A full name or an address is one person, however it is written."""

    def __init__(self, everyone: Iterable[Party]) -> None:
        self.people: list[Party] = []
        self._numbers: dict[Party, int] = {}
        self._by_address: dict[str, int] = {}
        self._by_name: dict[frozenset[str], int] = {}
        self._by_word: dict[str, set[int]] = {}
        # The fullest come first, so that a bare name or address finds its owner.
        for each in sorted(
            dict.fromkeys(everyone), key=lambda p: (not all(p), -len(name_words(p.name or "")))
        ):
            self.add(each)

    def add(self, party: Party) -> int:
        """The number of the person that this is."""
        if party not in self._numbers:
            words = frozenset(own_words(party.name or ""))
            number = self._find(words, party.address)
            if number is None:
                number = len(self.people)
                self.people.append(party)
            known = self.people[number]
            self.people[number] = Party(known.name or party.name, known.address or party.address)
            self._numbers[party] = number
            if party.address:
                self._by_address.setdefault(party.address.lower(), number)
            self._by_name.setdefault(words, number)
            for word in words:
                self._by_word.setdefault(word, set()).add(number)
        return self._numbers[party]

    def _find(self, words: frozenset[str], address: str | None) -> int | None:
        if address and (number := self._by_address.get(address.lower())) is not None:
            known = set(own_words(self.people[number].name or ""))
            if len(words) < 2 or len(known) < 2 or words & known:  # else several write from one mailbox
                return number
        if len(words) > 1 or (words and not address):
            if words in self._by_name:
                return self._by_name[words]
            fuller = set.intersection(*(self._by_word.get(word, set()) for word in words))
            if len(fuller) == 1 and not address:
                return fuller.pop()
        return None
