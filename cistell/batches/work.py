"""What is done to one document, in this process or in a worker."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from importlib.metadata import distributions
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from cistell.batches.packing import pack, unpack
from cistell.errors import CistellError
from cistell.formats import FORMATS
from cistell.formats.catalogue import LeftOut
from cistell.resources import shipped

if TYPE_CHECKING:
    from cistell.resolver import Resolver

_LIBRARIES = ("numpy", "onnxruntime", "tokenizers", "spacy")


class Recipe(NamedTuple):
    """All that a process needs to take part in a run."""

    model: "Resolver | str | Path"
    settings: Mapping[str, Any]
    format: str | None = None  # in which a result is rendered; without one it is packed

    def load(self) -> "Resolver":
        from cistell.resolver import load

        if isinstance(self.model, str | Path):
            resolver = load(self.model, **self.settings)
        else:
            resolver = self.model.using(**self.settings)
        # Some parts load on first use. A missing one must stop the run, not fail every document.
        if resolver.config.analyser.syntax != "corpus":
            resolver.using(mentions="predicted")("A kettle sang until it boiled dry.")
        return resolver


class Task(NamedTuple):
    position: int
    id: str
    source: str | None
    packed: str
    size: int  # characters of text


class Outcome(NamedTuple):
    task: Task
    result: str = ""
    left_out: Mapping[str, int] = {}
    problem: str | None = None


class Facts(NamedTuple):
    """What a run needs to know of its resolver."""

    fingerprint: str
    gold_mentions: bool


def explained(error: Exception) -> str:
    return str(error) if isinstance(error, CistellError) else f"{type(error).__name__}: {error}"


class Worker:
    def __init__(self, recipe: Recipe) -> None:
        self._resolver = resolver = recipe.load()
        self._writer = FORMATS[recipe.format].writer if recipe.format else None
        self.facts = Facts(_fingerprint(resolver, recipe.format), resolver.config.mentions != "predicted")

    def outcomes(self, tasks: Iterable[Task]) -> Iterator[Outcome]:
        return map(self._outcome, tasks)

    def _outcome(self, task: Task) -> Outcome:
        left_out: LeftOut = Counter()
        try:
            result = self._resolver(unpack(task.packed))
            text = "".join(self._writer([result], left_out)) if self._writer else pack(result)
        except Exception as error:  # whatever it is, it is reported, and the other documents are not lost
            return Outcome(task, problem=explained(error))
        return Outcome(task, text, dict(left_out))


def _fingerprint(resolver: "Resolver", format: str | None) -> str:
    """A digest of everything but the document that a result depends on: weights, settings, code and word lists."""
    files = [*Path(__file__).parents[1].rglob("*.py"), *filter(Path.is_file, shipped("features").rglob("*"))]
    libraries = (*_LIBRARIES, resolver.config.analyser.pipeline)
    versions = [found.version for name in libraries for found in distributions(name=name)]
    digest = hashlib.sha256()
    for part in _parts(
        [resolver.model, resolver.config, format, versions, *map(Path.read_bytes, sorted(files))]
    ):
        digest.update(b"%d:%b" % (len(part), part))
    return digest.hexdigest()


def _parts(value: Any) -> Iterator[bytes]:
    if is_dataclass(value):
        yield from _parts([getattr(value, each.name) for each in fields(value)])
    elif isinstance(value, Mapping | list | tuple):
        yield b"%d" % len(value)
        for each in value.items() if isinstance(value, Mapping) else value:
            yield from _parts(each)
    elif hasattr(value, "tobytes"):
        yield from (repr((value.dtype, value.shape)).encode(), value.tobytes())
    else:
        yield value if isinstance(value, bytes) else ascii(value).encode()
