"""Each feature on hand-built baskets. See `building.baskets` for the notation."""

import re
from importlib.metadata import EntryPoint

import numpy as np
import pytest
from building import baskets
from support import ROOT

import cistell
from cistell.pairs import FEATURES, Pairs, feature_matrix, feature_set

YES, NO, NA = "true", "false", "not applicable"

# The value for the first and the last mention of each text.
OF_PAIRS = {
    "head_match": {
        "[a ship] [the old Ships]": YES,
        "[a ship] [a boat]": NO,
        "[it] [it]": NA,
        "[*ships and boats]coordinated [the ships]": NA,
    },
    "wordnet_match": {"[a car] [the automobile]": YES, "[a car] [the dog]": NO, "[a car] [it]": NA},
    "supertype_match": {
        "[a wolf] [the fox]": YES,
        "[a wolf] [the cat]": NO,
        "[a zorp] [the blick]": NO,
        "[a wolf] [it]": NA,
    },
    "is_a": {
        "[a dog] [the animal]": YES,
        "[an animal] [the dog]": YES,
        "[a dog] [the car]": NO,
        "[a zorp] [the dog]": NA,
    },
    "ne_match": {
        "[Ana]name,person [Ivo]name,person": YES,
        "[Ana]name,person [Oslo]name,place": NO,
        "[Ana]name,person [the cook]person": NA,
    },
    "type_match": {
        "[Ana]name,person [the cook]person": YES,
        "[Oslo]place [a cook]person": NO,
        "[Oslo]place [it]": NA,
    },
    "acronym": {
        "[the World Trade Organization]name [the WTO]name": YES,
        "[the *Bank of Canada]name [B.C.]name": YES,
        "[the World Bank]name [WTO]name": NO,
        "[WTO]name [the World Trade Organization]name": NA,
    },
    "expansion": {
        "[WTO]name [the World Trade Organization]name": YES,
        "[WTO]name [the World Bank]name": NO,
        "[the World Trade Organization]name [WTO]name": NA,
    },
    "substring": {
        "[Marta Kowal]name [Kowal]name": YES,
        "[a ship] [the old ship]": YES,
        "[a new ship] [the old ship]": NO,
        "[a ship] [it]": NA,
    },
    "string_match": {"[An old ship] [the Old *ship 's]": YES, "[an old ship] [the ship]": NO},
    "head_likeness": {
        "[a ship] [the Ship]": "same form",
        "[she] [her]": "same lemma",
        "[the inventor] [the invention]": "same stem",
        "[a ship] [a boat]": "different",
    },
    "name_match": {
        "[a ship] [it]": "neither",
        "[Ana]name [she]": "only m1",
        "[she] [Ana]name": "only m2",
        "[Ana]name [Ivo]name": "disjoint",
        "[Ana Reis]name [Ana Lund]name": "overlap",
        "[Ana Reis]name [Ivo Reis]name": "same last word only",
        "[Reis]name [Ana Reis]name": "m1 in m2",
        "[Ana Reis]name [Dr. Reis]name": "m2 in m1",
        "[the poet Ana Reis]name [Ana Reis]name": "equal",
    },
    "alias_match": {
        "[the *mayor , Ana Reis] spoke . [Reis]name left": "one within the other",
        "[the *mayor , Ana Reis] spoke . [the *cook , Ivo Reis] left": "overlap",
        "[the *mayor , Ana Reis] spoke . [Ivo]name left": "different",
        "[the *mayor of Oslo] spoke . [Oslo]name slept": NA,
        "[Ana Reis]name spoke . [Reis]name left": NA,
    },
    "counter_match": {
        "[two ships] [the 2 boats]": YES,
        "[*figure 1] [*figure 2]": NO,
        "[two ships] [ships]": NA,
    },
    "modif_match": {
        "[a car door] [the automobile key]": YES,
        "[a wolf den] [the fox den]": YES,
        "[a red door] [the wooden door]": NO,
        "[a red door] [the door]": NA,
    },
    "modif_overlap": {
        "[a door] [the door]": "neither",
        "[a red door] [the door]": "only m1",
        "[a red door] [a blue door]": "disjoint",
        "[a big red door] [a small red door]": "overlap",
        "[a big red door] [the red door]": "m2 in m1",
        "[a big red door] [the red big door]": "equal",
    },
    "verb_match": {
        "[Ana]verb=1 buys . [she]verb=4 bought": YES,
        "[Ana]verb=1 buys . [she]verb=4 purchased": YES,
        "[Ana]verb=1 buys . [she]verb=4 sleeps": NO,
        "[Ana] . [she]verb=3 sleeps": NA,
    },
    "neighbour_match": {
        "[Ana] sang [Ivo]": "neither",
        "with [Ana] and with [her]": "before",
        "[Ana] said . [she] said": "after",
        "as [Ana] said , as [she] said": "both",
    },
    "form_trans": {"[Ana]name [she]": "name, he or she", "[a ship] [the ship]": "indefinite, definite"},
    "gender_agr": {"[Ana]feminine [she]": YES, "[the cook] [she]": YES, "[he] [she]": NO},
    "gender_pron": {"[Ana]feminine [she]": YES, "[Ana]feminine [it]": NO, "[Ana]feminine [Ivo]masculine": NA},
    "gender_mascfem": {"[Ana]feminine [she]": YES, "[he] [she]": NO, "[it] [she]": NA, "[a cook] [she]": NA},
    "gender_person": {
        "[Ana]name,person,feminine [she]": YES,
        "[he] [Ana]name,person,feminine": NO,
        "[Oslo]name,place,neuter [she]": NA,
    },
    "number_agr": {"[ships]plural [they]": YES, "[you] [they]": YES, "[a ship]singular [ships]plural": NO},
    "number_pron": {
        "[ships]plural [they]": YES,
        "[ships]plural [it]": NO,
        "[a ship]singular [ships]plural": NA,
    },
    "function_trans": {
        "[Ana]subject saw [him]direct_object": "subject, direct_object",
        "[a] [b]": "none, none",
    },
    "relative_clause": {
        "[a cook] [who]pronoun,relative_to=1": YES,
        "[a cook] and Ana [who]pronoun,relative_to=3": NO,
        "[a cook] [she]": NA,
    },
    "renames": {
        "[Ana] , [a cook]apposed_to=0": "apposition",
        "[Ana] is [a cook]predicated_of=0": "predicate",
        "[a cook]predicated_of=3 is [Ana]": "predicate",
        "[Ana] saw Ivo , [a cook]apposed_to=2": "no",
    },
    "same_clause": {
        "[Ana]verb=1 saw [her]verb=1": YES,
        "[Ana]verb=1 said [she]verb=3 won": NO,
        "[Ana] [she]": NO,
    },
    "embedded": {"[[her] goat]": YES, "[the *king of [Spain]]": YES, "[Ana] fed [goats]": NO},
    "sent_dist": {"[Ana] and [Ivo] .": 0, "[Ana] . Rain . [She] .": 2},
    "mention_dist": {"[Ana] [she]": 0, "[Ana] fed [[her] goat] . [She]": 2},
    "word_dist": {"[Ana Reis] said that [she]": 2, "[[her] goat]": 0},
    "paragraph_dist": {"[Ana] . [She] .": 0, "[Ana] . ¶ Rain . ¶ [She] .": 2},
    "nearness": {
        "[Ana] [she]": "same sentence",
        "[Ana] . [she]": "next sentence",
        "[Ana] . . [she]": "two sentences",
        "[Ana] . . . . . [she]": "three to five",
        "[Ana] . . . . . . [she]": "farther",
    },
    "head_recency": {
        "[ship] [boat]": "other head",
        "[ship] [boat] [ship]": "latest",
        "[ship] [ship] [boat] [ship]": "second latest",
        "[ship] [ship] [ship] [ship]": "third latest",
        "[ship] " * 7: "earlier",
    },
    "doc_length": {"[Ana] sang . [She] left .": 6},
    "quotes": {'[Ana] said " [I] won "': YES, '" [I] won " said [Ana]': NO},
    "quotation": {
        "[Ana] [she]": "neither",
        '" [I] won " said [Ana]': "only m1",
        '[Ana] said " [I] won "': "only m2",
        '" [I] lost [my] hat "': "the same",
        '" [I] won " . " [You] did "': "consecutive",
        '" [I] won " . " No " . " [I] did "': "next but one",
    },
    "attribution": {
        "[Ana] [she]": "no quotation",
        '[Ana] left . " [I] won . "': "unattributed",
        '" [I] won , " said [Ana]name': "the other is the speaker",
        '[Ana]name,subject said , " [I] won "': "the other is the speaker",
        '" [I] won , " [she] said': "the other is the speaker",
    },
    "speaker": {"[I] won . [I] lost .": "unknown"},
}

