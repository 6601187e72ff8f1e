"""The report of an evaluation."""

from collections import Counter

import pytest
from browser import chromium
from building import DEV
from chaining import chained

import cistell
from cistell import cli
from cistell.report import report
from cistell.report.mistakes import compare

KEY = chained(
    "[1 Ada] met [2 Emil]. [1 She] fed [3 a goat], [2 he] fed [3 it]; [1 she] paid [1 her] bill. It <b>it</b>"
)


def mistakes(marked, **options):
    response = chained(marked)
    found = compare(KEY, response, cistell.score(KEY, response, **options)).mistakes
    return {
        (kind.name, *[(KEY if kind.in_key else response).entities[e].mentions[m].text for e, m in mentions])
        for kind, mentions in found
    }


def test_each_kind_of_mistake():
    assert mistakes(
        "[1 Ada] met [2 Emil]. [1 She] fed a goat, [2 he] fed it; [2 she] paid her [1 bill]. [3 It] <b>[3 it]</b>"
    ) == {
        ("Divided entity", "she"),
        ("Conflated entities", "she"),
        ("Missing entity", "a goat", "it"),
        ("Extra entity", "It", "it"),
        ("Missing mention", "her"),
        ("Extra mention", "bill"),
    }


def test_singletons_count_only_where_they_are_scored():
    marked = "[1 Ada] met [2 Emil]. [1 She] fed [3 a goat], [2 he] fed [3 it]; "
    marked += "[1 she] paid [1 her] [4 bill]. It <b>it</b>"
    assert not mistakes(marked)
    assert mistakes(marked, singletons=True) == {("Extra entity", "bill")}


@pytest.mark.parametrize("match", ["head", "partial", "exact"])
def test_the_mistakes_agree_with_the_scores(match):
    key = cistell.read(DEV)
    response = list(cistell.load().pipe(key))
    scores = cistell.score(key, response, match=match)
    comparisons = [compare(*pair, scores) for pair in zip(key, response, strict=True)]
    counts = Counter()
    for kind, mentions in (mistake for comparison in comparisons for mistake in comparison.mistakes):
        counts[kind.sign] += len(mentions)
    matched = sum(len(comparison.twins) for comparison in comparisons)
    assert 100 * matched / (matched + counts["−"]) == pytest.approx(scores.mentions.recall)
    assert 100 * matched / (matched + counts["+"]) == pytest.approx(scores.mentions.precision)
    assert match != "exact" or not counts["~"]


def test_a_mistake_leads_to_its_place_on_both_sides(tmp_path):
    response = chained(
        KEY.text.replace("Emil", "[1 Emil]").replace("She", "[1 She]").replace(" he", " [1 he]", 1)
    )
    path = tmp_path / "report.html"
    path.write_text(report([KEY], [response], cistell.score(KEY, response)), encoding="utf-8")
    with chromium(tmp_path / "profile") as page:
        page.open(path, size=(1200, 1000))
        assert page.texts(".cs-block") == [KEY.text, KEY.text]
        assert page.texts("summary")[0] == "× Conflated entities 1"
        page.point("summary", click=True)
        page.point("li button", click=True)
        assert page.texts(".cs-current") == ["She"] and "conflated" in page.texts(".cs-facts")[0]
        assert page.texts(".cs-block:first-child .cs-twin") == ["Emil", "She", "he"]
        assert not page.problems()


@pytest.mark.parametrize("words", [[], ["--raw"]])
def test_the_command_writes_the_scores_and_the_page(words, tmp_path, capsys):
    assert cli.main(["evaluate", str(DEV), "--report", str(tmp_path / "page.html"), *words]) == 0
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert capsys.readouterr().out.strip() in page
    assert page.count("<section") == len(cistell.read(DEV))


@pytest.mark.parametrize("words", [["key.conllu"], ["-"], ["."], [""], ["both.html", "-o", "both.html"]])
def test_a_bad_place_for_the_page_is_refused(words, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "key.conllu").write_bytes(DEV.read_bytes())
    assert cli.main(["evaluate", "key.conllu", "--report", *words]) == 1
    assert not capsys.readouterr().out
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [DEV.read_bytes()]
