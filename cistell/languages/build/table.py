"""A lexicon as the arrays that `cistell.languages.wordnet` reads."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cistell.attributes import EntityType, Gender
from cistell.languages.wordnet import PARTS, SENSES

Synset = Any  # NLTK has no type hints
Senses = dict[str, list[Synset]]
Lists = Mapping[str, list[str]]

POS = dict(zip(PARTS, "nva", strict=True))


class Lexicon(NamedTuple):
    """What one language says of Princeton's synsets."""

    senses: Mapping[str, Senses]  # by part of speech; each word's commonest first
    inflections: Mapping[str, Mapping[str, str]]  # by part of speech, the lemma of a form
    names: Callable[[Synset], Sequence[str]]
    gender: Callable[
        [str, Synset, int], int
    ]  # of a word in a sense, given the gender that the synset inherits


def marked(lists: Lists, prefix: str) -> dict[str, str]:
    """For each word under a section that opens with this prefix, the rest of the section's name."""
    sections = (name for name in lists if name.startswith(prefix))
    return {word: name.removeprefix(prefix) for name in sections for word in lists[name]}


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


def _text(lines: Iterable[str]) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join(lines).encode(), dtype=np.uint8)


def table(lexicon: Lexicon, marks: Lists) -> dict[str, Any]:
    """`marks` gives the entity types and genders of synsets, which hold in every language."""
    arrays: dict[str, Any] = {}
    rows: list[tuple[str, list[Synset]]] = []
    stops = []
    for part in PARTS:
        senses, forms = lexicon.senses[part], lexicon.inflections[part]
        row_of = {word: len(rows) + n for n, word in enumerate(w for w in senses if w not in forms)}
        rows += [(word, senses[word]) for word in row_of]
        stops.append(len(rows))
        arrays[f"{part}_forms"] = _text(forms)
        arrays[f"{part}_form_rows"] = np.array([row_of[base] for base in forms.values()], dtype=np.int32)

    order, parents = _depth_first(synset for _, synsets in rows for synset in synsets[:SENSES])
    number = {synset: n for n, synset in enumerate(order)}
    sizes = [1] * len(order) + [0]
    for lower in reversed(range(len(order))):
        if parents[lower] >= 0:
            sizes[parents[lower]] += sizes[lower]
    padded = np.full((SENSES, len(rows) + 1), -1, dtype=np.int32)
    for row, (_, synsets) in enumerate(rows):
        padded[: len(synsets), row] = [number[synset] for synset in synsets[:SENSES]]

    types = {name: EntityType[value.upper()].value for name, value in marked(marks, "type ").items()}
    genders = {name: Gender[value.upper()].value for name, value in marked(marks, "gender ").items()}
    type_of, gender_of = _inherited(order, parents, types), _inherited(order, parents, genders)
    noun_types, noun_genders = [], []
    for word, synsets in rows[: stops[0]]:
        first = synsets[0]
        noun_types.append(type_of[number[first]] or types[first.lexname()])
        people = {lexicon.gender(word, s, gender_of[number[s]]) for s in synsets[:SENSES]}
        noun_genders.append(people.pop() if len(people) == 1 else 0)

    return arrays | {
        "lemmas": _text(word for word, _ in rows),
        "part_stops": np.array(stops, dtype=np.int32),
        "senses": padded,
        "entity_types": np.array([*noun_types, 0], dtype=np.uint8),
        "genders": np.array([*noun_genders, 0], dtype=np.uint8),
        "steps_to_parent": np.array([*(n - p if p >= 0 else 0 for n, p in enumerate(parents)), 0], np.int32),
        "sizes": np.array(sizes, dtype=np.int32),
        "names": _text("|".join(lexicon.names(synset)).replace("_", " ") for synset in order),
    }
