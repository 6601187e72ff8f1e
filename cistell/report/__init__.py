"""A page that shows a key and a response side by side, with the mistakes by kind."""

from collections import Counter
from collections.abc import Iterator, Sequence
from html import escape
from itertools import zip_longest

from cistell.document import Document
from cistell.formats.html import page
from cistell.formats.html.markup import blocks, cuts, entity_items, item, listing, name, view
from cistell.formats.marks import quoted
from cistell.report.mistakes import KINDS, Comparison, Kind, Mistake, Position, compare
from cistell.scoring import Scores
from cistell.scoring.documents import pair_documents

__all__ = ["report"]

_KEY, _RESPONSE = "k", "r"
_ROW = 200  # characters; short rows keep the two sides level


def report(
    key: Sequence[Document], response: Sequence[Document], scores: Scores, *, by_characters: bool = False
) -> str:
    """The page, for the `scores` that `cistell.score` gave these documents with the same `by_characters`."""
    pairs = pair_documents(key, response, by_position=True)
    comparisons = [compare(*pair, scores, by_characters=by_characters) for pair in pairs]
    counts = Counter(mistake.kind for comparison in comparisons for mistake in comparison.mistakes)
    views = [_view(*pair, comparison) for pair, comparison in zip(pairs, comparisons, strict=True)]
    return "".join(page("Evaluation · Cistell", [_summary(scores, counts), *views]))


def _summary(scores: Scores, counts: Counter[Kind]) -> str:
    rows = "".join(
        f"<tr><td>{kind.sign}</td><th>{kind.name}</th><td>{counts[kind]:,}</td><td>{kind.meaning}</td></tr>"
        for kind in KINDS
    )
    return (
        f'<div class="cs-summary"><h1>Evaluation</h1><pre>{escape(str(scores))}</pre>'
        f'<table aria-label="Mistakes by kind">{rows}</table></div>'
    )


def _view(key: Document, response: Document, comparison: Comparison) -> str:
    notes: dict[str, dict[Position, dict[str, str]]] = {_KEY: {}, _RESPONSE: {}}
    for ours, theirs in comparison.twins.items():
        notes[_KEY][ours] = {"data-twin": f"{_RESPONSE}{theirs[0]} {theirs[1]}"}
        notes[_RESPONSE][theirs] = {"data-twin": f"{_KEY}{ours[0]} {ours[1]}"}
    for kind, mentions in reversed(comparison.mistakes):  # of two signs, the graver stays
        for at in mentions:
            note = notes[_KEY if kind.in_key else _RESPONSE].setdefault(at, {})
            note |= {"data-wrong": kind.sign, "title": kind.name.lower()}
    sides = {_KEY: key, _RESPONSE: response}
    columns = [blocks(doc, cuts(doc.text, _ROW), side, notes[side]) for side, doc in sides.items()]
    rows = [("<h3>Key</h3>", "<h3>Response</h3>"), *zip_longest(*columns, fillvalue="<div></div>")]
    text = "".join(f'<div class="cs-row">{left}{right}</div>' for left, right in rows)
    return view(key.id, text, "".join(_lists(sides, comparison.mistakes)), "cs-paired")


def _lists(sides: dict[str, Document], mistakes: Sequence[Mistake]) -> Iterator[str]:
    for kind in KINDS:
        side = _KEY if kind.in_key else _RESPONSE
        if lines := [_line(sides[side], side, mistake) for mistake in mistakes if mistake.kind is kind]:
            yield listing(f"{kind.sign} {kind.name}", lines, is_open=False)
    yield listing("The key's entities", entity_items(sides[_KEY], _KEY), is_open=False)
    yield listing("The response's entities", entity_items(sides[_RESPONSE], _RESPONSE), is_open=False)


def _line(document: Document, side: str, mistake: Mistake) -> str:
    number, first = mistake.mentions[0]
    entity = document.entities[number]
    label = quoted(entity.mentions[first])
    if label != name(entity):
        label += f" ({name(entity)})"
    more = f"<small>{len(mistake.mentions):,}</small>" * (len(mistake.mentions) > 1)
    return f"{item(entity, side, label, mention=first, more=more)}</li>"
