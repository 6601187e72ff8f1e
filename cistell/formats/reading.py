"""Documents from files, folders and standard input."""

import gc
import os
import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import TypeVar

from cistell.document import Document
from cistell.errors import CistellError, CistellWarning
from cistell.formats import mail
from cistell.formats.catalogue import FORMATS, Format, detect, is_xml, named_by, report, texts_beside
from cistell.formats.source import STANDARD, OnError, check_encoding, opened

PathLike = str | os.PathLike[str]
_File = TypeVar("_File", Path, Path | None)

_BESIDE_A_CORPUS = re.compile(
    r"(readme|licen[cs]e|copying|copyright|changelog)(\.(txt|md|rst|html))?|.*\.(readme|copyright)|__MACOSX",
    re.IGNORECASE,
)


def read(
    paths: PathLike | Iterable[PathLike], format: str | None = None, *, encoding: str | None = None
) -> list[Document]:
    """All the documents in a file, a folder, standard input (`-`), or several of these.

    Text is UTF-8, with or without a byte-order mark, unless `encoding` names another.
    """
    # A corpus is millions of objects without cycles, which the collector would walk again and again.
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        return list(iter_read(paths, format, encoding=encoding))
    finally:
        if was_enabled:
            gc.enable()


def iter_read(
    paths: PathLike | Iterable[PathLike],
    format: str | None = None,
    *,
    encoding: str | None = None,
    on_error: OnError | None = None,
) -> Iterator[Document]:
    """As `read`, one document at a time. A missing path is refused at once, before any work is done.

    With `on_error`, a bad file or a bad line of JSON is passed to it as an error, and the rest are read.
    """
    files = input_files(paths, format, encoding)
    return chain.from_iterable(read_files(files, format, encoding, on_error))


def input_files(
    paths: PathLike | Iterable[PathLike], format: str | None = None, encoding: str | None = None
) -> list[Path | None]:
    """The files that these paths stand for, in the order of reading. Standard input is None."""
    chosen = None if format is None else FORMATS[format]
    if chosen and chosen.reader is None:
        raise CistellError(f"The format {format!r} can be written but not read. Choose another.")
    if encoding is not None:
        check_encoding(encoding)
    files: list[Path | None] = []
    for name in [paths] if isinstance(paths, str | os.PathLike) else paths:
        if str(name) == STANDARD:
            files.append(None)
        elif not (os.fspath(name) and os.path.exists(name)):  # noqa: PTH110 - Path.exists raises on long names
            raise CistellError(f"Cannot read {str(name)[:200]!r}: no such file or folder. Check the path.")
        else:
            files += _corpus_files(Path(name), chosen, encoding) if Path(name).is_dir() else [Path(name)]
    if chosen and chosen.stand_off:
        files = list(dict.fromkeys(file and _annotations_of(file, chosen) for file in files))
    return files if chosen and not chosen.stand_off else _without_companions(files, encoding)


def _annotations_of(path: Path, format: Format) -> Path:
    """A stand-off document may be named by its text."""
    others = map(path.with_suffix, format.extensions) if path.suffix.lower() == ".txt" else ()
    return next(filter(Path.is_file, others), path)


def _without_companions(files: list[_File], encoding: str | None) -> list[_File]:
    """Less the texts of stand-off files, which are read with those, and the settings of their tools."""
    paths = [path for path in files if path]
    owners = {
        path: _detected(path, encoding) if is_xml(path) and path.is_file() else format
        for path in paths
        for format in named_by(path)[:1]
        if format.stand_off or format.accessories or is_xml(path)
    }
    if not any(owners.values()):
        return files
    texts = {t.absolute() for path, f in owners.items() if f and f.stand_off for t in texts_beside(path)}
    endings = tuple({ending for format in owners.values() if format for ending in format.accessories})
    spare = {path for path in paths if path.absolute() in texts or path.name.lower().endswith(endings)}
    return [path for path in files if path is None or path not in spare or owners.get(path)]


def read_files(
    files: list[Path | None], format: str | None, encoding: str | None, on_error: OnError | None
) -> Iterator[Iterator[Document]]:
    """The documents of each of `input_files`. A thread may span files, so all mail is read with the first."""

    def is_mail(path: Path) -> bool:
        named = [FORMATS[format]] if format else named_by(path)
        # A pipe can be opened only once.
        return (named[0] if named else path.is_file() and _detected(path, encoding)) in mail.FORMATS

    boxes = dict.fromkeys(path for path in files if path and len(files) > 1 and is_mail(path))
    first = next(iter(boxes), None)
    for path in files:
        if path is None or path not in boxes:
            yield read_file(path, format, encoding, on_error)
        elif path is first:
            yield mail.read_together(boxes, encoding, on_error)
            first = None


def read_file(
    path: Path | None, format: str | None, encoding: str | None, on_error: OnError | None
) -> Iterator[Document]:
    """The documents of one of `input_files`."""
    count = 0
    try:
        with opened(path, encoding, on_error) as source:
            found = FORMATS[format] if format else detect(path, source.head)
            if not found and path and is_xml(path):
                known = ", ".join(each.name for each in named_by(path) if each.reader)
                raise source.error(None, f"cannot tell the format of this XML. Name it with --from: {known}.")
            reader = (found or FORMATS["text"]).reader
            for document in reader(source) if reader else ():
                count += 1
                yield document
    except CistellError as error:
        if on_error is None:
            raise
        on_error(CistellError(f"{error} The rest of this file was not read.") if count else error)
        return
    if not (count or source.rejected):
        warnings.warn(f"{source.name} holds no documents.", CistellWarning, stacklevel=2)
    report(source.left_out, f"Reading {source.name}")


def _corpus_files(folder: Path, chosen: Format | None, encoding: str | None) -> list[Path]:
    files = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not any(p[0] == "." or _BESIDE_A_CORPUS.fullmatch(p) for p in path.relative_to(folder).parts)
    ]
    if chosen:
        wanted = [path for path in files if chosen in named_by(path)] or files
    else:
        files = _without_companions(files, encoding)
        wanted = [
            path for path in files if (named_by(path) and not is_xml(path)) or _detected(path, encoding)
        ]
    if not wanted:
        remedy = "Name the format of its files with --from." if files else "Check the path."
        raise CistellError(f"The folder {folder} holds no file of a known format. {remedy}")
    if not chosen and (skipped := sorted({*files} - {*wanted})):
        message = (
            f"Reading {folder} left out files of no known format: {len(skipped):,}, such as {skipped[0]}."
        )
        warnings.warn(message, CistellWarning, stacklevel=3)
    return wanted


def _detected(path: Path, encoding: str | None) -> Format | None:
    try:
        with opened(path, encoding) as source:
            return detect(path, source.head)
    except CistellError:
        return None  # it is counted among the files left out
