"""Helpers that several test files share."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


def need(present, reason):
    """Skip for users who lack an optional part. CI installs every part, so there it fails."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
