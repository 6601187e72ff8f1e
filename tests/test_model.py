"""Saving, loading and using a model."""

import json
import pickle
import shutil

import numpy as np
import pytest
from building import DEV, small_resolver

import cistell
from cistell import CistellError
from cistell.model import Model, read_model, write_model

TEXT = "Ana Reis bought a boat. She painted the boat, and Reis sailed it to her island."


@pytest.fixture
def folder(tmp_path):
    small_resolver().save(tmp_path / "model")
    return tmp_path / "model"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_loaded_model_gives_the_same_result(folder):
    documents = cistell.read(DEV)
    expected = list(small_resolver().pipe(documents))
    assert all(document.entities for document in expected)
    assert list(cistell.load(folder).pipe(documents)) == expected


def test_saving_replaces_a_model_and_keeps_its_card(folder):
    (folder / "README.md").write_text("card")
    small_resolver().using(strategy="weak").save(folder)
    assert read_model(folder).config.growth.strategy == "weak"
    assert (folder / "README.md").read_text() == "card"
    assert list(folder.parent.iterdir()) == [folder]


@pytest.mark.parametrize("failure", [OSError, KeyboardInterrupt])
def test_a_failed_save_changes_nothing(folder, monkeypatch, failure):
    def fail(*_, **__):
        raise failure

    before = contents(folder.parent)
    monkeypatch.setattr(np, "savez_compressed", fail)
    for place in (folder, folder.parent / "new"):
        with pytest.raises(cistell.CistellError if failure is OSError else failure):
            small_resolver().using(strategy="weak").save(place)
    assert contents(folder.parent) == before and list(folder.parent.iterdir()) == [folder]


@pytest.mark.parametrize(
    ("file", "target"),
    [
        ("notes", "notes"),
        ("notes", "notes/model"),
        ("a/notes", "a"),
        ("a/model.json", "a"),
        ("model/notes", "model"),
    ],
)
def test_saving_never_destroys_anything_else(folder, file, target):
    (folder.parent / file).parent.mkdir(exist_ok=True)
    (folder.parent / file).write_text("{}")
    before = contents(folder.parent)
    with pytest.raises(CistellError, match="hoose a"):
        small_resolver().save(folder.parent / target)
    assert contents(folder.parent) == before


@pytest.mark.parametrize("name", ["model.json", "memory.npz"])
@pytest.mark.parametrize(
    "harm", [lambda b: b"", lambda b: b[: len(b) // 2], lambda b: b"[]", lambda b: b[:200] + b[300:]]
)
def test_a_damaged_model_is_named(folder, name, harm):
    (folder / name).write_bytes(harm((folder / name).read_bytes()))
    with pytest.raises(CistellError, match="damaged") as error:
        cistell.load(folder)
    assert str(folder) in str(error.value)


def test_a_changed_graph_is_refused(tmp_path):
    write_model(Model(cistell.Config(), ("gum",), graphs={"reader": b"weights"}), tmp_path)
    assert read_model(tmp_path).graphs == {"reader": b"weights"}
    (tmp_path / "reader.onnx").write_bytes(b"weighty")
    with pytest.raises(CistellError, match=r"reader\.onnx has changed"):
        read_model(tmp_path)


def test_a_newer_format_asks_for_an_upgrade(folder):
    (folder / "model.json").write_text(json.dumps({"cistell_format": 99}))
    with pytest.raises(CistellError, match=r"format 99.*Upgrade"):
        cistell.load(folder)


def test_nothing_is_unpickled(folder, monkeypatch):
    np.savez(folder / "memory.npz", classes=np.array([{}], dtype=object))
    monkeypatch.setattr(pickle, "load", lambda *_, **__: pytest.fail("unpickled"))
    with pytest.raises(CistellError, match="damaged"):
        cistell.load(folder)


def test_a_missing_model_is_named(folder):
    (folder / "model.json").unlink()
    with pytest.raises(CistellError, match=r"holds no model\.json"):
        cistell.load(folder)
    shutil.rmtree(folder)
    with pytest.raises(CistellError, match="There is no folder"):
        cistell.load(folder)


def test_keywords_win_over_the_config_and_the_config_over_the_model(folder, tmp_path):
    config = tmp_path / "mine.toml"
    config.write_text("scheme = 'litbank'\n[growth]\nstrategy = 'weak'\nwindow = 3")
    settings = cistell.load(folder, config, strategy="best").config
    assert (settings.growth.strategy, settings.growth.window, settings.scheme) == ("best", 3, "litbank")
    assert settings.growth.threshold == small_resolver().config.growth.threshold


@pytest.mark.parametrize("setting", [{"scheme": "gun"}, {"strategy": "stong"}, {"config": "waek"}])
def test_a_misspelt_name_is_refused_before_the_parts_are_built(folder, monkeypatch, setting):
    monkeypatch.setattr("cistell.resolver.build_analyser", lambda model: pytest.fail("built"))
    with pytest.raises(CistellError, match="Did you mean"):
        cistell.load(folder, **setting)


def test_a_batch_equals_its_texts_alone():
    resolver, texts = small_resolver(), [TEXT, "", "Hello", " ", "\n\n", "...", TEXT]
    results = list(resolver.pipe(texts))
    assert results == [resolver(text) for text in texts]
    assert [bool(result.entities) for result in results] == [text == TEXT for text in texts]


def test_min_confidence_drops_the_unsure_links():
    def confidences(resolver):
        entities = [entity for document in resolver.pipe(cistell.read(DEV)) for entity in document.entities]
        return [mention.confidence for entity in entities for mention in entity.mentions[1:]]

    every = confidences(small_resolver())
    bar = (min(every) + max(every)) / 2 + 1e-3
    assert sorted(confidences(small_resolver().using(min_confidence=bar))) == sorted(
        c for c in every if c >= bar
    )
