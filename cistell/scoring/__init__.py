"""The coreference measures, with the conventions of the CoNLL and CorefUD scorers."""

from cistell.scoring.metrics import Counts, Score
from cistell.scoring.scorer import MATCHES, ZEROS, score
from cistell.scoring.scores import Scores

__all__ = ["MATCHES", "ZEROS", "Counts", "Score", "Scores", "score"]