# The value for each mention of each text.
OF_MENTIONS = {
    "pron": {"[she] [Ana]name [a cook] [_]zero": [YES, NO, NO, YES]},
    "ellip": {"[she] [_]zero": [NO, YES]},
    "np_type": {
        "[ships] [Ana]name [the ship] [a ship] [her ship]": [
            "common",
            "proper",
            "article",
            "indefinite",
            "possessive",
        ],
        "[who]pronoun [this ship] [two ships] [she]": ["relative", "demonstrative", "numeral", "personal"],
        "[what ship] [what a ship] [_]zero": ["interrogative", "exclamative", "personal"],
    },
    "prontype": {
        "[a ship] [_]zero [she] [we] [its]": [
            "not applicable",
            "elliptical",
            "3-person",
            "non-3-person",
            "possessive",
        ],
        "[this]pronoun [someone]pronoun [two]pronoun [who]pronoun": [
            "demonstrative",
            "indefinite",
            "numeric",
            "other",
        ],
    },
    "form": {
        "[Ana]name [the ship] [Ana 's ship] [two ships] [ships]": [
            "name",
            "definite",
            "definite",
            "indefinite",
            "bare",
        ],
        "[my] [us] [you] [him] [it] [their] [who]pronoun": [
            "I",
            "we",
            "you",
            "he or she",
            "it",
            "they",
            "other pronoun",
        ],
    },
    "reflexive": {"[herself] [her]": [YES, NO]},
    "function": {"[Ana]subject saw [him]direct_object [there]": ["subject", "direct_object", "none"]},
    "attrib_a": {
        "system of [education]singular , [education]singular,modifier system": [YES, YES],
        "system of [the school]singular , system of [schools]plural , we need [education]singular": [
            NO,
            NO,
            NO,
        ],
    },
    "attrib_b": {"the river [Ebro]name,apposition passes [Zaragoza]name,direct_object": [YES, NO]},
    "nompred": {"[Ana] is [a cook]predicated_of=0 , being [a mother]attribute": [NO, YES, YES]},
    "appos": {"[Ana] , [a cook]apposed_to=0 , [a mother]apposition": [NO, YES, YES]},
    "coordination": {"[[Ana] and [Ivo]]coordinated": [YES, NO, NO]},
    "possessive": {"[[her]possessor goat] and [Ana 's hen] ate [the hay]": [YES, YES, YES, NO]},
    "modif": {"[the old ship] [the ship] [the *king of Spain] [she]": [YES, NO, YES, NO]},
    "ne": {
        "[Ana]name,person [Oslo]name,place [Acme]name,organization": ["person", "location", "organization"],
        "[today]time [Hamlet]name [a cook]person [it]time": ["date", "other", "null", "null"],
    },
    "count": {"[a ship] [a boat] [the ships]": [2, 1, 2]},
    "head_seen": {"[a ship] [a boat] [the ships] [one ship]": [0, 0, 1, 2]},
    "tree_depth": {"[Ana]depth=1 fed [[her]depth=2 goat]depth=1": [1, 1, 2]},
}


