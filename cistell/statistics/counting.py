"""Counting a corpus in one pass, a document at a time."""

import re
import warnings
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from statistics import fmean, median
from typing import Any

from cistell.attributes import WordClass
from cistell.document import Document
from cistell.errors import CistellError, CistellWarning
from cistell.formats.chains import tokens_of
from cistell.formats.conllu.entity import KINDS
from cistell.formats.tokens import with_tokens
from cistell.languages import Language, load_language
from cistell.languages.identifying import likelier_language
from cistell.scoring.documents import has_real_heads
from cistell.statistics.forms import FORMS, Describer

MAX_VALUES = 30  # an attribute with more is an identifier or a note, and no category
_SAMPLE = 2000  # characters, to tell the language by
_CLOSED_SHARE = 0.25  # function words are about half of any text in a language that we know
_SIZES = (1, 2, 3, 4, 5, 6, 11)  # the least value of each row
_SENTENCES_APART = (0, 1, 2, 3, 6, 11)


def count(name: str, documents: Iterable[Document], code: str | None) -> dict[str, Any]:
    """The figures of one corpus, as the plain data that JSON shows."""
    rest, first, sample = map(_checked, documents), [], ""
    for document in rest:
        first.append(document)
        if len(sample := f"{sample} {document.text[:_SAMPLE]}") >= _SAMPLE:
            break
    tally = _Tally(_language(name, re.findall(r"\w+", sample), code))
    for document in chain(first, rest):
        tally.add(with_tokens(document))
    if not tally.sizes:
        warnings.warn(f"{name} has no mentions.", CistellWarning, stacklevel=3)
    return tally.to_dict()


def _checked(document: Document) -> Document:
    if not isinstance(document, Document):
        raise CistellError("Give documents to count, as in cistell.stats(cistell.read('corpus/')).")
    return document


def _language(name: str, words: list[str], code: str | None) -> Language:
    language = load_language(code or likelier_language(words, "en") or "en")
    closed = sum(language.entry(word.lower()).word_class != WordClass.OPEN for word in words)
    if len(words) >= 100 and closed < _CLOSED_SHARE * len(words):
        message = (
            f"{name} does not look {language.name}, so its kinds and forms of mentions may be wrong. "
            "The other figures hold for any language."
        )
        warnings.warn(message, CistellWarning, stacklevel=4)
    return language


class _Tally:
    def __init__(self, language: Language) -> None:
        self.language = language
        self.totals = Counter(documents=0, sentences=0, words=0)
        self.sizes: list[int] = []
        self.kinds, self.forms = Counter(dict.fromkeys(KINDS, 0)), Counter(dict.fromkeys(FORMS, 0))
        self.types: Counter[str] = Counter()
        self.links: Counter[str] = Counter()
        self.attributes: dict[str, Counter[str]] = defaultdict(Counter)
        self.distances: dict[str, list[int]] = {"sentences": [], "mentions": [], "words": []}

    def add(self, document: Document) -> None:
        tokens = tokens_of(document)
        self.totals.update(
            documents=1, sentences=len(document.sentences), words=len(tokens) - len(tokens.empty)
        )
        self.links.update(
            f"{link.type}: {link.subtype}" if link.subtype else link.type for link in document.links
        )
        describer = Describer(document, self.language, has_real_heads([document]))
        for entity in document.entities:
            self.sizes.append(len(entity.mentions))
            self.types[entity.type or "(none)"] += 1
            for mention in entity.mentions:
                kind, form = describer.describe(mention)
                self.kinds[kind] += 1
                self.forms[form] += 1
                for attribute, value in mention.attributes:
                    self.attributes[attribute][value or "yes"] += 1
        for gaps in _distances(document):
            for distances, gap in zip(self.distances.values(), gaps, strict=True):
                distances.append(gap)

    def to_dict(self) -> dict[str, Any]:
        mentions, entities, singletons = sum(self.sizes), len(self.sizes), self.sizes.count(1)
        chains = entities - singletons
        return {
            "language": self.language.code,
            **self.totals,
            "mentions": mentions,
            "entities": entities,
            "singletons": singletons,
            "multi_mention_entities": chains,
            "mean_chain": (mentions - singletons) / chains if chains else None,
            "longest_chain": max(self.sizes, default=0),
            "mention_kinds": dict(self.kinds),
            "mention_forms": dict(self.forms),
            "mention_positions": {"isolated": singletons, "first": chains, "subsequent": mentions - entities},
            "entity_sizes": _binned(self.sizes, _SIZES),
            "entity_types": dict(self.types.most_common()) if self.types.keys() != {"(none)"} else {},
            "link_types": {"identity": mentions - entities, **dict(sorted(self.links.items()))},
            "attributes": {
                attribute: dict(values.most_common())
                for attribute, values in self.attributes.items()
                if len(values) <= MAX_VALUES and attribute not in ("comment", "etype")
            },
            "sentences_apart": _binned(self.distances["sentences"], _SENTENCES_APART),
            "distances": {
                unit: {"mean": fmean(gaps), "median": float(median(gaps)), "longest": max(gaps)}
                for unit, gaps in self.distances.items()
                if gaps
            },
        }


def _distances(document: Document) -> Iterator[tuple[int, int, int]]:
    """From the start of each mention to that of the one before it in its chain: sentences, mentions and words."""
    tokens = tokens_of(document)
    openings, empty = [sentence.first for sentence in document.sentences], sorted(tokens.empty)
    members = [(n, mention) for n, entity in enumerate(document.entities) for mention in entity.mentions]
    chains = defaultdict(list)
    for rank, (entity, mention) in enumerate(sorted(members, key=lambda member: member[1].order())):
        word = mention.words[0][0] if mention.words else bisect_left(tokens.starts, mention.start)
        chains[entity].append((bisect_right(openings, word), rank, word - bisect_left(empty, word)))
    for places in chains.values():
        for (a, b, c), (x, y, z) in pairwise(places):
            yield x - a, y - b, z - c


def _binned(values: Iterable[int], edges: Sequence[int]) -> dict[str, int]:
    labels = [str(a) if b == a + 1 else f"{a}-{b - 1}" for a, b in pairwise(edges)] + [f"{edges[-1]}+"]
    rows = Counter(bisect_right(edges, value) - 1 for value in values)
    return {label: rows[row] for row, label in enumerate(labels)}
