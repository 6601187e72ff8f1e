"""Preparing an encoder, on a tiny random one in a folder."""

import json
import subprocess
import sys

import numpy as np
import pytest
from safetensors.numpy import save_file
from scipy.special import erf, softmax

from cistell.analysis.encoder import download
from cistell.analysis.encoder.analyser import tokenised
from cistell.analysis.encoder.pretrained import Encoder
from cistell.config import AnalyserSettings
from cistell.document import Document
from cistell.errors import CistellError
from cistell.languages import load_language
from cistell.words import Words

SETTINGS = AnalyserSettings(name="encoder", encoder="someone/tiny", layers=(0, 1), subwords=32)
VOCABULARY = [
    "[UNK]",
    "[CLS]",
    "[SEP]",
    ".",
    *"abcdefghijklmnopqrstuvwxyz",
    *(f"##{c}" for c in "abcdefghijklmnopqrstuvwxyz"),
]
LAYER = "encoder.layer.0"


def checkpoint():
    random = np.random.default_rng(0)
    tables = {"word": len(VOCABULARY), "position": 64, "token_type": 2}
    tensors = {
        f"embeddings.{name}_embeddings.weight": random.normal(size=(n, 16)) for name, n in tables.items()
    }
    shapes = dict.fromkeys([f"attention.self.{part}" for part in ("query", "key", "value")], (16, 16))
    shapes |= {"attention.output.dense": (16, 16), "intermediate.dense": (32, 16), "output.dense": (16, 32)}
    shapes = {f"{LAYER}.{name}": shape for name, shape in shapes.items()}
    shapes |= {
        f"{name}.LayerNorm": (16,) for name in ("embeddings", f"{LAYER}.attention.output", f"{LAYER}.output")
    }
    for name, shape in shapes.items():
        tensors[f"{name}.weight"] = random.normal(len(shape) == 1, 0.25, size=shape)
        tensors[f"{name}.bias"] = random.normal(0, 0.1, size=shape[0])
    return {name: value.astype(np.float32) for name, value in tensors.items()}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    folder = tmp_path / "encoders" / "tiny"
    folder.mkdir(parents=True)
    save_file(checkpoint(), folder / "model.safetensors")
    (folder / "config.json").write_text(
        json.dumps({"model_type": "bert", "num_hidden_layers": 1, "num_attention_heads": 2})
    )
    model = {
        "type": "WordPiece",
        "unk_token": "[UNK]",
        "continuing_subword_prefix": "##",
        "max_input_chars_per_word": 100,
    }
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "sep": ["[SEP]", 2], "cls": ["[CLS]", 1]},
        "model": model | {"vocab": {piece: n for n, piece in enumerate(VOCABULARY)}},
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    monkeypatch.setenv(download.FOLDER_VARIABLE, str(folder.parent))
    monkeypatch.setenv(download.CACHE_VARIABLE, str(tmp_path / "cache"))
    return folder


def words(text):
    language = load_language("en")
    return Words(tokenised(Document(text), language), language)


def bert(ids):
    """The published definition, in full precision."""
    t = checkpoint()

    def norm(x, name):
        return (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True) * t[f"{name}.weight"] + t[
            f"{name}.bias"
        ]

    def linear(x, name):
        return x @ t[f"{LAYER}.{name}.weight"].T + t[f"{LAYER}.{name}.bias"]

    rows = {"word": ids, "position": np.arange(len(ids)), "token_type": 0 * ids}
    x0 = norm(
        sum(t[f"embeddings.{name}_embeddings.weight"][at] for name, at in rows.items()),
        "embeddings.LayerNorm",
    )
    q, k, v = (linear(x0, f"attention.self.{part}").reshape(-1, 2, 8) for part in ("query", "key", "value"))
    attended = np.einsum(
        "hij,jhd->ihd", softmax(np.einsum("ihd,jhd->hij", q, k) / 8**0.5, axis=2), v
    ).reshape(-1, 16)
    x = norm(x0 + linear(attended, "attention.output.dense"), f"{LAYER}.attention.output.LayerNorm")
    inner = linear(x, "intermediate.dense")
    return np.hstack(
        [
            x0,
            norm(
                x + linear(inner * (1 + erf(inner / 2**0.5)) / 2, "output.dense"), f"{LAYER}.output.LayerNorm"
            ),
        ]
    )


def test_the_graph_computes_bert(folder):
    encoder = Encoder(SETTINGS, download.digests(SETTINGS.encoder))
    (window,) = encoder.windows(words("a cat sat on it."))
    assert [VOCABULARY[n] for n in window.ids[window.last]] == ["a", "##t", "##t", "##n", "##t", "."]
    expected = bert(window.ids)
    assert encoder.encode(window) == pytest.approx(
        (expected[window.first] + expected[window.last]) / 2, abs=0.08
    )


@pytest.mark.parametrize("text", ["one two. " * 50, "word " * 200, "x" * 5000, "a " * 33, "\u200b \u00ad a"])
def test_windows_cover_every_word_once_within_the_limit(folder, text):
    found = words(text)
    windows = list(Encoder(SETTINGS, download.digests(SETTINGS.encoder)).windows(found))
    assert np.concatenate([window.words for window in windows]).tolist() == list(range(len(found)))
    assert max(len(window.ids) for window in windows) <= SETTINGS.subwords + 2
    if "." in text:
        assert {found.tokens.forms[window.words[-1]] for window in windows} == {"."}


def test_other_weights_are_refused(folder):
    expected = download.digests(SETTINGS.encoder)
    save_file({name: value + 1 for name, value in checkpoint().items()}, folder / "model.safetensors")
    with pytest.raises(CistellError, match=r"model\.safetensors is not the file"):
        download.prepared(SETTINGS, expected)
    assert not [path for path in download.cache_folder().iterdir() if path.is_dir()]


def test_once_prepared_the_source_is_not_needed(folder, tmp_path):
    expected = download.digests(SETTINGS.encoder)
    first = download.prepared(SETTINGS, expected)
    folder.rename(tmp_path / "gone")
    assert download.prepared(SETTINGS, expected) == first


def test_a_damaged_cache_names_the_folder_to_delete(folder):
    expected = download.digests(SETTINGS.encoder)
    cached = download.prepared(SETTINGS, expected)
    (cached / download.GRAPH).write_bytes(b"half")
    with pytest.raises(CistellError, match=f"Delete .*{cached.name}"):
        Encoder(SETTINGS, expected)


def test_without_a_network_or_a_folder_the_error_says_what_to_do(folder, monkeypatch):
    def unreachable(*_):
        raise ConnectionError

    monkeypatch.delenv(download.FOLDER_VARIABLE)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", unreachable)
    with pytest.raises(CistellError, match=r"cistell download.*CISTELL_ENCODERS"):
        download.prepared(SETTINGS, {})


def test_processes_that_start_at_once_share_one_cache(folder):
    program = (
        "from cistell.analysis.encoder import download, pretrained; from cistell.config import AnalyserSettings;"
        f"pretrained.Encoder({SETTINGS!r}, download.digests({SETTINGS.encoder!r}))"
    )
    running = [subprocess.Popen([sys.executable, "-c", program]) for _ in range(3)]
    assert [process.wait() for process in running] == [0, 0, 0]
    assert len([path for path in download.cache_folder().iterdir() if path.is_dir()]) == 1
