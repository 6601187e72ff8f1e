"""A trained model, and its folder of JSON, arrays and ONNX."""

import json
import os
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cistell.config import Config
from cistell.errors import CistellError, unknown
from cistell.files import atomically
from cistell.resources import shipped

FORMAT = 1
DEFAULT_MODEL = "en"
_MANIFEST = "model.json"
_MEMORY = "memory.npz"
_EXAMPLES = "examples.npz"
_CARD = "README.md"


@dataclass(frozen=True)
class Model:
    config: (
        Config  # with the features spelt out, so that a later change to a named set cannot alter the model
    )
    schemes: tuple[str, ...]
    memory: Mapping[str, NDArray[Any]] = field(default_factory=dict)  # empty for a baseline
    graphs: Mapping[str, bytes] = field(default_factory=dict)  # the reader's networks
    encoder_files: Mapping[str, str] = field(default_factory=dict)  # the SHA-256 of each file of the encoder
    calibration: Mapping[str, list[float]] = field(default_factory=dict)  # by scheme
    examples: Mapping[str, NDArray[Any]] = field(default_factory=dict)  # what a user has taught it


def shipped_models() -> dict[str, Path]:
    return {path.parent.name: path.parent for path in sorted(shipped("models").glob(f"*/{_MANIFEST}"))}


def read_model(name: str | Path) -> Model:
    """The model in a folder, or the shipped one of that name. Nothing in it is run as code."""
    folder, known = Path(name), shipped_models()
    if not (folder / _MANIFEST).is_file():
        if str(name) not in known:
            problem = f"{folder} holds no {_MANIFEST}" if folder.exists() else f"There is no folder {folder}"
            raise CistellError(f"{problem}. {unknown('model', str(name), known)}")
        folder = known[str(name)]
    try:
        return _read(folder)
    except (
        OSError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        EOFError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise CistellError(
            f"The model in {folder} is damaged ({error}). Copy it again, or retrain it."
        ) from None


def _read(folder: Path) -> Model:
    manifest = json.loads((folder / _MANIFEST).read_text(encoding="utf-8-sig"))
    if manifest["cistell_format"] > FORMAT:
        raise CistellError(
            f"The model in {folder} has format {manifest['cistell_format']}, and this Cistell reads up to {FORMAT}. "
            "Upgrade Cistell."
        )
    memory, examples = _arrays(folder / _MEMORY), {}
    if "examples" in manifest:
        if zlib.crc32((folder / _EXAMPLES).read_bytes()) != manifest["examples"]:
            raise ValueError(f"{_EXAMPLES} has changed")
        examples = _arrays(folder / _EXAMPLES)
    graphs = {}
    for name, checksum in manifest["graphs"].items():
        graphs[name] = (folder / f"{Path(name).name}.onnx").read_bytes()
        if zlib.crc32(graphs[name]) != checksum:
            raise ValueError(f"{name}.onnx has changed")
    config = Config().updated(manifest["config"], str(folder / _MANIFEST))
    schemes = tuple(manifest["schemes"])
    return Model(
        config, schemes, memory, graphs, manifest["encoder_files"], manifest["calibration"], examples
    )


def _arrays(path: Path) -> dict[str, NDArray[Any]]:
    with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
        return dict(arrays)


def check_destination(folder: Path) -> None:
    """Refuse a place where saving a model would destroy anything but an earlier model."""
    above = next(filter(Path.exists, folder.resolve().parents), folder)
    if not (above.is_dir() and os.access(above, os.W_OK)):
        raise CistellError(
            f"Cannot save in {folder}: {above} is no folder that you can write to. Choose another."
        )
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    manifest = folder / _MANIFEST
    if not (manifest.is_file() and b'"cistell_format"' in manifest.read_bytes()):
        raise CistellError(f"{folder} exists and is not a Cistell model. Choose a new folder.")
    for path in folder.iterdir():
        if path.is_dir() or (
            path.name not in (_MANIFEST, _MEMORY, _EXAMPLES, _CARD) and path.suffix != ".onnx"
        ):
            raise CistellError(
                f"{folder} holds {path.name}, which is no part of a model. Move it, or choose a new folder."
            )


def write_model(model: Model, folder: Path) -> None:
    """Save all of the model or none of it. A card that stands in the folder is kept."""
    check_destination(folder)
    try:
        _write(model, folder)
    except OSError as error:
        raise CistellError(
            f"Cannot save in {folder}: {error.strerror or error}. Choose another place."
        ) from None


def _write(model: Model, folder: Path) -> None:
    manifest: dict[str, Any] = {
        "cistell_format": FORMAT,
        "config": model.config.to_dict(),
        "schemes": model.schemes,
        "graphs": {name: zlib.crc32(graph) for name, graph in model.graphs.items()},
        "encoder_files": model.encoder_files,
        "calibration": model.calibration,
    }
    with atomically(folder) as draft:
        draft.mkdir()
        if model.examples:
            np.savez_compressed(draft / _EXAMPLES, allow_pickle=False, **model.examples)
            manifest["examples"] = zlib.crc32((draft / _EXAMPLES).read_bytes())
        (draft / _MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n", encoding="utf-8")
        np.savez_compressed(draft / _MEMORY, allow_pickle=False, **model.memory)
        for name, graph in model.graphs.items():
            (draft / f"{name}.onnx").write_bytes(graph)
        if (folder / _CARD).is_file():
            (draft / _CARD).write_bytes((folder / _CARD).read_bytes())
