"""English for rewriting. Its word lists are in `features/en/rewriting.txt`."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from functools import cached_property

from cistell.attributes import PERSONAL_PRONOUNS, Number, WordClass
from cistell.document import Document, Entity, Mention
from cistell.languages.en_rewriting.names import name_of
from cistell.languages.en_rewriting.syntax import agrees, her_is_possessive, in_full
from cistell.languages.en_rewriting.words import Word, after, before, between, english, past_adverbs
from cistell.languages.wording import Edit, Name

_PRONOUN = re.compile(r"([A-Za-z]{1,10})(?:['’](?i:s|ll|re|ve|d|m))*")
_CLITICS = ("'s", "'ll", "'re", "'ve", "'d")
_INSIDE_SENTENCE = re.compile(r"(?<=[\w,] )[^\W\d_]+")
_SIBILANTS = ("s", "x", "z", "ch", "sh", "ce", "se", "ge")


class English:
    """The `Wording` of one document."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.text = document.text
        self._pronouns: dict[int, frozenset[str]] = {}

    def _pronoun(self, mention: Mention) -> Word | None:
        if found := _PRONOUN.fullmatch(mention.text):
            word = between(self.text, mention.start, mention.start + len(found[1]))[0]
            if word.is_a(*PERSONAL_PRONOUNS) and not self._is_acronym(word):
                return word
        return None

    def _is_acronym(self, word: Word) -> bool:
        if len(word.form) == 1 or not word.form.isupper():
            return False
        around = (*before(self.text, word.start, 2), *after(self.text, word.end, 2))
        return word.lower in ("it", "us") and any(other.form.islower() for other in around)

    def is_pronoun(self, mention: Mention) -> bool:
        return mention.is_zero or mention.kind == "pronoun" or self._pronoun(mention) is not None

    def is_replaceable(self, mention: Mention, *, reflexives: bool, all_persons: bool) -> bool:
        word = self._pronoun(mention)
        if word is None or (word.is_a(WordClass.REFLEXIVE) and not reflexives):
            return False
        return all_persons or word.entry.person == 3

    def name(self, mention: Mention, entity: Entity) -> Name | None:
        if id(entity) not in self._pronouns:
            self._pronouns[id(entity)] = frozenset(m.text.lower() for m in entity.mentions)
        previous = before(self.text, mention.start, 2)
        name = name_of(self.text, mention, self._pronouns[id(entity)], self._inside)
        # "She is a judge" describes her, and would give "The judge is a judge".
        predicated = previous[0].among("copulas") and self._ending.get(previous[1].end) is entity
        return None if name is None or (predicated and not name.proper) else name

    def given_name(self, name: str, entity: Entity) -> Name | None:
        words = between(name, 0, len(name))
        if not words or (len(words) == 1 and not words[0].is_a(WordClass.OPEN)):
            return None
        plural = entity.number == Number.PLURAL.label or any(word.lower == "and" for word in words)
        return Name(entity.mentions[0], (((0, 0), name),), (), words[-1].lower, True, plural)

    def fit(
        self, pronoun: Mention, entity: Entity, name: Name, inner: Mapping[int, str], *, nested: bool
    ) -> Edit | None:
        word = self._pronoun(pronoun)
        if word is None:
            return None
        previous, following = before(self.text, word.start, 3), after(self.text, word.end, 24)
        if self._is_fixed(word, previous, following) or self._is_said_to_be(name, following):
            return None
        if not self._agrees(word, name, previous[0], following) or not self._same_voice(name, word):
            return None
        text, end = _joined(name, inner), word.end
        if self._is_possessive(word, entity, previous, following):
            text += self._genitive(text, name, word)
        elif following[0].lower in _CLITICS and following[0].start <= end + 1:
            if (verbs := in_full(following, must=text.endswith(_SIBILANTS))) is None:
                return None
            text, end = " ".join([text, *verbs]), following[len(verbs) - 1].end if verbs else end
        if text.endswith(".") and self.text.startswith(".", end):
            text = text[:-1]
        return Edit(word.start, end, text if nested else _cased(text, word, previous[0], following[0]))

    def _is_fixed(self, word: Word, previous: list[Word], following: list[Word]) -> bool:
        """Turns of phrase that only a pronoun fits: `he or she`, `on its own`, `them all`, `isn't it?`."""
        touching = self.text[max(word.start - 1, 0) : word.start] + self.text[word.end : word.end + 1]
        if any(c.isalnum() or c in "/_" for c in touching):
            return True
        for link, other in (previous[:2], following[:2]):
            if link.lower == "-" and link.end == other.start and link.start == word.end:
                return True
            if link.lower == "or" and other.is_a(*PERSONAL_PRONOUNS) and other.entry.person == 3:
                return True
        if following[0].lower in ("own", "entirety"):
            return previous[0].lower in ("on", "of", "in") and not following[1].is_content
        if word.lower in ("them", "us", "it") and following[0].lower in ("all", "both"):
            return not following[1].opens_phrase and not following[1].is_content
        if word.is_a(WordClass.REFLEXIVE):  # emphatic, as in "the mayor herself"
            return previous[0].lower == "by" or previous[0].end in self._ending
        return previous[0].is_auxiliary and previous[1].form == "," and following[0].is_mark

    def _is_said_to_be(self, name: Name, following: list[Word]) -> bool:
        """`It was Rosa` must not become `Rosa was Rosa`."""
        if not following[0].among("copulas") or not name.words:
            return False
        said = [word.lower for word in past_adverbs(following[1:])[: len(name.words) + 1]]
        return name.head in said and "'s" not in said and following[1].lower not in ("in", "with", "for")

    def _agrees(self, word: Word, name: Name, previous: Word, following: list[Word]) -> bool:
        if word.entry.number == Number.SINGULAR and name.plural:
            return False
        # These take the verbs of a plural, whatever they stand for.
        if word.lower in ("i", "we", "you", "they") and name.plural is False:
            return agrees(previous, following, may_be_object=word.lower == "you")
        return True

    def _same_voice(self, name: Name, word: Word) -> bool:
        """`my sister` is somebody else's sister in another speaker's mouth."""
        entries = [english().entry(form.lower()) for _, form in name.words if form != "US"]
        if not any(e.word_class in PERSONAL_PRONOUNS and e.person != 3 for e in entries):
            return True
        return self._voice(name.mention.start) == self._voice(word.start)

    def _voice(self, at: int) -> object:
        starts, voices = self._turns
        return voices[bisect_right(starts, at) - 1]

    @cached_property
    def _turns(self) -> tuple[list[int], list[object]]:
        """Where the voice changes: at quotation marks, at labelled turns and at the document's speakers."""
        tokens = self.document.tokens
        events: list[tuple[int, str, str | None]] = [
            (tokens.starts[s.first], "speaker", s.speaker)
            for s in self.document.sentences
            if tokens and s.stop > s.first
        ]
        marks = re.finditer(r'(["“”])|^([A-Z][\w .]{0,30}):|\n[^\S\n]*\n', self.text, re.MULTILINE)
        events += [(m.start(), "quote" if m[1] else "speaker" if m[2] else "paragraph", m[2]) for m in marks]
        starts, quoted, paragraph, speaker = [0], False, 0, None
        voices: list[object] = [(None, None)]
        for at, event, who in sorted(events, key=lambda event: event[0]):
            if event == "speaker":
                speaker = who
            else:
                quoted, paragraph = event == "quote" and not quoted, paragraph + (event == "paragraph")
            starts.append(at)
            voices.append((speaker, paragraph if quoted else None))
        return starts, voices

    def _is_possessive(self, word: Word, entity: Entity, previous: list[Word], following: list[Word]) -> bool:
        if word.lower != "her":
            return word.is_a(WordClass.POSSESSIVE)
        if (
            self._longest[word.start] > word.end
            and not following[0].is_a(WordClass.COORDINATOR)
            and following[0].form != ","
        ):
            return True
        subject = next((w for w in previous[1:] if not (w.is_auxiliary or w.is_adverb)), None)
        own_verb = (
            previous[0].verb is not None and subject is not None and self._ending.get(subject.end) is entity
        )
        return her_is_possessive(previous[0], following[:8], is_subject_too=own_verb)

    def _genitive(self, text: str, name: Name, word: Word) -> str:
        if text.endswith(("'s", "’s")):
            return ""
        last = between(text, len(text) - 40, len(text))[-1]
        if last.is_capitalised:
            one_name = name.plural is not False and " and " not in text
            plural = one_name and (word.is_plural or text.lower().startswith("the "))
        else:
            plural = last.is_plural
        return self._apostrophe + ("" if plural and text.endswith("s") else "s")

    @cached_property
    def _apostrophe(self) -> str:
        curly, straight = (len(re.findall(rf"\w{mark}\w", self.text)) for mark in "’'")
        return "’" if curly > straight or (not straight and "“" in self.text) else "'"

    @cached_property
    def _inside(self) -> frozenset[str]:
        return frozenset(found[0] for found in _INSIDE_SENTENCE.finditer(self.text))

    @cached_property
    def _ending(self) -> dict[int, Entity]:
        """The entity of the longest mention that ends at each offset."""
        pairs = [(m.start, m.end, entity) for entity in self.document.entities for m in entity.mentions]
        return {end: entity for _, end, entity in sorted(pairs, key=lambda pair: -pair[0])}

    @cached_property
    def _longest(self) -> dict[int, int]:
        return dict(sorted((m.start, m.end) for entity in self.document.entities for m in entity.mentions))


def _joined(name: Name, inner: Mapping[int, str]) -> str:
    """On one line, with a space wherever the text has a gap."""
    pieces: list[str] = []
    done = name.words[0][0][0]
    for (start, end), form in name.words:
        text = inner.get(start, form)
        pieces += [" " * (start > done), text]
        done = end
    return "".join(pieces)


def _cased(text: str, pronoun: Word, previous: Word, following: Word) -> str:
    if pronoun.form.isupper() and len(pronoun.form) > 1 and (previous.form + following.form).isupper():
        return text.upper()
    opens = pronoun.is_capitalised and (pronoun.form != "I" or previous.is_a(WordClass.STOP, WordClass.QUOTE))
    first = text.partition(" ")[0]
    return text[0].upper() + text[1:] if opens and first[1:] == first[1:].lower() else text
