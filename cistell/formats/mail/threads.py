"""From the letters of a mailbox to threads, in which each message stands once."""

import re
from collections.abc import Hashable, Iterable, Sequence
from datetime import UTC, datetime, timedelta

from cistell.formats.catalogue import LeftOut
from cistell.formats.mail.copies import Originals
from cistell.formats.mail.dates import instant
from cistell.formats.mail.habits import is_marked, topic
from cistell.formats.mail.letters import Letter, Line
from cistell.formats.mail.people import Cast, natural, own_words
from cistell.formats.mail.quoting import split
from cistell.formats.partition import Partition

_MOMENT = timedelta(milliseconds=1)
_TAG = re.compile(r"\[([^\[\]]{1,30})\]|([^\W\d_]{1,20}) ?[:>]")


def _times(letters: Sequence[Letter]) -> dict[Letter, datetime]:
    """When each was sent. One without a date follows the letter that it answers, or else the one before it."""
    dated = {letter.id: instant(letter.date) for letter in letters if letter.date and letter.id}
    times, latest = {}, datetime(1900, 1, 1, tzinfo=UTC)
    for letter in letters:
        answered = next((dated[id] for id in reversed(letter.references) if id in dated), latest)
        times[letter] = latest = instant(letter.date) if letter.date else answered + _MOMENT
    return times


def threads(letters: Sequence[Letter]) -> list[list[Letter]]:
    """By references; and where a reply's lead nowhere, by the subject and a shared correspondent."""
    times = _times(letters)
    ordered = sorted(letters, key=times.__getitem__)
    present = {letter.id for letter in letters}
    joined = Partition()
    latest: dict[tuple[str, str], Letter] = {}
    for letter in ordered:
        subject = topic(letter.subject).casefold()
        keys = [(subject, (party.address or party.name or "").lower()) for party in letter.parties if subject]
        others: list[Hashable] = [letter.id, letter.quoter, *letter.references]
        if (subject != letter.subject.casefold() or not letter.id) and present.isdisjoint(letter.references):
            others += sorted((latest[key] for key in keys if key in latest), key=times.__getitem__)[-1:]
        for other in filter(None, others):
            joined.join(letter, other)
        latest.update(dict.fromkeys(keys, letter))
    found: dict[object, list[Letter]] = {}
    for letter in ordered:
        found.setdefault(joined.find(letter), []).append(letter)
    return list(found.values())


class Thread:
    """`letters` are in date order, each with its own lines only. Those that are only quoted are among them."""

    def __init__(self, saved: Sequence[Letter], left_out: LeftOut) -> None:
        self._left_out = left_out
        distinct: dict[object, Letter] = {}  # a mailbox holds both the sent and the received copy
        for letter in sorted(saved, key=lambda letter: letter.quoter is not None):
            distinct.setdefault((letter.id or letter.body, letter.date, letter.subject), letter)
        kept = set(distinct.values())
        self._times = _times([letter for letter in saved if letter in kept])
        quoted = {letter: split(letter) for letter in self._times}
        everyone = (
            party for each in quoted.items() for letter in (each[0], *each[1]) for party in letter.parties
        )
        self.cast = Cast(everyone)
        self._originals = Originals(self.cast)
        by_id = {letter.id: letter for letter in quoted}
        for letter in quoted:
            letter.parent = by_id.get(letter.references[-1]) if letter.references else None
            self._originals.add(letter)
        for letter, copies in quoted.items():
            self._absorb(letter, copies)
        self.letters = sorted(self._times, key=self._times.__getitem__)

    def _absorb(self, letter: Letter, copies: Iterable[Letter]) -> None:
        """Drop the copies of known letters, and keep the others as letters of their own."""
        standing = {letter: letter}  # for each copy, the letter that stays
        for copy in copies:
            quoter = standing[copy.quoter or letter]
            if not any(line.text for line in copy.lines):
                standing[copy] = quoter
                continue
            original, added = self._originals.find(copy, quoter.parent)
            if original is None or original is quoter:
                original = self._recover(copy, quoter)
            else:
                self._share_out(copy, added, original, quoter)
                if original.quoter and self._times[original] < self._times[quoter]:
                    self._complete(original, copy)
            if quoter.quoter and self._times[quoter] <= self._times[original] and original.quoter is None:
                self._times[quoter] = self._times[original] + _MOMENT
            standing[copy] = original
            if not copy.forwarded and quoter.parent is None and not quoter.references:
                quoter.parent = original

    def _recover(self, copy: Letter, quoter: Letter) -> Letter:
        replies = not copy.forwarded and not is_marked(quoter.subject, "forwards")
        answers_one = is_marked(quoter.subject, "replies") and len(quoter.to) == 1 and quoter.parent is None
        if replies and answers_one and copy.sender is None and not _introduced(copy, quoter):
            copy.sender = quoter.to[0]
        if replies and copy.sender:
            quoter.parent = quoter.parent or copy
        copy.subject = copy.subject or topic(quoter.subject)
        before = self._times[quoter] - _MOMENT
        stated = instant(copy.date, self._times[quoter]) if copy.date else before
        self._times[copy] = stated if copy.date and copy.date.tzinfo else min(stated, before)
        copy.quoter = quoter
        if tagged := _tagged(copy, quoter):
            copy.lines = [line for line in copy.lines if line not in tagged]
            self._insert(quoter, [each for line in sorted(tagged) for each in (line._replace(text=""), line)])
        self._originals.add(copy)
        return copy

    @staticmethod
    def _complete(original: Letter, copy: Letter) -> None:
        original.sender, original.date = original.sender or copy.sender, original.date or copy.date
        original.to, original.cc = original.to or copy.to, original.cc or copy.cc

    def _share_out(
        self, copy: Letter, added: list[tuple[Line, bool]], original: Letter, quoter: Letter
    ) -> None:
        """What a copy adds is an answer typed into it, more of a letter known only in part, or a list's footer."""
        lines = [line for line, _ in added]
        if not lines:
            return
        if original.quoter and (lines[0].depth or original.lines[0].depth):
            original.lines += lines
            self._originals.add(original)
        elif any(inside for _, inside in added) or _tagged(copy, quoter):
            self._insert(quoter, lines)
        else:
            self._left_out["lines added below quoted copies"] += sum(bool(line.text) for line in lines)

    def _insert(self, quoter: Letter, answers: list[Line]) -> None:
        quoter.lines += answers
        self._originals.add(quoter)


def _introduced(copy: Letter, quoter: Letter) -> bool:
    """Whether the writer leads into a quotation, as in `The contract says:`."""
    above = [line.text for line in quoter.lines if line.text and line.start < copy.start]
    return bool(above) and above[-1].endswith(":")


def _tagged(copy: Letter, quoter: Letter) -> set[Line]:
    """The lines of a copy that open with the name or the initials of the one who answers: `[TB] Yes.`"""
    name = own_words(natural(quoter.sender.name or "")) if quoter.sender else ()
    if not name:
        return set()
    initials = ("".join(word[0] for word in name),)
    tags = ((line, _TAG.match(line.text)) for line in copy.lines)
    return {
        line
        for line, tag in tags
        # Without brackets, a first name may as well be the other's way of turning to its bearer.
        if tag and own_words(tag[1] or tag[2]) in ((name, name[:1], initials) if tag[1] else (initials,))
    }
