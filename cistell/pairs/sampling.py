"""Training pairs, chosen as in section 3.4.1 of the thesis."""

from collections import defaultdict

import numpy as np

from cistell.baskets import Baskets, Flags
from cistell.config import Config
from cistell.pairs.candidates import candidates
from cistell.pairs.features import Pairs
from cistell.words import Ints

# A mention is paired with all earlier members of its chain up to this many; beyond it, with a sample.
_MOST_POSITIVES = 100


def sample(
    baskets: Baskets, chains: Ints, config: Config, random: np.random.Generator
) -> tuple[Pairs, Flags]:
    """Pairs, and whether each is coreferent. `chains` numbers the gold entity of each basket.

    Negatives are drawn for every mention (representative), or only for those with an antecedent (balanced).
    """
    settings = config.memory
    if settings.sample_from == "candidates":
        m1, m2 = _candidate_pairs(baskets, config.growth.window)
    else:
        m1, m2 = _document_pairs(chains, settings.negatives, random)
    positive = chains[m1] == chains[m2]
    negatives = np.flatnonzero(~positive)
    negatives = negatives[np.lexsort((random.random(len(negatives)), m2[negatives]))]
    rank = np.arange(len(negatives)) - np.searchsorted(m2[negatives], m2[negatives])
    negatives = negatives[rank < settings.negatives]
    if settings.sampling == "balanced":
        negatives = negatives[np.isin(m2[negatives], m2[positive])]
    kept = np.sort(np.concatenate([np.flatnonzero(positive), negatives]))
    return Pairs(baskets, m1[kept], m2[kept]), positive[kept]


def _candidate_pairs(baskets: Baskets, window: int) -> Ints:
    batches = [np.stack([pairs.m1, pairs.m2]) for pairs in candidates(baskets, window)]
    return np.hstack([np.empty((2, 0), dtype=np.int64), *batches])


def _document_pairs(chains: Ints, negatives: int, random: np.random.Generator) -> Ints:
    members: defaultdict[int, list[int]] = defaultdict(list)
    pairs = [np.empty((2, 0), dtype=np.int64)]
    for row, chain in enumerate(chains.tolist()):
        own = members[chain]
        positives = np.array(own, dtype=np.int64)
        # The n-th mention outside the chain lies after as many members as precede it.
        drawn = random.choice(row - len(own), min(negatives, row - len(own)), replace=False)
        drawn += np.searchsorted(positives - np.arange(len(own)), drawn, side="right")
        if len(own) > _MOST_POSITIVES:
            positives = random.choice(positives, _MOST_POSITIVES, replace=False)
        earlier = np.concatenate([positives, drawn])
        pairs.append(np.stack([earlier, np.full(len(earlier), row)]))
        own.append(row)
    return np.hstack(pairs)


def fellow_members(earlier: Ints, chains: Ints, count: int, random: np.random.Generator) -> Ints:
    """For each mention, `count` earlier members of its candidates' chains, or -1.

    These are the far-apart pairs that strong match goes on to check. Half follow a right candidate, if any is.
    """
    size = len(chains)
    rows = np.arange(size)[:, None]
    luck = np.where(earlier < 0, -2, random.random((count, *earlier.shape)))
    luck[: count // 2] += chains[earlier] == chains[:, None]
    led_by = np.take_along_axis(earlier, luck.argmax(axis=2).T, axis=1)
    index = np.sort(chains * size + rows[:, 0])
    low, high = (np.searchsorted(index, chains[led_by] * size + edge) for edge in (0, rows))
    # Squared, since the first members and the names among them represent a grown basket for good.
    drawn = low + (random.random(low.shape) ** 2 * (high - low)).astype(np.int64)
    return np.where(led_by < 0, -1, index[np.minimum(drawn, size - 1)] % size)
