"""Who speaks to whom in each message, and where the text names them: headers, greetings, signatures."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from cistell.baskets import Baskets
from cistell.dialogue.names import bearer, likeness
from cistell.dialogue.transcripts import PARAGRAPH, messages_in
from cistell.document import Message, Party, Span
from cistell.formats.mail.habits import is_marked, pattern, phrases
from cistell.formats.mail.people import Cast, is_name, own_words
from cistell.languages import Language

_CAPITALISED = r"[A-ZÀ-ÞĀ-Ž](?:[\w'’-]{1,30}+|\.?+)"
_NAME = rf"(?:<<titles>>\.? )?{_CAPITALISED}(?: (?:(?:de|du|le|van|von|der|la) ){{0,2}}{_CAPITALISED}){{0,2}}"
_GREETING = (
    r"(?P<formula><<greetings>>[ ,]*)*(?P<names>[^\n,:;!?–—]{0,60}?)"
    r"(?P<more>(?:, ?[^\n,:;!?]{1,30}){1,6}(?=,\s*$))?\s*(?:[,:;!–—]| - |\.?$)"
)
_VOCATIVE = (
    r"(?:^|(?<=[.?!] ))(?:[-*•] )?(?:<<greetings thanks>>,? |(?:And|So|Now|Well|P\.?S[.:]*),? )?"
    rf"(?P<opening>{_NAME})(?=\s?[,:?!–—]| - )"
    rf"|(?<!\w)@(?P<tagged>{_NAME})"
    rf"|(?:, |<<greetings thanks>> )(?P<closing>{_NAME})(?=\s?[.?!,]|$)"
)
_SIGNATURE = (
    r"(?:^[-–—~/ *]*+|(?:^|[.!] )(?P<closing><<closings>>)[,.!]? +|[.!?] +-?)"
    r"(?P<name>[^\W\d_][\w'’.-]*+(?: (?!x+\b)[^\W\d_][\w'’.-]*+){0,3})"
    r"\*?(?: x+| ?[|(–—].*|, [A-ZÀ-Þ].*| - .*)?$"
)
_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_SENTENCE_END = re.compile(r"[.?!](?=\s)|\n")
_LINES_OF_SIGNATURE = 25
_MOST_RECIPIENTS = 50
_RECENT_TURNS = 20


class Hearer(NamedTuple):
    """Who is spoken to from `start` on, and how that is known."""

    start: int
    person: int | None
    source: str  # header, name, reply or guess


class Naming(NamedTuple):
    """Whom a span names, and in which part of which message."""

    person: int
    part: str
    message: int


class Scene:
    """People are numbered as in the cast. Groups and unknown writers have negative numbers."""

    def __init__(self, text: str, messages: Sequence[Message], language: Language) -> None:
        self.text, self.messages, self._language = text, messages, language
        self.cast = Cast(party for m in messages for party in (m.sender, *m.to, *m.cc) if party)
        self.groups: dict[frozenset[int], int] = {}
        self.named: dict[Span, Naming] = {}
        self.senders = [self.cast.add(m.sender) if m.sender else -1 - at for at, m in enumerate(messages)]
        self._answerers = {m.parent: self.senders[at] for at, m in reversed(list(enumerate(messages)))}
        self._aliases: dict[tuple[str, ...], int] = {}
        self._speakers = list(dict.fromkeys(self.senders))
        self.hearers = [self._read(at, message) for at, message in enumerate(messages)]

    def message_at(self, offset: int) -> int | None:
        at = bisect_right(self.messages, offset, key=lambda message: message.start) - 1
        return at if at >= 0 and offset <= self.messages[at].end else None

    def hearer_at(self, at: int, offset: int) -> Hearer:
        hearers = self.hearers[at]
        return hearers[bisect_right(hearers, offset, key=lambda hearer: hearer.start) - 1]

    def is_anonymous(self, person: int) -> bool:
        return -len(self.messages) <= person < 0

    def is_group(self, person: int) -> bool:
        return person < -len(self.messages)

    def name(self, person: int | None) -> str | None:
        party = Party(None) if person is None or person < 0 else self.cast.people[person]
        return party.name or party.address

    def _read(self, at: int, message: Message) -> list[Hearer]:
        self._header(at, message)
        usual = self._usual_hearer(at, message)
        lines = [found.span() for found in _LINE.finditer(self.text, message.body, message.end)]
        if message.kind != "turn" and lines:
            usual = self._greeted(at, lines[0], usual) or usual
            self._signature(at, lines)
        return [usual, *self._vocatives(at, message, usual)]

    def _header(self, at: int, message: Message) -> None:
        end, part = message.start, "label" if message.kind == "turn" else "header"
        for party in filter(None, (message.sender, *message.to, *message.cc)):
            for words in filter(None, party):
                if (start := self.text.find(words, end, min(message.body, end + 1000))) >= 0:
                    end = start + len(words)
                    self.named[start, end] = Naming(self.cast.add(party), part, at)

    def _group(self, people: Sequence[int]) -> int:
        if len({*people}) == 1:
            return people[0]
        return self.groups.setdefault(frozenset(people), -1 - len(self.messages) - len(self.groups))

    def _usual_hearer(self, at: int, message: Message) -> Hearer:
        sender = self.senders[at]
        to = [person for person in map(self.cast.add, message.to) if person != sender]
        previous = next((s for s in self.senders[max(at - _RECENT_TURNS, 0) : at][::-1] if s != sender), None)
        if message.kind == "turn":
            if to:
                return Hearer(message.start, self._group(to), "header")
            if len(self._speakers) == 2:
                return Hearer(message.start, self._speakers[sender == self._speakers[0]], "reply")
            following = next((s for s in self.senders[at : at + _RECENT_TURNS] if s != sender), None)
            asks = self.text[message.body : message.end].endswith("?")
            return Hearer(
                message.start,
                following if previous is None or (asks and following is not None) else previous,
                "guess",
            )
        answered = None if message.parent is None else self.senders[message.parent]
        if answered is None and is_marked(message.subject or "", "replies"):
            answered = previous
        answered = None if answered == sender else answered
        if not to:
            hearer = self._answerers.get(at) if answered is None else answered
            return Hearer(message.start, None if hearer == sender else hearer, "reply")
        # An answer on a mailing list goes to the address that the question went to.
        listed = message.parent is not None and message.to == self.messages[message.parent].to
        if answered is not None and (
            (len(to) > 1 and answered in to)
            or (
                listed
                and to[0] not in self._speakers
                and not is_marked(message.subject or "", "forwards")
                and len(own_words(message.to[0].name or "")) != 2
            )
        ):
            return Hearer(message.start, answered, "reply")
        return Hearer(message.start, self._group(to), "header")

    def _called(self, at: int, written: str, least: int = 2) -> int | None:
        """The recipient who bears a name, or else someone who has written or spoken lately."""
        message = self.messages[at]
        near = self.senders[max(at - _RECENT_TURNS, 0) : at + _RECENT_TURNS]
        for people in (
            map(self.cast.add, message.to[:_MOST_RECIPIENTS]),
            map(self.cast.add, message.cc[:_MOST_RECIPIENTS]),
            near,
        ):
            others = ((p, self.cast.people[p]) for p in people if p != self.senders[at] and p >= 0)
            if (person := bearer(written, others, least)) is not None:
                return person
        return None

    def _greeted(self, at: int, line: Span, usual: Hearer) -> Hearer | None:
        message, words = self.messages[at], self.text[line[0] : min(line[1], line[0] + 200)]
        found = pattern(_GREETING).match(words)
        if not found:
            return None
        listed = words[found.start("names") : max(found.end("names"), found.end("more"))]
        if pattern(r"(?:\w{1,2} )?<<everyone>>").match(listed):
            to = [self.cast.add(party) for party in message.to]
            return Hearer(message.start, self._group(to) if to else None, "header")
        people, start = [], line[0] + found.start("names")
        for name in filter(None, map(str.strip, pattern(r"[,/]|<<and>>").split(listed))):
            start = self.text.find(name, start)
            person = self._called(at, name, 1)
            if (
                person is None
                and found["formula"]
                and is_name(name)
                and name.lower() not in phrases("anyone")
            ):
                person = self._stranger(name, usual, alone=name == listed.strip(), addressed=bool(message.to))
            if person is not None:
                self.named[start, start + len(name)] = Naming(person, "greeting", at)
                self._aliases[own_words(name)] = person
                people.append(person)
        if not people or people == [usual.person]:
            return None
        return Hearer(message.start, self._group(people), "name")

    def _stranger(self, name: str, usual: Hearer, *, alone: bool, addressed: bool) -> int | None:
        """A name that no header has is the only recipient's, as `Mum` is. Without one, it is someone new."""
        first = own_words(name)[:1]
        is_given = bool(first and self._language.entry(first[0]).name_gender)
        if alone and usual.person is not None and usual.person >= 0 and (addressed or not is_given):
            return usual.person
        return self.cast.add(Party(name)) if first and (is_given or not addressed) else None

    def _signature(self, at: int, lines: Sequence[Span]) -> None:
        sender, closed = self.senders[at], False
        person = self.cast.people[sender] if sender >= 0 else Party(None)
        for start, end in lines[-_LINES_OF_SIGNATURE:]:
            line = self.text[start:end]
            closes = bool(pattern(r"--|<<closings>>[\s,.!]*").fullmatch(line))
            if not closes and (found := pattern(_SIGNATURE).search(line, max(len(line) - 120, 0))):
                name = re.sub(r"(?<=\w\w)\.$", "", found["name"])
                span = start + found.start("name"), start + found.start("name") + len(name)
                alone, fit = found.start() == 0 and (start, end) != lines[0], likeness(name, person)
                other = self._called(at, name, max(fit, 2))
                own = fit >= 2 or self._aliases.get(own_words(name)) == sender
                last = alone and (closed or (start, end) == lines[-1])
                unclaimed = (
                    other is None and is_name(name) and (fit or (closed and not line.endswith((".", "!"))))
                )
                if (own and (alone or ((start, end) == lines[-1] and other is None))) or (last and unclaimed):
                    self.named.setdefault(span, Naming(sender, "signature", at))
            closed = closes

    def _vocatives(self, at: int, message: Message, usual: Hearer) -> Iterator[Hearer]:
        """A name turns the rest of its paragraph to its bearer, from the start of its sentence."""
        body, done = self.text[message.body : message.end], 0
        edges = [0, *(found.end() for found in PARAGRAPH.finditer(body)), len(body)]
        for start, end in pairwise(edges):
            paragraph, turned = body[start:end].lstrip(), False
            start = message.body + end - len(paragraph)
            for found in pattern(f"(?m){_VOCATIVE}").finditer(paragraph):
                part = found.lastgroup or 0
                span = start + found.start(part) - (part == "tagged"), start + found.end(part)
                person = None if span in self.named else self._called(at, found[part])
                sentence = max(
                    (
                        e.end()
                        for e in _SENTENCE_END.finditer(
                            paragraph, max(found.start(part) - 300, 0), found.start(part)
                        )
                    ),
                    default=0,
                )
                if person is not None and self._is_call(paragraph, found, sentence):
                    self.named[span] = Naming(person, "words of address", at)
                    done = max(done, start + sentence)
                    yield Hearer(done, person, "name")
                    # A name alone on its line is a heading for the next paragraph.
                    turned = len(paragraph.strip()) > len(found[0]) + 2
            if turned and message.kind != "turn":
                yield usual._replace(start=message.body + end)

    def _is_call(self, paragraph: str, found: re.Match[str], sentence: int) -> bool:
        """`Tom, Ann and I left` and `my brother, Tom.` call nobody."""
        rest = paragraph[found.end() : found.end() + 300]
        if found.lastgroup == "tagged" or not found[0].startswith(", "):
            return not pattern(rf", (?:{_NAME},? <<and>>|(?i:who|qui) (?!.*\?))").match(rest)
        ending = _SENTENCE_END.search(rest + " ")
        words = paragraph[sentence : found.end()] + (rest[: ending.end()] if ending else rest)
        forms = (words[start:end].lower() for start, end in self._language.tokenize(words))
        speaks = any(self._language.entry(form).person == 2 for form in forms)
        lists = pattern(rf"{_NAME}$").search(paragraph[sentence : found.start()].strip()[1:])
        return not lists and bool(
            speaks or words.endswith("?") or pattern(r"\s*<<greetings thanks>>").match(words)
        )


def scene_of(baskets: Baskets) -> Scene | None:
    """None for a text that is no conversation."""
    document, language = baskets.words.document, baskets.words.language
    messages = messages_in(document, language)
    return Scene(document.text, messages, language) if messages else None
