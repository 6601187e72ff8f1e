"""MMAX2: a `.mmax` file names the words, and `common_paths.xml` the levels of markables over them.

Chains are sets (`coref_class="set_3"`) or pointers (`antecedent="markable_7"`). A level holds mentions if it has
either, if a pointer leads into it, or if its name says so.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from cistell.document import Document, Span
from cistell.formats.source import Source, opened
from cistell.formats.tools.markables import Annotation, Markable
from cistell.formats.tools.markup import Element, expect, parse
from cistell.formats.tools.relations import IDENTITY, classify
from cistell.formats.tools.words import worded

_SET = re.compile(r"set_\d+")
_POINTER = re.compile(r"(?:[^\s:;]+:)?markable_\w+(?:;(?:[^\s:;]+:)?markable_\w+)*;?")
_OF_MENTIONS = re.compile(r"coref|mark(able)?s?$|mention|entit|anaph", re.IGNORECASE)
_OF_SENTENCES = re.compile(r"sent(ence)?s?|utterances?", re.IGNORECASE)
_RELATION_TYPES = ("anaphor_type", "relation", "type")

Level = tuple[Source, list[Element]]


def read(source: Source) -> Iterator[Document]:
    [name, *_] = expect(source, parse(source), "words")
    listing, paths = _load(source, name.line, "common_paths.xml")
    basedata, markables = (
        next((each.text.strip() for each in paths.find(tag)), "")
        for tag in ("basedata_path", "markable_path")
    )
    file, top = _load(source, name.line, basedata, name.text.strip())
    words = expect(file, top, "word")
    places = {word.get("id"): i for i, word in enumerate(words)}
    levels: dict[str, Level] = {}
    for level in expect(listing, paths, "level"):
        file, top = _load(source, None, markables, level.text.strip().replace("$", source.stem))
        levels[level.get("name")] = file, list(top.find("markable"))
    edges = {0, len(words)}
    for file, sentences in (levels.pop(name) for name in list(levels) if _OF_SENTENCES.fullmatch(name)):
        edges.update(edge for each in sentences for span in _words(file, each, places) for edge in span)
    forms = [" ".join(word.text.split()) or "_" for word in words]
    if len(edges) == 2:
        edges.update(i for i, form in enumerate(forms, 1) if form in (".", "!", "?"))
    document = worded([forms[first:stop] for first, stop in pairwise(sorted(edges))], source.stem)
    yield _annotation(source, levels, places).onto(document)


def _load(project: Source, line: int | None, *names: str) -> tuple[Source, Element]:
    if project.path is None:
        raise project.error(None, "an MMAX2 project has several files. Name its .mmax file or its folder.")
    relative = Path(*(name.replace("\\", "/") for name in names))
    if relative.is_absolute() or ".." in relative.parts:
        raise project.error(
            line, f"the project names {relative}, outside its folder. Move that file into it."
        )
    path = project.path.parent / relative
    if not path.is_file():
        raise project.error(line, f"the project's file {path} is missing. Copy the whole project.")
    with opened(path, project.encoding) as file:
        return file, parse(file)


def _words(file: Source, markable: Element, places: dict[str, int]) -> list[Span]:
    spans = []
    for part in markable.get("span").split(","):
        first, _, last = (id.strip() for id in part.partition(".."))
        if first not in places or places.get(last or first, -1) < places[first]:
            raise file.error(
                markable.line, f"{part[:60]!r} is not a range of the words. Write word_3..word_5."
            )
        spans.append((places[first], places[last or first] + 1))
    joined: list[Span] = []
    for start, stop in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(stop, joined[-1][1])
        else:
            joined.append((start, stop))
    return joined


def _pointed_to(level: str, value: str) -> list[str]:
    ids = filter(None, value.split(";")) if _POINTER.fullmatch(value) else ()
    return [id if ":" in id else f"{level}:{id}" for id in ids]


def _annotation(source: Source, levels: dict[str, Level], places: dict[str, int]) -> Annotation:
    wanted = {name for name in levels if _OF_MENTIONS.search(name)}
    for name, (_, elements) in levels.items():
        for value in (value for element in elements for value in element.without("id").values()):
            if _SET.fullmatch(value) or _pointed_to(name, value):
                wanted.update([name, *(id.partition(":")[0] for id in _pointed_to(name, value))])
    known = {f"{name}:{element.get('id')}" for name, (_, elements) in levels.items() for element in elements}
    annotation = Annotation(source)
    for name in filter(wanted.__contains__, levels):
        annotation.source, elements = levels[name]
        for element in elements:
            _add(annotation, name, element, _words(annotation.source, element, places), known)
    annotation.source = source
    return annotation


def _add(annotation: Annotation, level: str, element: Element, words: list[Span], known: set[str]) -> None:
    markable = Markable(element.line, words=words)
    id = annotation.add(f"{level}:{element.get('id')}", markable)
    for name, value in element.without("id", "span", "mmax_level").items():
        if _SET.fullmatch(value) and not markable.chain and classify(name, IDENTITY)[0] == IDENTITY:
            markable.chain = f"{level}.{value}"
        elif antecedents := _pointed_to(level, value):
            if not known.issuperset(antecedents):
                raise annotation.source.error(
                    element.line, f"{name} points to no markable: {value}. Correct it."
                )
            kind = classify(name)
            if kind[0] == IDENTITY:  # unless another attribute says what sort of anaphor this is
                said = (
                    classify(element.get(key).removeprefix("anaphor_"), IDENTITY) for key in _RELATION_TYPES
                )
                kind = next((each for each in said if each[0] != IDENTITY), kind)
            annotation.relate(kind, id, antecedents, element.line)
        elif value not in ("", "empty"):
            markable.attributes[name] = value
