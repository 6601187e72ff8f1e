"""Looking words up."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from importlib import import_module
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple, Protocol, cast

from cistell.attributes import Gender, Number, WordClass
from cistell.document import Multiword, Tokens
from cistell.errors import unknown
from cistell.languages.lists import read_lists
from cistell.languages.traits import Traits
from cistell.languages.wordnet import WordNet
from cistell.resources import shipped

_CACHED_WORDS = 1 << 16
_STOP = re.compile(r"[.!?。！？]+")
_ALPHANUMERIC = re.compile(r"[^\W_]")
_MAY_BE_NOUNS = (WordClass.OPEN, WordClass.NUMERAL)


class Entry(NamedTuple):
    """What a word is out of context."""

    word_class: int = 0
    person: int = 0
    gender: int = 0  # only what the word itself makes certain
    number: int = 0
    name_gender: int = 0  # as a first name
    entity_type: int = 0  # of its commonest sense as a noun
    # Its lemma's rows in `WordNet.senses`, or -1.
    noun: int = -1
    verb: int = -1
    modifier: int = -1  # as an adjective, or else as a noun
    saying: int = 0  # 1 for a verb of speech or thought


class Morphology(Protocol):
    """What a language's module supplies."""

    NAME: str  # in English
    NUMERAL: re.Pattern[str]
    TRAITS: Traits

    def stems(self, form: str, part: str) -> Iterator[str]: ...

    def guess_singular(self, form: str) -> str: ...

    def tokens(self, lists: Mapping[str, Sequence[str]]) -> re.Pattern[str]: ...


def without_accents(form: str) -> str:
    if form.isascii():
        return form
    return "".join(c for c in unicodedata.normalize("NFD", form) if not unicodedata.combining(c))


