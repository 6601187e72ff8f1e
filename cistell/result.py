"""What a resolver returns: a document, with the things that people do with one."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import fields
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any, Self

from cistell.document import Document, GrownEntity, Mention
from cistell.errors import CistellError

if TYPE_CHECKING:
    from cistell.rewriting import Rewritten

_ENTITIES_SHOWN = 4
_BLOCK = 64  # characters


class Result(Document):
    """A resolved document. It equals any `Document` with the same content."""

    entities: Sequence[GrownEntity]

    @classmethod
    def of(cls, document: Document) -> Self:
        """The same document, such as one from `cistell.read`, with the methods of a result."""
        values = {each.name: getattr(document, each.name) for each in fields(Document)}
        values["entities"] = [
            e if isinstance(e, GrownEntity) else GrownEntity.of(e) for e in document.entities
        ]
        return cls(**values)

    def entity_at(self, offset: int) -> GrownEntity | None:
        """The entity of the shortest mention that holds the character at this offset, if any does."""
        if not 0 <= offset <= len(self.text):
            raise CistellError(f"Offset {offset} is outside the text. Give one from 0 to {len(self.text)}.")
        return next((entity for _, entity in self.overlapping(offset, offset + 1)), None)

    def overlapping(self, start: int, end: int) -> list[tuple[Mention, GrownEntity]]:
        """The mentions that share a character with this range, shortest first, each with its entity."""
        blocks = range(max(start, 0) // _BLOCK, min(end, len(self.text)) // _BLOCK + 1)
        near = {place: pair for block in blocks for place, pair in self._blocks.get(block, {}).items()}
        found = [p for p in near.values() if any(max(a, start) < min(b, end) for a, b in p[0].parts)]
        return sorted(found, key=lambda pair: (len(pair[0].text), pair[0].start))

    @cached_property
    def _blocks(self) -> dict[int, dict[int, tuple[Mention, GrownEntity]]]:
        """The mentions, numbered, that touch each block of the text."""
        blocks: dict[int, dict[int, tuple[Mention, GrownEntity]]] = {}
        for place, pair in enumerate((m, entity) for entity in self.entities for m in entity.mentions):
            for block in range(pair[0].start // _BLOCK, pair[0].end // _BLOCK + 1):
                blocks.setdefault(block, {})[place] = pair
        return blocks

    def rewrite(self, **options: Any) -> "Rewritten":
        """The text with names in place of pronouns: a `str` with a map back to the original offsets."""
        from cistell.rewriting import rewrite

        return rewrite(self, **options)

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
