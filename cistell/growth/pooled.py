"""Growth by the evidence of a whole grown basket."""

import numpy as np

from cistell.config import GrowthSettings
from cistell.growth.evidence import Evidence
from cistell.growth.strategy import Links, strategy
from cistell.growth.vetoes import claims


@strategy
def pooled(evidence: Evidence, settings: GrowthSettings) -> Links:
    """Join the grown basket that its members support most, unless its attributes rule that out.

    Support is the best member's vote, drawn towards the mean of all the judged members by `consensus`.
    """
    size = len(evidence.baskets)
    judged = evidence.candidates(settings.window)
    bounds = np.searchsorted(judged.m2, np.arange(size + 1)).tolist()
    claimed = claims(evidence.baskets, settings.vetoes)
    held: dict[tuple[int, tuple[str, int]], int] = {}  # by grown basket and subject
    entity = list(range(size))
    antecedents, chosen = np.full(size, -1), np.zeros(size)
    hopeful = set(judged.m2[judged.probability > settings.threshold].tolist())
    for row in sorted(hopeful | claimed.keys()):
        own = claimed.get(row, ())
        if row in hopeful:
            at = slice(bounds[row], bounds[row + 1])
            ballots: dict[int, list[tuple[float, int]]] = {}
            for member, vote in zip(judged.m1[at].tolist(), judged.probability[at].tolist(), strict=True):
                ballots.setdefault(entity[member], []).append((vote, member))
            bar = settings.threshold
            for grown, votes in ballots.items():
                vote, member = max(votes)
                if vote <= bar or any(held.get((grown, subject), value) != value for subject, value in own):
                    continue
                support = vote + settings.consensus * (sum([v for v, _ in votes]) / len(votes) - vote)
                if support > bar:
                    bar, entity[row], antecedents[row], chosen[row] = support, grown, member, vote
        for subject, value in own:
            held[entity[row], subject] = value
    return Links(antecedents, chosen)
