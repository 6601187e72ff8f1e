"""The models for other languages than English, and the warning of a model that does not fit."""

import warnings
from importlib.util import find_spec

import pytest
from cases import everyday, holds
from mail import scored
from support import ROOT, need

import cistell
from cistell.formats import FORMATS
from cistell.languages import load_language
from cistell.languages.identifying import likelier_language
from cistell.model import Model
from cistell.resolver import Resolver

TEXTS = {
    "en": "The doctor said that she would come back in the morning with her sister.",
    "es": "La doctora dijo que volvería por la mañana con su hermana y que no tardaría.",
    "ca": "La doctora va dir que tornaria al matí amb la seva germana i que no hi faltaria.",
    "fr": "La directrice a dit qu'elle reviendrait dans la matinée avec sa sœur.",
    "de": "Die Ärztin sagte, dass sie am Morgen mit ihrer Schwester kommen werde.",
    "nl": "De dokter zei dat ze in de ochtend met haar zus zou terugkomen.",
}


@pytest.mark.parametrize("code", TEXTS)
def test_every_other_model_would_name_a_texts_language(code):
    for other in TEXTS:
        forms = load_language(other).words(TEXTS[code]).forms
        assert likelier_language(forms, other) == (None if other == code else code)


def test_the_warning_names_the_model_to_use_and_spares_foreign_names():
    resolver = cistell.load("en-sm")
    with pytest.warns(cistell.CistellWarning, match="looks German.*-m de"):
        resolver(TEXTS["de"])
    with warnings.catch_warnings(action="error"):
        resolver("Juan de la Cruz read Cien Años de Soledad to Anna van der Berg, and she liked it.")


@pytest.mark.parametrize(
    ("code", "text", "chain"),
    [
        ("es", "María compró un coche. Ella lo conduce con su hermano.", ["María", "Ella", "su"]),
        ("ca", "La Maria va comprar un cotxe. Ella el condueix cada dia.", ["La Maria", "Ella"]),
        ("fr", "Marie a acheté une voiture. Elle la conduit avec son frère.", ["Marie", "Elle", "son"]),
        ("de", "Maria kaufte ein Auto. Sie fährt mit ihrem Bruder.", ["Maria", "Sie", "ihrem"]),
        ("nl", "Maria kocht een auto. Zij rijdt met haar broer.", ["Maria", "Zij", "haar"]),
    ],
)
def test_the_classic_analyser_finds_the_mentions(code, text, chain):
    config = cistell.load_config(f"classic-{code}")
    need(find_spec(config.analyser.pipeline), f"needs python -m spacy download {config.analyser.pipeline}")
    result = Resolver(
        Model(config.updated({"growth": {"strategy": "singletons"}, "singletons": True}), (config.scheme,))
    )(text)
    assert {*chain} <= {mention.text for mention in result.mentions}


def test_the_classic_analyser_finds_zeros_and_enclitics():
    config = cistell.load_config("classic-es").updated(
        {"growth": {"strategy": "singletons"}, "singletons": True}
    )
    need(find_spec("es_core_news_md"), "needs python -m spacy download es_core_news_md")
    result = Resolver(Model(config, ("ancora",)))(text := "Luis compró un libro. Quería dárselo a Ana.")
    assert [m.start for m in result.mentions if m.is_zero] == [text.index("Quería")]
    assert "lo" in [mention.text for mention in result.mentions]


@pytest.mark.slow
@pytest.mark.parametrize("code", ["es", "ca", "fr", "de", "nl"])
def test_a_shipped_model_resolves_everyday_prose(code):
    resolver = cistell.load(code)
    cases = everyday(code, "held-out")
    assert sum(holds(case, resolver(case["input"])) for case in cases) >= 0.85 * len(cases)


@pytest.mark.slow
def test_zeros_and_clitics_in_raw_spanish(tmp_path):
    result = cistell.load("es")(text := "María compró un libro. Quería dárselo a su hermano.")
    assert [m.kind for m in result.entity_at(0).mentions] == ["name", "zero", "pronoun"]
    assert [m.text for m in result.entity_at(text.index("libro")).mentions] == ["un libro", "lo"]
    assert result.rewrite() == "María compró un libro. María quería dárselo a su hermano."
    for format in (name for name, each in FORMATS.items() if each.writer):
        with warnings.catch_warnings(action="ignore"):
            cistell.write([result], f"{tmp_path}/{format}/", format)


@pytest.mark.slow
def test_french_threads_set_aside(tmp_path):
    found = scored(ROOT / "tests" / "mail" / "held-out.txt", "fr", cistell.load("fr"), tmp_path)
    assert sum(outcome.right for outcome in found) >= 0.9 * len(found) > 50
