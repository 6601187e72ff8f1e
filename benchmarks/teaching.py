"""The figures of docs/teaching.md: python benchmarks/teaching.py MODEL [SCHEME]

It teaches the model GUM documents of the genres that no shipped model was trained on, in the scheme
ontonotes (the default) or gum. The corpora are looked for under $CISTELL_CORPORA.
"""

import os
import random
import sys
import time
import warnings
from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

import numpy as np

import cistell
from cistell.attributes import WordClass
from cistell.formats import from_words
from cistell.growth import Evidence
from cistell.languages import load_language
from cistell.pairs.candidates import latest
from cistell.training.memorising import Labelled, labelled

CORPORA = {"ontonotes": "en_ontogum", "gum": "en_gum"}
TAUGHT, TESTED = 10, 20


def unseen(corpus: list[cistell.Document]) -> list[cistell.Document]:
    """The documents of the genres that the recipe leaves out, each genre in turn."""
    genres = cistell.load_config("en").corpora[0].exclude_genres
    by_genre = [[doc for doc in corpus if doc.meta.get("genre") == genre] for genre in genres]
    return [doc for turn in zip_longest(*by_genre) for doc in turn if doc]


def excerpt(document: cistell.Document, first: int, stop: int, forms: list[str]) -> cistell.Document:
    """These sentences with their chains, spelt with these forms, and with no heads."""
    sentences, empty = document.sentences[first:stop], document.tokens.empty
    kept = [at for at in range(sentences[0].first, sentences[-1].stop) if at not in empty]
    spans = [
        [(m.words[0][0], m.words[-1][1]) for m in e.mentions if not m.is_zero] for e in document.entities
    ]
    chains = [
        [tuple(np.searchsorted(kept, span).tolist()) for span in chain if kept[0] <= span[0] <= kept[-1]]
        for chain in spans
    ]
    words = [[forms[at] for at in range(s.first, s.stop) if at not in empty] for s in sentences]
    speakers = [s.speaker for s in sentences]
    return from_words(words, id=document.id, chains=[c for c in chains if c], speakers=speakers)


def swapped(document: cistell.Document, donors: list[cistell.Document]) -> list[str]:
    """The forms, with each name replaced throughout by one from other documents, of the same gender if it has one."""
    language, draw = load_language("en"), random.Random(0)

    def names(doc: cistell.Document) -> dict[str, int]:
        tagged = zip(doc.tokens.forms, doc.tokens.upos, strict=True)
        entries = {
            form: language.entry(form.lower()) for form, tag in tagged if tag == "PROPN" and form.istitle()
        }
        return {form: e.name_gender for form, e in entries.items() if e.word_class == WordClass.OPEN}

    own = names(document)
    pool = [
        pair for pair in {n: g for doc in donors for n, g in names(doc).items()}.items() if pair[0] not in own
    ]
    draw.shuffle(pool)
    free = {gender: [name for name, g in pool if g == gender] for gender in {*own.values()}}
    other = {name: free[gender].pop() if free[gender] else name for name, gender in own.items()}
    return [other.get(form, form) for form in document.tokens.forms]


def analysed(resolver: cistell.Resolver, documents: list[cistell.Document]) -> list[Labelled]:
    return list(labelled(resolver.analyser, documents, resolver.config.scheme, "predicted"))


def outcomes(
    resolver: cistell.Resolver, found: list[Labelled]
) -> dict[tuple[int, int, int], tuple[bool, bool]]:
    """For each mention, whether it has an antecedent, and whether it shares an entity with the nearest one
    or, having none, begins an entity."""
    result = {}
    for number, (b, chains) in enumerate(found):
        if len(b):
            entity = resolver.grow(Evidence(b, resolver.memory)).entities()
            previous = latest(chains, chains, 1)[:, 0]
            right = np.where(previous < 0, entity == np.arange(len(b)), entity == entity[previous])
            for row in range(len(b)):
                result[number, b.first[row], b.stop[row]] = previous[row] >= 0, right[row]
    return result


def conll(resolver: cistell.Resolver, key: list[cistell.Document], found: list[Labelled]) -> float:
    return cistell.score(key, [resolver.decide(Evidence(b, resolver.memory)) for b, _ in found]).conll


def figures(base: cistell.Resolver, folder: Path) -> Iterator[tuple[str, float]]:
    documents, dev = unseen(cistell.read(folder / "train.conllu.gz")), cistell.read(folder / "dev.conllu.gz")
    ten, others = documents[:TAUGHT], documents[TAUGHT : TAUGHT + TESTED]
    tests = {name: (key, analysed(base, key)) for name, key in (("dev", dev), ("other documents", others))}
    before = {name: conll(base, *test) for name, test in tests.items()}
    yield from ((f"base, CoNLL on {name}", score) for name, score in before.items())
    whole = [(doc, 0, len(doc.sentences)) for doc in ten]
    for size, places in (("ten documents", whole), ("ten excerpts", [mistaken(base, doc) for doc in ten])):
        lesson = [excerpt(*place, place[0].tokens.forms) for place in places]
        renamed = [excerpt(*place, swapped(place[0], dev)) for place in places]
        start = time.process_time()
        taught = cistell.teach(base, lesson)
        yield f"{size}, CPU seconds", time.process_time() - start
        yield f"{size}, examples stored", len(taught.model.examples["weights"])
        original = analysed(base, lesson)
        corrected = {at: linked for at, (linked, right) in outcomes(base, original).items() if not right}
        for wording, found in (("as taught", original), ("names swapped", analysed(base, renamed))):
            now = outcomes(taught, found)
            for kind, wanted in (("missed links", True), ("false links", False)):
                right = [now[at][1] for at, linked in corrected.items() if linked == wanted and at in now]
                yield (
                    f"{size}, {wording}, {len(right)} {kind} put right (%)",
                    100 * np.mean(right or [np.nan]),
                )
        for name, test in tests.items():
            yield f"{size}, change on {name}", conll(taught, *test) - before[name]
        yield f"{size}, time to resolve (% of the base's)", 100 * seconds(taught, dev) / seconds(base, dev)


def mistaken(base: cistell.Resolver, document: cistell.Document) -> tuple[cistell.Document, int, int]:
    """The first two sentences which, taken alone, hold a link that the model misses."""
    for first in range(len(document.sentences) - 1):
        found = analysed(base, [excerpt(document, first, first + 2, document.tokens.forms)])
        if (True, False) in outcomes(base, found).values():
            break
    return document, first, first + 2


def seconds(resolver: cistell.Resolver, documents: list[cistell.Document]) -> float:
    start = time.process_time()
    list(resolver.pipe(replace(doc, entities=()) for doc in documents[::4]))
    return time.process_time() - start


if __name__ == "__main__":
    warnings.simplefilter("ignore", cistell.CistellWarning)
    model, scheme = [*sys.argv[1:], "ontonotes"][:2]
    corpus = Path(os.environ["CISTELL_CORPORA"]) / CORPORA[scheme]
    for figure, value in figures(cistell.load(model, scheme=scheme), corpus):
        print(f"{model}\t{scheme}\t{figure}\t{value:.2f}", flush=True)
