import io
import os
import runpy
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec

import numpy as np
import pytest
import sklearn
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder
from sklearn.utils.estimator_checks import parametrize_with_checks
from support import ROOT, need

from cistell.errors import CistellError
from cistell.memory.overlap import OverlapClassifier

NUMERIC = (6, 7, 8)


def sample(seed, n, n_classes=2, reach=1):
    """Symbols with few, many and very many values, a copied and a constant column, and three numbers."""
    rng = np.random.default_rng(seed)
    X = rng.integers(0, np.array([2, 3, 12, 150, 2, 1, 47, 4, 9]) * reach, (n, 9)).astype(float)
    X[:, 4] = 1 - X[:, 0]
    X[:, 2] *= 3
    X[:, 8] = X[:, 8] / 4 - 1
    signal = X[:, 0] + (X[:, 1] == 1) + (X[:, 6] > 30) + (rng.random(n) < 0.3)
    return X, signal.astype(int) % n_classes


@pytest.fixture(scope="module")
def timbl():
    need(shutil.which("timbl"), "needs TiMBL: apt-get install timbl")
    return runpy.run_path(str(ROOT / "benchmarks" / "timbl.py"))


def assert_agrees(timbl, memory, X, y, queries):
    ours, theirs = timbl["ask_memory"](memory.fit(X, y), queries), timbl["ask_timbl"](memory, X, y, queries)
    assert len(theirs.classes) == len(queries)
    assert timbl["disagreements"](ours, theirs) == 0


@pytest.mark.parametrize("k", [1, 2, 5])
@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize(
    "votes", [{}, {"weights": "inverse"}, {"weights": "exponential", "alpha": 20.0, "beta": 2.0}], ids=str
)
def test_the_answers_are_timbls(timbl, k, n_classes, votes):
    X, y = sample(k, 1500, n_classes)
    queries = np.vstack([X[:100], sample(10, 300)[0], sample(11, 100, reach=2)[0]])
    assert_agrees(timbl, OverlapClassifier(k, numeric=NUMERIC, **votes), X, y, queries)


@pytest.mark.parametrize("seed", range(12))
def test_ties_and_duplicates_go_as_in_timbl(timbl, seed):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(0, 3, (60, 4)), rng.permutation(np.repeat([0, 1, 2], [18, 23, 19]))
    memory = OverlapClassifier(1 + seed % 3, numeric=[3] * (seed % 2))
    assert_agrees(timbl, memory, X, y, rng.integers(0, 4, (200, 4)))


@pytest.mark.parametrize("k", [1, 2])
def test_a_feature_without_weight_goes_as_in_timbl(timbl, k):
    X = np.array([[0, 0], [1, 0], [0, 1], [1, 1], [0, 2], [1, 2], [0, 2], [1, 2], [0, 3], [1, 3]])
    y = np.array([0, 1, 1, 0, 1, 1, 1, 1, 0, 0])
    assert_agrees(timbl, OverlapClassifier(k), X, y, np.vstack([X, [[2, 0], [2, 3], [0, 9]]]))


@pytest.mark.slow
def test_the_answers_on_real_pairs_are_timbls(timbl, corpora):
    need(find_spec("en_core_web_md"), "needs a pipeline: python -m spacy download en_core_web_md")
    X, y, numeric, queries = timbl["gum_pairs"](corpora / "en_gum", 2000, step=12)
    for k, weights in (1, "uniform"), (5, "uniform"), (5, "inverse"):
        assert_agrees(timbl, OverlapClassifier(k, weights=weights, numeric=numeric), X, y, queries)


@pytest.mark.parametrize("k", [1, 4, 10_000])
def test_the_neighbours_are_those_of_a_full_scan(k):
    X, y = sample(0, 2000, 3)
    X, y = np.vstack([X, X[:500]]), np.r_[y, y[500:1000]]
    memory = OverlapClassifier(k, numeric=NUMERIC).fit(X, y)
    queries = sample(1, 40, reach=2)[0]
    for query, distances, indices, counts in zip(queries, *memory.kneighbors(queries), strict=True):
        differences = (query != X).astype(float)
        differences[:, NUMERIC] = np.abs(X - query)[:, NUMERIC] / np.ptp(X[:, NUMERIC], axis=0)
        scan = differences @ memory.feature_weights_
        within = scan <= np.unique(scan.round(12))[:k][-1] + 1e-12
        assert sorted(map(tuple, memory.instances(indices))) == sorted(set(map(tuple, X[within])))
        assert counts.sum(axis=0).tolist() == np.bincount(y[within], minlength=3).tolist()
        assert np.repeat(distances, counts.sum(axis=1)) == pytest.approx(np.sort(scan[within]))


def assert_same(a, b):
    for ours, theirs in zip(a, b, strict=True):
        np.testing.assert_array_equal(ours, theirs)


def test_neither_training_order_nor_batches_nor_threads_matter():
    X, y = sample(0, 1000, 3)
    queries, order = sample(1, 20_000)[0], np.random.default_rng(0).permutation(len(X))
    a, b = (OverlapClassifier(2, numeric=NUMERIC).fit(X[rows], y[rows]) for rows in (order, slice(None)))
    assert_same(a.to_arrays().values(), b.to_arrays().values())
    with ThreadPoolExecutor(2) as pool:
        parts = zip(*pool.map(b.vote, np.array_split(queries, 50)), strict=True)
    assert_same(a.vote(queries), map(np.concatenate, parts))
    assert a.vote(np.empty((0, 9), int)).proba.shape == (0, 3)


