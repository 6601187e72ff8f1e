"""The rules, on trees written as `form/UPOS/relation/head`: first as UD has them, then as spaCy does."""

import random
from dataclasses import replace

import pytest

from cistell.analysis.syntax import SyntaxAnalyser
from cistell.attributes import EntityType, Gender, Kind, Number, Role
from cistell.document import NO_HEAD, Document, Entity, Mention, Sentence, Tokens
from cistell.errors import CistellError
from cistell.languages import load_language

ANALYSER = SyntaxAnalyser(load_language("en"), syntax="corpus")


def document(*trees):
    rows, sentences = [], []
    for tree in trees:
        first = len(rows)
        for word in tree.split():
            form, upos, relation, head = word.split("/")
            rows.append((form, upos, relation, first + int(head) - 1 if int(head) else -1))
        sentences.append(Sentence(first, len(rows)))
    forms, upos, relations, heads = zip(*rows, strict=True)
    starts = [sum(len(form) + 1 for form in forms[:at]) for at in range(len(forms))]
    ends = [start + len(form) for start, form in zip(starts, forms, strict=True)]
    tokens = Tokens(forms, starts, ends, upos=upos, heads=heads, deprels=relations)
    return Document(" ".join(forms), tokens=tokens, sentences=sentences)


def analyse(doc, scheme="gum", **options):
    return next(ANALYSER.analyse([doc], scheme=scheme, **options))


def texts(baskets):
    return [baskets.mention(row).text for row in range(len(baskets))]


def column(baskets, name):
    return dict(zip(texts(baskets), getattr(baskets, name).tolist(), strict=True))


def pointed(baskets, name):
    forms = baskets.words.tokens.forms
    return {text: forms[at] for text, at in column(baskets, name).items() if at >= 0}


def both(ud, clearnlp):
    return pytest.mark.parametrize("doc", [document(ud), document(clearnlp)], ids=["ud", "clearnlp"])


@both(
    "Marta/PROPN/nsubj/6 ,/PUNCT/punct/3 Ivo/PROPN/conj/1 and/CCONJ/cc/5 Jonas/PROPN/conj/1 "
    "hired/VERB/root/0 boats/NOUN/obj/6",
    "Marta/PROPN/nsubj/6 ,/PUNCT/punct/1 Ivo/PROPN/conj/1 and/CCONJ/cc/3 Jonas/PROPN/conj/3 "
    "hired/VERB/ROOT/0 boats/NOUN/dobj/6",
)
def test_coordination_and_its_members(doc):
    baskets = analyse(doc)
    assert texts(baskets) == ["Marta , Ivo and Jonas", "Marta", "Ivo", "Jonas", "boats"]
    assert baskets.coordinated.tolist() == [True, False, False, False, False]
    assert baskets.number.tolist() == [Number.PLURAL, *[Number.SINGULAR] * 3, Number.PLURAL]
    assert baskets.gender.tolist() == [0, Gender.FEMININE, Gender.MASCULINE, Gender.MASCULINE, Gender.NEUTER]
    assert baskets.role.tolist() == [*[Role.SUBJECT] * 4, Role.DIRECT_OBJECT]


@both(
    "My/PRON/nmod:poss/2 sister/NOUN/nsubj/6 ,/PUNCT/punct/4 Alex/PROPN/appos/2 ,/PUNCT/punct/2 "
    "left/VERB/root/0",
    "My/PRON/poss/2 sister/NOUN/nsubj/6 ,/PUNCT/punct/2 Alex/PROPN/appos/2 ,/PUNCT/punct/2 left/VERB/ROOT/0",
)
def test_apposition_follows_the_scheme(doc):
    baskets = analyse(doc)
    assert texts(baskets) == ["My sister", "My", "Alex"]
    assert pointed(baskets, "apposed_to") == {"Alex": "sister"}
    assert column(baskets, "gender")["Alex"] == Gender.FEMININE
    assert texts(analyse(doc, "ontonotes")) == ["My sister , Alex", "My"]


@both(
    "She/PRON/nsubj/4 is/AUX/cop/4 a/DET/det/4 nurse/NOUN/root/0 from/ADP/case/6 Oslo/PROPN/nmod/4 "
    "./PUNCT/punct/4",
    "She/PRON/nsubj/2 is/AUX/ROOT/0 a/DET/det/4 nurse/NOUN/attr/2 from/ADP/prep/4 Oslo/PROPN/pobj/5 "
    "./PUNCT/punct/2",
)
def test_predicate(doc):
    baskets = analyse(doc)
    assert pointed(baskets, "predicated_of") == {"a nurse from Oslo": "She"}
    assert pointed(baskets, "verb") == dict.fromkeys(["She", "a nurse from Oslo", "Oslo"], "is")
    assert baskets.depth.tolist() == [1, 1, 2]
    assert baskets.kind.tolist() == [Kind.PRONOUN, Kind.NOMINAL, Kind.NAME]
    assert baskets.role.tolist() == [Role.SUBJECT, Role.ATTRIBUTE, Role.PREPOSITIONAL_OBJECT]
    assert baskets.gender.tolist() == [Gender.FEMININE, Gender.UNKNOWN, Gender.NEUTER]
    assert baskets.entity_type.tolist() == [EntityType.PERSON, EntityType.PERSON, EntityType.PLACE]


