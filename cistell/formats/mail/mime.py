"""From the bytes of one message to its headers and the text of its body."""

import re
from collections.abc import Iterator
from contextlib import suppress
from email import message_from_bytes
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message

from cistell.formats.catalogue import LeftOut
from cistell.formats.mail.dates import date_in, stamped
from cistell.formats.mail.letters import Letter
from cistell.formats.mail.markup import plain
from cistell.formats.mail.people import parties, party
from cistell.formats.source import Malformed, unix_lines

MAX_HEADER = 100_000

_ENCODED = re.compile(r"(?:=\?[^?\s]+\?[BbQq]\?[^?]*\?=(?:\s+(?==\?))?)+")
_ID = re.compile(r"<([^<>\s]+)>")
_NO_TEXT = re.compile("[\x00\ufeff\ufffc\ud800-\udfff]")


def letters(data: bytes, left_out: LeftOut) -> list[Letter]:
    """The message, and then those attached to it."""
    try:
        message = message_from_bytes(data)
        if not any(name in message for name in ("from", "to", "subject", "date", "content-type")):
            raise Malformed(
                "this is no e-mail: it has no From, To, Subject or Date header. "
                "Save the message with its headers, as .eml, or read it with --from text."
            )
        return list(_letters(message, left_out))
    except RecursionError:
        raise Malformed("the parts of this message are nested too deeply. Save its text by itself.") from None


def _letters(message: Message, left_out: LeftOut) -> Iterator[Letter]:
    headers: dict[str, list[str]] = {}
    for name, value in message.raw_items():
        headers.setdefault(name.lower(), []).append(value)

    def header(*names: str, quote: str = "") -> str:
        return _header(", ".join(value for name in names for value in headers.get(name, ())), quote)

    attached: list[Message] = []
    body = _body(message, attached, left_out)
    letter = Letter(
        party(header("from") or header("sender")),
        parties(header("to", quote='"')),
        parties(header("cc", "bcc", quote='"')),
        stamped(header("date")) or date_in(header("date", "sent"), None),
        header("subject"),
        header("message-id").strip("<>") or None,
        tuple(_ID.findall(header("references", "in-reply-to"))),
        _NO_TEXT.sub("", body),
    )
    yield letter
    for inner in attached:
        for enclosed in _letters(inner, left_out):
            enclosed.quoter, enclosed.forwarded = enclosed.quoter or letter, True
            yield enclosed


def _decoded(data: bytes, charset: str | None) -> str:
    """Programs mislabel both UTF-8 and Windows' code page as ASCII or Latin-1, as browsers know too."""
    if not data.isascii():
        with suppress(UnicodeError):
            return data.decode()
    if charset and charset.lower() not in ("us-ascii", "iso-8859-1"):
        with suppress(LookupError, ValueError):
            return data.decode(charset, "replace")
    return data.decode("cp1252", "replace")


def _header(raw: str, quote: str) -> str:
    """`quote` goes around encoded words, so that a comma among them does not part two addresses."""

    def words(found: re.Match[str]) -> str:
        with suppress(HeaderParseError):
            pieces = decode_header(found[0])
            text = "".join(p if isinstance(p, str) else _decoded(p, charset) for p, charset in pieces)
            return f"{quote}{text}{quote}" if "," in text and not text.startswith('"') else text
        return found[0]

    unfolded = " ".join(_decoded(raw[:MAX_HEADER].encode("utf-8", "surrogateescape"), None).split())
    return " ".join(_NO_TEXT.sub("", _ENCODED.sub(words, unfolded)).split())


def _body(part: Message, attached: list[Message], left_out: LeftOut) -> str:
    kind, payload = part.get_content_type(), part.get_payload()
    if isinstance(payload, list):
        inner = [each for each in payload if isinstance(each, Message)]
        if kind in ("message/rfc822", "message/global"):
            attached += inner
            return ""
        texts = (_body(each, attached, left_out) for each in inner)
        if kind == "multipart/alternative":
            # A part that only sends its reader to the HTML is far shorter than that.
            first, *others = [*texts, ""]
            return max([first, *others], key=lambda text: len(text.split()) * (3 if text is first else 1))
        return "\n".join(filter(None, texts))
    is_text = kind in ("text/plain", "text/html") or kind.startswith("multipart/")
    data = part.get_payload(decode=True)
    if not is_text or part.get_content_disposition() == "attachment" or not isinstance(data, bytes):
        left_out["attachments"] += 1
        return ""
    text = unix_lines(_decoded(data, part.get_content_charset()))
    if kind == "text/html":
        return plain(text)
    if str(part.get_param("format")).lower() == "flowed":
        return _unflowed(text, delete_space=str(part.get_param("delsp")).lower() == "yes")
    return text


def _unflowed(text: str, *, delete_space: bool) -> str:
    """RFC 3676: a line that ends in a space goes on in the next one of the same depth."""
    pieces, open_depth = [], -1
    for line in text.split("\n"):
        depth = len(line) - len(line.lstrip(">"))
        words = line[depth:].removeprefix(" ")
        flows = words.endswith(" ") and words != "-- " and not words.isspace()
        opening = "" if depth == open_depth and words else f"\n{'>' * depth}{' ' * bool(depth)}"
        pieces += [opening, words[:-1] if flows and delete_space else words]
        open_depth = depth if flows else -1
    return "".join(pieces)[1:]
