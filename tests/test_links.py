"""Typed links, split antecedents, and the terms of an article."""

from collections import Counter

import pytest
from links import cases, holds

import cistell


@pytest.fixture(scope="module")
def model():
    return cistell.load("en")


def chains(result):
    return [[mention.text for mention in entity.mentions] for entity in result.entities]


def relations(result):
    return [(type, source.text, target.text) for type, source, target in result.relations]


@pytest.mark.parametrize("scheme", ["ontonotes", "gum"])
@pytest.mark.parametrize(
    ("text", "relation"),
    [
        ("Dora Lemke is a vet. She lives in Kiel.", ("predication", "a vet", "Dora Lemke")),
        (
            "Ines Varga, the new mayor, spoke first. She smiled.",
            ("apposition", "the new mayor", "Ines Varga"),
        ),
        (
            "Prices rose sharply in May. That surprised everyone.",
            ("deixis", "That", "Prices rose sharply in May"),
        ),
    ],
)
def test_the_scheme_decides_which_links_join_a_chain(model, scheme, text, relation):
    result = model.using(scheme=scheme)(text)
    assert relations(result) == [relation]
    assert any({*relation[1:]} <= {*chain} for chain in chains(result)) == (scheme == "gum")
    assert cistell.Result.from_json(result.to_json()).relations == result.relations


def test_a_denial_is_no_predication(model):
    assert not model("Dora Lemke is not a vet. She lives in Kiel.").relations


def test_a_plural_points_to_its_members_and_merges_with_none(model):
    result = model("Marc left with Eric. They were late.")
    assert chains(result) == [["Marc"], ["Eric"], ["They"]]
    assert result.to_dict()["entities"][2]["members"] == [0, 1]
    assert "is a group" in cistell.explain(model, result.text, "Marc", "They").reason


def test_a_coordination_is_an_ordinary_antecedent(model):
    result = model("Marc and Eric left. They were late.")
    assert chains(result) == [["Marc and Eric", "They"]] and not result.links


@pytest.mark.parametrize(("scheme", "defining"), [("craft", 0), ("gum", 1)])
def test_the_defining_parenthesis_follows_the_scheme(model, scheme, defining):
    result = model.using(scheme=scheme)(
        "Tumor necrosis factor (TNF) causes fever. Mice without TNF stay cool."
    )
    [chain] = [chain for chain in chains(result) if chain[0].startswith("Tumor necrosis factor")]
    assert chain.count("TNF") == 1 + defining


def test_citations_figures_and_measurements_are_no_compounds(model):
    text = (
        "Jaspamide Q (2) was isolated [2]. Compound 2 was heated for 2 h (Figure 2), and 2 was then active."
    )
    resolver = model.using(scheme="craft")
    entity = resolver(text).entity_at(0)
    ends = {mention.end for mention in entity.mentions}
    assert {text.index(words) + len(words) for words in ("Compound 2", "and 2")} <= ends
    assert ends.isdisjoint(text.index(words) + len(words) for words in ("[2", "for 2", "Figure 2"))
    assert cistell.explain(resolver, text, "Jaspamide Q", "Compound 2").linked


def test_each_kind_of_anaphor_in_the_cases_set_aside(model):
    resolver = model.using(scheme="craft")
    right = Counter(case.kind for case in cases("held-out") if holds(case, resolver(case.text)))
    assert len(right) == 4 and min(right.values()) >= 7


def test_the_thesis_strategies_are_not_corrected(model):
    assert not model.using(strategy="weak")("Marc left with Eric. They were late.").links
