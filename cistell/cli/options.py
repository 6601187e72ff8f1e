"""The options that several commands share. A bad value is refused as it is parsed, before any long work."""

import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from cistell.cli.console import say
from cistell.errors import CistellError, unknown

if TYPE_CHECKING:
    from cistell.resolver import Resolver

STANDARD = "-"


def _one_of(what: str, known: Sequence[str] | str) -> Callable[[str], str]:
    """`known` is the names, or where to import them from if the option is given."""

    def checked(name: str) -> str:
        names = resolve_name(known) if isinstance(known, str) else known
        if name not in names:
            raise ArgumentTypeError(str(unknown(what, name, names)))
        return name

    return checked


def share(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise ArgumentTypeError(f"must lie between 0 and 1, not {text}")
    return float(text)


_format = _one_of("format", "cistell.formats:FORMATS")

_OPTIONS: dict[str, dict[str, Any]] = {
    "-m --model": {"help": "a model's folder, or a shipped model (default: en)"},
    "-c --config": {"help": "a TOML file or a shipped config, for the decoding settings"},
    "--scheme": {
        "metavar": "NAME",
        "help": "whose annotation conventions to follow, such as ontonotes or gum",
    },
    "--strategy": {
        "metavar": "NAME",
        "type": _one_of("strategy", "cistell.growth:STRATEGIES"),
        "help": "how baskets grow, such as strong, best or pooled",
    },
    "--mentions": {
        "metavar": "gold",
        "type": _one_of("source of mentions", ("predicted", "gold", "completed")),
        "help": "link the input's own mentions; completed adds the analyser's to them (default: predicted)",
    },
    "--min-confidence": {
        "metavar": "P",
        "type": share,
        "help": "drop links less sure than this, from 0 to 1",
    },
    "--singletons": {"action": "store_true", "default": None, "help": "include entities with one mention"},
    "--predict-zeros": {
        "action": "store_true",
        "default": None,
        "help": "drop the input's empty nodes, and find elliptical subjects anew",
    },
    "--from": {
        "dest": "source",
        "metavar": "FORMAT",
        "type": _format,
        "help": "the input's format (default: by its name or first line)",
    },
    "--encoding": {"metavar": "NAME", "help": "the input's encoding, such as cp1252 (default: UTF-8)"},
    "--to": {
        "metavar": "FORMAT",
        "type": _format,
        "help": "the output's format (default: by its name, or text)",
    },
    "-o --output": {"metavar": "PATH", "help": "write the documents to a file, or one each to a folder/"},
    "--match": {
        "metavar": "head|partial|exact",
        "type": _one_of("match", "cistell.scoring:MATCHES"),
        "help": "when two mentions count as the same (default: head, or exact for a key with no heads)",
    },
    "--zeros": {
        "metavar": "dependent|linear|none",
        "type": _one_of("way to match zeros", "cistell.scoring:ZEROS"),
        "help": "pair zero mentions by their dependencies (default) or position, or leave them out",
    },
    "--ignore-words": {"action": "store_true", "help": "align by position where names or words differ"},
    "--alpha": {"metavar": "A", "type": share, "help": "BLANC's weight for coreference links (default: 0.5)"},
    "--json": {"action": "store_true", "help": "write the scores as JSON"},
}
_FLAGS = {flags.split()[-1]: flags for flags in _OPTIONS}

RESOLVING = "--model --config --scheme --strategy --mentions --predict-zeros --min-confidence"
FILES = "--from --encoding --to --output"
SCORING = "--match --zeros --ignore-words --alpha --json"


def add(parser: ArgumentParser, *groups: str) -> None:
    for name in " ".join(groups).split():
        parser.add_argument(*_FLAGS[name].split(), **_OPTIONS[_FLAGS[name]])


def add_inputs(parser: ArgumentParser) -> None:
    parser.add_argument(
        "inputs", nargs="*", metavar="INPUT", help="files or folders (default: standard input)"
    )


def given(arguments: Namespace, names: str) -> dict[str, Any]:
    """Those of the options that the user set, as keywords."""
    values = {name: getattr(arguments, name) for name in names.split()}
    return {name: value for name, value in values.items() if value is not None}


def scoring(arguments: Namespace) -> dict[str, Any]:
    return given(arguments, "match singletons zeros ignore_words alpha")


def loading(arguments: Namespace) -> dict[str, Any]:
    return given(arguments, "model config scheme strategy mentions singletons predict_zeros min_confidence")


def resolver(arguments: Namespace) -> "Resolver":
    from cistell.resolver import load

    return load(**loading(arguments))


def inputs(arguments: Namespace) -> list[str]:
    """The inputs that were named, or else standard input."""
    if not arguments.inputs and sys.stdin.isatty():
        say("waiting for standard input. Type a text and end it with Ctrl-D, or name a file.")
    return arguments.inputs or [STANDARD]


def colour(arguments: Namespace) -> None:
    """Text on a terminal is coloured, unless the user has asked for no colours."""
    on_screen = arguments.output in (None, STANDARD) and sys.stdout.isatty()
    unwanted = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    if arguments.to in (None, "text") and on_screen and not unwanted:
        arguments.to = "ansi"


def output(arguments: Namespace, read: Iterable[str]) -> str:
    """Where to write, unless that would replace something that the command reads."""
    if arguments.output in (None, STANDARD):
        return STANDARD
    target = Path(arguments.output)
    if target.is_file():
        places = [place.stat() for place in (target, *target.resolve().parents)]
        for name in [*read, *filter(None, map(vars(arguments).get, ("model", "config")))]:
            path = Path("/dev/stdin" if name == STANDARD else name)
            if path.exists() and any(os.path.samestat(path.stat(), place) for place in places):
                raise CistellError(f"Writing to {target} would replace an input. Choose another output.")
    return str(arguments.output)
