import json
import warnings
from dataclasses import replace
from itertools import combinations
from random import Random

import pytest
from chaining import chained
from nltk.metrics import AnnotationTask, jaccard_distance, masi_distance
from support import ROOT

import cistell
from cistell import CistellError, CistellWarning, Document, Link, agree, cli
from cistell.agreement.kappa import cohen, fleiss

DEV = ROOT / "examples" / "corpus" / "dev.conllu"


def passonneau(a, b):
    return 0 if a == b else 1 if not a & b else 1 / 3 if a < b or b < a else 2 / 3


SET_DISTANCES = {
    "passonneau": passonneau,
    "jaccard": jaccard_distance,
    "dice": lambda a, b: 1 - 2 * len(a & b) / (len(a) + len(b)),
    "masi": masi_distance,
    "hanapin_product": lambda a, b: passonneau(a, b) * jaccard_distance(a, b),
}


def coded(chains, id="doc"):
    """A word for each entry, in that chain, or unmarked for None."""
    words = (f"{id}{n}" if chain is None else f"[{chain} {id}{n}]" for n, chain in enumerate(chains))
    return replace(chained(" ".join(words)), id=id)


def typed(types):
    document = coded(range(len(types)))
    return replace(
        document, entities=[e._replace(type=t) for e, t in zip(document.entities, types, strict=True)]
    )


def listed(agreement):
    return [(found.text, found.about, *found.values.values()) for found in agreement.disagreements]


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("exclusive", [False, True])
def test_alpha_is_nltks(seed, exclusive):
    random = Random(seed)
    teams = {"x": "abc", "y": "ab", "z": "abcd"} if seed % 2 else {"x": "ab", "y": "ab"}
    codings = {
        (name, id): [0, *(random.choice([None, 0, 0, 1, 1, 2, 3, 4]) for _ in range(9))]
        for id, team in teams.items()
        for name in team
    }
    work = {}
    for (name, id), chains in codings.items():
        work.setdefault(name, []).append(coded(chains, id))
    found = agree(work, exclusive=exclusive).chains
    for scope, enough in ("all", any), ("shared", all):
        data = []
        for (name, id), chains in codings.items():
            items = [n for n in range(10) if enough(codings[c, id][n] is not None for c in teams[id])]
            for n in items:
                others = {f"{id}{m}" for m in items if chains[m] == chains[n] is not None and m != n}
                data.append((name, f"{id}{n}", frozenset(others if exclusive else {*others, f"{id}{n}"})))
        for name, distance in SET_DISTANCES.items():
            task = AnnotationTask(data, lambda a, b, distance=distance: 0 if a == b else distance(a, b))
            assert found[scope]["alpha"][name] == pytest.approx(task.alpha())


def test_the_mean_of_documents_leaves_out_those_with_no_alpha():
    first = [coded([0, 0, 1, 1], "x"), coded([0, 0, 0, 1], "y"), coded([0, 0], "z")]
    second = [first[0], coded([0, 0, 1, 1], "y"), first[2]]
    found = agree([first, second]).chains["all"]
    alone = agree([first[1], second[1]]).chains["all"]["alpha"]["masi"]
    assert [each["alpha"]["masi"] for each in found["documents"]] == [1, alone, None]
    assert found["mean_of_documents"]["masi"] == pytest.approx((1 + alone) / 2)


@pytest.mark.parametrize("count", [2, 3, 5])
def test_kappas_are_nltks(count):
    random = Random(count)
    labels = {str(c): random.choices("pqr", [3 + c, 2, 1], k=40) for c in range(count)}
    found = agree({name: typed(own) for name, own in labels.items()}).properties["entity type"]
    data = [(name, n, label) for name, own in labels.items() for n, label in enumerate(own)]
    assert found["cohen"] == pytest.approx(AnnotationTask(data).kappa())
    assert found["fleiss"] == pytest.approx(AnnotationTask(data).pi())  # which is NLTK's name for it
    pooled = [
        AnnotationTask([row for row in data if row[0] in pair]).pi() for pair in combinations(labels, 2)
    ]
    assert [pair["pooled"] for pair in found["pairs"]] == pytest.approx(pooled)


def test_the_c3_papers_figures_for_entity_class():
    pairs = ["aa"] * 146 + ["bb"] * 28 + ["cc"] * 12 + ["ab"] * 10 + ["bc"] * 2 + ["ac"] * 2
    kappa = fleiss(pairs)
    assert [round(figure, 2) for figure in (*kappa, kappa.value)] == [0.93, 0.61, 0.82]
    assert cohen(pairs).expected < kappa.expected


def test_one_category_has_no_kappa():
    assert fleiss(["aa", "aaa", "aaaaaaa"] * 7).value is cohen(["aa"]).value is None


