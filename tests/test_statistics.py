import json
from collections import Counter
from dataclasses import replace

import pytest
from chaining import chained
from support import ROOT

import cistell
from cistell import CistellWarning, Document, Entity, Link, Mention, cli
from cistell.formats import with_tokens
from cistell.languages import load_language
from cistell.statistics.forms import Describer

CORPUS = ROOT / "examples" / "corpus"


def figures(documents, **options):
    return cistell.stats(documents, **options).corpora["corpus"]


def test_a_text_counted_by_hand():
    document = chained("[1 Ada] fed [2 [1 her] goat]. [2 It] ate [3 a rose]. Rain fell. [1 She] left.")
    found = figures(replace(document, links=[Link("bridge", 2, 1, subtype="part")]))
    totals = "documents sentences words mentions entities singletons multi_mention_entities mean_chain"
    assert [found[key] for key in totals.split()] == [1, 4, 16, 6, 3, 1, 2, 2.5]
    assert found["mention_kinds"] == {"name": 1, "nominal": 2, "pronoun": 3, "zero": 0}
    assert found["mention_positions"] == {"isolated": 1, "first": 2, "subsequent": 3}
    assert found["link_types"] == {"identity": 3, "bridge: part": 1}
    assert found["sentences_apart"] == {"0": 1, "1": 1, "2": 0, "3-5": 1, "6-10": 0, "11+": 0}
    assert found["distances"]["words"] == {"mean": pytest.approx(16 / 3), "median": 3, "longest": 11}
    assert found["distances"]["mentions"]["longest"] == 3


def test_the_shares_of_the_thesis_table_5_2():
    ace = {1: 7305, 2: 2126, 3: 858, 4: 479, 5: 287, 10: 567, 11: 367}
    word = Mention(((0, 1),), "x")
    entities = [Entity(n, (word,) * size) for n, size in enumerate(Counter(ace).elements())]
    tables = cistell.stats(Document("x", entities=entities)).tables()
    [rows] = [table.rows for table in tables if table.header[0] == "Entities by size"]
    assert [round(row[2], 2) for row in rows] == [60.93, 17.73, 7.16, 4.00, 2.39, 4.73, 3.06]


@pytest.mark.parametrize(
    ("code", "marked", "kind", "form"),
    [
        ("en", "We saw [1 her] at noon", "pronoun", "personal pronouns"),
        ("en", "We saw [1 her] goat", "pronoun", "possessive pronouns"),
        ("en", "We saw [1 those who left]", "pronoun", "demonstrative pronouns"),
        ("en", "We saw [1 those goats]", "nominal", "demonstrative NPs"),
        ("en", "Aid from [1 US] banks", "name", "bare NPs"),
        ("en", "[1 Goats] eat", "nominal", "bare NPs"),
        ("en", "We saw [1 the mayor of Leeds]", "nominal", "definite NPs"),
        ("en", "We saw [1 the Thames]", "name", "definite NPs"),
        ("es", "Ayer [1 ]llegó", "zero", "zero pronouns"),
        ("es", "Ayer [1 la] vio", "pronoun", "personal pronouns"),
        ("fr", "Le chien [1 du voisin]", "nominal", "definite NPs"),
        ("fr", "Il vend [1 une voiture Renault]", "nominal", "indefinite NPs"),
        ("de", "Sie wohnt [1 in einem Haus]", "nominal", "indefinite NPs"),
        ("de", "Der Mann, [1 der] kam", "pronoun", "relative pronouns"),
        ("nl", "Ik zie [1 drie fietsen]", "nominal", "quantified NPs"),
    ],
)
def test_kinds_and_forms(code, marked, kind, form):
    found = figures(chained(marked), language=code)
    assert (found["mention_kinds"][kind], found["mention_forms"][form]) == (1, 1)


def test_estimated_kinds_are_close_to_litbanks_own(corpora):
    kinds, same = {"PROP": "name", "NOM": "nominal", "PRON": "pronoun"}, []
    for document in map(with_tokens, cistell.read(corpora / "en_litbank" / "dev.conllu.gz")):
        describer = Describer(document, load_language("en"), headed=False)
        same += [describer.describe(m)[0] == kinds[dict(m.attributes)["form"]] for m in document.mentions]
    assert sum(same) / len(same) > 0.95


def test_the_published_size_of_a_corpus_and_its_language(corpora):
    found = figures(cistell.read(corpora / "es_ancora" / "dev.conllu.gz"))
    assert [found[key] for key in ("language", "documents", "words", "mentions")] == ["es", 131, 45888, 7161]


def test_an_unknown_language_and_a_lack_of_mentions_are_warned_of():
    with pytest.warns(CistellWarning) as caught:
        report = cistell.stats(Document("Kissa istui ikkunalla koko päivän. " * 30))
    assert ["does not look" in str(caught[0].message), "no mentions" in str(caught[1].message)] == [
        True,
        True,
    ]
    assert "Entities by size" not in str(report)


def test_the_command_sets_corpora_side_by_side(capsys, tmp_path):
    paths = [str(CORPUS / name) for name in ("train.conllu", "dev.conllu")]
    assert cli.main(["stats", *paths, "-o", "-", "-o", str(tmp_path / "out.json")]) == 0
    assert capsys.readouterr().out.splitlines()[1].split() == ["documents", "12", "4"]
    corpora = json.loads((tmp_path / "out.json").read_text())["corpora"]
    assert [corpora[path]["mentions"] for path in paths] == [
        (CORPUS / path).read_text(encoding="utf-8").count("(e") for path in paths
    ]
