"""Getting a pretrained encoder onto this machine: fetched once, checked, converted and cached."""

import hashlib
import json
import logging
import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from cistell.config import AnalyserSettings
from cistell.errors import CistellError
from cistell.files import atomically

log = logging.getLogger("cistell")

CACHE_VARIABLE = "CISTELL_CACHE"
FOLDER_VARIABLE = "CISTELL_ENCODERS"
GRAPH = "encoder.onnx"
TOKENIZER = "tokenizer.json"
_WEIGHTS = "model.safetensors"
_FILES = ("config.json", TOKENIZER, _WEIGHTS)
# Part of the cache's key: raise it when `build_graph` changes.
_GRAPH_VERSION = 1


def cache_folder() -> Path:
    return Path(os.environ.get(CACHE_VARIABLE) or user_cache_path("cistell"))


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _fetch(repository: str, name: str) -> Path:
    if named := os.environ.get(FOLDER_VARIABLE):
        places = [Path(named, repository.rpartition("/")[2], name), Path(named, name)]
        for path in places:
            if path.is_file():
                return path
        raise CistellError(
            f"{FOLDER_VARIABLE} is set, but there is no {places[0]}. "
            "Fill that folder on a machine with a network: cistell download MODEL --to FOLDER"
        )
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(repository, name)
        if isinstance(cached, str):
            return Path(cached)
        if name == _FILES[0]:
            log.info("Downloading the encoder %s, once.", repository)
        return Path(hf_hub_download(repository, name))
    except Exception as error:  # the hub's client raises those of whichever HTTP library it uses
        raise CistellError(
            f"The encoder {repository} could not be downloaded from huggingface.co ({type(error).__name__}). "
            "Connect and run `cistell download MODEL`; or run `cistell download MODEL --to FOLDER` on another "
            f"machine, copy the folder here and set {FOLDER_VARIABLE} to it."
        ) from None


def digests(repository: str) -> dict[str, str]:
    """The SHA-256 of each of the encoder's files, for a new model to record."""
    return {name: _digest(_fetch(repository, name)) for name in _FILES}


def _checked(repository: str, expected: Mapping[str, str]) -> dict[str, Path]:
    paths = {name: _fetch(repository, name) for name in _FILES}
    for name, path in paths.items():
        if _digest(path) != expected.get(name):
            raise CistellError(
                f"{path} is not the file that this model was trained with (its SHA-256 differs). "
                f"Delete it to download it again, or set {FOLDER_VARIABLE} to a folder with the original."
            )
    return paths


def copy_to(folder: Path, repository: str, expected: Mapping[str, str]) -> Path:
    """Put the encoder's files where a machine with no network can be pointed at them."""
    target = folder / repository.rpartition("/")[2]
    for name, path in _checked(repository, expected).items():
        with atomically(target / name) as draft:
            shutil.copyfile(path, draft)
    return target


def cache_key(settings: AnalyserSettings, expected: Mapping[str, str]) -> str:
    recipe = json.dumps([_GRAPH_VERSION, settings.layers, sorted(expected.items())])
    return hashlib.sha256(recipe.encode()).hexdigest()[:16]


def prepared(settings: AnalyserSettings, expected: Mapping[str, str]) -> Path:
    """The folder with the encoder's graph and tokenizer. Once it exists, nothing touches the network."""
    folder = cache_folder() / f"encoder-{cache_key(settings, expected)}"
    if folder.is_dir():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not folder.is_dir():
                _prepare(settings, _checked(settings.encoder, expected), folder)
    except OSError as error:
        raise CistellError(
            f"The encoder cannot be cached in {folder.parent} ({error.strerror or error}). "
            f"Set {CACHE_VARIABLE} to a folder that you can write to."
        ) from None
    return folder


def _prepare(settings: AnalyserSettings, paths: Mapping[str, Path], folder: Path) -> None:
    from safetensors.numpy import load_file

    from cistell.analysis.encoder.transformer import build_graph

    shape = json.loads(paths["config.json"].read_bytes())
    if shape.get("model_type") not in ("bert", "roberta", "xlm-roberta"):
        raise CistellError(f"{settings.encoder} is no BERT or RoBERTa model. Set analyser.encoder to one.")
    depth = shape["num_hidden_layers"]
    if not settings.layers or not all(0 <= layer <= depth for layer in settings.layers):
        raise CistellError(f"analyser.layers must list layers of {settings.encoder}, from 0 to {depth}.")
    graph = build_graph(load_file(paths[_WEIGHTS]), settings.layers, shape["num_attention_heads"])
    with atomically(folder) as draft:
        draft.mkdir()
        (draft / GRAPH).write_bytes(graph.SerializeToString())
        (draft / TOKENIZER).write_text(_by_words(paths[TOKENIZER]), encoding="utf-8")


def _by_words(path: Path) -> str:
    """The tokenizer, for words given one by one: SentencePiece would put a space before each, even a comma."""
    tokenizer = json.loads(path.read_bytes())
    if "Metaspace" in str(tokenizer["pre_tokenizer"]):
        tokenizer["pre_tokenizer"] = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "never"}
    return json.dumps(tokenizer)
