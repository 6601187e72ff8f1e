"""Measure how far annotators agree, and list where they do not.

cistell agree first/ second/
cistell agree a.conllu b.conllu c/ --match overlap -o agreement.html
"""

from argparse import ArgumentParser, Namespace

from cistell.cli import options, reports


def arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("annotators", nargs="+", metavar="ANNOTATOR", help="a file or a folder for each of two or more")
    text = "when two markables count as the same (default: exact)"
    add("--match", default="exact", metavar="exact|head|overlap", help=text)
    add("--exclusive", action="store_true", help="for alpha, leave each markable out of its own chain")
    add("--all", action="store_true", help="list every disagreement in plain text, as the other styles do")
    options.add(parser, "--from --encoding")
    reports.add(parser)


def run(arguments: Namespace) -> None:
    from dataclasses import replace

    from cistell.agreement import agree

    write = reports.writer(arguments, arguments.annotators)
    work = reports.corpora(arguments, arguments.annotators)
    agreement = agree(work, match=arguments.match, exclusive=arguments.exclusive)
    write(replace(agreement, listed=None) if arguments.all else agreement)
