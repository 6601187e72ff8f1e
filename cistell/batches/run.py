"""One run, from the inputs to the output."""

import logging
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cistell.batches.journal import Journal, journal_of
from cistell.batches.packing import pack, unpack
from cistell.batches.pool import Pool
from cistell.batches.work import Outcome, Recipe, Task, Worker
from cistell.document import Document
from cistell.errors import CistellError, CistellWarning
from cistell.formats.catalogue import LeftOut, report
from cistell.formats.reading import PathLike, input_files, read_files
from cistell.formats.source import OnError
from cistell.formats.writing import Output
from cistell.progress import progress

if TYPE_CHECKING:
    from cistell.resolver import Resolver

MAX_JOBS = 256
MAX_ERRORS_KEPT = 1000

log = logging.getLogger(__name__)


@dataclass
class Summary:
    """How a run went."""

    written: int = 0  # documents in the output
    resumed: int = 0  # those of them that an interrupted run had finished
    failed: int = 0  # documents, lines and files that were left out
    errors: list[str] = field(default_factory=list)  # the messages for the first thousand of those


def resolve_files(
    inputs: PathLike | Iterable[PathLike],
    output: PathLike,
    model: "Resolver | str | Path" = "en",
    *,
    jobs: int = 1,
    input_format: str | None = None,
    output_format: str | None = None,
    encoding: str | None = None,
    on_error: OnError | None = None,
    show_progress: bool = False,
    **settings: Any,
) -> Summary:
    """Resolve the documents of files, folders or standard input (`-`), and write them in the same order.

    `model` is a resolver, or with `settings` the arguments of `cistell.load`. `jobs` processes share the work.
    A bad document is left out and passed to `on_error`; without that, one warning counts them. A file or a folder
    is written only at the end, and after an interruption the same call goes on where it stopped.
    """
    if not (isinstance(jobs, int) and 1 <= jobs <= MAX_JOBS):
        raise CistellError(f"--jobs must be a whole number from 1 to {MAX_JOBS}, not {jobs!r}.")
    files = input_files(inputs, input_format, encoding)
    target = Output(output, output_format)
    target.protect([*files, *_own_files(model, settings.get("config"))])
    run = _Run(target, on_error)
    if target.format.singletons:
        settings.setdefault("singletons", True)
    recipe = Recipe(model, settings, target.format.name if run.is_rendered else None)
    with ExitStack() as stack:
        journal = None if target.is_stream else stack.enter_context(journal_of(target))
        workers = Worker(recipe) if jobs == 1 else stack.enter_context(closing(Pool(recipe, jobs)))
        if journal:
            journal.fingerprint = workers.facts.fingerprint
        streams = read_files(files, input_format, encoding, run.fail)
        documents = chain.from_iterable(
            map(run.annotated, streams) if workers.facts.gold_mentions else streams
        )
        outcomes = run.successes(workers.outcomes(run.tasks(documents, journal)))
        run.write(progress(outcomes, "Resolving") if show_progress else outcomes, journal)
    summary = run.summary
    if summary.failed and on_error is None:
        message = f"Left out because of errors: {summary.failed:,}. The first: {summary.errors[0]}"
        warnings.warn(message, CistellWarning, stacklevel=2)
    return summary


def _own_files(*names: object) -> Iterator[Path]:
    """The files of the model and of the config, which are inputs too."""
    for path in (Path(name) for name in names if isinstance(name, str | Path)):
        yield from path.glob("*") if path.is_dir() else [path]


class _Run:
    def __init__(self, output: Output, on_error: OnError | None) -> None:
        self.summary = Summary()
        # Where a document's output does not depend on the others, the workers write it out.
        self.is_rendered = (output.is_folder or output.format.separable) and not output.format.stand_off
        self._output, self._on_error = output, on_error
        self._count = 0

    def fail(self, error: CistellError) -> None:
        self.summary.failed += 1
        if len(self.summary.errors) < MAX_ERRORS_KEPT:
            self.summary.errors.append(str(error))
        if self._on_error:
            self._on_error(error)

    def annotated(self, documents: Iterator[Document]) -> Iterator[Document]:
        """A file's documents, once one of them has shown that it has gold mentions."""
        opening = []
        for document in documents:
            opening.append(document)
            if document.entities:
                return chain(opening, documents)
        if opening:
            remedy = "Give an annotated file, or let Cistell find them: --mentions predicted"
            self.fail(CistellError(f"{opening[0].source or opening[0].id} has no gold mentions. {remedy}"))
        return iter(())

    def tasks(self, documents: Iterable[Document], journal: Journal | None) -> Iterator[Task]:
        """The work that remains."""
        for document in documents:
            self._output.check_id(document.id)
            task = Task(self._count, document.id, document.source, pack(document), len(document.text))
            self._count += 1
            if journal and journal.holds(task):
                if not self.summary.resumed:
                    log.info("Resuming an interrupted run.")
                self.summary.resumed += 1
            else:
                yield task

    def successes(self, outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
        for outcome in outcomes:
            if outcome.problem is None:
                yield outcome
            else:
                place = ", ".join(filter(None, [outcome.task.source, f"document {outcome.task.id!r}"]))
                self.fail(CistellError(f"{place}: {outcome.problem}"))

    def write(self, outcomes: Iterable[Outcome], journal: Journal | None) -> None:
        results: Iterator[tuple[str, str, Any]] = ((o.task.id, o.result, o.left_out) for o in outcomes)
        if journal:
            for outcome in outcomes:
                journal.add(outcome)
            results = journal.results(self._count)
        opening = list(islice(results, 1))
        if self.summary.failed and not opening:
            return  # an earlier output is worth more than an empty one
        left_out: LeftOut = Counter()

        def counted() -> Iterator[tuple[str, str]]:
            for id, result, lost in chain(opening, results):
                left_out.update(lost)
                self.summary.written += 1
                yield id, result

        if self.is_rendered:
            self._output.write_rendered(counted())
        else:
            self._output.write((unpack(result) for _, result in counted()), left_out)
        report(left_out, f"Writing {self._output.format.name}")
