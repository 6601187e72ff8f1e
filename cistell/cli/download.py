"""Fetch a model's encoder ahead of its first use.

cistell download
cistell download en en-lg --to encoders/
"""

from argparse import ArgumentParser, Namespace

from cistell.cli.console import show


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("models", nargs="*", metavar="MODEL", help="folders or shipped models (default: en)")
    parser.add_argument("--to", metavar="FOLDER", help="copy the files there, for a machine with no network")


def run(arguments: Namespace) -> None:
    from cistell.inventory import download
    from cistell.model import DEFAULT_MODEL

    for model in arguments.models or [DEFAULT_MODEL]:
        if folder := download(model, arguments.to):
            show(folder)
