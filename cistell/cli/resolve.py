"""Find the entities in texts or corpus files.

echo "Dora fed her goat." | cistell resolve
cistell resolve story.txt --to json
cistell resolve dev.conllu -m classic -c best -o response.conllu
"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import chain

from cistell.cli import options
from cistell.document import Document
from cistell.errors import CistellError


def arguments(parser: ArgumentParser) -> None:
    options.add_inputs(parser)
    options.add(parser, options.RESOLVING, "--singletons", options.FILES)


def run(arguments: Namespace) -> None:
    from cistell.formats import iter_read, write
    from cistell.progress import progress

    names = options.inputs(arguments)
    streams = [iter_read(name, arguments.source) for name in names]
    output = options.output(arguments, names)

    def results() -> Iterator[Document]:
        # Loaded on the first request for a result, when the writer has accepted the output.
        resolver = options.resolver(arguments)
        gold = resolver.config.mentions == "gold"
        resolved = resolver.pipe(
            chain.from_iterable(map(_with_mentions, names, streams) if gold else streams)
        )
        on_screen = output == options.STANDARD and sys.stdout.isatty()
        yield from resolved if on_screen else progress(resolved, "Resolving")

    write(results(), output, arguments.to)


def _with_mentions(name: str, documents: Iterator[Document]) -> Iterator[Document]:
    """The documents, once one of them has shown that the input is annotated."""
    opening = []
    for document in documents:
        opening.append(document)
        if document.entities:
            return chain(opening, documents)
    raise CistellError(
        f"{'Standard input' if name == options.STANDARD else name} has no gold mentions. "
        "Give an annotated file, or let Cistell find them: --mentions predicted"
    )
