"""What a feature is, how one is added, and how a set of them is computed for arrays of pairs."""

from collections.abc import Callable, Sequence
from importlib.metadata import entry_points
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from cistell.baskets import Baskets, Flags
from cistell.errors import CistellError, unknown
from cistell.registry import Registry
from cistell.resources import shipped
from cistell.words import Ints

Values = NDArray[Any]
F = TypeVar("F", bound=Callable[..., Values])

NOT_APPLICABLE = 2
ANSWERS = ("false", "true", "not applicable")
_LARGEST = np.iinfo(np.int16).max


class Pairs(NamedTuple):
    """Rows of one document's baskets; each `m1` comes before its `m2`."""

    baskets: Baskets
    m1: Ints
    m2: Ints


class Feature(NamedTuple):
    name: str
    compute: Callable[[Pairs], Values]
    description: str
    values: Sequence[str] | None  # the names of its codes; None for a number

    @property
    def numeric(self) -> bool:
        return self.values is None


FEATURES: Registry[Feature] = Registry("feature")


def feature(values: Sequence[str] | None = ANSWERS) -> Callable[[F], F]:
    """Register a function of `(baskets, m1, m2)`, which gives one code, or one count, per pair."""

    def register(function: F) -> F:
        name = function.__name__
        FEATURES[name] = Feature(name, lambda pairs: function(*pairs), function.__doc__ or "", values)
        return function

    return register


def mention_feature(values: Sequence[str] | None = ANSWERS) -> Callable[[F], F]:
    """Register a function of the baskets, which gives one value per mention, as NAME_m1 and NAME_m2."""

    def register(function: F) -> F:
        for side in ("m1", "m2"):

            def compute(pairs: Pairs, side: str = side) -> Values:
                return pairs.baskets.derived(function)[getattr(pairs, side)]

            name = f"{function.__name__}_{side}"
            FEATURES[name] = Feature(name, compute, function.__doc__ or "", values)
        return function

    return register


def answer(truth: Flags, applicable: Flags) -> Values:
    return np.where(applicable, truth, NOT_APPLICABLE)


def share_a_value(ids: Ints, m1: Ints, m2: Ints) -> Flags:
    """Whether two rows of a matrix padded with -1 have an id in common."""
    shared = np.zeros(len(m1), dtype=bool)
    filled = np.flatnonzero((ids[m1, 0] >= 0) & (ids[m2, 0] >= 0))
    left, right = ids[m1[filled]], ids[m2[filled]]
    left = np.where(left < 0, -2, left)
    shared[filled] = (left[:, :, None] == right[:, None, :]).reshape(-1, ids.shape[1] ** 2).any(axis=1)
    return shared


def packed(ids: Ints) -> Ints:
    """The matrix with its padding moved to the end of each row, as `share_a_value` needs it."""
    return -np.sort(-ids, axis=1)


def feature_set(names: str | Sequence[str]) -> list[Feature]:
    """The features of a list of names, or of the named list in features/sets."""
    if isinstance(names, str):
        sets = {path.stem: path for path in (shipped("features") / "sets").glob("*.txt")}
        if names not in sets:
            raise unknown("feature set", names, sets)
        lines = sets[names].read_text(encoding="utf-8-sig").splitlines()
        names = [name for line in lines for name in line.partition("#")[0].split()]
    if not names:
        raise CistellError("memory.features is empty. Name a feature set, or list at least one feature.")
    if not FEATURES.keys() >= set(names):
        for plugin in entry_points(group="cistell.features"):
            plugin.load()
    return [FEATURES[name] for name in names]


def feature_matrix(features: Sequence[Feature], pairs: Pairs) -> NDArray[np.int16]:
    """One row per pair, one column per feature."""
    columns = np.empty((len(features), len(pairs.m1)), dtype=np.int16)
    for column, each in zip(columns, features, strict=True):
        values = each.compute(pairs)
        column[:] = np.minimum(values, _LARGEST) if each.numeric else values
    return np.ascontiguousarray(columns.T)
