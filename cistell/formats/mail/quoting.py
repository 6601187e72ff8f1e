"""Whose each line of a body is.

Gmail, Apple Mail and Thunderbird put an attribution (`On ..., Ann wrote:`) above lines marked with `>`. Outlook,
and all of them when they forward, put a block of headers above the old message, which runs to the end.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cache

from cistell.formats.mail.dates import NUMERIC, TIME, YEAR, date_in
from cistell.formats.mail.habits import is_marked, pattern, phrases
from cistell.formats.mail.letters import Letter, Line
from cistell.formats.mail.people import ADDRESS, is_name, parties, party

_LINE = re.compile(r"^(?P<marks>(?: {0,3}>(?!From |[=\d]))*+)[^\S\n]*+(?P<text>.*)", re.MULTILINE)
_FIELD = re.compile(r"\*?([^\W\d_][^:*]{0,18}?)\s?\*?:\*?\s*(.*)")
_RULE = re.compile(r"[-_=—]{8,}")
_LONGEST_ATTRIBUTION = 300
_MOST_HEADER_LINES = 60

Opening = tuple[Letter, int]  # with the number of the first line after it


def lines_of(body: str) -> list[Line]:
    return [
        Line(found.start(), found.end(), found["marks"].count(">"), found["text"].rstrip())
        for found in _LINE.finditer(body)
    ]


def split(letter: Letter) -> list[Letter]:
    """Give a letter its own lines, and return the letters that it quotes, each after its quoter."""
    lines, quoted = lines_of(letter.body), []
    owners = {0: letter}  # by depth
    at, announced = 0, False
    while at < len(lines):
        line = lines[at]
        above = owners[max(depth for depth in owners if depth <= line.depth)]
        if _is_separator(line.text):
            at, announced = at + 1, True
            continue
        depth, before = line.depth, above.date or letter.date
        opening = _header_block(lines, at, before)
        if opening:
            opening[0].forwarded = is_marked(above.subject, "forwards") or (announced and not above.subject)
        elif opening := _attribution(lines, at, before):
            depth = max(depth, _next_words(lines, opening[1]).depth)
        elif line.text and depth not in owners:
            opening = Letter(), at
        if opening:
            new, at = opening
            new.quoter, new.start = above, line.start
            owners = {outer: owner for outer, owner in owners.items() if outer < depth} | {depth: new}
            quoted.append(new)
        else:
            _add(above, line, lines[at - 1] if at else None)
            at += 1
        announced &= not line.text
    return quoted


def _add(owner: Letter, line: Line, previous: Line | None) -> None:
    if owner.lines and owner.lines[-1] is not previous:
        owner.lines.append(line._replace(end=line.start, text=""))  # someone else's lines stood between
    owner.lines.append(line._replace(text="") if _RULE.fullmatch(line.text) else line)


def _is_separator(text: str) -> bool:
    return len(text) < 100 and bool(pattern(r"[-_*\s]*<<separators>>[-_*\s:]*").fullmatch(text))


def _next_words(lines: Sequence[Line], at: int) -> Line:
    return next((line for line in lines[at : at + 5] if line.text), Line(0, 0, 0, ""))


@cache
def _fields() -> dict[str, str]:
    keys = ("from", "to", "cc", "date", "subject", "other_fields")
    return {label: key for key in keys for label in phrases(key)}


def _field(text: str) -> tuple[str, str] | None:
    found = _FIELD.match(text)
    key = found and _fields().get(found[1].lower().replace("’", "'"))
    return (key, found[2]) if found and key else None


def _header_block(lines: Sequence[Line], first: int, before: datetime | None) -> Opening | None:
    if not _field(lines[first].text):
        return None
    values: dict[str, str] = {}
    key, stop = "", first
    for at in range(first, min(first + _MOST_HEADER_LINES, len(lines))):
        text, following = lines[at].text, lines[at + 1].text if at + 1 < len(lines) else ""
        field = _field(text)
        if lines[at].depth != lines[first].depth or (
            field and field[0] in values.keys() - {"cc", "other_fields"}
        ):
            break
        if field:
            key = field[0]
            values[key] = f"{values[key]}; {field[1]}" if key in values else field[1]
        elif text and stop == at and _goes_on(key, values[key], text, following):
            values[key] += f" {text}"
        elif text or not _field(following) or values.keys() >= {"from", "to", "subject"}:
            break
        stop = at + 1 if text else stop
    # `From: Paris` and `To: Lyon` with a date are a journey.
    sure = "subject" in values or ADDRESS.search(values.get("from", ""))
    if not (sure and len(values) > 1 and (sender := party(values.get("from", "")))):
        return None
    to, cc = (parties(values.get(key, "")) for key in ("to", "cc"))
    return Letter(sender, to, cc, date_in(values.get("date", ""), before), values.get("subject", "")), stop


def _goes_on(key: str, value: str, text: str, following: str) -> bool:
    """Whether a line is the rest of a field that was wrapped."""
    if key == "subject":
        return not value or (
            len(value) + len(text.split()[0]) > 62 and not following and text[-1] not in ",.!"
        )
    return bool(_field(following) or not value or value[-1] in ",;<" or ("@" in text and text[-1] in ">;,"))


def _attribution(lines: Sequence[Line], first: int, before: datetime | None) -> Opening | None:
    for stop, text in _wrapped(lines, first):
        if not text.endswith(":") and not pattern(r"<<wrote>>\W{0,8}$").search(text[-40:]):
            continue
        said, verbs = pattern("<<wrote>>").subn(" ", text.strip("-: \xa0"))
        address = ADDRESS.search(said)
        masked = ADDRESS.sub(lambda found: "x" * len(found[0]), said)
        stamps = [found for each in (TIME, NUMERIC, YEAR) for found in each.finditer(masked)]
        end = max((found.end() for found in stamps), default=0)
        who = _without_fillers(said[end:])
        if stamps and not who:  # `Ann wrote on 2 March 2026:`
            who = _without_fillers(pattern("<<wrote>>").split(text)[0])
        elif stamps and address and address.start() < end:
            continue
        sender = party(who)
        named = sender and (sender.address or is_name(sender.name or "") or (stamps and " " not in who))
        marked = _next_words(lines, stop).depth > lines[first].depth
        opens = stop == first + 1 or pattern(r"<<fillers>>.{0,30}\d|\d").match(text)
        dated = date_in(said[:end], before) or (stamps and TIME.search(said))
        if named and opens and ((verbs and (marked or dated)) or (address and dated and marked)):
            return Letter(sender, date=date_in(said[:end], before)), stop
    return None


def _wrapped(lines: Sequence[Line], first: int) -> Iterator[tuple[int, str]]:
    """A line, and then that line joined to the next and to the one after."""
    text = ""
    for stop, line in enumerate(lines[first : first + 3], first + 1):
        if not line.text or line.depth != lines[first].depth or text.endswith((":", "?", "!")):
            return
        if len(text := f"{text} {line.text}".lstrip()) > _LONGEST_ATTRIBUTION:
            return
        yield stop, text
        if re.search(r"[^\W\d]{5}\.$", text):
            return


def _without_fillers(words: str) -> str:
    return pattern(r"^(?:[\s,.)-]|(?=[a-zà]|Uhr)<<fillers>>)+|[\s,]+$").sub("", words)
