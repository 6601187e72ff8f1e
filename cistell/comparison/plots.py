"""Plots as inline SVG, which take their ink from the page."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape

from cistell.comparison.uncertainty import Estimate
from cistell.tables import printable

# Okabe and Ito's colours, which colour-blind readers can tell apart, less those that vanish on white or black.
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#888888")
MOST_LINES = 2 * len(_COLOURS)
_WIDTH, _HEIGHT, _ROW, _LETTER, _LONGEST = 480, 280, 20, 7, 60


def intervals(title: str, rows: Mapping[str, Estimate], mark: float | None = None) -> str:
    """A dot on a bar for each row, and a dashed line at `mark`."""
    left, bottom = _room(rows) + 16, _ROW * len(rows) + 8
    ends = [end for row in rows.values() for end in row[:3]]
    ticks, x = _axis([*ends, *([] if mark is None else [mark])], left, left + _WIDTH)
    parts = [_rule(x(t), 0, x(t), bottom) + _text(x(t), bottom + 14, f"{t:g}", "middle") for t in ticks]
    if mark is not None:
        parts.append(_rule(x(mark), 0, x(mark), bottom, 'stroke-dasharray="4"'))
    for at, (name, (value, low, high, _)) in enumerate(rows.items()):
        y = _ROW * at + 12
        bar = f'<path d="M{x(low):.1f} {y}H{x(high):.1f}" stroke="{_COLOURS[0]}" stroke-width="2"/>'
        dot = _dot(x(value), y, _COLOURS[0], f"{name}: {value:.4g} ({low:.4g} to {high:.4g})")
        parts.append(_text(left - 10, y + 4, name, "end") + bar + dot)
    return _figure(title, left + _WIDTH + 24, bottom + 22, parts)


def lines(title: str, steps: Sequence[str], series: Mapping[str, Sequence[float]]) -> str:
    """A line for each series, over evenly spaced steps."""
    ticks, y = _axis([value for values in series.values() for value in values], _HEIGHT, 10)
    xs = [70 + at * (_WIDTH - 40) / max(len(steps) - 1, 1) for at in range(len(steps))]
    parts = [_rule(50, y(t), 50 + _WIDTH, y(t)) + _text(44, y(t) + 4, f"{t:g}", "end") for t in ticks]
    every = math.ceil(len(steps) / 12)
    parts += [
        _text(x, _HEIGHT + 18, step, "middle") for x, step in zip(xs[::every], steps[::every], strict=True)
    ]
    for at, (name, values) in enumerate(series.items()):
        colour, key = _COLOURS[at % len(_COLOURS)], 14 + _ROW * at
        points = " ".join(f"{x:.1f} {y(value):.1f}" for x, value in zip(xs, values, strict=True))
        pen = f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{5 * (at >= len(_COLOURS))}"'
        parts += [
            f'<path d="M{points}M{_WIDTH + 64} {key}h24" {pen}/>',
            _text(_WIDTH + 94, key + 4, name, "start"),
        ]
        parts += [
            _dot(x, y(value), colour, f"{name}: {value:.2f}") for x, value in zip(xs, values, strict=True)
        ]
    return _figure(title, _WIDTH + 100 + _room(series), _HEIGHT + 26, parts)


def _axis(values: list[float], start: float, end: float) -> tuple[list[float], Callable[[float], float]]:
    """Round ticks around the values, and where on the axis a value lies."""
    low, high = min(values), max(values)
    rough = (high - low if high - low > 1e-6 else 1) / 8
    step = next(size for n in (1, 2, 5, 10) if (size := n * 10 ** math.floor(math.log10(rough))) >= rough)
    first = math.floor(low / step)
    ticks = [n * step for n in range(first, max(math.ceil(high / step), first + 1) + 1)]
    return ticks, lambda value: start + (end - start) * (value - ticks[0]) / (ticks[-1] - ticks[0])


def _room(names: Iterable[str]) -> int:
    return _LETTER * min(max(map(len, names)), _LONGEST)


def _text(x: float, y: float, text: str, anchor: str) -> str:
    shown = printable(text if len(text) <= _LONGEST else f"…{text[1 - _LONGEST :]}")
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(shown)}</text>'


def _rule(x1: float, y1: float, x2: float, y2: float, look: str = 'opacity=".15"') -> str:
    return f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" stroke="currentColor" {look}/>'


def _dot(x: float, y: float, colour: str, tip: str) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="4" fill="{colour}"><title>{escape(printable(tip))}</title></circle>'


def _figure(title: str, width: int, height: int, parts: list[str]) -> str:
    name, size = escape(printable(title)), f'width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
    return f'<h2>{name}</h2>\n<svg {size} role="img" aria-label="{name}" fill="currentColor">{"".join(parts)}</svg>'
