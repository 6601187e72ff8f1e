"""Rank a config's features, leave each out, and select them forwards.

cistell ablate thesis --train train.conllu --test dev.conllu --mentions gold
cistell ablate --train train/ --test dev/ --study leave-one-out --test-on entities -o features.html
"""

from argparse import ArgumentParser, Namespace

from cistell.cli import options, reports
from cistell.cli.compare import add_shared, corpora, flags

_TESTED_ON = "representative"


def arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("recipe", nargs="?", metavar="CONFIG", help="a TOML file or a shipped config (default: classic)")
    add("-c", "--config", help="the same, as an option")
    text = "gain-ratio, leave-one-out or forward; may be repeated (default: all three)"
    add("--study", action="append", metavar="NAME", help=text)
    add_shared(parser, _TESTED_ON)


def run(arguments: Namespace) -> None:
    from cistell.comparison.ablation import STUDIES, ablate, only
    from cistell.comparison.trials import trials
    from cistell.errors import CistellError

    if arguments.recipe and arguments.config:
        raise CistellError("One config is ablated at a time. Name it once.")
    name = arguments.recipe or arguments.config or "classic"
    write = reports.writer(arguments, [name, *arguments.train, *arguments.test])
    trial = only(trials(name, None, arguments.train, **{"test_on": _TESTED_ON} | flags(arguments)))
    write(
        ablate(trial, *corpora(arguments), studies=arguments.study or STUDIES, **options.scoring(arguments))
    )
