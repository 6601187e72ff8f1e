"""CorefUD's `Entity=`, `Bridge=` and `SplitAnte=` attributes, read.

`(e1-person-2-key:value` opens a mention, `e1)` closes the latest open one of that entity, and `(e1-…)` is
one word. The parts of a discontinuous mention are `e1[1/2]` and `e1[2/2]`. `# global.Entity` names the
fields. Brackets are taken from left to right, so any order that can be understood is accepted.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

from cistell.document import Entity, Link, Span
from cistell.formats.catalogue import LeftOut
from cistell.formats.chains import Fields, Found, check_closed
from cistell.formats.source import Malformed
from cistell.formats.spacing import NO_SPACE

STANDARD_FIELDS = "eid-etype-head-other"
LINK_TYPES = {"Bridge": "bridge", "SplitAnte": "split"}
DESCRIPTIONS = ("name", "gender", "number", "hypernyms")
KINDS = ("name", "nominal", "pronoun", "zero")

_BRACKET = re.compile(r"(\(?)([^()\n-]+)([^()\n]*)(\)?)(\n?)|[()\n-]")
_PART = re.compile(r"(.+)\[(\d{1,6})/(\d{1,6})\]")
_NUMBER = re.compile(r"\d+(\.\d+)?(e-\d+)?")

Marks = list[tuple[int, str, str]]  # a word, a type of link, and the attribute's value


class Layout(dict[str, Fields]):
    """The meaning of what follows the id in an opening bracket. Few of these strings are distinct."""

    def __init__(self, declaration: str) -> None:
        super().__init__()
        self.declaration = declaration
        first, *self.names = declaration.split("-")
        if first.lower() not in ("eid", "grp"):
            raise Malformed(f"global.Entity is {declaration!r}. Its first field must be eid or GRP.")

    def __missing__(self, tail: str) -> Fields:
        values = dict(zip(self.names, tail[1:].split("-", len(self.names) - 1), strict=False))
        etype = values.pop("etype", None) or values.pop("entity", None)
        head, other = values.pop("head", ""), values.pop("other", "")
        if head and not (head.isdecimal() and len(head) < 10 and int(head) > 0):
            raise Malformed(
                f"the head {head!r} is not a word's position. Check the fields against {self.declaration}."
            )
        if values:
            other = ",".join([f"{k}:{v.replace(',', '%2C')}" for k, v in values.items() if v] + [other])
        fields = unquote(etype) if etype else None, int(head) - 1 if head else None, *_other(other)
        self[tail] = fields
        return fields


@lru_cache(maxsize=1024)
def _other(value: str) -> tuple[str | None, float | None, tuple[tuple[str, str], ...], dict[str, Any]]:
    """The rest of `Fields`, from `key:value,key:value`. Some keys hold a resolver's result."""
    kind, confidence, attributes = None, None, []
    entity: dict[str, Any] = {}
    for item in filter(None, value.split(",")):
        key, text = map(unquote, item.partition(":")[::2])
        if key == "kind" and text in KINDS:
            kind = text
        elif key == "confidence" and _NUMBER.fullmatch(text):
            confidence = float(text)
        elif key.startswith("entity.") and (name := key.removeprefix("entity.")) in DESCRIPTIONS:
            entity[name] = tuple(text.split(";")) if name == "hypernyms" else text
        else:
            attributes.append((key, text))
    return kind, confidence, tuple(attributes), entity