def values(name, b, m1, m2):
    each = FEATURES[name]
    codes = feature_matrix([each], Pairs(b, np.array(m1), np.array(m2)))[:, 0].tolist()
    return codes if each.numeric else [each.values[code] for code in codes]


@pytest.mark.parametrize("name", OF_PAIRS)
def test_pair_feature(name):
    built = {text: baskets(text) for text in OF_PAIRS[name]}
    assert {text: values(name, b, [0], [len(b) - 1])[0] for text, b in built.items()} == OF_PAIRS[name]


@pytest.mark.parametrize("name", OF_MENTIONS)
def test_mention_feature(name):
    for text, expected in OF_MENTIONS[name].items():
        b = baskets(text)
        earlier, later = range(len(b) - 1), range(1, len(b))
        assert values(f"{name}_m1", b, earlier, later) == expected[:-1]
        assert values(f"{name}_m2", b, earlier, later) == expected[1:]


def test_speakers():
    b = baskets("[I] . [I] . [you] . [I] .", [("Ana", None), ("Ana", None), ("Ivo", "Ana"), ("Eva", None)])
    assert values("speaker", b, [0, 0, 0], [1, 2, 3]) == ["the same", "one addresses the other", "different"]


def test_attribution_follows_each_quotations_own_verb():
    b = baskets('" [I] won , " [Ana]name told [Ivo]name . " [I] did " ¶ " [You] lost , " said [Ivo]name .')
    assert values("attribution", b, [0, 0, 0, 2, 0], [2, 5, 3, 4, 4]) == [
        "the other is the addressee",
        "the other is someone else",
        "quoted from one speaker",
        "the other has the speaker's head",
        "quoted from two speakers",
    ]


