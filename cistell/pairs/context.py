"""Features of the mentions' places in the document, and of who is speaking."""

import numpy as np

from cistell.baskets import Baskets
from cistell.pairs.features import Values, feature, mention_feature
from cistell.words import Ints, times_seen


@feature(None)
def sent_dist(b: Baskets, m1: Ints, m2: Ints) -> Values:
    """Sentence boundaries between the mentions."""
    return np.abs(b.sentence[m2] - b.sentence[m1])


@feature(None)
def mention_dist(b: Baskets, m1: Ints, m2: Ints) -> Values:
    """Mentions between the mentions."""
    return m2 - m1 - 1


@feature(None)
def word_dist(b: Baskets, m1: Ints, m2: Ints) -> Values:
    """Words between the mentions."""
    return np.maximum(b.first[m2] - b.stop[m1], 0)


@feature(None)
def paragraph_dist(b: Baskets, m1: Ints, m2: Ints) -> Values:
    """Paragraph boundaries between the mentions."""
    return b.words.paragraph[b.first[m2]] - b.words.paragraph[b.first[m1]]


@feature(("same sentence", "next sentence", "two sentences", "three to five", "farther"))
def nearness(b: Baskets, m1: Ints, m2: Ints) -> Values:
    """The sentence distance in five steps, for a metric that only tells equal from unequal."""
    return np.searchsorted([1, 2, 3, 6], sent_dist(b, m1, m2), side="right")


@feature(("other head", "latest", "second latest", "third latest", "earlier"))
def head_recency(b: Baskets, m1: Ints, m2: Ints) -> Values:
    """Which of the earlier mentions with m2's head m1 is."""
    ranks = b.derived(head_seen)
    return np.where(b.lemma[m1] == b.lemma[m2], np.minimum(ranks[m2] - ranks[m1], 4), 0)


@mention_feature(None)
def head_seen(b: Baskets) -> Values:
    """Earlier mentions with this head."""
    return times_seen(b.lemma)


@mention_feature(None)
def count(b: Baskets) -> Values:
    """Mentions with this head in the document."""
    return b.count


@feature(None)
def doc_length(b: Baskets, m1: Ints, m2: Ints) -> Values:
    """Tokens in the document."""
    return np.full(len(m1), len(b.words))


@feature()
def quotes(b: Baskets, m1: Ints, m2: Ints) -> Values:
    """m2 is inside quotation marks."""
    return b.quotation[m2] > 0


@feature(("neither", "only m1", "only m2", "the same", "consecutive", "next but one", "farther"))
def quotation(b: Baskets, m1: Ints, m2: Ints) -> Values:
    """Which quotations the mentions are in."""
    first, second = b.quotation[m1], b.quotation[m2]
    codes = (first > 0) + 2 * (second > 0)
    return np.where(codes == 3, 3 + np.minimum(np.abs(second - first), 3), codes)


@feature(("unknown", "the same", "different", "one addresses the other"))
def speaker(b: Baskets, m1: Ints, m2: Ints) -> Values:
    """How the speakers of the two mentions relate, where the document names them."""
    first, second = b.speaker[m1], b.speaker[m2]
    addressed = (b.addressee[m1] == second) | (b.addressee[m2] == first)
    return np.where((first > 0) & (second > 0), np.where(first == second, 1, 2 + addressed), 0)
