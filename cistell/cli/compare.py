"""Train and score several configs on one corpus, or sweep their settings.

cistell compare strong best weak head-match --train train.conllu --test dev.conllu
cistell compare classic mine.toml --train train/ --test dev/ --mentions gold --singletons
cistell compare sweep.toml --train corpus/ --folds 5 -o report.html -o table.tex
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from cistell.cli import options, reports

if TYPE_CHECKING:
    from cistell.document import Document


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("configs", nargs="+", metavar="CONFIG", help="TOML files or shipped configs")
    parser.add_argument(
        "--folds", type=int, metavar="N", help="cross-validate on --train, in place of --test"
    )
    add_shared(parser, "entities")


def add_shared(parser: ArgumentParser, tested_on: str) -> None:
    """The options that `ablate` has too."""
    add = parser.add_argument
    for name, purpose in (("--train", "learn from"), ("--test", "score on")):
        text = f"an annotated file or folder to {purpose}; may be repeated (default: the config's own)"
        add(name, action="append", default=[], metavar="CORPUS", help=text)
    text = f"score entities, or classify representative, balanced or candidates pairs (default: {tested_on})"
    add("--test-on", metavar="WHAT", help=text)
    add("--seed", type=int, metavar="N", help="for all that is drawn at random (default: the config's)")
    options.add(
        parser, "--scheme --mentions --predict-zeros --singletons", options.SCORING.replace("--json", "")
    )
    options.add(parser, "--from --encoding")
    reports.add(parser)


def flags(arguments: Namespace) -> dict[str, Any]:
    return options.given(arguments, "scheme mentions predict_zeros singletons seed test_on")


def corpora(arguments: Namespace) -> "tuple[Iterable[Document] | None, Iterable[Document] | None]":
    from cistell.formats import iter_read

    train, test = (
        iter_read(names, arguments.source, encoding=arguments.encoding) if names else None
        for names in (arguments.train, arguments.test)
    )
    return train, test


def run(arguments: Namespace) -> None:
    from cistell.comparison import compare
    from cistell.comparison.trials import trials

    write = reports.writer(arguments, [*arguments.configs, *arguments.train, *arguments.test])
    rows = [
        row for name in arguments.configs for row in trials(name, files=arguments.train, **flags(arguments))
    ]
    write(compare(rows, *corpora(arguments), folds=arguments.folds, **options.scoring(arguments)))
