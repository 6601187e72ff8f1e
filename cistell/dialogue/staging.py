"""Baskets for a conversation: its messages are known, and everyone that a header or a signature names is a mention."""

from dataclasses import replace

import numpy as np

from cistell.analysis import Analyser
from cistell.analysis.given import including
from cistell.attributes import EntityType, Kind, Number
from cistell.baskets import Baskets, Flags
from cistell.dialogue.scene import Scene, scene_of
from cistell.document import Document, Sentence, Span
from cistell.formats.mail.habits import pattern
from cistell.inputs import words_of
from cistell.words import Words


def staged(baskets: Baskets, analyser: Analyser, scheme: str, *, raw: bool, given_mentions: bool) -> Baskets:
    """The baskets themselves if the text is no conversation. Only a `raw` text's sentences are changed."""
    scene = baskets.derived(scene_of)
    if scene is None:
        return baskets
    document = replace(baskets.words.document, messages=scene.messages)
    if raw:
        document = _in_turns(document, baskets.words, scene)
    baskets = replace(baskets, words=Words(document, baskets.words.language))
    # A corpus that names its speakers outside the text leaves nothing to add.
    if given_mentions or all(message.start == message.body for message in scene.messages):
        return baskets
    tokens = baskets.words.tokens
    named = {words: span for span in scene.named if (words := words_of(tokens, span))}
    if raw:
        baskets = _kept(baskets, ~_strays(baskets, scene) | _among(baskets, named))
    baskets = including(baskets, list(named.values()), analyser, scheme)
    return _as_people(baskets, _among(baskets, named))


def _in_turns(document: Document, words: Words, scene: Scene) -> Document:
    """No sentence runs from one message into the next, and each has its speaker, as in a corpus."""
    starts = np.array(words.tokens.starts)
    edges = np.searchsorted(starts, [(message.start, message.end) for message in scene.messages])
    opening = {sentence.first: sentence.opens_paragraph for sentence in document.sentences}
    firsts = sorted({*opening, *edges.ravel().tolist()} - {len(starts)})
    sentences = []
    for first, stop in zip(firsts, [*firsts[1:], len(starts)], strict=False):
        at = scene.message_at(int(starts[first]))
        voices = () if at is None else (scene.senders[at], scene.hearer_at(at, int(starts[first])).person)
        speaker, addressee = (*map(scene.name, voices), None, None)[:2]
        sentences.append(Sentence(first, stop, None, speaker, addressee, opening.get(first, False)))
    return replace(document, sentences=sentences)


def _strays(b: Baskets, scene: Scene) -> Flags:
    """What the analyser made of a header's labels and dates, and whatever runs from one message into another."""
    tokens, zone = b.words.tokens, np.zeros(len(b.words), dtype=np.int64)
    starts = np.array(tokens.starts)
    for number, message in enumerate(scene.messages, 1):
        first, body, stop = starts.searchsorted(message[:3])
        zone[first:body], zone[body:stop] = -1, number
        if subject := pattern(r"(?m)^\W*<<subject>>\W*:(.*)").search(scene.text, message.start, message.body):
            zone[slice(*starts.searchsorted(subject.span(1)))] = -1 - number
    return (zone[b.head] == -1) | (zone[b.first] != zone[b.stop - 1])


def _among(b: Baskets, ranges: dict[Span, Span]) -> Flags:
    held = [edges in ranges for edges in zip(b.first.tolist(), b.stop.tolist(), strict=True)]
    return np.array(held, dtype=bool) & (b.kind != Kind.ZERO)


def _kept(b: Baskets, rows: Flags) -> Baskets:
    return replace(b, **{name: column[rows] for name, column in b.columns().items()})


def _as_people(b: Baskets, rows: Flags) -> Baskets:
    """An address or a pair of initials does not look like a person's name."""
    return replace(
        b,
        kind=np.where(rows, Kind.NAME, b.kind),
        number=np.where(rows, Number.SINGULAR, b.number),
        entity_type=np.where(rows, EntityType.PERSON, b.entity_type),
    )
