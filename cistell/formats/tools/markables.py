"""From markables and the relations between them to entities and typed links, and back."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from cistell.document import Document, Entity, Link, Mention, Span
from cistell.formats.catalogue import LeftOut
from cistell.formats.chains import MAX_DEPTH
from cistell.formats.conllu.entity import KINDS
from cistell.formats.partition import Partition
from cistell.formats.source import Source
from cistell.formats.tools.relations import IDENTITY


@dataclass(slots=True)
class Markable:
    """A mention as a tool sees it. The attributes `etype` and `kind` are its entity's type and its kind."""

    line: int
    parts: Sequence[Span] = ()  # of characters; or else
    words: Sequence[Span] = ()
    attributes: dict[str, str] = field(default_factory=dict)
    chain: str | None = None  # the name of its entity, in the tools that name them
    head: Span | None = None
    head_word: int | None = None


class Relation(NamedTuple):
    type: str
    subtype: str | None
    anaphor: str
    antecedent: str
    line: int = 0


class Annotation:
    """What a reader has found in one document. Only identity, and a shared chain name, make chains."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.markables: dict[str, Markable] = {}
        self.relations: list[Relation] = []

    def add(self, id: str | None, markable: Markable) -> str:
        id = id or f" {len(self.markables)}"
        if id in self.markables:
            problem = f"the id {id!r} was used on line {self.markables[id].line}. Give each markable its own."
            raise self.source.error(markable.line, problem)
        self.markables[id] = markable
        return id

    def relate(
        self, kind: tuple[str, str | None], anaphor: str, antecedents: Sequence[str], line: int
    ) -> None:
        """Identity with several antecedents at once makes them the members of a group."""
        type = "split" if kind[0] == IDENTITY and len(antecedents) > 1 else kind[0]
        self.relations += [Relation(type, kind[1], anaphor, each, line) for each in antecedents]

    def onto(self, document: Document) -> Document:
        """The document, which has the text and any tokens, with the entities and links."""
        for relation in self.relations:
            for id in (relation.anaphor, relation.antecedent):
                if id not in self.markables:
                    problem = f"there is no markable {id!r} in this document. Correct the link, or remove it."
                    raise self.source.error(relation.line, problem)
        mentions = self._mentions(document)
        root = self._roots()
        chains: dict[Hashable, dict[object, list[str]]] = {}
        for id in sorted(mentions, key=lambda id: mentions[id].order()):
            # A span that is marked twice for one entity is one mention.
            chains.setdefault(root[id], {}).setdefault((mentions[id].parts, mentions[id].words), []).append(
                id
            )
        places = {
            id: (number, position)
            for number, chain in enumerate(chains.values())
            for position, ids in enumerate(chain.values())
            for id in ids
        }
        entities = [self._entity(n, [*chain.values()], mentions) for n, chain in enumerate(chains.values())]
        links = {
            Link(type, places[anaphor][0], places[antecedent][0], places[anaphor][1], subtype): None
            for type, subtype, anaphor, antecedent, _ in self.relations
            if type != IDENTITY
        }
        ordered = sorted(links, key=lambda link: (link.source, link.mention, link.type))
        return replace(document, entities=entities, links=ordered, source=self.source.name)

    def _roots(self) -> dict[str, Hashable]:
        chains = Partition()
        named = [(id, (markable.chain,)) for id, markable in self.markables.items() if markable.chain]
        for one, other in (*named, *(r[2:4] for r in self.relations if r.type == IDENTITY)):
            chains.join(one, other)
        return {id: chains.find(id) for id in self.markables}

    def _mentions(self, document: Document) -> dict[str, Mention]:
        text, mentions, covered = document.text, {}, 0
        for id, markable in self.markables.items():
            if markable.words:
                mention = document.mention(markable.words, markable.head_word)
            else:
                for start, end in (*markable.parts, markable.head or (0, 0)):
                    if not 0 <= start <= end <= len(text):
                        problem = f"{start}–{end} is not a span of a text of {len(text):,} characters."
                        raise self.source.error(markable.line, f"{problem} Check that this is its text.")
                parts = _tidy(text, markable.parts)
                mention = Mention(
                    parts, " ".join([text[start:end] for start, end in parts]), (), markable.head
                )
            mentions[id] = mention
            if (covered := covered + len(mention.text)) > MAX_DEPTH * len(text):
                raise self.source.error(
                    markable.line, f"mentions overlap more than {MAX_DEPTH} deep. Check their spans."
                )
        return mentions

    def _entity(self, number: int, chain: list[list[str]], mentions: dict[str, Mention]) -> Entity:
        said = [{k: v for id in ids for k, v in self.markables[id].attributes.items()} for ids in chain]
        types = Counter(filter(None, (attributes.get("etype") for attributes in said)))
        type = types.most_common(1)[0][0] if types else None
        members = []
        for ids, attributes in zip(chain, said, strict=True):
            mention = mentions[ids[0]]
            kind = attributes.pop("kind") if attributes.get("kind") in KINDS else None
            if attributes.get("etype") in (type, ""):
                attributes.pop("etype", None)
            members.append(mention._replace(kind=kind, attributes=tuple(attributes.items())))
        label = next(filter(None, (self.markables[id].chain for ids in chain for id in ids)), None)
        return Entity(number, tuple(members), type=type, label=label)


def _tidy(text: str, parts: Iterable[Span]) -> tuple[Span, ...]:
    """Without the spaces that a mouse picks up, and in one piece where only space divides them."""
    tidy: list[Span] = []
    ordered = sorted(parts)
    for start, end in ordered:
        piece = text[start:end]
        start, end = end - len(piece.lstrip()), start + len(piece.rstrip())
        if start >= end:
            continue
        if tidy and not text[tidy[-1][1] : start].strip():
            tidy[-1] = tidy[-1][0], max(end, tidy[-1][1])
        else:
            tidy.append((start, end))
    return tuple(tidy) or ((ordered[0][0], ordered[0][0]),)


class Marked(NamedTuple):
    """A mention on its way into a file, where it has a number."""

    mention: Mention
    entity: Entity
    position: int  # in its entity

    @property
    def attributes(self) -> dict[str, str]:
        """As a `Markable` has them."""
        known = {"etype": self.entity.type, "kind": self.mention.kind}
        return {key: value for key, value in known.items() if value} | dict(self.mention.attributes)


def in_order(document: Document, left_out: LeftOut, *, heads: bool = False) -> list[Marked]:
    """The mentions, earlier and then longer first. Without `heads`, the format has no place for those."""
    marked = [Marked(m, entity, i) for entity in document.entities for i, m in enumerate(entity.mentions)]
    if not heads and any(each.mention.head and each.mention.head[0] != each.mention.start for each in marked):
        left_out["heads of mentions"] += sum(each.mention.head is not None for each in marked)
    return sorted(marked, key=lambda each: (each.mention.start, -each.mention.end))


def continuous(document: Document, left_out: LeftOut, *, heads: bool = False) -> list[Marked]:
    """As `in_order`, with each discontinuous mention cut down to the part that holds its head."""
    marked = in_order(document, left_out, heads=heads)
    for i, each in enumerate(marked):
        if len(parts := each.mention.parts) > 1:
            left_out["all but the head's part of discontinuous mentions"] += 1
            head = each.mention.head or parts[0]
            start, end = next((part for part in parts if part[0] <= head[0] < part[1]), parts[0])
            cut = each.mention._replace(parts=((start, end),), text=document.text[start:end])
            marked[i] = each._replace(mention=cut)
    return sorted(marked, key=lambda each: (each.mention.start, -each.mention.end))


class Arrow(NamedTuple):
    """A relation between two positions in a list of `Marked`."""

    anaphor: int
    antecedent: int
    type: str
    subtype: str | None = None


def arrows(document: Document, marked: Sequence[Marked], left_out: LeftOut) -> Iterator[Arrow]:
    """Each mention points to the one before it in its chain, and each link to its target's nearest mention."""
    members: dict[int, list[int]] = {}
    for i, each in enumerate(marked):
        chain = members.setdefault(each.entity.id, [])
        if chain:
            yield Arrow(i, chain[-1], IDENTITY)
        chain.append(i)
    numbers = {(each.entity.id, each.position): i for i, each in enumerate(marked)}
    for link in document.links:
        anaphor, targets = numbers.get((link.source, link.mention)), members.get(link.target)
        if anaphor is None or not targets:
            left_out[f"{link.type} links"] += 1
        else:
            yield Arrow(anaphor, targets[max(bisect_left(targets, anaphor) - 1, 0)], link.type, link.subtype)
    at = {(each.mention.start, each.mention.end): i for i, each in enumerate(marked)}
    for type, source, target in document.relations:
        if source[:2] in at and target[:2] in at:
            yield Arrow(at[source[:2]], at[target[:2]], type)
