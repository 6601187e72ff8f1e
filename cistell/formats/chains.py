"""From the mentions that a reader has found to a document's entities."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from cistell.document import Document, Entity, Mention, Span, Tokens
from cistell.formats.source import Malformed

MAX_DEPTH = 200

_new = tuple.__new__  # makes a named tuple from all its fields in half the time of its constructor


# What a file says of a mention: its entity's type, its head (counted from 0 among its words), its kind,
# confidence and attributes, and further fields of its Entity. Plain tuples unpack faster than named ones.
Fields = tuple[
    str | None, int | None, str | None, float | None, tuple[tuple[str, str], ...], Mapping[str, Any]
]
NO_FIELDS: Fields = None, None, None, None, (), {}

# A mention: its first word, minus its stop, its turn to open (so these sort as mentions do),
# and its label, words and fields.
Found = tuple[int, int, int, str, tuple[Span, ...], Fields]


def check_depth(covered: int, length: int) -> None:
    """Each mention holds its text, so unbounded nesting would take quadratic memory."""
    if covered > MAX_DEPTH * length:
        raise Malformed(f"mentions overlap more than {MAX_DEPTH} deep. Look for unclosed mentions.")


def check_closed(unclosed: Mapping[str, Sequence[tuple[Any, ...]]]) -> None:
    """`unclosed` has a stack for each label, whose items start with the word that opened them."""
    for label, stack in unclosed.items():
        if stack:
            raise Malformed(f"this mention of {label} is never closed. Add {label}) to its end.", stack[0][0])


def tokens_of(document: Document) -> Tokens:
    if document.tokens is None:
        raise ValueError(f"Document {document.id!r} has no tokens.")
    return document.tokens


def group(document: Document, found: list[Found]) -> list[Entity]:
    """The entities in order of their first mentions. A repeated span stays, in the file's order."""
    tokens = tokens_of(document)
    text, starts, ends, empty = document.text, tokens.starts, tokens.ends, tokens.empty
    check_depth(-sum([item[0] + item[1] for item in found]), len(tokens))
    found.sort()
    chains: dict[str, list[Mention]] = {}
    types: dict[str, str] = {}
    described: dict[str, Mapping[str, Any]] = {}
    for first, back, _, label, words, (etype, head, kind, confidence, attributes, more) in found:
        if etype and types.setdefault(label, etype) != etype:
            attributes += (("etype", etype),)
        if more:
            described[label] = more
        last = -back - 1
        if len(words) == 1 and head is not None and first + head <= last and last not in empty:
            # Nearly every mention is of this sort, and the general path takes three times as long.
            span = start, end = starts[first], ends[last]
            word = first + head
            at = span if first == last else (starts[word], ends[word])
            mention = _new(Mention, ((span,), text[start:end], words, at, word, kind, confidence, attributes))
        else:
            head_word = None if head is None else _word_at(words, head, label)
            mention = document.mention(
                words, head_word, kind=kind, confidence=confidence, attributes=attributes
            )
        if label in chains:
            chains[label].append(mention)
        else:
            chains[label] = [mention]
    entities = [
        _new(Entity, (id, tuple(mentions), None, types.get(label), None, None, (), label))
        for id, (label, mentions) in enumerate(chains.items())
    ]
    return [e._replace(**described.get(str(e.label), {})) for e in entities] if described else entities


def from_chains(document: Document, chains: Iterable[Sequence[Span]]) -> list[Entity]:
    """Entities in the given order, from ranges of tokens."""
    length = len(tokens_of(document))
    filled = [chain for chain in chains if chain]
    spans = [span for chain in filled for span in chain]
    for first, stop in spans:
        if not 0 <= first < stop <= length:
            raise Malformed(
                f"a mention runs from word {first} to word {stop - 1}, but the words are 0 to {length - 1}. "
                "Count words from 0 through the whole document."
            )
    check_depth(sum(stop - first for first, stop in spans), length)
    return [
        Entity(id, tuple(sorted((document.mention([span]) for span in chain), key=Mention.order)))
        for id, chain in enumerate(filled)
    ]


def _word_at(words: Sequence[Span], position: int, label: str) -> int:
    rest = position
    for first, stop in words:
        if rest < stop - first:
            return first + rest
        rest -= stop - first
    raise Malformed(
        f"the head of this mention of {label} is word {position + 1}, but it has {position - rest} words. "
        "Count the head from the mention's first word.",
        words[0][0],
    )
