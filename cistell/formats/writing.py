"""Documents to a file, a folder or standard output."""

import gzip
import os
import re
import shutil
import stat
import sys
import unicodedata
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from cistell.document import Document
from cistell.errors import CistellError
from cistell.files import atomically
from cistell.formats.catalogue import FORMATS, Format, LeftOut, is_xml, named_by, report, texts_beside
from cistell.formats.reading import PathLike
from cistell.formats.source import STANDARD, is_gzipped, uncompressed

MAX_NAME_BYTES = 150
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


def write(documents: Document | Iterable[Document], path: PathLike, format: str | None = None) -> None:
    """Write to a file, to standard output (`-`), or one file a document to a folder (`out/`).

    Nothing on disk changes unless every document is written.
    """
    output = Output(path, format)
    left_out: LeftOut = Counter()
    output.write([documents] if isinstance(documents, Document) else documents, left_out)
    report(left_out, f"Writing {output.format.name}")


class Output:
    """A place to write to, and its format. A bad choice of either is refused at once."""

    def __init__(self, path: PathLike, format: str | None = None) -> None:
        self.name = name = os.fspath(path)
        self.path = Path(name)
        with self.reporting():
            self.is_folder = name != STANDARD and (name.endswith(("/", os.sep)) or self.path.is_dir())
            # A pipe or a device, which takes documents as they come.
            self.is_stream = name == STANDARD or (
                self.path.exists() and not (self.path.is_file() or self.path.is_dir())
            )
        self.format = (
            FORMATS[format] if format else FORMATS["text"] if self.is_folder else _format_of(self.path)
        )
        if not name or self.format.writer is None:
            problem = (
                f"The format {self.format.name!r} cannot be written" if name else "The output's name is empty"
            )
            raise CistellError(f"{problem}. Choose another.")
        if self.format.single and not (self.is_stream or self.path.suffix):
            self.is_folder = True
        if self.format.stand_off and (self.is_stream or is_gzipped(self.path)):
            raise CistellError(
                f"The format {self.format.name!r} has two plain files for each document. "
                "Name a folder for them, as in -o annotations/"
            )
        if self.format.stand_off and not self.is_folder and self.path.suffix.lower() == ".txt":
            raise CistellError(
                f"{name} is the place for the text. End the name in {self.format.extensions[0]}."
            )
        if self.is_folder and self.path.is_file():
            raise CistellError(f"Cannot write {name}: it is a file, not a folder. Choose another place.")
        self._writer = self.format.writer
        self._inputs: set[tuple[int, int]] = set()

    def protect(self, inputs: Iterable[Path | None]) -> None:
        """Never replace these files. None is standard input, which may be a file too."""
        for path in inputs:
            self._inputs |= _identity(path or Path("/dev/stdin"))
            if path and any(format.stand_off for format in named_by(path)):
                self._inputs.update(*map(_identity, texts_beside(path)))
        if not self.is_folder:
            self._refuse_input(Path("/dev/stdout") if self.name == STANDARD else self.path)

    def check_id(self, id: str) -> None:
        """Refuse early a document whose file in the folder would replace an input."""
        if self.is_folder:
            self._refuse_input(self.path / self._file_name(id, Counter()))

    def render(self, document: Document, left_out: LeftOut) -> str:
        return "".join(self._writer([document], left_out))

    def write(self, documents: Iterable[Document], left_out: LeftOut) -> None:
        def files() -> Iterator[tuple[str, str]]:
            taken: Counter[str] = Counter()
            for document in documents:
                self.protect([Path(document.source)] if document.source else [])
                name = self._file_name(document.id, taken) if self.is_folder else self.path.name
                yield name, self.render(document, left_out)
                if self.format.stand_off:
                    yield texts_beside(Path(name))[0].name, document.text

        if self.format.single and not self.is_folder:
            documents = list(islice(documents, 2))
            if len(documents) > 1:
                raise CistellError(
                    f"A {self.format.name} file holds one document, and there are several. "
                    "Name a folder for them, as in -o annotations/"
                )
        if self.is_folder or self.format.stand_off:
            with self.reporting():
                self._to_folder(self.path if self.is_folder else self.path.parent, files())
        else:
            self.write_rendered(("", text) for text in self._writer(documents, left_out))

    def write_rendered(self, pieces: Iterable[tuple[str, str]]) -> None:
        """Write texts that are in the format already. Each has an id, which names its file in a folder."""
        texts = (text for _, text in pieces)
        with self.reporting():
            if self.name == STANDARD:
                _to_standard_output(texts)
            elif self.is_folder:
                taken: Counter[str] = Counter()
                self._to_folder(self.path, ((self._file_name(id, taken), text) for id, text in pieces))
            else:
                with atomically(self.path) as draft:
                    _to_file(texts, draft, compressed=is_gzipped(self.path))

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Faults of the disk become messages."""
        try:
            yield
        except BrokenPipeError:
            raise  # the reader has seen enough, which is for the command line to pass over in silence
        except OSError as error:
            place = "standard output" if self.name == "-" else self.name
            raise CistellError(
                f"Cannot write {place}: {error.strerror or error}. Choose another place."
            ) from None

    def _to_folder(self, folder: Path, files: Iterable[tuple[str, str]]) -> None:
        existing = next(filter(Path.is_dir, (folder, *folder.resolve().parents)))
        with TemporaryDirectory(dir=existing, prefix=".cistell-") as scratch:
            for name, text in files:
                Path(scratch, name).write_bytes(encode(text))
            if self.format.stand_off:
                self._settle_companions(Path(scratch), folder)
            names = [draft.name for draft in Path(scratch).iterdir()]
            for target in map(folder.joinpath, names):
                self._refuse_input(target)
                if target.is_dir():
                    raise CistellError(f"Cannot write {target}: it is a folder. Choose another place.")
            folder.mkdir(parents=True, exist_ok=True)
            for draft, target in ((Path(scratch, name), folder / name) for name in names):
                if target.is_file():
                    shutil.copymode(target, draft)
                draft.replace(target)

    def _settle_companions(self, drafts: Path, folder: Path) -> None:
        """The files that nobody named: a text that is there already stays, and so do a tool's settings."""
        annotations = [draft for draft in drafts.iterdir() if draft.suffix != ".txt"]
        for draft in annotations:
            text = texts_beside(draft)[0]
            if (old := folder / text.name).is_file():
                if old.read_bytes().removeprefix(BOM_UTF8) == text.read_bytes():
                    text.unlink()
                elif not (folder / draft.name).exists():
                    raise CistellError(
                        f"Writing would replace {old} with another text. Choose another place."
                    )
        if self.format.configuration:
            written = (draft.read_bytes().decode() for draft in annotations)
            for name, content in self.format.configuration(written).items():
                if not (folder / name).exists():
                    (drafts / name).write_bytes(encode(content))

    def _file_name(self, id: str, taken: Counter[str]) -> str:
        return _stem(id, taken) + self.format.extensions[0]

    def _refuse_input(self, target: Path) -> None:
        if _identity(target) & self._inputs:
            if self.is_folder:
                raise CistellError(
                    f"Writing to {self.path} would replace the input {target}. Choose another folder."
                )
            raise CistellError(f"Writing to {target} would replace an input. Choose another output.")


