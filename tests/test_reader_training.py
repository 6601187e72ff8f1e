"""Training a reader from nothing, on the example corpus."""

import logging
from dataclasses import replace
from importlib.util import find_spec

import pytest
from building import DEV, TRAIN
from support import need

import cistell
from cistell.formats import from_words

SMALL = {"reader": {"width": 48, "depth": 1, "epochs": 4, "rate": 0.01}, "memory": {"precedents": 64}}


@pytest.fixture(autouse=True)
def fitting(monkeypatch):
    need(find_spec("torch"), 'needs torch: pip install ".[train]"')
    import torch

    from cistell.training.reader import fitting

    torch.set_num_threads(1)  # these networks are too small to share out, and threads stall on a busy machine
    monkeypatch.setattr(fitting, "_FEWEST_STEPS", 100)
    monkeypatch.setattr(fitting, "_SAVES", 2)
    return fitting


def config(**changes):
    return cistell.load_config("en-sm").updated(SMALL).updated(changes)


def bare(document):
    """Words and chains alone: no heads, types, singletons or syntax."""
    sentences = [document.tokens.forms[s.first : s.stop] for s in document.sentences]
    linked = [[m.words[0] for m in e.mentions] for e in document.entities if len(e.mentions) > 1]
    return from_words(sentences, id=document.id, chains=linked)


@pytest.mark.parametrize("metric", ["learned", "overlap"])
def test_a_bare_corpus_is_learnt_and_survives_saving(tmp_path, caplog, metric):
    key = [bare(document) for document in cistell.read(TRAIN)]
    with caplog.at_level(logging.INFO, "cistell"):
        resolver = cistell.train(key, config(memory={"metric": metric}), dev=map(bare, cistell.read(DEV)))
    assert "dev CoNLL" in caplog.text
    assert cistell.evaluate(resolver, key).conll > 60
    resolver.save(tmp_path / "mine")
    assert cistell.load(tmp_path / "mine")(key[0].text).entities == resolver(key[0].text).entities
    saved = b"".join(path.read_bytes() for path in (tmp_path / "mine").iterdir())
    assert not any(
        e.mentions[0].text.encode() in saved for e in key[0].entities if len(e.mentions[0].text) > 8
    )
    assert b"network.py" not in saved


def test_an_interrupted_run_ends_as_an_unbroken_one(tmp_path, monkeypatch, caplog, fitting):
    from cistell.training import reader

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(fitting, "_FEWEST_STEPS", 1)
    documents = cistell.read(TRAIN)[:4]
    unbroken = cistell.train(documents, config()).model
    with monkeypatch.context() as patch:
        patch.setattr(reader, "_dev_scores", interrupt)
        with pytest.raises(KeyboardInterrupt):
            cistell.train(documents, config(), checkpoint=tmp_path)
    with caplog.at_level(logging.INFO, "cistell"):
        reseeded = cistell.train(documents, replace(config(), seed=1), checkpoint=tmp_path).model
        assert "Resuming" not in caplog.text
        resumed = cistell.train(documents, config(), checkpoint=tmp_path).model
    assert "Resuming after epoch 2 of 4" in caplog.text
    assert resumed.graphs == unbroken.graphs != reseeded.graphs


def test_one_sentence_is_enough_to_train_on():
    document = from_words(
        [["My", "aunt", "said", "she", "saw", "a", "fox", "."]], chains=[[(0, 2), (3, 4)], [(5, 7)]]
    )
    result = cistell.train([document], config())(document)
    assert [[m.text for m in entity.mentions] for entity in result.entities] == [["My aunt", "she"]]
