"""The tables of other languages, from Open Multilingual Wordnet, which lists their words under Princeton's synsets."""

from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any

from cistell.attributes import Gender
from cistell.languages.build.table import POS, Lexicon, Lists, Senses, Synset, marked
from cistell.languages.wordnet import PARTS

_PARTS = {letter: part for part, letter in POS.items()} | {"s": "adjective"}


@cache
def _count(synset: Synset) -> int:
    return sum(lemma.count() for lemma in synset.lemmas())


def _words(reader: Any, source: Path) -> dict[Synset, list[str]]:
    """Lines of `02084071-n<tab>spa:lemma<tab>perro`."""
    words = defaultdict(list)
    for line in source.read_text(encoding="utf-8").splitlines():
        id, kind, word = [*line.split("\t"), "", ""][:3]
        if kind.endswith("lemma") and id[-1] in _PARTS and word.strip():
            synset = reader.synset_from_pos_and_offset(id[-1], int(id[:-2]))
            if synset is not None:
                words[synset].append(word.strip().replace("_", " ").replace("|", " "))
    return words


def _plurals(nouns: Senses, lists: Lists) -> dict[str, str]:
    """The plurals that are listed as if they were lemmas."""
    stems = {
        word: word.removesuffix(ending)
        for ending in lists.get("plural endings", ())
        for word in nouns
        if word.endswith(ending) and word.removesuffix(ending) in nouns and len(word) - len(ending) > 2
    }
    kept = set(lists.get("uninflected noun", ()))
    return {word: stem for word, stem in sorted(stems.items()) if word not in kept and stem not in stems}


def lexicon(reader: Any, source: Path, lists: Lists) -> Lexicon:
    words = _words(reader, source)
    senses: dict[str, Senses] = {part: {} for part in PARTS}
    # The source does not order a word's senses, so the counts of their English words do. Names come last.
    pairs = [(word, synset) for synset, listed in words.items() for word in listed if " " not in word]
    for word, synset in sorted(pairs, key=lambda p: (not p[0].islower(), -_count(p[1]), p[1].offset())):
        if synset not in (found := senses[_PARTS[synset.pos()]].setdefault(word.lower(), [])):
            found.append(synset)
    for word, name in marked(lists, "first sense ").items():
        first = reader.synset(name)
        senses["noun"][word] = list(dict.fromkeys([first, *senses["noun"].get(word, ())]))
        words[first] = list(dict.fromkeys([word, *words[first]]))

    def names(synset: Synset) -> list[str]:
        """First the words whose commonest sense it is."""
        own = senses[_PARTS[synset.pos()]]
        listed = dict.fromkeys(words.get(synset) or synset.lemma_names())
        return sorted(listed, key=lambda word: own.get(word, [None])[0] != synset)

    return Lexicon(
        {part: dict(sorted(each.items())) for part, each in senses.items()},
        {part: _plurals(senses[part], lists) if part == "noun" else {} for part in PARTS},
        names,
        gender=lambda word, synset, inherited: (
            inherited if synset.lexname() == "noun.person" else Gender.UNKNOWN
        ),
    )
