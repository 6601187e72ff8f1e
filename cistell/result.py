"""What a resolver returns: a document, with the things that people do with one."""

import json
from collections.abc import Mapping
from dataclasses import fields
from functools import cached_property
from importlib import import_module
from typing import Any, Self

from cistell.document import Document, Entity, Span
from cistell.errors import CistellError

_ENTITIES_SHOWN = 4
_BLOCK = 64  # characters


class Result(Document):
    """A resolved document. It equals any `Document` with the same content."""

    @classmethod
    def of(cls, document: Document) -> Self:
        """The same document, such as one from `cistell.read`, with the methods of a result."""
        return cls(**{each.name: getattr(document, each.name) for each in fields(Document)})

    def entity_at(self, offset: int) -> Entity | None:
        """The entity of the shortest mention that holds the character at this offset, if any does."""
        if not 0 <= offset <= len(self.text):
            raise CistellError(f"Offset {offset} is outside the text. Give one from 0 to {len(self.text)}.")
        for (start, end), entity in self._blocks.get(offset // _BLOCK, ()):
            if start <= offset < end:
                return entity
        return None

    @cached_property
    def _blocks(self) -> dict[int, list[tuple[Span, Entity]]]:
        """The parts of the mentions that touch each block of the text, shortest mention first."""
        blocks: dict[int, list[tuple[Span, Entity]]] = {}
        mentions = [(mention, entity) for entity in self.entities for mention in entity.mentions]
        for mention, entity in sorted(mentions, key=lambda pair: len(pair[0].text)):
            for start, end in mention.parts:
                for block in range(start // _BLOCK, end // _BLOCK + 1):
                    blocks.setdefault(block, []).append(((start, end), entity))
        return blocks

    def rewrite(self, **options: Any) -> Any:
        """The text with names in place of pronouns: a `str` with a map back to the original offsets."""
        return import_module("cistell.rewriting").rewrite(self, **options)

    def to_dict(self) -> dict[str, Any]:
        """The text and the entities, as plain lists and dictionaries."""
        from cistell.formats import to_dict

        return to_dict(self)

    @classmethod
    def from_dict(cls, record: Mapping[str, Any]) -> Self:
        """The inverse of `to_dict`. The result has no tokens."""
        from cistell.formats import from_dict

        return cls.of(from_dict(dict(record) if isinstance(record, Mapping) else record))

    def to_json(self) -> str:
        """`to_dict` as one line of JSON."""
        from cistell.formats.records import to_line

        return to_line(self.to_dict()).removesuffix("\n")

    @classmethod
    def from_json(cls, line: str) -> Self:
        """The inverse of `to_json`; it also reads a line that `--to json` wrote."""
        try:
            record = json.loads(line.removeprefix("\ufeff"))
        except (ValueError, RecursionError) as error:
            raise CistellError(
                f"Not the JSON of one result ({error}). For a file, use cistell.read(path)."
            ) from None
        return cls.from_dict(record)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Document):
            return NotImplemented
        return all(getattr(self, f.name) == getattr(other, f.name) for f in fields(Document) if f.compare)

    def __repr__(self) -> str:
        largest = sorted(self.entities, key=lambda entity: -len(entity.mentions))[:_ENTITIES_SHOWN]
        shown = [f"{(e.name or e.mentions[0].text)[:30]!r} ×{len(e.mentions)}" for e in largest]
        if len(self.entities) > len(shown):
            shown.append(f"{len(self.entities) - len(shown):,} more")
        return f"<Result {self.id!r}, {len(self.text):,} characters: {', '.join(shown) or 'no entities'}>"

    def _repr_html_(self) -> str:
        return import_module("cistell.formats.html").fragment(self)
