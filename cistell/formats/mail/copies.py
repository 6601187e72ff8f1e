"""Finding the message that a quotation copies, and what the copy has that the message has not."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from cistell.formats.mail.dates import coincide
from cistell.formats.mail.habits import pattern
from cistell.formats.mail.letters import Letter, Line
from cistell.formats.mail.people import Cast, own_words

# What programs add to a text when they quote it: the targets of links, the names of pictures, marks of cuts.
_ADDED = re.compile(
    r"<(?:mailto:|https?:|tel:)[^<>]*>?|\[(?:cid:|image|https?:|snip)[^\[\]]*\]|<\S+\.\w{3,4}>"
)
_WORD = re.compile(r"[^\W_]+")
_SENTENCE_END = re.compile(r"(?<=[.?!:])\s+|\s+(?=\[|>>|=>|->)")
_HOLDERS = 4  # kept for each run of words; a signature is in every letter of its writer's
_TRIED = 6

Gram = tuple[str, ...]


def _words(text: str) -> list[str]:
    return _WORD.findall(_ADDED.sub(" ", text).casefold())


def _grams(words: Sequence[str]) -> set[Gram]:
    """The runs of three words, which survive a new wrapping of the lines."""
    return set(zip(words, words[1:], words[2:], strict=False))


def _share(part: set[Gram], whole: set[Gram]) -> float:
    return len(part & whole) / max(len(part), 1)


class _Wording:
    def __init__(self, letter: Letter) -> None:
        self.lines = [_words(line.text) for line in letter.lines]
        words = [word for line in self.lines for word in line]
        self.joined, self.grams = f" {' '.join(words)} ", _grams(words)
        # All that one person writes ends alike, so only what stands above the signature tells letters apart.
        name = own_words(letter.sender.name or "") if letter.sender else ()
        above: list[str] = []
        for line, each in zip(letter.lines, self.lines, strict=True):
            signs = pattern(r"--|<<closings>>\W*").fullmatch(line.text) or (each and {*each} <= {*name})
            if signs and above:
                break
            above += each
        self.content, self.content_grams = f" {' '.join(above)} ", _grams(above)

    def holds(self, words: Sequence[str]) -> bool:
        return _share(_grams(words), self.grams) >= 0.75 or (len(words) < 6 and self.has(words))

    def has(self, words: Sequence[str]) -> bool:
        return f" {' '.join(words)} " in self.joined


class Originals:
    """The letters of a thread, indexed by their words."""

    def __init__(self, cast: Cast) -> None:
        self._cast = cast
        self._wordings: dict[Letter, _Wording] = {}
        self._holders: dict[Gram, list[Letter]] = {}
        self._by_writer: dict[int | None, list[Letter]] = {}
        self._verbatim: dict[tuple[int | None, str], Letter] = {}

    def _writer(self, letter: Letter) -> int | None:
        return self._cast.add(letter.sender) if letter.sender else None

    def add(self, letter: Letter) -> None:
        """Index a letter, or one whose lines have changed."""
        self._wordings[letter] = wording = _Wording(letter)
        self._by_writer.setdefault(self._writer(letter), []).append(letter)
        self._verbatim[self._writer(letter), wording.joined] = letter
        for gram in wording.grams:
            self._holders[gram] = [letter, *self._holders.get(gram, ())[: _HOLDERS - 1]]

    def find(self, copy: Letter, answered: Letter | None) -> tuple[Letter | None, list[tuple[Line, bool]]]:
        """The original, if there is one; and the copy's new lines, each with whether old words follow it."""
        writer = self._writer(copy)
        # Each reply quotes the whole thread again, so most copies have been seen before.
        key = writer, f" {' '.join(_words(' '.join(line.text for line in copy.lines)))} "
        if key in self._verbatim:
            return self._verbatim[key], []
        wording = _Wording(copy)
        votes = Counter(holder for gram in sorted(wording.grams) for holder in self._holders.get(gram, ()))
        tried = [answered, *(letter for letter, _ in votes.most_common(_TRIED))]
        tried += islice(reversed(self._by_writer.get(writer, [])), _TRIED)
        fits = {each: self._fit(copy, wording, each) for each in tried if each in self._wordings and each}
        original = max(fits, key=fits.__getitem__, default=None)
        if original is None or not fits[original]:
            return None, []
        self._verbatim[key] = original
        return original, list(_additions(copy, self._wordings[original]))

    def _fit(self, copy: Letter, wording: _Wording, letter: Letter) -> float:
        """How well a letter would do as the original; 0 if it is not."""
        other = self._wordings[letter]
        within = 1.0 if wording.content in other.joined else _share(wording.content_grams, other.grams)
        around = _share(other.content_grams, wording.grams)
        if copy.sender and letter.sender and self._writer(copy) != self._writer(letter):
            return within if within >= 0.9 and len(wording.content_grams) >= 8 else 0
        if copy.date and letter.date:
            if coincide(copy.date, letter.date):
                # Two extracts from a letter that is missing need share no words.
                return 2 + within if letter.quoter or max(within, around) >= 0.2 else 0
            return 1 + within if wording.content in other.joined or within >= 0.9 else 0
        return 1 + within if within >= 0.6 or (around >= 0.8 and len(other.content_grams) >= 5) else 0


def _additions(copy: Letter, original: _Wording) -> Iterator[tuple[Line, bool]]:
    """The sentences that stand in the copy alone, after its first old words. Above those it is a banner."""
    pieces = [
        (number, piece, words)
        for number, line in enumerate(copy.lines)
        for piece in _SENTENCE_END.split(line.text)
        if (words := _words(piece))
    ]
    old = [original.holds(words) for _, _, words in pieces]
    for at, (number, _, words) in enumerate(pieces):
        # `Yes.` may be anywhere in the original, so it is old only beside the words that it had there.
        if old[at] and len(words) < 3 and not copy.lines[number].depth and words not in original.lines:
            before, after = pieces[at - 1][2][-1:], pieces[(at + 1) % len(pieces)][2][:1]
            old[at] = original.has([*before, *words]) or original.has([*words, *after])
    known = [at for at, is_old in enumerate(old) if is_old] or [-1]
    previous = -2
    for at, (number, piece, _) in enumerate(pieces):
        if at > known[0] and not old[at]:
            line = copy.lines[number]
            if number > previous + 1:
                yield line._replace(text=""), at < known[-1]
            yield line._replace(text=piece), at < known[-1]
            previous = number
