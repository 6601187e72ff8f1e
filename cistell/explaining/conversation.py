"""The reason for a link, or for its absence, where a conversation's headers and labels have decided."""

from cistell.dialogue.facts import Facts
from cistell.explaining.explanation import Explanation, Verdict
from cistell.explaining.reasons import Decisions
from cistell.words import Ints


def by_conversation(decisions: Decisions, rows: list[int]) -> Explanation | None:
    """For one mention, or two in order. None if growth alone tells the story."""
    facts = decisions.resolver.facts(decisions.baskets)
    if facts is None:
        return None
    links, _ = decisions.resolver.settled(decisions.evidence)
    entity, later = links.entities(), rows[-1]
    joined = int(links.antecedent[later])
    if len(rows) == 2:
        earlier = rows[0]
    elif joined >= 0:
        earlier = joined
    elif (earlier := int(decisions.links.antecedent[later])) < 0:
        return None
    together = entity[earlier] == entity[later]
    stated = earlier in facts.person and later in facts.person
    unaided = decisions.entity[earlier] == decisions.entity[later]
    if not stated and together == unaided and (len(rows) == 2 or joined == decisions.links.antecedent[later]):
        return None
    told = [_told(decisions, facts, entity, row) for row in (earlier, later)]
    reason = (
        ", and ".join(filter(None, told)) or "the speakers of this conversation moved a mention between them"
    )
    verdict = Verdict.SAME_PARTY if together else Verdict.OTHER_PARTY
    first, second = decisions.basket(earlier), decisions.basket(later)
    return Explanation(verdict, f"{reason}.", decisions.growth.strategy, first=first, second=second)


def _told(decisions: Decisions, facts: Facts, entity: Ints, row: int) -> str | None:
    """What is known of a mention, or else of the nearest one in its entity."""
    if row in facts.reasons:
        return f"{decisions.basket(row)} {facts.reasons[row]}"
    known = [other for other in facts.reasons if entity[other] == entity[row]]
    if not known:
        return None
    nearest = min(known, key=lambda other: (other not in facts.person, abs(other - row)))
    return f"{decisions.basket(row)} goes with {decisions.basket(nearest)}, which {facts.reasons[nearest]}"
