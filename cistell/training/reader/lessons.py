"""Training documents, prepared once; and how they are dealt into batches."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cistell.analysis.encoder.inputs import word_inputs
from cistell.baskets import Flags
from cistell.document import Document
from cistell.formats import with_tokens
from cistell.languages import load_language
from cistell.progress import progress
from cistell.scoring.documents import has_real_heads
from cistell.training.corpora import Corpus
from cistell.training.reader.network import N_TAGS
from cistell.training.reader.states import RememberingEncoder
from cistell.training.reader.targets import Targets, has_syntax, targets
from cistell.words import Ints, Words

_LOWER_CASE_SHARE = 0.12
_LONGEST_PIECE = 2400
_BATCH_WORDS = 1000
# Short windows are batched apart from long ones, or the LSTM would mostly read padding.
_SHORT = 150


@dataclass
class Lesson:
    """A text, with the targets of each scheme that it is annotated in. Arrays count its spoken words."""

    words: Words
    unvoiced: Words  # the same with no speakers, as raw text has none
    inputs: Ints
    opens: Flags
    edges: Ints  # of its windows
    states: list[Path]
    syntax: Ints | None  # tag, relation and head of each word
    share: float
    targets: list[Targets] = field(default_factory=list)


class Piece(NamedTuple):
    """Consecutive windows of a lesson."""

    lesson: Lesson
    first: int
    stop: int

    @property
    def span(self) -> tuple[int, int]:
        return int(self.lesson.edges[self.first]), int(self.lesson.edges[self.stop])

    @property
    def size(self) -> int:
        return self.span[1] - self.span[0]


def prepare(corpora: Sequence[Corpus], schemes: Sequence[str], encoder: RememberingEncoder) -> list[Lesson]:
    """One lesson for each distinct text. Some texts are given a second time in lower case."""
    lessons: dict[tuple[str, ...], Lesson] = {}
    labels: dict[str, int] = {}
    with_singletons = {
        c.settings.scheme for c in corpora if not c.settings.drills and _has_singletons(c.train)
    }
    for corpus in corpora:
        heads, settings = has_real_heads(corpus.train), corpus.settings
        language = load_language(settings.language)
        sparse = settings.drills > 0 and settings.scheme in with_singletons
        for original in progress(corpus.train, "Encoding"):
            documents = [with_tokens(original)]
            if zlib.crc32(original.text.encode(errors="replace")) < _LOWER_CASE_SHARE * 2**32:
                documents.append(_in_lower_case(documents[0]))
            cased = Words(documents[0], language)
            if not len(cased.spoken):
                continue
            wanted = targets(
                documents[0],
                cased,
                schemes.index(settings.scheme),
                heads=heads,
                partial=settings.partial,
                sparse=sparse,
            )
            for document in documents:
                words = Words(document, language)
                key = tuple(words.tokens.forms)
                if key not in lessons:
                    lessons[key] = _lesson(words, encoder, labels, settings.share)
                lesson = lessons[key]
                lesson.share = max(lesson.share, settings.share)
                if (wanted.scheme, wanted.partial) not in ((t.scheme, t.partial) for t in lesson.targets):
                    lesson.targets.append(wanted)
    return list(lessons.values())


def _has_singletons(documents: Sequence[Document]) -> bool:
    sizes = [len(entity.mentions) for document in documents for entity in document.entities]
    return 2 * sizes.count(1) > len(sizes)


def _in_lower_case(document: Document) -> Document:
    tokens = document.tokens
    return replace(document, tokens=tokens and replace(tokens, forms=[form.lower() for form in tokens.forms]))


def _lesson(words: Words, encoder: RememberingEncoder, labels: dict[str, int], share: float) -> Lesson:
    windows = list(encoder.windows(words))
    unvoiced = words
    if words.voices[0].any():
        sentences = [sentence._replace(speaker=None, addressee=None) for sentence in words.document.sentences]
        unvoiced = Words(replace(words.document, sentences=sentences), words.language)
    return Lesson(
        words,
        unvoiced,
        word_inputs(words)[words.spoken],
        np.diff(words.sentence[words.spoken], prepend=-1) > 0,
        np.cumsum([0, *(len(window.words) for window in windows)]),
        [encoder.stored(window) for window in windows],
        _syntax(words, labels) if has_syntax(words.document) else None,
        share,
    )


def _syntax(words: Words, labels: dict[str, int]) -> Ints:
    tokens = words.tokens
    columns = [
        [labels.setdefault(label, len(labels)) % N_TAGS for label in column or ()]
        for column in (tokens.upos, tokens.deprels)
    ]
    heads = np.array(tokens.heads)
    heads = np.where(heads < 0, -1, np.searchsorted(words.spoken, heads))
    return np.column_stack([*columns, heads])[words.spoken]


def _pieces(lesson: Lesson, random: np.random.Generator) -> Iterator[Piece]:
    n_windows = len(lesson.states)
    count = min(-(-int(lesson.edges[-1]) // _LONGEST_PIECE), n_windows)
    # The cuts move from epoch to epoch, so that every link across one is seen at some time.
    inner = (np.arange(1, count) + random.uniform(-0.3, 0.3)) * n_windows / count
    cuts = np.unique([0, *inner.round().astype(int), n_windows]).tolist()
    for first, stop in pairwise(cuts):
        if random.random() < lesson.share:
            yield Piece(lesson, first, stop)


def batches(lessons: Sequence[Lesson], random: np.random.Generator) -> list[list[Piece]]:
    """One epoch, in random order."""
    pieces = [piece for lesson in lessons for piece in _pieces(lesson, random)]
    filling: dict[int, list[Piece]] = {}
    full = []
    for index in random.permutation(len(pieces)):
        piece = pieces[index]
        kind = (piece.size > _SHORT) + (piece.size > _SHORT // 3)
        filling.setdefault(kind, []).append(piece)
        if sum(each.size for each in filling[kind]) >= _BATCH_WORDS * 0.7:
            full.append(filling.pop(kind))
    full += filling.values()
    return [full[index] for index in random.permutation(len(full))]
