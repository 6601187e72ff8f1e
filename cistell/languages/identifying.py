"""Telling a text's language by its function words, to warn of a model that does not fit."""

import warnings
from collections import Counter
from collections.abc import Sequence
from functools import cache

from cistell.errors import CistellWarning
from cistell.languages.language import Language, language_codes, load_language
from cistell.languages.lists import read_lists
from cistell.resources import shipped

_WORDS_READ = 300
_LEAD = 3


@cache
def _function_words() -> dict[str, list[str]]:
    """The languages that each is a word of."""
    known: dict[str, list[str]] = {}
    for code in language_codes():
        sections = read_lists(shipped("features") / code / "closed-classes.txt")
        plain = (words for section, words in sections.items() if not section.startswith(("title", "quote")))
        for form in {word.partition("=")[0] for words in plain for word in words}:
            known.setdefault(form, []).append(code)
    return known


def likelier_language(forms: Sequence[str], code: str) -> str | None:
    """Another language that clearly fits these words better, if there is one."""
    known = _function_words()
    # Capitalised words are left out, since foreign names and titles are at home in any text.
    read = [form.replace("’", "'") for form in forms[:_WORDS_READ] if form[:1].islower()]
    counts = Counter(each for form in read for each in known.get(form, ()))
    for best, count in counts.most_common(1):
        if count >= max(1.2 * counts[code] + _LEAD - 0.5, len(read) / 4):
            return best
    return None


def warn_if_foreign(forms: Sequence[str], language: Language) -> None:
    if code := likelier_language(forms, language.code):
        message = (
            f"A text looks {load_language(code).name}, but this model is for {language.name}. "
            f'Use the model "{code}": -m {code}'
        )
        warnings.warn(message, CistellWarning, stacklevel=2)
