"""Every setting, once, with its default; and the TOML files that change them."""

import math
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, fields, is_dataclass, replace
from pathlib import Path
from types import UnionType
from typing import Any, Literal, TypeVar, get_args, get_origin

from cistell.errors import CistellError, unknown
from cistell.resources import shipped

T = TypeVar("T")
Table = Mapping[str, Any]


def _between(default: Any, low: float, high: float = math.inf) -> Any:
    return field(default=default, metadata={"range": (low, high)})


@dataclass(frozen=True)
class AnalyserSettings:
    name: Literal["syntax", "encoder"] = "syntax"
    pipeline: str = "en_core_web_sm"
    syntax: Literal["parser", "corpus"] = "parser"
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    layers: tuple[int, ...] = (0, 2, 4, 6)
    subwords: int = _between(256, 32, 500)


@dataclass(frozen=True)
class ReaderSettings:
    width: int = _between(256, 16)
    depth: int = _between(2, 1)
    shortlist: int = _between(16, 1)
    epochs: int = _between(12, 1)
    rate: float = _between(0.002, 0, 1)
    dropout: float = _between(0.25, 0, 0.9)


@dataclass(frozen=True)
class MemorySettings:
    metric: Literal["overlap", "learned"] = "overlap"
    features: str | tuple[str, ...] = "thesis"
    k: int = _between(5, 1)
    votes: Literal["uniform", "inverse", "exponential"] = "uniform"
    decay: float = _between(100.0, 0)
    sampling: Literal["representative", "balanced"] = "representative"
    negatives: int = _between(5, 1)
    sample_from: Literal["document", "candidates"] = "document"
    precedents: int = _between(1024, 16)


@dataclass(frozen=True)
class GrowthSettings:
    strategy: str = "strong"
    threshold: float = _between(0.5, 0, 1)
    distance: float = _between(0.09, 0)
    matches: int = _between(0, 0)
    direction: Literal["forward", "backward"] = "forward"
    window: int = _between(40, 0)
    members: int = _between(6, 0)
    vetoes: tuple[str, ...] = ()
    min_confidence: float = _between(0.0, 0, 1)


@dataclass(frozen=True)
class CorpusSettings:
    train: str = ""
    dev: str = ""
    scheme: str = ""
    language: str = ""
    exclude_genres: tuple[str, ...] = ()
    share: float = _between(1.0, 0, 1)
    partial: bool = False
    drills: int = _between(0, 0)
    teacher: str = ""
    singletons: bool = False


@dataclass(frozen=True)
class Config:
    """See docs/configuration.md for the meaning of each setting."""

    name: str = "config"
    description: str = ""
    language: str = "en"
    seed: int = _between(0, 0, 2**32 - 1)
    scheme: str = "ontonotes"
    mentions: Literal["predicted", "gold", "completed"] = "predicted"
    singletons: bool = False
    predict_zeros: bool = False
    dialogue: bool = True
    analyser: AnalyserSettings = AnalyserSettings()
    reader: ReaderSettings = ReaderSettings()
    memory: MemorySettings = MemorySettings()
    growth: GrowthSettings = GrowthSettings()
    corpora: tuple[CorpusSettings, ...] = ()

    def updated(self, table: Table, source: str = "the settings") -> "Config":
        """A copy with the values of a nested table, checked."""
        try:
            return _updated(self, table, "")
        except CistellError as error:
            raise CistellError(f"In {source}: {error}") from None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


# The other settings shape what a model stores, so they cannot change after training.
DECODING = ("name", "description", "scheme", "mentions", "singletons", "predict_zeros", "dialogue", "growth")


def _updated(settings: T, table: Table, prefix: str) -> T:
    known = {f.name: f for f in fields(settings)}  # type: ignore[arg-type]
    changes = {}
    for key, value in table.items():
        if key not in known:
            raise _misplaced(prefix, key)
        current, name = getattr(settings, key), prefix + key
        if is_dataclass(current):
            changes[key] = _updated(current, _checked(value, dict, name), f"{name}.")
            continue
        changes[key] = _checked(value, known[key].type, name)
        low, high = known[key].metadata.get("range", (None, None))
        if low is not None and not low <= value <= high:
            bounds = f"at least {low}" if high == math.inf else f"between {low} and {high}"
            raise CistellError(f"{name} must be {bounds}, not {value}.")
    return replace(settings, **changes)  # type: ignore[type-var]


