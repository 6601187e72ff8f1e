"""German: the endings of case, and where words end."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from cistell.languages.traits import Traits
from cistell.languages.typography import any_listed, token_pattern

# Applied in turn. They join the cases of one noun; a plural may keep a lemma of its own, as it seldom corefers
# with its singular. Endings that are commoner in names (Hansen, München, Italien, Paris, Markus) stay.
_ENDINGS = (
    re.compile(r"(?<=nis)ses$|(?<=\w\w[^\Waeiou])es$|(?<=\w[ae][iu])es$"),
    re.compile(r"(?<=\w{3}[^\Wisu])s$"),
    re.compile(r"(?<=\w{3}in)nen$"),
    re.compile(r"(?<=\w{3}(?:ent|ant|ist|dat|mat|ekt))en$"),
    re.compile(r"(?:(?<=graf|herr|held)|(?<=fürst|prinz|pilot|ensch))en$|(?<=herr|hbar)n$"),
    re.compile(r"(?<=\w{3}e[lr])(?<!bayer)n$"),
    re.compile(r"(?<=\w{3}e)(?<!che)(?<![is]e)(?<!inge|hafe)n$"),
)
_PART = r"(?:[^\W_]\u0308?)++"
_CLITIC = "(?i:s|n|ne|nen|nem|m)"

NAME = "German"
TRAITS = Traits(capital_nouns=True, grammatical_gender=True)
NUMERAL = re.compile(r"[-+]?\d+(?:[.,:/]\d+)*(?:\.|te[mnrs]?|ern?)?")


def guess_singular(form: str) -> str:
    """A noun without the endings of its case."""
    for ending in _ENDINGS:
        form = ending.sub("", form)
    return form


def stems(form: str, part: str) -> Iterator[str]:
    if part == "noun" and (stem := guess_singular(form)) != form:
        yield stem


def tokens(lists: Mapping[str, Sequence[str]]) -> re.Pattern[str]:
    any_of = partial(any_listed, lists)
    special = (
        r"(?:[A-Za-zÄÖÜäöü]\.){2,8}+",
        rf"(?=\w{{2,6}}+\.){any_of('abbreviations')}\.(?!\.)",
        rf"(?=\w{{1,6}}+\.\s?\d){any_of('before numbers')}\.",
        r"(?i:(?:[^\W\d_]{1,30}str)\.(?=\s?\d))",
        r"(?<![\w'’])(?:[A-ZÄÖÜ]\.(?=\s{1,2}[A-ZÄÖÜ])|[a-z]\.(?=\s{1,2}\w\.))",  # initials, and `z. B.`
        r"(?<=\b[a-z]\.\s)[^\W\d_]\.",
        r"\d\d?\.\d\d?\.(?!\d)",
        rf"\d{{1,3}}\.(?=\s{{1,2}}(?:[a-zäöü]|{any_of('after ordinals')}(?:e?s)?\b))",
        r"(?:(?<=\b(?i:[aiu]m)\s)|(?<=\b(?i:de[mnrs]|zu[mr]|vom)\s))\d{1,3}\.(?=\s{1,2}\w)",
        rf"{_PART}-(?=,|\s(?:und|oder|bzw)\b)",  # `Ein- und Ausgang`
        r"[^\W\d_]++[*:]in(?:nen)?\b",
        r"[A-Za-z]{1,2}&[A-Za-z]{1,2}\b",
    )
    compound = rf"{_PART}(?:[-‐‑]{_PART}(?=[-‐‑][^\W_]))*+"
    return token_pattern(special, prefix=compound, clitic=_CLITIC)
