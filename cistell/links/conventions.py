"""What the rules read from data: each scheme's switches, and each language's lists of words."""

import tomllib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from cistell.languages import Language
from cistell.languages.lists import read_lists
from cistell.resources import shipped

APPOSITION, PREDICATION, DEIXIS = TYPES = ("apposition", "predication", "deixis")
ABBREVIATION, NUMBER = NAMINGS = ("abbreviation", "number")
MEMBER, SORT, PLURAL = "member", "sort", "plural"


class Scheme(NamedTuple):
    """features/links.toml explains each switch. A scheme that it does not list leaves all to the memory."""

    joins: Sequence[str] = ()
    parts: Sequence[str] = ()
    only_found_terms: bool = True
    modifiers: bool = False
    biomedical: bool = False


@cache
def _tables() -> dict[str, Any]:
    return tomllib.loads((shipped("features") / "links.toml").read_text(encoding="utf-8-sig"))


def load_scheme(name: str) -> Scheme:
    return Scheme(**_tables()["schemes"].get(name, {}))


def rule_confidence(rule: str) -> float:
    return _tables()["confidence"][rule]


@cache
def link_words(language: Language) -> Mapping[str, frozenset[str]]:
    """The sections of `links.txt`. A rule whose section a language leaves out never applies."""
    path = language.folder / "links.txt"
    lists = read_lists(path) if path.exists() else {}
    return defaultdict(frozenset, {name: frozenset(words) for name, words in lists.items()})
