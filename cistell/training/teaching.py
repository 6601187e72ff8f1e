"""Teaching: a user's corrections become examples in a model's memory. No network changes."""

import logging
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cistell.baskets import Baskets
from cistell.document import Document
from cistell.errors import CistellError, CistellWarning
from cistell.growth import Evidence, Links
from cistell.memory.examples import FARTHEST, Arrays, as_examples
from cistell.model import Model
from cistell.pairs import Pairs, feature_set
from cistell.pairs.candidates import latest
from cistell.resolver import Resolver, load
from cistell.training.corpora import annotated
from cistell.training.memorising import Labelled, labelled
from cistell.words import Ints

log = logging.getLogger("cistell")

MOST_WORDS = 250_000
_ROUNDS = 6
# A vote this share of the way from the threshold to certainty is safe: a reworded text would not flip it.
_MARGIN = 0.3
_STRESS = 4  # the factor on the weight of an example that is still outvoted
_ASK_ALL_MEMBERS = ("strong", "super-strong", "best")
_CONTEXT, _LONGEST_QUOTE = 40, 200


def teach(
    base: Resolver | str | Path,
    documents: Iterable[Document],
    *,
    scheme: str | None = None,
    keep_text: bool = False,
) -> Resolver:
    """A resolver that has learnt the links of these corrected documents. `base` is left as it is.

    `scheme` names the documents' conventions, and becomes the default. The model holds no text, file name or
    document id, not even of an earlier teaching, unless `keep_text` asks for them, to be quoted in explanations.
    """
    corrected = _corrected(list(documents))
    resolver = base.using(scheme=scheme) if isinstance(base, Resolver) else load(base, scheme=scheme)
    if resolver.memory is None:
        raise CistellError("This model is a baseline, and has no memory to teach. Choose another: --base en")
    config = resolver.config
    found = list(labelled(resolver.analyser, corrected, config.scheme, config.mentions))
    lesson = _Lesson(replace(resolver.model, config=config), found, keep_text=keep_text)
    wrong = []
    for remaining in range(_ROUNDS, -1, -1):
        pupil = Resolver(lesson.model, resolver.analyser)
        mistakes, unsafe = zip(*(_review(pupil, *each) for each in found), strict=True)
        wrong.append(sum(mistakes))
        if not remaining or not any(pairs.size for pairs in unsafe):
            break
        lesson.add(unsafe)
    _report(wrong[0], wrong[-1], len(lesson.places))
    return pupil


def _corrected(documents: list[Document]) -> list[Document]:
    words = sum(len(document.text.split()) for document in documents)
    if words > MOST_WORDS:
        raise CistellError(
            f"The corpus has {words:,} words, and teaching takes up to {MOST_WORDS:,}. Give fewer documents, "
            "or train a model on them: cistell train CORPUS -c en -o MODEL"
        )
    marked = [document for document in documents if document.entities]
    # Corrections may all be of the kind "these two are not the same".
    only_apart = marked and all(len(e.mentions) < 2 for document in marked for e in document.entities)
    return marked if only_apart else annotated(documents)


def _review(pupil: Resolver, baskets: Baskets, chains: Ints) -> tuple[int, Ints]:
    """How many of a document's mentions the pupil links wrongly, and the pairs on which its vote is not safe."""
    if len(baskets) < 2:
        return 0, np.empty((0, 2), dtype=np.int64)
    growth, evidence = pupil.config.growth, Evidence(baskets, pupil.memory)
    wrong = mislinked(pupil.grow(evidence), chains)
    m1, m2, vote, distance = evidence.candidates(growth.window)
    same = chains[m1] == chains[m2]
    low, high = (growth.threshold + _MARGIN * (end - growth.threshold) for end in (0, 1))
    unsafe = [np.column_stack([m1, m2])[~same & (vote > low)]]
    within = growth.distance if growth.strategy == "super-strong" else np.inf
    vote = vote * (distance < within)
    best = np.zeros(len(baskets))
    np.maximum.at(best, m2[same], vote[same])
    previous = latest(chains, chains, 1)[:, 0]
    rows = np.flatnonzero((previous >= 0) & (best < high) & (np.arange(len(baskets)) - previous <= FARTHEST))
    unsafe.append(np.column_stack([previous[rows], rows]))
    if growth.strategy in _ASK_ALL_MEMBERS:
        unsafe.append(np.column_stack([m1, m2])[same & wrong[m2] & (vote < high)])
        doubted = [pair for pair, (share, gap) in evidence.further.items() if share < high or gap >= within]
        asked = np.array(doubted, dtype=np.int64).reshape(-1, 2)
        unsafe.append(asked[(chains[asked[:, 0]] == chains[asked[:, 1]]) & wrong[asked[:, 1]]])
    return int(wrong.sum()), np.unique(np.concatenate(unsafe), axis=0)


