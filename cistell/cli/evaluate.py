"""Resolve an annotated corpus, and score the result.

cistell evaluate dev.conllu --scheme gum
cistell evaluate dev.conllu -m mine --raw --json -o response.conllu
"""

from argparse import ArgumentParser, Namespace

from cistell.cli import options
from cistell.cli.console import show
from cistell.errors import CistellError


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", nargs="+", metavar="CORPUS", help="annotated files or folders")
    parser.add_argument("--raw", action="store_true", help="resolve the plain text, not the corpus's tokens")
    options.add(parser, options.RESOLVING, "--singletons", options.SCORING, options.FILES)


def run(arguments: Namespace) -> None:
    from cistell.evaluation import resolve_key, score_response
    from cistell.formats import read, write

    output = options.output(arguments, arguments.corpus)
    if output == options.STANDARD and (arguments.to or arguments.output):
        raise CistellError("The scores go to standard output, so the response needs a file: -o PATH")
    key = read(arguments.corpus, arguments.source, encoding=arguments.encoding)
    resolver = options.resolver(arguments)
    response = resolve_key(resolver, key, raw=arguments.raw)
    scores = score_response(resolver, key, response, raw=arguments.raw, **options.scoring(arguments))
    show(scores, as_json=arguments.json)
    if output != options.STANDARD:
        write(response, output, arguments.to)
