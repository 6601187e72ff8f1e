"""Resolve an annotated corpus, and score the result.

cistell evaluate dev.conllu --scheme gum
cistell evaluate dev.conllu -m mine --raw --json -o response.conllu
cistell evaluate dev.conllu --report mistakes.html
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from cistell.cli import options
from cistell.cli.console import show
from cistell.errors import CistellError

if TYPE_CHECKING:
    from cistell.formats.writing import Output


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", nargs="+", metavar="CORPUS", help="annotated files or folders")
    parser.add_argument("--raw", action="store_true", help="resolve the plain text, not the corpus's tokens")
    parser.add_argument("--report", metavar="FILE.html", help="write a page of the key beside the response")
    options.add(parser, options.RESOLVING, "--singletons", options.SCORING, options.FILES)


def run(arguments: Namespace) -> None:
    from cistell.evaluation import resolve_key, score_response
    from cistell.formats import read, write

    output = options.output(arguments, arguments.corpus)
    if output == options.STANDARD and (arguments.to or arguments.output):
        raise CistellError("The scores go to standard output, so the response needs a file: -o PATH")
    page = None if arguments.report is None else _page(arguments, output)
    key = read(arguments.corpus, arguments.source, encoding=arguments.encoding)
    resolver = options.resolver(arguments)
    response = resolve_key(resolver, key, raw=arguments.raw)
    scores = score_response(resolver, key, response, raw=arguments.raw, **options.scoring(arguments))
    show(scores, as_json=arguments.json)
    if output != options.STANDARD:
        write(response, output, arguments.to)
    if page:
        from cistell.report import report

        page.write_rendered([("", report(key, response, scores, by_characters=arguments.raw))])


def _page(arguments: Namespace, output: str) -> "Output":
    """Where the report goes. A bad place is refused before the long work."""
    from cistell.formats.writing import Output

    name = options.output(Namespace(**vars(arguments) | {"output": arguments.report}), arguments.corpus)
    page = Output(name, "html")
    if name == options.STANDARD or page.is_folder or page.path.resolve() == Path(output).resolve():
        raise CistellError("The report needs a file of its own: --report FILE.html")
    return page
