"""Which names a pronoun may take, and how sure each is.

A mention's confidence speaks of one link. A name is right only if every link between it and the pronoun is.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from cistell.document import Entity, Mention
from cistell.languages.wording import Name, Wording

_NAMED_AFTER = 20  # mentions; the name of a novel's hero is among his first


class Offer(NamedTuple):
    """The names that a pronoun may take, the best first."""

    pronoun: Mention
    entity: Entity
    names: list[Name]
    confidence: float


def offers(entity: Entity, wording: Wording) -> Iterator[Offer]:
    """For each pronoun: the entity's name, and then the nearest noun phrase, in case the name does not fit."""
    mentions = sorted(entity.mentions, key=Mention.order)
    pronouns = [wording.is_pronoun(mention) for mention in mentions]
    if not any(pronouns):
        return
    names = [
        None if pronoun else wording.name(m, entity) for m, pronoun in zip(mentions, pronouns, strict=True)
    ]
    nouns = [i for i, name in enumerate(names) if name]
    given = _given(entity, mentions, wording)
    if not (nouns or given):
        return
    links = [1.0 if mention.confidence is None else mention.confidence for mention in mentions]
    named = [name for name in names if name]
    best = given or _best(named)
    reach = dict.fromkeys(nouns, 1.0) if given else _reach(best, named, nouns, links)
    for i, (noun, sure) in enumerate(_nearest(nouns or [0], links)):
        if pronouns[i]:
            nearest = names[noun]
            fallback = [nearest] if nearest and nearest is not best and not given else []
            yield Offer(mentions[i], entity, [best, *fallback], sure * reach.get(noun, 1.0))


def _given(entity: Entity, mentions: Sequence[Mention], wording: Wording) -> Name | None:
    """The entity's name, if it was not taken from a mention."""
    if not entity.name or any(_opens(mention, entity.name) for mention in mentions):
        return None
    return wording.given_name(entity.name, entity)


def _opens(mention: Mention, name: str) -> bool:
    return " ".join(mention.text.split()).startswith(" ".join(name.split()))


def _best(names: Sequence[Name]) -> Name:
    """A proper name before a description; of those, the fullest, and then the first."""
    proper = list(islice((name for name in names if name.proper), _NAMED_AFTER))
    if proper:
        return max(proper, key=lambda name: sum(form[:1].isupper() for _, form in name.words))
    return next((name for name in names if not name.pronouns), names[0])


def _reach(
    best: Name, names: Sequence[Name], nouns: Sequence[int], links: Sequence[float]
) -> dict[int, float]:
    """For each noun phrase, the chance that it names what the best name does."""
    spelling = [form for _, form in best.words]
    same = [[form for _, form in name.words] == spelling for name in names]
    first = same.index(True)
    reach = [1.0] * len(names)
    for k in range(first - 1, -1, -1):
        reach[k] = reach[k + 1] * links[nouns[k + 1]]
    words = {form.lower() for form in spelling}
    joined = links[nouns[first]] if first else 1.0  # the name's own link to what came before
    for k in range(first + 1, len(names)):
        if not same[k]:  # a shared head was linked to the name itself, not by way of the noun before
            reach[k] = links[nouns[k]] * (joined if names[k].head in words else reach[k - 1])
    return dict(zip(nouns, reach, strict=True))


def _nearest(nouns: Sequence[int], links: Sequence[float]) -> list[tuple[int, float]]:
    """For each mention, the last noun phrase (or else the first), and the weakest link between.

    Their product would be too low: the noun votes on each pronoun too, so the links are not independent.
    """
    nearest = [(nouns[0], 1.0)] * len(links)
    for i in range(nouns[0] - 1, -1, -1):
        nearest[i] = nouns[0], min(nearest[i + 1][1], links[i + 1])
    named = set(nouns)
    for i in range(nouns[0] + 1, len(links)):
        noun, sure = nearest[i - 1]
        nearest[i] = (i, 1.0) if i in named else (noun, min(sure, links[i]))
    return nearest
