"""Dutch: how words inflect, and where they end."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from cistell.languages.traits import Traits
from cistell.languages.typography import any_listed, token_pattern

_ENDINGS = {
    "noun": ("'s", "s", "en", "ën", "n", "eren"),
    "verb": ("", "t", "de", "te", "den", "ten", "d", "end", "ende"),
    "adjective": ("e", "er", "ere", "st", "ste"),
}
_DOUBLED = re.compile(r"([^aeiou])\1$")
_SHORT = re.compile(r"(?<![aeiou])([aeou])([^aeiouwx])$")
_LONG = re.compile(r"([aeou])\1([^aeiou])$")
_PLURAL = re.compile(
    r"(.{2,}(?:ing|aar|eur|ist|ent|ant|teit|schap))en|(.{2,}(?:je|el|er|ie|eur))s|(.+[aiouy])'s"
)

NAME = "Dutch"
TRAITS = Traits(grammatical_gender=True)
NUMERAL = re.compile(r"[-+]?\d+(?:[.,:/]\d+)*(?:en?|sten?|den?)?")


def _closed(stem: str) -> list[str]:
    """How a stem may be written once its ending is gone: `mann` as `man`, `bom` as `boom`, `huiz` as `huis`."""
    unvoiced = stem[:-1] + {"v": "f", "z": "s"}.get(stem[-1], stem[-1])
    return [_SHORT.sub(r"\1\1\2", unvoiced), unvoiced, _DOUBLED.sub(r"\1", stem)]


def _opened(stem: str) -> list[str]:
    """How a stem may be written before `-en`."""
    short = _LONG.sub(r"\1\2", stem)
    voiced = short[:-1] + {"f": "v", "s": "z"}.get(short[-1], short[-1])
    return [_SHORT.sub(r"\1\2\2", stem), short, voiced]


def stems(form: str, part: str) -> Iterator[str]:
    """What a noun, verb or adjective would be a regular inflection of, likeliest first."""
    if form.endswith("heden"):
        yield form.removesuffix("heden") + "heid"
    for ending in _ENDINGS[part]:
        stem = form.removesuffix(ending)
        if not form.endswith(ending) or len(stem) < 3:
            continue
        if part == "verb":
            yield from (each + "en" for root in (stem, stem.removeprefix("ge")) for each in _opened(root))
        else:
            yield from _closed(stem) if ending.startswith("e") else [stem]


def guess_singular(form: str) -> str:
    """The singular of a noun that no table lists; the form itself unless it looks plural."""
    if form.endswith("heden") and form != "heden":
        return form.removesuffix("heden") + "heid"
    plural = _PLURAL.fullmatch(form)
    return "".join(plural.groups("")) if plural else form


def tokens(lists: Mapping[str, Sequence[str]]) -> re.Pattern[str]:
    any_of = partial(any_listed, lists)
    special = (
        r"(?:[A-Za-z]\.){2,8}+",
        rf"(?=[A-Za-z]{{2,6}}+\.){any_of('abbreviations')}\.(?!\.)",
        rf"(?=[A-Za-z]{{1,6}}+\.\s?\d){any_of('before numbers')}\.",
        r"(?<![\w'’])[A-Z]\.(?=\s{1,2}(?:[A-Z]|van\b|de\b))",  # initials
        r"(?<!\w)['’‘](?:s-[A-Z]\w++|(?:[kmnrst]|ns)(?![\w'’]))",
        r"(?<=\w)-ie\b|,,",
        r"[^\W_]\w*+(?:[-‐‑](?!ie\b)\w++)++(?:['’]s\b)?",
        r"[A-Za-z]{1,2}&[A-Za-z]{1,2}\b",
    )
    return token_pattern(special, prefix="(?!)", clitic="(?!)")
