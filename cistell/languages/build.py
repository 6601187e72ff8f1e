"""Build the English tables in `features/en/` from NLTK's `wordnet` and `names` corpora.

Usage: python -m cistell.languages.build NLTK_DATA
"""

import argparse
import re
import shutil
import tempfile
import textwrap
import warnings
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cistell.attributes import EntityType, Gender
from cistell.errors import CistellError
from cistell.files import atomically
from cistell.languages import en
from cistell.languages.lists import read_lists
from cistell.languages.wordnet import PARTS, SENSES
from cistell.resources import shipped

Synset = Any  # NLTK has no type hints
Senses = dict[str, list[Synset]]

_POS = dict(zip(PARTS, "nva", strict=True))
_EXCEPTION_FILES = dict(zip(PARTS, ("noun.exc", "verb.exc", "adj.exc"), strict=True))
_WOMAN = re.compile(r"(?:an? |the )?(?:\w+ )?(?:woman|girl|female|wife)\b(?! or|'s)")


def build(nltk_data: Path, folder: Path) -> None:
    """Write the tables and their licences into a folder that holds `senses.txt` and `names.txt`."""
    import nltk
    from nltk.corpus.reader import WordNetCorpusReader

    class English(WordNetCorpusReader):
        def map_wn(self, version: str = "wordnet") -> None:
            """Other languages' wordnets are not read, so no second copy is needed to map them from."""

    corpora = nltk_data / "corpora"
    for name in ("wordnet", "names"):
        if not (corpora / name).is_dir():
            raise CistellError(
                f"{corpora / name} is not a folder. Run `python -m nltk.downloader -d {nltk_data} {name}` "
                "and unpack the zip file that it leaves there."
            )
    first_names = _build_names(corpora / "names", folder)
    # NLTK refuses data that is hard-linked or that others may write, as package managers leave it.
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual functions")
        private = shutil.copytree(
            corpora / "wordnet", Path(scratch, "wordnet"), copy_function=shutil.copyfile
        )
        private.chmod(0o700)
        nltk.data.path.append(scratch)
        reader = English(str(private), None)
        table = _table(reader, private, read_lists(folder / "senses.txt"), first_names)
        nltk.data.path.remove(scratch)
    with atomically(folder / "wordnet.npz") as draft:
        np.savez_compressed(draft, **table)
    shutil.copyfile(corpora / "wordnet" / "LICENSE", folder / "wordnet.LICENSE")


def _build_names(source: Path, folder: Path) -> set[str]:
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
    for word in sorted(reader.all_lemma_names(_POS[part])):
        if "_" not in word:
            synsets = dict.fromkeys(lemma.synset() for lemma in reader.lemmas(word, _POS[part]))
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


def _parent(synset: Synset) -> Synset | None:
    # NLTK returns hypernyms in the order of a set, so the choice among several is made here.
    above = synset.hypernyms() or synset.instance_hypernyms()
    return min(above, key=lambda s: (s.lexname() != synset.lexname(), s.offset()), default=None)


def _depth_first(synsets: Iterable[Synset]) -> tuple[list[Synset], list[int]]:
    """These synsets and all above them, each before those below it, and the place of each one's parent."""
    children: dict[Synset | None, list[Synset]] = defaultdict(list)
    seen: set[Synset] = set()
    for synset in synsets:
        path = []
        while synset is not None and synset not in seen:
            seen.add(synset)
            path.append(synset)
            synset = _parent(synset)
        # Two of WordNet's verbs are each other's hypernym.
        for lower, upper in zip(path, [*path[1:], None if synset in path else synset], strict=False):
            children[upper].append(lower)
    order: list[Synset] = []
    parents = []
    stack = [(root, -1) for root in reversed(children[None])]
    while stack:
        synset, parent = stack.pop()
        stack += [(child, len(order)) for child in reversed(children[synset])]
        order.append(synset)
        parents.append(parent)
    return order, parents


