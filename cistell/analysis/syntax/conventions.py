"""What the rules read from a language's folder: each scheme's switches, and lists of words."""

import tomllib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from cistell.languages import Language
from cistell.languages.lists import read_lists
from cistell.registry import Registry


@dataclass(frozen=True)
class Scheme:
    """What an annotation scheme takes for a mention. `schemes.toml` explains each switch."""

    relative_pronouns: bool
    place_adverbs: bool
    demonstratives: bool
    common_modifiers: bool
    name_modifiers: bool
    whole_appositions: bool
    genitive_inside: bool
    relative_clauses: bool = True
    reflexives: bool = True
    inner_appositions: bool = False
    label_stops: bool = False
    only_types: Sequence[str] = ()
    also_hypernyms: Sequence[str] = ()


def load_schemes(language: Language) -> Registry[Scheme]:
    tables = tomllib.loads((language.folder / "schemes.toml").read_text(encoding="utf-8-sig"))
    schemes = Registry[Scheme](f"{language.name} scheme")
    for name, switches in tables.items():
        like = switches.pop("like", None)
        schemes[name] = replace(schemes[like], **switches) if like else Scheme(**switches)
    return schemes


@cache
def rule_words(language: Language) -> Mapping[str, frozenset[str]]:
    """The sections of `syntax.txt`. A rule whose section a language leaves out never applies."""
    lists = read_lists(language.folder / "syntax.txt")
    return defaultdict(frozenset, {name: frozenset(words) for name, words in lists.items()})
