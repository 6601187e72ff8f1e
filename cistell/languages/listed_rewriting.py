"""Rewriting by a language's `rewriting.txt` alone: a name goes only where no other word has to move or inflect.

So clitics and most possessives stay. A section that a language leaves out never applies.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from itertools import islice

from cistell.attributes import Number, WordClass
from cistell.document import Document, Entity, Mention, Span
from cistell.languages import Language, load_language, normalise
from cistell.languages.lists import read_lists
from cistell.languages.wording import Edit, Name

_LONGEST_NAME = 8  # words
_CONTEXT = 80  # characters
_OPENING = re.compile(r"(?:\A|[.!?…][\"”»']?\s|\n|:\s?[«“„\"])[\s«“„\"'—–(-]*\Z")
_ENDING = re.compile(r"[.!?…\n]")
_VOWEL = re.compile("[aeiouàâéèêîïôœ]", re.IGNORECASE)


@cache
def _lists(language: Language) -> Mapping[str, Mapping[str, str]]:
    """By section, each `word` or `word=other` with its other word."""
    sections = read_lists(language.folder / "rewriting.txt").items()
    return defaultdict(dict, {name: dict(w.partition("=")[::2] for w in words) for name, words in sections})


class Listed:
    def __init__(self, code: str, document: Document) -> None:
        self.language, self.text = load_language(code), document.text
        self.lists = _lists(self.language)

    def _words(self, start: int, end: int) -> list[tuple[Span, str]]:
        start = max(start, 0)
        spans = ((start + a, start + b) for a, b in self.language.tokenize(self.text[start:end]))
        return [((a, b), self.text[a:b]) for a, b in spans]

    def is_pronoun(self, mention: Mention) -> bool:
        if mention.kind:
            return mention.kind in ("pronoun", "zero")
        return mention.is_zero or bool(self.language.entry(_plain(mention.text)).person)

    def is_replaceable(self, mention: Mention, *, reflexives: bool, all_persons: bool) -> bool:
        sections = ("subjects", "after a preposition", "possessives")
        return mention.is_zero or any(_plain(mention.text) in self.lists[name] for name in sections)

    def name(self, mention: Mention, entity: Entity) -> Name | None:
        words = self._words(mention.start, min(mention.end, mention.start + 2 * _CONTEXT))
        if len(mention.parts) > 1 or not words or self.text[mention.start - 1 : mention.start].isalpha():
            return None
        article = _plain(words[0][1])
        if article in self.lists["indefinite"]:
            article = self.lists["indefinite"][article]
            if self.lists["elided"] and re.match("[aeiouhéèàíóú]", "".join(w for _, w in words[1:2]).lower()):
                return None  # whether the article is elided depends on the word
        opening = [(words[0][0], article)] * (article in self.lists["articles"])
        core = self._core(words[len(opening) :], described=bool(opening))
        if not core or len(core) > _LONGEST_NAME or self._is_genitive(mention, core):
            return None
        proper = core[0][1][0].isupper() and mention.kind != "nominal"
        if not (opening or proper):
            return None
        joined = any(word.lower() in self.lists["and"] for _, word in core)
        if not joined and any(
            word.lower() in self.lists["and"] for _, word in words[len(opening + core) :][:1]
        ):
            return None
        number = self.lists["articles"][article] if opening else "singular"
        plural = joined or {"singular": False, "plural": True}.get(number)
        return Name(mention, tuple(opening + core), (), core[0][1].lower(), proper, plural)

    def _core(self, words: list[tuple[Span, str]], *, described: bool) -> list[tuple[Span, str]]:
        """A run of capitalised words with their particles, or of the content words after an article."""
        size = 0
        for at, (_, word) in enumerate(words):
            entry = self.language.entry(_plain(word))
            content = entry.word_class in (WordClass.OPEN, WordClass.TITLE) and word[0].isalpha()
            if content and (word[0].isupper() or (described and size == at)):
                size = at + 1
            elif not size or not any(word in self.lists[name] for name in ("particles", "and")):
                break
        return words[:size]

    def _is_genitive(self, mention: Mention, core: list[tuple[Span, str]]) -> bool:
        """`Annas` in `Annas Buch`."""
        following = self.text[mention.end : mention.end + 2]
        return bool(self.lists["possessives"]) and core[-1][1][-1] == "s" and following.strip()[-1:].isalpha()

    def given_name(self, name: str, entity: Entity) -> Name | None:
        return Name(entity.mentions[0], (((0, 0), name),), (), name.lower(), True, None)

    def fit(
        self, pronoun: Mention, entity: Entity, name: Name, inner: Mapping[int, str], *, nested: bool
    ) -> Edit | None:
        before = [w for w in self._words(pronoun.start - _CONTEXT, pronoun.end) if w[0][1] <= pronoun.start][
            -1:
        ]
        after = self._words(pronoun.end, pronoun.end + _CONTEXT)
        previous, following = (_plain(each[0][1]) if each else "." for each in (before, after))
        spelt = " ".join(word for _, word in name.words).replace("' ", "'").replace("’ ", "’")
        if opens := bool(_OPENING.search(self.text[max(pronoun.start - _CONTEXT, 0) : pronoun.start])):
            spelt = spelt[0].upper() + spelt[1:]
        if pronoun.is_zero:
            fits = (opens or previous in self.lists["before a subject"]) and self._takes_subject(after, name)
            return Edit(*after[0][0], f"{spelt} {after[0][1].lower()}") if fits else None
        if (pronoun.text[0].isupper() and not opens) or self._is_bound(pronoun, entity, following):
            return None
        article = name.words[0][1] if name.words[0][1] in self.lists["articles"] else ""
        form = _plain(pronoun.text)
        if form in self.lists["possessives"] and after and after[0][1][0].isupper():
            genitive = "'" if spelt[-1] in "sßxz" else "s"
            return None if article or name.plural else Edit(pronoun.start, pronoun.end, spelt + genitive)
        if not self._may_stand(form, article, name, previous, following):
            return None
        if previous in self.lists["elided"] and (previous == "s'" or not _VOWEL.match(spelt)):
            whole = before[0][1][0] + self.lists["elided"][previous][1:]
            return Edit(before[0][0][0], pronoun.end, f"{whole} {spelt}")
        return Edit(pronoun.start, pronoun.end, spelt)

    def _takes_subject(self, after: list[tuple[Span, str]], name: Name) -> bool:
        """The verb agrees with the name, and is in no question, where a subject would follow it."""
        agreement = self.language.traits.agreement
        ending = after and _ENDING.search(self.text, after[0][0][0], after[0][0][0] + 5 * _CONTEXT)
        if not agreement or not after or (ending and ending[0] == "?") or not after[0][1][0].isalpha():
            return False
        finite = (agreement(_plain(word), self.language) for _, word in islice(after, 5))
        person, number = next((each for each in finite if each[0]), (0, 0))
        return person == 3 and name.plural in (None, number == Number.PLURAL)

    def _is_bound(self, pronoun: Mention, entity: Entity, following: str) -> bool:
        """`dit-il`, `ella misma`, and `Marie, elle chante`."""
        sides = (
            self.text[max(pronoun.start - 1, 0) : pronoun.start] + self.text[pronoun.end : pronoun.end + 1]
        )
        if "-" in sides or following in self.lists["after a pronoun"]:
            return True
        doubled = self.text.endswith(", ", 0, pronoun.start) and bool(self.lists["elided"])
        return doubled and any(mention.end == pronoun.start - 2 for mention in entity.mentions[:200])

    def _may_stand(self, form: str, article: str, name: Name, previous: str, following: str) -> bool:
        governed = self.language.entry(previous).word_class == WordClass.PREPOSITION
        section = (
            "after a preposition" if governed and form in self.lists["after a preposition"] else "subjects"
        )
        if form not in self.lists[section]:
            return False
        if form in self.lists["last in its phrase"] and following[0].isalnum():
            return False
        if governed and previous in self.lists["contracting"] and article:
            return False
        if name.plural is not None and form in self.lists["singular" if name.plural else "plural"]:
            return False
        return not article or article in self.lists[section][form].split("+")


def _plain(word: str) -> str:
    return normalise(word).lower()
