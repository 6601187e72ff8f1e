"""The data model: a text, its optional layers, and the entities in it.

Offsets count characters of `Document.text`. Every range, of characters or of tokens, excludes its end.
"""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

Span = tuple[int, int]

ROOT = -1
NO_HEAD = -2


class Multiword(NamedTuple):
    """One written token that holds several words, as Spanish `del` holds `de` and `el`."""

    first: int
    stop: int
    form: str
    misc: str = "_"


@dataclass(frozen=True, slots=True)
class Tokens:
    """The words of a document as columns. A column that the source lacks is None; a missing value is `_`.

    Empty nodes stand among the words, with `start == end`. The words of a multiword token divide its
    characters where they spell it (`John` + `'s`), and otherwise each covers the whole token.
    """

    forms: Sequence[str]
    starts: Sequence[int]
    ends: Sequence[int]
    lemmas: Sequence[str] | None = None
    upos: Sequence[str] | None = None
    xpos: Sequence[str] | None = None
    feats: Sequence[str] | None = None
    heads: Sequence[int] | None = None  # an index into these columns, ROOT or NO_HEAD
    deprels: Sequence[str] | None = None
    deps: Sequence[str] | None = None  # enhanced dependencies, as CoNLL-U writes them
    misc: Sequence[str] | None = None  # CoNLL-U's last column, less all coreference annotation
    empty: frozenset[int] = frozenset()
    multiwords: Sequence[Multiword] = ()

    def __len__(self) -> int:
        return len(self.forms)


class Sentence(NamedTuple):
    """A range of tokens."""

    first: int
    stop: int
    id: str | None = None
    speaker: str | None = None
    addressee: str | None = None
    opens_paragraph: bool = False
    comments: tuple[str, ...] = ()


class Mention(NamedTuple):
    """A stretch of text that refers, in one or more parts. A zero has `start == end`.

    `words` and `head_word` point into the document's tokens, where it has them. They say what offsets
    cannot: which empty node, or which word of a multiword token, is meant.
    """

    parts: tuple[Span, ...]
    text: str
    words: tuple[Span, ...] = ()
    head: Span | None = None
    head_word: int | None = None
    kind: str | None = None  # name, nominal, pronoun or zero
    confidence: float | None = None  # that the link which brought it into its entity is right
    attributes: tuple[tuple[str, str], ...] = ()

    @property
    def start(self) -> int:
        return self.parts[0][0]

    @property
    def end(self) -> int:
        return self.parts[-1][1]

    @property
    def is_zero(self) -> bool:
        return self.start == self.end

    @property
    def message(self) -> int | None:
        """Its place in `Document.messages`, if it stands in an e-mail or a turn."""
        return None

    def order(self) -> tuple[int, int, int, int]:
        """The sort key of mentions everywhere: earlier first, then longer first."""
        first, stop = (self.words[0][0], self.words[-1][1]) if self.words else (0, 0)
        return first, self.start, -stop, -self.end


class SentMention(Mention):
    """A mention that knows its message. That follows from its offsets, and plays no part in comparisons."""

    message: int | None = None

    @classmethod
    def of(cls, mention: Mention, message: int | None) -> "SentMention":
        sent = cls._make(mention)
        sent.message = message
        return sent

    def _replace(self, **changes: Any) -> "SentMention":
        return self.of(Mention._replace(self, **changes), self.message)


class Entity(NamedTuple):
    """Mentions of one thing, in order. In a result it is a grown basket, with its members' attributes."""

    id: int  # its position in `Document.entities`
    mentions: tuple[Mention, ...]
    name: str | None = None
    type: str | None = None
    gender: str | None = None
    number: str | None = None
    hypernyms: tuple[str, ...] = ()
    label: str | None = None  # what the source file calls it


GATHERED = ("heads", "modifiers", "synonyms")


class GrownEntity(Entity):
    """An entity with the words that its basket has gathered. They play no part in comparisons."""

    heads: tuple[str, ...] = ()  # of its names and nouns, as first written
    modifiers: tuple[str, ...] = ()  # the content words beside those heads
    synonyms: tuple[str, ...] = ()  # WordNet's, for its nouns

    @classmethod
    def of(cls, entity: Entity, **words: tuple[str, ...]) -> "GrownEntity":
        grown = cls._make(entity)
        vars(grown).update(words)
        return grown

    def _replace(self, **changes: Any) -> "GrownEntity":
        return self.of(Entity._replace(self, **changes), **vars(self))


