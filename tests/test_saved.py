"""What users stored with an earlier release still opens, whole. Never change the files in `saved/`: add to them."""

import json

import pytest
from building import DEV, TRAIN, small_config
from support import ROOT

import cistell

FORMAT_1 = ROOT / "tests" / "saved" / "format-1"


@pytest.mark.parametrize(("kind", "least"), [("baseline", 30), ("overlap", 70), ("learned-and-taught", 85)])
def test_a_model_opens_resolves_and_saves_again(tmp_path, kind, least):
    if not kind.startswith("learned"):
        small_config()  # which skips where there is no parser
    resolver, key = cistell.load(FORMAT_1 / kind), cistell.read(TRAIN)[:3]
    scores = cistell.evaluate(resolver, key)
    assert scores.conll > least
    resolver.save(tmp_path / "again")
    assert cistell.evaluate(cistell.load(tmp_path / "again"), key) == scores


def test_what_a_model_was_taught_is_still_there():
    # Untaught, it scores 75 on this document.
    assert cistell.evaluate(cistell.load(FORMAT_1 / "learned-and-taught"), cistell.read(DEV)[:1]).conll > 88


def test_a_result_opens():
    [document] = cistell.read(FORMAT_1 / "result.json")
    assert cistell.formats.to_dict(document) == json.loads((FORMAT_1 / "result.json").read_bytes())
    assert document.messages and document.relations and document.links