def take_annotation(misc: list[str], noted: Sequence[int]) -> tuple[list[int], list[str], Marks]:
    """Strip coreference from the column. Return the words with `Entity=`, its values, and the links."""
    words, values, marks = [], [], []
    for i in noted:
        cell = misc[i]
        first, _, others = cell.partition("|")
        if first[:7] == "Entity=" and len(first) > 8 and (not others or others == NO_SPACE):
            words.append(i)
            values.append(first[7:])
            misc[i] = NO_SPACE if others else "_"
            continue
        rest = []
        for item in cell.split("|"):
            key, _, value = item.partition("=")
            if key == "Entity" and value in ("", "_"):
                continue
            if key == "Entity":
                words.append(i)
                values.append(value)
            elif key in LINK_TYPES or (key == "Split" and "<" in value):
                marks.append((i, LINK_TYPES.get(key, "split"), value))
            else:
                rest.append(item)
        misc[i] = "|".join(rest) or "_"
    return words, values, marks


def find_mentions(words: Sequence[int], values: Sequence[str], layout: Layout) -> list[Found]:
    found: list[Found] = []
    parts: list[Found] = []
    unclosed: dict[str, list[tuple[int, int, Fields]]] = {}
    following = iter(words)
    word, turn = next(following, 0), 0
    try:
        for opens, label, tail, closes, is_last in _BRACKET.findall("\n".join(values)):
            if not opens:
                if not (closes and (stack := unclosed.get(label))):
                    raise Malformed(_bracket_problem(label if closes else ""))
                first, opening, fields = stack.pop()
            else:
                first, opening, fields = word, (turn := turn + 1), layout[tail]
            if closes:
                item = first, -word - 1, opening, label, ((first, word + 1),), fields
                (parts if label[-1] == "]" else found).append(item)
            else:
                unclosed.setdefault(label, []).append((first, opening, fields))
            if is_last:
                word = next(following, word)
    except Malformed as fault:
        raise Malformed(str(fault), word) from None
    check_closed(unclosed)
    return found + _join_parts(parts)


def _bracket_problem(closed: str) -> str:
    if closed:
        return f"{closed}) closes a mention that is not open. Open it, or remove the bracket."
    return "cannot read the brackets in Entity=. Write (e1-type-head to open a mention and e1) to close it."


def _join_parts(parts: list[Found]) -> list[Found]:
    found = []
    waiting: dict[tuple[str, int, int], list[tuple[int, list[Span]]]] = {}
    for first, back, opening, name, (span,), fields in sorted(parts, key=lambda part: part[2]):
        if not (match := _PART.fullmatch(name)):
            raise Malformed(f"cannot read the id {name!r}. Write a part of a mention as e1[1/2].", first)
        label, number, count = match[1], int(match[2]), int(match[3])
        spans: list[Span] = []
        if number != 1:
            stack = waiting.get((label, number, count))
            if not stack or stack[-1][1][-1][1] > first:
                raise Malformed(f"{name} does not follow the end of part {number - 1}. Add that part.", first)
            opening, spans = stack.pop()
        spans.append(span)
        if number == count:
            found.append((spans[0][0], back, opening, label, tuple(spans), fields))
        else:
            waiting.setdefault((label, number + 1, count), []).append((opening, spans))
    for (label, number, count), stack in waiting.items():
        if stack:
            raise Malformed(f"this mention lacks its part {label}[{number}/{count}].", stack[0][1][0][0])
    return found


def find_links(marks: Marks, entities: Sequence[Entity], left_out: LeftOut) -> list[Link]:
    """`Bridge=e1<e2:part` stands on the first word of a mention of e2, and points to e1."""
    if not marks:
        return []
    ids = {entity.label: entity.id for entity in entities}
    openings: dict[int, dict[int, int]] = {}
    links = []
    for word, type, value in marks:
        for item in value.split(","):
            pair, _, subtype = item.partition(":")
            target, _, source = pair.partition("<")
            if target not in ids or source not in ids:
                left_out["links to entities that the document does not have"] += 1
                continue
            id = ids[source]
            if id not in openings:
                openings[id] = {m.words[0][0]: i for i, m in reversed(list(enumerate(entities[id].mentions)))}
            links.append(Link(type, id, ids[target], openings[id].get(word, 0), unquote(subtype) or None))
    return sorted(links, key=lambda link: (link.source, link.mention, link.type))
