import json
import os
import random
from dataclasses import replace
from functools import cache

import pytest
from building import DEV, TRAIN, small_config, small_resolver
from support import ROOT

import cistell
from cistell import CistellError, cli, explain
from cistell.explaining import Verdict, wording
from cistell.pairs import FEATURES

STORY = ROOT / "examples" / "texts" / "story.txt"
TEXTS = [path.read_text(encoding="utf-8") for path in sorted(STORY.parent.iterdir())]
GOATS = "Dora bought two goats. She fed them, and then she slept."


@cache
def model(name):
    """A shipped model; one that was taught; or a small overlap memory with this k and kind of vote."""
    if name.startswith("taught "):
        return cistell.teach(model(name.removeprefix("taught ")), cistell.read(DEV))
    if name[0].isdigit():
        k, votes = name.split()
        return cistell.train(cistell.read(TRAIN), small_config(memory={"k": int(k), "votes": votes}))
    if name == "classic":
        small_config()
    return cistell.load(name)


def growing(resolver, **growth):
    return resolver.using(resolver.config.updated({"growth": growth}))


def recount(explanation):
    return sum(voter.weight * voter.coreferent / voter.pairs for voter in explanation.voters)


@pytest.mark.parametrize("strategy", ["pooled", "strong", "super-strong", "best", "weak", "head-match"])
@pytest.mark.parametrize(
    "name", ["en", "taught en", "classic", "taught classic", "1 uniform", "2 inverse", "3 exponential"]
)
@pytest.mark.filterwarnings("ignore:Some corrections")
def test_it_is_the_decision_that_was_made(name, strategy, monkeypatch):
    draw = random.Random(name + strategy)
    resolver = growing(
        model(name),
        strategy=strategy,
        min_confidence=draw.choice([0, 0.7]),
        direction=draw.choice(["forward", "backward"]),
    )
    document = (
        cistell.read(DEV)[draw.randrange(4)] if "taught" in name else cistell.Document(draw.choice(TEXTS))
    )
    result = resolver.using(singletons=True)(document)
    entity = {mention.parts: each.id for each in result.entities for mention in each.mentions}
    baskets = next(resolver.analyse([document]))
    monkeypatch.setattr(resolver, "analyse", lambda documents: iter([baskets]))
    mentions, voted = result.mentions, 0
    for _ in range(25):
        at = draw.randrange(1, len(mentions))
        first, second = mentions[draw.randrange(max(at - 6, 0), at)], mentions[at]
        pair, alone = explain(resolver, document, second, first), explain(resolver, document, second)
        assert pair.linked == (entity[first.parts] == entity[second.parts])
        assert alone.linked == any(entity[m.parts] == entity[second.parts] for m in mentions[:at])
        if alone.linked and strategy != "head-match":
            assert alone.path[0].confidence == pytest.approx(second.confidence, abs=1e-4)
            assert alone.vote > alone.threshold
        for each in (pair, alone):
            assert json.loads(json.dumps(each.to_dict()))["linked"] == each.linked
            assert str(each).startswith("Linked: " if each.linked else "Not linked: ")
            assert len(str(each).splitlines()) < 36
            if each.verdict == Verdict.BELOW_THRESHOLD:
                assert each.vote <= each.threshold
            if each.verdict == Verdict.RIVAL:
                assert any(rival.chosen for rival in each.rivals)
            if each.verdict == Verdict.TOO_FEW_MATCHES:
                assert strategy in ("strong", "super-strong", "best")
            if each.vote is not None:
                voted += 1
                assert sum(voter.weight for voter in each.voters) == pytest.approx(1)
                assert recount(each) == pytest.approx(each.vote, abs=1e-4)
    assert bool(voted) == (strategy != "head-match")


def test_a_link_shows_its_baskets_features_and_precedents():
    found = explain(model("en"), GOATS, "Dora", "She")
    assert (found.verdict, found.first.text, found.second.start) == ("linked", "Dora", 23)
    assert found.second.attributes["gender"] == "feminine" and found.features["sent_dist"] == 1
    assert len(found.voters) == model("en").config.memory.k
    assert all(len(voter.baskets) == 2 and voter.source is None for voter in found.voters)
    assert [rival.member.text for rival in found.rivals] == ["two goats"]
    assert "feminine singular pronoun" in str(found) and "1 sentence apart" in str(found)


def test_each_reason_for_no_link():
    en = model("en")
    assert explain(en, GOATS, "Dora", "them").verdict == "below-threshold"
    assert explain(en, GOATS, "bought", "them").verdict == "not-a-mention"
    assert 'the mention "two goats"' in explain(en, GOATS, "two").reason
    assert explain(en, GOATS, "Dora").reason.endswith('It opens an entity, which "She" (23-26) joined.')
    assert explain(en.using(min_confidence=1), GOATS, "Dora", "She").verdict == "cut"
    assert explain(en.using(strategy="singletons"), GOATS, "Dora", "She").verdict == "baseline"
    far = explain(growing(en, window=1), GOATS, "Dora", "them")
    assert (far.verdict, far.vote, far.voters) == ("not-a-candidate", None, ())
    assert "the window is 1" in far.reason
    strict = growing(en, strategy="super-strong", distance=0)
    assert explain(strict, GOATS, "Dora", "She").verdict == "too-far"
    assert explain(en, "...", (0, 1)).verdict == "not-a-mention"


