"""Results on standard output; everything else on standard error, in plain lines."""

import io
import json
import logging
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from cistell.errors import CistellWarning


def say(message: str) -> None:
    from tqdm import tqdm

    tqdm.write(f"cistell: {message}", file=sys.stderr)  # steps around a progress bar


def show(result: Any, *, as_json: bool = False) -> None:
    sys.stdout.write(f"{json.dumps(result.to_dict()) if as_json else result}\n")
    sys.stdout.flush()


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


@contextmanager
def reporting() -> Iterator[None]:
    """Set up the streams, the warnings and the log for one command."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # closed by the caller, as a service's may be
            setattr(sys, name, Path(os.devnull).open(mode, encoding="utf-8"))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    said: set[str] = set()

    def warn(message: Warning | str, *_: Any, **__: Any) -> None:
        if (line := " ".join(str(message).split())) not in said:
            said.add(line)
            say(f"warning: {line}")

    log, handler = logging.getLogger("cistell"), _Handler()
    level = log.level
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", CistellWarning)
            warnings.showwarning = warn
            yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)
        sys.stdout.flush()
