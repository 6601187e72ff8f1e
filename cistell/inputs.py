"""A text with what the caller already knows of it: tokens, mentions, speakers and hints."""

import operator
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from itertools import accumulate, pairwise
from typing import Any

from cistell.document import Document, Mention, Sentence, Span, Tokens
from cistell.errors import CistellError
from cistell.formats.chains import MAX_DEPTH, tokens_of
from cistell.languages.typography import BLANK

Place = Span | Sequence[int] | Mention
Speakers = Sequence[str | None] | Mapping[Span, str]

_SURROGATE = re.compile(r"[\ud800-\udfff]")
_GAP = re.compile(f"[{BLANK}]*")
VISIBLE = re.compile(f"[^{BLANK}](?:.*[^{BLANK}])?", re.DOTALL)


@dataclass(frozen=True)
class Input:
    """One item for `Resolver.pipe`. The fields are the arguments of a call to the resolver."""

    text: str | Document | None = None
    _: KW_ONLY
    id: str | None = None
    tokens: Sequence[str] | Sequence[Sequence[str]] | None = None
    mentions: Iterable[Place] | None = None
    speakers: Speakers | None = None
    same: Iterable[Iterable[Place]] = ()
    different: Iterable[Iterable[Place]] = ()


def document_of(given: Input) -> Document:
    """The text with the caller's tokens, if any.

    Tokens in one flat list have no sentences yet. Empty sentences stay, to keep in step with the speakers.
    """
    text = given.text
    if not isinstance(text, str | Document) and (text is not None or given.tokens is None):
        raise TypeError(
            f"A text must be a str or a cistell.Document, not {type(text).__name__}. "
            "Use resolver.pipe(texts) for several, tokens=[...] for words, and cistell.read(path) for a file."
        )
    sentences, flat = _sentences(() if given.tokens is None else given.tokens)
    forms = [form for sentence in sentences for form in sentence]
    document = text if isinstance(text, Document) else Document(" ".join(forms) if text is None else text)
    if given.id is not None:
        document = replace(document, id=str(given.id))
    if broken := _SURROGATE.search(document.text):
        raise CistellError(
            f"Character {broken.start()} of document {document.id!r} is half of a surrogate pair "
            f"({broken[0]!r}), which is no text. Decode the source again, or replace the character."
        )
    if given.tokens is None:
        return document
    if document.tokens is not None:
        raise CistellError(f"Document {document.id!r} has tokens already. Pass its text, or no tokens.")
    tokens = _located(document.text, forms)
    ranges = () if flat else pairwise(accumulate(map(len, sentences), initial=0))
    found = [
        Sentence(first, stop, opens_paragraph=_opens_paragraph(document.text, tokens, first))
        for first, stop in ranges
    ]
    return replace(document, tokens=tokens, sentences=found)


def _sentences(tokens: Any) -> tuple[list[list[str]], bool]:
    """The sentences without their blank tokens, and whether the tokens were one flat list."""
    if isinstance(tokens, Iterable) and not isinstance(tokens, str):
        items = list(tokens)
        flat = all(isinstance(item, str) for item in items)
        if flat or all(isinstance(item, Iterable) and not isinstance(item, str) for item in items):
            sentences = [items] if flat else [list(item) for item in items]
            if all(isinstance(form, str) for sentence in sentences for form in sentence):
                return [[found[0] for found in map(VISIBLE.search, s) if found] for s in sentences], flat
    raise CistellError("tokens must be a list of strings, or a list of sentences that are lists of strings.")


def _located(text: str, forms: list[str]) -> Tokens:
    def next_word(at: int) -> int:
        return gap.end() if (gap := _GAP.match(text, at)) else at

    starts, ends, end = [], [], 0
    for form in forms:
        start = next_word(end)
        if not text.startswith(form, start):
            raise CistellError(
                f"The token {form[:40]!r} is not what the text has at character {start}: "
                f"{text[start : start + 40]!r}. Give tokens that spell the text, or leave the text out."
            )
        starts.append(start)
        ends.append(end := start + len(form))
    if (rest := next_word(end)) < len(text):
        raise CistellError(
            f"The tokens end at character {rest}, but the text goes on: {text[rest : rest + 40]!r}. "
            "Give tokens for all of it."
        )
    return Tokens(forms, starts, ends)


def _opens_paragraph(text: str, tokens: Tokens, at: int) -> bool:
    if not 0 < at < len(tokens):
        return at == 0
    return len(text[tokens.ends[at - 1] : tokens.starts[at] + 1].splitlines()) > 2


def in_sentences(document: Document, firsts: Iterable[int]) -> Document:
    """The document with sentences that open at these tokens, and paragraphs that open at blank lines."""
    tokens = tokens_of(document)
    sentences = [
        Sentence(first, stop, opens_paragraph=_opens_paragraph(document.text, tokens, first))
        for first, stop in pairwise(sorted({0, *firsts, len(tokens)}))
    ]
    return replace(document, sentences=sentences)


