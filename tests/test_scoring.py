import json
import random
import time
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import rand_score

from cistell.document import Document, Entity, Mention, Sentence, Tokens
from cistell.errors import CistellError, CistellWarning
from cistell.scoring import score
from cistell.scoring.assignment import assign


def document(words, chains, name="doc", text=None, **columns):
    """A mention is a word's index, or (first, stop), or (first, stop, head). `_` is an empty node."""
    forms = words.split() if isinstance(words, str) else ["w"] * words
    text = text or " ".join(form for form in forms if form != "_")
    starts, ends = [], [0]
    for form in forms:
        starts.append(ends[-1] if form == "_" else text.index(form, ends[-1]))
        ends.append(starts[-1] + len(form.strip("_")))
    empty = frozenset(i for i, form in enumerate(forms) if form == "_")
    doc = Document(
        text, name, Tokens(forms, starts, ends[1:], empty=empty, **columns), [Sentence(0, len(forms))]
    )

    def mention(m):
        return doc.mention([(m, m + 1)], m) if isinstance(m, int) else doc.mention([m[:2]], *m[2:])

    return replace(doc, entities=[Entity(i, tuple(map(mention, chain))) for i, chain in enumerate(chains)])


def partition(n, *chains):
    """Mentions 1 to n; those in no chain are singletons."""
    linked = {m for chain in chains for m in chain}
    return document(n + 1, [*chains, *[[m] for m in range(1, n + 1) if m not in linked]])


def printed(*values):
    return pytest.approx(list(values), abs=0.00501)


def test_thesis_table_5_7():
    s = score(partition(14, [5, 12, 14], [7, 9]), partition(14, [5, 12], [7, 9, 14], [4, 6]), singletons=True)
    assert [s.muc.f1, s.bcub.f1, s.ceafm.f1, s.blanc.f1] == printed(57.14, 86.76, 85.71, 70.78)


FOUR, THREE, TWO = [62, 63, 64, 65], [66, 67, 68], [69, 70]
SYSTEMS = {
    "A": [[1, 2], FOUR, THREE, TWO],
    "B": [[1, *FOUR], THREE, TWO],
    "C": [FOUR, TWO],
    "D": [FOUR + THREE, TWO],
    "E": [[1, 62, 63], [28, 64, 65], THREE, TWO],
    "F": [[1, 62], [4, 63], [28, 64], [57, 65], THREE, TWO],
    "G": [],
    "H": [list(range(1, 71))],
}


@pytest.mark.parametrize(
    ("system", "f1", "parts"),
    [
        ("A", (92.31, 99.28, 98.57, 99.96, 97.61), (85.71, 100, 98.57, 100, 95.45, 99.98)),
        ("B", (92.31, 98.84, 98.57, 99.83, 91.63), (85.71, 100, 97.71, 100, 85.71, 99.92)),
        ("C", (80.00, 98.55, 97.14, 99.88, 91.15), (100, 66.67, 100, 97.14, 99.94, 85.00)),
        ("D", (92.31, 97.49, 95.71, 99.50, 81.12), (85.71, 100, 95.10, 100, 72.73, 99.75)),
        ("E", (76.92, 96.66, 95.71, 99.67, 79.92), (71.43, 83.33, 96.19, 97.14, 79.92, 79.92)),
        ("F", (46.15, 94.99, 94.29, 99.59, 72.12), (42.86, 50.00, 94.29, 95.71, 74.88, 69.92)),
        ("G", (0, 95.52, 91.43, 99.59, 49.90), (0, 0, 100, 91.43, 49.79, 50.00)),
        ("H", (16.00, 3.61, 5.71, 0.41, 0.41), (8.70, 100, 1.84, 100, 0.21, 50.00)),
    ],
)
def test_thesis_tables_5_10_and_5_11(system, f1, parts):
    s = score(partition(70, FOUR, THREE, TWO), partition(70, *SYSTEMS[system]), singletons=True)
    assert [s.muc.f1, s.bcub.f1, s.ceafm.f1, s.rand.f1, s.blanc.f1] == printed(*f1)
    assert [x for m in (s.muc, s.bcub, s.blanc) for x in (m.precision, m.recall)] == printed(*parts)
    assert s.ceafm.precision == s.ceafm.recall


