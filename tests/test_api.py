"""The Python interface: results, the caller's own layers, batches, threads and pickles."""

import gc
import json
import pickle
import random
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest
from building import small_resolver
from support import need

import cistell
from cistell import CistellError, Document, Entity, Input, Mention, Result

TEXTS = [
    "Nora Whitlock bought an old red tractor. She drove the tractor home, and it broke down.",
    "Rain came.",
    "Tomas Herrera painted his fence. Then he washed his brushes.",
    "The students met Alice Fenwick, and they thanked her.",
]


@pytest.fixture(scope="module", params=["encoder", "syntax"])
def resolver(request):
    return cistell.load() if request.param == "encoder" else small_resolver()


def chains(result):
    return [[mention.text for mention in entity.mentions] for entity in result.entities]


def by_hand(text, *entities):
    def mention(parts):
        return Mention(tuple(parts), " ".join(text[start:end] for start, end in parts))

    return Result.of(
        Document(text, entities=[Entity(n, (*map(mention, e),)) for n, e in enumerate(entities)])
    )


@pytest.mark.parametrize(
    "text", ["", " ", "\r\n", "\u200b", "Yes", "?!", "🙂", "\x00", "\ufeff", "'s", "\u0301"]
)
def test_a_tiny_text_has_no_chains(resolver, text):
    for result in (resolver(text), *resolver.pipe([text, text])):
        assert isinstance(result, Result) and result.text == text and not result.entities
        assert result.entity_at(0) is None and result.rewrite() == text
        assert Result.from_json(result.to_json()).text == text


def test_offsets_slice_the_text_whatever_lies_between_the_words(resolver):
    rng = random.Random(1)
    gaps = [" ", " ", "  ", "\t", "\r\n", "\n", "\u00a0", "\u2003", " 🌻 ", "\u2028", " e\u0301 ", "\u200b "]
    for _ in range(15):
        text = "".join(rng.choice(gaps) + word for word in " ".join(TEXTS).split())
        mentions = resolver.using(singletons=True)(text).mentions
        assert mentions
        assert all(text[m.start : m.end] == m.text == m.text.strip() for m in mentions)


def test_a_batch_is_in_order_and_each_result_is_that_of_the_text_alone(resolver):
    texts = random.Random(2).choices([*TEXTS, ""], k=12)
    assert list(resolver.pipe(texts)) == [resolver(text) for text in texts]


def test_pipe_reads_no_further_than_it_must(resolver):
    taken = count()
    results = resolver.pipe(TEXTS[0] for _ in taken)
    assert next(taken) == 0
    next(results)
    assert next(taken) == 2


def test_threads_get_what_one_thread_gets(resolver):
    texts = [" ".join(random.Random(n).choices(TEXTS, k=4)) for n in range(24)]
    fresh = pickle.loads(pickle.dumps(resolver))  # so that the threads also race to fill its caches
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(6) as pool:
            results = list(pool.map(fresh, texts))
    finally:
        sys.setswitchinterval(interval)
    assert results == list(resolver.pipe(texts))


def test_a_pickled_resolver_keeps_its_settings_and_using_shares_the_parts(resolver):
    changed = resolver.using(strategy="head-match", singletons=True)
    assert changed.analyser is resolver.analyser
    assert pickle.loads(pickle.dumps(changed))(TEXTS[0]) == changed(TEXTS[0]) != resolver(TEXTS[0])


def test_nothing_is_kept_from_call_to_call(resolver):
    def held_after(calls):
        for _ in range(calls):
            resolver(TEXTS[2])
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        warm = held_after(10)
        assert held_after(40) - warm < 40_000
    finally:
        tracemalloc.stop()


@pytest.mark.slow
def test_resident_memory_levels_off(resolver):
    status = Path("/proc/self/statm")
    need(status.exists(), "needs Linux")
    first, pages = resolver(TEXTS[2]), []
    for _ in range(2):
        assert all(resolver(TEXTS[2]) == first for _ in range(1000))
        pages.append(int(status.read_text().split()[1]))
    assert pages[1] - pages[0] < 1000


def test_an_entity_is_a_grown_basket(resolver):
    text = "Nora Whitlock bought a red car. The old cars rust. Whitlock knows."
    spans = [(0, 13), (21, 30), (32, 44), (51, 59)]
    result = resolver.using(strategy="singletons")(text, mentions=spans, same=[spans[1:3], spans[::3]])
    nora, car = result.entities
    assert nora.name == "Nora Whitlock" and not nora.synonyms
    assert car.heads == ("car",) and car.modifiers == ("red", "old")
    assert "automobile" in car.synonyms and "motor vehicle" in car.hypernyms
    assert car._replace(name="it").modifiers == car.modifiers
    for copy in (Result.from_json(result.to_json()), pickle.loads(pickle.dumps(result))):
        assert copy.to_dict() == result.to_dict() and copy.entities[1].synonyms == car.synonyms


def test_a_result_is_a_document(resolver, tmp_path):
    result = resolver(TEXTS[2], id="fence")
    plain = Document(
        result.text, "fence", result.tokens, result.sentences, [Entity(*e) for e in result.entities]
    )
    assert result == plain and plain == result and result != replace(plain, id="other")
    assert pickle.loads(pickle.dumps(result)) == result
    cistell.write([result], tmp_path / "out.json")
    assert chains(Result.from_json((tmp_path / "out.json").read_text())) == chains(result) != []
    assert json.loads(result.to_json()) == result.to_dict()


