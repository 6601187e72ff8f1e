import os
import random
import shutil
import time
from pathlib import Path

import numpy as np
import pytest

from cistell.attributes import EntityType, Gender, Number, WordClass
from cistell.errors import CistellError
from cistell.languages import load_language, normalise
from cistell.languages.build import build
from cistell.languages.lists import read_lists
from cistell.languages.wordnet import WordNet

EN = load_language("en")
WORDNET = EN.wordnet


def tokens(text):
    return [text[start:end] for start, end in EN.tokenize(text)]


def sense(noun):
    return WORDNET.senses[EN.entry(noun).noun, 0]


def test_misspelt_code_suggests_the_right_one():
    with pytest.raises(CistellError, match="Did you mean 'en'"):
        load_language("eng")


def test_typography_is_made_plain():
    forms = ["“", "``", "''", "’s", "—", "–", "…", "-LRB-", "-rrb-", "cafe\u0301", "co\u00adop", "\u00ad"]
    plain = ['"', '"', '"', "'s", "--", "-", "...", "(", ")", "café", "coop", "\u00ad"]
    assert [normalise(form) for form in forms] == plain


@pytest.mark.parametrize(
    ("word_class", "forms"),
    [
        (WordClass.PERSONAL, "i him it they"),
        (WordClass.POSSESSIVE, "her his its my mine"),
        (WordClass.DEMONSTRATIVE, "that these"),
        (WordClass.RELATIVE, "who which whose whom"),
        (WordClass.GENITIVE, "'s"),
        (WordClass.QUOTE, "\" ' «"),
        (WordClass.TITLE, "mr mrs. dr sir prof"),
        (WordClass.NUMERAL, "2 two 3.5 1,000 21st"),
        (WordClass.STOP, ". ?!"),
        (WordClass.PUNCTUATION, ", -- ("),
        (WordClass.OPEN, "king miss president b12"),
    ],
)
def test_word_classes(word_class, forms):
    assert {EN.entry(form).word_class for form in forms.split()} == {word_class}


@pytest.mark.parametrize(
    "forms",
    [
        "he him his himself",
        "2 two",
        "1000 1,000",
        "city cities",
        "child children",
        "year years",
        "vlog vlogs",
    ],
)
def test_forms_share_a_lemma(forms):
    assert {EN.lemma(form) for form in forms.split()} == {forms.split()[0]}


@pytest.mark.parametrize("form", ["news", "physics", "boss", "james", "texas", "williams", "analysis"])
def test_singulars_that_look_plural(form):
    assert EN.lemma(form) == form
    assert EN.entry(form).number != Number.PLURAL


def test_number():
    expected = {"ship": 1, "she": 1, "ships": 2, "women": 2, "people": 2, "they": 2, "you": 0, "sheep": 0}
    assert {form: EN.entry(form).number for form in expected} == expected


@pytest.mark.parametrize(
    ("field", "gender", "forms"),
    [
        ("gender", Gender.FEMININE, "she sisters actress mrs. queen prophetess"),
        ("gender", Gender.MASCULINE, "him king mr uncles"),
        ("gender", Gender.NEUTER, "it"),
        ("gender", Gender.UNKNOWN, "nurse secretary engineer nanny soldier dr they anna"),
        ("name_gender", Gender.FEMININE, "mary priya ngozi zeynep zoë sakura agnieszka"),
        ("name_gender", Gender.MASCULINE, "george kwame reza hiroshi joão bjørn"),
        ("name_gender", Gender.UNKNOWN, "alex andrea wei table"),
    ],
)
def test_gender(field, gender, forms):
    assert {getattr(EN.entry(form), field) for form in forms.split()} == {gender}


def test_no_first_name_is_listed_under_two_genders():
    lists = [set(names) for names in read_lists(EN.folder / "names.txt").values()]
    assert sum(map(len, lists)) == len(set.union(*lists)) > 1500


def test_entity_types():
    expected = {
        "pilot": "person",
        "company": "organization",
        "town": "place",
        "tiger": "animal",
        "week": "time",
    }
    assert {form: EntityType(EN.entry(form).entity_type).label for form in expected} == expected


def test_verbs():
    assert EN.entry("said").verb == EN.entry("saying").verb == EN.entry("say").verb >= 0
    assert [EN.entry(form).saying for form in ("said", "thinks", "replied", "walked")] == [1, 1, 1, 0]


def test_wordnet():
    assert "co-worker" in WORDNET.synonyms(sense("colleagues"))
    assert WORDNET.hypernyms(sense("colleagues"))[0] == "associate"
    assert WORDNET.hypernyms(sense("colleagues"))[-1] == "entity"
    lower = np.array([sense("heron"), sense("animal"), sense("chair"), -1])
    upper = np.array([sense("bird"), sense("animal"), -1])
    assert WORDNET.is_a(lower[:, None], upper).tolist() == [[1, 1, 0], [0, 1, 0], [0, 0, 0], [0, 0, 0]]


