"""The annotation tools' formats: what each reader finds, and real files against the corpora made from them."""

import re
from collections import Counter
from functools import cache
from itertools import accumulate

import pytest
from annotated import FILES, saved

import cistell
from cistell import cli
from cistell.errors import CistellError

pytestmark = pytest.mark.filterwarnings("ignore::cistell.errors.CistellWarning")

PILOT, MAST = ("predication", "a pilot", "Ida"), ("bridge", "The mast", "a boat")
LINKS = {"ancora": {PILOT}, "mate": {PILOT, MAST}, "xconc": {PILOT}}
LINKS |= dict.fromkeys(("phrase", "brat", "webanno", "mmax"), frozenset({MAST}))


def found(document):
    chains = [[m.text for m in e.mentions] for e in document.entities if len(e.mentions) > 1]
    entities = document.entities
    links = {
        (link.type, entities[link.source].mentions[link.mention].text, entities[link.target].mentions[0].text)
        for link in document.links
    }
    return chains, links


@pytest.mark.parametrize("format", FILES)
def test_only_identity_makes_a_chain(tmp_path, format):
    path = saved(tmp_path, FILES[format])
    for given in (path, tmp_path):
        [document] = cistell.read(given)
        assert document.id == "story"
        assert found(document) == ([["Ida", "She"]], LINKS.get(format, set()))


@pytest.mark.parametrize("format", FILES)
@pytest.mark.parametrize(
    "change",
    [lambda text: text.replace("\n", "\r\n"), lambda text: "\ufeff" + text, lambda text: f"\n{text}\n\n"],
    ids=["crlf", "bom", "empty-lines"],
)
def test_files_as_people_save_them(tmp_path, format, change):
    files = {name: text if name.endswith(".txt") else change(text) for name, text in FILES[format].items()}
    [document] = cistell.read(saved(tmp_path, files))
    assert found(document) == ([["Ida", "She"]], LINKS.get(format, set()))


@pytest.mark.parametrize("format", FILES)
def test_every_command_takes_every_format(tmp_path, format, capsys):
    path = str(saved(tmp_path / "in", FILES[format]))
    for words in (["stats", path], ["agree", path, path], ["convert", path, "--to", "conllu"]):
        assert cli.main(words) == 0
    capsys.readouterr()
    assert cli.main(["score", path, path, "--json"]) == 0
    assert '"conll": 100' in capsys.readouterr().out


@pytest.mark.parametrize("format", ["ancora", "mate", "gann", "xconc", "phrase", "knowtator"])
@pytest.mark.parametrize("value", ['"expanded"', 'SYSTEM "story.txt"'])
def test_xml_entities_are_refused(tmp_path, format, value):
    name, text = next(iter(FILES[format].items()))
    text = f"<!DOCTYPE x [<!ENTITY e {value}>]>\n" + re.sub(r"<[?!][xD].*?>", "", text).replace(
        "Ida<", "&e;<"
    )
    with pytest.raises(CistellError, match=r"story.xml, line 1: the XML entity 'e' is not expanded"):
        cistell.read(saved(tmp_path, FILES[format] | {name: text}), format)


def test_split_dual_and_uncertain_antecedents(tmp_path):
    phrases = "".join(f'<PHRASE id="{n}">{word}</PHRASE> ' for n, word in enumerate("abcdef", 1))
    links = "".join(
        f'<ANA id="{n}" src="{n}" ant="{ant}" type="PIS"/>' for n, ant in [(4, "1-2"), (5, "1^3"), (6, "1|2")]
    )
    [document] = cistell.read(saved(tmp_path, {"mail.xml": phrases + links}))
    assert found(document) == (
        [],
        {("split", "d", "a"), ("split", "d", "b"), ("possession", "e", "a"), ("semantic-type", "e", "c")}
        | {("uncertain", "f", "a"), ("uncertain", "f", "b")},
    )


@pytest.mark.parametrize("format", ["brat", "webanno", "mate"])
def test_corrected_pre_annotation_teaches(tmp_path, format):
    text = "Ida met Ana at the station. She had missed the train."
    result = cistell.load("en-sm", singletons=True)(text)
    cistell.write([result], f"{tmp_path}/draft/", format)
    [draft] = cistell.read(tmp_path / "draft")
    assert found(draft)[0] == found(result)[0] != []
    other = ({"Ida", "Ana"} - {found(draft)[0][0][0]}).pop()
    words = [
        ["Ida", "met", "Ana", "at", "the", "station", "."],
        ["She", "had", "missed", "the", "train", "."],
    ]
    first = words[0].index(other)
    cistell.write(
        [cistell.formats.from_words(words, chains=[[(first, first + 1), (7, 8)]])],
        f"{tmp_path}/fixed/",
        format,
    )
    assert found(cistell.teach("en-sm", cistell.read(tmp_path / "fixed"))(text))[0] == [[other, "She"]]


@cache
def corpus(folder):
    return {doc.id: doc for split in ("train", "dev") for doc in cistell.read(folder / f"{split}.conllu.gz")}


def chains(document, joined=(), skipped=range(0)):
    """Places count letters and digits only, since formats differ in spacing. `joined` links are identity."""
    letters = [0, *accumulate(c.isalnum() for c in document.text)]
    place = [at - len(skipped) * (at >= skipped.stop) for at in letters]
    sets = [{tuple((place[a], place[b]) for a, b in m.parts) for m in e.mentions} for e in document.entities]
    for link in document.links:
        if link.type in joined:
            both = sets[link.source] | sets[link.target]
            sets = [both if each <= both else each for each in sets]
    return set(map(frozenset, sets))


def pair(shared, sample, name, id):
    [document] = cistell.read(shared / "formats" / sample)
    return document, corpus(shared / "corpora" / name)[id]


@pytest.mark.parametrize(
    ("sample", "name", "id"),
    [
        ("brat/105_persuasion_brat.ann", "en_litbank", "105_persuasion"),
        ("semeval2010-like/maz-00001.conll", "de_potsdamcc", "maz-00001"),
        ("webanno-tsv3/GUM_bio_byron.tsv", "en_gum", "GUM_bio_byron"),
        ("webanno-tsv3/GUM_news_iodine.tsv", "en_gum", "GUM_news_iodine"),
        ("ancora-xml/16_19990202.tbf.xml", "es_ancora", "CESS-CAST-P-19990202-16"),
        ("ancora-xml/13959_20000217.tbf.xml", "es_ancora", "CESS-CAST-A-20000217-13959"),
    ],
)
def test_samples_equal_their_corpus(shared, sample, name, id):
    document, key = pair(shared, sample, name, id)
    assert chains(document, () if "litbank" in name else ("predication", "deixis")) == chains(key)


@pytest.mark.parametrize(
    ("sample", "name", "id", "counts"),
    [
        ("sacr/Pauline.sacr", "fr_litbank", "Pauline", (1906, 7, 7)),
        ("brat/Pauline.ann", "fr_litbank", "Pauline", (1880, 109, 33)),
        ("mmax2/maz-00001.mmax", "de_potsdamcc", "maz-00001", (28, 0, 1)),
        ("knowtator2/11532192.xml", "en_craft", "11532192", (1167, 191, 1)),
    ],
)
def test_samples_differ_as_the_guide_says(shared, sample, name, id, counts):
    document, key = pair(shared, sample, name, id)
    doubled = range(23604, 23638) if sample.startswith("brat") else range(0)
    ours, theirs = (
        Counter(m for chain in each for m in chain).keys()
        for each in (chains(document), chains(key, (), doubled))
    )
    assert (len(ours & theirs), len(ours - theirs), len(theirs - ours)) == counts
