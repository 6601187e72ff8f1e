"""A rewritten text, and the way back to the original."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import NamedTuple, Self

from cistell.document import Span


class Replacement(NamedTuple):
    """One pronoun's new text. `start` and `end` are offsets in the original."""

    start: int
    end: int
    text: str
    entity: int
    confidence: float  # that the pronoun and the name are one entity
    source: Span  # the mention that gave the name


class Rewritten(str):
    """The new text, as a string that also knows its `original` and its `replacements`."""

    original: str
    replacements: tuple[Replacement, ...]
    spans: tuple[Span, ...]  # where each replacement stands in the new text

    def __new__(cls, original: str, replacements: Iterable[Replacement] = ()) -> Self:
        ordered = tuple(sorted(replacements))
        pieces, spans, done, length = [], [], 0, 0
        for replacement in ordered:
            pieces += [original[done : replacement.start], replacement.text]
            start = length + replacement.start - done
            done, length = replacement.end, start + len(replacement.text)
            spans.append((start, length))
        self = super().__new__(cls, "".join([*pieces, original[done:]]))
        self.original, self.replacements, self.spans = original, ordered, tuple(spans)
        return self

    def __getnewargs__(self) -> tuple[str, tuple[Replacement, ...]]:  # type: ignore[override]
        return self.original, self.replacements

    def original_offset(self, offset: int) -> int:
        """Where a character of this text stood. Every character of a name leads to the start of its pronoun."""
        self._check(offset, offset)
        i = bisect_right(self.spans, offset, key=lambda span: span[0]) - 1
        if i < 0:
            return offset
        replacement, (_, end) = self.replacements[i], self.spans[i]
        return replacement.start if offset < end else replacement.end + offset - end

    def original_span(self, start: int, end: int) -> Span:
        """The stretch of the original that became `self[start:end]`. Part of a name gives the whole pronoun."""
        self._check(start, end)
        i = bisect_left(self.spans, end, key=lambda span: span[0]) - 1
        first = self.original_offset(start)
        if start == end or i < 0:
            return first, first + end - start
        return first, self.replacements[i].end + max(end - self.spans[i][1], 0)

    def _check(self, start: int, end: int) -> None:
        if not 0 <= start <= end <= len(self):
            raise IndexError(f"{start} to {end} is no range in a text of {len(self)} characters.")