@pytest.mark.parametrize(
    ("chains", "row"),
    [
        ([], (0, 97.14, 94.44, 49.84, 79.74, 89.70)),
        ([[16, 17]], (0, 94.44, 94.44, 49.67, 79.47, 89.41)),
        ([[15, 16]], (0, 94.44, 88.89, 49.67, 79.47, 89.41)),
        ([[15, 16], [17, 18]], (66.67, 97.14, 94.44, 83.17, 93.07, 96.37)),
    ],
)
def test_thesis_table_5_13(chains, row):
    key, response = partition(18, [17, 18]), partition(18, *chains)
    s = score(key, response, singletons=True)
    blancs = [score(key, response, singletons=True, alpha=alpha).blanc.f1 for alpha in (0.5, 0.2, 0.1)]
    assert [s.muc.f1, s.bcub.f1, s.ceafm.f1, *blancs] == printed(*row)


def random_chains(rng, n):
    labels = [rng.randrange(rng.randint(1, n)) for _ in range(n)]
    return labels, [[i for i in range(n) if labels[i] == label] for label in set(labels)]


def test_rand_and_pairwise_agree_with_counting_pairs():
    rng = random.Random(0)
    for _ in range(50):
        (a, key), (b, response) = random_chains(rng, 25), random_chains(rng, 25)
        s = score(document(25, key), document(25, response), singletons=True)
        ours, theirs = ({p for chain in side for p in combinations(chain, 2)} for side in (key, response))
        assert s.rand.f1 == pytest.approx(100 * rand_score(a, b))
        assert s.pairwise.f1 == pytest.approx(200 * len(ours & theirs) / (len(ours) + len(theirs)))


def test_the_assignment_is_optimal():
    rng = np.random.default_rng(0)
    for trial in range(600):
        shape = rng.integers(1, 14, 2)
        matrix = rng.integers(1, 5, shape) / (rng.integers(1, 8, shape) if trial % 2 else 1)
        matrix *= rng.random(shape) < rng.random()
        pairs = assign({r: {c: w for c, w in enumerate(row) if w} for r, row in enumerate(matrix)})
        best = matrix[linear_sum_assignment(matrix, maximize=True)].sum()
        assert len(set(pairs.values())) == len(pairs)
        assert sum(matrix[pair] for pair in pairs.items()) == pytest.approx(best)


def test_without_links_nothing_is_undefined():
    doc = document("Bees visit clover", [[0], [2]])
    s = score(doc, doc, singletons=True)
    assert (s.muc.f1, s.bcub.f1, s.ceafe.f1, s.ceafm.f1, s.lea.f1, s.blanc.f1) == (0, 100, 100, 100, 100, 100)
    assert json.loads(json.dumps(score(doc, doc).to_dict(), allow_nan=False))["conll"] == 0


@pytest.mark.parametrize("chains", [[[0, 2], [2]], [[2], [0, 2]], [[0, 2, 2]]])
def test_a_repeated_mention_is_named_and_counted_once(chains):
    words = "Ines knew she lied"
    with pytest.warns(CistellWarning, match="'she' at characters 10-13 in the response") as caught:
        s = score(document(words, [[0, 2]]), document(words, chains))
    assert len(caught) == 1
    assert s.conll == 100


WORDS = "the old mill by the river lost its wheel"


@pytest.mark.parametrize(
    ("mention", "found"),
    [
        ((0, 6, 2), {"exact", "partial", "head"}),
        ((0, 6, 5), {"exact", "partial"}),
        ((0, 6), {"exact", "partial", "head"}),
        ((1, 3, 2), {"partial", "head"}),
        ((0, 7, 2), {"head"}),
        ((4, 6, 5), set()),
    ],
)
@pytest.mark.parametrize("by_characters", [False, True])
def test_ways_of_matching(mention, found, by_characters):
    key, response = document(WORDS, [[(0, 6, 2), 7]]), document(WORDS, [[mention, 7]])
    for match in ("exact", "partial", "head"):
        assert score(key, response, match=match, by_characters=by_characters).muc.f1 == 100 * (match in found)


def test_boundary_scores():
    s = score(document(WORDS, [[(0, 6, 2), 7]]), document(WORDS, [[(1, 3, 2), 7]]))
    assert s.semeval.f1 == 75
    assert s.mor[:2] == pytest.approx((300 / 7, 100))


