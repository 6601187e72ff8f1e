"""SemEval-2010 Task 1: one word a line, each layer in a gold column and a predicted one, and coreference last.

The columns are ID, TOKEN, then the pairs for LEMMA, POS, FEAT, HEAD, DEPREL, NE and PRED, then roles. A word that is
just `_` is an elliptical subject.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from cistell.document import NO_HEAD, ROOT, Document, Span
from cistell.formats.brackets import NO_WORDS, Bracket, main_part, mark, untangled
from cistell.formats.catalogue import LeftOut
from cistell.formats.chains import group, tokens_of
from cistell.formats.conll2012 import Row, entity_numbers, find_mentions, sections
from cistell.formats.source import Malformed, Source
from cistell.formats.tokens import with_tokens
from cistell.formats.tools.words import worded

LEMMA, POS, FEAT, HEAD, DEPREL, NE = range(2, 14, 2)
_UPOS = re.compile("ADJ|ADP|ADV|AUX|CCONJ|DET|INTJ|NOUN|NUM|PART|PRON|PROPN|PUNCT|SCONJ|SYM|VERB|X|_")


def read(source: Source, predicted: bool = False) -> Iterator[Document]:
    for position, (title, sentences) in enumerate(sections(source), 1):
        rows = [row for sentence in sentences for row in sentence]
        name = (re.fullmatch(r"\((.*)\);.*", title) or [title, title])[1]
        try:
            document = _document(sentences, rows, predicted)
        except Malformed as fault:
            raise source.error(rows[fault.row or 0][0], str(fault)) from None
        yield replace(document, id=name if name.strip("_ ") else source.unnamed(position), source=source.name)


def _document(sentences: list[list[Row]], rows: list[Row], predicted: bool) -> Document:
    for i, (_, cells) in enumerate(rows):
        if len(cells) < 3 or not cells[0].isdecimal():
            raise Malformed("expected SemEval-2010's columns: a number, the word, …, coreference.", i)

    def layer(gold: int) -> list[str]:
        """The gold column, unless the predicted one is asked for or is all that this language has."""
        for index in (gold + 1,) if predicted else (gold, gold + 1):
            values = [(cells[index] or "_") if index < len(cells) - 1 else "_" for _, cells in rows]
            if any(value not in ("_", "-") for value in values):
                return values
        return ["_"] * len(rows)

    words = [[None if cells[1] in ("_", "") else cells[1] for _, cells in sentence] for sentence in sentences]
    tags = layer(POS)
    columns = {
        "lemmas": layer(LEMMA),
        "upos" if all(map(_UPOS.fullmatch, set(tags))) else "xpos": tags,
        "feats": layer(FEAT),
    }
    document = _with_trees(worded(words, "", **columns), layer(HEAD), layer(DEPREL))
    named = {item[4]: item[3] for item in find_mentions(layer(NE))}
    found = [
        (*item[:5], (named.get(item[4]), *item[5][1:]))
        for item in find_mentions([cells[-1] for _, cells in rows])
    ]
    return replace(document, entities=group(document, found))


def _with_trees(document: Document, numbers: list[str], deprels: list[str]) -> Document:
    """As in CoNLL-U, an empty node stands outside the tree, and has its head among the enhanced dependencies."""
    tokens = tokens_of(document)
    if set(numbers) <= {"_"}:
        return document
    heads, deps = [NO_HEAD] * len(tokens), ["_"] * len(tokens)
    for first, stop, *_ in document.sentences:
        ids = {
            word: id for id, word in enumerate((i for i in range(first, stop) if i not in tokens.empty), 1)
        }
        for i in (i for i in range(first, stop) if numbers[i] not in ("_", "-")):
            if not (re.fullmatch("[0-9]{1,9}", numbers[i]) and int(numbers[i]) <= stop - first):
                raise Malformed(
                    f"the head {numbers[i]!r} is not a word of this sentence. Check the columns.", i
                )
            head = first + int(numbers[i]) - 1 if int(numbers[i]) else ROOT
            if i in tokens.empty:
                deps[i], deprels[i] = f"{ids.get(head, 0)}:{deprels[i]}", "_"
            else:
                heads[i] = NO_HEAD if head in tokens.empty else head
    return replace(
        document, tokens=replace(tokens, heads=heads, deprels=deprels, deps=deps if tokens.empty else None)
    )


def write(documents: Iterable[Document], left_out: LeftOut, predicted: bool = False) -> Iterator[str]:
    for original in documents:
        document = with_tokens(original, left_out)
        tokens = tokens_of(document)
        marks, names = _brackets(document, left_out)
        name = " ".join(document.id.split())
        lines = [f"#begin document {name}"]
        for first, stop, *_ in document.sentences:
            words = [i for i in range(first, stop) if i not in tokens.empty]
            for i in range(first, stop):
                layers = (tokens.lemmas, tokens.upos or tokens.xpos, tokens.feats)
                values = [
                    *(layer[i] if layer else "_" for layer in layers),
                    *_dependency(document, i, first, words),
                ]
                pairs = (
                    ("_", value) if predicted else (value, "_") for value in (*values, names.get(i, "_"), "_")
                )
                form = "_" if i in tokens.empty else tokens.forms[i]
                cells = [
                    str(i - first + 1),
                    form,
                    *(cell for pair in pairs for cell in pair),
                    marks.get(i, "_"),
                ]
                lines.append("\t".join(" ".join(cell.split()) or "_" for cell in cells))
            left_out["words that are only _, which stands for a zero"] += sum(
                tokens.forms[i] == "_" for i in words
            )
            lines.append("")
        yield "\n".join([*lines, f"#end document {name}\n"])


def _dependency(document: Document, i: int, first: int, words: Sequence[int]) -> tuple[str, str]:
    tokens = tokens_of(document)
    if i in tokens.empty:
        found = re.match(r"([0-9]{1,9}):([^|]*)", tokens.deps[i] if tokens.deps else "")
        if not (found and int(found[1]) <= len(words)):
            return "_", "_"
        return str(words[int(found[1]) - 1] - first + 1 if int(found[1]) else 0), found[2]
    head = tokens.heads[i] if tokens.heads else NO_HEAD
    number = "_" if head == NO_HEAD else "0" if head == ROOT else str(head - first + 1)
    return number, tokens.deprels[i] if tokens.deprels else "_"


def _brackets(document: Document, left_out: LeftOut) -> tuple[dict[int, str], dict[int, str]]:
    """The column of coreference, and that of named entities, which holds an entity's type on one mention."""
    brackets: list[Bracket] = []
    typed: dict[str, list[Span]] = {}
    for entity, label in zip(document.entities, entity_numbers(document.entities), strict=True):
        mentions = [mention for mention in entity.mentions if mention.words]
        left_out[NO_WORDS] += len(entity.mentions) - len(mentions)
        left_out["all but the head's part of discontinuous mentions"] += sum(
            len(m.words) > 1 for m in mentions
        )
        left_out["heads of mentions"] += sum(m.head_word not in (None, m.words[0][0]) for m in mentions)
        kept = [mentions[i] for i in untangled([(main_part(m),) for m in mentions], left_out)]
        brackets += [(main_part(mention), label, label) for mention in kept]
        if entity.type and kept:
            spans = typed.setdefault(re.sub(r"[\s()|*]", "_", entity.type), [])
            spans += map(main_part, [m for m in kept if m.kind == "name"] or kept[:1])
    lost: LeftOut = Counter()
    names = [
        (spans[i], name, name)
        for name, spans in typed.items()
        for i in untangled([(s,) for s in spans], lost)
    ]
    left_out["entity types"] += lost.total()
    left_out["written forms of multiword tokens"] += len(tokens_of(document).multiwords)
    left_out.update(f"{link.type} links" for link in document.links)
    return mark(brackets, "|"), mark(names, "|")


read_predicted, write_predicted = partial(read, predicted=True), partial(write, predicted=True)
