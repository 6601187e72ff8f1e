"""The phrases of `features/*/mail.toml`, those of all languages together."""

import re
import tomllib
from functools import cache

from cistell.resources import shipped


@cache
def _languages() -> list[dict[str, list[str]]]:
    files = sorted(shipped("features").glob("*/mail.toml"))
    return [
        {key: re.split(r",\s+", value) for key, value in tomllib.loads(file.read_text("utf-8")).items()}
        for file in files
    ]


@cache
def phrases(*keys: str) -> frozenset[str]:
    return frozenset(phrase for lists in _languages() for key in keys for phrase in lists.get(key, ()))


@cache
def any_of(*keys: str) -> str:
    """A pattern for these phrases as whole words, in any case, the longest first."""
    listed = "|".join(map(re.escape, sorted(phrases(*keys), key=lambda phrase: (-len(phrase), phrase))))
    return r"(?<!\w)(?i:{})(?!\w)".format(listed.replace(r"\ ", r"[^\S\n]").replace("'", "['’]"))


@cache
def pattern(template: str) -> re.Pattern[str]:
    """A regular expression in which `<<greetings thanks>>` stands for any phrase of those lists."""
    return re.compile(re.sub(r"<<([\w ]+)>>", lambda keys: f"(?:{any_of(*keys[1].split())})", template))


@cache
def months() -> dict[str, int]:
    """The number of each month, by the letters that open its name."""
    return {
        opening: number
        for lists in _languages()
        for number, openings in enumerate(lists["months"], 1)
        for opening in openings.split()
    }


def topic(subject: str) -> str:
    """A subject without the marks of replies and forwards."""
    marks = pattern(r"(?:(?:\[[^\]]{1,40}\]\s*)?<<replies forwards>>(?:\[\d+\])?\s*:\s*)*").match(subject)
    return subject[marks.end() if marks else 0 :]


def is_marked(subject: str, key: str) -> bool:
    """Whether the latest mark on a subject is one of the `replies`, or of the `forwards`."""
    return bool(pattern(rf"(?:\[[^\]]{{1,40}}\]\s*)?<<{key}>>(?:\[\d+\])?\s*:").match(subject))
