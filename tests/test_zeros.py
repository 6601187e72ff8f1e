"""Elliptical subjects: their verbs, their empty nodes, and how they are written."""

import random
from dataclasses import replace

import pytest
import spacy
from chaining import chained

import cistell
from cistell.analysis.encoder.analyser import tokenised
from cistell.attributes import Number
from cistell.document import Entity, Mention
from cistell.empty_nodes import parents, with_empty_nodes, without_empty_nodes
from cistell.languages import load_language
from cistell.spacy_component.chains import annotate
from cistell.words import Words
from cistell.zeros import agreement, found_zero, given_zeros


def words_of(text, code="es"):
    language = load_language(code)
    return Words(tokenised(cistell.Document(text), language), language)


def with_zeros(words, verbs):
    """The document with one entity: its first word, and the subjects of these verbs."""
    span = words.tokens.starts[0], words.tokens.ends[0]
    name = Mention((span,), words.tokens.forms[0], ((0, 1),), span, 0)
    entity = Entity(0, (name, *(found_zero(words, verb) for verb in verbs)))
    return with_empty_nodes(replace(words.document, entities=[entity]))


@pytest.mark.parametrize(
    ("code", "text", "verb", "before", "shown"),
    [
        ("es", "Ana dijo que no lo había visto.", "visto", "no", (3, Number.SINGULAR)),
        ("es", "Ayer compramos pan.", "compramos", "compramos", (1, Number.PLURAL)),
        ("es", "Luego se marcharon.", "marcharon", "se", (3, Number.PLURAL)),
        ("ca", "Després no l'hem trobada.", "trobada", "no", (1, Number.PLURAL)),
    ],
)
def test_a_zero_stands_before_its_verbs_group_and_agrees_with_it(code, text, verb, before, shown):
    words = words_of(text, code)
    at = words.tokens.forms.index(verb)
    zero = found_zero(words, at)
    assert zero.start == zero.end == text.index(f" {before} ") + 1
    assert agreement(words, at) == shown


@pytest.mark.parametrize("seed", range(10))
def test_empty_nodes_go_in_and_come_out_without_moving_anything(seed, tmp_path):
    pick = random.Random(seed)
    words = words_of("Ana salió del cine. Quería dárselo al niño.\n\nLlegó tarde, cenó y durmió.")
    verbs = [words.tokens.forms.index(verb) for verb in ("Quería", "Llegó", "cenó", "durmió")]
    verbs = sorted(pick.sample(verbs, pick.randint(1, 4)))
    document = with_zeros(words, verbs)
    assert [document.tokens.forms[at] for at in sorted(parents(document).values())] == [
        words.tokens.forms[at] for at in verbs
    ]
    stripped = without_empty_nodes(document)
    assert (stripped.tokens.forms, stripped.tokens.multiwords) == (
        words.tokens.forms,
        words.tokens.multiwords,
    )
    assert [m.text for m in stripped.mentions] == ["Ana"]
    cistell.write(document, tmp_path / "zeros.conllu")
    (read,) = cistell.read(tmp_path / "zeros.conllu")
    assert given_zeros(Words(read, words.language)) == given_zeros(Words(document, words.language))
    assert cistell.score([document], [read]).conll == 100


@pytest.mark.parametrize("format", ["text", "html"])
def test_people_see_a_zero(format, tmp_path):
    words = words_of("Ana entró. Tenía frío.")
    cistell.write(with_zeros(words, [3]), tmp_path / "shown", format)
    assert "∅" in (tmp_path / "shown").read_text(encoding="utf-8")


def test_a_zero_is_an_empty_span_in_spacy_even_at_the_start():
    doc = spacy.blank("xx")("Entró. Tenía frío.")
    annotate(doc, cistell.Result.of(chained("[1 ]Entró. [1 ]Tenía frío.")))
    assert [(span.start, span.end) for span in doc.spans["coref_clusters_1"]] == [(0, 0), (2, 2)]
