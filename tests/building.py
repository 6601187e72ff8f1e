"""Baskets and models that are small enough to reason about."""

import re
from dataclasses import replace
from functools import cache
from importlib.util import find_spec

import numpy as np
from support import ROOT, need

import cistell
from cistell.attributes import PERSONAL_PRONOUNS, EntityType, Gender, Kind, Number, Role
from cistell.baskets import Baskets
from cistell.formats import from_words
from cistell.languages import load_language
from cistell.words import Words

TRAIN, DEV = (ROOT / "examples" / "corpus" / f"{name}.conllu" for name in ("train", "dev"))

_COLUMNS = {"kind": Kind, "gender": Gender, "number": Number, "entity_type": EntityType, "role": Role}
_POSITIONS = ("verb", "apposed_to", "predicated_of", "relative_to")


def baskets(marked, speakers=()):
    """Baskets from `[the old *man of Hoy]masculine,subject,verb=5 sang .`, with no analyser.

    A star marks a head other than the last word. A full stop ends a sentence and `¶` opens a paragraph.
    A personal pronoun gets its kind, gender and number from the word lists.
    """
    sentences, paragraphs, opened, rows, size = [[]], {0}, [], [], 0
    for piece in re.findall(r"\[|\][\w,=]*|[^\s\[\]]+", marked):
        if piece == "[":
            opened.append({"first": size})
        elif piece[0] == "]":
            rows.append({"head": size - 1, "stop": size, **opened.pop(), **_attributes(piece[1:])})
        elif piece == "¶":
            paragraphs.add(size)
        else:
            if piece[0] == "*":
                opened[-1]["head"] = size
            sentences[-1].append(piece.lstrip("*"))
            sentences += [[]] if piece == "." else []
            size += 1
    document = from_words(sentences)
    voices = speakers or [(None, None)] * len(document.sentences)
    sentences = [
        s._replace(opens_paragraph=s.first in paragraphs, speaker=speaker, addressee=addressee)
        for s, (speaker, addressee) in zip(document.sentences, voices, strict=True)
    ]
    words = Words(replace(document, sentences=sentences), load_language("en"))
    rows.sort(key=lambda row: (row["first"], -row["stop"]))
    for row in rows:
        if words.word_class[row["head"]] in PERSONAL_PRONOUNS:
            row.setdefault("kind", Kind.PRONOUN)
            row |= {name: words.listed(name, row["head"]) for name in ("gender", "number")}
    defaults = dict.fromkeys(("first", "stop", "head", "depth", *_COLUMNS), 0) | dict.fromkeys(_POSITIONS, -1)
    columns = {
        name: np.array([row.get(name, v) for row in rows], dtype=np.int64) for name, v in defaults.items()
    }
    return Baskets(words, coordinated=np.array(["coordinated" in row for row in rows], dtype=bool), **columns)


def _attributes(listed):
    found = {}
    for name, _, value in (each.partition("=") for each in listed.split(",") if each):
        if value or name == "coordinated":
            found[name] = int(value or 1)
        else:
            column = next(column for column, kind in _COLUMNS.items() if name.upper() in kind.__members__)
            found[column] = _COLUMNS[column][name.upper()]
    return found


def small_config(name="classic", **table):
    """A shipped config over the small spaCy pipeline."""
    need(find_spec("en_core_web_sm"), "needs a pipeline: python -m spacy download en_core_web_sm")
    return cistell.load_config(name).updated({"analyser": {"pipeline": "en_core_web_sm"}}).updated(table)


@cache
def small_resolver():
    """Trained once for all the tests."""
    return cistell.train(cistell.read(TRAIN), small_config())
