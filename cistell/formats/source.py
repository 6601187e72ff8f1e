"""An open input: its bytes as text, and messages that name a place in it."""

import gzip
import sys
import zlib
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from typing import IO

from cistell.errors import CistellError

STANDARD = "-"
MAX_BYTES = 1 << 30
HEAD_LINES = 500


class Source:
    """A file or standard input. `head` is its start, up to the first line that is not blank or a comment."""

    def __init__(self, name: str, stem: str, stream: IO[bytes] | gzip.GzipFile) -> None:
        self.name = name
        self.stem = stem  # names the documents that have no name of their own
        self.left_out: Counter[str] = Counter()
        self._stream = stream
        self._start: list[bytes] = []
        while len(self._start) < HEAD_LINES and (line := stream.readline(MAX_BYTES + 1)):
            self._start.append(line)
            if line.lstrip(BOM_UTF8 + b" \t\r\n")[:1] not in b"#" or len(line) > MAX_BYTES // HEAD_LINES:
                break
        # Only the choice of a format looks at the head, so a bad byte is left for the reader to report.
        self.head = unix_lines(b"".join(self._start).decode("utf-8-sig", "replace")).strip()

    def text(self) -> str:
        """All of it, with its line ends as they stand."""
        return self.decode(b"".join(islice(self.blocks(1 << 20), (MAX_BYTES >> 20) + 2)), 1)

    def blocks(self, size: int) -> Iterator[bytes]:
        """The bytes, unchecked, in pieces."""
        yield b"".join(self._start)
        yield from iter(lambda: self._stream.read(size), b"")

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered lines, each as soon as it arrives."""
        for number, line in enumerate(self._start, 1):
            yield number, self.decode(line, number)
        for number, line in enumerate(
            iter(lambda: self._stream.readline(MAX_BYTES + 1), b""), len(self._start) + 1
        ):
            yield number, self.decode(line, number)

    def error(self, line: int | None, problem: str) -> CistellError:
        return CistellError(f"{self.name}, line {line}: {problem}" if line else f"{self.name}: {problem}")

    def unnamed(self, position: int) -> str:
        """The id of a document without one, from its position in the file, counted from 1."""
        return self.stem if position == 1 else f"{self.stem}-{position}"

    def decode(self, data: bytes, line: int) -> str:
        """The text of bytes that start on that line."""
        if len(data) > MAX_BYTES:
            raise self.error(None, f"more than {MAX_BYTES >> 20} MiB of text. Split it into several files.")
        if b"\0" in data:
            raise self.error(None, "this is a binary or UTF-16 file. Save its text as plain UTF-8.")
        try:
            return data.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            line += error.object.count(b"\n", 0, error.start)
            byte = error.object[error.start]
            raise self.error(line, f"byte 0x{byte:02x} is not UTF-8. Save the file as UTF-8.") from None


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
def opened(path: Path | None) -> Iterator[Source]:
    """The file, or standard input for None. Faults of the disk or of gzip become messages."""
    name = "standard input" if path is None else str(path)
    try:
        with ExitStack() as stack:
            if path is None:
                yield Source(name, "stdin", sys.stdin.buffer)
            else:
                stream = stack.enter_context(path.open("rb"))
                unzipped = stack.enter_context(gzip.GzipFile(fileobj=stream)) if is_gzipped(path) else stream
                yield Source(name, uncompressed(path).stem, unzipped)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise CistellError(f"{name} is damaged, cut short or not gzip ({error}). Copy it again.") from None
    except OSError as error:
        raise CistellError(f"Cannot read {name}: {error.strerror or error}. Check the path.") from None
