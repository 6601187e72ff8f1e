"""Sortal anaphors, which name only the sort of their antecedent: `this metabolite`, `both compounds`."""

from cistell.attributes import Kind, Number, Role, WordClass
from cistell.links.conventions import NUMBER, SORT
from cistell.links.groups import counted, distinct, gather, preceding
from cistell.links.regrowth import Regrowth
from cistell.links.sketch import Phrase, Sketch
from cistell.links.sorts import CHEMICAL, SORTS, UNLISTED, sort_of

_SENTENCES = 3
_LONGEST = 4  # words


def point_sortals(s: Sketch, grown: Regrowth) -> None:
    entity = grown.entities()
    numbered = {span for tie in s.baskets.ties or () if tie.rule == NUMBER for span in tie[1:3]}

    def sort(phrase: Phrase) -> str | None:
        return CHEMICAL if phrase.span in numbered else sort_of(s, phrase)

    for anaphor in map(s.phrase, range(len(entity))):
        wanted = anaphor_sort(s, anaphor)
        if not wanted or anaphor.span in numbered:
            continue
        if grown.antecedent[anaphor.row] >= 0:
            continue
        for sentences in range(1, _SENTENCES + 1):
            terms = [
                p
                for p in preceding(s, anaphor, sentences)
                if p.kind < Kind.PRONOUN and p.role != Role.MODIFIER
            ]
            fitting = [p for p in terms if sort(p) == wanted]
            fitting = (
                [p for p in fitting if p.span in numbered]
                or fitting
                or [p for p in terms if sort(p) == UNLISTED]
            )
            if _point(s, grown, anaphor, fitting, entity):
                break


def anaphor_sort(s: Sketch, phrase: Phrase) -> str | None:
    """The sort that a phrase asks for, if it says no more than that."""
    first, head = phrase.first, phrase.head
    if phrase.stop != head + 1 or not first < head < first + _LONGEST:
        return None
    pointing = s.classes[first] == WordClass.DEMONSTRATIVE or counted(s, phrase)
    if not pointing and s.classes[first] != WordClass.DEFINITE_ARTICLE:
        return None
    if any(
        s.classes[at] == WordClass.OPEN and s.forms[at] not in s.lists["sortal modifiers"]
        for at in range(first + 1, head)
    ):
        return None
    return next((sort for sort in SORTS if s.lemma(head) in s.lists[f"{sort} nouns"]), None)


def _point(s: Sketch, grown: Regrowth, anaphor: Phrase, fitting: list[Phrase], entity: list[int]) -> bool:
    single = [p for p in fitting if p.number != Number.PLURAL and not p.coordinated]
    size = counted(s, anaphor)
    if s.entry(anaphor.head).number != Number.PLURAL and not size:
        # The topic of a sentence comes early in it.
        chosen = min(
            single, key=lambda p: (-s.sentence[p.first], p.role != Role.SUBJECT, p.row), default=None
        )
    else:
        members = distinct(single, entity)
        chosen = next((p for p in fitting if p not in single), None)
        if len(members) == size if size else len(members) > 1 and not chosen:
            gather(s, grown, anaphor, members, SORT)
            return True
    if chosen:
        grown.point(anaphor.row, chosen.row, SORT)
    return bool(chosen)