def _misplaced(prefix: str, key: str) -> CistellError:
    if (prefix, key) == ("", "sweep"):
        return CistellError("[sweep] is for `cistell compare`. Remove it to train or resolve with one value.")
    names = ["extends", *_flat(Config().to_dict()), *(f"corpora.{f.name}" for f in fields(CorpusSettings))]
    for name in names:
        section, _, last = name.rpartition(".")
        if last == key:
            place = f"under [{section}]" if section else "at the top of the file, before any section"
            return CistellError(f"Unknown setting {prefix + key!r}. Put {key!r} {place}.")
    return unknown("setting", prefix + key, [*names, *(f.name for f in fields(Config))])


def _checked(value: Any, kind: Any, name: str) -> Any:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return _checked(value, arguments[isinstance(value, list | tuple)], name)
    if origin is Literal:
        if value not in arguments:
            raise unknown(name, value, arguments)
        return value
    if origin is tuple:
        items = _checked(list(value) if isinstance(value, tuple) else value, list, name)
        return tuple(_checked(item, arguments[0], name) for item in items)
    if is_dataclass(kind) and isinstance(kind, type):
        return _updated(kind(), _checked(value, dict, name), f"{name}.")
    if type(value) is not kind and not (kind is float and type(value) is int):
        expected = {int: "a whole number", float: "a number", bool: "true or false", str: "a quoted string"}
        expected |= {list: "a list in square brackets", dict: f"a section, [{name}]"}
        raise CistellError(f"{name} must be {expected[kind]}, not {value!r}.")
    return value


def _flat(table: Table, prefix: str = "") -> dict[str, Any]:
    flat = {}
    for key, value in table.items():
        flat.update(_flat(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value})
    return flat


def shipped_configs() -> dict[str, Path]:
    return {path.stem: path for path in sorted(shipped("configs").glob("*.toml"))}


def _find(name: str | Path, extender: Path | None = None) -> Path:
    beside = extender.parent if extender else Path()
    known = shipped_configs()
    stem = str(name).removesuffix(".toml")
    for path in (beside / name, beside / f"{name}.toml"):
        # A user's own classic.toml may extend the shipped one.
        if path.is_file() and not (path == extender and stem in known):
            return path
    if stem not in known:
        raise CistellError(
            f"There is no config file {str(beside / name)!r}. {unknown('config', Path(stem).name, known)}"
        )
    return known[stem]


def lineage(name: str | Path) -> list[tuple[Path, dict[str, Any]]]:
    """The file, then the one it extends, and so on."""
    files: list[tuple[Path, dict[str, Any]]] = []
    path = _find(name)
    while True:
        if any(path.samefile(seen) for seen, _ in files):
            raise CistellError(
                f"{path} extends itself, directly or through another file. Remove one `extends`."
            )
        try:
            table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except (ValueError, RecursionError) as error:
            raise CistellError(f"{path} is not TOML in UTF-8: {error}.") from None
        files.append((path, table))
        if "extends" not in table:
            return files
        try:
            path = _find(_checked(table.pop("extends"), str, "extends"), path)
        except CistellError as error:
            raise CistellError(f"In {path}: {error}") from None


def applied(config: Config, files: list[tuple[Path, dict[str, Any]]]) -> Config:
    for path, table in reversed(files):
        config = config.updated({"name": path.stem, **table}, str(path))
    return config


def load_config(config: Config | str | Path) -> Config:
    """Read a TOML file, or the shipped config of that name."""
    return config if isinstance(config, Config) else applied(Config(), lineage(config))


def for_decoding(
    trained: Config, config: Config | str | Path, spelt_out: Callable[[Config], Config]
) -> Config:
    """A model's settings under a config, which may change only how the model decodes.

    The model stands in for the shipped recipe that the config extends, so `strong` suits every model.
    `spelt_out` lets the name of a feature set be compared with the list that a model stores.
    """
    if isinstance(config, Config):
        changed = config
    else:
        own, *bases = lineage(config)
        recipes = [(shipped("models") / path.stem).is_dir() for path, _ in bases]
        changed = applied(trained, [own, *bases[: recipes.index(True) if any(recipes) else None]])
    if changed.language != trained.language and changed.analyser.name == trained.analyser.name == "syntax":
        # The stored pairs hold no words, so another language's parser can ask about them.
        trained = replace(trained, language=changed.language, analyser=changed.analyser)
    before, after = (_flat(spelt_out(each).to_dict()) for each in (trained, changed))
    for name, value in after.items():
        if value != before[name] and name.split(".")[0] not in (*DECODING, "corpora"):
            raise CistellError(
                f"The config {changed.name!r} sets {name} to {value!r}, but the model was trained with "
                f"{before[name]!r}. Remove the setting, or train a model with it: "
                "cistell train CORPUS -c CONFIG -o MODEL"
            )
    return replace(trained, **{name: getattr(changed, name) for name in DECODING})