def spans_of(places: Any, text: str, what: str) -> list[Span]:
    """Checked ranges of characters, without the white space at their edges."""
    if not isinstance(places, Iterable) or isinstance(places, str | Mention):
        raise CistellError(f"{what} must be a list of (start, end) spans, not {repr(places)[:60]}.")
    spans = [_span(place, text, what) for place in places]
    if sum(end - start for start, end in set(spans)) > MAX_DEPTH * len(text):
        raise CistellError(f"The spans of {what} overlap more than {MAX_DEPTH} deep. Check their ends.")
    return spans


def _span(place: Any, text: str, what: str) -> Span:
    try:
        start, end = (place.start, place.end) if isinstance(place, Mention) else map(operator.index, place)
    except (TypeError, ValueError):
        raise CistellError(
            f"{what} must be a list of (start, end) spans of characters, but it holds {repr(place)[:60]}."
        ) from None
    visible = VISIBLE.search(text, start, end) if 0 <= start < end <= len(text) else None
    if visible is None:
        raise CistellError(
            f"In {what}, ({start}, {end}) covers no word of a text of {len(text)} characters. "
            "Count characters from 0, and exclude the end."
        )
    return visible.span()


def segmented(
    document: Document, spans: Sequence[Span], turns: Iterable[Span], read: Callable[[Document], Document]
) -> Document:
    """The document with the tokens and sentences that it lacks, which `read` finds in a plain text.

    Tokens are cut at the edges of all spans and turns. Sentences are cut at turns, and never inside a span.
    """
    if document.tokens is not None and (document.sentences or not len(document.tokens)):
        return document
    plain = read(Document(document.text, document.id, source=document.source))
    found, edges = tokens_of(plain), [edge for turn in turns for edge in turn]
    tokens = document.tokens
    if tokens is None:
        cuts = sorted({*edges, *(edge for span in spans for edge in span)})
        pieces = [
            piece
            for start, end in zip(found.starts, found.ends, strict=True)
            for piece in pairwise([start, *cuts[bisect_right(cuts, start) : bisect_left(cuts, end)], end])
        ]
        starts, ends = [start for start, _ in pieces], [end for _, end in pieces]
        tokens = Tokens([document.text[start:end] for start, end in pieces], starts, ends)
    firsts = {bisect_left(tokens.starts, found.starts[sentence.first]) for sentence in plain.sentences}
    for start, end in spans:
        firsts.difference_update(range(bisect_right(tokens.starts, start), bisect_left(tokens.starts, end)))
    firsts.update(bisect_left(tokens.starts, edge) for edge in edges)
    return in_sentences(replace(document, tokens=tokens), firsts)


def turns_of(speakers: Speakers | None, document: Document) -> dict[Span, str]:
    """Who speaks which characters, in order, from spans or from one name for each of the document's sentences."""
    if speakers is None:
        return {}
    turns: list[tuple[Span, Any]]
    if isinstance(speakers, Mapping):
        turns = list(zip(spans_of(speakers, document.text, "speakers"), speakers.values(), strict=True))
    elif isinstance(speakers, str) or len(speakers) != len(document.sentences):
        raise CistellError(
            f"speakers must have one name for each sentence given as tokens, and there are "
            f"{len(document.sentences)}. For a plain text, pass {{(start, end): name, ...}}."
        )
    else:
        turns = [
            ((tokens_of(document).starts[sentence.first], tokens_of(document).ends[sentence.stop - 1]), name)
            for sentence, name in zip(document.sentences, speakers, strict=True)
            if sentence.first < sentence.stop
        ]
    turns.sort(key=operator.itemgetter(0))
    for (before, _), (after, _) in pairwise(turns):
        if after[0] < before[1]:
            raise CistellError(f"In speakers, {before} and {after} overlap. Give each word one speaker.")
    return {span: str(name) for span, name in turns if name is not None}


def spoken(document: Document, turns: Mapping[Span, str]) -> Document:
    """The document in which each sentence has the speaker of the turn that it starts in, and none is empty."""
    starts, spans = tokens_of(document).starts, list(turns)
    sentences = []
    for sentence in (sentence for sentence in document.sentences if sentence.first < sentence.stop):
        start = starts[sentence.first]
        at = bisect_right(spans, start, key=operator.itemgetter(0)) - 1
        within = at >= 0 and start < spans[at][1]
        sentences.append(sentence._replace(speaker=turns[spans[at]]) if within else sentence)
    return replace(document, sentences=sentences)


def words_of(tokens: Tokens, span: Span) -> Span | None:
    """The range of tokens that has exactly these characters."""
    first, stop = bisect_right(tokens.ends, span[0]), bisect_left(tokens.starts, span[1])
    return (first, stop) if first < stop and (tokens.starts[first], tokens.ends[stop - 1]) == span else None