def test_every_feature_has_a_test():
    assert set(FEATURES) == {*OF_PAIRS, *(f"{name}_{side}" for name in OF_MENTIONS for side in ("m1", "m2"))}


def test_every_feature_has_a_line_in_the_docs():
    page = (ROOT / "docs" / "features.md").read_text(encoding="utf-8")
    assert set(re.findall(r"^\| `(\w+)` \|", page, re.M)) >= {
        re.sub("_m[12]$", "", name) for name in FEATURES
    }


def test_the_thesis_has_47_features_of_which_8_are_numeric():
    thesis = feature_set("thesis")
    assert len({each.name for each in thesis}) == len(thesis) == 47
    assert sum(each.numeric for each in thesis) == 8


def test_a_value_does_not_depend_on_the_batch():
    b = baskets(
        " . ".join(text for name in ("acronym", "name_match", "modif_match") for text in OF_PAIRS[name])
    )
    m1, m2 = np.triu_indices(len(b), 1)
    features = list(FEATURES.values())
    together = feature_matrix(features, Pairs(b, m1, m2))
    for row in np.random.default_rng(0).choice(len(m1), 40):
        assert (feature_matrix(features, Pairs(b, m1[[row]], m2[[row]])) == together[row]).all()
    for column, each in zip(together.T, features, strict=True):
        assert column.min() >= 0 and (each.numeric or column.max() < len(each.values)), each.name


def test_a_count_too_large_to_store_does_not_wrap():
    assert values("word_dist", baskets("[Ana] " + "la " * 40_000 + "[she]"), [0], [1]) == [32767]


@pytest.fixture
def own_features():
    before = set(FEATURES)
    yield
    for name in set(FEATURES) - before:
        del FEATURES[name]


def test_the_docs_example_works_as_an_entry_point(own_features, tmp_path, monkeypatch):
    page = (ROOT / "docs" / "features.md").read_text(encoding="utf-8")
    (tmp_path / "my_features.py").write_text(re.search(r"```python\n(.*?)```", page, re.S)[1])
    monkeypatch.syspath_prepend(tmp_path)
    plugin = EntryPoint("mine", "my_features", "cistell.features")
    monkeypatch.setattr(
        "cistell.pairs.features.entry_points", lambda group: [plugin] * (group == plugin.group)
    )
    features = feature_set(["same_length", "length_m2"])
    pairs = Pairs(baskets("[a ship] [the boat] [it]"), np.array([0, 0]), np.array([1, 2]))
    assert feature_matrix(features, pairs).tolist() == [[1, 2], [0, 1]]


@pytest.mark.parametrize(
    ("names", "hint"), [("thesys", "'thesis'"), (["head_mach"], "'head_match'"), ([], "empty")]
)
def test_a_wrong_name_is_refused(names, hint):
    with pytest.raises(cistell.CistellError, match=hint):
        feature_set(names)
