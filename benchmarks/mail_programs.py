"""Scripted threads, saved with the headers, encodings and quoting of common mail programs.

    == LANGUAGE SUBJECT
    KEY NAME [<ADDRESS>] [bare]        one line a person; `bare` is shown by the address alone
    -- PROGRAM KEY > KEY... [cc KEY...] [MANNER...]
    The body, in which I{a} is labelled with the key of its person.

A message answers the one before it, above a quoted copy. The manners are `bottom` (below the copy), `inline`
(between its quoted paragraphs, each answer after a line `>N`), `inside` (typed into an unmarked copy), `forward`,
`attached`, and `absent` for a message that is not saved and so is known only from copies.
"""

import re
import textwrap
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, timezone
from email import policy
from email.message import EmailMessage
from email.utils import format_datetime
from html import escape
from typing import NamedTuple

LABEL = re.compile(r"\{(\w)\}")

_WORDS = {
    "en": {
        "days": "Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
        "gmail": "On {day:.3}, Mar {d.day}, {d.year} at {h}:{d:%M}\u202f{m} {who} wrote:",
        "apple": "On {d.day} Mar {d.year}, at {d:%H:%M}, {who} wrote:",
        "thunderbird": "On {d.month}/{d.day}/{d:%y} {d:%H:%M}, {name} wrote:",
        "sent": "{day}, March {d.day}, {d.year} {h}:{d:%M} {m}",
        "fields": "From:|Sent:|Date:|To:|Cc:|Subject:",
        "rules": "---------- Forwarded message ---------|Begin forwarded message:|"
        "-------- Forwarded Message --------|-----Original Message-----",
    },
    "fr": {
        "days": "lundi mardi mercredi jeudi vendredi samedi dimanche",
        "gmail": "Le {day:.3}. {d.day} mars {d.year} à\xa0{d:%H:%M}, {who} a écrit\xa0:",
        "apple": "Le {d.day} mars {d.year} à {d:%H:%M}, {who} a écrit :",
        "thunderbird": "Le {d:%d/%m/%Y} à {d:%H:%M}, {name} a écrit\xa0:",
        "sent": "{day} {d.day} mars {d.year} {d:%H:%M}",
        "fields": "De\xa0:|Envoyé\xa0:|Date\xa0:|À\xa0:|Cc\xa0:|Objet\xa0:",
        "rules": "---------- Forwarded message ---------|Début du message réexpédié :|"
        "-------- Message transféré --------|----- Mail original -----",
    },
}
_ZONES = {"gmail": 1, "apple": 0, "thunderbird": 1, "outlook": -5, "webmail": 1}


class Person(NamedTuple):
    name: str
    address: str | None
    bare: bool

    def shown(self, *, inverted: bool = False) -> str:
        given, _, family = self.name.partition(" ")
        name = f'"{family}, {given}"' if inverted and family else self.name
        return f"<{self.address}>" if self.bare else f"{name} <{self.address}>"


@dataclass
class Mail:
    program: str
    html: bool
    sender: Person
    to: list[Person]
    cc: list[Person]
    manners: set[str]
    body: str
    date: datetime
    subject: str = ""
    lines: list[str] = field(default_factory=list)  # with the copies

    @property
    def paragraphs(self) -> list[str]:
        return re.split(r"\n\n|(?:^|\n)>\d+\n", self.body)


class Thread(NamedTuple):
    language: str
    subject: str
    people: dict[str, Person]
    mails: list[Mail]


def parse(script: str) -> list[Thread]:
    threads = []
    for block in re.split(r"(?m)^== ", script)[1:]:
        head, *scripted = re.split(r"(?m)^-- (?=\w)", block)
        title, *cast = head.strip().splitlines()
        found = (re.fullmatch(r"(\w) (.+?)(?: <(.+)>)?( bare)?", line) for line in cast)
        people = {each[1]: Person(each[2], each[3], bool(each[4])) for each in found if each}
        mails = []
        for number, text in enumerate(scripted):
            line, _, body = text.partition("\n")
            program, sender, _, *rest = line.split()
            cut = rest.index("cc") if "cc" in rest else len(rest)
            to, cc = ([people[key] for key in keys if key in people] for keys in (rest[:cut], rest[cut:]))
            name, _, html = program.partition("-")
            date = datetime(2026, 3, 2, 9, 14, tzinfo=UTC) + number * timedelta(minutes=217)
            date = date.astimezone(timezone(timedelta(hours=_ZONES[name])))
            mails.append(Mail(name, bool(html), people[sender], to, cc, {*rest}, body.strip(), date))
        threads.append(Thread(title[:2], title[3:], people, mails))
    return threads


def _marked(lines: list[str]) -> list[str]:
    return [f">{line}" if line[:1] in ("", ">") else f"> {line}" for line in lines]


