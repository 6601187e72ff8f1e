"""Pairs of baskets: which are worth judging, and their features."""

from cistell.pairs import context, grammar, lexical, speech
from cistell.pairs.features import (
    FEATURES,
    Feature,
    Pairs,
    feature,
    feature_matrix,
    feature_set,
    mention_feature,
)

__all__ = [
    "FEATURES",
    "Feature",
    "Pairs",
    "context",
    "feature",
    "feature_matrix",
    "feature_set",
    "grammar",
    "lexical",
    "mention_feature",
    "speech",
]