def test_the_default_is_exact_match_where_heads_are_not_real():
    for chains in ([[(0, 6), (7, 8)]], [[(0, 6, 0), 7]]):
        s = score(document(WORDS, chains), document(WORDS, [[(0, 3, 0), 7]]))
        assert (s.match, s.conll < 100) == ("exact", True)
        assert "no real heads" in str(s)
        assert "no real heads" in s.to_dict()["note"]
    parsed = document("cats like them", [[0, 2]], heads=[1, -1, 1], deprels=["nsubj", "root", "obj"])
    assert (score(parsed, parsed).match, score(parsed, parsed).note) == ("head", None)
    assert "response has no" in score(document(WORDS, [[(0, 6, 2), 7]]), document(WORDS, [[(0, 3), 7]])).note


def test_a_response_with_its_own_tokens():
    text = "The co-op shut.  Its staff left."
    key = document("The co-op shut . Its staff left .", [[(0, 2, 1), 4]], text=text)
    response = document("The co - op shut. Its staff left.", [[(1, 4, 3), 5]], text=text)
    assert score(key, response, by_characters=True).conll == 100
    assert score(key, response, by_characters=True, match="exact").muc.f1 == 0
    bare = Document(
        text, entities=[Entity(0, (Mention(((0, 9),), "The co-op"), Mention(((17, 20),), "Its")))]
    )
    assert score(key, bare, match="exact").conll == 100
    with pytest.raises(CistellError, match=r"texts differ.*'left\.'.*'quit\.'"):
        score(key, replace(bare, text=text.replace("left", "quit")))


@pytest.mark.parametrize("by_characters", [False, True])
def test_zeros(by_characters):
    key = document("Nuria vino y _ cantó", [[0, 3]], deps=["_", "_", "_", "4:nsubj", "_"])
    moved = document("Nuria vino y cantó _", [[0, 4]], deps=["_", "_", "_", "_", "4:nsubj"])

    def found(response, zeros):
        return score(key, response, zeros=zeros, singletons=True, by_characters=by_characters).mentions.recall

    assert [found(moved, zeros) for zeros in ("dependent", "linear", "none")] == [100, 50, 100]
    assert found(document("Nuria vino y _ cantó", [[0, 3]]), "dependent") == 100
    assert found(document("Nuria vino y cantó", [[0]]), "dependent") == 50


def test_documents_and_words_must_agree():
    a, b = document("Ines knew she lied", [[0, 2]], "a"), document("Dogs chase their tails", [[0, 2]], "b")
    assert score([a, b], iter([b, a])).conll == 100
    with pytest.raises(CistellError, match="response lacks document 'b'"):
        score([a, b], [a], ignore_words=True)
    with pytest.raises(CistellError, match="key lacks document 'b'"):
        score([a], [a, b])
    with pytest.raises(CistellError, match=r"lacks document 'a'.*--ignore-words"):
        score(a, replace(a, id="c"))
    with pytest.raises(
        CistellError, match=r"word 3 \(sentence 1\): the key has 'she' and the response has 'he'"
    ):
        score(a, document("Ines knew he lied", [[0, 2]], "a"))
    with pytest.raises(CistellError, match="no documents"):
        score([], [])
    assert score(a, b, ignore_words=True).conll == 100
    assert score(a, replace(a, id="out", source="runs/out.conllu")).conll == 100


@pytest.mark.parametrize(
    ("option", "message"),
    [({"match": "heads"}, "'head'"), ({"zeros": "no"}, "'none'"), ({"alpha": 2}, "0 and 1")],
)
def test_bad_options(option, message):
    with pytest.raises(CistellError, match=message):
        score(partition(2), partition(2), **option)


def test_counts_add_up_over_documents():
    rng = random.Random(1)
    key, response = ([document(20, random_chains(rng, 20)[1], name) for name in "abc"] for _ in range(2))
    whole = score(key, response)
    assert replace(whole, documents=whole.documents[1:]).to_dict() == score(key[1:], response[1:]).to_dict()
    assert set(whole.to_dict()["muc"]) == {"recall", "precision", "f1"}


def test_nesting_has_a_limit():
    key, response = (document(999, [[(i, end, 500) for i in range(300)]]) for end in (998, 999))
    with pytest.raises(CistellError, match="more than 200"):
        score(key, response)


def test_a_book_whose_entities_all_interlock_takes_linear_time():
    def seconds(n):
        key = document(n + 2, [[i, i + 1, i + 2] for i in range(0, n, 3)])
        response = document(n + 2, [[i + 1, i + 2, i + 3] for i in range(0, n, 3)])
        start = time.process_time()
        assert score(key, response).muc.f1 == 50
        return time.process_time() - start

    assert seconds(48_000) < 30 * seconds(6_000)
