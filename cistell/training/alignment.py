"""Which gold entity each basket belongs to."""

from bisect import bisect_left, bisect_right

import numpy as np

from cistell.baskets import Baskets
from cistell.document import Document, Mention, Span, Tokens
from cistell.words import Ints


def covered(mention: Mention, tokens: Tokens) -> Span:
    """The range of these tokens that a mention's characters touch."""
    return bisect_right(tokens.ends, mention.start), bisect_left(tokens.starts, mention.end)


def gold_chains(baskets: Baskets, key: Document, *, heads: bool) -> tuple[Ints, int]:
    """A chain number for each basket, and how many coreferent gold mentions found no basket.

    A gold mention takes the basket with its span, or else the one most like it that has its head. Without
    trustworthy `heads`, that is any basket whose head it covers. A basket that none takes is a chain of its own.
    """
    chains = len(key.entities) + np.arange(len(baskets))
    tokens = baskets.words.tokens
    spans = [(first, stop) for first, stop, _ in baskets.shown]
    by_span = {span: row for row, span in enumerate(spans)}
    by_head: dict[int, list[int]] = {}
    for row, (_, _, head) in enumerate(baskets.shown):
        by_head.setdefault(head, []).append(row)
    offers = []
    mentions = [(chain, mention) for chain, entity in enumerate(key.entities) for mention in entity.mentions]
    for number, (_, mention) in enumerate(mentions):
        first, stop = (
            (mention.words[0][0], mention.words[-1][1]) if mention.words else covered(mention, tokens)
        )
        if (first, stop) in by_span:
            offers.append((-1.0, number, by_span[first, stop]))
            continue
        headed = heads and mention.head_word is not None
        for word in [mention.head_word] if headed else range(first, stop):
            for row in by_head.get(word or 0, ()):
                shared = min(stop, spans[row][1]) - max(first, spans[row][0])
                likeness = shared / (max(stop, spans[row][1]) - min(first, spans[row][0]))
                if headed or likeness > 0.3:
                    offers.append((-likeness, number, row))
    placed = set()
    for _, number, row in sorted(offers):
        if number not in placed and chains[row] >= len(key.entities):
            placed.add(number)
            chains[row] = mentions[number][0]
    linked = [number for number, (chain, _) in enumerate(mentions) if len(key.entities[chain].mentions) > 1]
    return chains, sum(number not in placed for number in linked)
