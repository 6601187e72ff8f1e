import pytest
from building import DEV, TRAIN, small_config

import cistell
from cistell import comparison
from cistell.analysis.syntax import SyntaxAnalyser


def test_the_figures_are_those_of_training_and_evaluating_each_config():
    train, test = cistell.read(TRAIN)[:4], cistell.read(DEV)[:2]
    narrow = {"memory": {"sample_from": "candidates"}, "growth": {"window": 3}}
    configs = [
        small_config("head-match"),
        small_config("strong"),
        small_config("weak", mentions="gold", singletons=True),
        small_config("best", seed=1),
        small_config("strong", **narrow),
        small_config("strong", **narrow | {"growth": {"window": 30}}),
    ]
    rows = cistell.compare(configs, train, test)
    assert [name for name, _ in rows] == ["head-match", "strong", "weak", "best", "strong-2", "strong-3"]
    assert [scores for _, scores in rows] == [
        cistell.evaluate(cistell.train(train, c), test) for c in configs
    ]
    assert [line.endswith("with singletons") for line in str(rows).splitlines()[-6:]].count(True) == 1


def test_shared_work_is_done_once(monkeypatch):
    calls = []

    def count(owner, name):
        original = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *args: calls.append(name) or original(*args))

    count(SyntaxAnalyser, "_parse")
    count(comparison, "memorise")
    count(comparison, "Evidence")
    configs = [small_config(name) for name in ("strong", "super-strong", "best", "weak", "head-match")]
    rows = cistell.compare(configs, cistell.read(TRAIN)[:3], cistell.read(DEV)[:2], match="exact")
    assert [calls.count(name) for name in ("_parse", "memorise", "Evidence")] == [5, 1, 2]
    title, _, header, first, *_ = str(rows).splitlines()
    assert title == "F1, exact match, no singletons"
    assert header.split() == ["MUC", "B-cubed", "CEAF-m", "CEAF-e", "LEA", "BLANC", "CoNLL"]
    s = rows[0].scores
    figures = (s.muc.f1, s.bcub.f1, s.ceafm.f1, s.ceafe.f1, s.lea.f1, s.blanc.f1, s.conll)
    assert first.split() == ["strong", *(f"{figure:.2f}" for figure in figures)]


@pytest.mark.parametrize(
    ("configs", "message"), [([], "no configs"), (["strong", "waek"], "Did you mean 'weak'")]
)
def test_wrong_configs_are_refused_before_anything_is_read(configs, message):
    unread = (pytest.fail("read") for _ in range(1))
    with pytest.raises(cistell.CistellError, match=message):
        cistell.compare(configs, unread, unread)
