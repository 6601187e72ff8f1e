"""Seeded damage to every kind of input: each gives a sound result or a message, never a crash."""

import random
import re
from collections import Counter

import pytest
import spacy
from annotated import FILES, saved
from cases import everyday
from support import ROOT

import cistell
from cistell.errors import CistellError
from cistell.formats import FORMATS
from cistell.formats.writing import Output
from cistell.spacy_component.chains import annotate

pytestmark = pytest.mark.filterwarnings("ignore::cistell.errors.CistellWarning")

EXAMPLES = ROOT / "examples"
ODD = ["", "", "0", "9" * 5000, "²", "-1", "\n", "\t", "😀", "\\", "(", ")", ":", '"', "\r", "\u0301"]
ROUNDS = pytest.mark.parametrize("rounds", [1, pytest.param(30, marks=pytest.mark.slow)])
SAMPLES = FILES | {"mbox": {"thread.mbox": (EXAMPLES / "thread.mbox").read_text("utf-8")}}


def damaged(text, rng, times=3):
    pieces = re.findall(r"\w+|\W", text)
    for _ in range(rng.randint(1, times)):
        at = rng.randrange(len(pieces))
        pieces[at : at + rng.choice([0, 1, 1, 5])] = [rng.choice([*ODD, *rng.choices(pieces, k=4)])]
    return "".join(pieces[: rng.choice([len(pieces)] * 9 + [rng.randrange(len(pieces))])])


@pytest.fixture(scope="module")
def resolver():
    return cistell.load("en-sm")


@ROUNDS
@pytest.mark.parametrize("format", [*SAMPLES, "conllu", "conll2012", "jsonlines", "json"])
def test_a_damaged_file_is_read_or_refused_by_name(tmp_path, resolver, format, rounds):
    text = "Ida: Marc left with Eric. They are my friends.\nOmar: You are a pilot, Ida."
    files = SAMPLES.get(format) or {"story": Output("-", format).render(resolver(text), Counter())}
    rng, refused = random.Random(format), 0
    for _ in range(150 * rounds):
        name = rng.choice(list(files))
        path = saved(tmp_path, files | {name: damaged(files[name], rng)})
        try:
            documents = cistell.read(path, format)
        except CistellError as error:
            refused += 1
            assert str(tmp_path) in str(error) and len(str(error)) < 1000
            continue
        for document in documents:
            assert all(0 <= m.start <= m.end <= len(document.text) for m in document.mentions)
            Output("-", "conllu").render(document, Counter())
    assert 0 < refused < 150 * rounds


@ROUNDS
def test_a_damaged_config_is_read_or_refused(tmp_path, rounds):
    rng, refused, text = random.Random(0), 0, (ROOT / "configs" / "classic.toml").read_text("utf-8")
    for _ in range(150 * rounds):
        try:
            cistell.load_config(saved(tmp_path, {"mine.toml": damaged(text, rng)}))
        except CistellError as error:
            refused += 1
            assert "mine.toml" in str(error)
    assert 0 < refused < 150 * rounds


@ROUNDS
@pytest.mark.parametrize("scheme", ["ontonotes", "gum", "craft"])
def test_any_text_gives_sound_entities_in_every_format(resolver, scheme, rounds):
    texts = [(EXAMPLES / name).read_text("utf-8") for name in ("article.txt", "texts/news.txt")]
    texts += [
        cistell.read(EXAMPLES / "thread.mbox")[0].text,
        "Ida: I am a vet. You and Omar met.\nOmar: We did. That was fun.",
    ]
    rng, resolver = random.Random(scheme), resolver.using(scheme=scheme)
    writers = [name for name, format in FORMATS.items() if format.writer]
    for _ in range(40 * rounds):
        text = damaged(rng.choice(texts), rng, 25)[rng.choice([0, 0, 9]) :]
        result = resolver(text)
        spans = [(m.start, m.end) for m in result.mentions]
        assert len(set(spans)) == len(spans), text
        assert all(text[m.start : m.end] == m.text for m in result.mentions), text
        assert all(link.source != link.target for link in result.links), text
        assert cistell.Result.from_json(result.to_json()).to_dict() == result.to_dict(), text
        Output("out/", rng.choice(writers)).render(result, Counter())


@pytest.mark.slow
@pytest.mark.parametrize("code", ["es", "ca", "fr", "de", "nl"])
def test_any_text_in_another_language_is_written_in_every_format(code):
    rng, resolver, nlp = random.Random(code), cistell.load(code), spacy.blank("xx")
    texts = [case["input"] for case in everyday(code, "tuning")]
    for _ in range(120):
        text = damaged("\n".join(rng.sample(texts, 2)), rng, 6)[rng.choice([0, 0, 6]) :]
        result = resolver(text)
        assert all(text[m.start : m.end] == m.text for m in result.mentions), text
        annotate(nlp(text), result)
        for name in (name for name, format in FORMATS.items() if format.writer):
            Output("out/", name).render(result, Counter())
