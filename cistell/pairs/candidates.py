"""The earlier mentions that a mention is compared with: a bounded number, so that time is linear."""

from collections.abc import Callable, Iterator

import numpy as np

from cistell.baskets import Baskets
from cistell.pairs.features import Pairs
from cistell.words import Ints

# Narrows each row's window, given as a matrix of earlier rows padded with -1, to its likeliest antecedents.
Shortlist = Callable[[Baskets, Ints, Ints], Ints]

_PAIRS_PER_BATCH = 40_000


def latest(wanted: Ints, offered: Ints, count: int, *, and_first: bool = False) -> Ints:
    """For each row, the latest earlier rows that offer the key it wants; -1 is no key and no row."""
    size = len(wanted)
    rows = np.arange(size)
    index = np.sort(offered * size + rows)
    at = np.searchsorted(index, wanted * size + rows)[:, None] - np.arange(1, count + 1)
    if and_first:
        at = np.column_stack([at, np.searchsorted(index, wanted * size)])
    key, row = np.divmod(index[np.clip(at, 0, size - 1)], size)
    found = (at >= 0) & (key == wanted[:, None]) & (key >= 0) & (row < rows[:, None])
    return np.where(found, row, -1)


def indexed(b: Baskets) -> Ints:
    """For each mention, the earlier ones that share its head, its words or part of its name, however far."""
    last_name = b.name_words[:, 0]
    head = np.where(b.is_pronoun, -1, b.lemma)
    voice = (b.lemma * (b.speaker.max() + 1) + b.speaker) * 2 + (b.quotation > 0)
    pronoun = np.where(b.is_pronoun, voice, -1)
    string = np.where(b.is_pronoun, -1, b.string)
    own, short = b.acronyms
    found = [
        latest(head, head, 3, and_first=True),
        latest(pronoun, pronoun, 2),
        latest(last_name, last_name, 2, and_first=True),
        latest(string, string, 1),
    ]
    if own.max() >= 0:
        found += [latest(own, long_form, 1) for long_form in short.T]
        found.append(latest(short.max(axis=1), own, 1))
    return np.hstack(found)


def recent(rows: Ints, window: int) -> Ints:
    """For each row, the `window` rows before it, nearest first, padded with -1."""
    return np.maximum(rows[:, None] - np.arange(1, window + 1), -1)


def distinct(earlier: Ints) -> Ints:
    """Each row in order, with repeats replaced by -1."""
    earlier = np.sort(earlier, axis=1)
    earlier[:, 1:][earlier[:, 1:] == earlier[:, :-1]] = -1
    return earlier


def candidates(baskets: Baskets, window: int, shortlist: Shortlist | None = None) -> Iterator[Pairs]:
    """Batches of pairs, ordered by m2 and then m1. A window of 0 is the whole document."""
    size = len(baskets)
    if size < 2:
        return
    reach = min(window or size, size - 1)
    step = max(_PAIRS_PER_BATCH // reach, 1)
    for start in range(0, size, step):
        rows = np.arange(start, min(start + step, size))
        earlier = near = recent(rows, reach)
        if window and shortlist:
            earlier = shortlist(baskets, rows, near)
        if earlier is not near or reach < size - 1:  # in a short text the index has nothing to add
            earlier = np.hstack([earlier, baskets.derived(indexed)[rows]])
        earlier = distinct(earlier)
        found = earlier >= 0
        yield Pairs(baskets, earlier[found], np.repeat(rows, found.sum(axis=1)))
