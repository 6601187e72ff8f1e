"""Find the entities in texts or corpus files.

echo "Dora fed her goat." | cistell resolve
cistell resolve story.txt --to json
cistell resolve articles.jsonl -o resolved.jsonl --jobs 4
cistell resolve dev.conllu -m classic -c best -o response.conllu
"""

import sys
from argparse import ArgumentParser, Namespace

from cistell.cli import options
from cistell.cli.console import say
from cistell.errors import CistellError


def arguments(parser: ArgumentParser) -> None:
    options.add_inputs(parser)
    options.add(parser, options.RESOLVING, "--singletons", options.FILES)
    parser.add_argument("--jobs", type=int, default=1, metavar="N", help="worker processes (default: 1)")


def run(arguments: Namespace) -> None:
    from cistell.batches import resolve_files

    options.colour(arguments)
    output = options.STANDARD if arguments.output is None else arguments.output
    try:
        summary = resolve_files(
            options.inputs(arguments),
            output,
            jobs=arguments.jobs,
            input_format=arguments.source,
            output_format=arguments.to,
            encoding=arguments.encoding,
            on_error=lambda error: say(f"error: {error}"),
            show_progress=not (output == options.STANDARD and sys.stdout.isatty()),
            **options.loading(arguments),
        )
    except KeyboardInterrupt:
        if output == options.STANDARD:
            raise
        raise KeyboardInterrupt("The same command resumes the run.") from None
    if summary.failed:
        raise CistellError(f"{summary.failed:,} failed, as told above, and {summary.written:,} written.")
