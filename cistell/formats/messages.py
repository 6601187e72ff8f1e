"""A document's e-mails or turns in Cistell's JSON."""

from typing import Any

from cistell.document import Message, Party
from cistell.formats.records import Record, expect, optional, required
from cistell.formats.source import Malformed


def message_to_dict(message: Message) -> Record:
    parties = {key: [party._asdict() for party in getattr(message, key)] for key in ("to", "cc")}
    return message._asdict() | {"sender": message.sender and message.sender._asdict(), **parties}


def messages_of(record: Record, text: str) -> list[Message]:
    messages: list[Message] = []
    for item in (expect(item, dict, "a message") for item in optional(record, "messages", list, [])):
        start, body, end = (required(item, key, int) for key in ("start", "body", "end"))
        if not (messages[-1].end if messages else 0) <= start <= body <= end <= len(text):
            raise Malformed(
                f"message {len(messages)} must lie in the text after the one before it, with start, body "
                "and end in that order. Mend the offsets."
            )
        sender = None if item.get("sender") is None else _party(item["sender"])
        to, cc = (tuple(map(_party, optional(item, key, list, []))) for key in ("to", "cc"))
        date, subject, id = (optional(item, key, str) for key in ("date", "subject", "id"))
        kind, parent = required(item, "kind", str), optional(item, "parent", int)
        messages.append(Message(start, body, end, kind, sender, to, cc, date, subject, id, parent))
    if any(not 0 <= (message.parent or 0) < len(messages) for message in messages):
        raise Malformed(
            f"the parent of a message must be the place of another, from 0 to {len(messages) - 1}."
        )
    return messages


def _party(value: Any) -> Party:
    record = expect(value, dict, "a sender or a recipient")
    return Party(optional(record, "name", str), optional(record, "address", str))
