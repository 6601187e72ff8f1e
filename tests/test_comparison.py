import csv
import io
import json
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from building import DEV, TRAIN, small_config
from sklearn.metrics import precision_recall_fscore_support
from support import ROOT

import cistell
from cistell import cli
from cistell.analysis.syntax.parsing import Parser
from cistell.comparison import CLASSIFIERS, bench
from cistell.comparison.trials import trials
from cistell.config import CorpusSettings
from cistell.memory.overlap import OverlapClassifier
from cistell.training import instances


@pytest.fixture(scope="module")
def train():
    return cistell.read(TRAIN)[:4]


@pytest.fixture(scope="module")
def test():
    return cistell.read(DEV)[:2]


@pytest.fixture
def toml(tmp_path):
    def write(text, name="mine.toml"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def test_the_figures_are_those_of_training_and_evaluating_each_config(train, test):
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
    assert str(rows).count("with singletons") == 1


def test_shared_work_is_done_once(monkeypatch, train, test):
    calls = []

    def count(owner, name):
        original = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *args: calls.append(name) or original(*args))

    count(Parser, "parse_tokens")
    count(bench, "sampled")
    count(OverlapClassifier, "fit")
    count(bench, "Evidence")
    sweep = {"strategy": ["strong", "weak"], "k": [1, 3], "mentions": ["predicted", "gold"]}
    rows = cistell.compare([small_config()], train, test, sweep=sweep, match="exact")
    assert [calls.count(name) for name in ("parse_tokens", "sampled", "fit", "Evidence")] == [6, 2, 2, 8]
    title, _, header, first, *_ = str(rows).splitlines()
    assert title == "F1, exact match, no singletons"
    assert header.split() == ["MUC", "B-cubed", "CEAF-m", "CEAF-e", "LEA", "BLANC", "CoNLL"]
    s = rows[0].scores
    figures = (s.muc.f1, s.bcub.f1, s.ceafm.f1, s.ceafe.f1, s.lea.f1, s.blanc.f1, s.conll)
    assert first.split()[4:] == [f"{figure:.2f}" for figure in figures]
    assert rows[-1].name == "classic strategy=weak k=3 mentions=gold"
    last = small_config("weak", memory={"k": 3}, mentions="gold")
    assert rows[-1].scores == cistell.evaluate(cistell.train(train, last), test, match="exact")


def test_each_fold_is_scored_by_a_model_that_never_saw_it(train):
    config = small_config()
    rows = cistell.compare([config], train, folds=len(train))
    alone = [
        cistell.evaluate(cistell.train([d for d in train if d is not doc], config), [doc]) for doc in train
    ]
    assert rows[0].scores.documents == tuple(scores.documents[0] for scores in alone)
    assert sorted(rows.to_dict()["classic"]["folds"]) == pytest.approx(
        sorted(scores.conll for scores in alone)
    )


def test_the_seed_decides_the_report(train):
    first, again, other = (
        cistell.compare([small_config()], train, folds=2, seed=n).to_dict() for n in (1, 1, 2)
    )
    assert first == again != other


def test_pair_scores_are_those_of_the_classifier_alone(train, test):
    config = small_config("thesis", memory={"k": 1})
    sweep = {"test_on": ["representative", "balanced"], "classifier": ["memory", "decision-tree"]}
    rows = dict(cistell.compare([config], train, test, sweep=sweep))
    stored, classes, numeric = instances(train, config)
    asked, truth, _ = instances(test, config.updated({"memory": {"sampling": "balanced"}}))
    tree = CLASSIFIERS["decision-tree"]([], 0)
    for name, classifier in (
        ("memory", OverlapClassifier(1, numeric=numeric, saturate=True)),
        ("decision-tree", tree),
    ):
        matches = classifier.fit(stored, classes).predict_proba(asked)[:, 1] > 0.5
        precision, recall, f1, _ = precision_recall_fscore_support(truth, matches, average="binary")
        found = rows[f"thesis test_on=balanced classifier={name}"].pairs
        assert found == pytest.approx(100 * np.array([recall, precision, f1]))


def test_every_classifier_beats_linking_everything(train, test):
    rows = cistell.compare(
        [small_config(), small_config("one-entity")], train, test, sweep={"classifier": [*CLASSIFIERS]}
    )
    scores = [row.scores.conll for row in rows]
    assert min(scores[: len(CLASSIFIERS)]) > scores[-1] and len(set(scores)) > 3


def test_given_no_documents_each_config_uses_its_own_corpora(test):
    listed = [(CorpusSettings(train=str(DEV), dev=str(path)),) for path in (DEV, TRAIN)]
    rows = cistell.compare([replace(small_config("head-match"), corpora=corpora) for corpora in listed])
    assert [len(scores.documents) for _, scores in rows] == [len(cistell.read(path)) for path in (DEV, TRAIN)]
    assert [row["against"] for row in rows.to_dict().values()] == [None, None]


