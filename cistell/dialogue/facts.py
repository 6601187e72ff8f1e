"""What a scene settles about a document's baskets, as hints for growth."""

import numpy as np

from cistell.arrays import among
from cistell.attributes import Gender, Kind, Number
from cistell.baskets import Baskets
from cistell.dialogue.scene import Hearer, Scene, scene_of
from cistell.formats.mail.habits import pattern
from cistell.formats.mail.people import own_words
from cistell.growth.hints import Hints

_LONGEST_NAME = 6  # tokens
_LONGEST_ASIDE = 200  # characters
_HEARERS = {"header": "the addressee", "name": "the one called by name", "reply": "the other party"}


class Facts:
    """For the baskets that are someone in the conversation, or cannot be: who, and why."""

    def __init__(self, baskets: Baskets, scene: Scene) -> None:
        self._baskets, self._scene = baskets, scene
        self._starts, self._ends = np.array(baskets.words.tokens.starts), np.array(baskets.words.tokens.ends)
        self.person: dict[int, int] = {}
        self.not_person: dict[int, list[int]] = {}
        self.reasons: dict[int, str] = {}
        self._names()
        self._pronouns()

    def hints(self) -> Hints:
        groups: dict[int, list[int]] = {}
        for row, person in sorted(self.person.items()):
            groups.setdefault(person, []).append(row)
        known = [rows[0] for person, rows in groups.items() if not self._scene.is_anonymous(person)]
        pairs = [
            [groups[p][0], row] for row, people in self.not_person.items() for p in people if p in groups
        ]
        return Hints(list(groups.values()), [known, *pairs])

    def _who(self, person: int) -> str:
        unnamed = "whose name is not known" if self._scene.is_anonymous(person) else "several people"
        return self._scene.name(person) or unnamed

    def _place(self, at: int) -> str:
        return f"{self._scene.messages[at].noun} {at + 1}"

    def _names(self) -> None:
        b, scene = self._baskets, self._scene
        # The speakers of a corpus may be letters or numbers, and a recipient may be `Support`.
        names = ((own_words(party.name or ""), person) for person, party in enumerate(scene.cast.people))
        full = {words: person for words, person in names if len(words) > (scene.messages[0].kind != "turn")}
        spans = zip(self._starts[b.first].tolist(), self._ends[b.stop - 1].tolist(), strict=True)
        may_name = (b.is_name & ~b.coordinated & (b.stop - b.first <= _LONGEST_NAME)).tolist()
        for row, (start, end) in enumerate(spans):
            if (start, end) in scene.named and b.kind[row] != Kind.ZERO:
                person, part, at = scene.named[start, end]
                self._state(row, person, f"is {self._who(person)}, in the {part} of {self._place(at)}")
            elif may_name[row]:
                words = own_words(scene.text[start:end].replace("’", "'").removesuffix("'s"))
                if words in full:
                    self._state(row, full[words], f"is the name of {self._who(full[words])}, who takes part")

    def _state(self, row: int, person: int, reason: str) -> None:
        self.person[row], self.reasons[row] = person, reason

    def _pronouns(self) -> None:
        b, scene = self._baskets, self._scene
        number = np.where(b.kind == Kind.ZERO, b.number, b.words.listed("number", b.head))
        gendered = among(b.gender, (Gender.MASCULINE, Gender.FEMININE)) & (b.stop - b.first == 1)
        single = b.is_pronoun & ~b.coordinated & (number != Number.PLURAL) & (b.quotation == 0)
        for row in np.flatnonzero(single & ((b.person < 3) | gendered)).tolist():
            offset, singular = int(self._starts[b.head[row]]), number[row] == Number.SINGULAR
            if (at := scene.message_at(offset)) is None:
                continue
            sender, hearer, place = scene.senders[at], scene.hearer_at(at, offset), self._place(at)
            if b.person[row] == 1 and singular:
                role = "speaker" if scene.messages[at].kind == "turn" else "sender"
                self._state(row, sender, f"is the {role} of {place}, {self._who(sender)}")
            elif b.person[row] == 2 and not self._is_in(offset, r"(?<!\w )<<impersonal>>(?= ?[,.?!—–-])"):
                if hearer.person is not None and self._fits(hearer, offset, singular=singular):
                    how = _HEARERS.get(hearer.source, "the likeliest hearer")
                    self._state(row, hearer.person, f"is {how} in {place}, {self._who(hearer.person)}")
                else:
                    self.not_person[row] = [sender]
                    self.reasons[row] = f"is a second person in {place}, and so not who says it"
            elif b.person[row] == 3 and not self._in_brackets(offset):
                sure = [] if hearer.person is None or hearer.source == "guess" else [hearer.person]
                self.not_person[row] = [person for person in {sender, *sure} if not scene.is_group(person)]
                self.reasons[row] = (
                    f"is a third person in {place}, and so neither who says it nor who is told"
                )

    def _fits(self, hearer: Hearer, offset: int, *, singular: bool) -> bool:
        """`tu` is no group, and `you both` is no single person."""
        if hearer.person is not None and self._scene.is_group(hearer.person):
            return not singular
        return not self._is_in(offset, "<<plural>>")

    def _is_in(self, offset: int, phrase: str) -> bool:
        near = pattern(phrase).finditer(self._scene.text, max(offset - 15, 0), offset + 25)
        return any(found.start() <= offset < found.end() for found in near)

    def _in_brackets(self, offset: int) -> bool:
        """As a stage direction is."""
        before = self._scene.text[max(offset - _LONGEST_ASIDE, 0) : offset]
        return max(before.rfind("("), before.rfind("[")) > max(before.rfind(")"), before.rfind("]"))


def facts_of(baskets: Baskets) -> Facts | None:
    scene = baskets.derived(scene_of)
    return Facts(baskets, scene) if scene else None
