import csv
import io
import json

import pytest
from building import DEV, TRAIN, small_config

import cistell
from cistell import cli
from cistell.comparison import ablate, ablation
from cistell.comparison.measures import PairScores
from cistell.comparison.uncertainty import Resampling
from cistell.memory.overlap import OverlapClassifier
from cistell.scoring.metrics import Tally
from cistell.training import instances

FEATURES = ["word_dist", "head_match", "pron_m2", "gender_agr"]


def config(features=FEATURES):
    return small_config(memory={"features": features})


@pytest.fixture(scope="module")
def corpus():
    return cistell.read(TRAIN)[:5], cistell.read(DEV)[:2]


@pytest.fixture(scope="module")
def found(corpus):
    return ablate(config(), *corpus, test_on="entities")


def test_the_ranking_is_the_memorys_weights(found, corpus):
    stored, classes, numeric = instances(corpus[0], config())
    weights = OverlapClassifier(numeric=numeric).fit(stored, classes).feature_weights_
    assert [found.gain_ratio[name].value for name in FEATURES] == pytest.approx(weights)
    assert list(found.gain_ratio) == [name for _, name in sorted(zip(-weights, FEATURES, strict=True))]
    assert all(each.low < each.value < each.high for each in found.gain_ratio.values())


def test_a_step_is_what_training_with_its_features_gives(found, corpus):
    def alone(features):
        return cistell.evaluate(cistell.train(corpus[0], config(features)), corpus[1])

    whole, worst, *_ = found.leave_one_out
    assert worst.scores == alone([name for name in FEATURES if name != worst.feature])
    assert worst.gap.value == pytest.approx(worst.scores.conll - whole.scores.conll) and worst.gap.value < 0
    assert found.forward[1].scores == alone([name for name in FEATURES if name in [*found.gain_ratio][:2]])


def test_only_a_significant_loss_drops_a_feature():
    effects = {"first": [10] * 8, "harmful": [-3] * 8, "noisy": [-2, 1] * 4, "useful": [2] * 8}

    def scores(*chosen):
        found = map(sum, zip(*(effects[name] for name in chosen), strict=True))
        return PairScores(tuple(Tally.common(n, 20, 20) for n in found), "balanced")

    steps = ablation._forward([*effects], scores, Resampling())
    assert [(step.kept, step.significant) for step in steps[1:]] == [
        (False, True),
        (True, False),
        (True, True),
    ]
    assert [step.gap.value for step in steps[1:]] == pytest.approx([-15, -2.5, 10])


def test_every_style_has_every_feature(found):
    for style in ("text", "markdown", "html"):
        assert all(found.render(style).count(name) >= 3 for name in FEATURES)
    assert found.render("html").count("<svg") == 3 and found.render("latex").count(r"head\_match") == 3
    rows = list(csv.DictReader(io.StringIO(found.render("csv"))))
    assert float(rows[-1]["value"]) == pytest.approx(found.forward[-1].scores.conll)


def test_the_command_makes_the_studies_asked_for(tmp_path, capsys):
    config()
    (tmp_path / "few.toml").write_text(f"extends = 'classic'\nmemory.features = {FEATURES}")
    words = ["ablate", tmp_path / "few.toml", "--train", DEV, "--test", DEV, "--study", "forward", "--json"]
    assert cli.main(list(map(str, words))) == 0
    written = json.loads(capsys.readouterr().out)
    assert list(written) == ["forward", "selected"]
    assert written == ablate(tmp_path / "few.toml", *[cistell.read(DEV)] * 2, studies=["forward"]).to_dict()


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("en", {}, "reader is trained with its features"),
        ("head-match", {"test_on": "entities"}, "uses no features"),
        ("classic", {"studies": ["forwrd"]}, "Did you mean 'forward'"),
        ("thesis/sampling", {}, "sweeps memory.sampling"),
    ],
)
def test_what_cannot_be_ablated_is_refused(name, options, message):
    with pytest.raises(cistell.CistellError, match=message):
        ablate(name, [], [], **options)
