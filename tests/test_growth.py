"""Growth over a memory whose votes are scripted."""

import numpy as np
import pytest
from building import baskets

from cistell import CistellError
from cistell.config import Config, GrowthSettings
from cistell.growth import STRATEGIES, VETOES, Evidence
from cistell.growth.entities import result
from cistell.memory import Votes
from cistell.pairs.candidates import candidates

MATCHES = ("strong", "super-strong", "best", "weak")
VOTING = [name for name, strategy in STRATEGIES.items() if strategy.needs_memory]


class Scripted:
    """Votes as a function of the two rows says, and counts the pairs."""

    shortlist = None

    def __init__(self, script):
        self.script, self.asked = script, []

    def vote(self, pairs):
        self.asked += zip(pairs.m1.tolist(), pairs.m2.tolist(), strict=True)
        return Votes(*self.script(pairs.m1, pairs.m2))


def tabled(votes, distances=None):
    return Scripted(lambda m1, m2: (votes[m1, m2], (0 * votes if distances is None else distances)[m1, m2]))


def listed(size, votes):
    table = np.zeros((size, size))
    for pair, vote in votes.items():
        table[pair] = vote
    return tabled(table)


def unrelated(size):
    return baskets(" . ".join(f"[thing{row}]" for row in range(size)))


def grow(b, memory, strategy, **settings):
    """For each mention, the first mention of its entity."""
    links = STRATEGIES[strategy].grow(Evidence(b, memory), GrowthSettings(**settings))
    assert (links.antecedent < np.arange(len(b))).all()
    return links.entities().tolist()


def as_the_thesis_says(strategy, votes, distances, *, matches=0, backward=False):
    """Section 4.3.2, pair by pair."""

    def coreferent(m1, m2):
        return votes[m1, m2] > 0.5 and (strategy != "super-strong" or distances[m1, m2] < 0.09)

    entity = []
    for m2 in range(len(votes)):
        earlier = list(range(m2))[:: -1 if backward else 1]
        if strategy == "best":
            earlier.sort(key=lambda m1: -votes[m1, m2])
        joined = m2
        for m1 in earlier:
            checks = [coreferent(member, m2) for member in range(m2) if entity[member] == entity[m1]]
            if coreferent(m1, m2) and (strategy == "weak" or all(checks) or 0 < matches <= sum(checks)):
                joined = entity[m1]
                break
        entity.append(joined)
    return entity


def random_votes(seed, size=40):
    """Noisy votes on hidden chains, in tenths so that some tie and some equal the threshold."""
    random = np.random.default_rng(seed)
    chains = random.integers(5, size=size)
    votes = np.where(chains[:, None] == chains, 0.8, 0.25) + random.normal(0, 0.2, (size, size))
    return votes.clip(0, 1).round(1), random.uniform(0, 0.11, (size, size))


@pytest.mark.parametrize("strategy", MATCHES)
@pytest.mark.parametrize("direction", ["forward", "backward"])
@pytest.mark.parametrize("matches", [0, 1, 2, 3])
def test_unbounded_growth_is_the_thesis(strategy, direction, matches):
    b = unrelated(40)
    for seed in range(8):
        votes = random_votes(seed)
        grown = grow(b, tabled(*votes), strategy, window=0, members=0, matches=matches, direction=direction)
        assert grown == as_the_thesis_says(
            strategy, *votes, matches=matches, backward=direction == "backward"
        )


def test_the_four_strategies_differ():
    assert len({tuple(grow(unrelated(40), tabled(*random_votes(0)), name)) for name in MATCHES}) == 4


@pytest.mark.parametrize(("matches", "last"), [(1, 0), (2, 0), (3, 3), (0, 3)])
def test_matches_lie_between_weak_and_strong(matches, last):
    memory = listed(4, {(0, 1): 1, (0, 2): 1, (1, 2): 1, (0, 3): 1, (2, 3): 1})
    assert grow(unrelated(4), memory, "strong", matches=matches) == [0, 0, 0, last]


@pytest.mark.parametrize(("vote", "last"), [(1, 0), (0, 3)])
def test_strong_match_checks_members_beyond_the_window(vote, last):
    memory = listed(4, {(0, 1): 1, (1, 2): 1, (0, 2): 1, (2, 3): 1, (1, 3): 1, (0, 3): vote})
    assert grow(unrelated(4), memory, "strong", window=1) == [0, 0, 0, last]


@pytest.mark.parametrize(("dissenter", "joins"), [(0, False), (2, True), (6, False)])
def test_a_large_basket_is_represented_by_its_first_and_latest_members(dissenter, joins):
    votes = np.ones((8, 8))
    votes[dissenter, 7] = 0
    assert (grow(unrelated(8), tabled(votes), "strong", members=3)[7] == 0) == joins


@pytest.mark.parametrize("strategy", VOTING)
def test_the_index_reaches_beyond_the_window(strategy):
    b = baskets("[Ana Reis]name . [a rope] . [a mast] . [Reis]name . [the sea]")
    assert grow(b, listed(5, {(0, 3): 1, (1, 4): 1}), strategy, window=2) == [0, 1, 2, 0, 4]


