"""Experiments: configs and their sweeps side by side, and what each feature is worth."""

from cistell.comparison.ablation import Ablation, ablate
from cistell.comparison.classifiers import CLASSIFIERS
from cistell.comparison.results import Comparison, Row
from cistell.comparison.running import compare

__all__ = ["CLASSIFIERS", "Ablation", "Comparison", "Row", "ablate", "compare"]
