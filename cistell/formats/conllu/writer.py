"""Documents as CorefUD CoNLL-U."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from cistell.document import NO_HEAD, ROOT, Document, Entity, Mention, Multiword, Sentence, Tokens
from cistell.formats.brackets import NO_WORDS, Bracket, mark, untangled
from cistell.formats.catalogue import LeftOut
from cistell.formats.chains import tokens_of
from cistell.formats.conllu.entity import DESCRIPTIONS, LINK_TYPES, STANDARD_FIELDS
from cistell.formats.conllu.reader import one_line
from cistell.formats.spacing import NO_SPACE, PARAGRAPH, escape, spell
from cistell.formats.tokens import with_tokens

_LABEL = re.compile(r"[\w.]+")
_RESERVED = re.compile(r'[-()|=,:%"\s]')
_BREAKS = re.compile(r"[\t\n\r]")
_SPACING = ("SpaceAfter=", "SpacesAfter=", "SpacesBefore=")
_LINK_KEYS = {type: key for key, type in LINK_TYPES.items()}


def write(documents: Iterable[Document], left_out: LeftOut) -> Iterator[str]:
    used: set[str] = set()
    fresh = (f"e{number}" for number in count(1))
    for original in documents:
        document = with_tokens(original, left_out)
        if not document.sentences:
            left_out["documents without words"] += 1
            continue
        annotation = _annotation(document, _labels(document.entities, used, fresh), left_out)
        yield "\n".join(_lines(document, annotation, left_out)) + "\n"


def _labels(entities: Sequence[Entity], used: set[str], fresh: Iterator[str]) -> list[str]:
    """An id names one entity in the whole file, so a source's label is kept only while it is free."""
    kept = {}
    for i, entity in enumerate(entities):
        if entity.label and entity.label not in used and _LABEL.fullmatch(entity.label):
            kept[i] = entity.label
            used.add(entity.label)
    labels = [kept.get(i) or next(name for name in fresh if name not in used) for i in range(len(entities))]
    used.update(labels)
    return labels


def _annotation(document: Document, labels: list[str], left_out: LeftOut) -> dict[int, list[str]]:
    """The coreference attributes of each word that has some."""
    tokens = tokens_of(document)
    stops = [sentence.stop for sentence in document.sentences]
    brackets: list[Bracket] = []
    openings: list[dict[int, int]] = []
    for entity, label in zip(document.entities, labels, strict=True):
        held = []
        for i, mention in enumerate(entity.mentions):
            if not mention.words:
                left_out[NO_WORDS] += 1
            elif mention.words[-1][1] > stops[bisect_right(stops, mention.words[0][0])]:
                left_out["mentions that cross a sentence boundary"] += 1
            else:
                held.append(i)
        held = [held[k] for k in untangled([entity.mentions[i].words for i in held], left_out)]
        openings.append({i: entity.mentions[i].words[0][0] for i in held})
        for i in held:
            words = entity.mentions[i].words
            fields = _fields(entity, entity.mentions[i], tokens, describe=i == held[0])
            for number, part in enumerate(words, 1):
                name = label if len(words) == 1 else f"{label}[{number}/{len(words)}]"
                brackets.append((part, name + fields, name))
    values: dict[int, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for word, marks in mark(brackets, "").items():
        values[word]["Entity"].append(marks)
    for link in document.links:
        if link.type in _LINK_KEYS and link.mention in openings[link.source] and openings[link.target]:
            subtype = f":{_quote(link.subtype)}" if link.subtype else ""
            value = f"{labels[link.target]}<{labels[link.source]}{subtype}"
            values[openings[link.source][link.mention]][_LINK_KEYS[link.type]].append(value)
        else:
            left_out[f"{link.type} links"] += 1
    return {word: [f"{k}={','.join(v)}" for k, v in sorted(items.items())] for word, items in values.items()}


def _fields(entity: Entity, mention: Mention, tokens: Tokens, *, describe: bool) -> str:
    pairs = [(key, value) for key, value in mention.attributes if key != "etype"]
    if mention.kind:
        pairs.append(("kind", mention.kind))
    if mention.confidence is not None:
        pairs.append(("confidence", f"{mention.confidence:.4f}".rstrip("0").rstrip(".")))
    for name in DESCRIPTIONS if describe else ():
        if value := getattr(entity, name):
            pairs.append((f"entity.{name}", value if isinstance(value, str) else ";".join(value)))
    other = ",".join(f"{_quote(key)}:{_quote(value)}" if value else _quote(key) for key, value in pairs)
    etype = dict(mention.attributes).get("etype") or entity.type or ""
    return f"-{_quote(etype)}-{_head_position(mention, tokens)}-{other}".removesuffix("-")


def _head_position(mention: Mention, tokens: Tokens) -> int:
    """CorefUD needs a head. An unknown one is taken from the tree, or else is the customary placeholder."""
    words = [i for first, stop in mention.words for i in range(first, stop)]
    if mention.head_word in words:
        return words.index(mention.head_word) + 1
    if tokens.heads is None:
        return 1
    inside = {*words, NO_HEAD}
    tops = [k for k, word in enumerate(words) if tokens.heads[word] not in inside]
    return min(tops, key=lambda k: not any(map(str.isalnum, tokens.forms[words[k]])), default=0) + 1


def _quote(value: str) -> str:
    return _RESERVED.sub(lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()), value)