class Language:
    """A language's word lists. `entry` and `lemma` take a normalised form in lower case."""

    def __init__(self, code: str, folder: Path, morphology: Morphology) -> None:
        self.code = code
        self.folder = folder
        self.wordnet = WordNet(folder / "wordnet.npz")
        self.entry = lru_cache(_CACHED_WORDS)(self._entry)
        self.lemma = lru_cache(_CACHED_WORDS)(self._lemma)
        self.name, self.traits = morphology.NAME, morphology.TRAITS
        self._morphology = morphology
        self._pieces = lru_cache(_CACHED_WORDS)(self._split)
        lists = read_lists(folder / "words.txt").items()
        self.lists = defaultdict(frozenset, {name: frozenset(words) for name, words in lists})
        self._closed, self._closed_lemmas = _closed_classes(folder / "closed-classes.txt")

    def __reduce__(self) -> tuple[object, tuple[str]]:
        # Worker processes load their own copy.
        return load_language, (self.code,)

    def __repr__(self) -> str:
        return f"Language({self.code!r})"

    def tokenize(self, text: str) -> list[tuple[int, int]]:
        """The start and end of each token."""
        return [match.span() for match in self._tokens.finditer(text)]

    def words(self, text: str) -> Tokens:
        """The text's tokens, with those that hold several words (`del`, `dárselo`) taken apart."""
        spans = self.tokenize(text)
        if not (self._contractions or self.traits.enclitics):
            return Tokens([text[a:b] for a, b in spans], [a for a, _ in spans], [b for _, b in spans])
        words: list[tuple[str, int, int]] = []
        multiwords = []
        for start, end in spans:
            form = text[start:end]
            pieces = self._pieces(form)
            if len(pieces) == 1:
                words.append((form, start, end))
                continue
            multiwords.append(Multiword(len(words), len(words) + len(pieces), form))
            if "".join(pieces) == form:
                edges = list(accumulate(map(len, pieces), initial=start))
                words += zip(pieces, edges, edges[1:], strict=False)
            else:
                words += [(piece, start, end) for piece in pieces]
        forms, starts, ends = ([word[column] for word in words] for column in range(3))
        return Tokens(
            cast(list[str], forms), cast(list[int], starts), cast(list[int], ends), multiwords=multiwords
        )

    def _split(self, form: str) -> Sequence[str]:
        if pieces := self._contractions.get(form.lower()):
            return [pieces[0].capitalize(), *pieces[1:]] if form[0].isupper() else pieces
        return self.traits.enclitics(form, self) if self.traits.enclitics else [form]

    @cached_property
    def _contractions(self) -> dict[str, list[str]]:
        listed = read_lists(self.folder / "tokens.txt").get("contractions", ())
        return {form: words.split("+") for form, _, words in (each.partition("=") for each in listed)}

    @cached_property
    def _tokens(self) -> re.Pattern[str]:
        return self._morphology.tokens(read_lists(self.folder / "tokens.txt"))

    @cached_property
    def _first_names(self) -> dict[str, int]:
        # Names travel, so every language starts from the large list, and its own has the last word.
        files = (self.folder.parent / "en" / "names-corpus.txt", self.folder / "names.txt")
        return {
            name: Gender[gender.upper()].value
            for file in files
            for gender, names in read_lists(file).items()
            for name in names
        }

    def _name_gender(self, form: str) -> int:
        names = self._first_names
        return names[form] if form in names else names.get(without_accents(form), 0)

    def _row(self, form: str, part: str) -> int:
        rows = self.wordnet.rows[part]
        if form in rows:
            return rows[form]
        for stem in self._morphology.stems(form, part):
            if stem in rows:
                return rows[stem]
        return -1

    def _noun(self, form: str) -> tuple[str, int]:
        """The lemma and the row of a word taken for a noun."""
        plain = without_accents(form)
        if plain in self._first_names and plain not in self.lists["plurals that are also names"]:
            row = self.wordnet.rows["noun"].get(plain, -1)
            return form, row if row >= 0 and self.wordnet.lemmas[row] == plain else -1
        row = self._row(form, "noun")
        row = row if row >= 0 or plain == form else self._row(plain, "noun")
        if row >= 0:
            return self.wordnet.lemmas[row], row
        singular = self._morphology.guess_singular(form)
        # Surnames are made from first names as plurals are.
        return form if singular in self._first_names else singular, -1

    def _word_class(self, form: str) -> int:
        if form.isalpha():
            return WordClass.OPEN.value
        if self._morphology.NUMERAL.fullmatch(form):
            return WordClass.NUMERAL.value
        if _ALPHANUMERIC.search(form) or not form:
            return WordClass.OPEN.value
        return (WordClass.STOP if _STOP.fullmatch(form) else WordClass.PUNCTUATION).value

    def _lemma(self, form: str) -> str:
        if form in self._closed_lemmas:
            return self._closed_lemmas[form]
        if self._word_class(form) == WordClass.NUMERAL:
            return form.replace(",", "")
        return self._noun(form)[0]

    def _entry(self, form: str) -> Entry:
        closed = self._closed.get(form)
        word_class, person, gender, number = closed[:4] if closed else (self._word_class(form), 0, 0, 0)
        verb = self._row(form, "verb") if word_class in (WordClass.OPEN, WordClass.FUNCTION) else -1
        saying = int(verb >= 0 and self.wordnet.lemmas[verb] in self.lists["saying"])
        if word_class not in _MAY_BE_NOUNS and form not in self.lists["function words that are also nouns"]:
            return Entry(word_class, person, gender, number, verb=verb, saying=saying)
        lemma, noun = self._noun(form)
        if word_class == WordClass.OPEN:
            gender, number = self._noun_gender(lemma, noun), self._noun_number(form, lemma, noun)
        adjective = self._row(form, "adjective")
        modifier = adjective if adjective >= 0 else noun
        entity_type = self.wordnet.entity_types[noun]
        name_gender = self._name_gender(form)
        return Entry(
            word_class, person, gender, number, name_gender, entity_type, noun, verb, modifier, saying
        )

    def _noun_gender(self, lemma: str, row: int) -> int:
        if lemma in self.lists["masculine"]:
            return Gender.MASCULINE.value
        if lemma in self.lists["feminine"]:
            return Gender.FEMININE.value
        return Gender.UNKNOWN.value if lemma in self.lists["either gender"] else self.wordnet.genders[row]

    def _noun_number(self, form: str, lemma: str, row: int) -> int:
        if form in self.lists["either number"]:
            return Number.UNKNOWN.value
        if form in self.lists["plural"] or (lemma != form and lemma != without_accents(form)):
            return Number.PLURAL.value
        return (Number.SINGULAR if row >= 0 else Number.UNKNOWN).value


def _closed_classes(path: Path) -> tuple[dict[str, Entry], dict[str, str]]:
    """The entries and lemmas of `form` or `form=lemma` under `[class attribute...]`."""
    values = {str(person): ("person", person) for person in (1, 2, 3)}
    for field, attribute in (("word_class", WordClass), ("gender", Gender), ("number", Number)):
        values |= {value.name.lower(): (field, value.value) for value in attribute}
    entries, lemmas = {}, {}
    for section, words in read_lists(path).items():
        entry = Entry(**dict(values[name] for name in section.split()))
        for word in words:
            form, _, lemma = word.partition("=")
            entries[form], lemmas[form] = entry, lemma or form
    return entries, lemmas


@cache
def load_language(code: str) -> Language:
    """The language with this ISO 639-1 code."""
    if code not in language_codes():
        raise unknown("language", code, language_codes())
    module = import_module(f"cistell.languages.{code}")
    return Language(code, shipped("features") / code, cast(Morphology, module))


def language_codes() -> list[str]:
    return sorted(path.parent.name for path in shipped("features").glob("*/closed-classes.txt"))
