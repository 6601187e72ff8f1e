"""AnCora's XML: constituent trees whose nodes carry `entity="entity3"`.

A predicate and the clause that a noun phrase sums up share that number too, and only `coreftype` tells them from
the mentions. They become entities of their own, joined to it by typed links.
"""

from collections.abc import Iterator

from cistell.document import Document
from cistell.formats.source import Source
from cistell.formats.tools.markables import Annotation, Markable
from cistell.formats.tools.markup import Element, expect, parse
from cistell.formats.tools.words import worded

_KEPT = ("entityref", "coreftype", "corefsubtype", "identdegree", "homophoricdd", "title", "func", "tem")
_CLAUSES = ("s", "sentence", "grup.verb", "infinitiu", "gerundi", "participi")
# Where a phrase has its head, best first.
_HEADS = (
    "grup.nom",
    "grup.verb",
    "infinitiu",
    "gerundi",
    "participi",
    "n",
    "p",
    "w",
    "z",
    "v",
    "sn",
    "relatiu",
)


def read(source: Source) -> Iterator[Document]:
    top = parse(source)
    for position, article in enumerate(list(top.find("article")) or [top], 1):
        trees = _Trees(Annotation(source))
        for sentence in expect(source, article, "sentence"):
            trees.sentences.append([])
            trees.visit(sentence)
        trees.relate()
        id = source.unnamed(position).replace(".tbf", "")
        yield trees.annotation.onto(worded(trees.sentences, id, lemmas=trees.lemmas, xpos=trees.tags))


class _Trees:
    def __init__(self, annotation: Annotation) -> None:
        self.annotation = annotation
        self.sentences: list[list[str | None]] = []
        self.lemmas: list[str] = []
        self.tags: list[str] = []
        self._nodes: dict[str, Element] = {}

    def visit(self, node: Element) -> int | None:
        """Add the node's words and markables, and give its head word."""
        first = len(self.tags)
        heads = [(child.tag, head) for child in node.children if (head := self.visit(child)) is not None]
        if not heads and (node.get("wd") or (node.get("elliptic") == "yes" and node.tag == "sn")):
            self._add_words(node)
        if first == len(self.tags):
            self.annotation.source.left_out["mentions that cover no word"] += bool(node.get("entity"))
            return None
        ranked = (
            (_HEADS.index(tag) if tag in _HEADS else len(_HEADS) + (tag == "f"), at) for tag, at in heads
        )
        head = min(ranked, default=(0, first))[1]
        if entity := node.get("entity"):
            attributes = {name: node.get(name) for name in _KEPT if node.get(name)} | {
                "etype": node.get("ne")
            }
            chain = "+".join(sorted(entity.split("+"), key=lambda name: (len(name), name)))
            markable = Markable(node.line, (), [(first, len(self.tags))], attributes, chain, head_word=head)
            self._nodes[self.annotation.add(None, markable)] = node
        return head

    def _add_words(self, node: Element) -> None:
        """A multiword such as `Real_Madrid` is cut into its words, which share its tag."""
        form, lemma = node.get("wd"), node.get("lem")
        words: list[str | None] = [*form.replace("_", " ").split()] or [form.strip() or None]
        lemmas = lemma.replace("_", " ").split()
        self.sentences[-1] += words
        self.lemmas += lemmas if len(lemmas) == len(words) else ["_"] * len(words)
        self.tags += [node.get("pos") or "_"] * len(words)

    def relate(self) -> None:
        markables, relate = self.annotation.markables, self.annotation.relate
        chains: dict[str, list[str]] = {}
        for id in sorted(markables, key=lambda id: (markables[id].words[0][0], -markables[id].words[0][1])):
            chains.setdefault(markables[id].chain or "", []).append(id)
        firsts = {name: self._set_apart(name, ids) for name, ids in chains.items()}
        for name, first in firsts.items():
            for member in name.split("+") if "+" in name else ():
                if member in firsts:
                    relate(("split", None), first, [firsts[member]], markables[first].line)
                else:
                    self.annotation.source.left_out["members of groups that are mentioned nowhere"] += 1

    def _set_apart(self, name: str, ids: list[str]) -> str:
        """Take out of a chain what is not identical with the rest, and give the first mention that stays."""
        nodes, markables = self._nodes, self.annotation.markables
        deictic = [id for id in ids if nodes[id].get("coreftype") == "dx"]
        # A verb that is linked as identical stands for its clitic.
        clauses = {
            id: None
            for id in (ids if deictic else ())
            if nodes[id].tag in _CLAUSES or (nodes[id].tag == "v" and nodes[id].get("coreftype") != "ident")
        }
        predicates = {id: None for id in ids if nodes[id].get("coreftype") == "pred" and id not in clauses}
        if not (rest := [id for id in ids if id not in clauses and id not in predicates]):
            return ids[0]
        for id in clauses:
            markables[id].chain = f"{name}.clause"
        for id in predicates:
            markables[id].chain = None
        pairs = [("predication", id, rest[0]) for id in predicates]
        pairs += [("deixis", id, next(iter(clauses))) for id in deictic if clauses and id not in clauses]
        for type, anaphor, antecedent in pairs:
            subtype = nodes[anaphor].get("corefsubtype") or None
            self.annotation.relate((type, subtype), anaphor, [antecedent], nodes[anaphor].line)
        return rest[0]
