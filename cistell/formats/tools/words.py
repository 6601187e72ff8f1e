"""A document from a tool's words, among which stand the zeros."""

from collections.abc import Sequence
from typing import Any

from cistell.document import Document, Sentence, Tokens
from cistell.formats.spacing import NO_SPACE, guess_gaps, spell


def worded(sentences: Sequence[Sequence[str | None]], id: str, **layers: Any) -> Document:
    """None is an empty node. Spacing is guessed. `layers` are further columns of its `Tokens`."""
    forms: list[str | None] = []
    misc: list[str] = []
    ranges = []
    for words in filter(None, sentences):
        gaps = iter(guess_gaps([word for word in words if word is not None]))
        misc += ["_" if word is None or next(gaps) else NO_SPACE for word in words]
        ranges.append(Sentence(len(forms), len(forms) + len(words)))
        forms += words
    empty = frozenset(i for i, form in enumerate(forms) if form is None)
    written = [form or "_" for form in forms]
    text, starts, ends = spell(written, misc, ranges, empty, ())
    columns = {name: column for name, column in layers.items() if column and set(column) != {"_"}}
    return Document(text, id, Tokens(written, starts, ends, empty=empty, **columns), ranges)
