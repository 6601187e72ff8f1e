"""Train and score several configs on one corpus.

cistell compare strong best weak head-match --train train.conllu --test dev.conllu
cistell compare classic mine.toml --train train/ --test dev/ --mentions gold --singletons
"""

from argparse import ArgumentParser, Namespace

from cistell.cli import options
from cistell.cli.console import show


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("configs", nargs="+", metavar="CONFIG", help="TOML files or shipped configs")
    for name, purpose in (("--train", "learn from"), ("--test", "score on")):
        text = f"an annotated file or folder to {purpose}; may be repeated"
        parser.add_argument(name, action="append", required=True, metavar="CORPUS", help=text)
    options.add(parser, "--scheme --mentions --singletons", options.SCORING, "--from --encoding")


def run(arguments: Namespace) -> None:
    from cistell.comparison import compare
    from cistell.formats import iter_read
    from cistell.training.corpora import config_for

    changes = options.given(arguments, "scheme mentions singletons")
    configs = [config_for(arguments.train, config, **changes) for config in arguments.configs]
    train, test = (
        iter_read(names, arguments.source, encoding=arguments.encoding)
        for names in (arguments.train, arguments.test)
    )
    show(compare(configs, train, test, **options.scoring(arguments)), as_json=arguments.json)
