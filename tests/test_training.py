"""Sampling, alignment and training with the overlap memory."""

import logging
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from building import DEV, TRAIN, baskets, small_config, small_resolver

import cistell
from cistell import CistellError, CistellWarning, Config
from cistell.formats import from_words
from cistell.formats.chains import from_chains
from cistell.pairs.sampling import sample
from cistell.training.alignment import gold_chains
from cistell.training.corpora import annotated, config_for, configured_corpora

LISTING = {
    "corpora": [
        {"train": "a/train.conllu", "scheme": "litbank"},
        {"train": "b/train.conllu", "scheme": "craft"},
    ]
}


def chains_of(document):
    return [[mention.text for mention in entity.mentions] for entity in document.entities]


def drawn(chains, seed=0, **memory):
    config = Config().updated({"memory": memory, "growth": {"window": 4}})
    b = baskets(" ".join(f"[thing{row}]" for row in range(len(chains))))
    pairs, classes = sample(b, chains, config, np.random.default_rng(seed))
    return list(zip(pairs.m1.tolist(), pairs.m2.tolist(), classes.tolist(), strict=True))


@pytest.mark.parametrize("sampling", ["representative", "balanced"])
@pytest.mark.parametrize(("sample_from", "reach"), [("document", 60), ("candidates", 4)])
def test_a_sample_has_every_positive_and_so_many_negatives(sampling, sample_from, reach):
    for seed in range(5):
        chains = np.random.default_rng(seed).integers(12, size=60)
        pairs = drawn(chains, seed, sampling=sampling, sample_from=sample_from, negatives=3)
        assert len(set(pairs)) == len(pairs)
        assert all(0 < m2 - m1 <= reach and same == (chains[m1] == chains[m2]) for m1, m2, same in pairs)
        counts = Counter((m2, same) for _, m2, same in pairs)
        for m2 in range(60):
            same = chains[max(m2 - reach, 0) : m2] == chains[m2]
            assert counts[m2, True] == same.sum()
            assert counts[m2, False] == min(3, (~same).sum()) * (sampling == "representative" or same.any())


def test_a_sample_is_seeded():
    chains = np.arange(50) % 7
    assert drawn(chains, 1) == drawn(chains, 1) != drawn(chains, 2)


def test_a_long_chain_gives_a_linear_number_of_pairs():
    assert len(drawn(np.zeros(1000, dtype=np.int64))) <= 100 * 1000


def test_gold_mentions_find_the_likeliest_basket():
    b = baskets("[the *miller of [Hoy]] shut [[his] gate] and sang")
    document = b.words.document
    key = replace(document, entities=from_chains(document, [[(0, 2), (5, 6)], [(5, 7), (8, 9)]]))
    chains, missed = gold_chains(b, key, heads=False)
    assert (chains[[0, 2, 3]].tolist(), missed) == ([0, 1, 0], 1)
    assert chains[1] not in (0, 1)


def test_training_learns_something():
    dev, resolver = cistell.read(DEV), small_resolver()
    floor = cistell.evaluate(resolver.using(strategy="one-entity"), dev).conll
    assert cistell.evaluate(resolver, dev).conll > floor + 15
    assert cistell.evaluate(resolver, dev, raw=True).conll > floor + 15


def test_gold_annotation_is_no_input():
    dev = cistell.read(DEV)
    bare = [replace(document, entities=(), links=()) for document in dev]
    assert list(small_resolver().pipe(dev)) == list(small_resolver().pipe(bare))


def test_one_sentence_in_its_own_tokens_is_enough(caplog):
    words = ["Our", "father-in-law", "knew", "he", "won't", "win", "and", "sighed", "."]
    document = from_words([words], chains=[[(0, 2), (3, 4)], [(2, 3), (7, 8)]])
    with caplog.at_level(logging.INFO, "cistell"):
        resolver = cistell.train([document], small_config())
    assert "2 of 4 coreferent mentions match none" in caplog.text
    assert chains_of(resolver(document)) == [["Our father-in-law", "he"]]


def test_a_discontinuous_mention_is_learnt_as_one():
    document = from_words([["A", "man", "came", "who", "mends", "nets", "."], ["He", "waved", "."]])
    entity = cistell.Entity(0, (document.mention([(0, 2), (3, 6)], 1), document.mention([(7, 8)], 7)))
    other = cistell.Entity(1, (document.mention([(5, 6)], 5),))
    document = replace(document, entities=[entity, other])
    resolver = cistell.train([document], small_config(mentions="gold"))
    assert chains_of(resolver(document)) == [["A man who mends nets", "He"]]


def test_a_corpus_with_no_links_is_refused():
    document = replace(from_words([["Rain", "fell"]], chains=[[(0, 1)]]), source="rain.conllu")
    with pytest.raises(CistellError, match=r"rain\.conllu has no coreference annotation"):
        cistell.train([document], small_config())
    with pytest.raises(CistellError, match="no documents"):
        cistell.train([], small_config())


def test_a_file_with_no_annotation_is_named_and_not_learnt_from():
    good = cistell.read(TRAIN)
    bare = [replace(from_words([["Rain", "fell"]]), source=f"{n}.conllu") for n in range(7)]
    with pytest.warns(CistellWarning, match=r"0\.conllu, .* and 2 more") as warned:
        assert annotated([*bare, *good]) == good
    assert len(warned) == 1
    with pytest.raises(CistellError, match=r"0\.conllu has no coreference annotation in any of its 2"):
        annotated([*good, bare[0], bare[0]])
    # In a file that is annotated, a document without mentions is a true negative.
    assert len(annotated([*good, replace(bare[0], source=good[0].source)])) == len(good) + 1


def test_a_dev_set_with_no_annotation_is_refused():
    with pytest.raises(CistellError, match="no coreference annotation to score against"):
        cistell.train(cistell.read(TRAIN), small_config(), dev=[cistell.Document("Rain fell.")])


def test_a_listed_corpus_brings_its_scheme():
    config = Config().updated(LISTING)
    assert config_for(["/data/a/train.conllu"], config).scheme == "litbank"
    assert config_for(["/data/xa/train.conllu"], config).scheme == config.scheme
    assert config_for(["a/train.conllu"], config, scheme="gum").scheme == "gum"
    with pytest.raises(CistellError, match="different schemes"):
        config_for(["a/train.conllu", "b/train.conllu"], config)


def test_configured_corpora_are_found_and_lose_their_excluded_genres(tmp_path, monkeypatch):
    monkeypatch.setenv("CISTELL_CORPORA", str(tmp_path))
    config = Config().updated({"corpora": [{"train": "train.conllu", "exclude_genres": ["essay"]}]})
    with pytest.raises(CistellError, match="Set CISTELL_CORPORA"):
        configured_corpora(config)
    first, second = cistell.read(TRAIN)[:2]
    cistell.write([replace(first, meta={"genre": "essay"}), second], tmp_path / "train.conllu")
    assert [document.id for document in configured_corpora(config)[0].train] == [second.id]
