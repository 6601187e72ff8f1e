"""An open input: its bytes as text, and messages that name a place in it."""

import codecs
import gzip
import io
import re
import sys
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from cistell.errors import CistellError

STANDARD = "-"
MAX_BYTES = 1 << 30
HEAD_LINES = 500

OnError = Callable[[CistellError], object]

# A byte that cannot be decoded becomes half a surrogate pair, which `Source.decode` refuses with its line.
_MARKED = "cistell.marked"
codecs.register_error(_MARKED, lambda error: ("\udcff", getattr(error, "end", 0)))


class _Recoded(io.RawIOBase):
    """A stream in another encoding, as UTF-8, so that readers know of only one."""

    def __init__(self, stream: Any, encoding: str) -> None:
        texts = codecs.iterdecode(iter(lambda: stream.read1(1 << 16), b""), encoding, _MARKED)
        self._pieces = (text.encode("utf-8", "surrogatepass") for text in texts)
        self._piece = io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if size := self._piece.readinto(buffer):
            return size
        self._piece = io.BytesIO(next(self._pieces, b""))
        return self._piece.readinto(buffer)


class Source:
    """A file or standard input. `head` is its start, up to the first line that is not blank or a comment.

    Markup shows its kind only further down, so there the head goes on.
    """

    def __init__(
        self,
        name: str,
        stem: str,
        stream: IO[bytes] | gzip.GzipFile,
        encoding: str | None = None,
        on_error: OnError | None = None,
        path: Path | None = None,
    ) -> None:
        if encoding is not None:
            stream = io.BufferedReader(_Recoded(stream, encoding))
        self.name, self.path, self.encoding = name, path, encoding
        # It names the documents that have no name of their own. An ASCII locale leaves its bytes undecoded.
        self.stem = stem.encode("utf-8", "surrogateescape").decode("utf-8", "replace")
        self.left_out: Counter[str] = Counter()
        self.rejected = 0
        self._stream, self._on_error = stream, on_error
        self._start: list[bytes] = []
        is_markup = path is not None and uncompressed(path).suffix.lower() == ".xml"
        while len(self._start) < HEAD_LINES and (line := stream.readline(MAX_BYTES + 1)):
            self._start.append(line)
            opening = line.lstrip(codecs.BOM_UTF8 + b" \t\r\n")[:1]
            is_markup |= opening == b"<"
            if (opening not in b"#" and not is_markup) or len(line) > MAX_BYTES // HEAD_LINES:
                break
        # Only the choice of a format looks at the head, so a bad byte is left for the reader to report.
        self.head = unix_lines(b"".join(self._start).decode("utf-8-sig", "replace")).strip()

    def text(self) -> str:
        """All of it, with its line ends as they stand."""
        return self.decode(self.data(), 1)

    def data(self) -> bytes:
        """All of it, or enough for `decode` to refuse it."""
        return b"".join(islice(self.blocks(1 << 20), (MAX_BYTES >> 20) + 2))

    def blocks(self, size: int) -> Iterator[bytes]:
        """The bytes, unchecked, in pieces."""
        yield b"".join(self._start)
        yield from iter(lambda: self._stream.read(size), b"")

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered lines, each as soon as it arrives. One that cannot be decoded is rejected."""
        pieces = chain(self._start, iter(lambda: self._stream.readline(MAX_BYTES + 1), b""))
        lines = (line for piece in pieces for line in piece.splitlines(keepends=True))
        for number, line in enumerate(lines, 1):
            try:
                yield number, self.decode(line, number)
            except CistellError as error:
                if len(line) > MAX_BYTES or (number == 1 and b"\0" in line):
                    raise  # what follows is not lines of text
                self.reject(error)

    def reject(self, error: CistellError) -> None:
        """Give up one record: the reader goes on if someone is there to be told, and otherwise stops."""
        if self._on_error is None:
            raise error from None
        self.rejected += 1
        self._on_error(error)

    def error(self, line: int | None, problem: str) -> CistellError:
        problem = re.sub(r"(\S{200})\S+", r"\1…", problem)  # it may quote a damaged file
        return CistellError(f"{self.name}, line {line}: {problem}" if line else f"{self.name}: {problem}")

    def unnamed(self, position: int) -> str:
        """The id of a document without one, from its position in the file, counted from 1."""
        return self.stem if position == 1 else f"{self.stem}-{position}"

    def decode(self, data: bytes, line: int) -> str:
        """The text of bytes that start on that line."""
        if len(data) > MAX_BYTES:
            raise self.error(None, f"more than {MAX_BYTES >> 20} MiB of text. Split it into several files.")
        if (at := data.find(b"\0")) >= 0:
            raise self.error(
                line + data.count(b"\n", 0, at),
                "this is a binary or UTF-16 file. Save its text as plain UTF-8, "
                "or name its encoding, as in --encoding utf-16",
            )
        try:
            return data.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            line += error.object.count(b"\n", 0, error.start)
            if self.encoding is not None:
                raise self.error(line, _not_in(self.encoding)) from None
            problem = (
                f"byte 0x{error.object[error.start]:02x} is not UTF-8. Save the text as UTF-8, "
                "or name its encoding, as in --encoding cp1252"
            )
            raise self.error(line, problem) from None


def _not_in(encoding: str | None) -> str:
    return f"this is not {encoding} text. Name the encoding that it was saved in, with --encoding"


def check_encoding(name: str) -> None:
    try:
        "a".encode(name).decode(name, _MARKED)
    except (LookupError, ValueError):
        raise CistellError(
            f"Unknown encoding {name!r}. Give --encoding a name such as utf-8, utf-16, cp1252 or latin-1."
        ) from None


class Malformed(ValueError):
    """A fault found where the file is out of sight. The reader that catches it adds the place."""

    def __init__(self, problem: str, row: int | None = None) -> None:
        super().__init__(problem)
        self.row = row


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def uncompressed(path: Path) -> Path:
    return path.with_suffix("") if is_gzipped(path) else path


@contextmanager
def opened(
    path: Path | None, encoding: str | None = None, on_error: OnError | None = None
) -> Iterator[Source]:
    """The file, or standard input for None. Faults of the disk or of gzip become messages."""
    name = "standard input" if path is None else str(path)
    try:
        with ExitStack() as stack:
            if path is None:
                yield Source(name, "stdin", sys.stdin.buffer, encoding, on_error)
            else:
                stream = stack.enter_context(path.open("rb"))
                unzipped = stack.enter_context(gzip.GzipFile(fileobj=stream)) if is_gzipped(path) else stream
                yield Source(name, uncompressed(path).stem, unzipped, encoding, on_error, path)
    except UnicodeError:  # as when UTF-16 lacks its byte-order mark
        raise CistellError(f"{name}: {_not_in(encoding)}") from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise CistellError(f"{name} is damaged, cut short or not gzip ({error}). Copy it again.") from None
    except OSError as error:
        raise CistellError(f"Cannot read {name}: {error.strerror or error}. Check the path.") from None