@both(
    "He/PRON/nsubj/5 is/AUX/cop/5 not/PART/advmod/5 a/DET/det/5 thief/NOUN/root/0",
    "He/PRON/nsubj/2 is/AUX/ROOT/0 not/PART/neg/2 a/DET/det/5 thief/NOUN/attr/2",
)
def test_a_denied_predicate_renames_nothing(doc):
    assert column(analyse(doc), "predicated_of") == {"He": -1, "a thief": -1}


@both(
    "Dr./PROPN/nmod:desc/2 Priya/PROPN/nmod:poss/5 Raman/PROPN/flat/2 's/PART/case/2 car/NOUN/root/0",
    "Dr./PROPN/compound/3 Priya/PROPN/compound/3 Raman/PROPN/poss/5 's/PART/case/3 car/NOUN/ROOT/0",
)
def test_a_name_as_possessor(doc):
    baskets = analyse(doc)
    assert pointed(baskets, "head") == {"Dr. Priya Raman 's car": "car", "Dr. Priya Raman 's": "Priya"}
    assert baskets.gender.tolist() == [Gender.NEUTER, Gender.FEMININE]
    assert baskets.role[1] == Role.POSSESSOR
    assert texts(analyse(doc, "litbank")) == ["Dr. Priya Raman 's car", "Dr. Priya Raman"]


def test_a_surname_has_the_gender_of_the_full_name_unless_two_share_it():
    anna, lone = "Anna/PROPN/root/0 Berg/PROPN/flat/1", "Berg/PROPN/root/0"
    assert column(analyse(document(anna, lone)), "gender")["Berg"] == Gender.FEMININE
    genders = column(analyse(document(anna, "Mr./PROPN/nmod:desc/2 Berg/PROPN/root/0", lone)), "gender")
    assert genders == {"Anna Berg": Gender.FEMININE, "Mr. Berg": Gender.MASCULINE, "Berg": Gender.UNKNOWN}


@both(
    "the/DET/det/2 cells/NOUN/root/0 that/PRON/nsubj/4 lack/VERB/acl:relcl/2 that/PRON/obj/4",
    "the/DET/det/2 cells/NOUN/ROOT/0 that/PRON/nsubj/4 lack/VERB/relcl/2 that/PRON/dobj/4",
)
def test_relative_pronouns_follow_the_scheme(doc):
    assert analyse(doc).head.tolist() == [1, 4]
    baskets = analyse(doc, "craft")
    assert baskets.head.tolist() == [1, 2, 4]
    assert baskets.relative_to.tolist() == [-1, 1, -1]


@both(
    "the/DET/det/3 grain/NOUN/compound/3 price/NOUN/nsubj/4 hit/VERB/root/0 grain/NOUN/obj/4",
    "the/DET/det/3 grain/NOUN/compound/3 price/NOUN/nsubj/4 hit/VERB/ROOT/0 grain/NOUN/dobj/4",
)
def test_modifiers_and_types_follow_the_scheme(doc):
    assert analyse(doc).head.tolist() == [2, 1, 4]
    assert analyse(doc, "ontonotes").head.tolist() == [2, 4]
    assert len(analyse(doc, "litbank")) == 0


@both(
    "Leave/VERB/root/0 on/ADP/case/4 May/PROPN/compound/4 5/NUM/obl/1 for/ADP/case/6 example/NOUN/obl/1",
    "Leave/VERB/ROOT/0 on/ADP/prep/1 May/PROPN/pobj/2 5/NUM/nummod/3 for/ADP/prep/1 example/NOUN/pobj/5",
)
def test_the_day_heads_a_date_and_an_idiom_is_no_mention(doc):
    heads = pointed(analyse(doc), "head")
    assert heads["May 5"] == "5"
    assert "example" not in heads


