"""Writing so that a failure leaves nothing half written."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def atomically(path: Path) -> Iterator[Path]:
    """Yield a place for a file or a folder, which becomes `path` if the block ends well."""
    if path.exists() and not (path.is_file() or path.is_dir()):
        yield path  # a pipe or a device can only be written in place
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".cistell-") as scratch:
        draft = Path(scratch, "new", path.name)
        draft.parent.mkdir()
        yield draft
        if not (path.is_dir() and draft.is_dir()):
            if path.is_file():
                shutil.copymode(path, draft)
            draft.replace(path)
            return
        # A folder cannot be renamed over one that holds files, so the old one steps aside first.
        old = path.rename(Path(scratch, "old"))
        try:
            draft.rename(path)
        except BaseException:
            old.rename(path)
            raise