@pytest.mark.parametrize("strategy", VOTING)
@pytest.mark.parametrize("period", [1, 7])
def test_the_number_of_pairs_is_linear(strategy, period):
    asked = []
    for size in (400, 1600):
        memory = Scripted(lambda m1, m2: (1.0 * ((m2 - m1) % period == 0), np.zeros(len(m1))))
        assert len(set(grow(baskets("[the ship] . " * size), memory, strategy))) == period
        asked.append(len(memory.asked))
    assert asked[1] < 4.3 * asked[0] and asked[1] < 60 * 1600


def test_shared_evidence_takes_each_vote_once_and_changes_nothing():
    b, votes, settings = unrelated(40), random_votes(1), GrowthSettings(window=5)
    evidence = Evidence(b, memory := tabled(*votes))
    for name in VOTING:
        shared = STRATEGIES[name].grow(evidence, settings).entities().tolist()
        assert shared == grow(b, tabled(*votes), name, window=5)
    assert len(memory.asked) == len(set(memory.asked))


def test_a_window_of_0_is_every_pair_in_order():
    pairs = [
        pair for p in candidates(unrelated(300), 0) for pair in zip(p.m2.tolist(), p.m1.tolist(), strict=True)
    ]
    assert pairs == [(m2, m1) for m2 in range(300) for m1 in range(m2)]


@pytest.mark.parametrize(
    ("first", "second", "rival", "last"),
    [(0.7, 0.1, 0.8, 2), (0.7, 0.7, 0.8, 0), (0.5, 0.5, 0.6, 2), (0.4, 0.4, 0.4, 3)],
)
def test_pooled_weighs_the_whole_basket(first, second, rival, last):
    memory = listed(4, {(0, 1): 1, (0, 3): first, (1, 3): second, (2, 3): rival})
    assert grow(unrelated(4), memory, "pooled") == [0, 0, 2, last]


VETOED = [
    ("gender", "[the cook] . [he] . [she] . [her]", [0, 0, 2, 2]),
    ("gender", "[Mr Reis]name . [Mrs Reis]name", [0, 1]),
    ("gender", "[Andrea]name,feminine . [he] . [they]", [0, 0, 0]),
    ("names", "[Ana Reis]name,person . [Reis]name,person . [Ivo Reis]name,person", [0, 0, 2]),
    ("names", "[Ana Reis]name,person . [Ana Reis]name,person", [0, 0]),
    ("first-names", "[Anne]name,person . [she] . [Mary]name,person", [0, 0, 2]),
    ("first-names", "[William]name,person . [Will]name,person", [0, 0]),
    ("first-names", "[*Henry James]name,person . [James]name,person", [0, 0]),
    ("surnames", "[*Anne Elliot]name,person . [Miss Elliot]name,person . [Mrs Clay]name,person", [0, 0, 2]),
    ("surnames", "[*Walter Elliot]name,person . [Sir Walter]name,person", [0, 0]),
    ("counters", "[two ships] . [the ships] . [three ships]", [0, 0, 2]),
    ("counters", "[two ships] . [the 2 ships]", [0, 0]),
    ("speakers", "[I] . [I] . [my] .", [0, 1, 1]),
]


@pytest.mark.parametrize(("veto", "text", "expected"), VETOED)
def test_a_veto_overrules_the_vote(veto, text, expected):
    b = baskets(text, [("Ana", None), ("Ivo", None), ("Ivo", None)] if veto == "speakers" else ())
    memory = Scripted(lambda m1, m2: (1 - (m2 - m1) / 100, np.zeros(len(m1))))
    assert grow(b, memory, "pooled") == [0] * len(b)
    assert grow(b, memory, "pooled", vetoes=(veto,)) == expected


def test_every_veto_has_a_test():
    assert {veto for veto, _, _ in VETOED} == set(VETOES)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("singletons", [0, 1, 2, 3, 4, 5, 6]),
        ("one-entity", [0, 0, 0, 0, 0, 0, 0]),
        ("head-match", [0, 1, 2, 3, 4, 1, 6]),
        ("head-match-pronoun", [0, 1, 0, 3, 0, 1, 1]),
    ],
)
def test_baselines_need_no_memory(name, expected):
    b = baskets(
        "[Ana]name,feminine,singular has [goats]plural . [She] sold [[her] hen]singular . "
        "[The goats]plural and [they]"
    )
    assert grow(b, None, name) == expected


def test_a_strategy_that_votes_says_so_without_a_memory():
    with pytest.raises(CistellError, match="no memory"):
        grow(unrelated(3), None, "strong")


@pytest.mark.parametrize("name", STRATEGIES)
def test_one_mention_stays_alone(name):
    assert grow(unrelated(1), listed(1, {}), name) == [0]


def test_an_entity_holds_its_members_attributes():
    b = baskets("[She] is [a doctor]singular . [Ana *Reis 's]name,person bag . [A dog]")
    links = STRATEGIES["weak"].grow(Evidence(b, listed(4, {(0, 1): 0.8, (1, 2): 0.6})), GrowthSettings())
    (ana,) = result(b, links, links.vote, Config()).entities
    assert (ana.name, ana.type, ana.gender, ana.number) == ("Ana Reis", "person", "feminine", "singular")
    assert "medical practitioner" in ana.hypernyms
    assert [mention.confidence for mention in ana.mentions] == [0.8, 0.8, 0.6]
    assert [entity.name for entity in result(b, links, None, Config(singletons=True)).entities] == [
        "Ana Reis",
        "A dog",
    ]
