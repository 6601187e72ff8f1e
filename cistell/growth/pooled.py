"""Growth by the evidence of a whole grown basket."""

import numpy as np

from cistell.config import GrowthSettings
from cistell.growth.evidence import Evidence
from cistell.growth.strategy import Links, strategy
from cistell.growth.vetoes import claims
from cistell.memory import Floats


def odds(vote: Floats) -> Floats:
    """What each member adds to its grown basket's support. A unanimous vote counts as 999 to 1."""
    return vote / np.maximum(1 - vote, 1e-3)


@strategy
def pooled(evidence: Evidence, settings: GrowthSettings) -> Links:
    """Join the grown basket that its members together support most, unless its attributes rule that out.

    One member's vote must pass the threshold. Support is the sum of the odds of all the judged members.
    """
    size = len(evidence.baskets)
    judged = evidence.candidates(settings.window)
    bounds = np.searchsorted(judged.m2, np.arange(size + 1)).tolist()
    claimed, weights = claims(evidence.baskets, settings.vetoes), odds(judged.probability)
    held: dict[tuple[int, tuple[str, int]], int] = {}  # by grown basket and subject
    entity = list(range(size))
    antecedents, chosen = np.full(size, -1), np.zeros(size)
    hopeful = set(judged.m2[judged.probability > settings.threshold].tolist())
    for row in sorted(hopeful | claimed.keys()):
        own = claimed.get(row, ())
        if row in hopeful:
            at = slice(bounds[row], bounds[row + 1])
            support: dict[int, float] = {}
            leaders: dict[int, tuple[float, int]] = {}
            ballots = (column[at].tolist() for column in (judged.m1, judged.probability, weights))
            for member, vote, weight in zip(*ballots, strict=True):
                grown = entity[member]
                support[grown] = support.get(grown, 0) + weight
                if vote > settings.threshold and (grown not in leaders or vote >= leaders[grown][0]):
                    leaders[grown] = vote, member
            for grown in sorted(leaders, key=lambda grown: (-support[grown], -leaders[grown][1])):
                if all(held.get((grown, subject), value) == value for subject, value in own):
                    entity[row], (chosen[row], antecedents[row]) = grown, leaders[grown]
                    break
        for subject, value in own:
            held[entity[row], subject] = value
    return Links(antecedents, chosen)
