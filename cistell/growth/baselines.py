"""Strategies that need no memory."""

import numpy as np

from cistell.arrays import among
from cistell.attributes import PERSONAL_PRONOUNS, Gender, Number
from cistell.config import GrowthSettings
from cistell.growth.evidence import Evidence
from cistell.growth.strategy import Links, baseline
from cistell.pairs.candidates import latest


@baseline
def singletons(evidence: Evidence, settings: GrowthSettings) -> Links:
    """Link nothing."""
    return Links(np.full(len(evidence.baskets), -1))


@baseline
def one_entity(evidence: Evidence, settings: GrowthSettings) -> Links:
    """Put every mention in one entity."""
    return Links(np.arange(len(evidence.baskets)) - 1)


@baseline
def head_match(evidence: Evidence, settings: GrowthSettings) -> Links:
    """Link the mentions, pronouns apart, that have the same head."""
    baskets = evidence.baskets
    # A coordination shares its head with its first member, but is a different thing.
    heads = np.where(baskets.is_pronoun, -1, 2 * baskets.lemma + baskets.coordinated)
    return Links(latest(heads, heads, 1)[:, 0])


@baseline
def head_match_pronoun(evidence: Evidence, settings: GrowthSettings) -> Links:
    """As head-match, and link each personal or possessive pronoun to the nearest noun that agrees with it."""
    b = evidence.baskets
    antecedents = head_match(evidence, settings).antecedent
    pronouns = b.is_pronoun & among(b.head_class, PERSONAL_PRONOUNS)
    for gender in Gender:
        for number in Number:
            agrees = ~b.is_pronoun & (not gender or np.isin(b.gender, (0, gender)))
            agrees &= not number or np.isin(b.number, (0, number))
            wanting = pronouns & (b.gender == gender) & (b.number == number)
            nouns = latest(np.where(wanting, 0, -1), np.where(agrees, 0, -1), 4)[wanting]
            # The phrase that a possessive stands in is not its antecedent.
            antecedents[wanting] = np.where(b.stop[nouns] <= b.first[wanting, None], nouns, -1).max(axis=1)
    return Links(antecedents)
