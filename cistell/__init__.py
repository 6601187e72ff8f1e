"""Cistell: memory-based coreference resolution."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from cistell.document import Document, Entity, GrownEntity, Link, Mention
from cistell.errors import CistellError, CistellWarning
from cistell.result import Result

if TYPE_CHECKING:
    from cistell.agreement import agree
    from cistell.batches import resolve_files
    from cistell.comparison import ablate, compare
    from cistell.config import Config, load_config
    from cistell.evaluation import evaluate
    from cistell.explaining import explain
    from cistell.formats import read, write
    from cistell.inputs import Input
    from cistell.pairs import feature, mention_feature
    from cistell.resolver import Resolver, load
    from cistell.scoring import score
    from cistell.statistics import stats
    from cistell.training import train
    from cistell.training.teaching import teach

# ONNX Runtime and Hugging Face's client report on their use unless these are set before they are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

# Imported on first use, so that scoring a file or asking for help loads no model code.
_MODULES = {
    "Config": "config",
    "Input": "inputs",
    "Resolver": "resolver",
    "ablate": "comparison",
    "agree": "agreement",
    "compare": "comparison",
    "evaluate": "evaluation",
    "explain": "explaining",
    "feature": "pairs",
    "load": "resolver",
    "load_config": "config",
    "mention_feature": "pairs",
    "read": "formats",
    "resolve_files": "batches",
    "score": "scoring",
    "stats": "statistics",
    "teach": "training.teaching",
    "train": "training",
    "write": "formats",
}

__all__ = [
    "CistellError",
    "CistellWarning",
    "Config",
    "Document",
    "Entity",
    "GrownEntity",
    "Input",
    "Link",
    "Mention",
    "Resolver",
    "Result",
    "ablate",
    "agree",
    "compare",
    "evaluate",
    "explain",
    "feature",
    "load",
    "load_config",
    "mention_feature",
    "read",
    "resolve_files",
    "score",
    "stats",
    "teach",
    "train",
    "write",
]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'cistell' has no attribute {name!r}")
    return getattr(import_module(f"cistell.{_MODULES[name]}"), name)