def _introduction(mail: Mail, old: Mail, language: str) -> list[str]:
    """The lines that a program puts above its copy of the old message."""
    words, date = _WORDS[language], old.date.astimezone(mail.date.tzinfo)
    values = {"d": date, "day": words["days"].split()[date.weekday()], "who": old.sender.shown()}
    values |= {"h": date.hour % 12 or 12, "m": "AM" if date.hour < 12 else "PM"}
    values["name"] = old.sender.address if old.sender.bare else old.sender.name
    if mail.program in words and "forward" not in mail.manners:
        return textwrap.wrap(words[mail.program].format(**values), 76, break_on_hyphens=False)
    outlook = mail.program == "outlook"
    sender, sent, dated, to, cc, subject = words["fields"].split("|")
    rules = dict(zip(("gmail", "apple", "thunderbird", "webmail"), words["rules"].split("|"), strict=True))
    fields = {
        sender: old.sender.shown(),
        sent if outlook else dated: words["sent"].format(**values),
        to: ("; " if outlook else ", ").join(person.shown() for person in old.to),
        cc: ("; " if outlook else ", ").join(person.shown() for person in old.cc),
        subject: old.subject,
    }
    return [
        rules.get(mail.program, "_" * 32),
        *(f"{key} {value}" for key, value in fields.items() if value),
        "",
    ]


def _composed(mail: Mail, old: Mail | None, language: str) -> list[str]:
    top, *answers = re.split(r"(?:^|\n)>(\d+)\n", LABEL.sub("", mail.body))
    own = top.splitlines()
    if old is None or "attached" in mail.manners:
        return own
    introduction, copy = _introduction(mail, old, language), old.lines
    is_marked = mail.program in _WORDS[language] and "forward" not in mail.manners
    if answers:
        after = dict(zip(map(int, answers[::2]), answers[1::2], strict=True))
        copy = []
        for number, paragraph in enumerate("\n".join(old.lines).split("\n\n")):
            copy += (_marked if is_marked else list)([*paragraph.splitlines(), ""])
            copy += [*after[number].splitlines(), ""] if number in after else []
    elif mail.program == "apple":  # which quotes its own introduction too
        introduction, copy = _marked([*introduction, ""]), _marked(copy)
    elif is_marked:
        copy = _marked(copy)
    return [*introduction, *copy, "", *own] if "bottom" in mail.manners else [*own, "", *introduction, *copy]


def _wrapped(lines: list[str], *, flowed: bool) -> str:
    pieces = []
    for line in lines:
        marks = re.match(r">+ ?|", line)[0]
        parts = textwrap.wrap(line[len(marks) :], 70, break_on_hyphens=False) if len(line) > 76 else []
        pieces.append((" \n" if flowed else "\n").join(marks + part for part in parts) or line)
    return "\n".join(pieces) + "\n"


def _html(lines: list[str], program: str) -> str:
    pieces, depth = ["<html><head><style>p.MsoNormal {margin: 0}</style></head><body>"], 0
    for line in [*lines, ""]:
        text = line.lstrip(">")
        change, depth = len(line) - len(text) - depth, len(line) - len(text)
        pieces.append('<blockquote class="gmail_quote">' * change + "</blockquote>" * -change)
        text = escape(text.strip())
        if program == "outlook":
            text = re.sub(r"^(\w+\xa0?:) ", r"<b>\1</b> ", text)
            pieces.append(f"<p class=MsoNormal>{text or '&nbsp;'}<o:p></o:p></p>\n")
        else:
            pieces.append(f"<div>{text or '<br>'}</div>")
    return "".join([*pieces, "</body></html>"])


def _message(mail: Mail, ids: list[str]) -> EmailMessage:
    message = EmailMessage(policy.SMTP)
    for name, people in (("From", [mail.sender]), ("To", mail.to), ("Cc", mail.cc)):
        if people:
            message[name] = ", ".join(person.shown(inverted=mail.program == "outlook") for person in people)
    message["Subject"], message["Date"], message["Message-ID"] = (
        mail.subject,
        format_datetime(mail.date),
        ids[-1],
    )
    if len(ids) > 1 and mail.program != "webmail":
        message["In-Reply-To"], message["References"] = ids[-2], " ".join(ids[:-1])
    charset = "windows-1252" if mail.program in ("outlook", "webmail") else "utf-8"
    lines = [line if charset == "utf-8" else line.replace("\u202f", " ") for line in mail.lines]
    if mail.html:
        message.set_content(_html(lines, mail.program), "html", charset, "quoted-printable")
    elif mail.program == "thunderbird":
        message.set_content(_wrapped(lines, flowed=True), cte="8bit", params={"format": "flowed"})
    elif mail.program == "gmail":
        message.set_content(_wrapped(lines, flowed=False), cte="base64")
        message.add_alternative(_html(lines, mail.program), "html", cte="base64")
    else:
        message.set_content("\n".join(lines), "plain", charset, "quoted-printable")
    return message


def saved(thread: Thread) -> list[bytes]:
    """The `.eml` files, in the order of sending."""
    files, ids, old, previous = [], [], None, None
    for number, mail in enumerate(thread.mails):
        forwards = bool(mail.manners & {"forward", "attached"})
        marks = (
            ("RE", "TR" if thread.language == "fr" else "FW") if mail.program == "outlook" else ("Re", "Fwd")
        )
        mail.subject = f"{marks[forwards]}: {thread.subject}" if old else thread.subject
        mail.lines = _composed(mail, old, thread.language)
        ids.append(f"<{number}.{len(thread.subject)}.{mail.sender.address}>")
        message = _message(mail, ids)
        if "attached" in mail.manners:
            message.add_attachment(previous)
        if "absent" not in mail.manners:
            files.append(message.as_bytes())
        old, previous = mail, message
    return files