def test_a_sweep_is_inherited_until_a_setting_or_a_flag_overrules_it(toml):
    toml(
        'extends = "classic"\n[sweep]\nk = [1, 2]\nmentions = ["gold", "predicted"]\nseed = [1, 2]',
        "base.toml",
    )
    mine = toml('extends = "base"\nseed = 5\n[sweep]\nmemory.k = [3, 4]\n[sweep.growth]\nwindow = 9')
    rows = [row.config for row in trials(mine, mentions="gold")]
    assert [(c.name, c.memory.k, c.seed, c.growth.window, c.mentions) for c in rows] == [
        (f"mine k={k}", k, 5, 9, "gold") for k in (3, 4)
    ]


@pytest.mark.parametrize(
    ("sweep", "message"),
    [
        ("sweep = 3", "must be a section"),
        ("[sweep]\ntreshold = [0.5]", "Did you mean 'threshold'"),
        ("[sweep]\nk = []", "one value or more"),
        ("[sweep]\nk = [1]\nmemory.k = [2]", "one list"),
        ("[sweep]\nk = [1, 0]", "at least 1"),
        ("[sweep]\nk = [[1]]", "whole number"),
        ("[sweep]\nstrategy = ['weak', 'strnog']", "Did you mean 'strong'"),
        ("[sweep]\nname = ['a']", "cannot be swept"),
        ("[sweep]\nclassifier = ['os.system']", "Unknown classifier"),
        ("[sweep]\nclassifier = [[]]", "Unknown classifier"),
        ("[sweep]\ntest_on = 'balnced'", "Did you mean 'balanced'"),
        ("[sweep]\nclassifier = 'naive-bayes'\nstrategy = 'super-strong'", "needs the distances"),
        (f"[sweep]\nk = {[*range(1, 40)]}\nseed = {[*range(40)]}", "limit is 1,000"),
    ],
)
def test_a_wrong_sweep_is_named(toml, sweep, message):
    with pytest.raises(cistell.CistellError, match=f"mine.*{message}"):
        trials(toml(sweep))


@pytest.mark.parametrize(
    ("options", "message"),
    [({}, "with --test"), ({"folds": 1}, "2 folds or more"), ({"folds": 5}, "there are 4")],
)
def test_wrong_folds_are_refused(train, options, message):
    with pytest.raises(cistell.CistellError, match=message):
        cistell.compare(["weak"], train, **options)


def test_the_command_writes_every_style_from_any_format(toml, tmp_path, train, capsys):
    small_config()
    config = toml('extends = "classic"\nname = "=<b>_&"\n[sweep]\nthreshold = [0.3, 0.6]')
    cistell.write(train, corpus := tmp_path / "corpus.data", "conll2012")
    files = {end: tmp_path / f"out.{end}" for end in ("json", "csv", "md", "tex", "html")}
    words = ["compare", config, "--train", corpus, "--from", "conll2012", "--folds", 2, "-o", "-"]
    assert cli.main([*map(str, words), *(f"-o{path}" for path in files.values())]) == 0
    written = {end: path.read_text(encoding="utf-8") for end, path in files.items()}
    first, second = json.loads(written["json"]).values()
    assert second["against"]["conll"]["value"] == pytest.approx(second["conll"] - first["conll"])
    rows = list(csv.DictReader(io.StringIO(written["csv"])))
    assert [(row["name"], float(row["conll"])) for row in rows] == [
        ("'=<b>_& threshold=0.3", first["conll"]),
        ("'=<b>_& threshold=0.6", second["conll"]),
    ]
    for text in (capsys.readouterr().out, written["md"], written["tex"], written["html"]):
        assert f"{second['conll']:.2f}" in text
    plots = [ElementTree.fromstring(svg) for svg in re.findall("<svg.*</svg>", written["html"])]
    assert [len(plot.findall("circle")) for plot in plots] == [2, 14, 2] and "<b>" not in written["html"]


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ("out.xyz", "Cannot tell a style"),
        (".", "is a folder"),
        ("mine.toml", "replace an input"),
        ("mine.toml/a.md", "Cannot write"),
    ],
)
def test_a_bad_output_is_refused_before_the_work(toml, tmp_path, capsys, output, message):
    assert (
        cli.main(["compare", str(toml("")), "--train", "a", "--test", "b", "-o", str(tmp_path / output)]) == 1
    )
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("path", sorted(ROOT.glob("configs/thesis/*.toml")), ids=lambda path: path.stem)
def test_the_shipped_experiments_are_found_by_name(path):
    assert all(row.config.corpora and row.origin == path.stem for row in trials(f"thesis/{path.stem}"))


@pytest.mark.parametrize(
    ("configs", "message"), [([], "no configs"), (["strong", "waek"], "Did you mean 'weak'")]
)
def test_wrong_configs_are_refused_before_anything_is_read(configs, message):
    unread = (pytest.fail("read") for _ in range(1))
    with pytest.raises(cistell.CistellError, match=message):
        cistell.compare(configs, unread, unread)