def _inherited(order: Sequence[Synset], parents: Sequence[int], marks: Mapping[str, int]) -> list[int]:
    """Each synset's value: that of the nearest marked one at or above it, or 0."""
    values: list[int] = []
    for synset, parent in zip(order, parents, strict=True):
        values.append(marks.get(synset.name(), values[parent] if parent >= 0 else 0))
    return values


def _gender(word: str, synset: Synset, inherited: int) -> int:
    # A word that is also used of things, or of both sexes, makes nothing certain.
    if synset.lexname() != "noun.person" or not _is_common(word, [synset]):
        return Gender.UNKNOWN
    if word.endswith(("woman", "girl", "ess", "trix")) and _WOMAN.match(synset.definition()):
        return Gender.FEMININE
    return inherited


def _text(lines: Iterable[str]) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join(lines).encode(), dtype=np.uint8)


def _table(reader: Any, root: Path, lists: Mapping[str, list[str]], first_names: set[str]) -> dict[str, Any]:
    def marked(prefix: str) -> dict[str, str]:
        sections = (name for name in lists if name.startswith(prefix))
        return {word: name.removeprefix(prefix) for name in sections for word in lists[name]}

    table: dict[str, Any] = {}
    rows: list[tuple[str, list[Synset]]] = []
    stops = []
    for part in PARTS:
        senses = _senses(reader, part, marked("first sense "))
        forms = _inflections(senses, part, root / _EXCEPTION_FILES[part], set(lists[f"uninflected {part}"]))
        row_of = {word: len(rows) + n for n, word in enumerate(w for w in senses if w not in forms)}
        rows += [(word, senses[word]) for word in row_of]
        stops.append(len(rows))
        table[f"{part}_forms"] = _text(forms)
        table[f"{part}_form_rows"] = np.array([row_of[base] for base in forms.values()], dtype=np.int32)

    order, parents = _depth_first(synset for _, synsets in rows for synset in synsets[:SENSES])
    number = {synset: n for n, synset in enumerate(order)}
    sizes = [1] * len(order) + [0]
    for lower in reversed(range(len(order))):
        if parents[lower] >= 0:
            sizes[parents[lower]] += sizes[lower]
    padded = np.full((SENSES, len(rows) + 1), -1, dtype=np.int32)
    for row, (_, synsets) in enumerate(rows):
        padded[: len(synsets), row] = [number[synset] for synset in synsets[:SENSES]]

    types = {name: EntityType[value.upper()].value for name, value in marked("type ").items()}
    genders = {name: Gender[value.upper()].value for name, value in marked("gender ").items()}
    type_of, gender_of = _inherited(order, parents, types), _inherited(order, parents, genders)
    noun_types, noun_genders = [], []
    for word, synsets in rows[: stops[0]]:
        first = synsets[0]
        noun_types.append(type_of[number[first]] or types[first.lexname()])
        people = {_gender(word, s, gender_of[number[s]]) for s in synsets[:SENSES]}
        noun_genders.append(people.pop() if len(people) == 1 and word not in first_names else 0)

    return table | {
        "lemmas": _text(word for word, _ in rows),
        "part_stops": np.array(stops, dtype=np.int32),
        "senses": padded,
        "entity_types": np.array([*noun_types, 0], dtype=np.uint8),
        "genders": np.array([*noun_genders, 0], dtype=np.uint8),
        "steps_to_parent": np.array([*(n - p if p >= 0 else 0 for n, p in enumerate(parents)), 0], np.int32),
        "sizes": np.array(sizes, dtype=np.int32),
        "names": _text("|".join(synset.lemma_names()).replace("_", " ") for synset in order),
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m cistell.languages.build", description=__doc__)
    parser.add_argument(
        "nltk_data", type=Path, help="the folder that holds corpora/wordnet and corpora/names"
    )
    try:
        build(parser.parse_args().nltk_data, shipped("features") / "en")
    except CistellError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