def reloaded(memory):
    file = io.BytesIO()
    np.savez_compressed(file, **memory.to_arrays())
    file.seek(0)
    return OverlapClassifier.from_arrays(np.load(file, allow_pickle=False), **memory.get_params())


@pytest.mark.parametrize("kind", ["codes", "strings", "objects", "hashes"])
def test_symbols_of_any_type_give_the_same_votes_before_and_after_saving(kind):
    def convert(X):
        X = (X * 4).astype(np.int16)
        if kind == "objects":
            return np.array([[f"v{row[0]}", *row[1:]] for row in X.tolist()], object)
        hashes = X + np.array([2**60] * 6 + [0] * 3)
        return {"codes": X, "strings": X.astype(str), "hashes": hashes}[kind]

    (X, y), queries = sample(0, 500), sample(1, 200, reach=2)[0]
    expected = OverlapClassifier(numeric=NUMERIC).fit(X, y).vote(queries)
    memory = OverlapClassifier(numeric=NUMERIC).fit(convert(X), np.array(["apart", "link"], object)[y])
    np.testing.assert_allclose(memory.predict_proba(convert(queries)), expected.proba)
    assert_same(reloaded(memory).vote(convert(queries)), memory.vote(convert(queries)))
    assert set(reloaded(memory).predict(convert(queries))) == {"apart", "link"}
    nearest = memory.instances(memory.kneighbors(convert(X[:1])).indices[0])[0]
    assert str(nearest[0]).removesuffix(".0") == str(convert(X)[0, 0])


def test_saturation_clips_numbers_to_the_training_range():
    X, y = sample(0, 500)
    far = sample(1, 100, reach=5)[0]
    clipped = far.copy()
    clipped[:, NUMERIC] = far[:, NUMERIC].clip(X[:, NUMERIC].min(axis=0), X[:, NUMERIC].max(axis=0))
    memory = OverlapClassifier(numeric=NUMERIC).fit(X, y)
    expected, unclipped = memory.vote(clipped), memory.vote(far)
    assert_same(memory.set_params(saturate=True).vote(far), expected)
    assert unclipped.distance.sum() > expected.distance.sum()


def test_a_far_query_still_gets_exponential_votes():
    memory = OverlapClassifier(weights="exponential", numeric=[0]).fit([[0], [1]], [0, 1])
    assert memory.predict_proba([[5000]])[0] == pytest.approx(np.array([1, np.e]) / (1 + np.e))


@pytest.mark.parametrize(
    "damage",
    [
        lambda arrays: arrays.pop("column_3"),
        lambda arrays: arrays.update(column_0=arrays["column_0"] + 2),
        lambda arrays: arrays.update(counts=arrays["counts"][:-1]),
        lambda arrays: arrays.update(splits=arrays["splits"][:-2]),
        lambda arrays: arrays.update(splits=arrays["splits"] * 9),
        lambda arrays: arrays.update(offsets=arrays["offsets"] + 1),
        lambda arrays: arrays.update(classes=np.arange(5)),
    ],
)
def test_damaged_arrays_are_refused(damage):
    arrays = OverlapClassifier(numeric=NUMERIC).fit(*sample(0, 300)).to_arrays()
    damage(arrays)
    with pytest.raises(CistellError, match="damaged"):
        OverlapClassifier.from_arrays(arrays)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"n_neighbors": 0}, "n_neighbors"),
        ({"weights": "invers"}, "Did you mean 'inverse'"),
        ({"numeric": [9]}, "from 0 to 8"),
        ({"alpha": -1}, "alpha"),
    ],
)
def test_bad_settings_are_named(setting, message):
    with pytest.raises(CistellError, match=message):
        OverlapClassifier(**setting).fit(*sample(0, 20))


def test_in_a_pipeline_and_a_grid_search():
    X, y = sample(0, 600)
    pipeline = make_pipeline(OrdinalEncoder(), OverlapClassifier(numeric=[2]))
    grid = {"overlapclassifier__n_neighbors": [1, 3], "overlapclassifier__weights": ["uniform", "inverse"]}
    assert GridSearchCV(pipeline, grid, cv=3, error_score="raise").fit(X[:, [0, 1, 6]], y).best_score_ > 0.6


@parametrize_with_checks([OverlapClassifier(1), OverlapClassifier(numeric=(0,), weights="inverse")])
def test_scikit_learns_contract(estimator, check):
    if check.func.__name__ == "check_positive_only_tag_during_fit" and sklearn.__version__.startswith(
        ("1.6", "1.7", "1.8")
    ):
        pytest.skip("in older releases this check itself breaks on a categorical estimator's integers")
    check(estimator)


@pytest.mark.slow
def test_it_works_where_no_cache_can_be_written():
    code = "from cistell.memory.overlap import OverlapClassifier as C\n"
    code += "print(C(1).fit([[1], [2]], [7, 8]).predict([[2]]))"
    # With only the locator for notebooks, Numba finds no folder for its cache, as on a read-only system.
    env = os.environ | {"NUMBA_CACHE_LOCATOR_CLASSES": "IPythonCacheLocator"}
    result = subprocess.run([sys.executable, "-c", code], cwd=ROOT, env=env, capture_output=True, text=True)
    assert result.stdout == "[8]\n", result.stderr
