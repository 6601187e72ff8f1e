"""The formats of annotation tools and of the papers. A module is imported when its format is first used."""

import re
from collections.abc import Callable
from importlib import import_module
from typing import Any

from cistell.formats.catalogue import Format


def _later(name: str) -> Callable[..., Any]:
    module, _, function = name.partition(".")
    return lambda *arguments: getattr(import_module(f"{__name__}.{module}"), function)(*arguments)


def _opens(pattern: str) -> Callable[[str], bool]:
    return lambda head: bool(re.match(pattern, head, re.IGNORECASE))


FORMATS = [
    Format(
        "brat",
        (".ann",),
        "brat's stand-off annotation, beside its .txt",
        _later("brat.read"),
        _later("brat.write"),
        _opens(r"T\d+\t\S+ \d+ \d+[\t;]"),
        single=True,
        stand_off=True,
        accessories=(".conf",),
        configuration=_later("brat.configuration"),
    ),
]
