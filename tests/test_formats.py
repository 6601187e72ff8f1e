"""Every format on small documents of our own, and the handling of files."""

import copy
import gzip
import io
import json
import os
import pickle
import random
import subprocess
import sys
import warnings
from dataclasses import replace

import pytest
from support import ROOT

from cistell.document import NO_HEAD, Document, Entity, Link, Mention
from cistell.document import ROOT as TOP
from cistell.errors import CistellError, CistellWarning
from cistell.formats import (
    FORMATS,
    from_dict,
    from_words,
    iter_read,
    read,
    source,
    to_dict,
    with_tokens,
    write,
)

pytestmark = pytest.mark.filterwarnings("error::cistell.errors.CistellWarning")

CONLLU = """\
# newdoc id = puerto
# global.Entity = eid-etype-head-other
# meta::genre = news
# newpar
# sent_id = p-1
# speaker = Inés
# text = Un barco del puerto zarpó que ardía.
1	Un	uno	DET	_	_	2	det	_	Entity=(e1[1/2]-object-2
2	barco	barco	NOUN	_	Number=Sing	6	nsubj	_	_
3-4	del	_	_	_	_	_	_	_	_
3	de	de	ADP	_	_	5	case	_	_
4	el	el	DET	_	_	5	det	_	Entity=(e2-place-2-note:a%2Db
5	puerto	puerto	NOUN	_	_	2	nmod	_	Entity=e2)e1[1/2])
6	zarpó	zarpar	VERB	_	_	0	root	_	_
7	que	que	PRON	_	_	8	nsubj	_	Entity=(e1[2/2]-object-2
8	ardía	arder	VERB	_	_	2	acl	_	Entity=e1[2/2])|SpaceAfter=No
9	.	.	PUNCT	_	_	6	punct	_	_

# newpar
# sent_id = p-2
# text = Perdió velas; ambos humean
0.1	_	_	PRON	_	_	_	_	1:nsubj	Entity=(e1-object-1)
1	Perdió	perder	VERB	_	_	0	root	_	_
2	velas	vela	NOUN	_	_	1	obj	_	Bridge=e1<e3:part|Entity=(e3--1)|SpaceAfter=No
3	;	;	PUNCT	_	_	5	punct	_	_
4	ambos	ambos	PRON	_	_	5	nsubj	_	Entity=(e4--1)|SplitAnte=e1<e4,e2<e4
5	humean	humear	VERB	_	_	1	parataxis	_	_

"""
CONLL = """\
#begin document (farm); part 002
farm	2	0	A	DT	*	-	-	-	Ola	*	(4
farm	2	1	goose	NN	*	-	-	-	Ola	*	4)
farm	2	2	preened	VBD	*	preen	-	-	Ola	*	-
farm	2	3	its	PRP$	*	-	-	-	Ola	*	(7|(4)
farm	2	4	wing	NN	*	-	-	-	Ola	*	7)
farm	2	5	.	.	*	-	-	-	Ola	*	-

#end document
"""
E2E = '{"doc_key": "k", "sentences": [["Ida", "ran", "."], ["She", "won"]], "speakers": [["A", "A", "A"], ["B", "B"]], "clusters": [[[0, 0], [3, 3]]]}\n'  # noqa: E501


@pytest.fixture
def load(tmp_path):
    def load(content, name="in.conllu", format=None):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read(tmp_path / name, format)

    return load


def chains(document):
    return [[mention.text for mention in entity.mentions] for entity in document.entities]


def spanned(text, *entities):
    """A document without tokens, from chains of character ranges."""
    made = [tuple(Mention(((a, b),), text[a:b]) for a, b in spans) for spans in entities]
    return Document(text, entities=[Entity(i, mentions) for i, mentions in enumerate(made)])


def rewritten(documents, path):
    write(documents, path)
    return read(path)


