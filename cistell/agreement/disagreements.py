"""The places where annotators differ, for them to settle."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

from cistell.agreement.alignment import Mark, Markable, Text
from cistell.agreement.properties import LINK_TYPE, judgements
from cistell.document import Mention

_QUOTED = 40  # characters


class Disagreement(NamedTuple):
    """The offsets are those of the first annotator who marked it."""

    document: str
    start: int
    end: int
    text: str
    about: str  # markable, boundaries, head, chain, link target, or a property
    values: dict[str, str]  # by annotator


def disagreements(text: Text, using: Mapping[str, set[str]]) -> Iterator[Disagreement]:
    chains = _Chains(text)
    for markable in text.markables:
        found = dict(_on_extent(markable, text.annotators))
        if chains.part_at(markable):
            found["chain"] = {name: _antecedent(mark) for name, mark in markable.items()}
        if chains.targets_differ(markable):
            found["link target"] = {name: chains.targets(name, mark) for name, mark in markable.items()}
        for property, values in judgements(markable, using):
            # With no typed link, the type only repeats what the chains and the markables have shown.
            telling = property != LINK_TYPE or any(mark.links for mark in markable.values())
            if telling and len({*values.values()}) > 1:
                found[property] = values
        mention = next(iter(markable.values())).mention
        for about, values in found.items():
            yield Disagreement(text.id, mention.start, mention.end, clipped(mention), about, values)


def clipped(mention: Mention) -> str:
    text = mention.text or "∅"
    return text if len(text) <= _QUOTED else f"{text[: _QUOTED // 2]}…{text[1 - _QUOTED // 2 :]}"


def _cited(mention: Mention) -> str:
    return f"“{clipped(mention)}” at {mention.start}"


def _antecedent(mark: Mark) -> str:
    return _cited(mark.antecedent) if mark.antecedent else "new entity"


def _on_extent(markable: Markable, annotators: list[str]) -> Iterator[tuple[str, dict[str, str]]]:
    if len(markable) < len(annotators):
        yield "markable", {name: "marked" if name in markable else "not marked" for name in annotators}
    if len({mark.place.spans for mark in markable.values()}) > 1:
        yield "boundaries", {name: _cited(mark.mention) for name, mark in markable.items()}
    headed = {name: mark for name, mark in markable.items() if mark.place.head and not mark.place.is_zero}
    if not all(one.shares_head(other) for one, other in combinations(headed.values(), 2)):
        yield "head", {name: mark.head for name, mark in headed.items()}


class _Chains:
    """The chains of one text, as each two annotators have them."""

    def __init__(self, text: Text) -> None:
        self.met: dict[tuple[str, str], set[Hashable]] = defaultdict(set)
        self.first: dict[tuple[str, int], Mention] = {}
        self.meeting: dict[tuple[str, int, str], set[int]] = defaultdict(set)
        for markable in text.markables:
            for name, mark in markable.items():
                self.first[name, mark.entity.id] = mark.entity.mentions[0]
            for (c, one), (d, other) in combinations(markable.items(), 2):
                self.meeting[c, one.entity.id, d].add(other.entity.id)

    def part_at(self, markable: Markable) -> bool:
        """To be asked in order. Two chains that differ are reported where they first do, not at every member."""
        parted = False
        for (c, one), (d, other) in combinations(markable.items(), 2):
            ours, theirs, met = (c, one.entity.id), (d, other.entity.id), self.met[c, d]
            parted |= (ours, theirs) not in met and (ours in met or theirs in met)
            met |= {ours, theirs, (ours, theirs)}
        return parted

    def targets_differ(self, markable: Markable) -> bool:
        """Whether two annotators both have links, and one of these leads to an entity that none of the other's do."""
        linked = [(name, {link.target for link in m.links}) for name, m in markable.items() if m.links]
        for (c, ours), (d, theirs) in combinations(linked, 2):
            reached = [self.meeting[c, target, d] & theirs for target in ours]
            if not all(reached) or set().union(*reached) != theirs:
                return True
        return False

    def targets(self, name: str, mark: Mark) -> str:
        return ", ".join(_cited(self.first[name, link.target]) for link in mark.links)
