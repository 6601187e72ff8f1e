"""Files of JSON objects, one a line, and checks on their fields."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from cistell.document import Document
from cistell.formats.source import Malformed, Source

Record = dict[str, Any]
EXTENSIONS = (".json", ".jsonl", ".jsonlines", ".ndjson")

_NAMES = {str: "a string", int: "a whole number", float: "a number", list: "a list", dict: "an object"}
_SPACE = re.compile(r"\s*")
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029]")


def first_record(head: str) -> Record:
    """The first object, where the first line holds it."""
    try:
        value = json.JSONDecoder().raw_decode(head)[0] if head[:1] in "{[" else None
    except (ValueError, RecursionError):
        return {}
    first = value[0] if isinstance(value, list) and value else value
    return first if isinstance(first, dict) else {}


def read_records(source: Source, convert: Callable[[Record, str], Document]) -> Iterator[Document]:
    """Convert each object. The second argument of `convert` is the id of a record that has none."""
    position = 0
    for line, value in _values(source):
        for record in value if isinstance(value, list) else [value]:
            position += 1
            try:
                document = convert(expect(record, dict, "each record"), source.unnamed(position))
            except Malformed as fault:
                place = f"record {position}: " if isinstance(value, list) else ""
                raise source.error(line, f"{place}{fault}") from None
            yield replace(document, source=source.name)


def _values(source: Source) -> Iterator[tuple[int, Any]]:
    """Values and their lines. A file that starts with a lone bracket is indented, and is read whole."""
    decoder = json.JSONDecoder()
    for line, text in [(1, source.text())] if source.head in ("[", "{", "[{") else source.lines():
        start, end = 0, 0
        while (found := _SPACE.match(text, end)) and found.end() < len(text):
            line, start = line + text.count("\n", start, found.end()), found.end()
            try:
                value, end = decoder.raw_decode(text, start)
            except json.JSONDecodeError as error:
                line += text.rstrip().count("\n", start, error.pos)
                problem = f"not JSON at column {error.colno} ({error.msg}). Write one whole object a line."
                raise source.error(line, problem) from None
            except (RecursionError, ValueError):
                raise source.error(line, "the JSON is nested too deeply, or has too long a number.") from None
            yield line, value


def expect(value: Any, kind: type, what: str) -> Any:
    if type(value) is kind or (kind is float and type(value) is int):
        return value
    raise Malformed(f"{what} must be {_NAMES[kind]}, not {repr(value)[:40]}.")


def required(record: Record, key: str, kind: type) -> Any:
    if key not in record:
        raise Malformed(f'"{key}" is missing; the keys here are {list(record)[:12]}. Add it, or use --from.')
    return expect(record[key], kind, f'"{key}"')


def optional(record: Record, key: str, kind: type, default: Any = None) -> Any:
    return default if record.get(key) is None else expect(record[key], kind, f'"{key}"')


def identifier(record: Record, key: str, default: str) -> str:
    return str(record[key]) if type(record.get(key)) in (int, float) else optional(record, key, str, default)


def pair(value: Any, what: str) -> tuple[int, int]:
    if type(value) is not list or len(value) != 2 or any(type(number) is not int for number in value):
        raise Malformed(f"{what} must be two whole numbers, [start, end], not {repr(value)[:40]}.")
    return value[0], value[1]


def to_line(record: Record) -> str:
    """One line for any splitter of lines, and nothing that a terminal would obey."""
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(record, ensure_ascii=False)) + "\n"
