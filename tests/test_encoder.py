"""The encoder analyser and the shipped models that use it."""

import os
import subprocess
import sys
import textwrap
from dataclasses import replace

import numpy as np
import pytest
from accuracy import calibration_error
from building import DEV
from cases import everyday, gap_scores, holds
from support import ROOT

import cistell
from cistell.analysis.encoder.analyser import tokenised
from cistell.analysis.encoder.anchors import guess_head
from cistell.growth import STRATEGIES
from cistell.languages import load_language
from cistell.model import shipped_models
from cistell.training.memorising import labelled
from cistell.words import Words

NEWS = (ROOT / "examples" / "texts" / "news.txt").read_text(encoding="utf-8")
LARGE = pytest.param("en-lg", marks=pytest.mark.slow)


@pytest.fixture(scope="module")
def en():
    return cistell.load("en")


def chains(document):
    return [[" ".join(m.text.split()) for m in entity.mentions] for entity in document.entities]


@pytest.mark.parametrize(
    ("phrase", "head"),
    [
        ("the old mill by the river", "mill"),
        ("her brother 's small , damp house", "house"),
        ("the man sitting there , who smiled", "man"),
        ("Mr. Daniel Okoye of Lagos", "Daniel"),
        ("the Northern Railway", "Railway"),
        ("cats and dogs", "cats"),
        ("she", "she"),
    ],
)
def test_a_span_without_a_head_gets_one(phrase, head):
    language = load_language("en")
    words = Words(tokenised(cistell.Document(phrase), language), language)
    assert words.tokens.forms[guess_head(words, 0, len(words))] == head


@pytest.mark.parametrize("name", ["en-sm", "en", LARGE])
def test_raw_text_gets_sentences_chains_and_filled_baskets(name):
    result = cistell.load(name)("Dr. Amara Diallo bought two goats. She fed them every day.")
    assert [(s.first, s.stop) for s in result.sentences] == [(0, 7), (7, 13)]
    assert chains(result) == [["Dr. Amara Diallo", "She"], ["two goats", "them"]]
    person, goats = result.entities
    assert (person.type, person.gender, person.number) == ("person", "feminine", "singular")
    assert (goats.number, "ruminant" in goats.hypernyms) == ("plural", True)
    assert [m.kind for m in (*person.mentions, *goats.mentions)] == ["name", "pronoun", "nominal", "pronoun"]


def test_line_breaks_and_typography_change_nothing(en):
    text = "\"I can't find my keys,\" Tomas told his sister. She said that they were in the car's boot."
    curly = text.replace('"I', "“I").replace('"', "”").replace("'", "’")
    assert chains(en(curly)) == chains(en(text)) != []
    for ending in ("\n", "\r\n"):
        wrapped = (ending * 2).join(
            ending.join(textwrap.wrap(p, 40, break_on_hyphens=False)) for p in NEWS.split("\n\n")
        )
        assert chains(en(wrapped)) == chains(en(NEWS))


def test_lower_case(en):
    assert chains(en("maria lopez sold her house. it was too big for her.")) == [
        ["maria lopez", "her", "her"],
        ["her house", "it"],
    ]


@pytest.mark.parametrize("pronoun", ["She", "He"])
@pytest.mark.parametrize("occupation", ["nurse", "engineer", "secretary", "plumber"])
def test_an_occupation_decides_no_gender(en, occupation, pronoun):
    assert chains(en(f"The {occupation} arrived late. {pronoun} apologised.")) == [
        [f"The {occupation}", pronoun]
    ]
    alone = en.using(singletons=True)(f"The {occupation} arrived late. The {occupation} apologised.")
    assert {entity.gender for entity in alone.entities} == {None}


def test_the_scheme_decides_what_is_linked(en):
    def linked(scheme, text):
        return chains(en.using(scheme=scheme)(text))

    predicate, thing = "Lisbon is the capital of Portugal.", "Lena bought a lamp, and it broke."
    assert linked("gum", predicate) == [["Lisbon", "the capital of Portugal"]]
    assert linked("ontonotes", predicate) == []
    assert linked("ontonotes", thing) == [["a lamp", "it"]]
    assert linked("litbank", thing) == []


@pytest.mark.parametrize("name", [name for name, strategy in STRATEGIES.items() if strategy.needs_memory])
def test_every_strategy_beats_head_match_with_the_learned_metric(en, name):
    key = cistell.read(DEV)
    baseline, conll = (cistell.evaluate(en.using(strategy=each), key).conll for each in ("head-match", name))
    assert conll > baseline + 10


def test_gold_annotation_is_no_input_unless_mentions_are_asked_for(en):
    key = cistell.read(DEV)[0]
    assert en(key).entities == en(replace(key, entities=(), links=())).entities
    given = en.using(mentions="gold", singletons=True)(key)
    assert [m.parts for m in given.mentions] == [m.parts for m in key.mentions]


def test_a_result_depends_on_neither_the_batch_nor_the_threads(en):
    assert list(en.pipe(["Snow fell.", NEWS, "Ivo lost his hat."]))[1] == en(NEWS)
    command = [sys.executable, "-m", "cistell", "resolve", "--to", "json"]
    outputs = {
        subprocess.check_output(
            command, input=NEWS.encode(), env=os.environ | {"OMP_NUM_THREADS": n, "OPENBLAS_NUM_THREADS": n}
        )
        for n in "14"
    }
    assert len(outputs) == 1


def test_resolving_needs_no_parser_no_torch_and_no_network(en):
    program = (
        "import sys, cistell; cistell.load()('Ana lost her hat.');"
        "print({'spacy', 'torch', 'transformers', 'numba', 'nltk', 'huggingface_hub'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


def test_a_long_text_keeps_its_people_apart_to_the_end(en):
    result = en(
        "Helen Marsh opened the shop. She swept the floor. Victor Lund came in. He coughed.\n\n" * 300
    )
    people = {
        entity.name: {m.text for m in entity.mentions}
        for entity in result.entities
        if entity.type == "person"
    }
    assert people == {"Helen Marsh": {"Helen Marsh", "She"}, "Victor Lund": {"Victor Lund", "He"}}
    assert sum(len(entity.mentions) for entity in result.entities if entity.type == "person") == 1200


@pytest.mark.parametrize("name", ["classic", "en-sm", "en", "en-lg"])
def test_shipped_models_are_small_and_have_a_card(name):
    folder = shipped_models()[name]
    assert sum(path.stat().st_size for path in folder.iterdir()) <= 8_000_000
    assert "CC BY-SA 4.0" in (folder / "README.md").read_text(encoding="utf-8")


def test_everyday_cases(en):
    assert np.mean([holds(case, en(case["input"])) for case in everyday("en", "held-out")]) >= 0.93


@pytest.mark.slow
@pytest.mark.parametrize(("name", "conll", "gap"), [("en-sm", 64, 66), ("en", 67, 72), ("en-lg", 72, 82)])
def test_accuracy_and_calibration(corpora, name, conll, gap):
    resolver, key = cistell.load(name, scheme="gum"), cistell.read(corpora / "en_gum" / "dev.conllu.gz")
    assert cistell.evaluate(resolver, key).conll >= conll
    assert calibration_error(resolver, list(labelled(resolver.analyser, key, "gum", "predicted"))) <= 0.05
    assert (
        gap_scores(cistell.load(name), cistell.read(corpora / "en_gap" / "gap-validation.tsv"))["overall"]
        >= gap
    )
