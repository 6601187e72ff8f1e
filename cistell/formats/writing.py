"""Documents to a file, a folder or standard output."""

import gzip
import os
import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

from cistell.document import Document
from cistell.errors import CistellError
from cistell.files import atomically
from cistell.formats.catalogue import FORMATS, Format, LeftOut, named_by, report
from cistell.formats.reading import PathLike
from cistell.formats.source import STANDARD, is_gzipped, uncompressed

MAX_NAME_BYTES = 150
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


def write(documents: Document | Iterable[Document], path: PathLike, format: str | None = None) -> None:
    """Write to a file, to standard output (`-`), or one file a document to a folder (`out/`).

    Nothing on disk changes unless every document is written.
    """
    stream = [documents] if isinstance(documents, Document) else documents
    name = os.fspath(path)
    left_out: LeftOut = Counter()
    try:
        is_folder = name != STANDARD and (name.endswith(("/", os.sep)) or Path(name).is_dir())
        chosen = FORMATS[format] if format else FORMATS["text"] if is_folder else _format_of(Path(name))
        if not name or (writer := chosen.writer) is None:
            problem = (
                f"The format {chosen.name!r} cannot be written" if name else "The output's name is empty"
            )
            raise CistellError(f"{problem}. Choose another.")
        if name == STANDARD:
            _to_standard_output(writer(stream, left_out))
        elif is_folder:
            _to_folder(stream, Path(name), chosen.extensions[0], lambda one: writer([one], left_out))
        else:
            with atomically(Path(name)) as draft:
                _to_file(writer(stream, left_out), draft, compressed=is_gzipped(Path(name)))
    except BrokenPipeError:
        raise  # the reader has seen enough, which is for the command line to pass over in silence
    except OSError as error:
        raise CistellError(f"Cannot write {name}: {error.strerror or error}. Choose another place.") from None
    report(left_out, f"Writing {chosen.name}")


def _format_of(path: Path) -> Format:
    if not (path.name and uncompressed(path).suffix):
        return FORMATS["text"]
    if writable := [format for format in named_by(path) if format.writer]:
        return writable[0]
    known = sorted({extension for f in FORMATS.values() if f.writer for extension in f.extensions})
    raise CistellError(f"Cannot tell a format from the name {path}. Use --to, or one of {', '.join(known)}.")


def _encode(text: str) -> bytes:
    # JSON can bring in half of a surrogate pair; this writes it back as JSON spelt it.
    return text.encode("utf-8", "backslashreplace")


def _to_standard_output(pieces: Iterator[str]) -> None:
    buffer = getattr(sys.stdout, "buffer", None)  # a notebook's output takes only text
    for piece in pieces:
        if buffer is None:
            sys.stdout.write(piece)
        else:
            sys.stdout.flush()
            buffer.write(_encode(piece))
            buffer.flush()


def _to_file(pieces: Iterator[str], path: Path, *, compressed: bool = False) -> None:
    with path.open("wb") as file:
        if not compressed:
            file.writelines(map(_encode, pieces))
            return
        with gzip.GzipFile("", "wb", 6, file, mtime=0) as zipped:
            zipped.writelines(map(_encode, pieces))


def _to_folder(
    documents: Iterable[Document], folder: Path, extension: str, render: Callable[[Document], Iterator[str]]
) -> None:
    taken: Counter[str] = Counter()
    sources, targets = set(), set()
    with ExitStack() as drafts:
        for document in documents:
            target = folder / f"{_file_name(document.id, taken)}{extension}"
            if target.is_dir():
                raise CistellError(f"Cannot write {target}: it is a folder. Choose another place.")
            targets.add(target.resolve())
            if document.source:
                sources.add(Path(document.source).resolve())
            _to_file(render(document), drafts.enter_context(atomically(target)))
        if clashes := sources & targets:
            raise CistellError(
                f"Writing to {folder} would replace the input {min(clashes)}. Choose another folder."
            )
    folder.mkdir(parents=True, exist_ok=True)


def _file_name(id: str, taken: Counter[str]) -> str:
    """A name that stays inside the folder, and differs from the others even where case is ignored."""
    safe = re.sub(r"[^\w.-]+", "_", unicodedata.normalize("NFC", id))
    safe = safe.encode()[:MAX_NAME_BYTES].decode(errors="ignore").strip("._-") or "doc"
    name = stem = f"_{safe}" if _DEVICES.match(safe) else safe
    while taken[name.casefold()]:
        taken[stem.casefold()] += 1
        name = f"{stem}-{taken[stem.casefold()]}"
    taken[name.casefold()] += 1
    return name
