"""The output of the commands that make tables: its options, and writing it."""

import json
import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Protocol

from cistell.cli import options
from cistell.document import Document
from cistell.errors import CistellError

_STYLES = {
    "text": (".txt",),
    "json": (".json",),
    "csv": (".csv",),
    "markdown": (".md", ".markdown"),
    "latex": (".tex",),
    "html": (".html", ".htm"),
}


class Report(Protocol):
    def to_dict(self) -> dict[str, Any]: ...

    def render(self, style: str) -> str:
        """As `cistell.tables.render` gives it."""
        ...


def add(parser: ArgumentParser) -> None:
    either = parser.add_mutually_exclusive_group().add_argument
    either("--to", choices=_STYLES, help="the report's style (default: by the name of -o, or text)")
    either("--json", dest="to", action="store_const", const="json", help="the same as --to json")
    text = "write the report to a file; may be repeated, for several styles"
    parser.add_argument("-o", "--output", action="append", default=[], metavar="FILE", help=text)


def corpora(arguments: Namespace, paths: Iterable[str]) -> dict[str, Iterable[Document]]:
    """Each path's documents, under the name that heads its column."""
    from cistell.formats import iter_read

    named: dict[str, Iterable[Document]] = {}
    for number, path in enumerate(paths, 1):
        name = f"{path} ({number})" if path in named else path
        named[name] = iter_read(path, arguments.source, encoding=arguments.encoding)
    return named


def writer(arguments: Namespace, read: Iterable[str]) -> Callable[[Report], None]:
    """What writes the report. A bad place for it is refused now, before the long work."""
    from cistell.formats.writing import Output

    inputs = list(read)
    places = [
        (_style(name, arguments.to, inputs), Output(name, "text"))
        for name in arguments.output or [options.STANDARD]
    ]

    def write(report: Report) -> None:
        for style, place in places:
            content = json.dumps(report.to_dict()) if style == "json" else report.render(style)
            place.write_rendered([("", f"{content}\n")])

    return write


def _style(name: str, chosen: str | None, inputs: list[str]) -> str:
    if options.output(Namespace(output=name), inputs) == options.STANDARD:
        return chosen or "text"
    path = Path(name)
    if path.is_dir() or name.endswith("/"):
        raise CistellError(f"{name!r} is a folder. Name a file for the report, such as report.html.")
    nearest = next(filter(Path.exists, (path, *path.resolve().parents)))
    if not (os.access(nearest, os.W_OK) and (nearest == path or nearest.is_dir())):
        raise CistellError(
            f"Cannot write {name}: {nearest} is no place that you can write to. Choose another."
        )
    style = chosen or next((style for style, ends in _STYLES.items() if path.suffix.lower() in ends), None)
    if style is None:
        endings = ", ".join(ends[0] for ends in _STYLES.values())
        raise CistellError(
            f"Cannot tell a style from the name {name}. End it in one of {endings}, or add --to."
        )
    return style
