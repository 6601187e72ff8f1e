"""A mention's signature: what tells it from most others, and changes little when names are swapped.

The values are small whole numbers, so that distances are exact in any order of summing, and hence the same
for any batch, processor and number of threads. No signature spells a word.
"""

import zlib

import numpy as np
from numpy.typing import NDArray

from cistell.attributes import WordClass
from cistell.baskets import Baskets
from cistell.memory.space import DESCRIBED
from cistell.words import Ints

UNIT = 127
_SKETCH = 128
_AROUND = np.array([0, -1, 1, -2, 2, -3, 3, -4, 4])
_NEARNESS = np.array([1.4, 1, 1, 0.9, 0.9, 0.8, 0.8, 0.7, 0.7])
# The lengths of a signature's parts. The reader's vector of a name depends on its spelling, so it counts less.
_READER, _READER_OF_NAME, _ATTRIBUTES, _WORDS, _WORDS_ALONE = 1.0, 0.5, 0.7, 0.3, 0.65


def signatures(baskets: Baskets, rows: Ints) -> NDArray[np.float32]:
    """The reader's vector, or the attributes where there is no reader; then a sketch of the words around."""
    hashes, places = baskets.derived(_nameless)
    around = hashes.take(places[baskets.head[rows], None] + _AROUND, mode="clip")
    if baskets.vectors is None:
        attributes = np.column_stack([getattr(baskets, name)[rows] for name in (*DESCRIBED, "coordinated")])
        own, share = _ATTRIBUTES * _sketch(attributes, np.ones(attributes.shape[1])), _WORDS_ALONE
    else:
        vectors = baskets.vectors[rows].astype(np.float64)
        length = np.where(baskets.is_name[rows], _READER_OF_NAME, _READER)
        own, share = vectors * (length / np.maximum(np.linalg.norm(vectors, axis=1), 1e-9))[:, None], _WORDS
    return np.rint(UNIT * np.hstack([own, share * _sketch(around, _NEARNESS)])).astype(np.float32)


def _nameless(baskets: Baskets) -> tuple[Ints, Ints]:
    """Hashes of the words, with one 0 for each run of capitalised content words; and each token's place."""
    words = baskets.words
    by_spelling = [zlib.crc32(form.lower().encode(errors="replace")) + 2 for form in words.spellings]
    name = words.capitalised & (words.word_class == WordClass.OPEN)
    kept = ~(name & np.append(False, name[:-1]))
    hashes = np.where(name, 0, np.array(by_spelling, dtype=np.int64)[words.spelling])[kept]
    return np.pad(hashes, 1, constant_values=1), np.cumsum(kept)


def _sketch(values: Ints, weights: NDArray[np.float64]) -> NDArray[np.float64]:
    """Rows of symbols as vectors of about unit length: each adds its weight, signed, at a hashed place."""
    salt = np.arange(1, values.shape[1] + 1, dtype=np.uint64) << np.uint64(33)
    mixed = (values.astype(np.uint64) + salt) * np.uint64(0x9E3779B97F4A7C15)
    mixed = ((mixed ^ mixed >> np.uint64(31)) * np.uint64(0xBF58476D1CE4E5B9) >> np.uint64(40)).astype(
        np.int64
    )
    cells = np.arange(len(values))[:, None] * _SKETCH + mixed // 2 % _SKETCH
    signed = (mixed % 2 * 2 - 1) * weights / np.linalg.norm(weights)
    sums = np.bincount(cells.ravel(), signed.ravel(), len(values) * _SKETCH)
    return np.asarray(sums, np.float64).reshape(-1, _SKETCH)
