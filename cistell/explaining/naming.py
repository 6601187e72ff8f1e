"""From the way a user names a mention to its basket."""

import re

import numpy as np

from cistell.attributes import Kind
from cistell.baskets import Baskets
from cistell.document import Mention, Span
from cistell.errors import CistellError
from cistell.explaining.wording import quoted
from cistell.formats.marks import ZERO
from cistell.words import Ints

Name = str | tuple[str, int] | Span | Mention


def locate(text: str, name: Name) -> Span:
    match name:
        case Mention():
            return locate(text, (name.start, name.end))
        case str():
            return _occurrence(text, name, 1)
        case (str(words), int(number)):
            return _occurrence(text, words, number)
        case (int(start), int(end)) if 0 <= start <= end <= len(text):
            return start, end
        case (int(start), int(end)):
            raise CistellError(f"{start}-{end} is no span of this text, which has {len(text):,} characters.")
    raise CistellError(f'Name a mention as "she", ("she", 2) or (start, end), not {name!r}.')


def _occurrence(text: str, words: str, number: int) -> Span:
    """Whole words, with any spacing and either apostrophe. Case is ignored if nothing matches with it."""
    if not words.strip():
        raise CistellError("A mention's name is empty. Give its words, or its offsets.")
    pattern = re.sub("['\u2019]", "['\u2019]", r"\s+".join(map(re.escape, words.split())))
    pattern = rf"(?<!\w){pattern}(?!\w)"
    found = list(re.finditer(pattern, text)) or list(re.finditer(pattern, text, re.IGNORECASE))
    if not found:
        raise CistellError(f"The text does not contain {quoted(words)} as whole words. Check the spelling.")
    if not 1 <= number <= len(found):
        raise CistellError(
            f"There is no occurrence {number} of {quoted(words)}: the text has {len(found):,}, "
            "counted from 1 and with this letter case."
        )
    return found[number - 1].span()


def words_of(b: Baskets, row: int) -> str:
    """A mention's text; for a zero, a sign and its verb."""
    mention = b.mention(row)
    return (
        f"{ZERO} {b.words.tokens.forms[b.head[row]]}".removesuffix(" _") if mention.is_zero else mention.text
    )


def _characters(b: Baskets, first: Ints, stop: Ints) -> tuple[Ints, Ints]:
    return np.asarray(b.words.tokens.starts)[first], np.asarray(b.words.tokens.ends)[stop - 1]


def basket_at(b: Baskets, span: Span) -> int | None:
    """The mention with this span; or else the most like it, of those whose head or name it touches.

    A zero is named by its verb, or by its own empty span.
    """
    if not len(b):
        return None
    if span[0] == span[1]:
        zeros = np.flatnonzero(b.kind == Kind.ZERO).tolist()
        return next((row for row in zeros if b.mention(row).start == span[0]), None)
    start, end = _characters(b, b.first, b.stop)
    own = (np.where(b.is_name, *edges) for edges in zip(b.core, (b.head, b.head + 1), strict=True))
    low, high = _characters(b, *own)
    exact = (start == span[0]) & (end == span[1])
    shared = np.minimum(end, span[1]) - np.maximum(start, span[0])
    likeness = shared / np.maximum(np.maximum(end, span[1]) - np.minimum(start, span[0]), 1)
    # A span much wider than a mention, such as a clause, does not name it.
    touched = (low < span[1]) & (high > span[0]) & (2 * shared >= span[1] - span[0])
    fit = np.where(exact, 2, likeness * touched)
    return int(fit.argmax()) if fit.max() > 0 else None


def missing(b: Baskets, span: Span) -> str:
    """Say that a span is no mention, and name the shortest one that overlaps it."""
    words = quoted(b.words.document.text[span[0] : span[1]])
    reason = f"{words} ({span[0]}-{span[1]}) was not found as a mention, so no link was considered."
    if len(b):
        start, end = _characters(b, b.first, b.stop)
        for row in sorted(np.flatnonzero((start < span[1]) & (end > span[0])), key=(end - start).take)[:1]:
            reason += f" It overlaps the mention {quoted(words_of(b, int(row)))} ({start[row]}-{end[row]})."
    return reason
