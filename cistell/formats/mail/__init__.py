"""E-mail: `.eml` files and mbox. A thread is one document, in date order and without quoted copies."""

import codecs
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from cistell.document import Document, Message, Party
from cistell.errors import CistellError
from cistell.formats.catalogue import Format, LeftOut, report
from cistell.formats.mail import mime
from cistell.formats.mail.habits import topic
from cistell.formats.mail.letters import Letter
from cistell.formats.mail.people import natural
from cistell.formats.mail.threads import Thread, threads
from cistell.formats.source import MAX_BYTES, Malformed, OnError, Source, opened

# Not every program escapes a `From ` that opens a line of the body, so a header must follow.
_POSTMARK = re.compile(rb"^From (?:[^\n]*\d:\d\d[^\n]*|-?[ \r]*)\n(?=[!-9;-~]+:)", re.MULTILINE)
_OPENS_MBOX = re.compile(r"From \S+ +\w{3},? \w{3} +\d\d? \d\d:\d\d")
_OPENS_MAIL = re.compile(
    r"(?i:return-path|received|delivered-to|mime-version|message-id|x-mozilla-status|dkim-signature):"
    r"|From: .*\S@\S|Date: \w{3}, \d.* [+-]\d{4}"
)


def letters_in(source: Source) -> Iterator[Letter]:
    """The messages of a file of either format. One that cannot be read is rejected."""
    data = bytearray()
    for block in source.blocks(1 << 20):
        data += block
        if len(data) > MAX_BYTES:
            raise source.error(None, f"more than {MAX_BYTES >> 20} MiB of mail. Split it into several files.")
    if b"\0" in data[:8] or data.startswith(b"\xd0\xcf\x11\xe0"):
        raise source.error(
            1, "this is a binary or UTF-16 file. Save the message as .eml, not .msg, or use --encoding utf-16"
        )
    mail = bytes(data).removeprefix(codecs.BOM_UTF8)
    del data
    mail = mail if b"\n" in mail else mail.replace(b"\r", b"\n")
    first = len(mail) - len(mail.lstrip())
    postmarks = list(_POSTMARK.finditer(mail)) if _POSTMARK.match(mail, first) else []
    starts = [found.end() for found in postmarks] or [first]
    for start, end in zip(starts, [*(found.start() for found in postmarks[1:]), len(mail)], strict=True):
        message = re.sub(rb"\n>(>*From )", rb"\n\1", mail[start:end]) if postmarks else mail[start:end]
        try:
            yield from mime.letters(message, source.left_out) if message else ()
        except Malformed as fault:
            source.reject(source.error(mail.count(b"\n", 0, start) + 1, str(fault)))


def read(source: Source) -> Iterator[Document]:
    return _documents(dict.fromkeys(letters_in(source), source), source.left_out)


def read_together(
    paths: Collection[Path], encoding: str | None, on_error: OnError | None
) -> Iterator[Document]:
    """The threads of several files, whichever of them hold their messages."""
    saved: dict[Letter, Source] = {}
    left_out: LeftOut = Counter()
    for path in paths:
        try:
            with opened(path, encoding, on_error) as source:
                letters = dict.fromkeys(letters_in(source), source)
        except CistellError as error:
            if on_error is None:
                raise
            on_error(error)
            continue
        saved |= letters
        left_out.update(source.left_out, **{"empty files": not (letters or source.rejected)})
    yield from _documents(saved, left_out)
    report(left_out, f"Reading {len(paths):,} files of mail")


def _documents(saved: Mapping[Letter, Source], left_out: LeftOut) -> Iterator[Document]:
    """A thread is named after the file of its first message."""
    counts: Counter[Source] = Counter()
    for letters in threads(list(saved)):
        source = saved[letters[0]]
        counts[source] += 1
        yield _document(letters, source.unnamed(counts[source]), source.name, left_out)


def _document(letters: Sequence[Letter], id: str, source: str, left_out: LeftOut) -> Document:
    """The text of a thread: each message under a short header, which has the subject only where that is new."""
    thread = Thread(letters, left_out)
    places = {letter: place for place, letter in enumerate(thread.letters)}

    def shown(party: Party) -> Party:
        known = thread.cast.people[thread.cast.add(party)]
        return Party(known.name and natural(known.name), party.address or known.address)

    pieces: list[str] = []
    messages: list[Message] = []
    topics = {""}
    for letter in thread.letters:
        sender, subject = letter.sender and shown(letter.sender), topic(letter.subject).casefold()
        to, cc = tuple(map(shown, letter.to)), tuple(map(shown, letter.cc))
        fields = {
            "From": str(sender or "(unknown)"),
            "To": ", ".join(map(str, to)),
            "Cc": ", ".join(map(str, cc)),
            "Date": letter.date and f"{letter.date:%Y-%m-%d %H:%M %z}".rstrip(),
            "Subject": subject not in topics and letter.subject,
        }
        topics.add(subject)
        header = "".join(f"{name}: {value}\n" for name, value in fields.items() if value) + "\n"
        body = re.sub(r"\n{3,}", "\n\n", "\n".join(line.text for line in letter.lines).strip())
        start = messages[-1].end + 2 if messages else 0
        pieces.append(header + body)
        messages.append(
            Message(
                start,
                start + len(header),
                start + len(pieces[-1]),
                "quoted" if letter.quoter else "mail",
                sender,
                to,
                cc,
                letter.date.isoformat() if letter.date else None,
                letter.subject or None,
                letter.id,
                places.get(letter.parent) if letter.parent else None,
            )
        )
    meta = {"title": title} if (title := topic(messages[0].subject or "")) else {}
    return Document("\n\n".join(pieces) + "\n", id, meta=meta, source=source, messages=messages)


FORMATS = (
    Format(
        "eml",
        (".eml",),
        "an e-mail, with those that it quotes",
        read,
        None,
        lambda head: bool(_OPENS_MAIL.match(head)),
    ),
    Format(
        "mbox",
        (".mbox", ".mbx"),
        "a mailbox; each thread is a document",
        read,
        None,
        lambda head: bool(_OPENS_MBOX.match(head)),
    ),
)