def _spacing(document: Document, forms: list[str], left_out: LeftOut) -> tuple[list[str], list[Multiword]]:
    """The MISC of words and multiword tokens, with the spacing that reads back as the document's text."""
    tokens, text = tokens_of(document), document.text
    misc, multiwords = list(tokens.misc or ["_"] * len(tokens)), list(tokens.multiwords)
    if spell(forms, misc, document.sentences, tokens.empty, multiwords)[0] == text:
        return misc, multiwords
    stops = {token.first: token.stop for token in multiwords}
    hidden = tokens.empty.union(*(range(token.first + 1, token.stop) for token in multiwords))
    firsts = [i for i in range(len(tokens)) if i not in hidden]
    paragraphs = {bisect_right(firsts, s.first - 1) for s in document.sentences if s.opens_paragraph}
    notes: dict[int, list[str]] = defaultdict(list)
    for k, first in enumerate(firsts, 1):
        is_last = k == len(firsts)
        gap = text[
            tokens.ends[stops.get(first, first + 1) - 1] : None if is_last else tokens.starts[firsts[k]]
        ]
        usual = "" if is_last else PARAGRAPH if k in paragraphs else " "
        if gap != usual:
            notes[first].append(NO_SPACE if not gap and usual == " " else f"SpacesAfter={escape(gap)}")
    if firsts and tokens.starts[firsts[0]]:
        notes[firsts[0]].append(f"SpacesBefore={escape(text[: tokens.starts[firsts[0]]])}")
    multiwords = [
        token._replace(misc=_respaced(token.misc, notes.pop(token.first, []))) for token in multiwords
    ]
    misc = [_respaced(cell, notes.get(i, [])) for i, cell in enumerate(misc)]
    if spell(forms, misc, document.sentences, tokens.empty, multiwords)[0] != text:
        left_out["exact texts of documents whose words do not spell them"] += 1
    return misc, multiwords


def _respaced(cell: str, notes: list[str]) -> str:
    return "|".join([i for i in cell.split("|") if i != "_" and not i.startswith(_SPACING)] + notes) or "_"


def _merged(cell: str, annotation: list[str]) -> str:
    """Put each attribute in its alphabetical place, without reordering those that are there."""
    items = [] if cell == "_" else cell.split("|")
    for attribute in annotation:
        items.insert(next((k for k, item in enumerate(items) if item > attribute), len(items)), attribute)
    return "|".join(items)


def _cells(column: Sequence[str] | None, length: int) -> list[str]:
    if column is None:
        return ["_"] * length
    is_clean = all(column) and not _BREAKS.search("".join(column))
    return list(column) if is_clean else [one_line(cell) or "_" for cell in column]


def _lines(document: Document, annotation: dict[int, list[str]], left_out: LeftOut) -> Iterator[str]:
    tokens = tokens_of(document)
    layers = tokens.forms, tokens.lemmas, tokens.upos, tokens.xpos, tokens.feats, tokens.deprels, tokens.deps
    forms, lemmas, upos, xpos, feats, deprels, deps = (_cells(layer, len(tokens)) for layer in layers)
    misc, multiwords = _spacing(document, forms, left_out)
    for word, attributes in annotation.items():
        misc[word] = _merged(misc[word], attributes)
    ids = [id for sentence in document.sentences for id in _ids(sentence, tokens.empty)]
    special = {ROOT: "0", NO_HEAD: "_"}
    heads = [special[head] if head < 0 else ids[head] for head in tokens.heads or [NO_HEAD] * len(tokens)]
    rows = list(
        map("\t".join, zip(ids, forms, lemmas, upos, xpos, feats, heads, deprels, deps, misc, strict=True))
    )
    for first, stop, form, notes in multiwords:
        rows[first] = "\t".join([f"{ids[first]}-{ids[stop - 1]}", form, *"_" * 7, f"{notes}\n{rows[first]}"])
    yield f"# newdoc id = {_comment(document.id)}"
    yield f"# global.Entity = {STANDARD_FIELDS}"
    yield from (f"# meta::{_comment(key)} = {_comment(value)}" for key, value in document.meta.items())
    for number, sentence in enumerate(document.sentences, 1):
        yield from (f"# {_comment(comment)}" for comment in _comments(document, sentence, number))
        yield from rows[sentence.first : sentence.stop]
        yield ""


def _ids(sentence: Sentence, empty: frozenset[int]) -> Iterator[str]:
    word = node = 0
    for i in range(sentence.first, sentence.stop):
        word, node = (word, node + 1) if i in empty else (word + 1, 0)
        yield f"{word}.{node}" if node else str(word)


def _comments(document: Document, sentence: Sentence, number: int) -> Iterator[str]:
    tokens = tokens_of(document)
    keys = [comment.partition("=")[0].strip() for comment in sentence.comments]
    if sentence.opens_paragraph and "newpar id" not in keys:
        yield "newpar"
    yield from (c for key, c in zip(keys, sentence.comments, strict=True) if key.startswith("newpar"))
    yield "sent_id = " + (sentence.id or re.sub(r"[\s/]", "_", f"{document.id}-{number}"))
    if sentence.speaker is not None:
        yield f"speaker = {sentence.speaker}"
    if sentence.addressee is not None:
        yield f"addressee = {sentence.addressee}"
    yield from (c for key, c in zip(keys, sentence.comments, strict=True) if not key.startswith("newpar"))
    if "text" not in keys:
        start, end = tokens.starts[sentence.first], tokens.ends[sentence.stop - 1]
        yield f"text = {one_line(document.text[start:end])}"


def _comment(text: str) -> str:
    return _BREAKS.sub(" ", text)
