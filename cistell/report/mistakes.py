"""A response's mistakes, by kind. Mentions are paired as the scorer pairs them."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from cistell.document import Document
from cistell.scoring import Scores
from cistell.scoring.documents import has_words
from cistell.scoring.matching import twins
from cistell.scoring.places import Axis, EmptyNodes, Place

Position = tuple[int, int]  # an entity, and a mention among its own


class Kind(NamedTuple):
    name: str
    sign: str
    in_key: bool  # the side on which it is shown
    meaning: str


MISSING_ENTITY = Kind("Missing entity", "−", True, "The response has none of its mentions.")
EXTRA_ENTITY = Kind("Extra entity", "+", False, "The key has none of its mentions.")
MISSING_MENTION = Kind(
    "Missing mention", "−", True, "The response has others of its entity, but not this one."
)
EXTRA_MENTION = Kind("Extra mention", "+", False, "The key has others of its entity, but not this one.")
DIVIDED = Kind("Divided entity", "÷", True, "A part of a key's entity is cut off from its largest part.")
CONFLATED = Kind("Conflated entities", "×", False, "A part of a response's entity belongs to another.")
BOUNDARIES = Kind("Other boundaries", "~", False, "The mention is matched, but its span differs.")
KINDS = (DIVIDED, CONFLATED, MISSING_ENTITY, EXTRA_ENTITY, MISSING_MENTION, EXTRA_MENTION, BOUNDARIES)


class Mistake(NamedTuple):
    kind: Kind
    mentions: tuple[Position, ...]  # all of one entity


class Comparison(NamedTuple):
    twins: dict[Position, Position]  # from the key to the response
    mistakes: list[Mistake]


def compare(key: Document, response: Document, scores: Scores, *, by_characters: bool = False) -> Comparison:
    """`scores` says how mentions are matched, and whether singletons and zeros count."""
    by_characters = by_characters or not (has_words(key) and has_words(response))
    nodes: EmptyNodes = {}
    ours, theirs = (_places(Axis(doc, nodes, by_characters=by_characters), scores) for doc in (key, response))
    keys, responses = list(ours), list(theirs)
    found = twins(dict(enumerate(ours.values())), dict(enumerate(theirs.values())), scores.match)
    pairs = {keys[k]: responses[r] for k, r in found.items()}
    mistakes = [
        *_mistakes(keys, pairs, MISSING_ENTITY, MISSING_MENTION, DIVIDED),
        *_mistakes(responses, {r: k for k, r in pairs.items()}, EXTRA_ENTITY, EXTRA_MENTION, CONFLATED),
        *[Mistake(BOUNDARIES, (r,)) for k, r in sorted(pairs.items()) if ours[k].spans != theirs[r].spans],
    ]
    return Comparison(pairs, mistakes)


def _places(axis: Axis, scores: Scores) -> dict[Position, Place]:
    """The mentions that are scored, earlier and then shorter first."""
    found = []
    for entity in axis.doc.entities:
        placed = [
            ((m.start, m.end, m.words), (entity.id, i), axis.place(m)) for i, m in enumerate(entity.mentions)
        ]
        counted = [each for each in placed if not (each[2].is_zero and scores.zeros == "none")]
        if scores.singletons or len(counted) > 1:
            found += counted
    linear = scores.zeros == "linear"
    return {at: place._replace(parents=frozenset()) if linear else place for _, at, place in sorted(found)}


def _mistakes(
    mentions: list[Position], pairs: Mapping[Position, Position], whole: Kind, single: Kind, parted: Kind
) -> Iterator[Mistake]:
    """What one side has that the other lacks, or holds apart."""
    parts: dict[int, dict[int | None, list[Position]]] = {}
    for at in mentions:
        parts.setdefault(at[0], {}).setdefault(pairs[at][0] if at in pairs else None, []).append(at)
    for entity in parts.values():
        unmatched = entity.pop(None, [])
        if not entity:
            yield Mistake(whole, tuple(unmatched))
            continue
        yield from (Mistake(single, (at,)) for at in unmatched)
        yield from (
            Mistake(parted, tuple(part)) for part in sorted(entity.values(), key=len, reverse=True)[1:]
        )