def test_a_pronoun_has_no_senses():
    assert EN.entry("it").noun == WORDNET.parent[-1] == -1
    assert WORDNET.senses[-1].tolist() == [-1, -1, -1]
    assert WORDNET.hypernyms(-1) == WORDNET.synonyms(-1) == ()


def test_is_a_agrees_with_following_parents():
    everything = np.arange(len(WORDNET.parent) - 1)
    for synset in random.Random(0).sample(range(len(everything)), 100):
        above = [synset]
        while WORDNET.parent[above[-1]] >= 0:
            above.append(WORDNET.parent[above[-1]])
        assert np.flatnonzero(WORDNET.is_a(synset, everything)).tolist() == sorted(above)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ada's dog can't, won’t; she’ll", "Ada 's dog ca n't , wo n’t ; she ’ll"),
        ("Mr. O'Hara left the U.S., e.g. today.", "Mr. O'Hara left the U.S. , e.g. today ."),
        ("mr. j. hill said no.", "mr. j. hill said no ."),
        ("3.5 or 1,000, by 10:30.", "3.5 or 1,000 , by 10:30 ."),
        ("a well-known e-mail--_yes_...", "a well - known e-mail -- _ yes _ ..."),
        (
            "(https://example.org/a?b=1), a.b@example.org.",
            "( https://example.org/a?b=1 ) , a.b@example.org .",
        ),
        ("cafe\u0301! हिन्दी 👩\u200d👧👍🏽🇳🇴", "cafe\u0301 ! हिन्दी 👩\u200d👧 👍🏽 🇳🇴"),
        ("\ufeff'the dogs' bowl'\u00a0\r\n", "' the dogs ' bowl '"),
    ],
)
def test_tokenize(text, expected):
    assert tokens(text) == expected.split(" ")


def test_tokens_cover_all_but_white_space():
    rng = random.Random(0)
    pieces = [*"aZ9 \n.,'’-_@/&é\u0301\u200d🎉", "n't", "www.", "Mr.", "e-"]
    for _ in range(2000):
        text = "".join(rng.choices(pieces, k=12))
        assert "".join(tokens(text)) == "".join(text.split())


@pytest.mark.parametrize("unit", ["a", "a.", "a-", "a'", "1,", "a@", "www.", "_", "a_", "a+", "e\u0301", " "])
def test_tokenizing_takes_linear_time(unit):
    start = time.process_time()
    EN.tokenize(unit * 50_000)
    assert time.process_time() - start < 2


def test_build_names_the_missing_corpus(tmp_path):
    with pytest.raises(CistellError, match=r"nltk\.downloader .* wordnet"):
        build(tmp_path, tmp_path)


@pytest.mark.slow
@pytest.mark.skipif("NLTK_DATA" not in os.environ, reason="needs NLTK's corpora: set NLTK_DATA")
def test_shipped_tables_are_what_the_build_makes(tmp_path):
    for file in EN.folder.parent.glob("*/senses.txt"):
        (tmp_path / file.parent.name).mkdir()
        shutil.copy(file, tmp_path / file.parent.name)
    build(Path(os.environ["NLTK_DATA"]), tmp_path)
    for code in ("en", "es", "ca", "fr", "nl"):
        table = Path(code, "wordnet.npz")
        with np.load(tmp_path / table) as built, np.load(EN.folder.parent / table) as shipped:
            assert sorted(built) == sorted(shipped)
            assert all(np.array_equal(built[name], shipped[name]) for name in shipped)
    assert read_lists(tmp_path / "en" / "names-corpus.txt") == read_lists(EN.folder / "names-corpus.txt")


@pytest.mark.parametrize(
    ("code", "doctor", "person", "dog", "city"),
    [
        ("es", "médico", "persona", "perro", "ciudad"),
        ("ca", "metge", "persona", "gos", "ciutat"),
        ("fr", "médecin", "personne", "chien", "ville"),
        ("nl", "arts", "mens", "hond", "stad"),
    ],
)
def test_other_wordnets_type_nouns_and_name_hypernyms_in_the_language(code, doctor, person, dog, city):
    wordnet = WordNet(EN.folder.parent / code / "wordnet.npz")
    rows = [wordnet.rows["noun"][word] for word in (doctor, dog, city)]
    assert [wordnet.entity_types[row] for row in rows] == [
        EntityType.PERSON,
        EntityType.ANIMAL,
        EntityType.PLACE,
    ]
    assert person in wordnet.hypernyms(wordnet.senses[rows[0], 0])
    assert wordnet.is_a(wordnet.senses[rows[0], 0], wordnet.senses[wordnet.rows["noun"][person]]).any()
