"""Where the shipped data lies."""

from pathlib import Path
from typing import Literal


def shipped(kind: Literal["configs", "features", "models"]) -> Path:
    """The folder of that name: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).resolve().parent
    installed = package / "data" / kind
    return installed if installed.is_dir() else package.parent / kind
