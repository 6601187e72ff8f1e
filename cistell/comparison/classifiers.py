"""Other classifiers in the memory's place. They keep no precedents, so they serve in experiments only."""

from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from cistell.memory import Floats
from cistell.pairs import Feature
from cistell.registry import Registry

MEMORY = "memory"

# From the features and a seed to an unfitted scikit-learn classifier of their codes.
CLASSIFIERS: Registry[Callable[[Sequence[Feature], int], Any]] = Registry("classifier")


@CLASSIFIERS.register("decision-tree")
def _tree(features: Sequence[Feature], seed: int) -> Any:
    from sklearn.tree import DecisionTreeClassifier

    return DecisionTreeClassifier(criterion="entropy", min_samples_leaf=10, random_state=seed)


@CLASSIFIERS.register("random-forest")
def _forest(features: Sequence[Feature], seed: int) -> Any:
    from sklearn.ensemble import RandomForestClassifier

    return RandomForestClassifier(50, min_samples_leaf=5, random_state=seed)


@CLASSIFIERS.register("gradient-boosting")
def _boosting(features: Sequence[Feature], seed: int) -> Any:
    from sklearn.ensemble import HistGradientBoostingClassifier

    symbolic = [each.values is not None and len(each.values) < 255 for each in features]
    return HistGradientBoostingClassifier(categorical_features=symbolic, random_state=seed)


@CLASSIFIERS.register("logistic-regression")
def _logistic(features: Sequence[Feature], seed: int) -> Any:
    from sklearn.linear_model import LogisticRegression

    return _over_indicators(features, LogisticRegression(max_iter=1000))


@CLASSIFIERS.register("naive-bayes")
def _bayes(features: Sequence[Feature], seed: int) -> Any:
    from sklearn.naive_bayes import BernoulliNB

    return _over_indicators(features, BernoulliNB())


def _over_indicators(features: Sequence[Feature], classifier: Any) -> Any:
    """A code is no quantity, so each gets a column of its own. Numbers are standardised."""
    from sklearn.compose import make_column_transformer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    numbers = StandardScaler(), [each.numeric for each in features]
    codes = OneHotEncoder(handle_unknown="ignore")
    return make_pipeline(make_column_transformer(numbers, remainder=codes, sparse_threshold=1), classifier)


class StandIn:
    """Votes as a memory does, with probabilities for shares and no distances."""

    def __init__(self, classifier: Any) -> None:
        self.classifier = classifier

    def fit(self, instances: Any, classes: Any, /) -> Self:
        self.classifier.fit(instances, classes)
        return self

    def vote(self, instances: Any, /) -> tuple[Floats, NDArray[Any], Floats]:
        shares = self.classifier.predict_proba(instances)
        return shares, shares.argmax(axis=1), np.zeros(len(shares))

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        raise TypeError("Only a memory can be saved in a model.")
