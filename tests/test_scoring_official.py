"""The scorer against the values that the CoNLL and CorefUD scorers give."""

import csv
from itertools import groupby

import pytest

from cistell.formats import read
from cistell.scoring import score

# Here the CorefUD scorer averages the defined half of BLANC with zero. We follow the CoNLL scorer.
ONE_KIND_OF_LINK = tuple(f"TC-{case}.response" for case in ("M-3", "M-6", "N-3", "N-6"))


def rows(path):
    with path.open(encoding="utf-8") as lines:
        return list(csv.DictReader(lines, delimiter="\t"))


def expected(row):
    return [float(row[name]) for name in ("recall", "precision", "f1")]


@pytest.mark.filterwarnings("ignore::cistell.errors.CistellWarning")
def test_every_case_of_the_official_scorers(shared):
    folder = shared / "scorer-cases"
    cases = rows(folder / "expected.tsv")
    wrong = []
    for (key, response, match, zeros), group in groupby(
        cases, lambda row: (row["key"], row["response"], row["match"], row["zero_match"])
    ):
        scores = score(
            read(folder / key),
            read(folder / response),
            match=match,
            singletons=True,
            zeros="none" if zeros == "-" else zeros,
            ignore_words=True,
        )
        for row in group:
            found = [value / 100 for value in getattr(scores, row["metric"])]
            if (
                row["metric"] == "blanc"
                and response.endswith(ONE_KIND_OF_LINK)
                and "reference/" not in response
            ):
                found = [value / 2 for value in found]
            if found != pytest.approx(expected(row), abs=1e-4):
                wrong.append((response, match, zeros, row["metric"], found, expected(row)))
    assert cases
    assert wrong == []


@pytest.fixture(scope="module")
def gum(shared):
    response = shared / "scorer-cases" / "real" / "gum-dev.response.conllu.gz"
    return read(shared / "corpora" / "en_gum" / "dev.conllu.gz"), read(response)


@pytest.mark.parametrize("singletons", ["no", "yes"])
@pytest.mark.parametrize("match", ["head", "partial", "exact"])
def test_a_full_size_case(shared, gum, match, singletons):
    table = rows(shared / "scorer-cases" / "real" / "expected.tsv")
    cases = [row for row in table if (row["match"], row["singletons"]) == (match, singletons)]
    scores = score(*gum, match=match, singletons=singletons == "yes")
    assert len(cases) == 6
    for row in cases:
        assert list(getattr(scores, row["metric"])) == pytest.approx(expected(row), abs=0.00501), row[
            "metric"
        ]


def test_the_default_is_the_shared_tasks_and_characters_agree_with_words(gum):
    scores = score(*gum)
    assert (scores.match, scores.singletons, scores.note) == ("head", False, None)
    assert score(*gum, by_characters=True).conll == pytest.approx(scores.conll, abs=0.1)


@pytest.mark.parametrize("match", ["head", "partial"])
def test_the_sparse_search_for_books_differs_only_in_ties(gum, match, monkeypatch):
    dense = score(*gum, match=match, singletons=True)
    monkeypatch.setattr("cistell.scoring.matching.MAX_CELLS", 0)
    sparse = score(*gum, match=match, singletons=True)
    assert sparse.mentions == dense.mentions
    assert sparse.conll == pytest.approx(dense.conll, abs=0.02)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::cistell.errors.CistellWarning")
def test_every_corpus_agrees_with_itself(corpora):
    paths = sorted(corpora.glob("*/dev.conllu.gz"))
    assert paths
    for docs in map(read, paths):
        for options in ({}, {"match": "partial", "zeros": "linear"}, {"by_characters": True}):
            scores = score(docs, docs, **options)
            assert (scores.conll, scores.mor.f1) == pytest.approx((100, 100)), (docs[0].source, options)
