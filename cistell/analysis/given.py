"""Baskets that respect what the caller knows: each span that they name is a mention, exactly as given."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from cistell import inputs
from cistell.analysis import Analyser
from cistell.attributes import EntityType, Kind
from cistell.baskets import Baskets
from cistell.config import Config
from cistell.document import Document, Entity, Span
from cistell.errors import CistellError
from cistell.formats.chains import tokens_of
from cistell.growth.hints import Hints, contradiction
from cistell.inputs import Input


def baskets_of(
    documents: Iterable[Document], analyser: Analyser, scheme: str, mentions: str
) -> Iterator[Baskets]:
    """The baskets of each document's `predicted`, `gold` or `completed` mentions."""
    found = analyser.analyse(documents, scheme=scheme, gold_mentions=mentions != "predicted")
    return (_completed(each, analyser, scheme) for each in found) if mentions == "completed" else found


def _completed(baskets: Baskets, analyser: Analyser, scheme: str) -> Baskets:
    """The gold mentions and those that the analyser finds besides, for a corpus that marks no singletons."""

    def read(document: Document, gold: bool) -> Baskets:
        return next(analyser.analyse([document], scheme=scheme, gold_mentions=gold))

    document = baskets.words.document
    found = read(document, False)
    taken = {key for row in range(len(baskets)) for key in _identities(baskets, row)}
    unmatched = (found.mention(row) for row in range(len(found)) if taken.isdisjoint(_identities(found, row)))
    # A zero that has no empty node cannot stand in a key.
    added = [mention for mention in unmatched if mention.words[0][0] < mention.words[0][1]]
    marked = [*map(baskets.mention, range(len(baskets))), *added]
    return read(replace(document, entities=[Entity(n, (m,)) for n, m in enumerate(marked)], links=()), True)


def _identities(baskets: Baskets, row: int) -> tuple[object, object]:
    """Two mentions are one if they share their span, or their head and whether they are coordinations."""
    first, stop, head = baskets.shown[row]
    return range(first, stop), (head, bool(baskets.coordinated[row]))


def analyse(given: Input, analyser: Analyser, config: Config) -> tuple[Baskets, Hints | None]:
    """The baskets, and the hints as rows of them."""

    def read(document: Document, mentions: str = "predicted") -> Baskets:
        return next(baskets_of([document], analyser, config.scheme, mentions))

    document = inputs.document_of(given)
    text, source = document.text, config.mentions
    same, different = _groups(given.same, text, "same"), _groups(given.different, text, "different")
    if clash := contradiction(same, different):
        one, other = (f"{text[start:end][:40]!r} at {(start, end)}" for start, end in clash)
        raise CistellError(
            f"The hints contradict each other: {one} and {other} are one entity, yet said to be different. "
            "Remove a hint."
        )
    hinted = inputs.spans_of({span for group in same + different for span in group}, text, "the hints")
    mentions = None if given.mentions is None else inputs.spans_of(given.mentions, text, "mentions")
    if not hinted and mentions is None and given.tokens is None and given.speakers is None:
        return read(document, source), None

    turns = inputs.turns_of(given.speakers, document)
    baskets = None
    if document.tokens is None and mentions is None and not turns and source == "predicted":
        # Hints seldom cut a word, and then one reading serves for the tokens and the mentions.
        baskets = read(document)
        if not all(inputs.words_of(baskets.words.tokens, span) for span in hinted):
            baskets = None
    if baskets is None:
        spans = [*hinted, *(mentions or ())]
        document = inputs.segmented(document, spans, turns, lambda plain: read(plain).words.document)
        document = inputs.spoken(document, turns)
        baskets = read(document, source) if mentions is None else read(_marked(document, spans), "gold")
    if not hinted:
        return baskets, None
    baskets = including(baskets, hinted, analyser, config.scheme)
    rows = _rows(baskets)
    return baskets, Hints(*([[rows[span] for span in group] for group in each] for each in (same, different)))


def including(baskets: Baskets, spans: Sequence[Span], analyser: Analyser, scheme: str) -> Baskets:
    """The baskets with a sure mention at each of these spans."""
    rows = _rows(baskets)
    if missing := [span for span in spans if span not in rows]:
        marked = _marked(baskets.words.document, missing)
        added = next(analyser.analyse([marked], scheme=scheme, gold_mentions=True))
        baskets = _merged(baskets, added, {rows[span] for span in spans if span in rows})
        rows = _rows(baskets)
    if baskets.doubtful is not None:
        baskets.doubtful[[rows[span] for span in spans if span in rows]] = False
    return baskets


def _groups(groups: Any, text: str, what: str) -> list[list[Span]]:
    if not isinstance(groups, Iterable):
        raise CistellError(f"{what} must be a list of groups of spans, as in [[(0, 5), (20, 23)]].")
    found = [inputs.spans_of(group, text, f"each group of {what}") for group in groups]
    if any(len(group) < 2 for group in found):
        raise CistellError(f"Each group of {what} needs two spans or more, as in [[(0, 5), (20, 23)]].")
    return found


def _marked(document: Document, spans: Iterable[Span]) -> Document:
    """The document with these mentions and no others."""
    entities: list[Entity] = []
    for start, end in sorted(set(spans)):
        words = inputs.words_of(tokens_of(document), (start, end))
        if words is None:
            raise CistellError(
                f"The span {(start, end)}, {document.text[start:end][:40]!r}, starts or ends inside one of "
                "the given tokens. Move its edges, or split the token."
            )
        entities.append(Entity(len(entities), (document.mention([words]),)))
    return replace(document, entities=entities, links=())


def _rows(baskets: Baskets) -> dict[Span, int]:
    mentions = map(baskets.mention, range(len(baskets)))
    return {mention.parts[0]: row for row, mention in enumerate(mentions) if len(mention.parts) == 1}


def _merged(found: Baskets, added: Baskets, hinted: set[int]) -> Baskets:
    """Both sets of rows in order. An added mention takes the place of a found one that it only draws otherwise."""
    if not len(found):
        return replace(added, words=found.words)
    replaced = {_twin(found, added, row) for row in range(len(added))} - hinted
    first, stop = np.append(found.first, added.first), np.append(found.stop, added.stop)
    order = [row for row in np.lexsort((-stop, first)).tolist() if row not in replaced]
    columns: dict[str, Any] = {}
    for name, ours in found.columns().items():
        if (theirs := getattr(added, name)) is None:
            theirs = np.full((len(added), *ours.shape[1:]), -(name == "node"), ours.dtype)
        columns[name] = np.concatenate([ours, theirs])[order]
    if found.given is not None:
        mentions: Sequence[Any] = [*found.given, *(added.given or ())]
        columns["given"] = [mentions[row] for row in order]
    return replace(found, **columns)


def _twin(found: Baskets, added: Baskets, row: int) -> int:
    """The found mention that this one redraws, as `heron` does `the grey heron`; or -1."""
    first, stop, head = added.first[row], added.stop[row], added.head[row]
    around = np.flatnonzero((found.first <= head) & (head < found.stop))
    around = around[(found.coordinated[around] == added.coordinated[row]) & (found.kind[around] != Kind.ZERO)]
    core_first, core_stop = (edge[around] for edge in found.core)
    shares_head = (first <= found.head[around]) & (found.head[around] < stop)
    person = found.is_name[around] & (found.entity_type[around] == EntityType.PERSON) & added.is_name[row]
    twins = around[shares_head | (person & (core_first <= first) & (stop <= core_stop))]
    moved = np.abs(found.first[twins] - first) + np.abs(found.stop[twins] - stop)
    return int(twins[moved.argmin()]) if len(twins) else -1