@pytest.mark.parametrize(
    ("tree", "refers"),
    [
        ("It/PRON/expl/3 is/AUX/cop/3 clear/ADJ/root/0 we/PRON/nsubj/5 won/VERB/csubj/3", False),
        ("It/PRON/nsubj/2 is/AUX/ROOT/0 clear/ADJ/acomp/2 we/PRON/nsubj/5 won/VERB/ccomp/2", False),
        ("It/PRON/nsubj/3 is/AUX/aux/3 raining/VERB/ROOT/0", False),
        ("It/PRON/nsubj/3 is/AUX/cop/3 noon/NOUN/root/0", False),
        ("It/PRON/nsubj/2 seems/VERB/ROOT/0 we/PRON/nsubj/4 won/VERB/ccomp/2", False),
        ("It/PRON/nsubj/2 takes/VERB/ROOT/0 time/NOUN/dobj/2 to/PART/aux/5 heal/VERB/xcomp/2", False),
        (
            "It/PRON/nsubj/2 is/AUX/ROOT/0 easy/ADJ/acomp/2 to/PART/aux/5 read/VERB/xcomp/2 maps/NOUN/dobj/5",
            False,
        ),
        ("It/PRON/nsubj/2 is/AUX/ROOT/0 easy/ADJ/acomp/2 to/PART/aux/5 read/VERB/xcomp/3", True),
        ("It/PRON/nsubj/2 is/AUX/ROOT/0 red/ADJ/acomp/2", True),
        ("It/PRON/nsubj/2 seems/VERB/ROOT/0 broken/ADJ/oprd/2", True),
    ],
)
def test_pleonastic_it(tree, refers):
    assert ("It" in texts(analyse(document(tree)))) == refers


OLD_MILLER = document("The/DET/det/3 old/ADJ/amod/3 miller/NOUN/nsubj/4 shut/VERB/root/0 it/PRON/obj/4")


def annotated(*mentions):
    return replace(OLD_MILLER, entities=[Entity(n, (mention,)) for n, mention in enumerate(mentions)])


def test_gold_mentions_are_used_only_on_request_and_each_span_once():
    mention = OLD_MILLER.mention
    doc = annotated(mention([(3, 5)]), mention([(1, 3)]), mention([(1, 3)]))
    assert texts(analyse(doc)) == ["The old miller", "it"]
    baskets = analyse(doc, gold_mentions=True)
    assert pointed(baskets, "head") == {"old miller": "miller", "shut it": "shut"}
    assert [given.text for given in baskets.given] == ["old miller", "shut it"]


def test_given_heads_are_kept_unless_they_are_placeholders():
    mention = OLD_MILLER.mention
    assert analyse(annotated(mention([(0, 3)], 1)), gold_mentions=True).head.tolist() == [1]
    assert analyse(annotated(mention([(0, 3)], 0)), gold_mentions=True).head.tolist() == [2]


def test_gold_mentions_known_by_characters_alone():
    assert texts(analyse(annotated(Mention(((4, 14),), "old miller")), gold_mentions=True)) == ["old miller"]
    with pytest.raises(CistellError, match="covers no word"):
        analyse(annotated(Mention(((3, 4),), " ")), gold_mentions=True)


@pytest.mark.parametrize("heads", [None, [NO_HEAD] * 5])
def test_a_corpus_without_syntax_is_refused(heads):
    doc = replace(OLD_MILLER, tokens=replace(OLD_MILLER.tokens, heads=heads), source="plain.conllu")
    with pytest.raises(CistellError, match=r'plain\.conllu.*syntax = "parser"'):
        analyse(doc)


def test_a_cycle_is_refused():
    with pytest.raises(CistellError, match=r"sentence 2 .* do not form a tree"):
        analyse(document("Go/VERB/root/0", "a/DET/det/2 b/NOUN/nmod/1"))


def test_misspelt_settings_suggest_the_right_ones():
    with pytest.raises(CistellError, match="'ontonotes'"):
        ANALYSER.analyse([], scheme="ontonote")
    with pytest.raises(CistellError, match="'corpus'"):
        SyntaxAnalyser(load_language("en"), syntax="corpora")


@pytest.mark.parametrize(
    "relations",
    [
        "nsubj obj obl cop case conj cc appos flat compound nmod acl:relcl xcomp punct expl det",
        "nsubj dobj pobj prep attr conj cc appos compound nummod poss relcl xcomp ccomp acomp punct pcomp",
    ],
)
def test_any_tree_gives_ordered_distinct_spans_around_their_heads(relations):
    rng = random.Random(0)
    forms = 'it that who Anna Mr. May 5 $ one of dog - ( ) " and is easy to'.split()  # noqa: SIM905
    tags = ["NOUN", "PROPN", "PROPN", "PRON", "VERB", "AUX", "ADP", "ADJ", "NUM", "SYM", "PUNCT"]

    def tree():
        order = rng.sample(range(1, 9), 8)
        heads = {word: rng.choice(order[:n] or [0]) for n, word in enumerate(order)}
        labels = relations.split()
        return " ".join(
            f"{rng.choice(forms)}/{rng.choice(tags)}/{rng.choice(labels)}/{heads[n]}" for n in range(1, 9)
        )

    for _ in range(300):
        b = analyse(document(tree(), tree()), rng.choice(list(ANALYSER.schemes)))
        spans = list(zip(b.first.tolist(), (-b.stop).tolist(), strict=True))
        assert spans == sorted(set(spans))
        assert ((b.first <= b.head) & (b.head < b.stop)).all()
        assert (b.words.sentence[b.first] == b.words.sentence[b.stop - 1]).all()
        assert {*b.apposed_to, *b.predicated_of, *b.relative_to} <= {-1, *b.head}
