"""Giving a document the layer that it lacks: a text for plain words, or words for a plain text."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from cistell.document import Document, Mention, Sentence, Span, Tokens
from cistell.formats.catalogue import LeftOut
from cistell.formats.chains import from_chains, tokens_of
from cistell.formats.spacing import guess_gaps, join

_TOKEN = re.compile(
    r"n['’]t\b|(?<=\w)['’](?:s|m|d|re|ve|ll)\b|\d+(?:[.,:]\d+)+|(?:Mrs?|Ms|Dr|Prof|St)\.|(?:[^\W\d]\.){2,}"
    r"|(?:(?!n['’]t\b)\w[\u0300-\u036f]*|(?<=\w)-(?=\w))+|\.{2,}|\S"
)
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")


def from_words(
    sentences: Iterable[Sequence[str]],
    *,
    id: str = "doc",
    chains: Iterable[Sequence[Span]] = (),
    speakers: Sequence[str | None] = (),
) -> Document:
    """A document from sentences of plain tokens, with guessed spacing.

    `chains` holds ranges of tokens, counted through the document, ends excluded. `speakers` has one name
    for each sentence.
    """
    forms: list[str] = []
    gaps: list[str] = []
    ranges = []
    for i, words in enumerate(sentences):
        if words:
            speaker = speakers[i] if speakers else None
            ranges.append(Sentence(len(forms), len(forms) + len(words), speaker=speaker))
            forms += words
            gaps += guess_gaps(words)
    text, starts, ends = join("", forms, [*gaps[:-1], ""] if gaps else [])
    document = Document(text, id, Tokens(forms, starts, ends), ranges)
    return replace(document, entities=from_chains(document, chains))


def with_tokens(document: Document, left_out: LeftOut | None = None) -> Document:
    """The document with tokens, and with mentions that point into them.

    A text without tokens is cut by simple rules and at the edges of its mentions, and gets an empty node
    for each zero. Tokens that are there stay, and a mention is widened to them. `left_out` counts changes.
    """
    if document.tokens is not None and all(m.words for e in document.entities for m in e.mentions):
        return document
    left_out = Counter() if left_out is None else left_out
    tokenised = document if document.tokens is not None else _tokenise(document)
    tokens = tokens_of(tokenised)
    taken = {first for m in document.mentions if m.is_zero for first, _ in m.words}
    zeros: dict[int, list[int]] = {}
    for i in sorted(tokens.empty - taken, reverse=True):
        zeros.setdefault(tokens.starts[i], []).append(i)
    entities = []
    for entity in document.entities:
        mentions = [m if m.words else _align(tokenised, m, zeros, left_out) for m in entity.mentions]
        entities.append(entity._replace(mentions=tuple(mentions)))
    return replace(tokenised, entities=entities)


def _align(document: Document, mention: Mention, zeros: dict[int, list[int]], left_out: LeftOut) -> Mention:
    """The mention on the tokens that it touches. One that touches none stays without words."""
    tokens = tokens_of(document)
    if mention.is_zero:
        if not zeros.get(mention.start):
            return mention
        node = zeros[mention.start].pop()
        return mention._replace(words=((node, node + 1),), head=mention.parts[0], head_word=node)
    words: list[Span] = []
    for start, end in mention.parts:
        first, stop = bisect_right(tokens.ends, start), bisect_left(tokens.starts, end)
        if words and first < words[-1][1]:
            words[-1] = words[-1][0], stop
        elif first < stop:
            words.append((first, stop))
    if not words:
        return mention
    head = None if mention.head is None else bisect_right(tokens.ends, mention.head[0])
    if head is not None and not any(first <= head < stop for first, stop in words):
        head = None
    aligned = document.mention(
        words, head, kind=mention.kind, confidence=mention.confidence, attributes=mention.attributes
    )
    left_out["exact edges of mentions, moved to whole words"] += aligned.parts != mention.parts
    return aligned


def _tokenise(document: Document) -> Document:
    text, mentions = document.text, document.mentions
    edges = {edge for m in mentions for span in (*m.parts, m.head or ()) for edge in span}
    spans = [(m.start, m.start) for m in mentions if m.is_zero]
    cuts = sorted(edges)
    for start, end in (found.span() for found in _TOKEN.finditer(text)):
        spans += pairwise([start, *cuts[bisect_right(cuts, start) : bisect_left(cuts, end)], end])
    spans.sort()
    starts, ends = [start for start, _ in spans], [end for _, end in spans]
    forms = [text[start:end] or "_" for start, end in spans]
    empty = frozenset(i for i, (start, end) in enumerate(spans) if start == end)
    tokens = Tokens(forms, starts, ends, empty=empty)
    return replace(document, tokens=tokens, sentences=_sentences(text, tokens, mentions))


def _sentences(text: str, tokens: Tokens, mentions: Sequence[Mention]) -> list[Sentence]:
    """Cut at blank lines and after closing punctuation, but never inside a mention."""
    steps = [0] * (len(tokens) + 2)
    for mention in mentions:
        first, stop = bisect_right(tokens.ends, mention.start), bisect_left(tokens.starts, mention.end)
        if first < stop:
            steps[first + 1] += 1
            steps[stop] -= 1
    inside = list(accumulate(steps))
    words = [i for i in range(len(tokens)) if i not in tokens.empty]
    openings = [(0, False)] if len(tokens) else []
    closed = False
    for before, word in pairwise(words):
        form, gap = tokens.forms[before], text[tokens.ends[before] : tokens.starts[word]]
        closed = form in ".!?…" or (closed and form in "\"'”’»)]")
        paragraph = bool(_BLANK_LINE.search(gap))
        if not inside[word] and (paragraph or (closed and gap and not tokens.forms[word][0].islower())):
            # A zero that touches the last word stays in that word's sentence.
            openings.append((bisect_right(tokens.ends, tokens.ends[before]), paragraph))
    return [
        Sentence(first, stop, opens_paragraph=paragraph)
        for (first, paragraph), (stop, _) in pairwise([*openings, (len(tokens), False)])
    ]
