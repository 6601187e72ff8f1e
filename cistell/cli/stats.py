"""Describe corpora side by side: their mentions, entities, links and distances.

cistell stats corpus/
cistell stats train.conllu dev.conllu -o statistics.tex
"""

from argparse import ArgumentParser, Namespace

from cistell.cli import options, reports


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "inputs",
        nargs="*",
        metavar="CORPUS",
        help="a file or a folder for each column (default: standard input)",
    )
    text = "whose word lists tell the types of mentions (default: guessed for each corpus)"
    parser.add_argument("--language", metavar="CODE", help=text)
    options.add(parser, "--from --encoding")
    reports.add(parser)


def run(arguments: Namespace) -> None:
    from cistell.statistics import stats

    names = options.inputs(arguments)
    write = reports.writer(arguments, names)
    write(stats(reports.corpora(arguments, names), language=arguments.language))
