"""The syntax analyser over a real spaCy pipeline."""

from dataclasses import replace
from importlib.util import find_spec
from itertools import islice, repeat

import pytest
from support import need

from cistell.analysis.syntax import SyntaxAnalyser
from cistell.document import Document, Sentence, Tokens
from cistell.errors import CistellError
from cistell.formats import read
from cistell.languages import load_language

TEXT = "Ines Duarte's brother sold the boat. He said it leaked."
MENTIONS = ["Ines Duarte's brother", "Ines Duarte's", "the boat", "He", "it"]


@pytest.fixture(scope="module")
def analyser():
    need(find_spec("en_core_web_md"), "needs a pipeline: python -m spacy download en_core_web_md")
    return SyntaxAnalyser(load_language("en"))


def analyse(analyser, *texts):
    return list(analyser.analyse(map(Document, texts), scheme="gum"))


def texts(baskets):
    return [baskets.mention(row).text for row in range(len(baskets))]


def test_raw_text(analyser):
    (baskets,) = analyse(analyser, TEXT)
    assert texts(baskets) == MENTIONS
    assert baskets.sentence.tolist() == [0, 0, 0, 1, 1]


def test_white_space_and_typography_do_not_sway_the_parse(analyser):
    odd = "\ufeff  Ines\u00a0Duarte’s\r\nbrother  sold\tthe\nboat.\u200b He said it leaked. \n"
    clean, wrapped = analyse(analyser, TEXT, odd)
    document = wrapped.words.document
    assert document.text == odd
    assert document.tokens.heads == clean.words.tokens.heads
    assert document.sentences == clean.words.document.sentences
    assert texts(wrapped)[2] == "the\nboat"


@pytest.mark.parametrize("gap", ["\n\n", "\r\n \r\n", "\r\r", "\u2029"])
def test_a_blank_line_ends_a_sentence_and_opens_a_paragraph(analyser, gap):
    (baskets,) = analyse(analyser, f"The harbour{gap}master left. He ran.")
    sentences = baskets.words.document.sentences
    assert [(s.first, s.opens_paragraph) for s in sentences] == [(0, True), (2, True), (5, False)]


def test_empty_texts_are_ordinary_and_the_batch_does_not_matter(analyser):
    results = analyse(analyser, "", TEXT, " \n\n", "...")
    assert [texts(baskets) for baskets in results] == [[], MENTIONS, [], []]


def test_documents_are_taken_one_at_a_time(analyser):
    endless = analyser.analyse(repeat(Document(TEXT)), scheme="gum")
    assert texts(next(endless)) == MENTIONS


def test_a_long_paragraph_is_cut_between_sentences(analyser):
    (baskets,) = analyse(analyser, " ".join([TEXT] * 200))
    assert texts(baskets) == MENTIONS * 200


def test_a_long_run_without_spaces_loses_no_character(analyser):
    (baskets,) = analyse(analyser, "a-" * 700)
    assert "".join(baskets.words.tokens.forms) == "a-" * 700


def test_given_tokens_sentences_and_empty_nodes_are_kept_and_columns_ignored(analyser):
    forms = ["My", "sister-in-law", "_", "left", ".", "She", "ran"]
    tokens = Tokens(forms, [0, 3, 16, 17, 21, 23, 27], [2, 16, 16, 21, 22, 26, 30], empty=frozenset({2}))
    tokens = replace(tokens, upos=["VERB"] * 7, heads=[-1] * 7, deprels=["root"] * 7)
    document = Document("My sister-in-law left. She ran", tokens=tokens, sentences=[Sentence(0, 7)])
    (baskets,) = analyser.analyse([document], scheme="gum")
    assert baskets.words.document is document
    assert texts(baskets) == ["My sister-in-law", "My", "She"]


def test_a_missing_pipeline_names_the_command_that_installs_it():
    analyser = SyntaxAnalyser(load_language("en"), pipeline="en_core_web_xl")
    with pytest.raises(CistellError, match="python -m spacy download en_core_web_xl"):
        analyse(analyser, TEXT)


@pytest.mark.parametrize(("syntax", "least"), [("parser", 0.87), ("corpus", 0.9)])
def test_heads_agree_with_gum(analyser, corpora, syntax, least):
    documents = list(islice(read(corpora / "en_gum" / "dev.conllu.gz"), 0, None, 6))
    if syntax == "corpus":
        analyser = SyntaxAnalyser(analyser.language, syntax=syntax)
    key = {(n, m.head_word) for n, document in enumerate(documents) for m in document.mentions}
    found = {
        (n, at) for n, b in enumerate(analyser.analyse(documents, scheme="gum")) for at in b.head.tolist()
    }
    assert 2 * len(key & found) / (len(key) + len(found)) > least
