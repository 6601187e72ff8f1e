"""The phrases of the mentions that a document brings."""

from bisect import bisect_left, bisect_right

from cistell.analysis.syntax.mentions import Phrase, conjuncts
from cistell.analysis.syntax.subjects import zeros
from cistell.analysis.syntax.tree import NOMINAL_TAGS, Tree, place
from cistell.document import Mention
from cistell.errors import CistellError


def given_phrases(tree: Tree) -> tuple[list[Phrase], list[Mention]]:
    """The document's own mentions, each span once, and their phrases."""
    document = tree.words.document
    by_words = {mention.words: mention for mention in (_on_tokens(tree, m) for m in document.mentions)}
    mentions = sorted(by_words.values(), key=lambda m: (m.words[0][0], -m.words[-1][1], m.words))
    # A corpus without heads names each mention's first word in their place.
    real_heads = any(mention.head_word not in (None, mention.words[0][0]) for mention in mentions)

    def lowness(at: int) -> tuple[bool, bool, int, bool]:
        is_mark = tree.relation[at] == "punct"
        return at in tree.words.tokens.empty, is_mark, tree.depth[at], tree.tag[at] not in NOMINAL_TAGS

    verbs = {zero.node: zero for zero in zeros(tree)} if tree.words.tokens.empty else {}

    def phrase(mention: Mention) -> Phrase:
        inside = [at for first, stop in mention.words for at in range(first, stop)]
        first, stop = inside[0], inside[-1] + 1
        if len(inside) == 1 and first in verbs:
            return Phrase.of_zero(verbs[first])
        if tree.words.host(first, stop) == first:  # AnCora marks `hacerlo` for its pronoun
            return Phrase(stop - 1, stop, stop - 1, stop - 1)
        top = min(inside, key=lowness)
        head = mention.head_word if real_heads and mention.head_word is not None else top
        if not first <= tree.parent[head] < stop:
            top = head
        coordinated = any(member < stop for member in conjuncts(tree, top))
        return Phrase(first, stop, head, top, coordinated)

    rows = sorted(((phrase(m), m) for m in mentions), key=lambda row: (row[0].first, -row[0].stop))
    return [row[0] for row in rows], [row[1] for row in rows]


def _on_tokens(tree: Tree, mention: Mention) -> Mention:
    """A mention that is known by its characters alone, on the tokens that it touches."""
    if mention.words:
        return mention
    document, tokens = tree.words.document, tree.words.tokens
    words = [
        (bisect_right(tokens.ends, start), bisect_left(tokens.starts, end)) for start, end in mention.parts
    ]
    if any(first >= stop for first, stop in words):
        raise CistellError(
            f"The mention at characters {mention.start}-{mention.end} of {place(document)} "
            "covers no word. Correct its offsets or remove it."
        )
    head = None if mention.head is None else bisect_right(tokens.ends, mention.head[0])
    return mention._replace(words=tuple(words), head_word=head)
