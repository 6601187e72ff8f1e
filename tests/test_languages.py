"""The models for other languages than English, and the warning of a model that does not fit."""

import warnings

import pytest

import cistell
from cistell.languages import load_language
from cistell.languages.identifying import likelier_language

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
