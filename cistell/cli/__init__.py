"""The `cistell` command. Each command imports what it needs when it runs, so that help is instant."""

import os
import sys
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from importlib import import_module
from pkgutil import iter_modules
from textwrap import indent

from cistell.cli.console import reporting, say
from cistell.cli.options import colour
from cistell.errors import CistellError, unknown

# A command's module has `arguments` and `run`. Its docstring is a summary, a blank line and the examples.
_FIRST = ("resolve", "explain", "train", "score", "evaluate", "compare")
_MODULES = dict.fromkeys([*_FIRST, *(found.name for found in iter_modules(__path__))])
COMMANDS = {
    "list" if name == "listing" else name: module
    for name in _MODULES
    if hasattr(module := import_module(f"{__name__}.{name}"), "arguments")
}

_EXAMPLES = """examples:
  echo "Dora fed her goat." | cistell resolve
  cistell resolve --help"""
_INTERRUPTED, _PIPE_CLOSED = 130, 141  # as a shell reports these signals


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and give its exit status."""
    words = list(sys.argv[1:] if argv is None else argv)
    _limit_threads()
    try:
        with reporting():
            name, arguments = _parse(words)
            if name in ("resolve", "convert"):
                colour(arguments)
            COMMANDS[name].run(arguments)
    except CistellError as error:
        say(f"error: {error}")
        return 1
    except KeyboardInterrupt as interrupt:
        say(f"interrupted. {interrupt}".strip())
        return _INTERRUPTED
    except BrokenPipeError:
        # Python flushes standard output once more at exit, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        say("stopped, because the output was closed.")
        return _PIPE_CLOSED
    except OSError as error:
        say(f"error: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}.")
        return 1
    return 0


def _limit_threads() -> None:
    """The arrays are small, so threads gain little, and on a busy machine they stall. Must precede NumPy."""
    if "OMP_NUM_THREADS" not in os.environ:
        for name in ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "BLIS_NUM_THREADS"):
            os.environ.setdefault(name, "1")


def _parse(words: list[str]) -> tuple[str, Namespace]:
    parser = ArgumentParser(
        prog="cistell",
        description="Find the mentions in a text that refer to the same thing.",
        epilog=_EXAMPLES,
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, module in COMMANDS.items():
        summary, _, examples = (module.__doc__ or "").partition("\n\n")
        command = commands.add_parser(
            name,
            help=summary,
            description=summary,
            epilog=f"examples:\n{indent(examples, '  ')}",
            formatter_class=RawDescriptionHelpFormatter,
            allow_abbrev=False,  # or a new option could break a script
        )
        module.arguments(command)
    if words and words[0] in COMMANDS:
        return words[0], commands.choices[words[0]].parse_intermixed_args(words[1:])
    if words and not words[0].startswith("-"):
        parser.error(str(unknown("command", words[0], COMMANDS)))
    if parser.parse_args(words[:1]).version:
        sys.stdout.write(f"cistell {_version()}\n")
        parser.exit()
    parser.exit(2, parser.format_help())


def _version() -> str:
    import tomllib
    from importlib.metadata import version
    from pathlib import Path

    project = Path(__file__).resolve().parents[2] / "pyproject.toml"
    if project.is_file() and (project.parent / "configs").is_dir():  # a checkout need not be installed
        return str(tomllib.loads(project.read_text(encoding="utf-8"))["project"]["version"])
    return version("cistell-coref")
