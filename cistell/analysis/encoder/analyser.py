"""Reading a document, window by window, into baskets."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cistell.analysis.encoder.anchors import ZERO, anchors
from cistell.analysis.encoder.filling import PREDICTED, Spans, arranged, fill
from cistell.analysis.encoder.inputs import word_inputs
from cistell.analysis.encoder.pretrained import Encoder, Window
from cistell.arrays import joined
from cistell.baskets import Baskets, Flags
from cistell.document import Document, Sentence
from cistell.formats import with_tokens
from cistell.graphs import Graph
from cistell.languages import Language
from cistell.scoring.documents import has_real_heads
from cistell.words import Ints, Words
from cistell.zeros import given_zeros

# The log-odds from which a word is tried as a head. It is low, because a scheme without singletons makes the
# reader doubt every first mention, and a false one is dropped anyway if nothing joins it.
TRIED_FROM = -2.8

_PARAGRAPH_BREAK = re.compile(r"(?:\r\n|\n|\r(?!\n))[^\S\r\n]*[\r\n]|[\u2029\f]")


class _Reading(NamedTuple):
    """What the reader says of each word of a window."""

    context: NDArray[Any]
    lexical: NDArray[Any]
    heads: NDArray[Any]  # log-odds, by scheme and slot
    openings: NDArray[Any]  # log-odds of opening a sentence


def tokenised(document: Document, language: Language) -> Document:
    """A raw text with tokens, and with its paragraphs for sentences."""
    text = document.text
    tokens = language.words(text)
    breaks = np.searchsorted(
        tokens.starts, [0, *(found.end() for found in _PARAGRAPH_BREAK.finditer(text)), len(text)]
    )
    paragraphs = [
        Sentence(*edges, opens_paragraph=True) for edges in pairwise(dict.fromkeys(breaks.tolist()))
    ]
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
        read = self._read_given if gold_mentions else self._read
        return (read(document, self.schemes.index(scheme)) for document in documents)

    def _read(self, document: Document, scheme: int) -> Baskets:
        raw = document.tokens is None
        words = Words(tokenised(document, self.language) if raw else document, self.language)
        opens = np.diff(words.sentence, prepend=-1) > 0
        columns = joined(self._found(words, scheme, opens, raw=raw))
        if raw and len(words):
            words = words.in_sentences(np.flatnonzero(opens).tolist())
        if not columns:
            return _no_baskets(words)
        *spans, scores, vectors, predicted = columns
        return fill(words, Spans(*spans), predicted, vectors, scores.max(axis=1) < 0)

    def _found(self, words: Words, scheme: int, opens: Flags, *, raw: bool) -> Iterator[list[NDArray[Any]]]:
        """Each window's mentions, in order. In `raw` text it also marks the words that open sentences."""
        given = _verbs_of_given_zeros(words)
        commas = np.array([form == "," for form in words.spellings], dtype=bool)[words.spelling] & raw
        for window, reading in self._readings(words):
            if raw:
                opens[window.words] |= reading.openings > 0
            tried = reading.heads[:, scheme] > TRIED_FROM
            if given is not None:
                tried[:, ZERO:] = given[window.words, None]
            head, slot = np.nonzero(tried)
            if len(head):
                reach = (edge[head] for edge in sentence_reach(opens[window.words]))
                first, last = self._spans(reading.context, head, slot, np.full(len(head), scheme), *reach)
                first, last = (np.where(slot == ZERO, head, edge) for edge in (first, last))
                described = self._described(reading, scheme, first, last, head, slot)
                # Some corpora take the commas around a phrase into its mention, which no reader of a text expects.
                first += commas[window.words[first]] & (first < head)
                last -= commas[window.words[last]] & (last > head)
                placed = Spans(window.words[first], window.words[last] + 1, window.words[head], slot == ZERO)
                order = arranged(placed, described[0][:, scheme])
                yield [column[order] for column in (*placed, *described)]

    def _read_given(self, document: Document, scheme: int) -> Baskets:
        document = with_tokens(document)
        words = Words(document, self.language)
        given = list({mention.words: mention for mention in document.mentions if mention.words}.values())
        if not given or not len(words.spoken):
            return _no_baskets(words)
        anchored = anchors(words, given, heads=has_real_heads([document]))
        batches = []
        for window, reading in self._readings(words):
            rows, places = _given(anchored, window, words.spoken)
            if len(rows):
                batches.append((rows, *self._described(reading, scheme, *places)))
        rows, _, vectors, predicted = map(np.concatenate, zip(*batches, strict=True))
        order = np.argsort(rows)
        spans = Spans(*anchored[:3], anchored[3] == ZERO)
        return fill(words, spans, predicted[order], vectors[order], given=given)

    def _readings(self, words: Words) -> Iterator[tuple[Window, _Reading]]:
        if len(words.spoken):
            inputs = word_inputs(words).astype(np.int8)  # a book has a million rows
            for window in self.encoder.windows(words):
                yield (
                    window,
                    _Reading(
                        *self._context(self.encoder.encode(window), inputs[window.words].astype(np.int64))
                    ),
                )

    def _described(self, reading: _Reading, scheme: int, *places: Ints) -> tuple[NDArray[Any], ...]:
        """For mentions at these first words, last words, heads and slots: their scores, vectors and attributes."""
        # A reader with no slot for zeros takes a given one for a plain mention.
        places = (*places[:3], places[3] % reading.heads.shape[2])
        scores = reading.heads[places[2], :, places[3]]
        schemes = np.full(len(scores), scheme)
        return scores, *self._describe(reading.context, reading.lexical, *places, schemes, scores[:, scheme])


def _verbs_of_given_zeros(words: Words) -> Flags | None:
    """Which words have a missing subject; None if the reader is to find them."""
    verbs = np.zeros(len(words), dtype=bool)
    if words.language.traits.agreement:
        if not words.tokens.empty:
            return None
        verbs[list(given_zeros(words).values())] = True
    return verbs


def _no_baskets(words: Words) -> Baskets:
    none = np.empty(0, dtype=np.int64)
    return fill(words, Spans(none, none, none, none > 0), none.reshape(0, len(PREDICTED)))


def _given(anchored: tuple[Ints, ...], window: Window, spoken: Ints) -> tuple[Ints, tuple[Ints, ...]]:
    """The given mentions that are read in this window, and their places in it. A zero is read at the next word."""
    first, stop, head, slot = anchored
    read_at = spoken[np.minimum(np.searchsorted(spoken, head), len(spoken) - 1)]
    inside = np.flatnonzero((read_at >= window.words[0]) & (read_at <= window.words[-1]))
    places = np.searchsorted(window.words, [first[inside], stop[inside] - 1, head[inside]])
    return inside, (*np.minimum(places, len(window.words) - 1), slot[inside])