class Link(NamedTuple):
    """A relation other than identity, from the entity that depends on it to the one it points to."""

    type: str  # split (from a group to one member), bridge, predication, ...
    source: int
    target: int
    mention: int = 0  # the mention of `source` that carries it
    subtype: str | None = None


class End(NamedTuple):
    """A phrase at one end of a `Relation`."""

    start: int
    end: int
    text: str
    entity: int | None = None  # the one that has just this phrase as a mention


class Relation(NamedTuple):
    """A typed link that a resolver has found between two phrases, which need not be in any chain."""

    type: str  # apposition, predication or deixis
    source: End  # what describes, or points
    target: End


class Party(NamedTuple):
    """Who writes or speaks, or is written or spoken to."""

    name: str | None
    address: str | None = None

    def __str__(self) -> str:
        return (
            f"{self.name} <{self.address}>" if self.name and self.address else self.name or self.address or ""
        )


class Message(NamedTuple):
    """An e-mail or a turn in a dialogue. Its header or label runs from `start` to `body`."""

    start: int
    body: int
    end: int
    kind: str  # mail; quoted, for one that is known only from inside another; or turn
    sender: Party | None = None
    to: tuple[Party, ...] = ()
    cc: tuple[Party, ...] = ()
    date: str | None = None  # in ISO 8601
    subject: str | None = None
    id: str | None = None  # its Message-ID
    parent: int | None = None  # the place of the message that it answers

    @property
    def noun(self) -> str:
        return "turn" if self.kind == "turn" else "message"


@dataclass(frozen=True, slots=True)
class Document:
    """A text and what is known of it. Tokens and sentences come together or not at all."""

    text: str
    id: str = "doc"
    tokens: Tokens | None = None
    sentences: Sequence[Sentence] = ()
    entities: Sequence[Entity] = ()
    links: Sequence[Link] = ()
    meta: Mapping[str, str] = field(default_factory=dict)  # genre, title, ...
    source: str | None = field(default=None, compare=False)  # the file, for messages
    extra: Mapping[str, Any] = field(default_factory=dict, compare=False)  # a JSON record's other fields
    messages: Sequence[Message] = field(default=(), compare=False)  # in order, and not overlapping
    relations: Sequence[Relation] = field(default=(), compare=False)

    @property
    def mentions(self) -> list[Mention]:
        return sorted((m for entity in self.entities for m in entity.mentions), key=Mention.order)

    def mention(
        self,
        words: Sequence[Span],
        head_word: int | None = None,
        *,
        kind: str | None = None,
        confidence: float | None = None,
        attributes: tuple[tuple[str, str], ...] = (),
    ) -> Mention:
        """The mention that covers these ranges of tokens."""
        if self.tokens is None:
            raise ValueError(f"Document {self.id!r} has no tokens.")
        starts, ends = self.tokens.starts, self.tokens.ends
        parts = tuple([(starts[first], ends[stop - 1]) for first, stop in words])
        if self.tokens.empty:
            parts = tuple([_visible(self.tokens, first, stop) for first, stop in words])
        text = " ".join([self.text[start:end] for start, end in parts])
        head = None if head_word is None else (starts[head_word], ends[head_word])
        return Mention(parts, text, tuple(words), head, head_word, kind, confidence, attributes)


def in_messages(entities: Sequence[Entity], messages: Sequence[Message]) -> Sequence[Entity]:
    """The entities, with each mention told which message it starts in."""
    starts = [message.start for message in messages]

    def placed(mention: Mention) -> Mention:
        at = bisect_right(starts, mention.start) - 1
        return SentMention.of(mention, at) if at >= 0 and mention.start <= messages[at].end else mention

    return [e._replace(mentions=tuple(map(placed, e.mentions))) for e in entities] if messages else entities


def _visible(tokens: Tokens, first: int, stop: int) -> Span:
    # An empty node at the edge of a mention must not pull the neighbouring space into it.
    last = stop - 1
    while first < last and first in tokens.empty:
        first += 1
    while first < last and last in tokens.empty:
        last -= 1
    return tokens.starts[first], tokens.ends[last]
