"""Short training documents from model-labelled templates; `features/en/drills/README.md` has the notation."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass, field
from random import Random

from cistell.document import Document, Entity, Mention, Sentence
from cistell.empty_nodes import pending_zero, with_empty_nodes
from cistell.errors import CistellError, unknown
from cistell.languages import Language
from cistell.resources import shipped

JOINED_SHARE = 0.1
TRIES = 30
SMALL_LIST = 6  # such a list is a closed class, whose words may come twice in a document
ZERO = "Ø"
GENDERS = ("masculine", "feminine")

_CHOICE = re.compile(r"\{([^{}]*)\}")
_LABEL = r"[A-Za-z]\d?"
_SLOT = re.compile(rf"\[({_LABEL}) |\]|(?:\b({_LABEL}))?~(\w+)|<([\w.]+)>")
_MARK = re.compile(rf"(\[{_LABEL} |\]| //? )")
_WORD = re.compile(r"\w\w+")


@dataclass(slots=True)
class _Referent:
    type: str | None
    gender: str | None
    number: str | None
    tag: str | None
    gender_shown: bool
    forms: dict[str, str] = field(default_factory=dict)


@dataclass(slots=True)
class _Bracket:
    referent: _Referent
    start: int
    end: int = 0
    head: int | None = None
    kind: str = "nominal"
    children: list["_Bracket"] = field(default_factory=list)


@dataclass(slots=True)
class _Drill:
    text: str = ""
    brackets: list[_Bracket] = field(default_factory=list)
    sentences: dict[int, bool] = field(default_factory=lambda: {0: True})  # start: opens a paragraph


class Grammar:
    """The templates and word lists of one language."""

    def __init__(self, sources: list[str]) -> None:
        self.lists: dict[str, list[str]] = defaultdict(list)
        self.tables: dict[str, tuple[list[str], list[str]]] = {}  # form.tag: columns, rows
        for section in re.split(r"(?m)^(?==)", "\n".join(sources))[1:]:
            header, *lines = [line for line in section.splitlines() if line and line[0] != "#"]
            sign, name = header.split()
            self.lists[name] += lines if sign == "==" else ", ".join(lines).split(", ")
            forms, dot, tag = name.partition(".")
            columns = forms.split("/")
            self.tables.update({form + dot + tag: (columns, self.lists[name]) for form in columns})
        self.cast = {row.split()[0]: row.split()[1:] for row in self.lists["cast"]}
        self.spelling = [(re.compile(a), b) for a, b in (r.split(" -> ") for r in self.lists["spelling"])]
        self.pronouns, self.common = set(self.lists["pronoun"]), set(self.lists["common"])
        self.head = re.compile(
            rf"\*|(?<!\S)\w[^\s*]*(?=, | \(| (?:{'|'.join(self.lists['postmodifier'])})\b)"
        )
        self._short = re.compile(rf"\b({_LABEL}):(\w+)({'|'.join(self.lists['genitive'])})?")
        self.templates = [self._short.sub(self._bracket, line) for line in self.lists["template"]]

    def _bracket(self, match: re.Match[str]) -> str:
        label, form, ending = match.groups("")
        if form.lower() in self.pronouns:  # what follows a pronoun is a verb, however like a genitive
            return f"[{label} {'~' if f'{form}.{GENDERS[0]}' in self.tables else ''}{form}]{ending}"
        return f"[{label} ~{form}{ending}]"


class _Filler:
    """One use of a template: its referents, and the words that no other slot may take."""

    def __init__(self, grammar: Grammar, random: Random) -> None:
        self.grammar, self.random = grammar, random
        self.referents: dict[str, _Referent] = {}
        self.used: set[str] = set()

    def drill(self, template: str) -> _Drill:
        self.used.update(_WORD.findall(template.lower()))
        marked = self._fill(template, "_")
        for pattern, replacement in self.grammar.spelling:
            marked = pattern.sub(replacement, marked)
        return self._read(marked)

    def _choose(self, text: str) -> str:
        found = "{" in text
        while found:
            text, count = _CHOICE.subn(lambda match: self.random.choice(match[1].split("|")), text)
            found = count > 0
        return text

    def _referent(self, label: str) -> _Referent:
        if label not in self.referents:
            if label[0] not in self.grammar.cast:
                raise unknown("label in a drill", label, self.grammar.cast)
            type_, gender, number, tag = [self._choose(cell) for cell in self.grammar.cast[label[0]]]
            drawn = gender == "any" or gender[0] in "=!"
            if gender == "any":
                gender = self.random.choice(GENDERS)
            elif drawn:
                gender = GENDERS[(self._referent(gender[1:]).gender == GENDERS[1]) ^ (gender[0] == "!")]
            a, b, c, d = [None if cell == "-" else cell for cell in (type_, gender, number, tag)]
            self.referents[label] = _Referent(a, b, c, d, not drawn)
        return self.referents[label]

    def _draw(self, name: str, owner: str) -> dict[str, str]:
        if name not in self.grammar.tables:
            raise unknown("list in a drill", name, self.grammar.tables)
        columns, rows = self.grammar.tables[name]
        for _ in range(TRIES):
            cells = self.random.choice(rows).split("/")
            word = cells[0].rpartition(" ")[2].lower()
            if len(rows) <= SMALL_LIST or word not in self.used:
                break
        self.used.add(word)
        return {column: self._fill(cell, owner) for column, cell in zip(columns, cells, strict=True)}

    def _form(self, label: str, form: str) -> str:
        referent = self._referent(label)
        if form not in referent.forms:
            tagged, gendered = f"{form}.{referent.tag}", f"{form}.{referent.gender}"
            name = next((name for name in (tagged, gendered) if name in self.grammar.tables), form)
            referent.gender_shown |= name == gendered
            referent.forms.update(self._draw(name, label))
        return referent.forms[form]

    def _fill(self, text: str, owner: str) -> str:
        if text.isalpha():
            return text
        owners = [owner]

        def replace(match: re.Match[str]) -> str:
            opened, other, form, name = match.groups()
            if form:
                return self._form(other, form).replace("*", "") if other else self._form(owners[-1], form)
            if name:
                return self._draw(name, "_")[name.partition(".")[0]]
            if opened:
                owners.append(opened)
            else:
                owners.pop()
            return match[0]

        return _SLOT.sub(replace, self._choose(text))

    def _read(self, marked: str) -> _Drill:
        drill, text, capitals = _Drill(), "", [0]
        stack: list[_Bracket] = []
        for piece in filter(None, _MARK.split(marked)):
            if piece == "]":
                drill.brackets.append(self._close(stack.pop(), text))
            elif piece[0] == "[":
                bracket = _Bracket(self._referent(piece[1:-1]), len(text))
                if stack:
                    stack[-1].children.append(bracket)
                stack.append(bracket)
            elif piece in (" / ", " // "):
                text += " " if piece == " / " else "\n\n"
                drill.sentences[len(text)] = piece == " // "
                capitals.append(len(text))
            else:
                if stack and stack[-1].head is None and (head := self.grammar.head.search(piece)):
                    stack[-1].head = len(text) + head.start()
                first, *rest = piece.replace("*", "").replace(ZERO, "").split("^")
                text += first
                for part in rest:
                    capitals.append(len(text))
                    text += part
        for at in capitals:
            at = next((n for n in range(at, min(at + 3, len(text))) if text[n].isalnum()), at)  # past « or ¿
            text = text[:at] + text[at].upper() + text[at + 1 :]
        drill.text = text
        drill.brackets.sort(key=lambda bracket: (bracket.start, -bracket.end))
        return drill

    def _close(self, bracket: _Bracket, text: str) -> _Bracket:
        bracket.end = len(text)
        if bracket.start == bracket.end:
            bracket.kind, bracket.head = "zero", bracket.start
            return bracket
        if bracket.head is None and bracket.children and bracket.children[-1].end == bracket.end:
            bracket.head = bracket.children[0].head  # a coordination
            return bracket
        if bracket.head is None:
            bracket.head = max(bracket.start, text.rfind(" ") + 1)
        if text[bracket.start :].lower() in self.grammar.pronouns:
            bracket.kind = "pronoun"
        elif text[bracket.head].isupper():  # sentences have not been capitalised yet
            bracket.kind = "name"
        return bracket


def _traits(drill: _Drill, grammar: Grammar) -> set[str] | None:
    """What a drill must not share with its neighbours; None if it could be read as continuing any."""
    words = set(re.findall(r"\w+", drill.text.lower()))
    firsts = {id(bracket.referent): bracket for bracket in reversed(drill.brackets)}.values()
    if not firsts or not words.isdisjoint(grammar.lists["participant"]):
        return None
    for first in firsts:
        anchored = first.kind == "name" or first.children
        if first.kind in ("pronoun", "zero") or (first.referent.type == "person" and not anchored):
            return None
    return (words - grammar.common) | ({f"<{first.referent.type}>" for first in firsts} - {"<person>"})


def _document(drills: list[_Drill], language: Language, name: str) -> Document:
    text = "\n\n".join([drill.text for drill in drills])
    tokens = language.words(text)
    starts = tokens.starts
    sentences: list[Sentence] = []
    entities: list[Entity] = []
    document = Document(text, name, tokens, sentences, entities)
    offset = 0
    for drill in drills:
        edges = [bisect_left(starts, offset + at) for at in (*drill.sentences, len(drill.text))]
        for first, stop, opens in zip(edges, edges[1:], drill.sentences.values(), strict=False):
            sentences.append(Sentence(first, stop, opens_paragraph=opens))
        chains: dict[int, tuple[_Referent, list[Mention]]] = {}
        for b in drill.brackets:
            words = bisect_right(starts, offset + b.start) - 1, bisect_left(starts, offset + b.end)
            mention = document.mention([words], bisect_right(starts, offset + (b.head or 0)) - 1, kind=b.kind)
            if b.kind == "zero":
                mention = pending_zero(tokens, words[0], words[0])
            chains.setdefault(id(b.referent), (b.referent, []))[1].append(mention)
        for referent, mentions in chains.values():
            gender = referent.gender if referent.gender_shown else None
            entities.append(Entity(len(entities), (*mentions,), None, referent.type, gender, referent.number))
        offset += len(drill.text) + 2
    return with_empty_nodes(document)


def load_grammar(language: Language) -> Grammar:
    folder = shipped("features") / language.code / "drills"
    paths = sorted(folder.glob("*.txt"))
    if not paths:
        raise CistellError(f"There are no drills in {folder}. Train this language without drills.")
    return Grammar([path.read_text(encoding="utf-8-sig") for path in paths])


def generate(language: Language, count: int, seed: int) -> list[Document]:
    """`count` documents, which go through all the templates, in a shuffled order, before any comes again."""
    grammar, random = load_grammar(language), Random(seed)
    templates = random.sample(grammar.templates, len(grammar.templates))
    documents: list[Document] = []
    owed = 0.0  # joined documents; one falls due until a drill comes that can have neighbours
    for index in range(count):
        drills = [_Filler(grammar, random).drill(templates[index % len(templates)])]
        owed += JOINED_SHARE
        if owed >= 1 and (taken := _traits(drills[0], grammar)):
            size = random.choice((2, 2, 3))
            for _ in range(TRIES):
                other = _Filler(grammar, random).drill(random.choice(templates))
                if (traits := _traits(other, grammar)) and traits.isdisjoint(taken):
                    drills.append(other)
                    taken |= traits
                if len(drills) == size:
                    break
            owed -= len(drills) > 1
        documents.append(_document(drills, language, f"drill-{seed}-{index}"))
    return documents
