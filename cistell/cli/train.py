"""Train a model on annotated documents.

cistell train train.conllu -o mine --dev dev.conllu
cistell train corpus/ -c en --scheme gum -o mine
"""

import re
import shutil
from argparse import ArgumentParser, Namespace
from pathlib import Path

from cistell.cli import options
from cistell.cli.console import say, show

_IN_A_CHECKPOINT = re.compile(r"states-[0-9a-f]{16}|training-[0-9a-f]{16}\.pt|\.cistell-\w+")


def arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("corpus", nargs="*", metavar="CORPUS", help="files or folders (default: those that the config lists)")
    add("-o", "--output", required=True, type=Path, metavar="MODEL", help="the folder to save the model in")
    add("-c", "--config", default="classic", help="a TOML file or a shipped config (default: classic)")
    add(
        "--dev",
        action="append",
        default=[],
        metavar="CORPUS",
        help="held-out documents, to calibrate and score on",
    )
    add("--seed", type=int, metavar="N", help="for sampling and a reader's weights (default: the config's)")
    options.add(parser, "--scheme --from")


def run(arguments: Namespace) -> None:
    from cistell.evaluation import evaluate
    from cistell.formats import read
    from cistell.model import check_destination
    from cistell.training import train
    from cistell.training.corpora import config_for, configured_dev

    config = config_for(arguments.corpus, arguments.config, **options.given(arguments, "scheme seed"))
    check_destination(arguments.output)
    checkpoint = Path(f"{arguments.output.resolve()}.checkpoint")
    resumable = config.analyser.name == "encoder"
    dev = read(arguments.dev, arguments.source)
    documents = read(arguments.corpus, arguments.source) if arguments.corpus else None
    try:
        resolver = train(documents, config, dev=dev, checkpoint=checkpoint)
        resolver.save(arguments.output)
    except KeyboardInterrupt:
        if resumable and checkpoint.is_dir():
            raise KeyboardInterrupt(f"The same command resumes from {checkpoint}.") from None
        raise
    if resumable and _is_checkpoint(checkpoint):
        shutil.rmtree(checkpoint)
    say(f"Saved the model. Use it with: cistell resolve INPUT -m {arguments.output}")
    held_out = [] if arguments.corpus else configured_dev(config)
    if dev:
        held_out.append((", ".join(arguments.dev), resolver.config.scheme, dev))
    for name, scheme, key in held_out:
        show(f"{name} ({scheme}): {evaluate(resolver.using(scheme=scheme), key)}\n")


def _is_checkpoint(folder: Path) -> bool:
    """Whether the folder holds only what a reader's training leaves there."""
    is_folder = folder.is_dir() and not folder.is_symlink()
    return is_folder and all(_IN_A_CHECKPOINT.fullmatch(path.name) for path in folder.iterdir())
