"""English: how words inflect, and where they end."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from cistell.languages.traits import Traits
from cistell.languages.typography import any_listed, token_pattern

_ENDINGS = {
    "noun": (("s", ""), ("es", ""), ("ies", "y"), ("men", "man")),
    "verb": (("s", ""), ("es", ""), ("ies", "y"), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")),
    "adjective": (("er", "e"), ("er", ""), ("est", "e"), ("est", "")),
}
_TAKES_ES = ("s", "x", "z", "ch", "sh", "o")
_PLURAL = re.compile(r"[^\W\d_].+[^\Waiosu](?<!ic)s")
_CLITIC = "(?i:s|ll|re|ve|d|m)"

NAME = "English"
TRAITS = Traits()
NUMERAL = re.compile(r"[-+.]?\d+(?:[.,:/]\d+)*(?:st|nd|rd|th)?")


def stems(form: str, part: str) -> Iterator[str]:
    """What a noun, verb or adjective would be a regular inflection of, likeliest first."""
    if form.endswith("ss"):
        return
    for ending, restored in _ENDINGS[part]:
        if form.endswith(ending):
            stem = form.removesuffix(ending) + restored
            if len(stem) > 1 and (ending != "es" or stem.endswith(_TAKES_ES)):
                yield stem


def guess_singular(form: str) -> str:
    """The singular of a noun that no table lists; the form itself unless it looks plural."""
    if not _PLURAL.fullmatch(form):
        return form
    return form[:-3] + "y" if form.endswith(("ities", "ories", "ogies", "cies")) else form[:-1]


def tokens(lists: Mapping[str, Sequence[str]]) -> re.Pattern[str]:
    any_of = partial(any_listed, lists)
    special = (
        r"(?:[A-Za-z]\.){2,8}+|(?i:ph\.d\.)",
        rf"(?=[A-Za-z]{{2,6}}+\.){any_of('abbreviations')}\.(?!\.)",
        rf"(?=[A-Za-z]{{1,6}}+\.\s?\d){any_of('before numbers')}\.",
        r"(?<![\w'’])(?:[A-HJ-Z]\.(?=\s{1,2}[A-Z])|[b-hj-z]\.(?=\s{1,2}[a-z]))",  # initials
        r"(?i:[a-z]{2,6}?(?=n['’]t\b)|n['’]t\b|can(?=not\b)|(?:gon|wan)(?=na\b)|got(?=ta\b))",
        rf"['’](?:{_CLITIC}|em|\d0s)\b",
        r"[A-Za-z]{1,2}&[A-Za-z]{1,2}\b",
    )
    return token_pattern(special, prefix=rf"(?=[A-Za-z]{{1,7}}+\W){any_of('prefixes')}", clitic=_CLITIC)
