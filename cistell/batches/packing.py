"""A whole document as JSON, layers and all, to cross to another process or to wait on disk."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass, replace
from typing import Any

from cistell import document as model
from cistell.document import Document
from cistell.formats.records import DECODER, as_read

_PLAIN = frozenset({str, int, float, bool, type(None)})
_KINDS: dict[str, Any] = {
    **{name: kind for name, kind in vars(model).items() if getattr(kind, "__module__", "") == model.__name__},
    "tuple": lambda *items: items,
    "frozenset": lambda *items: frozenset(items),
    "dict": lambda *items: dict(items),
}


def pack(document: Document) -> str:
    """Equal documents give equal text."""
    values = [
        as_read(dict(document.extra)) if each.name == "extra" else getattr(document, each.name)
        for each in fields(Document)
    ]
    return json.dumps({"Document": _tagged(values)}, separators=(",", ":"))


def unpack(packed: str) -> Document:
    document = json.loads(packed, object_hook=_built)
    return replace(document, extra=DECODER.decode(document.extra))


def _tagged(value: Any) -> Any:
    """Whatever is not a plain value or a list becomes `{kind: [parts]}`."""
    if type(value) in _PLAIN:
        return value
    if isinstance(value, tuple):
        tagged = {type(value).__name__: _each(value)}
        attributes = getattr(value, "__dict__", None)  # as a grown entity has
        return {"with": [tagged, _tagged(attributes)]} if attributes else tagged
    if isinstance(value, frozenset):
        return {"frozenset": _each(sorted(value))}
    if isinstance(value, Mapping):
        return {"dict": _each(list(value.items()))}
    if is_dataclass(value):
        return {type(value).__name__: _each([getattr(value, each.name) for each in fields(value)])}
    if hasattr(value, "tolist"):  # NumPy's arrays and numbers
        return value.tolist()
    return value if isinstance(value, str | int | float) else _each(value)


def _each(values: Sequence[Any]) -> list[Any]:
    return [value if type(value) in _PLAIN else _tagged(value) for value in values]


def _built(tagged: dict[str, list[Any]]) -> Any:
    [(kind, parts)] = tagged.items()
    if kind == "with":
        vars(parts[0]).update(parts[1])
        return parts[0]
    return _KINDS[kind](*parts)