def test_repr_is_short():
    assert (
        repr(by_hand("Ida hid. She won.", [[(0, 3)], [(9, 12)]])) == "<Result 'doc', 17 characters: 'Ida' ×2>"
    )
    assert len(repr(by_hand("x" * 9000, *([[(n, 9000)]] for n in range(100))))) < 250


def test_entity_at_gives_the_shortest_mention_there():
    rng = random.Random(3)
    for _ in range(20):
        edges = (sorted(rng.sample(range(301), rng.choice([2, 2, 4]))) for _ in range(12))
        result = by_hand("x" * 300, *([list(zip(e[::2], e[1::2], strict=True))] for e in edges))
        for offset in range(301):
            there = [len(m.text) for m in result.mentions if any(a <= offset < b for a, b in m.parts)]
            found = result.entity_at(offset)
            assert (found and len(found.mentions[0].text)) == min(there, default=None)
    with pytest.raises(CistellError, match="outside the text"):
        result.entity_at(-1)


@pytest.mark.parametrize("line", ["", "{", "[]", "3", '{"entities": []}', '{"text": "a", "entities": [1]}'])
def test_bad_json_is_refused(line):
    with pytest.raises(CistellError):
        Result.from_json(line)


def test_own_tokens_are_kept_flat_or_in_sentences_with_or_without_the_text(resolver):
    sentences = [["Tomas Herrera", "painted", "his", "fence", "."], [], ["Then", "he", "\n", "slept", "."]]
    flat = [form for sentence in sentences for form in sentence]
    text = " Tomas Herrera painted his fence.\r\n\r\nThen he \n slept. "
    for given in (None, text):
        for tokens in (sentences, flat):
            result = resolver(given, tokens=tokens)
            assert list(result.tokens.forms) == [form for form in flat if form.strip()]
            assert result.text == (given or "Tomas Herrera painted his fence . Then he slept .")
            assert [(s.first, s.opens_paragraph) for s in result.sentences] == [(0, True), (5, bool(given))]
            assert all(result.text[m.start : m.end] == m.text for m in result.mentions) and result.entities
    assert resolver(tokens=[]).text == resolver(tokens=[[]]).text == ""


def test_own_mentions_are_the_only_ones_and_keep_their_edges(resolver):
    text = "The proGerman mayor spoke. Later she left."
    result = resolver.using(singletons=True)(text, mentions=[(33, 37), (0, 19), (7, 13), (0, 19), (20, 32)])
    assert [m.text for m in result.mentions] == ["The proGerman mayor", "German", "spoke. Later", "she"]
    assert not resolver(text, mentions=[]).entities


def test_speakers_by_sentence_or_by_span(resolver):
    words = [["I", "sold", "my", "boat"], [], ["I", "lost", "my", "job"]]
    by_sentence = resolver(tokens=words, speakers=["Ann", "Cy", "Bob"])
    by_span = resolver("I sold my boat I lost my job", speakers={(15, 28): "Bob", (0, 14): "Ann"})
    for result in (by_sentence, by_span):
        assert [(s.first, s.speaker) for s in result.sentences] == [(0, "Ann"), (4, "Bob")]


def test_two_speakers_are_two_entities():
    resolver = cistell.load()
    resolver = resolver.using(resolver.config.updated({"growth": {"vetoes": ["speakers"]}}))
    result = resolver("I sold my boat. I lost my job.", speakers={(0, 15): "Ann", (16, 30): "Bob"})
    assert chains(result) == [["I", "my"], ["I", "my"]]


def test_pipe_takes_inputs(resolver):
    given = {"id": "a", "same": [[(0, 4), (5, 9)]]}
    assert next(resolver.pipe([Input("Rain came.", **given)])) == resolver("Rain came.", **given)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"tokens": ["Rain", "went", "."]}, "character 5"),
        ({"tokens": ["Rain"]}, "text goes on"),
        ({"tokens": "Rain came."}, "list of strings"),
        ({"tokens": ["Rain", ["came."]]}, "list of strings"),
        ({"tokens": ["Rain", "came."], "mentions": [(5, 9)]}, "inside one of the given tokens"),
        ({"mentions": [(0, 99)]}, "covers no word"),
        ({"mentions": [(4, 5)]}, "covers no word"),
        ({"mentions": [(-3, 4)]}, "covers no word"),
        ({"mentions": (0, 4)}, "list of"),
        ({"mentions": ["Rain"]}, "list of"),
        ({"speakers": ["Ann"]}, "plain text"),
        ({"speakers": {(0, 9): "Ann", (5, 10): "Bob"}}, "overlap"),
    ],
)
def test_bad_layers_are_refused(resolver, given, message):
    with pytest.raises(CistellError, match=message):
        resolver("Rain came.", **given)


def test_what_is_no_text_is_refused(resolver):
    for wrong in (None, b"Rain", float("nan"), ["Rain"], Path("a.txt")):
        with pytest.raises(TypeError, match="must be a str"):
            resolver(wrong)
    with pytest.raises(TypeError, match="several texts"):
        resolver.pipe("Rain came.")
    with pytest.raises(CistellError, match=r"Character 5 .* surrogate"):
        resolver("Rain \ud83c came.")
