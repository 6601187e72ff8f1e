"""Worker processes that give results in order, read only a little ahead, and are replaced when they die."""

import multiprocessing
import os
import signal
import threading
import warnings
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from typing import Any

from cistell.batches.work import Facts, Outcome, Recipe, Task, Worker, explained
from cistell.errors import CistellError, CistellWarning

# A chunk is about a fifth of a second of work: long beside a message, and short enough to share out evenly.
CHUNK_CHARACTERS = 6_000
CHUNK_DOCUMENTS = 32
CHUNKS_AHEAD = 16  # for each worker, so that one long document does not leave the others idle

_THREADS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "BLIS_NUM_THREADS",
    "RAYON_NUM_THREADS",
)
_GONE = (EOFError, OSError)


def _serve(connection: Connection) -> None:
    """A worker's life. It ends when its parent hangs up or dies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(*_GONE), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", CistellWarning)

        def answer(value: object) -> None:
            connection.send((value, list({(str(each.message), each.category): 0 for each in caught})))
            caught.clear()

        recipe = connection.recv()
        try:
            worker = Worker(recipe)
        except Exception as error:
            answer(explained(error))
            return
        answer(worker.facts)
        while True:
            answer([outcome[1:] for outcome in worker.outcomes(connection.recv())])


@contextmanager
def _inherited() -> Iterator[None]:
    """A process started here uses one thread, and from its first moment leaves Ctrl-C to its parent."""
    added = [] if "OMP_NUM_THREADS" in os.environ else [name for name in _THREADS if name not in os.environ]
    os.environ.update(dict.fromkeys(added, "1"))
    is_main = threading.current_thread() is threading.main_thread()
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN) if is_main else None
    try:
        yield
    finally:
        if handler is not None:
            signal.signal(signal.SIGINT, handler)
        for name in added:
            del os.environ[name]


class _Process:
    def __init__(self) -> None:
        # A forked child would inherit locks that the libraries' threads hold.
        context = multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs,), daemon=True)
        with theirs, _inherited():
            self._process.start()

    def send(self, value: object) -> None:
        with suppress(*_GONE):  # a death is noticed when the answer is due
            self.connection.send(value)

    def receive(self) -> Any:
        """The answer, or None if the process has died."""
        try:
            value, said = self.connection.recv()
        except _GONE:
            return None
        for message, category in said:
            warnings.warn(message, category, stacklevel=1)
        return value

    def stop(self) -> str:
        """End the process, and say how it ended."""
        self.connection.close()
        self._process.kill()
        self._process.join()
        code = self._process.exitcode or 0
        return f"was killed by signal {-code}" if code < 0 else f"exited with status {code}"


class Pool:
    """Has the `facts` and the `outcomes` of a `Worker`."""

    def __init__(self, recipe: Recipe, jobs: int) -> None:
        self._recipe, self._jobs = recipe, jobs
        self._idle: list[_Process] = []
        self._busy: dict[Any, tuple[_Process, list[Task]]] = {}
        self._retries: deque[list[Task]] = deque()
        self._suspects: set[int] = set()
        try:
            self.facts = self._start(jobs)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        for process in [*self._idle, *(process for process, _ in self._busy.values())]:
            process.stop()

    def outcomes(self, tasks: Iterable[Task]) -> Iterator[Outcome]:
        chunks = _chunks(tasks)
        awaited: deque[list[Task]] = deque()
        ready: dict[int, Outcome] = {}
        upcoming: list[Task] | None = []  # empty when it has been handed out, and None at the end
        while upcoming is not None or awaited:
            if self._idle and self._retries:
                self._assign(self._retries.popleft())
            elif self._idle and upcoming and len(awaited) < CHUNKS_AHEAD * self._jobs:
                self._assign(upcoming)
                awaited.append(upcoming)
                upcoming = []
            elif awaited and all(task.position in ready for task in awaited[0]):
                yield from (ready.pop(task.position) for task in awaited.popleft())
            elif upcoming == []:
                upcoming = next(
                    chunks, None
                )  # after what is ready has gone out, since a pipe may keep us waiting
            else:
                for connection in wait(list(self._busy)):
                    ready.update((outcome.task.position, outcome) for outcome in self._collect(connection))

    def _start(self, count: int) -> Facts:
        self._idle.extend(_Process() for _ in range(count))
        new = self._idle[-count:]
        for process in new:
            process.send(self._recipe)
        for process in new:
            facts = process.receive()
            if isinstance(facts, str):
                raise CistellError(facts)
            if facts is None:
                raise CistellError(
                    f"A worker {process.stop()} while it loaded the model. If memory is short, use fewer --jobs. "
                    'In a script, start the run under `if __name__ == "__main__":`.'
                )
            if facts != getattr(self, "facts", facts):
                raise CistellError("The model or Cistell changed during the run. Run the command again.")
            self.facts = facts
        return self.facts

    def _assign(self, chunk: list[Task]) -> None:
        process = self._idle.pop()
        self._busy[process.connection] = process, chunk
        process.send(chunk)

    def _collect(self, connection: Any) -> list[Outcome]:
        process, chunk = self._busy[connection]
        answers = process.receive()
        del self._busy[connection]
        if answers is not None:
            self._idle.append(process)
            return [Outcome(task, *answer) for task, answer in zip(chunk, answers, strict=True)]
        end = process.stop()
        self._start(1)
        if chunk[0].position in self._suspects:
            problem = (
                f"its worker {end}, for the second time. If memory is short, use fewer --jobs, or split it."
            )
            return [Outcome(chunk[0], problem=problem)]
        message = f"A worker {end}. A new one takes over its documents. If memory is short, use fewer --jobs."
        warnings.warn(message, CistellWarning, stacklevel=1)
        # One at a time, so that a document which kills its worker takes no other with it.
        self._suspects.update(task.position for task in chunk)
        self._retries.extend([task] for task in chunk)
        return []


def _chunks(tasks: Iterable[Task]) -> Iterator[list[Task]]:
    chunk: list[Task] = []
    size = 0
    for task in tasks:
        chunk.append(task)
        size += task.size
        if size >= CHUNK_CHARACTERS or len(chunk) == CHUNK_DOCUMENTS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
