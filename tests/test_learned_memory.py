import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from cistell.memory.learned import PrecedentClassifier
from cistell.pairs.sampling import fellow_members


@pytest.fixture(scope="module")
def points():
    random = np.random.default_rng(0)
    X = random.normal(size=(3000, 3)).astype(np.float32)
    return X, random.random(3000) < 1 / (1 + np.exp(-3 * X[:, 0]))


def test_precedents_are_real_instances_and_account_for_all_of_them(points):
    X, y = points
    memory = PrecedentClassifier(n_precedents=64).fit(X, y)
    assert 32 < len(memory.precedents_) <= 64
    assert np.array_equal(memory.precedents_, X[memory.precedent_indices_])
    assert memory.counts_.sum(axis=0).tolist() == [(~y).sum(), y.sum()]


def test_the_vote_is_that_of_the_neighbours_that_brute_force_finds(points):
    memory = PrecedentClassifier(5, 64).fit(*points)
    queries = np.random.default_rng(1).normal(size=(200, 3))
    everything = np.linalg.norm(queries[:, None] - memory.precedents_, axis=2)
    distances, indices, counts = memory.kneighbors(queries)
    assert np.array_equal(indices, everything.argsort(axis=1)[:, :5])
    expected = np.average(counts[..., 1] / counts.sum(axis=2), axis=1, weights=1 / distances)
    shares, _, nearest = memory.vote(queries)
    assert shares[:, 1] == pytest.approx(expected, abs=1e-4)
    assert nearest == pytest.approx(everything.min(axis=1), abs=1e-5)


def test_what_is_stored_decides(points):
    X, y = points
    arrays = PrecedentClassifier(5, 64).fit(X, y).to_arrays()
    same = PrecedentClassifier.from_arrays(arrays, n_neighbors=5)
    contrary = PrecedentClassifier.from_arrays(arrays | {"counts": arrays["counts"][:, ::-1]}, n_neighbors=5)
    assert same.score(X, y) > 0.8
    assert np.array_equal(contrary.predict(X), ~same.predict(X))


def test_it_is_a_scikit_learn_estimator(points):
    check_estimator(PrecedentClassifier(), on_skip=None)
    pipeline = make_pipeline(StandardScaler(), PrecedentClassifier(n_precedents=32))
    assert (
        GridSearchCV(pipeline, {"precedentclassifier__n_neighbors": [1, 4]}, cv=2).fit(*points).best_score_
        > 0.75
    )


@pytest.mark.parametrize("seed", range(5))
def test_fellow_members_precede_the_mention_and_belong_to_a_candidates_chain(seed):
    random = np.random.default_rng(seed)
    chains = random.integers(12, size=80)
    earlier = np.maximum(np.arange(80)[:, None] - np.arange(1, 4), -1)
    fellows = fellow_members(earlier, chains, 2, random)
    assert (fellows[0] == -1).all()
    for row in range(1, 80):
        offered = {chains[other] for other in earlier[row] if other >= 0}
        assert all(0 <= fellow < row and chains[fellow] in offered for fellow in fellows[row])
        assert chains[row] not in offered or chains[fellows[row, 0]] == chains[row]
    assert (np.arange(80)[:, None] - fellows).max() > 20