def mislinked(links: Links, chains: Ints) -> NDArray[np.bool_]:
    """The mentions that join another chain than their own, or none although theirs has begun."""
    has_antecedent = latest(chains, chains, 1)[:, 0] >= 0
    return np.where(links.antecedent < 0, has_antecedent, chains[links.antecedent] != chains)


class _Lesson:
    """The model's examples as they grow, round by round."""

    def __init__(self, model: Model, found: list[Labelled], *, keep_text: bool) -> None:
        self.found, self.keep_text = found, keep_text
        self.features = feature_set(model.config.memory.features)
        self.places: dict[tuple[int, int, int], int] = {}  # of each document's pairs, among the examples
        self.model = replace(model, examples=_earlier(model.examples, keep_text=keep_text))
        self.taught = int(model.examples["documents"].max()) if model.examples else 0

    def add(self, unsafe: Iterable[Ints]) -> None:
        """Store each document's pairs. One that is stored already gets more weight, so the latest lesson wins."""
        parts = [self.model.examples] if self.model.examples else []
        size, stressed = len(parts[0]["weights"]) if parts else 0, []
        for number, pairs in enumerate(unsafe):
            new: list[tuple[int, int]] = []
            for m1, m2 in pairs.tolist():
                if (number, m1, m2) in self.places:
                    stressed.append(self.places[number, m1, m2])
                else:
                    self.places[number, m1, m2] = size + len(new)
                    new.append((m1, m2))
            if new:
                parts.append(self._stored(number, *np.array(new).T))
                size += len(new)
        examples = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        examples["weights"][stressed] *= _STRESS
        self.model = replace(self.model, examples=examples)

    def _stored(self, number: int, m1: Ints, m2: Ints) -> Arrays:
        baskets, chains = self.found[number]
        arrays = as_examples(Pairs(baskets, m1, m2), chains[m1] == chains[m2], self.features)
        arrays["documents"] = np.full(len(m1), self.taught + number + 1)
        if self.keep_text:
            document = baskets.words.document
            arrays["titles"] = np.full(len(m1), document.id[:_LONGEST_QUOTE])
            arrays["quotes"] = np.array([_quote(document.text, spans) for spans in arrays["spans"].tolist()])
        return arrays


def _earlier(examples: Mapping[str, NDArray[Any]], *, keep_text: bool) -> Arrays:
    """The examples of earlier teaching, with a place for text or without one."""
    kept = {name: array for name, array in examples.items() if keep_text or array.dtype.kind != "U"}
    if keep_text and kept:
        return dict.fromkeys(("titles", "quotes"), np.full(len(kept["weights"]), "")) | kept
    return kept


def _quote(text: str, spans: list[list[int]]) -> str:
    """The two mentions in brackets, with the words around them."""
    edges = sorted((edge, mark) for start, end in spans for edge, mark in ((start, "["), (end, "]")))
    at = max(edges[0][0] - _CONTEXT, 0)
    pieces = ["…" * (at > 0)]
    for edge, mark in edges:
        long = edge - at > 2 * _CONTEXT
        pieces += [
            f"{text[at : at + _CONTEXT]} … {text[edge - _CONTEXT : edge]}" if long else text[at:edge],
            mark,
        ]
        at = edge
    return " ".join("".join([*pieces, text[at : at + _CONTEXT], "…" * (at + _CONTEXT < len(text))]).split())


def _report(before: int, after: int, stored: int) -> None:
    log.info("Stored %d examples. Wrong links in these documents: %d before, %d now.", stored, before, after)
    if after:
        warnings.warn(
            "Some corrections were not learnt: a veto forbids them, or other examples contradict them. "
            "`cistell explain` tells which.",
            CistellWarning,
            stacklevel=3,
        )