def test_markables_and_their_boundaries():
    work = [
        chained("[1 The old man] met [2 Ada]. [1 He] saw [3 rain]."),
        chained("The [1 old man] met [2 Ada]. [1 He] saw rain."),
    ]
    [exact], loose = agree(work).pairs, agree(work, match="overlap")
    assert (exact["marked"], exact["both"], exact["agreement"], exact["with_heads"]) == (
        [4, 3],
        2,
        4 / 7,
        None,
    )
    assert (loose.pairs[0]["agreement"], loose.chains["all"]["alpha"]["masi"]) == (6 / 7, 1)
    assert listed(loose) == [
        ("The old man", "boundaries", "“The old man” at 0", "“old man” at 4"),
        ("rain", "markable", "marked", "not marked"),
    ]
    with pytest.raises(CistellError, match="no heads"):
        agree(work, match="head")


def test_the_c3_formula_also_asks_for_the_same_head():
    document = chained("[1 the poet Ruiz] met [2 a cat]")

    def headed(*heads):
        pairs = zip(document.entities, heads, strict=True)
        return replace(
            document, entities=[e._replace(mentions=(e.mentions[0]._replace(head=h),)) for e, h in pairs]
        )

    work = headed((4, 8), (20, 23)), headed((9, 13), (20, 23))
    found = agree(work)
    assert (found.pairs[0]["agreement"], found.pairs[0]["with_heads"]) == (1, 0.5)
    assert listed(found) == [("the poet Ruiz", "head", "poet", "Ruiz")]
    assert agree(work, match="head").pairs[0]["agreement"] == 0.5


def test_chains_that_part_are_listed_once():
    found = agree([coded([0, 0, 0, 0, 0, 0]), coded([0, 1, 0, 1, 0, 1])])
    assert listed(found) == [("doc1", "chain", "“doc0” at 0", "new entity")]


def test_typed_links():
    document = coded([0, 1, 2, 3, 4])
    first = replace(document, links=[Link("bridge", 2, 0), Link("bridge", 3, 0), Link("bridge", 4, 1)])
    second = replace(document, links=[Link("bridge", 2, 1), Link("predication", 3, 0), Link("bridge", 4, 1)])
    found = agree([first, second])
    assert listed(found) == [
        ("doc2", "link target", "“doc0” at 0", "“doc1” at 5"),
        ("doc3", "link type", "bridge", "predication"),
    ]
    assert found.properties["link type"]["cohen"] == pytest.approx((0.8 - 0.4) / 0.6)


def test_a_property_of_one_annotator_is_not_compared():
    found = agree([typed("ab"), coded([0, 1])])
    assert (found.not_compared, found.disagreements) == (["entity type"], [])


@pytest.mark.parametrize("name", ["brat/", "dev.conll", "dev.jsonlines"])
def test_formats_agree_with_each_other(tmp_path, name):
    documents = cistell.read(DEV)
    with warnings.catch_warnings(action="ignore"):
        cistell.write(documents, f"{tmp_path}/{name}", "brat" if name == "brat/" else None)
    found = agree([documents, cistell.read(tmp_path / name)[::-1]])
    assert (found.documents, found.pairs[0]["both"], found.disagreements) == (4, 142, [])


def test_documents_pair_by_their_text():
    x, y = coded([0, 0, 1], "x"), coded([0, 1, 1], "y")
    spaced = replace(chained("\r\n[0 x0]  [0 x1]\r\n[1 x2]"), id="y")
    with pytest.warns(CistellWarning, match="only one annotator: 1"):
        found = agree([[x, y], [spaced]])
    assert (found.documents, found.disagreements) == (1, [])


@pytest.mark.parametrize(
    ("work", "message"),
    [
        ([coded([0])], "two annotators"),
        ([coded([0], "x"), coded([0], "y")], "no text in common"),
        ([chained("[1 Ada] left"), chained("[1 Ada] lost")], "differ after 'Adal'"),
        (["first/", "second/"], "cistell.read"),
    ],
)
def test_refusals(work, message):
    with pytest.raises(CistellError, match=message):
        agree(work)


def test_zeros_agree_with_themselves(corpora):
    documents = cistell.read(corpora / "es_ancora" / "dev.conllu.gz")[:20]
    found = agree([documents, documents])
    assert found.disagreements == [] and found.pairs[0]["both"] == sum(len(d.mentions) for d in documents)


def test_the_command(tmp_path, capsys):
    paths = [str(tmp_path / name) for name in ("a.json", "b.json")]
    marked = coded(range(30), "<b>")
    cistell.write([marked], paths[0])
    cistell.write([Document(marked.text, entities=marked.entities[:1])], paths[1])

    def run(*words):
        assert cli.main(["agree", *paths, *words]) == 0
        return capsys.readouterr().out

    assert len(json.loads(run("--json"))["disagreements"]) == run("--all").count("not marked") == 29
    assert "And 9 more" in run()
    assert "&lt;b&gt;29" in run("--to", "html")
