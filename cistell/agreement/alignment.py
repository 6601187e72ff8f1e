"""Which documents, and which markables in them, are the same for several annotators."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

from cistell.document import Document, Entity, Link, Mention
from cistell.errors import CistellError, CistellWarning
from cistell.scoring.documents import describe, has_real_heads, has_words, surface_words
from cistell.scoring.matching import twins
from cistell.scoring.places import Axis, EmptyNodes, Place

MATCHES = ("exact", "head", "overlap")

Versions = dict[str, Document]  # of one text, by annotator


class Mark(NamedTuple):
    """One annotator's view of a markable."""

    mention: Mention
    entity: Entity
    antecedent: Mention | None  # the one before it in its chain
    links: Sequence[Link]
    place: Place  # with no head where the annotator gives none
    order: tuple[int, bool, int]  # on the axis that the annotators share, since their offsets may differ
    head: str

    def shares_head(self, other: "Mark") -> bool:
        ours, theirs = self.place.head, other.place.head
        return bool(ours and theirs and ours[0] < theirs[1] and theirs[0] < ours[1])


Markable = dict[str, Mark]  # by those who marked it


class Text(NamedTuple):
    id: str
    annotators: list[str]
    markables: list[Markable]  # in order


def align(work: Mapping[str, Sequence[Document]], match: str) -> list[Text]:
    """The texts that at least two annotators have worked on."""
    headed = {name for name, documents in work.items() if has_real_heads(documents)}
    for name, documents in work.items():
        if not any(document.entities for document in documents):
            warnings.warn(f"{name} has no mentions.", CistellWarning, stacklevel=3)
        elif match == "head" and name not in headed:
            raise CistellError(f"{name} marks no heads, so they cannot be matched. Use --match overlap.")
    groups = _versions(work)
    alone = [document for group in groups if len(group) == 1 for document in group.values()]
    if len(alone) == len(groups):
        raise CistellError(
            "The annotators have no text in common. Give their versions of the same documents."
        )
    if alone:
        message = f"Left out documents with only one annotator: {len(alone):,}, such as {describe(alone[0])}."
        warnings.warn(message, CistellWarning, stacklevel=3)
    return [_text(group, match, headed) for group in groups if len(group) > 1]


def _letters(document: Document) -> str:
    return "".join(document.text.split())


# The surest sign comes first. Files are often renamed, and formats differ in how they spell a contraction.
_SIGNS: tuple[Callable[[Document], Hashable], ...] = (
    lambda document: (document.id, _letters(document)),
    _letters,
    lambda document: tuple(surface_words(document)) if has_words(document) else id(document),
    lambda document: document.id,
)


def _versions(work: Mapping[str, Sequence[Document]]) -> list[Versions]:
    groups: list[Versions] = []
    for name, waiting in work.items():
        for sign in _SIGNS:
            free = defaultdict(list)
            for group in reversed(groups if waiting else ()):
                if name not in group:
                    free[sign(next(iter(group.values())))].append(group)
            unplaced = []
            for document in waiting:
                if free and (fitting := free.get(sign(document))):
                    fitting.pop()[name] = document
                else:
                    unplaced.append(document)
            waiting = unplaced
        groups += [{name: document} for document in waiting]
    return groups


def _by_characters(documents: Sequence[Document]) -> bool:
    """Whether the versions share their characters. If not, they must share their words."""
    first, *others = documents
    ours = _letters(first)
    other = next((document for document in others if _letters(document) != ours), None)
    if other is None:
        return True
    if all(has_words(each) and surface_words(each) == surface_words(first) for each in documents):
        return False
    theirs = _letters(other)
    at = next(n for n, (a, b) in enumerate(zip_longest(ours, theirs)) if a != b)
    raise CistellError(
        f"The texts differ after {ours[max(0, at - 20) : at]!r} (spaces left out): {describe(first)} has "
        f"{ours[at : at + 20]!r} and {describe(other)} has {theirs[at : at + 20]!r}. "
        "Restore the text that both annotated, or leave this document out."
    )


def _text(versions: Versions, match: str, headed: set[str]) -> Text:
    """Each annotator's markables are matched with those of all before them."""
    documents = list(versions.values())
    by_characters = _by_characters(documents)
    nodes: EmptyNodes = {}
    markables: list[Markable] = []
    pool: dict[int, Place] = {}
    for name, document in versions.items():
        marks = _marks(Axis(document, nodes, by_characters=by_characters), name in headed)
        places = dict(enumerate(_widened(mark.place) if match == "overlap" else mark.place for mark in marks))
        try:
            pairs = twins(pool, places, "exact" if match == "exact" else "head")
        except CistellError as error:
            raise CistellError(f"In {describe(document)}, {error}") from None
        known = {own: shared for shared, own in pairs.items()}
        for own, mark in enumerate(marks):
            if own in known:
                markables[known[own]][name] = mark
            else:
                pool[len(markables)] = places[own]
                markables.append({name: mark})
    markables.sort(key=lambda markable: next(iter(markable.values())).order)
    return Text(documents[0].id, list(versions), markables)


def _marks(axis: Axis, headed: bool) -> list[Mark]:
    links = defaultdict(list)
    for link in axis.doc.links:
        links[link.source, link.mention].append(link)
    marks = []
    for entity in axis.doc.entities:
        for position, mention in enumerate(entity.mentions):
            place = axis.place(mention)
            place = place if headed or place.is_zero else place._replace(head=None)
            antecedent = entity.mentions[position - 1] if position else None
            start = mention.start if axis.by_characters else mention.words[0][0]
            order = axis.before[start], not place.is_zero, -place.size
            own, head = links.get((entity.id, position), ()), axis.doc.text[slice(*mention.head or (0, 0))]
            marks.append(Mark(mention, entity, antecedent, own, place, order, head))
    return sorted(marks, key=lambda mark: mark.order)


def _widened(place: Place) -> Place:
    """With all of it for a head, so that matching heads is matching any overlap."""
    return (
        place
        if place.is_zero or not place.spans
        else place._replace(head=(place.spans[0][0], place.spans[-1][1]))
    )
