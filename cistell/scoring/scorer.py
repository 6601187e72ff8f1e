"""Scoring a response against a key, document by document."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from cistell.document import Document
from cistell.errors import CistellError, CistellWarning, unknown
from cistell.scoring.documents import (
    check_text,
    check_words,
    describe,
    has_real_heads,
    has_words,
    pair_documents,
)
from cistell.scoring.matching import Places, boundary_scores, twins
from cistell.scoring.metrics import Counts, count
from cistell.scoring.places import Axis, EmptyNodes
from cistell.scoring.scores import Scores

MATCHES = ("head", "partial", "exact")
ZEROS = ("dependent", "linear", "none")


def score(
    key: Iterable[Document] | Document,
    response: Iterable[Document] | Document,
    *,
    match: str | None = None,
    singletons: bool = False,
    zeros: str = "dependent",
    ignore_words: bool = False,
    alpha: float = 0.5,
    by_characters: bool = False,
) -> Scores:
    """Score the response's entities against the key's.

    `match` is head, partial or exact; by default head, or exact where the key has no real heads.
    `zeros` pairs zero mentions by their dependencies or by their position (linear), or leaves them out.
    `ignore_words` aligns by position where names or words differ. `alpha` is the weight of coreference
    links in BLANC. `by_characters` is for a response that has its own tokens over the key's text.
    """
    if match is not None and match not in MATCHES:
        raise unknown("match", match, MATCHES)
    if zeros not in ZEROS:
        raise unknown("way to match zeros", zeros, ZEROS)
    if not 0 <= alpha <= 1:
        raise CistellError(f"BLANC's alpha must lie between 0 and 1, not {alpha}.")
    keys, responses = ([side] if isinstance(side, Document) else list(side) for side in (key, response))
    pairs = pair_documents(keys, responses, by_position=ignore_words)
    match, note = _choose_match(match, keys, responses)
    scorer = _Scorer(match, singletons, zeros, ignore_words, by_characters)
    counts = tuple(scorer.count(*pair) for pair in pairs)
    if repeats := scorer.repeats:
        more = f" (and {len(repeats) - 1} more)" if len(repeats) > 1 else ""
        message = f"A repeated mention is counted only once: {repeats[0]}{more}."
        warnings.warn(message, CistellWarning, stacklevel=2)
    return Scores(counts, match, singletons, zeros, alpha, note)


def _choose_match(match: str | None, key: list[Document], response: list[Document]) -> tuple[str, str | None]:
    if match == "exact":
        return match, None
    if not has_real_heads(key):
        if match is None:
            return "exact", "The key has no real heads, so mentions are matched exactly."
        return match, f"The key has no real heads, so {match} match means little; prefer exact match."
    phrases = (m for doc in response for entity in doc.entities for m in entity.mentions if " " in m.text)
    if match != "partial" and any(phrases) and not has_real_heads(response):
        return "head", "The response has no real heads, so head match may underrate it; try partial match."
    return match or "head", None


@dataclass
class _Scorer:
    match: str
    singletons: bool
    zeros: str
    ignore_words: bool
    by_characters: bool
    repeats: list[str] = field(default_factory=list)

    def count(self, key: Document, response: Document) -> Counts:
        by_characters = self.by_characters or not (has_words(key) and has_words(response))
        if not self.ignore_words:
            (check_text if by_characters else check_words)(key, response)
        nodes: EmptyNodes = {}
        keys, key_entities = self._mentions(Axis(key, nodes, by_characters=by_characters), "key")
        responses, entities = self._mentions(Axis(response, nodes, by_characters=by_characters), "response")
        try:
            pairs = twins(keys, responses, self.match)
            semeval, mor = boundary_scores(keys, responses)
        except CistellError as error:
            raise CistellError(f"In {describe(response)}, {error}") from None
        return replace(count(key_entities, entities, pairs), semeval=semeval, mor=mor)

    def _mentions(self, axis: Axis, side: str) -> tuple[Places, list[int]]:
        """The mentions that count, earlier and then shorter first, and the entity of each."""
        entities = list(axis.doc.entities)
        if not self.singletons:
            # A singleton that will be dropped must not take a repeated mention from a chain.
            entities.sort(key=lambda entity: len(entity.mentions) == 1)
        seen, found = set(), []
        for number, entity in enumerate(entities):
            members = []
            for mention in entity.mentions:
                place = axis.place(mention)
                if place.is_zero and self.zeros == "none":
                    continue
                identity = place.spans, mention.words if axis.by_characters else ()
                if identity in seen:
                    self.repeats.append(
                        f"{mention.text!r} at characters {mention.start}-{mention.end} "
                        f"in the {side}'s {describe(axis.doc)}"
                    )
                    continue
                seen.add(identity)
                if place.parents and self.zeros == "linear":
                    place = place._replace(parents=frozenset())
                members.append(((mention.start, mention.end, mention.words), place, number))
            if self.singletons or len(members) > 1:
                found += members
        found.sort(key=lambda member: member[0])
        return {i: place for i, (_, place, _) in enumerate(found)}, [number for _, _, number in found]