def test_above_the_threshold_a_veto_or_a_rival_decides():
    eager = growing(model("classic"), strategy="pooled", threshold=0.1)
    text = "She came in. Later he sat down."
    chain = tuple(cistell.Mention(((a, b),), text[a:b]) for a, b in ((0, 3), (19, 21)))
    with pytest.warns(cistell.CistellWarning, match="not learnt"):
        convinced = cistell.teach(eager, [cistell.Document(text, entities=[cistell.Entity(0, chain)])])
    found = explain(convinced, text, "She", "he")
    assert (found.verdict, found.veto.name, found.veto.member.text) == ("vetoed", "gender", "She")
    for strategy in ("pooled", "weak", "best"):
        resolver, text = eager.using(strategy=strategy), "Anna Roth met Mary Vance. She smiled."
        lost, won = sorted(
            (explain(resolver, text, name, "She") for name in ("Anna", "Mary")), key=lambda e: e.linked
        )
        assert (lost.verdict, won.verdict) == ("rival", "linked")
        assert [rival.member for rival in lost.rivals if rival.chosen] == [won.first]


def test_a_link_through_others_shows_the_way():
    text = " ".join(["The goat ate."] * 12)
    found = explain(model("classic").using(strategy="head-match"), text, "The goat", ("The goat", 12))
    assert (found.verdict, len(found.path)) == ("linked-through", 11)
    assert [step.antecedent for step in found.path[:-1]] == [step.mention for step in found.path[1:]]
    assert "and 5 more" in str(found)


@pytest.mark.parametrize("keep_text", [False, True])
def test_a_users_example_is_shown_by_its_source(keep_text):
    text = "Dora fed her goat."
    entities = [cistell.Entity(a, (cistell.Mention(((a, b),), text[a:b]),)) for a, b in ((0, 4), (9, 12))]
    lesson = cistell.Document(text, "farm", entities=entities)
    found = explain(cistell.teach(model("en"), [lesson], keep_text=keep_text), text, "Dora", "her")
    source = found.voters[0].source
    assert not found.linked and (source.document, source.spans) == (1, ((0, 4), (9, 12)))
    assert source.quote == ("[Dora] fed [her] goat." if keep_text else None)
    assert f"your example 1, document 1{' (farm)' * keep_text}, characters 0-4 and 9-12" in str(found)


def test_the_ways_to_name_a_mention():
    text = "😀 Dora\u00a0Quint fed her goat.\r\nThen her sister came."
    names = ["Dora Quint", "dora quint", "Quint", (2, 12), ("Dora", 1)]
    assert {explain(model("en"), text, name).second.start for name in names} == {2}
    assert explain(model("en"), text, ("her", 2)).second.start == text.rindex("her")


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["oat"], "does not contain"),
        ([("She", 2)], "the text has 1"),
        ([("She", 0)], "counted from 1"),
        ([(50, 500)], "no span"),
        ([" "], "empty"),
        ([3], "Name a mention"),
        (["Dora", (0, 4)], "the one mention"),
    ],
)
def test_a_bad_name_is_refused(names, message):
    with pytest.raises(CistellError, match=message):
        explain(small_resolver(), GOATS, *names)


def test_every_feature_can_be_told():
    assert {*wording._EITHER, *wording._WITH_VALUE, *wording._COUNTED} <= FEATURES.keys()
    for feature in FEATURES.values():
        told = [wording.feature_in_words(feature, value) for value in feature.values or (0, 1)]
        assert len(set(told)) == len(told) and not any("m1" in words for words in told)


def test_a_terminal_is_sent_no_commands():
    found = explain(small_resolver(), GOATS, "Dora", "She")
    assert "\x1b" not in str(replace(found, first=replace(found.first, text="Do\x1b[2Jra")))


def test_the_command(capsys, monkeypatch):
    monkeypatch.setattr(os, "environ", dict(os.environ))

    def run(*words):
        return cli.main(["explain", *map(str, words)]), *capsys.readouterr()

    assert run("--text", GOATS, "Dora", "23-26") == (0, f"{explain(model('en'), GOATS, 'Dora', 'She')}\n", "")
    second = json.loads(run(STORY, "he#2", "--json", "--strategy", "best")[1])
    assert (second["strategy"], second["second"]["start"]) == ("best", TEXTS[2].index("he said at last"))
    last = cistell.read(DEV)[-1]
    span = f"{last.mentions[0].start}:{last.mentions[0].end}"
    assert last.mentions[0].text in run(DEV, span, "--document", last.id, "--mentions", "gold")[1]
    for words, message in (
        ([DEV, "a"], "--document"),
        ([STORY], "FIRST"),
        ([DEV, "a", "--document", "x"], "'x'"),
    ):
        status, output, errors = run(*words)
        assert (status, output) == (1, "") and message in errors
