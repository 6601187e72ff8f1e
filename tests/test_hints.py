"""Hints hold under every strategy, and change as little else as they can."""

import random
import re
from itertools import combinations

import numpy as np
import pytest
from building import baskets, small_resolver

import cistell
from cistell import CistellError
from cistell.growth import STRATEGIES, Evidence, Links
from cistell.growth.hints import Hints, obey

TEXT = (
    "Ingrid Solberg's sister met Maya Torres at the harbour. She showed her a wooden boat, and it leaked.\n\n"
    "The boat sank. Maya laughed, but Ingrid and her brother did not. They blamed the builder and his son."
)


@pytest.fixture(scope="module", params=["encoder", "syntax"])
def resolver(request):
    return cistell.load() if request.param == "encoder" else small_resolver()


def span(words, text=TEXT):
    return re.search(rf"\b{words}\b", text).span()


def owners(result):
    found = {(m.start, m.end): entity.id for entity in result.entities for m in entity.mentions}
    assert len(found) == len(result.mentions)
    return found


def random_hints(rng, items):
    """Hints that cannot contradict each other, since all are true of one hidden partition."""
    hidden = {item: rng.randrange(3) for item in items}
    pairs = [rng.sample(items, 2) for _ in range(len(items))]
    return [
        [pair for pair in pairs if (hidden[pair[0]] == hidden[pair[1]]) is alike] for alike in (True, False)
    ]


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_any_hints_hold(resolver, strategy):
    rng = random.Random(strategy)
    found = list(owners(resolver.using(singletons=True)(TEXT)))
    cuts = [(start, start + rng.randrange(1, 25)) for start in rng.sample(range(len(TEXT) - 25), 60)]
    others = [(a, b) for a, b in cuts if TEXT[a:b] == TEXT[a:b].strip()]
    for turn in range(4):
        spans = sorted({*rng.sample(found, 6), *rng.sample(others, turn)})
        same, different = random_hints(rng, spans)
        using = resolver.using(strategy=strategy, singletons=True, min_confidence=rng.choice([0, 0.9, 1]))
        owner = owners(using(TEXT, same=same, different=different))
        assert all(owner[a] == owner[b] for a, b in same)
        assert all(owner[a] != owner[b] for a, b in different)


def test_hints_hold_over_any_links():
    rng = random.Random(5)
    phrases = ["[Ann]name", "[Bea]name", "[the cat]", "[the dog]", "[she]", "[it]"]
    for _ in range(300):
        b = baskets(" ".join(rng.choices(phrases, k=12)))
        links = Links(np.array([rng.randrange(-1, row) for row in range(12)]))
        sure = rng.choice([None, np.array([rng.random() for _ in range(12)])])
        same, different = random_hints(rng, rng.sample(range(12), rng.randrange(2, 9)))
        obeyed, _ = obey(Hints(same, different), Evidence(b, None), lambda _, grown=(links, sure): grown)
        entity, before = obeyed.entities(), links.entities()
        assert (obeyed.antecedent < np.arange(12)).all()
        assert all(entity[a] == entity[b] for a, b in same)
        assert all(entity[a] != entity[b] for a, b in different)
        untouched = ~np.isin(before, before[[row for pair in same + different for row in pair]])
        assert (entity[untouched] == before[untouched]).all()


def corrected(marked, antecedents, **hints):
    links = Links(np.array(antecedents))
    return (
        obey(Hints(**hints), Evidence(baskets(marked), None), lambda _: (links, None))[0].entities().tolist()
    )


def test_a_corrected_pronoun_moves_with_its_pronouns_and_the_names_stay_apart():
    marked = "[Ann]name met [Bea]name . [She] lost [her] key . [Ann]name left ."
    assert corrected(marked, [-1, -1, 0, 2, 3], same=[[1, 2]]) == [0, 1, 1, 1, 0]
    assert corrected(marked, [-1, -1, 0, 2, 3], different=[[4, 2]]) == [0, 1, 2, 2, 0]


def test_a_corrected_noun_takes_its_repetitions_along():
    marked = "[Ann]name [Bea]name [a vet] [the vet] [the vet] [Ann]name"
    assert corrected(marked, [-1, -1, 0, 2, 3, 4], same=[[1, 3]]) == [0, 1, 1, 1, 1, 0]


def test_two_names_bring_their_whole_entities():
    assert corrected("[Ann]name [Fox]name [she] [Fox]name", [-1, -1, 0, 1], same=[[0, 3]]) == [0, 0, 0, 0]


def test_a_hint_that_is_true_already_changes_no_entity(resolver):
    result = resolver(TEXT)
    same = [entity.mentions for entity in result.entities]
    different = list(combinations([entity.mentions[0] for entity in result.entities], 2))
    assert same and owners(resolver(TEXT, same=same, different=different)) == owners(result)


def test_hints_are_transitive_and_certain(resolver):
    harbour, sank, son = span("the harbour"), span("sank"), span("his son")
    result = resolver(TEXT, same=[[son, harbour], [sank, son]])
    assert len({owners(result)[each] for each in (harbour, sank, son)}) == 1
    assert [m.confidence for m in result.mentions if (m.start, m.end) in (sank, son)] == [1, 1]


def test_a_hinted_pronoun_is_rewritten_as_told(resolver):
    text = "Ingrid Solberg met Maya Torres. She smiled."
    for name in ("Ingrid Solberg", "Maya Torres"):
        result = resolver(text, same=[[span(name, text), span("She", text)]], different=[[(0, 14), (19, 30)]])
        assert result.rewrite() == text.replace("She", name)


def test_a_span_that_redraws_a_mention_takes_its_place(resolver):
    result = resolver.using(singletons=True)(TEXT, same=[[span("boat"), span("harbour")]])
    assert span("boat") in owners(result) and span("a wooden boat") not in owners(result)


def test_a_mention_that_is_denied_one_entity_may_have_the_next():
    text = "Ingrid Solberg met Maya Torres. She smiled."
    resolver = cistell.load(config=cistell.load().config.updated({"growth": {"threshold": 0.001}}))
    ingrid, maya, she = (span(words, text) for words in ("Ingrid Solberg", "Maya Torres", "She"))
    for wrong, right in [(ingrid, maya), (maya, ingrid)]:
        owner = owners(resolver(text, different=[[wrong, she], [ingrid, maya]]))
        assert owner[she] == owner[right]


def test_hints_with_own_tokens_and_mentions(resolver):
    result = resolver(tokens=["Rain", "came", "and", "went"], mentions=[(0, 4)], same=[[(5, 9), (14, 18)]])
    assert owners(result)[5, 9] == owners(result)[14, 18]


def test_hints_on_a_text_without_mentions(resolver):
    assert owners(resolver("... !", same=[[(0, 3), (4, 5)]])) == {(0, 3): 0, (4, 5): 0}


@pytest.mark.parametrize(
    ("hints", "message"),
    [
        ({"same": [[(0, 6), (7, 14)]], "different": [[(7, 14), (0, 6)]]}, "contradict"),
        (
            {"same": [[(0, 6), (7, 14)], [(17, 23), (7, 14)]], "different": [[(0, 7), (17, 23)]]},
            "'Ingrid' at",
        ),
        ({"different": [[(0, 6), (0, 6)]]}, "contradict"),
        ({"same": [(0, 6), (7, 14)]}, "each group of same"),
        ({"same": [[(0, 6)]]}, "two spans"),
        ({"different": [[(0, 6), (7, 9999)]]}, "covers no word"),
    ],
)
def test_bad_hints_are_refused(resolver, hints, message):
    with pytest.raises(CistellError, match=message):
        resolver(TEXT, **hints)
