"""The readers and writers on public corpora and on other tools' files, with udapi as the oracle."""

import gzip
import json
import logging
import re
import warnings

import pytest
from support import need

from cistell.formats import read, write

pytestmark = pytest.mark.filterwarnings("error::cistell.errors.CistellWarning")

CORPORA = [
    *("en_gum", "en_ontogum", "en_litbank", "en_craft", "es_ancora", "nl_openboek", "de_potsdamcc"),
    *("de_gerdracor", "fr_democrat", "fr_democrat_legal", "fr_ancor", "fr_litbank"),
]
SPLITS = ["dev", pytest.param("train", marks=pytest.mark.slow)]


def content(text):
    """The lines, with each word's brackets in a fixed order, since their order carries no meaning."""

    def in_order(found):
        return "".join(sorted(re.findall(r"\([^()]+\)?|[^()]+\)", found[0])))

    return re.sub(r"(?<=Entity=)[^|\n]+", in_order, text).split("\n")


def ours(documents):
    entities = []
    for doc in documents:
        for entity in doc.entities:
            mentions = [
                ([doc.tokens.forms[i] for part in m.words for i in range(*part)], m.head_word)
                for m in entity.mentions
            ]
            entities.append(sorted((words, doc.tokens.forms[head]) for words, head in mentions))
    return sorted(entities)


def udapis(path):
    try:
        import udapi
    except ImportError:
        need(False, "needs udapi")
    logging.disable(logging.WARNING)
    try:
        entities = udapi.Document(str(path)).coref_entities
    finally:
        logging.disable(logging.NOTSET)
    return sorted(sorted(([w.form for w in m.words], m.head.form) for m in e.mentions) for e in entities)


@pytest.mark.parametrize("split", SPLITS)
@pytest.mark.parametrize("name", CORPORA)
def test_round_trip(corpora, tmp_path, name, split):
    original, copy = corpora / name / f"{split}.conllu.gz", tmp_path / "copy.conllu"
    documents = read(original)
    write(documents, copy)
    assert read(copy) == documents
    before, after = content(gzip.decompress(original.read_bytes()).decode()), content(copy.read_text("utf-8"))
    assert [pair for pair in zip(before, after, strict=True) if pair[0] != pair[1]][:3] == []
    assert udapis(copy) == ours(documents)


@pytest.mark.parametrize("name", ["en_gum", "en_craft", "es_ancora"])
def test_json_keeps_chains_and_links_for_conllu(corpora, tmp_path, name):
    documents = read(corpora / name / "dev.conllu.gz")[:4]
    write(documents, tmp_path / "a.json")
    write(read(tmp_path / "a.json"), tmp_path / "a.conllu")
    again = read(tmp_path / "a.conllu")
    for before, after in zip(documents, again, strict=True):
        assert after.text == before.text and len(after.links) == len(before.links)
        assert {frozenset(m.parts for m in e.mentions) for e in after.entities} == {
            frozenset(m.parts for m in e.mentions) for e in before.entities
        }
    assert udapis(tmp_path / "a.conllu") == ours(again)


def word_chains(document):
    return {frozenset(m.words for m in entity.mentions) for entity in document.entities}


@pytest.mark.parametrize(
    ("sample", "corpus", "id"),
    [
        ("conllu-gum/GUM_news_iodine.conllu", "en_gum", "GUM_news_iodine"),
        ("conll2012/GUM_news_iodine.conll", "en_ontogum", "GUM_news_iodine"),
    ],
)
def test_samples_agree_with_the_corpora(shared, sample, corpus, id):
    [document] = read(shared / "formats" / sample)
    [known] = [doc for doc in read(shared / "corpora" / corpus / "dev.conllu.gz") if doc.id == id]
    assert len(document.tokens) == len(known.tokens)
    assert word_chains(document) == word_chains(known)
    assert sorted(link.type for link in document.links) == sorted(link.type for link in known.links)


@pytest.mark.parametrize("folder", ["conll2012", "semeval2010-like", "jsonlines", "conllu-gum"])
@pytest.mark.parametrize("extension", ["conllu", "conll", "jsonlines"])
def test_samples_convert(shared, tmp_path, folder, extension):
    documents = read(shared / "formats" / folder)
    with warnings.catch_warnings(record=True, action="always") as caught:
        write(documents, tmp_path / f"a.{extension}")
    again = read(tmp_path / f"a.{extension}")
    assert [doc.tokens.forms for doc in again] == [doc.tokens.forms for doc in documents]
    lost = sum(len(doc.mentions) for doc in documents) - sum(len(doc.mentions) for doc in again)
    reported = re.findall(r"mentions that [^:]*: (\d+)", "".join(str(w.message) for w in caught))
    assert lost == sum(map(int, reported))
    assert lost or list(map(word_chains, again)) == list(map(word_chains, documents))


def test_every_bracket_of_the_samples_and_scorer_cases_is_read(shared):
    paths = [*shared.glob("scorer-cases/**/TC-*"), *shared.glob("formats/*/*.conll")]
    assert len(paths) > 200
    for path in paths:
        rows = [line for line in path.read_text("utf-8").splitlines() if line.strip() and line[0] != "#"]
        [document] = read(path)
        assert len(document.tokens) == len(rows), path
        assert sum(len(m.words) for m in document.mentions) == sum(r.split()[-1].count("(") for r in rows), (
            path
        )


def test_jsonlines_sample(shared):
    path = shared / "formats" / "jsonlines" / "democrat_news.jsonlines"
    records = map(json.loads, path.read_text("utf-8").splitlines())
    for record, document in zip(records, read(path), strict=True):
        assert word_chains(document) == {frozenset(((a, b + 1),) for a, b in c) for c in record["clusters"]}
