"""What can be chosen by name, and fetching what a model needs."""

import logging
from collections.abc import Callable
from pathlib import Path

from cistell.config import load_config, shipped_configs
from cistell.formats import FORMATS
from cistell.growth import STRATEGIES
from cistell.model import DEFAULT_MODEL, read_model, shipped_models
from cistell.pairs import feature_set
from cistell.registry import Registry
from cistell.resources import shipped, shipped_schemes

log = logging.getLogger("cistell")


def _models() -> dict[str, str]:
    described = {}
    for name, folder in shipped_models().items():
        model = read_model(folder)
        default = "; the default" if name == DEFAULT_MODEL else ""
        described[name] = f"{model.config.description} (schemes: {', '.join(model.schemes)}{default})"
    return described


def _configs() -> dict[str, str]:
    return {name: load_config(path).description for name, path in shipped_configs().items()}


def _strategies() -> dict[str, str]:
    return {name: strategy.description for name, strategy in STRATEGIES.items()}


def _formats() -> dict[str, str]:
    described = {}
    for name, format in FORMATS.items():
        only = "" if format.reader and format.writer else "; input only" if format.reader else "; output only"
        described[name] = f"{format.description} ({' '.join(format.extensions)}{only})"
    return described


def _feature_sets() -> dict[str, str]:
    names = sorted(path.stem for path in (shipped("features") / "sets").glob("*.txt"))
    return {name: f"{len(feature_set(name))} features" for name in names}


_KINDS: Registry[Callable[[], dict[str, str]]] = Registry("kind of part")
_KINDS.update(
    {
        "models": _models,
        "configs": _configs,
        "strategies": _strategies,
        "schemes": shipped_schemes,
        "formats": _formats,
        "feature-sets": _feature_sets,
    }
)


def available(*kinds: str) -> dict[str, dict[str, str]]:
    """For each of these kinds, or for all: the names, each with a line that describes it."""
    return {kind: _KINDS[kind]() for kind in kinds or _KINDS}


def download(model: str | Path = DEFAULT_MODEL, to: str | Path | None = None) -> Path | None:
    """Put the model's encoder in the cache, or its files in the folder `to`, and give the place.

    A model that reads with a spaCy pipeline has no encoder, and gives None.
    """
    found = read_model(model)
    settings = found.config.analyser
    if settings.name == "syntax":
        if settings.syntax == "corpus":
            log.info("%s has nothing to download: it reads the syntax of its input.", model)
        else:
            message = "%s has no encoder. It needs the spaCy pipeline %s: python -m spacy download %s"
            log.info(message, model, settings.pipeline, settings.pipeline)
        return None
    from cistell.analysis.encoder.download import FOLDER_VARIABLE, copy_to, prepared

    if to is None:
        return prepared(settings, found.encoder_files)
    place = copy_to(Path(to), settings.encoder, found.encoder_files)
    log.info("Copy %s to the machine with no network, and set %s to it there.", to, FOLDER_VARIABLE)
    return place
