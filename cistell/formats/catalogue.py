"""What a format is, and how one is chosen for a file."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from cistell.document import Document
from cistell.errors import CistellWarning
from cistell.formats.source import Source, uncompressed
from cistell.registry import Registry

LeftOut = Counter[str]


class Format(NamedTuple):
    """A file format. Its writer yields text, and counts under a plural noun whatever it cannot hold."""

    name: str
    extensions: tuple[str, ...]  # the first is given to the files that we name
    description: str
    reader: Callable[[Source], Iterator[Document]] | None
    writer: Callable[[Iterable[Document], LeftOut], Iterator[str]] | None
    recognises: Callable[[str], bool] | None = None  # from `Source.head`
    separable: bool = False  # a file is what each of its documents gives alone, joined
    single: bool = False  # a file holds one document
    stand_off: bool = False  # a file holds offsets into a text file beside it
    accessories: tuple[str, ...] = ()  # how the names of its tool's other files end
    configuration: Callable[[Iterable[str]], dict[str, str]] | None = None  # such files, from ours
    singletons: bool = False  # a resolver's result has every markable, linked or not


FORMATS: Registry[Format] = Registry("format")


def named_by(path: Path) -> list[Format]:
    """The formats that use this file's extension, those whose main extension it is first."""
    extension = uncompressed(path).suffix.lower()
    sharing = [format for format in FORMATS.values() if extension in format.extensions]
    return sorted(sharing, key=lambda format: format.extensions[0] != extension)


def detect(path: Path | None, head: str) -> Format | None:
    """The extension decides; the first lines do where it is shared, unknown or absent."""
    sharing = [format for format in (named_by(path) if path else []) if format.reader]
    for format in FORMATS.values():
        if (format in sharing or not sharing) and format.recognises and format.recognises(head):
            return format
    return sharing[0] if sharing and not (path and is_xml(path)) else None


def is_xml(path: Path) -> bool:
    """This extension says nothing of the format."""
    return uncompressed(path).suffix.lower() == ".xml"


def texts_beside(path: Path) -> list[Path]:
    """Where the text of a stand-off file may be. Knowtator keeps its texts in a folder of their own."""
    stem = uncompressed(path).with_suffix("")
    names = [f"{stem.name}.txt", f"{stem.name}.TXT", stem.name]
    return [*map(path.parent.joinpath, names), path.absolute().parent.parent / "Articles" / names[0]]


def report(left_out: LeftOut, occasion: str) -> None:
    """One warning for a whole file, or a whole output."""
    if counts := "; ".join(f"{what}: {count:,}" for what, count in left_out.items() if count):
        warnings.warn(f"{occasion} left out {counts}.", CistellWarning, stacklevel=3)
