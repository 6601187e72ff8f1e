"""WordNet as arrays. Synsets are numbered depth first, so those below one are a range of numbers."""

from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

PARTS = ("noun", "verb", "adjective")
SENSES = 3
# The table of a language with no wordnet: it has only the row and the synset -1.
_EMPTY: dict[str, ArrayLike] = {
    "part_stops": [0] * len(PARTS),
    "senses": [[-1]] * SENSES,
    **{name: [0] for name in ("entity_types", "genders", "steps_to_parent", "sizes")},
}


class WordNet:
    """The table that `cistell.languages.build` writes. Each part is read when it is first used."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def _numbers(self, name: str) -> NDArray[np.int64]:
        if not self._path.exists():
            return np.array(_EMPTY.get(name, []), dtype=np.int64)
        with np.load(self._path) as table:
            return table[name].astype(np.int64)

    def _lines(self, name: str) -> list[str]:
        if not self._path.exists():
            return []
        with np.load(self._path) as table:
            return table[name].tobytes().decode().splitlines()

    @cached_property
    def lemmas(self) -> list[str]:
        """The lemma of each row: the nouns, then the verbs, then the adjectives."""
        return self._lines("lemmas")

    @cached_property
    def rows(self) -> dict[str, dict[str, int]]:
        """For each part of speech, the row of every lemma and irregular form."""
        rows, first = {}, 0
        for part, stop in zip(PARTS, self._numbers("part_stops").tolist(), strict=True):
            rows[part] = dict(zip(self.lemmas[first:stop], range(first, stop), strict=True))
            forms, targets = self._lines(f"{part}_forms"), self._numbers(f"{part}_form_rows").tolist()
            rows[part].update(zip(forms, targets, strict=True))
            first = stop
        return rows

    @cached_property
    def senses(self) -> NDArray[np.int64]:
        """Each row's commonest synsets, padded with -1. Row -1 has none."""
        return np.ascontiguousarray(self._numbers("senses").T)

    @cached_property
    def entity_types(self) -> list[int]:
        """The `EntityType` of each noun row's first sense; unknown for row -1."""
        return self._numbers("entity_types").tolist()

    @cached_property
    def genders(self) -> list[int]:
        """The `Gender` of each noun row's first sense; unknown for row -1."""
        return self._numbers("genders").tolist()

    @cached_property
    def parent(self) -> NDArray[np.int64]:
        """Each synset's first hypernym, or -1. Synset -1 has none."""
        steps = self._numbers("steps_to_parent")
        return np.where(steps > 0, np.arange(len(steps)) - steps, -1)

    @cached_property
    def _sizes(self) -> NDArray[np.int64]:
        return self._numbers("sizes")

    @cached_property
    def _names(self) -> list[str]:
        return self._lines("names")

    def is_a(self, lower: ArrayLike, upper: ArrayLike) -> NDArray[np.bool_]:
        """Whether `lower` is `upper` or lies below it, with broadcasting. False where either is -1."""
        below, above = np.asarray(lower), np.asarray(upper)
        return (above >= 0) & (above <= below) & (below < above + self._sizes[above])

    def synonyms(self, synset: int) -> tuple[str, ...]:
        """The words of a synset, the usual one first."""
        return tuple(self._names[synset].split("|")) if synset >= 0 else ()

    def hypernyms(self, synset: int) -> tuple[str, ...]:
        """The names of the synsets above this one, nearest first."""
        names = []
        while (synset := int(self.parent[synset])) >= 0:
            names.append(self.synonyms(synset)[0])
        return tuple(names)
