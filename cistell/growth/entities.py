"""Grown baskets as the entities of a result."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cistell.attributes import Attribute, EntityType, Gender, Kind, Number, WordClass
from cistell.baskets import Baskets, Tie
from cistell.config import Config
from cistell.document import Document, End, Entity, GrownEntity, Link, Mention, Relation, Span, in_messages
from cistell.empty_nodes import with_empty_nodes
from cistell.growth.strategy import Links
from cistell.memory import Floats
from cistell.result import Result
from cistell.words import Words

_NAMED_AFTER = 20


def result(baskets: Baskets, links: Links, confidence: Floats | None, config: Config) -> Result:
    """The baskets' document, with these entities in place of any that it had."""
    entity = links.entities()
    shown = np.bincount(entity, minlength=len(entity))[entity] > 1
    if config.singletons:
        shown |= True if baskets.doubtful is None else ~baskets.doubtful
    groups = _groups(links, entity.tolist())
    for row, parts in groups.items():
        shown[[row, *parts]] = True
    grown: dict[int, list[int]] = {}
    rows = np.flatnonzero(shown)
    for row, first in zip(rows.tolist(), entity[rows].tolist(), strict=True):
        grown.setdefault(first, []).append(row)
    sure = [None] * len(entity) if confidence is None else confidence.round(4).tolist()
    held = _Holdings(baskets)
    entities: list[GrownEntity] = []
    for members in grown.values():
        # The first mention was brought in by no link; the one that reached it speaks for it.
        opening = sure[members[1]] if len(members) > 1 else None
        mentions = [
            baskets.mention(members[0], opening),
            *[baskets.mention(row, sure[row]) for row in members[1:]],
        ]
        entities.append(held.entity(len(entities), members, mentions))
    ids = {first: number for number, first in enumerate(grown)}
    split = [
        Link("split", ids[entity[row]], ids[part], grown[entity[row]].index(row))
        for row, parts in groups.items()
        for part in parts
    ]
    return finished(baskets.words, entities, sorted(split) or (), links.typed)


def _groups(links: Links, entity: list[int]) -> dict[int, list[int]]:
    """For one mention of each plural entity, the first baskets of its members. A hint may have merged some."""
    groups: dict[int, tuple[int, list[int]]] = {}
    for row, members in sorted(links.members.items()):
        parts = sorted({entity[member] for member in members})
        if len(parts) > 1 and entity[row] not in parts:
            groups.setdefault(entity[row], (row, parts))
    return dict(groups.values())


def finished(
    words: Words, entities: Sequence[Entity], links: Sequence[Link] = (), typed: Sequence[Tie] = ()
) -> Result:
    """The result, in which zeros have their empty nodes and a language other than the default is noted."""
    document = replace(words.document, entities=in_messages(entities, words.document.messages), links=links)
    document = replace(document, relations=_relations(document, typed))
    if words.language.code != Config.language:
        document = replace(document, meta={**document.meta, "language": words.language.code})
    return Result.of(with_empty_nodes(document) if words.language.traits.agreement else document)


def _relations(document: Document, typed: Sequence[Tie]) -> list[Relation]:
    owners = {m.words: entity.id for entity in document.entities for m in entity.mentions} if typed else {}

    def end(words: Span) -> End:
        phrase = document.mention([words])
        return End(phrase.start, phrase.end, phrase.text, owners.get(phrase.words))

    return [Relation(tie.rule, end(tie.source), end(tie.target)) for tie in typed]


class _Holdings:
    """The columns that describe an entity, as lists: they are read one value at a time."""

    def __init__(self, b: Baskets) -> None:
        self.wordnet = b.words.language.wordnet
        self.has_zeros, self.tokens = b.node is not None, b.words.tokens
        self.kind, self.type = b.kind.tolist(), b.entity_type.tolist()
        self.gender, self.number, self.sense = b.gender.tolist(), b.number.tolist(), b.senses[:, 0].tolist()
        self.name_length = (b.name_words >= 0).sum(axis=1).tolist()
        self.forms, self.lemma, self.head = b.words.tokens.forms, b.words.lemma.tolist(), b.head.tolist()
        self.modifiers = np.sort(b.modifiers, axis=1).tolist()
        genitive = (b.words.word_class[b.stop - 1] == WordClass.GENITIVE) & (b.stop - 1 > b.head)
        self.end = [b.words.tokens.ends[last] for last in (b.stop - 1 - genitive).tolist()]

    def entity(self, number: int, members: list[int], mentions: list[Mention]) -> GrownEntity:
        kind = self.kind
        pronouns = [row for row in members if kind[row] >= Kind.PRONOUN]
        nouns = [row for row in members if kind[row] < Kind.PRONOUN]
        sense = next(
            (self.sense[row] for row in nouns if kind[row] == Kind.NOMINAL and self.sense[row] >= 0), -1
        )
        entity = GrownEntity(
            number,
            # A zero is read at its verb, but stands before the verb's clitics.
            tuple(sorted(mentions, key=Mention.order) if self.has_zeros else mentions),
            self._name(members, mentions),
            _commonest(EntityType, self.type, nouns, pronouns),
            _commonest(Gender, self.gender, pronouns, nouns),
            _commonest(Number, self.number, nouns, pronouns),
            self.wordnet.hypernyms(sense),
        )
        entity.heads = self._distinct([self.head[row] for row in nouns])
        entity.modifiers = self._distinct([at for row in nouns for at in self.modifiers[row] if at >= 0])
        senses = dict.fromkeys([self.sense[row] for row in nouns if kind[row] == Kind.NOMINAL])
        entity.synonyms = tuple(dict.fromkeys([word for s in senses for word in self.wordnet.synonyms(s)]))
        return entity

    def _distinct(self, positions: list[int]) -> tuple[str, ...]:
        """The words at these positions, each lemma once."""
        seen: dict[int, str] = {}
        for at in positions:
            seen.setdefault(self.lemma[at], self.forms[at])
        return tuple(seen.values())

    def _name(self, members: list[int], mentions: list[Mention]) -> str | None:
        """The fullest name with the fewest other words; failing that, the first noun phrase."""
        rows = list(zip(members, mentions, strict=True))
        names = [(row, mention) for row, mention in rows if self.kind[row] == Kind.NAME][:_NAMED_AFTER]
        if names:
            row, mention = min(names, key=lambda name: (-self.name_length[name[0]], len(name[1].text)))
        else:
            row, mention = min(rows, key=lambda pair: self.kind[pair[0]])
            if mention.is_zero:
                return None
        cut = max(mention.end - self.end[row], 0)
        name, first = mention.text[: len(mention.text) - cut], mention.words[0][0]
        if first and self.tokens.starts[first] == self.tokens.starts[first - 1] < self.tokens.ends[first - 1]:
            # Of `del`, only `el` belongs to the name.
            name = self.forms[first] + name[self.tokens.ends[first] - mention.start :]
        return " ".join(name.split())


def _commonest(attribute: type[Attribute], values: list[int], *witnesses: list[int]) -> str | None:
    """The commonest known value among the first group of members that has any."""
    for rows in witnesses:
        known = [values[row] for row in rows if values[row]]
        if known:
            return attribute(known[0] if len(known) < 3 else Counter(known).most_common(1)[0][0]).label
    return None
