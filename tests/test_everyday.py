"""The everyday cases are well formed, and their judge tells right from wrong."""

import pytest
from cases import everyday, holds, located

from cistell.document import Document, Entity, Mention
from cistell.languages.language import language_codes


@pytest.mark.parametrize("language", language_codes())
def test_every_reference_occurs_in_its_text(language):
    cases = everyday(language, "tuning") + everyday(language, "held-out")
    assert len({case["input"] for case in cases}) == len(cases) >= 80
    for case in cases:
        groups = case.get("same", []) + case.get("different", [])
        assert case["kind"] and groups
        for group in groups:
            assert len({located(reference, case["input"]) for reference in group}) == len(group) > 1


TEXT = "Ana vio a Luis y no quiso saludarlo."
ANA, LUIS, CLITIC, VERB = (0, 3), (10, 14), (33, 35), (26, 35)
CASE = {
    "input": TEXT,
    "same": [[["Ana", 0], ["Ø no quiso", 0]], [["Luis", 0], ["saludar[lo]", 0]]],
    "different": [[["Ana", 0], ["Luis", 0]]],
}


@pytest.mark.parametrize(
    ("chains", "right"),
    [
        ([[ANA, (17, 17)], [LUIS, CLITIC]], True),
        ([[ANA, (20, 20)], [LUIS, VERB]], True),
        ([[ANA, (4, 4)], [LUIS, CLITIC]], False),
        ([[ANA, (17, 19)], [LUIS, CLITIC]], False),
        ([[ANA, (17, 17)], [LUIS, (26, 33)]], False),
        ([[ANA, (17, 17)], [LUIS, (20, 35)]], False),
        ([[ANA, (17, 17)], [(8, 14), CLITIC]], False),
        ([[ANA, CLITIC], [LUIS, (17, 17)]], False),
        ([[ANA, LUIS, (17, 17), CLITIC]], False),
        ([], False),
    ],
)
def test_zeros_and_open_spans_are_judged(chains, right):
    entities = [
        Entity(number, tuple(Mention((span,), TEXT[slice(*span)]) for span in chain))
        for number, chain in enumerate(chains)
    ]
    assert holds(CASE, Document(TEXT, entities=entities)) is right
