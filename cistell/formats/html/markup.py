"""The pieces of a view. All that comes from a document is escaped here, and nothing has an `id`."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape

from cistell.document import Document, Entity
from cistell.formats.marks import Mark, marks, quoted, shortened

HUES = 10
UNSURE = 0.5
BLOCK = 2_000  # characters. The browser lays out only the blocks in sight, which is what makes a novel quick.
LONGEST_BLOCK = 20_000
_SHOWN = 8
_LINE_ENDS = re.compile(r"\n(?:[^\S\n]*\n)*")

Notes = Mapping[tuple[int, int], Mapping[str, str]]  # further attributes, by entity and mention


def cuts(text: str, least: int = BLOCK) -> list[int]:
    """Where blocks end: after a line once `least` characters are full, or within an enormous line."""
    ends, at = [], 0
    while at < len(text):
        found = _LINE_ENDS.search(text, at + least, at + LONGEST_BLOCK)
        if found or at + LONGEST_BLOCK >= len(text):
            at = found.end() if found else len(text)
        else:
            at = text.rfind(" ", at + least, at + LONGEST_BLOCK) + 1 or at + LONGEST_BLOCK
        ends.append(at)
    return ends or [0]


def blocks(
    document: Document, ends: Sequence[int], side: str = "", notes: Notes | None = None
) -> Iterator[str]:
    """One element for each block. `side` tells apart the entities of two documents in one view."""
    text, done, depth = document.text, 0, 0
    remaining = marks(document.entities, ends)
    mark = next(remaining, None)
    for end in ends:
        pieces, start = [], done
        while mark and (mark.at < end or depth or (end == len(text))):
            pieces += [escape(text[done : mark.at], quote=False), _tag(mark, side, notes or {})]
            done, depth = mark.at, depth + (1 if mark.opens else -1)
            mark = next(remaining, None)
        lines = (end - start) // 80 + text.count("\n", start, end) + 1
        rest, done = escape(text[done:end], quote=False), end
        yield f'<div class="cs-block" dir="auto" style="--lines:{lines}">{"".join(pieces)}{rest}</div>'


def _tag(mark: Mark, side: str, notes: Notes) -> str:
    entity = mark.entity
    if not mark.opens:
        return f'<i data-n="{"…" * mark.is_broken}{entity.id + 1}"></i></span>'
    mention = entity.mentions[mark.mention]
    confidence = mention.confidence
    flags = {
        "cs-zero": mark.is_zero,
        "cs-resumed": mark.is_broken,
        "cs-unsure": confidence is not None and confidence < UNSURE,
    }
    note = dict(notes.get((entity.id, mark.mention), {}))
    facts = [
        mention.kind,
        None if confidence is None else f"confidence {confidence:.0%}",
        note.pop("title", None),
    ]
    attributes = {
        "class": " ".join([_hue(entity), *[flag for flag, holds in flags.items() if holds]]),
        "data-e": f"{side}{entity.id}",
        "data-m": str(mark.mention),
        "title": ", ".join(filter(None, facts)),
    }
    return f"<span{_attributes(attributes | note)}>"


def _attributes(values: Mapping[str, str]) -> str:
    return "".join(f' {name}="{escape(value)}"' for name, value in values.items() if value)


def _hue(entity: Entity) -> str:
    return f"cs-{entity.id % HUES}"


def name(entity: Entity) -> str:
    return shortened(entity.name) if entity.name else quoted(entity.mentions[0])


def item(entity: Entity, side: str, label: str, *, mention: int | None = None, more: str = "") -> str:
    """A line of a list, which leads to an entity or to one of its mentions. `more` is markup."""
    target = {"data-e": f"{side}{entity.id}", "data-m": "" if mention is None else str(mention)}
    return (
        f'<li class="{_hue(entity)}"><button type="button" tabindex="-1"{_attributes(target)}>'
        f"<b>{entity.id + 1}</b><bdi>{escape(label)}</bdi>{more}</button>"
    )


def entity_items(document: Document, side: str = "") -> Iterator[str]:
    """The largest first. Each holds its basket, which the script shows when it is chosen."""
    links: dict[int, list[str]] = {}
    for link in document.links:
        links.setdefault(link.source, []).append(f"{link.type} → {name(document.entities[link.target])}")
    for entity in sorted((e for e in document.entities if e.mentions), key=lambda e: -len(e.mentions)):
        count = f"<small>{len(entity.mentions):,}</small>"
        yield f"{item(entity, side, name(entity), more=count)}{_basket(entity, links.get(entity.id, ()))}</li>"


def _basket(entity: Entity, links: Iterable[str]) -> str:
    rows: dict[str, Iterable[str | None]] = {
        "Basket": (entity.type, entity.gender, entity.number),
        "Called": map(quoted, entity.mentions),
        "Modifiers": getattr(entity, "modifiers", ()),
        "Synonyms": getattr(entity, "synonyms", ()),
        "Kind of": entity.hypernyms[:4],
        "Links": links,
    }
    cells = []
    for label, values in rows.items():
        if distinct := list(dict.fromkeys(filter(None, values))):
            shown = ", ".join(distinct[:_SHOWN]) + ", …" * (len(distinct) > _SHOWN)
            cells.append(f"<dt>{label}</dt><dd>{escape(shown)}</dd>")
    return f"<dl hidden>{''.join(cells)}</dl>"


def listing(title: str, items: Iterable[str], *, is_open: bool = True) -> str:
    """A list that folds. It is one stop for the Tab key, and the arrows move within it."""
    lines = list(items)
    if lines:
        lines[0] = lines[0].replace('tabindex="-1"', 'tabindex="0"', 1)
    summary = f"<summary>{escape(title)} <small>{len(lines):,}</small></summary>"
    return f"<details{' open' * is_open}>{summary}<ol>{''.join(lines)}</ol></details>"


def view(title: str, text: str, lists: str, kind: str = "") -> str:
    """The text beside its lists; both are markup. The last two classes keep MathJax from reading `$`."""
    return (
        f'<section class="cistell {kind} tex2jax_ignore mathjax_ignore" aria-label="{escape(title)}">'
        f"<header><h2>{escape(title)}</h2><p><kbd>←</kbd> <kbd>→</kbd> mentions · <kbd>Enter</kbd> follow · "
        "<kbd>n</kbd> <kbd>p</kbd> along the chain · <kbd>Esc</kbd> clear</p></header>"
        f'<div class="cs-text" tabindex="0" role="group" aria-label="Text">{text}</div>'
        '<aside><div class="cs-card"><div class="cs-facts" aria-live="polite">'
        "<p>Point at a mention to see its chain. Click to follow it.</p></div>"
        '<nav aria-label="Chain" hidden><button type="button" data-step="-1">Previous</button>'
        '<button type="button" data-step="1">Next</button></nav></div>'
        '<input type="search" placeholder="Filter" aria-label="Filter the list">'
        f'<div class="cs-lists">{lists}</div></aside></section>'
    )
