"""The memory of the learned metric: the nearest of a thousand or so precedents vote."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial import KDTree

from cistell.memory import Floats

_CLUSTERED = 100_000


class Precedents:
    """k nearest neighbours among medoids, for points of a trained Euclidean space.

    Each precedent is a real training instance that stands for those nearest to it, and divides its vote as
    their classes divide. Votes weigh by inverse distance. `precedent_indices_` says which instances were kept.
    """

    def __init__(self, n_neighbors: int = 8, n_precedents: int = 1024, random_state: int = 0) -> None:
        self.n_neighbors = n_neighbors
        self.n_precedents = n_precedents
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        points = np.asarray(X, dtype=np.float32)
        self.classes_, classes = np.unique(y, return_inverse=True)
        self.precedent_indices_ = self._medoids(points, classes)
        _, nearest = KDTree(points[self.precedent_indices_]).query(points)
        counts = np.zeros((len(self.precedent_indices_), len(self.classes_)), dtype=np.int64)
        np.add.at(counts, (nearest, classes), 1)
        return self._store(points[self.precedent_indices_], counts)

    def _medoids(self, points: Floats, classes: NDArray[np.int64]) -> NDArray[np.int64]:
        from sklearn.cluster import MiniBatchKMeans

        # Classes are drawn equally often, or the few coreferent pairs would get too few precedents to tell apart.
        weights = 1 / np.bincount(classes)[classes]
        random = np.random.default_rng(self.random_state)
        drawn = np.argsort(random.exponential(size=len(points)) / weights)[:_CLUSTERED]
        drawn = drawn[np.unique(points[drawn], axis=0, return_index=True)[1]]
        if len(drawn) <= self.n_precedents:
            return np.sort(drawn)
        means = MiniBatchKMeans(self.n_precedents, batch_size=4096, n_init=1, random_state=self.random_state)
        _, nearest = KDTree(points[drawn]).query(means.fit(points[drawn]).cluster_centers_)
        return np.unique(drawn[nearest])

    def _store(self, precedents: Floats, counts: NDArray[np.int64]) -> Self:
        self.precedents_, self.counts_ = precedents, counts
        self.n_features_in_ = precedents.shape[1]
        self._tree = KDTree(precedents)
        self._shares = counts / counts.sum(axis=1, keepdims=True)
        return self

    def _search(self, X: ArrayLike) -> tuple[Floats, NDArray[np.int64]]:
        return self._tree.query(X, range(1, min(self.n_neighbors, len(self.counts_)) + 1))

    def kneighbors(self, X: ArrayLike) -> tuple[Floats, NDArray[np.int64], NDArray[np.int64]]:
        """The distances and indices of each point's nearest precedents, and their class counts."""
        distances, indices = self._search(X)
        return distances, indices, self.counts_[indices]

    def vote(self, X: ArrayLike) -> tuple[Floats, NDArray[np.int64], Floats]:
        """Each class's share of the vote, the winner's index in `classes_`, and the nearest distance."""
        distances, indices = self._search(X)
        shares = np.einsum("nk,nkc->nc", self.weights(distances), self._shares[indices])
        return shares, shares.argmax(axis=1), distances[:, 0]

    @staticmethod
    def weights(distances: Floats) -> Floats:
        """Each neighbour's share of the vote."""
        inverse = 1 / (distances + 1e-6)
        return inverse / inverse.sum(axis=-1, keepdims=True)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {"classes": self.classes_, "precedents": self.precedents_, "counts": self.counts_}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]], **params: Any) -> Self:
        classifier = cls(**params)
        classifier.classes_ = arrays["classes"]
        return classifier._store(arrays["precedents"], arrays["counts"])
