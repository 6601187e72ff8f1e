"""Train a model on annotated documents, or teach one your corrections.

cistell train train.conllu -o mine --dev dev.conllu
cistell train corpus/ -c en --scheme gum -o mine
cistell train corrected.conllu --base en -o mine
"""

import re
import shutil
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from cistell.cli import options
from cistell.cli.console import say, show
from cistell.errors import CistellError

if TYPE_CHECKING:
    from cistell.document import Document
    from cistell.resolver import Resolver

_IN_A_CHECKPOINT = re.compile(r"states-[0-9a-f]{16}|training-[0-9a-f]{16}\.pt|\.cistell-\w+")


def arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("corpus", nargs="*", metavar="CORPUS", help="files or folders (default: those that the config lists)")
    add("-o", "--output", required=True, type=Path, metavar="MODEL", help="the folder to save the model in")
    either = parser.add_mutually_exclusive_group().add_argument
    either("-c", "--config", help="a TOML file or a shipped config (default: classic)")
    either("--base", metavar="MODEL", help="add the corpus's corrections to this model's memory, in seconds")
    add("--keep-text", action="store_true", help="with --base: store quotations, to show in explanations")
    add(
        "--dev",
        action="append",
        default=[],
        metavar="CORPUS",
        help="held-out documents, to calibrate and score on",
    )
    add("--seed", type=int, metavar="N", help="for sampling and a reader's weights (default: the config's)")
    options.add(parser, "--scheme --from --encoding")


def run(arguments: Namespace) -> None:
    from cistell.evaluation import evaluate
    from cistell.formats import read
    from cistell.model import check_destination
    from cistell.training.corpora import configured_dev

    check_destination(arguments.output)
    dev = read(arguments.dev, arguments.source, encoding=arguments.encoding)
    resolver = _train(arguments, dev) if arguments.base is None else _teach(arguments, dev)
    say(f"Saved the model. Use it with: cistell resolve INPUT -m {arguments.output}")
    held_out = [] if arguments.corpus else configured_dev(resolver.config)
    if dev:
        held_out.append((", ".join(arguments.dev), resolver.config.scheme, dev))
    for name, scheme, key in held_out:
        show(f"{name} ({scheme}): {evaluate(resolver.using(scheme=scheme), key)}\n")


def _teach(arguments: Namespace, dev: list["Document"]) -> "Resolver":
    from cistell.evaluation import evaluate
    from cistell.formats import read
    from cistell.resolver import load
    from cistell.training.corpora import config_for
    from cistell.training.teaching import teach

    if not arguments.corpus:
        raise CistellError("Name the corrected documents: cistell train CORPUS --base MODEL -o MODEL")
    if arguments.seed is not None:
        raise CistellError("Teaching draws nothing at random. Leave out --seed.")
    documents = read(arguments.corpus, arguments.source, encoding=arguments.encoding)
    base = load(arguments.base, scheme=arguments.scheme)
    if arguments.scheme is None:
        base = base.using(scheme=config_for(arguments.corpus, base.config).scheme)
    if dev:
        say(f"Before teaching, CoNLL on the dev documents is {evaluate(base, dev).conll:.2f}.")
    resolver = teach(base, documents, keep_text=arguments.keep_text)
    resolver.save(arguments.output)
    return resolver


def _train(arguments: Namespace, dev: list["Document"]) -> "Resolver":
    from cistell.formats import read
    from cistell.training import train
    from cistell.training.corpora import config_for

    if arguments.keep_text:
        raise CistellError("--keep-text is for teaching. Add --base MODEL, or leave it out.")
    recipe = "classic" if arguments.config is None else arguments.config
    config = config_for(arguments.corpus, recipe, **options.given(arguments, "scheme seed"))
    checkpoint = Path(f"{arguments.output.resolve()}.checkpoint")
    resumable = config.analyser.name == "encoder"
    documents = (
        read(arguments.corpus, arguments.source, encoding=arguments.encoding) if arguments.corpus else None
    )
    try:
        resolver = train(documents, config, dev=dev, checkpoint=checkpoint)
        resolver.save(arguments.output)
    except KeyboardInterrupt:
        if resumable and checkpoint.is_dir():
            raise KeyboardInterrupt(f"The same command resumes from {checkpoint}.") from None
        raise
    if resumable and _is_checkpoint(checkpoint):
        shutil.rmtree(checkpoint)
    return resolver


def _is_checkpoint(folder: Path) -> bool:
    """Whether the folder holds only what a reader's training leaves there."""
    is_folder = folder.is_dir() and not folder.is_symlink()
    return is_folder and all(_IN_A_CHECKPOINT.fullmatch(path.name) for path in folder.iterdir())