def _identity(path: Path) -> set[tuple[int, int]]:
    """What is the same for all the names of a file; nothing for what is not a file."""
    try:
        found = path.stat()
    except OSError:
        return set()
    return {(found.st_dev, found.st_ino)} if stat.S_ISREG(found.st_mode) else set()


def _format_of(path: Path) -> Format:
    if not (path.name and uncompressed(path).suffix):
        return FORMATS["text"]
    writable = [format for format in named_by(path) if format.writer]
    if is_xml(path):
        names = ", ".join(format.name for format in writable)
        raise CistellError(f"Several formats are XML. Name the one for {path} with --to: {names}.")
    if writable:
        return writable[0]
    known = sorted({extension for f in FORMATS.values() if f.writer for extension in f.extensions})
    raise CistellError(f"Cannot tell a format from the name {path}. Use --to, or one of {', '.join(known)}.")


def encode(text: str) -> bytes:
    # JSON can bring in half of a surrogate pair; this writes it back as JSON spelt it.
    return text.encode("utf-8", "backslashreplace")


def _to_standard_output(pieces: Iterator[str]) -> None:
    buffer = getattr(sys.stdout, "buffer", None)  # a notebook's output takes only text
    for piece in pieces:
        if buffer is None:
            sys.stdout.write(piece)
        else:
            sys.stdout.flush()
            buffer.write(encode(piece))
            buffer.flush()


def _to_file(pieces: Iterator[str], path: Path, *, compressed: bool = False) -> None:
    with path.open("wb") as file:
        if not compressed:
            file.writelines(map(encode, pieces))
            return
        with gzip.GzipFile("", "wb", 6, file, mtime=0) as zipped:
            zipped.writelines(map(encode, pieces))


def _stem(id: str, taken: Counter[str]) -> str:
    """A name that stays inside the folder, and differs from the others even where case is ignored."""
    safe = re.sub(r"[^\w.-]+", "_", unicodedata.normalize("NFC", id))
    safe = safe.encode()[:MAX_NAME_BYTES].decode(errors="ignore").strip("._-") or "doc"
    name = stem = f"_{safe}" if _DEVICES.match(safe) else safe
    while taken[name.casefold()]:
        taken[stem.casefold()] += 1
        name = f"{stem}-{taken[stem.casefold()]}"
    taken[name.casefold()] += 1
    return name