def test_conllu_fills_the_data_model(load):
    [doc] = load(CONLLU)
    assert (doc.id, doc.meta) == ("puerto", {"genre": "news"})
    assert doc.text == "Un barco del puerto zarpó que ardía.\n\nPerdió velas; ambos humean"
    assert chains(doc) == [["Un barco del puerto que ardía", ""], ["del puerto"], ["velas"], ["ambos"]]
    ship, zero = doc.entities[0].mentions
    assert (ship.words, ship.head_word, ship.head) == (((0, 5), (6, 8)), 1, (3, 8))
    assert (zero.is_zero, zero.start, doc.tokens.empty) == (True, doc.text.index("Perdió"), {9})
    assert doc.entities[1].mentions[0].attributes == (("note", "a-b"),)
    assert doc.links == [Link("bridge", 2, 0, 0, "part"), Link("split", 3, 0), Link("split", 3, 1)]
    assert doc.tokens.heads[8:12] == [5, NO_HEAD, TOP, 10]
    assert set(doc.tokens.misc) == {"_", "SpaceAfter=No"} and doc.tokens.xpos is None
    assert [sentence.speaker for sentence in doc.sentences] == ["Inés", None]
    assert all(m == doc.mention(m.words, m.head_word, attributes=m.attributes) for m in doc.mentions)


@pytest.mark.parametrize(
    ("content", "name"), [(CONLLU, "a.conllu"), (CONLL, "a.conll"), (E2E, "a.jsonlines")]
)
def test_a_file_is_written_back_byte_for_byte(load, tmp_path, content, name):
    write(load(content, name), tmp_path / f"{name}.gz")
    assert gzip.decompress((tmp_path / f"{name}.gz").read_bytes()).decode() == content


def test_lazy_columns_behave_as_lists(load):
    [doc] = load(CONLLU)
    assert pickle.loads(pickle.dumps(doc)) == copy.deepcopy(doc) == doc == load(CONLLU)[0]
    assert doc.tokens.upos[:2] == ["DET", "NOUN"] and list(doc.tokens.lemmas) == doc.tokens.lemmas
    assert doc != load(CONLLU.replace("arder", "ardor"))[0]


SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: "\ufeff" + text,
    "no final newline": str.rstrip,
    "blank lines": lambda text: "\n\n" + text.replace("\n\n", "\n \n\t\n") + "\n\n",
    "trailing spaces": lambda text: text.replace("\n", " \n"),
    "trailing tabs": lambda text: text.replace("\n", "\t\n"),
    "spaces for tabs": lambda text: text.replace("\t", "  "),
    "empty cells": lambda text: text.replace("\t_\t", "\t\t"),
}


@pytest.mark.parametrize("change", SAVED)
@pytest.mark.parametrize(("content", "name"), [(CONLLU, "a.conllu"), (CONLL, "a.conll"), (E2E, "a.jsonl")])
def test_files_as_people_save_them(load, change, content, name):
    assert load(SAVED[change](content), name) == load(content, name)


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_long_file_keeps_its_documents_and_line_numbers(load, ending):
    many = (CONLLU * 700).replace("\n", ending)
    assert load(many) == load(CONLLU) * 700
    with pytest.raises(CistellError, match=f"line {many.count(ending) + 1}: HEAD"):
        load(many + "1\tx\t_\t_\t_\t_\t9\t_\t_\t_\n")


def test_bare_conllu(load):
    [doc] = load("1\tHi\n2\tthere\n\n1\tBye\n", "bare.conllu")
    assert (doc.id, doc.text, doc.entities, doc.tokens.heads) == ("bare", "Hi there Bye", [], None)
    with pytest.warns(CistellWarning, match="holds no documents"):
        assert load("") == []


