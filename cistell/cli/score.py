"""Score a response against a key.

cistell score dev.conllu response.conllu
cistell score key.conll response.conll --match exact --singletons --json
"""

from argparse import ArgumentParser, Namespace

from cistell.cli import options
from cistell.cli.console import say, show


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("key", metavar="KEY", help="the gold annotation: a file or a folder")
    parser.add_argument("response", metavar="RESPONSE", help="a system's output for the same documents")
    options.add(parser, options.SCORING, "--singletons --from --encoding")


def run(arguments: Namespace) -> None:
    from cistell.formats import read
    from cistell.scoring import score

    names = arguments.key, arguments.response
    key, response = sides = [read(name, arguments.source, encoding=arguments.encoding) for name in names]
    for name, documents in zip(names, sides, strict=True):
        if documents and not any(document.entities for document in documents):
            say(f"warning: {name} has no mentions.")
    show(score(key, response, **options.scoring(arguments)), as_json=arguments.json)
