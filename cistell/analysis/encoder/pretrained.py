"""The frozen encoder: words in, one vector for each out."""

import math
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from cistell.analysis.encoder import download
from cistell.attributes import WordClass
from cistell.config import AnalyserSettings
from cistell.errors import CistellError
from cistell.graphs import Graph
from cistell.words import Ints, Words

_MOST_SUBWORDS = 8
_LONGEST_WORD = 64
_CACHED_WORDS = 1 << 16


class Window(NamedTuple):
    """Words that are encoded together. Each window is run alone, since int8 scales depend on all the input."""

    words: Ints  # positions among the tokens; empty nodes are passed over
    ids: Ints
    first: Ints  # each word's first subword
    last: Ints


class Encoder:
    def __init__(self, settings: AnalyserSettings, files: Mapping[str, str]) -> None:
        folder = download.prepared(settings, files)
        try:
            self._graph = Graph(folder / download.GRAPH)
            self._tokenizer = Tokenizer.from_file(str(folder / download.TOKENIZER)).compile()
        except Exception:  # neither library has a narrower common class
            raise CistellError(f"The cached encoder is damaged. Delete {folder}, and run again.") from None
        self._limit = settings.subwords
        self._opening, self._closing = self._tokenizer.encode("", padding=None).ids
        self._subwords = lru_cache(_CACHED_WORDS)(self._split)

    def _split(self, form: str) -> tuple[int, ...]:
        # A user's "[SEP]" is text, not a signal to the encoder.
        ids = self._tokenizer.encode(
            form[:_LONGEST_WORD], add_special_tokens=False, encode_special_tokens=True, padding=None
        ).ids
        return tuple(ids[:_MOST_SUBWORDS]) or self._split("?")

    def windows(self, words: Words) -> Iterator[Window]:
        spoken = words.spoken
        starts, ends = np.array(words.tokens.starts)[spoken], np.array(words.tokens.ends)[spoken]
        # The words of `del` lie on top of each other, and are read as if they stood apart.
        spaced = np.append(True, starts[1:] != ends[:-1])[: len(spoken)]
        keys, which = np.unique(2 * words.spelling[spoken] + spaced, return_inverse=True)
        split = [self._subwords(" " * (key % 2) + words.spellings[key // 2]) for key in keys.tolist()]
        before = np.append(0, np.cumsum(np.array([len(ids) for ids in split], dtype=np.int64)[which]))
        pauses = _pauses(words)
        first = 0
        while first < len(spoken):
            stop = self._cut(first, before, pauses)
            ids = [
                self._opening,
                *chain.from_iterable([split[n] for n in which[first:stop].tolist()]),
                self._closing,
            ]
            edges = before[first : stop + 1] - before[first]
            yield Window(spoken[first:stop], np.array(ids), edges[:-1] + 1, edges[1:])
            first = stop

    def _cut(self, first: int, before: Ints, pauses: Ints) -> int:
        """The end of the window: at a pause if there is one, and so that the last window is not left tiny."""
        left = before[-1] - before[first]
        if left <= self._limit:
            return len(before) - 1
        even = left / math.ceil(left / self._limit)
        low, aim, high = (
            np.searchsorted(before, before[first] + np.array([even / 2, even, self._limit]), "right") - 1
        )
        near = pauses[np.searchsorted(pauses, low, "right") : np.searchsorted(pauses, high, "right")]
        return int(near[np.abs(near - aim).argmin()] if len(near) else aim)

    def encode(self, window: Window) -> NDArray[np.float32]:
        return self._graph(window.ids, window.first, window.last)[0]


def _pauses(words: Words) -> Ints:
    """The spoken words that probably open a sentence. Given sentences are not used, so raw text is cut alike."""
    classes = words.word_class[words.spoken]
    closes = classes == WordClass.STOP
    quoted = np.flatnonzero(closes[:-1] & (classes[1:] == WordClass.QUOTE))
    closes[quoted], closes[quoted + 1] = False, True
    return np.flatnonzero(closes[:-1] | (np.diff(words.paragraph[words.spoken]) > 0)) + 1
