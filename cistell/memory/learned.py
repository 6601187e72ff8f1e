"""The precedents as a scikit-learn estimator. It stands apart, since importing that library would double start-up."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from cistell.memory import Floats
from cistell.memory.precedents import Precedents


class PrecedentClassifier(Precedents, ClassifierMixin, BaseEstimator):
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        points, labels = validate_data(self, X, y, dtype=np.float32)
        check_classification_targets(labels)
        return super().fit(points, labels)

    def _search(self, X: ArrayLike) -> tuple[Floats, NDArray[np.int64]]:
        check_is_fitted(self)
        return super()._search(validate_data(self, X, reset=False, dtype=np.float32))

    def predict_proba(self, X: ArrayLike) -> Floats:
        return self.vote(X)[0]

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        winners = self.vote(X)[1]
        return self.classes_[winners]
