"""How likely each link is to be right, from its votes, those of its rivals and the form of the mention."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit, logit

from cistell.baskets import Flags
from cistell.growth.evidence import Evidence
from cistell.growth.pooled import odds
from cistell.growth.strategy import Links
from cistell.memory import Floats
from cistell.pairs.grammar import FORMS, form

_SUREST = 1e-3
_FEWEST_LINKS = 100


def signals(evidence: Evidence, links: Links, window: int) -> Floats:
    """One row per basket: what a link's confidence is computed from."""
    b, judged, entity = evidence.baskets, evidence.candidates(window), links.entities()
    own = entity[judged.m1] == entity[judged.m2]
    rival = np.zeros(len(b))
    np.maximum.at(rival, judged.m2[~own], judged.probability[~own])
    members = np.bincount(judged.m2[own], minlength=len(b))
    mean = np.bincount(judged.m2[own], judged.probability[own], len(b)) / np.maximum(members, 1)
    vote = np.zeros(len(b)) if links.vote is None else links.vote
    chances = logit(np.clip([vote, rival], _SUREST, 1 - _SUREST))
    support, against = (
        np.bincount(judged.m2[side], odds(judged.probability[side]), len(b)) for side in (own, ~own)
    )
    pooled = np.log(support + 0.01), np.log1p(against), support / (support + against + 1)
    # One weight for each form: at the same vote, `he` is right far more often than `it`.
    forms = b.derived(form)[:, None] == np.arange(len(FORMS))
    return np.column_stack([*chances, vote, rival, mean, *pooled, forms, np.ones(len(b))])


def confidence(
    evidence: Evidence, links: Links, window: int, weights: Sequence[float] | None
) -> Floats | None:
    """The calibrated confidence, or the bare vote for a model with no calibration. A rule has its own."""
    if links.vote is None:
        return None
    sure = (
        links.vote.copy()
        if weights is None
        else expit((signals(evidence, links, window) * weights).sum(axis=1))
    )
    sure[list(links.ruled)] = [ruling.confidence for ruling in links.ruled.values()]
    return sure


def calibrate(rows: Floats, right: Flags) -> list[float] | None:
    """Weights for `confidence`, by logistic regression; None if these links are too few to tell."""
    from sklearn.linear_model import LogisticRegression

    if len(right) < _FEWEST_LINKS or right.all() or not right.any():
        return None
    return LogisticRegression(fit_intercept=False, max_iter=1000).fit(rows, right).coef_[0].round(5).tolist()
