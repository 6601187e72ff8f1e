"""Intervals and tests, against SciPy's and against what they promise."""

import random
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from cistell.comparison.measures import PairScores
from cistell.comparison.results import Section
from cistell.comparison.uncertainty import Estimate, Resampling, holm
from cistell.scoring import Scores
from cistell.scoring.metrics import Tally, count


def pair_scores(random, size, skill=0.7):
    key = random.integers(5, 60, size)
    found, wrong = random.binomial(key, random.beta(8 * skill, 8 - 8 * skill, size)), random.poisson(5, size)
    return PairScores(
        tuple(map(Tally.common, found.tolist(), key.tolist(), (found + wrong).tolist())), "balanced"
    )


def scores(*documents):
    return Scores(
        tuple(count(key, response, {n: n for n in range(len(key))}) for key, response in documents), "exact"
    )


def test_the_test_on_few_documents_is_scipys_exact_one():
    draw = random.Random(0)
    keys = [draw.choices(range(4), k=12) for _ in range(6)]
    ours, theirs = (
        scores(*((key, [n if draw.random() < skill else draw.randrange(5) for n in key]) for key in keys))
        for skill in (0.7, 0.5)
    )
    every = ours.documents + theirs.documents

    def gap(*sides):
        one, other = (replace(ours, documents=tuple(every[int(n)] for n in side)).conll for side in sides)
        return one - other

    expected = stats.permutation_test((range(6), range(6, 12)), gap, permutation_type="samples")
    found = Resampling().differences(ours, theirs)
    assert (found["conll"].value, found["conll"].p) == pytest.approx((expected.statistic, expected.pvalue))
    assert found["blanc"].value == pytest.approx(ours.blanc.f1 - theirs.blanc.f1)


def test_the_interval_is_scipys():
    row = pair_scores(np.random.default_rng(0), 40)
    columns = [[getattr(each, name) for each in row.documents] for name in ("correct", "key", "response")]

    def f1(correct, key, response, axis):
        return 200 * correct.sum(axis) / (key.sum(axis) + response.sum(axis))

    expected = stats.bootstrap(
        columns, f1, paired=True, method="percentile", random_state=0
    ).confidence_interval
    assert Resampling().estimates(row)["f1"][:3] == pytest.approx((row.pairs.f1, *expected), abs=0.3)


def test_equal_systems_seldom_differ_and_unequal_ones_do():
    random = np.random.default_rng(0)

    def p(skill):
        return Resampling().differences(pair_scores(random, 25, skill), pair_scores(random, 25))["f1"].p

    assert sum(p(0.7) < 0.05 for _ in range(30)) <= 4 and p(0.4) < 0.001
    same = pair_scores(random, 25)
    assert Resampling().differences(same, same)["f1"] == (0, 0, 0, 1)


def test_holm_stops_at_its_first_failure():
    tests = [Estimate(0, 0, 0, p) for p in (0.04, 0.01, 0.03, 0.016)]
    assert holm(tests) == [False, True, False, True]


def test_differing_rankings_are_told():
    key = [0, 0, 0, 1, 2, 3, 4, 5]
    rows = {"all": scores((key, [0] * 8)), "none": scores((key, range(8))), "right": scores((key, key))}
    section = Section(rows, "", Resampling(), [])
    assert [(ranks["muc"], ranks["bcub"]) for ranks in section.ranks.values()] == [(2, 3), (3, 2), (1, 1)]
    assert "differently" in section.tables()[-1].title
    del rows["none"]
    assert not Section(rows, "", Resampling(), []).rankings_differ
