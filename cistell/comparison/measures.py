"""The figures of a row, as functions of counts that add up over documents."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, field
from typing import Any

import numpy as np

from cistell.memory import Floats
from cistell.scoring import Counts, Score, Scores
from cistell.scoring.metrics import Tally
from cistell.scoring.scores import LABELS

_OF_ENTITIES = {name: LABELS[name] for name in ("muc", "bcub", "ceafm", "ceafe", "lea", "blanc")} | {
    "conll": "CoNLL"
}
_OF_PAIRS = {"precision": "Precision", "recall": "Recall", "f1": "F1"}


@dataclass(frozen=True)
class PairScores:
    """How well single pairs are classified, before any growth."""

    documents: tuple[Tally, ...] = field(repr=False)
    test_on: str

    @property
    def pairs(self) -> Score:
        return sum(self.documents, Tally()).score()

    def to_dict(self) -> dict[str, Any]:
        return {"pairs": self.pairs._asdict(), "test_on": self.test_on, "documents": len(self.documents)}


AnyScores = Scores | PairScores


def labels(scores: AnyScores) -> dict[str, str]:
    """The measures of such scores, by name. The last is the one that sums them up."""
    return _OF_PAIRS if isinstance(scores, PairScores) else _OF_ENTITIES


def setting(scores: AnyScores) -> str:
    if isinstance(scores, PairScores):
        return f"{scores.test_on.removesuffix('s')} pairs"
    return f"{scores.match} match, {'with' if scores.singletons else 'no'} singletons"


def counts(scores: AnyScores) -> Floats:
    """One row of counts per document."""
    return np.array([astuple(each) for each in scores.documents], float).reshape(len(scores.documents), -1)


def figures(scores: AnyScores, totals: Floats) -> Floats:
    """For each row of summed `counts`, the figure of each measure."""

    def of_pairs(tallies: Sequence[Sequence[float]]) -> list[float]:
        score = Tally(*tallies[0]).score()
        return [score.precision, score.recall, score.f1]

    def of_entities(tallies: Sequence[Sequence[float]]) -> list[float]:
        total = Counts(*[Tally(*tally) for tally in tallies])
        muc, bcub, ceafm, ceafe, lea = [
            tally.score().f1 for tally in (total.muc, total.bcub, total.ceafm, total.ceafe, total.lea)
        ]
        return [muc, bcub, ceafm, ceafe, lea, total.blanc(alpha).f1, (muc + bcub + ceafe) / 3]

    alpha = getattr(scores, "alpha", 0.5)
    measure = of_pairs if isinstance(scores, PairScores) else of_entities
    return np.array([measure(row) for row in totals.reshape(len(totals), -1, 4).tolist()])
