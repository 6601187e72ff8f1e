"""The English tables, from Princeton's WordNet and a list of first names."""

import re
import shutil
import textwrap
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from cistell.attributes import Gender
from cistell.files import atomically
from cistell.languages import en
from cistell.languages.build.table import POS, Lexicon, Lists, Senses, Synset, marked
from cistell.languages.wordnet import PARTS

_EXCEPTION_FILES = dict(zip(PARTS, ("noun.exc", "verb.exc", "adj.exc"), strict=True))
_WOMAN = re.compile(r"(?:an? |the )?(?:\w+ )?(?:woman|girl|female|wife)\b(?! or|'s)")


def build_names(source: Path, folder: Path) -> set[str]:
    male, female = (
        {line.strip().lower() for line in (source / file).read_text(encoding="utf-8").splitlines()}
        for file in ("male.txt", "female.txt")
    )
    lines = ["# Mark Kantrowitz's Names Corpus 1.3, with additions by Bill Ross; see names-corpus.LICENSE."]
    for gender, names in (
        ("masculine", male - female),
        ("feminine", female - male),
        ("unknown", male & female),
    ):
        words = " ".join(sorted(name for name in names if name.isalpha()))
        lines += [f"[{gender}]", *textwrap.wrap(words, 110)]
    with atomically(folder / "names-corpus.txt") as draft:
        draft.write_text("\n".join(lines) + "\n", encoding="utf-8")
    shutil.copyfile(source / "README", folder / "names-corpus.LICENSE")
    return male | female


def _lemmas(word: str, synset: Synset) -> list[Any]:
    return [lemma for lemma in synset.lemmas() if lemma.name().lower() == word]


def _count(word: str, synsets: Iterable[Synset]) -> int:
    return sum(lemma.count() for synset in synsets for lemma in _lemmas(word, synset))


def _is_common(word: str, synsets: Iterable[Synset]) -> bool:
    return any(lemma.name() == word for synset in synsets for lemma in synset.lemmas())


def _senses(reader: Any, part: str, preferred: Mapping[str, str]) -> Senses:
    """The synsets of each one-word lemma, commonest first."""

    def rank(word: str, synset: Synset) -> tuple[bool, bool]:
        # Where nothing was counted, WordNet puts Stephen Crane before the bird.
        rare_name = not _is_common(word, [synset]) and synset.lexname() == "noun.person"
        return preferred.get(word) != synset.lexname(), rare_name and not _count(word, [synset])

    senses = {}
    for word in sorted(reader.all_lemma_names(POS[part])):
        if "_" not in word:
            synsets = dict.fromkeys(lemma.synset() for lemma in reader.lemmas(word, POS[part]))
            senses[word] = sorted(synsets, key=lambda synset: rank(word, synset))
    return senses


def _inflections(senses: Senses, part: str, exceptions: Path, kept: set[str]) -> dict[str, str]:
    """The lemmas of irregular forms, and of inflections that WordNet also lists as lemmas (`years`)."""

    def inflects(form: str, base: str) -> bool:
        if form in kept or form == base or base not in senses:
            return False
        if form not in senses:
            return True
        plural = part == "noun" and en.guess_singular(form) == base and _is_common(form, senses[form])
        commoner = _count(base, senses[base]) > _count(form, senses[form])
        return _is_common(base, senses[base]) and (plural or commoner)

    pairs = [line.split() for line in exceptions.read_text(encoding="utf-8").splitlines()]
    if part == "noun":
        pairs += [[form, *en.stems(form, part)] for form in senses]
    found: dict[str, str] = {}
    for form, *bases in pairs:
        for base in bases:
            if "_" not in form and inflects(form, base):
                found.setdefault(form, base)
    return {form: base for form, base in sorted(found.items()) if base not in found}


def _gender(word: str, synset: Synset, inherited: int) -> int:
    # A word that is also used of things, or of both sexes, makes nothing certain.
    if synset.lexname() != "noun.person" or not _is_common(word, [synset]):
        return Gender.UNKNOWN
    if word.endswith(("woman", "girl", "ess", "trix")) and _WOMAN.match(synset.definition()):
        return Gender.FEMININE
    return inherited


def lexicon(reader: Any, root: Path, lists: Lists, first_names: set[str]) -> Lexicon:
    senses = {part: _senses(reader, part, marked(lists, "first sense ")) for part in PARTS}
    inflections = {
        part: _inflections(senses[part], part, root / file, set(lists[f"uninflected {part}"]))
        for part, file in _EXCEPTION_FILES.items()
    }
    return Lexicon(
        senses,
        inflections,
        names=lambda synset: synset.lemma_names(),
        gender=lambda word, *sense: Gender.UNKNOWN if word in first_names else _gender(word, *sense),
    )
