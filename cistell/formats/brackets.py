"""Fitting a document's mentions into formats that mark them on words."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate

from cistell.document import Document, Mention, Sentence, Span
from cistell.formats.catalogue import LeftOut
from cistell.formats.chains import tokens_of

Bracket = tuple[Span, str, str]  # the words, what follows "(", and what precedes ")"
NO_WORDS = "mentions that cover no word"


def mark(brackets: Iterable[Bracket], separator: str) -> dict[int, str]:
    """Each word's brackets, properly nested. Those of one span open in the order given."""
    opening: dict[int, list[str]] = defaultdict(list)
    single: dict[int, list[str]] = defaultdict(list)
    closing: dict[int, list[str]] = defaultdict(list)
    for (first, stop), opener, closer in sorted(brackets, key=lambda item: (item[0][0], -item[0][1])):
        if stop - first == 1:
            single[first].append(f"({opener})")
        else:
            opening[first].append(f"({opener}")
            closing[stop - 1].append(f"{closer})")
    # With no separator, an opening bracket just before a closing one would run into it.
    return {
        word: separator.join(
            closing[word][::-1] + opening[word] + single[word]
            if opening[word]
            else single[word] + closing[word][::-1]
        )
        for word in {*opening, *single, *closing}
    }


def untangled(mentions: Sequence[tuple[Span, ...]], left_out: LeftOut) -> list[int]:
    """Which of one entity's mentions can be bracketed. Of two that would read back otherwise, the first."""
    kept: list[int] = []
    around: list[tuple[Span, ...]] = []
    for i in sorted(range(len(mentions)), key=lambda i: (mentions[i][0][0], -mentions[i][-1][1])):
        words = mentions[i]
        around = [other for other in around if other[-1][1] > words[0][0]]
        if any(_tangled(other, words) for other in around):
            left_out["mentions that cross another of their own entity"] += 1
        else:
            kept.append(i)
            around.append(words)
    return kept


def _tangled(earlier: tuple[Span, ...], later: tuple[Span, ...]) -> bool:
    if len(earlier) > 1 and len(later) > 1:
        return any(later[0][0] < edge < later[-1][1] for part in earlier for edge in part)
    return any(a < c < b < d or c < a < d < b for a, b in earlier for c, d in later)


def flatten(
    document: Document, left_out: LeftOut
) -> tuple[list[tuple[Sentence, list[int]]], list[list[Span]]]:
    """For formats of plain words and plain ranges: each sentence's tokens, and each entity's ranges.

    Empty nodes go, and the ranges count only the words that stay. A discontinuous mention keeps the part
    that holds its head, unless that part is a mention already.
    """
    tokens = tokens_of(document)
    before = [0, *accumulate(int(i not in tokens.empty) for i in range(len(tokens)))]
    mentions = document.mentions
    taken = {(before[m.words[0][0]], before[m.words[0][1]]) for m in mentions if len(m.words) == 1}
    chains = []
    for entity in document.entities:
        spans = []
        for mention in entity.mentions:
            first, stop = main_part(mention)
            span = before[first], before[stop]
            if span[0] == span[1]:
                left_out["zero mentions" if mention.is_zero else NO_WORDS] += 1
            elif len(mention.words) > 1 and span in taken:
                left_out["discontinuous mentions"] += 1
            else:
                left_out["all but the head's part of discontinuous mentions"] += len(mention.words) > 1
                taken.add(span)
                spans.append(span)
        chains.append(spans)
    left_out["empty nodes"] += len(tokens.empty)
    left_out["written forms of multiword tokens"] += len(tokens.multiwords)
    left_out.update(f"{link.type} links" for link in document.links)
    left_out["entity types"] += sum(entity.type is not None for entity in document.entities)
    if any(m.words and m.head_word not in (None, m.words[0][0]) for m in mentions):
        left_out["heads of mentions"] += sum(m.head_word is not None for m in mentions)
    left_out["dependency trees"] += len(document.sentences) if tokens.heads else 0
    rows = [(s, [i for i in range(s.first, s.stop) if i not in tokens.empty]) for s in document.sentences]
    return [(sentence, words) for sentence, words in rows if words], chains


def main_part(mention: Mention) -> Span:
    head = mention.head_word
    holding = (part for part in mention.words if head is not None and part[0] <= head < part[1])
    return next(holding, mention.words[0] if mention.words else (0, 0))
