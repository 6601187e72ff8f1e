"""Reading a document, window by window, into baskets."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cistell.analysis.encoder.anchors import anchors
from cistell.analysis.encoder.filling import PREDICTED, Spans, arranged, fill
from cistell.analysis.encoder.inputs import word_inputs
from cistell.analysis.encoder.pretrained import Encoder, Window
from cistell.baskets import Baskets, Flags
from cistell.document import Document, Sentence, Tokens
from cistell.formats import with_tokens
from cistell.graphs import Graph
from cistell.languages import Language
from cistell.scoring.documents import has_real_heads
from cistell.words import Ints, Words

# The log-odds from which a word is tried as a head. It is low, because a scheme without singletons makes the
# reader doubt every first mention, and a false one is dropped anyway if nothing joins it.
TRIED_FROM = -2.8

_PARAGRAPH_BREAK = re.compile(r"(?:\r\n|\n|\r(?!\n))[^\S\r\n]*[\r\n]|[\u2029\f]")


class _Found(NamedTuple):
    """Mentions, in any order, with what the reader says of them."""

    first: Ints
    stop: Ints
    head: Ints
    score: NDArray[np.float32]
    doubtful: Flags
    predicted: Ints
    vectors: NDArray[np.float32]


def tokenised(document: Document, language: Language) -> Document:
    """A raw text with tokens, and with its paragraphs for sentences."""
    text = document.text
    spans = language.tokenize(text)
    starts, ends = [start for start, _ in spans], [end for _, end in spans]
    breaks = np.searchsorted(
        starts, [0, *(found.end() for found in _PARAGRAPH_BREAK.finditer(text)), len(text)]
    )
    paragraphs = [
        Sentence(*edges, opens_paragraph=True) for edges in pairwise(dict.fromkeys(breaks.tolist()))
    ]
    tokens = Tokens([text[start:end] for start, end in spans], starts, ends)
    return replace(document, tokens=tokens, sentences=paragraphs)


def sentence_reach(opens: Flags) -> tuple[Ints, Ints]:
    """The first and last word of each word's sentence."""
    firsts = np.flatnonzero(np.append(True, opens[1:]))
    lengths = np.diff(firsts, append=len(opens))
    return np.repeat(firsts, lengths), np.repeat(firsts + lengths - 1, lengths)


class EncoderAnalyser:
    def __init__(
        self, language: Language, encoder: Encoder, graphs: Mapping[str, bytes], schemes: Sequence[str]
    ) -> None:
        self.language, self.encoder, self.schemes = language, encoder, schemes
        self._context, self._spans, self._describe = (
            Graph(graphs[name]) for name in ("context", "spans", "describe")
        )

    def analyse(
        self, documents: Iterable[Document], *, scheme: str, gold_mentions: bool = False
    ) -> Iterator[Baskets]:
        for document in documents:
            yield self._read(
                with_tokens(document) if gold_mentions else document,
                self.schemes.index(scheme),
                gold_mentions,
            )

    def _read(self, document: Document, scheme: int, gold_mentions: bool) -> Baskets:
        raw = document.tokens is None
        words = Words(tokenised(document, self.language) if raw else document, self.language)
        given = list({m.words: m for m in document.mentions if m.words}.values()) if gold_mentions else None
        if not len(words.spoken) or given == []:
            none = np.empty(0, dtype=np.int64)
            return fill(words, Spans(none, none, none), none.reshape(0, len(PREDICTED)))
        anchored = anchors(words, given, heads=has_real_heads([document])) if given else None
        inputs, opens = word_inputs(words), np.diff(words.sentence, prepend=-1) > 0
        batches, rows = [], []
        for window in self.encoder.windows(words):
            context, lexical, heads, openings = self._context(
                self.encoder.encode(window), inputs[window.words]
            )
            if raw:
                opens[window.words] |= openings > 0
            if anchored is None:
                local = self._predicted(context, heads[:, scheme], scheme, opens[window.words])
                placed = Spans(window.words[local[0]], window.words[local[1]] + 1, window.words[local[2]])
            else:
                inside, local = _given(anchored, window, words.spoken)
                placed = Spans(*(column[inside] for column in anchored[:3]))
                rows.append(inside)
            if len(placed.head):
                scores = heads[local[2], :, local[3]]
                vectors, predicted = self._describe(
                    context, lexical, *local, np.full(len(scores), scheme), scores[:, scheme]
                )
                batches.append(_Found(*placed, scores[:, scheme], scores.max(axis=1) < 0, predicted, vectors))
        words = words.in_sentences(np.flatnonzero(opens).tolist()) if raw else words
        if not batches:
            none = np.empty(0, dtype=np.int64)
            return fill(words, Spans(none, none, none), none.reshape(0, len(PREDICTED)))
        found = _Found(*map(np.concatenate, zip(*batches, strict=True)))
        del batches
        order = np.argsort(np.concatenate(rows)) if given else arranged(Spans(*found[:3]), found.score)
        found = _Found(*(column[order] for column in found))
        return fill(
            words, Spans(*found[:3]), found.predicted, found.vectors, None if given else found.doubtful, given
        )

    def _predicted(
        self, context: NDArray[Any], heads: NDArray[Any], scheme: int, opens: Flags
    ) -> tuple[Ints, ...]:
        """The first word, last word, head and slot of each mention, counted within the window."""
        head, slot = np.nonzero(heads > TRIED_FROM)
        if not len(head):
            return head, head, head, slot
        lowest, highest = sentence_reach(opens)
        first, last = self._spans(
            context, head, slot, np.full(len(head), scheme), lowest[head], highest[head]
        )
        return first, last, head, slot


def _given(anchored: tuple[Ints, ...], window: Window, spoken: Ints) -> tuple[Ints, tuple[Ints, ...]]:
    """The given mentions that are read in this window, and their places in it. A zero is read at the next word."""
    first, stop, head, slot = anchored
    read_at = spoken[np.minimum(np.searchsorted(spoken, head), len(spoken) - 1)]
    inside = np.flatnonzero((read_at >= window.words[0]) & (read_at <= window.words[-1]))
    places = np.searchsorted(window.words, [first[inside], stop[inside] - 1, head[inside]])
    return inside, (*np.minimum(places, len(window.words) - 1), slot[inside])
