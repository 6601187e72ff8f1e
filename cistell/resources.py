"""Where the shipped data lies."""

import tomllib
from pathlib import Path
from typing import Literal


def shipped(kind: Literal["configs", "features", "models"]) -> Path:
    """The folder of that name: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).resolve().parent
    installed = package / "data" / kind
    return installed if installed.is_dir() else package.parent / kind


def shipped_schemes() -> dict[str, str]:
    """The annotation schemes that have a name, each with a line that describes it."""
    return tomllib.loads((shipped("features") / "schemes.toml").read_text(encoding="utf-8"))
