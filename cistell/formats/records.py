"""Files of JSON objects, one a line, and checks on their fields."""

import json
import re
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import replace
from typing import Any

from cistell.document import Document
from cistell.formats.source import Malformed, Source

Record = dict[str, Any]
EXTENSIONS = (".json", ".jsonl", ".jsonlines", ".ndjson")
MAX_NESTING = 100

_NAMES = {str: "a string", int: "a whole number", float: "a number", list: "a list", dict: "an object"}
_SPACE = re.compile(r"\s*")
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029]")
_BULK = ("entities", "sentences", "speakers", "clusters")  # long, so left to the faster encoder
_dumps = json.JSONEncoder(ensure_ascii=False).encode


def first_record(head: str) -> Record:
    """The first object, where the first line holds it."""
    try:
        value = json.JSONDecoder().raw_decode(head)[0] if head[:1] in "{[" else None
    except (ValueError, RecursionError):
        return {}
    first = value[0] if isinstance(value, list) and value else value
    return first if isinstance(first, dict) else {}


class _Spelt(float):
    """A number that a float would write back otherwise: 1.10, 1e400, or one with thirty digits."""

    text: str


def _number(text: str) -> float:
    if repr(number := float(text)) == text:
        return number
    spelt = _Spelt(text)
    spelt.text = text
    return spelt


DECODER = json.JSONDecoder(parse_float=_number)


def read_records(source: Source, convert: Callable[[Record, str], Document]) -> Iterator[Document]:
    """Convert each object. The second argument of `convert` is the id of a record that has none."""
    position = 0
    for line, value in _values(source):
        for index, record in enumerate(value if isinstance(value, list) else [value], 1):
            try:
                document = convert(
                    expect(record, dict, "each record"), source.unnamed(position + source.rejected + 1)
                )
            except Malformed as fault:
                place = f"record {index}: " if isinstance(value, list) else ""
                if isinstance(record, dict) and "id" in record:
                    place += f"id {repr(record['id'])[:80]}: "
                source.reject(source.error(line, f"{place}{fault}"))
            else:
                position += 1
                yield replace(document, source=source.name)


def _values(source: Source) -> Iterator[tuple[int, Any]]:
    """Values and their lines. A file that starts with a lone bracket is indented, and is read whole."""
    is_indented = source.head.partition("\n")[0].strip() in ("[", "{", "[{")
    for line, text in [(1, source.text())] if is_indented else source.lines():
        start, end = 0, 0
        while (found := _SPACE.match(text, end)) and found.end() < len(text):
            line, start = line + text.count("\n", start, found.end()), found.end()
            try:
                value, end = DECODER.raw_decode(text, start)
            except json.JSONDecodeError as error:
                line += text.rstrip().count("\n", start, error.pos)
                problem = f"not JSON at column {error.colno} ({error.msg}). Write one whole object a line."
            except (RecursionError, ValueError):
                problem = "the JSON is nested too deeply, or has too long a number."
            else:
                yield line, value
                continue
            source.reject(source.error(line, problem))
            break


def other_fields(record: Record, used: Container[str]) -> Record:
    """The fields that pass through, among them an id that is not a string."""
    others = {key: value for key, value in record.items() if key not in used}
    if isinstance(others.get("id"), str | None):
        others.pop("id", None)
    level: list[Any] = [others]
    for _ in range(MAX_NESTING + 1):
        values = (value for each in level for value in (each.values() if isinstance(each, dict) else each))
        if not (level := [value for value in values if isinstance(value, dict | list)]):
            return others
    raise Malformed(f"a field is nested more than {MAX_NESTING} deep. Flatten it, or leave it out.")


def expect(value: Any, kind: type, what: str) -> Any:
    if type(value) is kind or (kind is float and type(value) in (int, _Spelt)):
        return value
    raise Malformed(f"{what} must be {_NAMES[kind]}, not {repr(value)[:40]}.")


def required(record: Record, key: str, kind: type) -> Any:
    if key not in record:
        raise Malformed(f'"{key}" is missing; the keys here are {list(record)[:12]}. Add it, or use --from.')
    return expect(record[key], kind, f'"{key}"')


def optional(record: Record, key: str, kind: type, default: Any = None) -> Any:
    return default if record.get(key) is None else expect(record[key], kind, f'"{key}"')


def identifier(record: Record, key: str, default: str) -> str:
    value = record.get(key)
    return default if value is None else value if isinstance(value, str) else as_read(value)


def pair(value: Any, what: str) -> tuple[int, int]:
    if type(value) is not list or len(value) != 2 or any(type(number) is not int for number in value):
        raise Malformed(f"{what} must be two whole numbers, [start, end], not {repr(value)[:40]}.")
    return value[0], value[1]


def as_read(value: Any) -> str:
    """JSON in which numbers keep the spelling that they were read with."""
    if isinstance(value, dict):
        return _object((str(key), as_read(each)) for key, each in value.items())
    if isinstance(value, list):
        return f"[{', '.join(map(as_read, value))}]"
    return value.text if isinstance(value, _Spelt) else _dumps(value)


def _object(members: Iterable[tuple[str, str]]) -> str:
    return "{" + ", ".join(f"{_dumps(key)}: {value}" for key, value in members) + "}"


def to_line(record: Record) -> str:
    """One line for any splitter of lines, and nothing that a terminal would obey."""
    line = _object((key, _dumps(value) if key in _BULK else as_read(value)) for key, value in record.items())
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", line) + "\n"
