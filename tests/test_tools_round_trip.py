"""Seeded random documents through each annotation format that is written."""

import random
from collections import Counter
from itertools import accumulate

import pytest

from cistell.document import Document, Entity, Link, Mention
from cistell.formats import read
from cistell.formats.writing import Output

pytestmark = pytest.mark.filterwarnings("ignore::cistell.errors.CistellWarning")

WORDS = [
    "Ida",
    "née",
    "𝒜nna",
    "😀",
    "<b>",
    "&amp;",
    "a|b",
    "x_y",
    "#1",
    '"q"',
    "*",
    "[2]",
    "->",
    "\\n",
    "--",
    ".",
]
GAPS = [" ", " ", " ", "\n", "\r\n", "\r\n\r\n", "\t", "  "]
VALUES = ["plain", "two words", "a|b;c", '<"&">', "50%20", "𝒜", "*", "_", "x[1]", "a\\b"]
TYPES = ["split", "bridge", "predication", "apposition", "deixis", "possession", "rank", "uncertain"]
HOLDS = {
    "brat": {"text", "crossing", "parts", "links", "attributes", "kinds"},
    "webanno": {"crossing", "links", "attributes"},
    "mate": {"text", "links", "attributes", "kinds"},
    "phrase": {"text", "links", "attributes", "kinds"},
    "gann": {"text", "crossing", "attributes", "heads", "kinds"},
    "semeval": set(),
    "semeval-predicted": set(),
}


def random_document(seed, holds):
    rng = random.Random(seed)
    pieces = [rng.choice(choices) for _ in range(rng.randint(4, 25)) for choices in (GAPS, WORDS)]
    text, edges = "".join(pieces), list(accumulate(map(len, pieces)))
    starts, ends = edges[::2], edges[1::2]
    found = {}
    for _ in range(rng.randint(0, 12)):
        first = rng.randrange(len(starts))
        last = min(first + rng.choice([0, 0, 1, 2, 5]), len(starts) - 1)
        start, end = parts = (starts[first], starts[first] if rng.random() < 0.15 else ends[last])
        parts = (parts,)
        if "parts" in holds and end > start and last + 2 < len(starts) and rng.random() < 0.3:
            parts += ((starts[last + 2], ends[last + 2]),)
        if "crossing" in holds or not any(a < start < b < end or start < a < end < b for ((a, b),) in found):
            mention = Mention(parts, " ".join(text[a:b] for a, b in parts))
            found[parts] = mention._replace(
                head=(starts[last], end) if "heads" in holds and end > start else None,
                kind=rng.choice(["name", "pronoun", None]) if "kinds" in holds else None,
                attributes=(("note", rng.choice(VALUES)),) * ("attributes" in holds and rng.random() < 0.5),
            )
    chains = {}
    for mention in sorted(found.values(), key=Mention.order):
        chains.setdefault(rng.randrange(5), []).append(mention)
    entities = [
        Entity(id, tuple(chain), type=rng.choice(["person", "place", None]))
        for id, chain in enumerate(chains.values())
    ]
    links = []
    for _ in range(rng.randint(0, 4) if "links" in holds and len(entities) > 1 else 0):
        source, target = rng.sample(entities, 2)
        position, subtype = rng.randrange(len(source.mentions)), rng.choice([None, None, "part"])
        links.append(Link(rng.choice(TYPES), source.id, target.id, position, subtype))
    return Document(text, "doc", entities=entities, links=links)


def content(document, holds):
    """What must come back. Places count only the visible characters, unless the format keeps the text."""
    place = [0, *accumulate("text" in holds or not c.isspace() for c in document.text)]

    def where(mention):
        return tuple((place[start], place[end]) for start, end in mention.parts)

    def said(mention):
        return where(mention), dict(mention.attributes).get("note"), mention.head, mention.kind

    def chain(id):
        return tuple(map(where, document.entities[id].mentions))

    return (
        document.text if "text" in holds else "".join(document.text.split()),
        Counter(
            (e.type, frozenset(map(said if "attributes" in holds else where, e.mentions)))
            for e in document.entities
        ),
        {
            (each.type, each.subtype, chain(each.source)[each.mention], chain(each.target))
            for each in document.links
        },
    )


def round_trip(document, format, folder):
    left_out = Counter()
    Output(f"{folder}/", format).write([document], left_out)
    [again] = read(folder, "semeval-predicted" if format == "semeval-predicted" else None)
    return again, +left_out


@pytest.mark.parametrize("format", HOLDS)
def test_what_a_format_holds_comes_back(tmp_path, format):
    for seed in range(100):
        document = random_document(seed, HOLDS[format])
        again, left_out = round_trip(document, format, tmp_path)
        assert not left_out, seed
        assert content(again, HOLDS[format]) == content(document, HOLDS[format]), seed


@pytest.mark.parametrize("format", HOLDS)
def test_what_it_does_not_hold_is_counted_and_joins_nothing(tmp_path, format):
    for seed in range(60):
        document = random_document(seed, {"crossing", "parts", "links", "heads"})
        again, left_out = round_trip(document, format, tmp_path)
        before, after = (content(each, set()) for each in (document, again))
        assert left_out or before == after, seed
        for _, chain in after[1]:
            assert any(
                all(any(set(parts) <= set(whole) for whole in old) for parts in chain) for _, old in before[1]
            ), seed