def test_gum_fields(load):
    header = "# global.Entity = GRP-etype-infstat-identity\n"
    [doc] = load(header + "1\tOslo\t_\t_\t_\t_\t0\t_\t_\tEntity=(1-place-new-Oslo%2C_Norway)\n")
    [mention] = doc.mentions
    assert (doc.entities[0].type, mention.head) == ("place", None)
    assert mention.attributes == (("infstat", "new"), ("identity", "Oslo,_Norway"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Entity=e2)", "Entity=", "line 12: this mention of e2 is never closed"),
        ("e2)e1", "e9)e1", r"line 13: e9\) closes a mention that is not open"),
        ("(e2-place-2", "(e2-place-3", "line 12: the head of this mention of e2 is word 3"),
        ("(e2-place-2", "(e2-place-new", "line 12: the head 'new'"),
        ("(e3--1)", "e3", "line 24: cannot read the brackets"),
        ("e1[2/2]", "e1", r"line 8: this mention lacks its part e1\[2/2\]"),
        ("6\tzarpó", "7\tzarpó", "line 14: word 7 stands where word 6"),
        ("\t0\troot\t_\t_\n7", "\t44\troot\t_\t_\n7", "line 14: HEAD is '44'"),
        ("3-4", "3-44", "line 10: a range"),
        ("\tuno\t", "\t", "line 8: 9 columns"),
        ("# meta::", "meta::", "line 3: expected a comment"),
        ("= eid-etype", "= etype-eid", "first field must be eid"),
    ],
)
def test_faults_in_conllu_name_their_line(load, old, new, message):
    with pytest.raises(CistellError, match=f"in.conllu.*{message}"):
        load(CONLLU.replace(old, new))


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (CONLL.replace("7)", "-"), "a.conll", "line 5: this mention of 7 is never closed"),
        (CONLL.replace("(4\n", "-\n"), "a.conll", r"line 3: 4\) closes"),
        (CONLL.replace("#end document", ""), "a.conll", "no #end document"),
        (E2E.replace("[3, 3]", "[3, 5]"), "a.jsonl", "line 1: a mention runs from word 3 to word 5"),
        ('{"text": "a"}\n\n{"text": 3}', "a.jsonl", 'line 3: "text" must be a string'),
        ('{"text": "a"}\n{"text": \n', "a.jsonl", "line 2: not JSON"),
        ('{"body": "a"}', "a.jsonl", '"text" is missing'),
        ("[" * 100_000, "a.json", "nested too deeply"),
        ('{"text": "a", "entities": [{"mentions": [{"start": 0, "end": 2}]}]}', "a.json", "no range"),
        (
            '{"text": "ab", "entities": [{"mentions": [{"start": 0, "end": 1, "text": "b"}]}]}',
            "a.json",
            "not 'b'",
        ),
        ("ok\ncafé".encode("latin-1"), "a.txt", "line 2: byte 0xe9 is not UTF-8"),
        ("hello".encode("utf-16"), "a.txt", "binary or UTF-16"),
        (gzip.compress(CONLLU.encode())[:-30], "a.conllu.gz", "cut short"),
        ("1\tx" + "\t_" * 7 + "\tEntity=" + "(e1)" * 201, "a.conllu", "more than 200 deep"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_other_faults(load, content, name, message):
    with pytest.raises(CistellError, match=f"{name}.*{message}"):
        load(content, name)


def test_size_limit(load, monkeypatch):
    monkeypatch.setattr(source, "MAX_BYTES", 1 << 20)
    with pytest.raises(CistellError, match="more than 1 MiB"):
        load("word " * 300_000, "a.txt")


@pytest.mark.parametrize("name", ["a.conllu", "a.conll", "a.jsonl"])
def test_damage_gives_a_message_or_a_document(load, name):
    whole = {"a.conllu": CONLLU, "a.conll": CONLL, "a.jsonl": json.dumps(to_dict(load(CONLLU)[0]))}[name]
    rng, refused = random.Random(0), 0
    for _ in range(400):
        at = rng.randrange(len(whole))
        damaged = whole[:at] + rng.choice(["", *'\t\n()-_|[]09."#']) + whole[at + rng.randrange(3) :]
        with warnings.catch_warnings(action="ignore"):
            try:
                for doc in load(damaged, name):
                    assert all(0 <= m.start <= m.end <= len(doc.text) for m in doc.mentions)
            except CistellError:
                refused += 1
    assert 0 < refused < 400


def test_conll2012(load):
    [doc] = load(CONLL, "a.key")
    assert (doc.id, doc.text) == ("farm_part2", "A goose preened its wing.")
    assert chains(doc) == [["A goose", "its"], ["its wing"]]
    assert (doc.sentences[0].speaker, doc.tokens.xpos[3]) == ("Ola", "PRP$")


def test_a_repeated_span_stays_in_file_order(load):
    [doc] = load("#begin document (d)\nd 0 0 a (9(3\nd 0 1 b 3)9)\n#end document", "a.response")
    assert [(entity.label, entity.mentions[0].words) for entity in doc.entities] == [
        ("9", ((0, 2),)),
        ("3", ((0, 2),)),
    ]


def test_guessed_spacing():
    words = ['"', "It", "is", "n't", "Bo", "'s", "(", "old", ")", "cat", ",", '"', "l'", "ami", "said", "."]
    doc = from_words([words, [], ["No", "!"]], chains=[[(4, 6)]])
    assert doc.text == "\"It isn't Bo's (old) cat,\" l'ami said. No!"
    assert chains(doc) == [["Bo's"]] and len(doc.sentences) == 2


def test_json_has_the_published_shape_and_reads_back(load):
    [doc] = load(CONLLU)
    record = to_dict(doc)
    assert list(record)[:3] == ["id", "text", "entities"]
    assert list(record["entities"][0])[:7] == [
        "id",
        "name",
        "type",
        "gender",
        "number",
        "hypernyms",
        "mentions",
    ]
    ship, zero = record["entities"][0]["mentions"]
    assert (ship["head"], ship["parts"], zero["start"]) == ("barco", [[0, 19], [26, 35]], zero["end"])
    assert record["entities"][3]["members"] == [0, 1]
    for content in (json.dumps(record), json.dumps([record], indent=2)):
        [again] = load(content, "a.jsonl")
        assert again == from_dict(record) and to_dict(again) == record and again.links == doc.links


def test_batch(load):
    docs = load('{"id": 7, "text": "a\u2028b", "entities": {"urls": []}}\n\n{"text": ""}\n', "b.jsonl")
    assert docs == [Document("a\u2028b", "7"), Document("", "b-2")]


def test_text_keeps_every_character(load):
    text = "# Notes\r\n\r\n1\tOne  🎉\rtwo\n"
    assert load("\ufeff" + text, "a.txt") == load(text, "a.md") == [Document(text, "a")]


@pytest.mark.parametrize(
    ("content", "id"), [(CONLLU, "puerto"), (CONLL, "farm_part2"), (E2E, "k"), ("{Hi", "stdin")]
)
def test_standard_input(monkeypatch, content, id):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
    assert [doc.id for doc in read("-")] == [id]


def test_standard_output_is_utf8_in_any_locale():
    code = "from cistell.formats import read, write; write(read('-'), '-', 'json')"
    env = os.environ | {"PYTHONIOENCODING": "ascii", "LC_ALL": "C", "PYTHONUTF8": "0"}
    run = subprocess.run(
        [sys.executable, "-c", code], input="Été 🎉".encode(), capture_output=True, env=env, cwd=ROOT
    )
    assert json.loads(run.stdout)["text"] == "Été 🎉"


def test_text_for_people(capsys):
    write(spanned("Bo fed his cat\x1b[2J.", [(0, 2), (7, 10)], [(7, 14)], [(3, 3)]), "-")
    assert (
        capsys.readouterr().out
        == "[Bo]1 [∅]3 fed [[his]1 cat]2\\x1b[2J.\n\n1. Bo | his\n2. his cat\n3. ∅ (fed his cat)\n"
    )
    write([spanned("a b c", [(0, 3)], [(2, 5)]), Document("", "none")], "-")
    assert capsys.readouterr().out == (
        "== doc ==\n[a [b…]2]1[… c]2\n\n1. a b\n2. b c\n\n== none ==\nNo coreference chains.\n"
    )


def test_raw_text_and_results_survive_conllu(tmp_path):
    text = " \tRia’s  café|bar\u00a0shut.\r\nShe\\s left. Then\n\n\nrain.\n"
    doc = spanned(text, [(2, 5), (25, 28)])
    first, second = doc.entities[0].mentions
    mentions = first._replace(kind="name"), second._replace(kind="pronoun", confidence=0.25)
    doc = replace(
        doc, entities=[Entity(0, mentions, "Ria, M-D", "person", "f", "sg", ("adult", "life form"))]
    )
    [again] = rewritten(doc, tmp_path / "a.conllu")
    assert again.text == text and len(again.sentences) == 4
    assert again.entities[0][2:7] == doc.entities[0][2:7]
    assert [(m.parts, m.kind, m.confidence) for m in again.mentions] == [
        (m.parts, m.kind, m.confidence) for m in mentions
    ]


def test_tokens_are_cut_at_mentions_and_zeros_get_nodes():
    doc = with_tokens(spanned("Dámelo. Vino ya.", [(4, 6), (8, 8)]))
    assert doc.tokens.forms == ["Dáme", "lo", ".", "_", "Vino", "ya", "."]
    assert [m.words for m in doc.mentions] == [((1, 2),), ((3, 4),)]
    assert [sentence[:2] for sentence in doc.sentences] == [(0, 3), (3, 7)]


def test_ids_are_unique_in_a_file(load, tmp_path):
    docs = rewritten(load(CONLLU * 2), tmp_path / "out.conllu")
    assert [entity.label for doc in docs for entity in doc.entities] == [f"e{i}" for i in range(1, 9)]
    assert docs[0].links == docs[1].links


@pytest.mark.parametrize("name", ["a.conll", "a.jsonlines"])
def test_a_writer_says_once_what_it_left_out(load, tmp_path, name):
    docs = load(CONLLU * 2)
    with pytest.warns(CistellWarning) as caught:
        again = rewritten(docs, tmp_path / name)
    [warning] = caught
    for loss in ("discontinuous mentions: 2", "zero mentions: 2", "bridge links: 2", "split links: 4"):
        assert loss in str(warning.message)
    assert chains(again[0]) == [["Un barco de el puerto"], ["el puerto"], ["velas"], ["ambos"]]


@pytest.mark.parametrize("name", ["a.conllu", "a.conll", "a.jsonlines", "a.json"])
def test_chains_read_back_the_same_or_the_writer_warns(tmp_path, name):
    rng, outcomes = random.Random(1), set()
    blank = from_words([list("abcdefghi"), list("jkl")])

    def mention():
        edges = sorted(rng.sample(range(rng.choice([10, 10, 13])), rng.choice([2, 2, 2, 4, 6])))
        return blank.mention(list(zip(edges[::2], edges[1::2], strict=True)))

    def spans(doc):
        return sorted(sorted(m.parts for m in entity.mentions) for entity in doc.entities)

    for _ in range(300):
        found = [sorted({mention() for _ in range(rng.randint(1, 3))}, key=Mention.order) for _ in range(2)]
        doc = replace(blank, entities=[Entity(i, tuple(mentions)) for i, mentions in enumerate(found)])
        with warnings.catch_warnings(record=True, action="always") as caught:
            [again] = rewritten(doc, tmp_path / name)
        assert (spans(again) == spans(doc)) == (not caught)
        if name == "a.conllu":
            assert all(any({*chain} <= {*whole} for whole in spans(doc)) for chain in spans(again))
        outcomes.add(bool(caught))
    assert False in outcomes


def test_folders(tmp_path):
    ids = ["../up", "A/b", "a_b", "a_b-2", "", "nul", "é" * 300]
    (tmp_path / "out").mkdir()
    for beside in ("README.md", "LICENSE.txt", ".hidden.json"):
        (tmp_path / "out" / beside).write_text("kept")
    write((Document("x", id) for id in ids), tmp_path / "out", "json")
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    assert len({path.name.lower() for path in (tmp_path / "out").iterdir()}) == len(ids) + 3
    docs = read(tmp_path / "out")
    assert sorted(doc.id for doc in docs) == sorted(ids)
    assert [doc.source for doc in docs] == sorted(doc.source for doc in docs)
    (tmp_path / "out" / "logo.png").write_bytes(b"\x89PNG\0")
    with pytest.warns(CistellWarning, match="no known format: 1, such as .*logo.png"):
        assert read(tmp_path / "out") == docs


def test_a_folder_of_inputs_is_not_written_over(tmp_path):
    (tmp_path / "a.txt").write_text("mine")
    with pytest.raises(CistellError, match="would replace the input"):
        write(iter_read(tmp_path), tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize("target", ["doc.json", ""])
def test_a_failure_leaves_the_output_as_it_was(tmp_path, target):
    def documents():
        yield Document("x")
        raise CistellError("stop")

    (tmp_path / "doc.json").write_text("old")
    with pytest.raises(CistellError, match="stop"):
        write(documents(), tmp_path / target, "json")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_wrong_names_are_refused_at_once(tmp_path):
    with pytest.raises(CistellError, match="no such file"):
        iter_read(tmp_path / "absent.txt")
    with pytest.raises(CistellError, match="holds no file"):
        iter_read(tmp_path)
    with pytest.raises(CistellError, match="Did you mean 'conllu'"):
        iter_read(tmp_path, "conlu")
    with pytest.raises(CistellError, match="Cannot tell a format"):
        write([], tmp_path / "out.conlu")
    assert all(name == format.name and format.description for name, format in FORMATS.items())
