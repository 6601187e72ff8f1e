"""The results so far, kept beside the output until it is whole.

A result is filed under a digest of its document and of the resolver, so it can be used only for the same work.
SQLite makes each entry whole or absent after a crash, and its lock, which ends with the process, keeps out other runs.
"""

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from cistell.batches.work import Outcome, Task
from cistell.errors import CistellError
from cistell.formats.writing import MAX_NAME_BYTES, Output


class Journal:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self.fingerprint = ""

    def holds(self, task: Task) -> bool:
        """Whether the task is done. Whatever else stood in its position is forgotten."""
        row = self._database.execute("SELECT key FROM done WHERE position = ?", [task.position]).fetchone()
        if row and row[0] != self._key(task):
            self._database.execute("DELETE FROM done WHERE position = ?", [task.position])
            return False
        return bool(row)

    def add(self, outcome: Outcome) -> None:
        task, result = outcome.task, outcome.result.encode("utf-8", "surrogatepass")
        row = task.position, self._key(task), json.dumps([task.id, outcome.left_out]), result
        self._database.execute("INSERT INTO done VALUES (?, ?, ?, ?)", row)

    def results(self, count: int) -> Iterator[tuple[str, str, dict[str, int]]]:
        """The id, the result and what it left out, for each of the first `count` tasks that was done."""
        query = "SELECT about, result FROM done WHERE position < ? ORDER BY position"
        for about, result in self._database.execute(query, [count]):
            id, left_out = json.loads(about)
            yield id, result.decode("utf-8", "surrogatepass"), left_out

    def _key(self, task: Task) -> bytes:
        return hashlib.sha256((self.fingerprint + task.packed).encode()).digest()


@contextmanager
def journal_of(output: Output) -> Iterator[Journal]:
    """The journal is removed when the block ends well, or with nothing in it."""
    place = output.path.resolve()
    name = os.fsencode(place.name)[:MAX_NAME_BYTES].decode(errors="ignore")
    with output.reporting():
        folder = place if place.is_dir() and not os.access(place.parent, os.W_OK) else place.parent
        folder.mkdir(parents=True, exist_ok=True)
    path = folder / f".{name}.cistell-resume"
    try:
        with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as database:
            database.executescript(
                "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                "BEGIN EXCLUSIVE;"
                "CREATE TABLE IF NOT EXISTS done (position INTEGER PRIMARY KEY, key, about, result); COMMIT"
            )
            try:
                yield Journal(database)
            except BaseException:
                if not database.execute("SELECT 1 FROM done LIMIT 1").fetchall():
                    _remove(database, path)
                raise
            _remove(database, path)
    except sqlite3.Error as error:
        raise CistellError(_message(error, output, path)) from None


def _remove(database: sqlite3.Connection, path: Path) -> None:
    database.execute("PRAGMA journal_mode = MEMORY").fetchall()  # which removes the write-ahead log
    if (
        os.name == "nt"
    ):  # elsewhere the file goes while it is still locked, so that no other run can take it up
        database.close()
    path.unlink(missing_ok=True)


def _message(error: sqlite3.Error, output: Output, path: Path) -> str:
    code = getattr(error, "sqlite_errorname", "")
    if code.startswith("SQLITE_BUSY"):
        return f"Another run is writing {output.name}. Wait for it, or choose another output."
    if code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
        return f"{path}, which an interrupted run left, is damaged. Delete it, and run the command again."
    return f"Cannot write {output.name}: {error}. Check the permissions and the free space of {path.parent}."
