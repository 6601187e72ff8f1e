import re
from collections import Counter
from types import SimpleNamespace

import pytest

from cistell import drills
from cistell.attributes import EntityType, Gender, Number
from cistell.errors import CistellError
from cistell.languages import load_language
from cistell.resources import shipped

ENGLISH = load_language("en")
GRAMMAR = drills.load_grammar(ENGLISH)
GENDERED = dict.fromkeys(["he", "him", "his", "himself"], "masculine")
GENDERED |= dict.fromkeys(["she", "her", "hers", "herself"], "feminine")


@pytest.fixture(scope="module")
def documents():
    return drills.generate(ENGLISH, 4 * len(GRAMMAR.templates), seed=0)


@pytest.fixture
def drill(monkeypatch):
    folder = shipped("features") / "en" / "drills"
    lists = [(folder / f"{name}.txt").read_text(encoding="utf-8") for name in ("grammar", "names", "lists")]

    def make(template, count=1):
        grammar = drills.Grammar([*lists, f"== template\n{template}"])
        monkeypatch.setattr(drills, "load_grammar", lambda _: grammar)
        monkeypatch.setattr(drills, "JOINED_SHARE", 0)
        return drills.generate(ENGLISH, count, seed=0)

    return make


def chains(document):
    forms = document.tokens.forms
    return [[(m.text, forms[m.head_word], m.kind) for m in entity.mentions] for entity in document.entities]


def test_brackets_give_spans_heads_and_kinds(drill):
    [document] = drill("[F [M Tom's] aunt from Leeds] ate [c a egg]. // F:he said, \"^c:it's F:mine.\"")
    assert document.text == "Tom's aunt from Leeds ate an egg.\n\nShe said, \"It's mine.\""
    assert chains(document) == [
        [
            ("Tom's aunt from Leeds", "aunt", "nominal"),
            ("She", "She", "pronoun"),
            ("mine", "mine", "pronoun"),
        ],
        [("Tom's", "Tom", "name")],
        [("an egg", "egg", "nominal"), ("It", "It", "pronoun")],
    ]
    assert [(s.first, s.opens_paragraph) for s in document.sentences] == [(0, True), (9, True)]


def test_a_coordination_takes_its_first_members_head(drill):
    [document] = drill("[g [F Dr. *Ana Ruiz] and [M the cook]] left.")
    assert chains(document)[0] == [("Dr. Ana Ruiz and the cook", "Ana", "nominal")]


def test_genders_are_drawn_in_step(drill):
    texts = {document.text for document in drill("A:he saw B:him and C:him.", 30)}
    assert texts == {"He saw her and him.", "She saw him and her."}


def test_an_occupation_decides_no_gender(drill):
    assert {document.entities[0].gender for document in drill("P:the left.", 20)} == {None}
    assert {d.entities[0].gender for d in drill("[P the nurse] hurt P:himself.", 20)} == {*GENDERED.values()}


def test_a_misspelt_form_is_named(drill):
    with pytest.raises(CistellError, match=r"'lastt'.*'last'"):
        drill("A:lastt left.")


def test_a_language_without_drills_is_refused():
    with pytest.raises(CistellError, match="no drills"):
        drills.generate(SimpleNamespace(code="xx"), 1, seed=0)


def test_the_seed_decides_the_documents():
    assert drills.generate(ENGLISH, 50, 1) == drills.generate(ENGLISH, 50, 1)
    assert drills.generate(ENGLISH, 50, 1)[0].text != drills.generate(ENGLISH, 50, 2)[0].text


def test_templates_are_distinct_and_balanced():
    assert len(set(GRAMMAR.templates)) == len(GRAMMAR.templates) >= 700
    assert [t for t in GRAMMAR.templates if t.count("[") != t.count("]")] == []


def test_documents_are_well_formed(documents):
    for document in documents:
        assert not re.search(r"[][{}<>~*^|/]|\w:\w|  ", document.text), document.text
        edges = [0, *(sentence.stop for sentence in document.sentences)]
        assert [sentence.first for sentence in document.sentences] == edges[:-1]
        assert edges[-1] == len(document.tokens)
        assert len({m.words for m in document.mentions}) == len(document.mentions), document.text
        for mention in document.mentions:
            [(first, stop)] = mention.words
            assert first <= mention.head_word < stop, document.text
            assert not any(first < edge < stop for edge in edges), document.text
            assert document.tokens.forms[mention.head_word][0].isalnum(), document.text


def test_attributes_are_known_labels_and_agree_with_pronouns(documents):
    for document in documents:
        for entity in document.entities:
            for values, value in (EntityType, entity.type), (Gender, entity.gender), (Number, entity.number):
                assert value in {member.label for member in values}
            words = {mention.text.lower() for mention in entity.mentions}
            assert {GENDERED[word] for word in words & GENDERED.keys()} <= {entity.gender}, document.text
            if words & {"it", "its", "itself"}:
                assert entity.type != "person" and entity.number != "plural", document.text


def test_every_pronoun_but_it_is_marked(documents):
    always = GRAMMAR.pronouns - {"it", "this", "that", "these", "those"}
    for document in documents:
        heads = {mention.head_word for mention in document.mentions}
        loose = [form for i, form in enumerate(document.tokens.forms) if i not in heads]
        assert always.isdisjoint(map(str.lower, loose)), document.text


def test_no_name_belongs_to_two_entities(documents):
    for document in documents:
        names = Counter(
            name for e in document.entities for name in {m.text for m in e.mentions if m.kind == "name"}
        )
        assert max(names.values(), default=1) == 1, document.text


def test_a_tenth_of_the_documents_join_drills(documents):
    with_paragraphs = sum(" // " in template for template in GRAMMAR.templates) / len(GRAMMAR.templates)
    share = sum("\n\n" in document.text for document in documents) / len(documents)
    assert share - with_paragraphs == pytest.approx(0.1, abs=0.01)
