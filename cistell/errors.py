"""What Cistell raises, and warns of, when the user can put it right."""

from collections.abc import Iterable
from difflib import get_close_matches


class CistellError(Exception):
    """A fault in the input or the set-up. The message names the place and the remedy."""


class CistellWarning(UserWarning):
    """Something was left out or assumed; said once, not once per item."""


def unknown(what: str, name: object, known: Iterable[str]) -> CistellError:
    """The error for a misspelt name, which suggests the nearest known one."""
    names = sorted(known)
    close = get_close_matches(str(name).lower(), names, n=1)
    hint = f"Did you mean {close[0]!r}?" if close else f"Choose from: {', '.join(names)}."
    return CistellError(f"Unknown {what} {name!r}. {hint}")
