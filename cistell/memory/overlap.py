"""TiMBL's IB1, with gain-ratio weighted overlap, as a scikit-learn classifier."""

from collections.abc import Iterator, Mapping, Sequence
from numbers import Integral, Real
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from cistell.errors import CistellError, unknown
from cistell.memory import search
from cistell.memory.instances import InstanceBase
from cistell.memory.tree import Array

DECAYS = {"uniform": search.UNIFORM, "inverse": search.INVERSE, "exponential": search.EXPONENTIAL}
BATCH = 16_384


class SettingError(CistellError, ValueError):
    """A bad setting, of the type that scikit-learn's users expect too."""


class Vote(NamedTuple):
    """One row per query."""

    proba: Array  # each class's share of the votes
    winner: Array  # an index into `classes_`
    distance: Array  # to the nearest neighbour


class Neighbors(NamedTuple):
    """One array per query, nearest first. Their lengths differ, since many instances may share a distance."""

    distances: list[Array]
    indices: list[Array]  # for `instances`
    counts: list[Array]  # [neighbour, class]


class OverlapClassifier(ClassifierMixin, BaseEstimator):
    """Classify by the vote of all stored instances at the `n_neighbors` least distances.

    The columns in `numeric` are compared by their difference; all others, numbers or strings, only by
    equality. `weights` makes a vote at distance d count 1 (uniform), 1 / d (inverse) or
    exp(-alpha * d**beta) (exponential). `saturate` clips numeric values to their training range.
    Every setting but `numeric` may be changed after fitting.
    """

    def __init__(
        self,
        n_neighbors: int = 5,
        *,
        weights: str = "uniform",
        numeric: Sequence[int] = (),
        alpha: float = 1.0,
        beta: float = 1.0,
        saturate: bool = False,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.weights = weights
        self.numeric = numeric
        self.alpha = alpha
        self.beta = beta
        self.saturate = saturate

    def fit(self, X: Any, y: Any) -> Self:
        self._check_settings()
        X, y = validate_data(self, X, y, dtype=None)
        check_classification_targets(y)
        if not all(_is_integer(f) and 0 <= f < X.shape[1] for f in self.numeric):
            raise SettingError(f"numeric must hold columns from 0 to {X.shape[1] - 1}, not {self.numeric!r}.")
        numeric = np.isin(np.arange(X.shape[1]), list(self.numeric))
        self._symbols = {int(f): np.unique(X[:, f].astype(str)) for f in _text_columns(X) if not numeric[f]}
        classes, labels = np.unique(y, return_inverse=True)
        return self._adopt(InstanceBase.learn(self._as_numbers(X), labels, numeric), classes)

    def vote(self, X: Any) -> Vote:
        """Shares, winners and nearest distances from one search.

        A tie tries one more distance. If that ties too, the first vote stands, and of its leaders the class
        most frequent in training wins; of equally frequent ones, the first in `classes_`.
        """
        X = self._checked(X)
        decay = DECAYS[self.weights], float(self.alpha), float(self.beta)
        votes, distance = np.empty((len(X), len(self.classes_))), np.empty(len(X))
        for rows, queries in self._batches(X):
            votes[rows], distance[rows] = search.vote(self._index, *queries, self._k(), decay)
        winner = self._by_frequency[votes[:, self._by_frequency].argmax(axis=1)]
        return Vote(votes / votes.sum(axis=1, keepdims=True), winner, distance)

    def predict(self, X: Any) -> Array:
        winner = self.vote(X).winner
        return self.classes_[winner]

    def predict_proba(self, X: Any) -> Array:
        return self.vote(X).proba

    def kneighbors(self, X: Any) -> Neighbors:
        """The distinct stored instances at the `n_neighbors` least distances from each row."""
        result = Neighbors([], [], [])
        for _, (bits, numbers, unseen) in self._batches(self._checked(X)):
            found = search.neighbors(self._index, bits, numbers, self._k())
            for (indices, distances), extra in zip(found, unseen, strict=True):
                order = np.lexsort((indices, distances))
                result.distances.append(distances[order] + extra)
                result.indices.append(indices[order])
                result.counts.append(self._index.counts[indices[order]].astype(np.int64))
        return result

    def instances(self, indices: Any) -> Array:
        """The stored instances that `kneighbors` points to, as rows like those of X."""
        self._check_fitted()
        rows = self._base.rows(np.asarray(indices, np.intp))
        if self._symbols:
            rows = rows.astype(object)
            for f, symbols in self._symbols.items():
                rows[..., f] = symbols[rows[..., f].astype(np.intp)]
        return rows

    def to_arrays(self) -> dict[str, Array]:
        """What was learnt, without the settings. `numpy.savez_compressed` stores it without pickle."""
        self._check_fitted()
        symbols = {f"symbols_{f}": symbols for f, symbols in self._symbols.items()}
        return {"classes": np.array(self.classes_.tolist()), **symbols, **self._base.to_arrays()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], **params: Any) -> Self:
        """The fitted classifier that `to_arrays` described, with these settings."""
        self = cls(**params)
        self._check_settings()
        try:
            base, classes = InstanceBase.from_arrays(arrays), arrays["classes"]
            if classes.shape != base.counts.shape[1:]:
                raise ValueError("its classes do not fit its counts")
            self._adopt(base, classes)
        except (KeyError, ValueError) as error:
            fault = f"it lacks an array: {error}" if isinstance(error, KeyError) else error
            raise CistellError(f"The memory is damaged ({fault}). Train or fetch the model again.") from error
        numeric = tuple(np.flatnonzero(base.numeric).tolist())
        if set(params.get("numeric", numeric)) != set(numeric):
            raise SettingError(f"The memory was trained with numeric={numeric}, which cannot be changed.")
        self.numeric, self.n_features_in_ = numeric, len(base.weights)
        names = {f: f"symbols_{f}" for f in range(self.n_features_in_)}
        self._symbols = {f: arrays[name] for f, name in names.items() if name in arrays}
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.categorical = True
        return tags

    def _adopt(self, base: InstanceBase, classes: Array) -> Self:
        self._base, self._index = base, base.index()
        self._by_frequency = np.argsort(-base.counts.sum(axis=0, dtype=np.int64), kind="stable")
        self.classes_, self.feature_weights_, self.n_instances_ = classes, base.weights, len(base.counts)
        return self

    def _k(self) -> int:
        return min(int(self.n_neighbors), self.n_instances_)

    def _check_settings(self) -> None:
        if not (_is_integer(self.n_neighbors) and self.n_neighbors >= 1):
            raise SettingError(f"n_neighbors must be a whole number from 1, not {self.n_neighbors!r}.")
        if self.weights not in DECAYS:
            raise SettingError(str(unknown("weights", self.weights, DECAYS)))
        for name, value in ("alpha", self.alpha), ("beta", self.beta):
            if not (isinstance(value, Real) and 0 <= float(value) < np.inf):
                raise SettingError(f"{name} must be a number from 0, not {value!r}.")

    def _check_fitted(self) -> None:
        if not hasattr(self, "_index"):
            raise NotFittedError("This OverlapClassifier is not fitted yet. Call fit first.")

    def _checked(self, X: Any) -> Array:
        self._check_fitted()
        self._check_settings()
        # scikit-learn's checks take longer than a small search, and a plain array of codes needs none.
        plain = type(X) is np.ndarray and X.dtype.kind in "iu" and X.shape[1:] == (self.n_features_in_,)
        if plain and not hasattr(self, "feature_names_in_"):
            return X
        return validate_data(self, X, dtype=None, reset=False, ensure_min_samples=0)

    def _batches(self, X: Array) -> Iterator[tuple[slice, tuple[Array, Array, Array]]]:
        for first in range(0, len(X), BATCH):
            rows = slice(first, first + BATCH)
            numbers = np.array(self._as_numbers(X[rows]), np.float64, order="C")
            yield rows, search.encode(self._index, numbers, bool(self.saturate))

    def _as_numbers(self, X: Array) -> Array:
        """Strings become their numbers among the training values, or -1."""
        if not self._symbols and X.dtype.kind in "biuf":
            return X
        numbers = np.empty(X.shape)
        for f, column in enumerate(X.T):
            if f in self._symbols:
                symbols, text = self._symbols[f], column.astype(str)
                at = np.minimum(np.searchsorted(symbols, text), len(symbols) - 1)
                numbers[:, f] = np.where(symbols[at] == text, at, -1)
            else:
                numbers[:, f] = column
        if not np.isfinite(numbers).all():
            raise ValueError("X holds NaN or infinity. Give a missing value a code of its own.")
        return numbers


def _is_integer(value: Any) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def _text_columns(X: Array) -> list[int]:
    """The columns that floats cannot stand for: strings, and integers as large as hashes."""

    def is_text(column: Array) -> bool:
        if column.dtype == object:
            return not all(isinstance(value, Real) and abs(float(value)) < 2**53 for value in column)
        if column.dtype.kind in "iu" and column.itemsize == 8:
            return max(int(column.max()), -int(column.min())) >= 2**53
        return column.dtype.kind in "US"

    return [f for f, column in enumerate(X.T) if is_text(column)]
