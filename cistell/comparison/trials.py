"""The rows of an experiment: a config, once for each combination of the values that it sweeps."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from cistell.comparison.classifiers import CLASSIFIERS, MEMORY
from cistell.config import Config, applied, lineage
from cistell.errors import CistellError, unknown
from cistell.parts import check
from cistell.resources import shipped
from cistell.training.corpora import config_for

ENTITIES = "entities"
TESTED_ON = (ENTITIES, "representative", "balanced", "candidates")
MOST_ROWS = 1000
_OWN = ("classifier", "test_on")
_FIXED = ("name", "description", "corpora")

Sweep = dict[str, list[Any]]


@dataclass(frozen=True)
class Trial:
    config: Config
    classifier: str = MEMORY
    test_on: str = ENTITIES
    varied: Mapping[str, Any] = field(default_factory=dict)  # its value of each setting that has several
    origin: str = ""  # the name of the config that it was swept from


def trials(
    config: Config | str | Path,
    sweep: Mapping[str, Any] | None = None,
    files: Iterable[str | Path] = (),
    **flags: Any,
) -> list[Trial]:
    """A config's rows, checked. `sweep` wins over the config's own, and `flags` over both.

    Training `files` that the config lists bring their scheme, as in `cistell train`.
    """
    base, swept = (config, {}) if isinstance(config, Config) else _read(config)
    swept |= _sweep(sweep or {}, "the sweep")
    swept = {name: values for name, values in swept.items() if name not in flags}
    swept |= {name: [flags.pop(name)] for name in _OWN if name in flags}
    if (size := prod(map(len, swept.values()))) > MOST_ROWS:
        raise CistellError(
            f"The sweep of {base.name!r} makes {size:,} rows, and the limit is {MOST_ROWS:,}. Sweep fewer values."
        )
    base = config_for(files, base, **flags)
    several = [name for name, values in swept.items() if len(values) > 1]
    return [
        _trial(base, dict(zip(swept, values, strict=True)), several) for values in product(*swept.values())
    ]


def named(rows: Iterable[Trial]) -> dict[str, Trial]:
    """By name, with a number after any name that is taken."""
    found: dict[str, Trial] = {}
    for trial in rows:
        name, number = trial.config.name, 1
        while name in found:
            number += 1
            name = f"{trial.config.name}-{number}"
        found[name] = trial
    if not found:
        raise CistellError("There are no configs to compare. Name some, such as strong and weak.")
    return found


def label(origin: str, values: Mapping[str, Any]) -> str:
    """A row's name, such as `classic k=3`."""

    def spelt(value: Any) -> str:
        if isinstance(value, list | tuple):
            return "+".join(map(str, value)) or "none"
        return str(value).lower() if isinstance(value, bool) else str(value)

    return " ".join(
        [origin, *(f"{name.rpartition('.')[2]}={spelt(value)}" for name, value in values.items())]
    )


def _read(name: str | Path) -> tuple[Config, Sweep]:
    # The shipped experiments lie in folders, since they are no recipes for a model.
    experiment = shipped("configs") / f"{str(name).removesuffix('.toml')}.toml"
    is_own = Path(name).is_file() or Path(f"{name}.toml").is_file()
    files = lineage(experiment if not is_own and experiment.is_file() else name)
    swept: Sweep = {}
    for path, table in reversed(files):
        own = _sweep(table.pop("sweep", {}), str(path))
        settled = dict(_leaves(table))
        swept = {setting: values for setting, values in swept.items() if setting not in settled} | own
    return applied(Config(), files), swept


def _sweep(table: Any, source: str) -> Sweep:
    if not isinstance(table, Mapping):
        raise CistellError(f"In {source}: sweep must be a section, [sweep], with lines such as k = [1, 5].")
    known = [*(name for name, _ in _leaves(Config().to_dict())), *_OWN]
    full = {name.rpartition(".")[2]: name for name in known} | {name: name for name in known}
    swept: Sweep = {}
    for written, given in _leaves(table):
        if written not in full:
            raise CistellError(f"In {source}: {unknown('setting to sweep', written, full)}")
        name, values = full[written], list(given) if isinstance(given, list | tuple | range) else [given]
        if name in _FIXED:
            raise CistellError(
                f"In {source}: {name} cannot be swept. Write a config for each, and name them all."
            )
        if name in swept or not values:
            raise CistellError(f"In {source}: give {name} one list in the sweep, of one value or more.")
        swept[name] = values
    return swept


def _leaves(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, Mapping):
            yield from _leaves(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _trial(base: Config, values: dict[str, Any], several: list[str]) -> Trial:
    varied = {name: values[name] for name in several}
    config = replace(base, name=label(base.name, varied))
    own = {name: values.pop(name) for name in _OWN if name in values}
    for name, value in values.items():
        section, _, key = name.rpartition(".")
        config = config.updated(
            {section: {key: value}} if section else {key: value}, f"the sweep of {base.name!r}"
        )
    check(config)
    trial = Trial(config, **own, varied=varied, origin=base.name)
    if fault := _fault(trial):
        raise CistellError(f"In the config {config.name!r}: {fault}")
    return trial


def _fault(trial: Trial) -> object:
    if trial.test_on not in TESTED_ON:
        return unknown("test_on", trial.test_on, TESTED_ON)
    if trial.classifier == MEMORY:
        return None
    if trial.classifier not in list(CLASSIFIERS):
        return unknown("classifier", trial.classifier, [MEMORY, *CLASSIFIERS])
    if trial.config.memory.metric != "overlap":
        return 'a classifier can only stand in for the overlap memory. Set memory.metric = "overlap".'
    if trial.config.growth.strategy == "super-strong":
        return "super-strong needs the distances that only a memory gives. Choose another strategy."
    return None
