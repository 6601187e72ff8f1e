import re

import pytest

from cistell.attributes import Gender, WordClass
from cistell.drills import generate, load_grammar
from cistell.languages import load_language

GERMAN = load_language("de")


@pytest.mark.parametrize(
    ("text", "cut"),
    [
        ("Dr. Müller-Roth kam am 3. Mai.", "Dr. Müller-Roth kam am 3. Mai ."),
        ("Er wurde 3. Dann ging er.", "Er wurde 3 . Dann ging er ."),
        ("„Wie geht’s?“, fragte O'Neill.", "„ Wie geht ’ s ? “ , fragte O'Neill ."),
        ("Hans' E-Mail-Adresse, z. B. Nr. 4", "Hans ' E-Mail-Adresse , z. B. Nr. 4"),
        ("Ein- und Ausgänge für Lehrer*innen", "Ein- und Ausgänge für Lehrer*innen"),
        ("Mu\u0308ller-Roth wohnt im Haus.", "Mu\u0308ller-Roth wohnt im Haus ."),
    ],
)
def test_tokens(text, cut):
    assert list(GERMAN.words(text).forms) == cut.split()


@pytest.mark.parametrize(
    "forms",
    [
        "haus hauses",
        "kinder kindern",
        "student studenten",
        "müller müllers",
        "ergebnis ergebnisses",
        "er ihn ihm",
    ],
)
def test_cases_share_a_lemma(forms):
    assert {GERMAN.lemma(form) for form in forms.split()} == {forms.split()[0]}


@pytest.mark.parametrize("name", ["hansen", "münchen", "italien", "paris", "markus", "bayern", "thomas"])
def test_names_keep_their_endings(name):
    assert GERMAN.lemma(name) == name


def test_entries():
    assert GERMAN.entry("ihn").gender == GERMAN.entry("mannes").gender == Gender.MASCULINE
    assert GERMAN.entry("ärztin").gender == GERMAN.entry("andrea").name_gender == Gender.FEMININE
    assert GERMAN.entry("arzt").gender == GERMAN.entry("sie").gender == Gender.UNKNOWN
    assert GERMAN.entry("zum").word_class == WordClass.PREPOSITION


def test_every_drill_has_sound_mentions():
    for document in generate(GERMAN, len(load_grammar(GERMAN).templates), seed=1):
        assert not re.search(r"[~§%$+*^<>{}\[\]|]|  ", document.text), document.text
        mentions = [mention for entity in document.entities for mention in entity.mentions]
        assert len({mention.words for mention in mentions}) == len(mentions), document.text
        for mention in mentions:
            head = document.tokens.forms[mention.head_word]
            if mention.kind == "pronoun":
                assert GERMAN.entry(head.lower()).person, document.text
            else:
                assert not head.islower() or head == "beiden", document.text
