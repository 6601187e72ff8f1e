"""What Spanish and Catalan share: AnCora's tokens, and reading a word by its ending."""

import re
from collections.abc import Iterator, Mapping, Sequence

from cistell.attributes import Number, WordClass
from cistell.languages.language import Language

NUMERAL = re.compile(r"[-+]?\d+(?:[.,:/-]\d+)*(?:%|\.?[ºª]|\.?er|[rntèa])?")
LETTERS = r"[^\W_](?:[^\W_]|[\u0300-\u036f]|[·•](?=[lL]))*+"

_NUMBERS = {"singular": Number.SINGULAR.value, "plural": Number.PLURAL.value}
_PERSONS = {f"{person} {name}": (person, n) for person in (1, 2, 3) for name, n in _NUMBERS.items()}
_AGREEMENT = _PERSONS | {"not finite": (0, 0)}


def replaced(form: str, endings: str) -> Iterator[str]:
    """The form with each `old>new` ending exchanged, where it has that ending."""
    for old, _, new in (pair.partition(">") for pair in endings.split()):
        if form.endswith(old) and len(form) > len(old):
            yield form.removesuffix(old) + new


def shapes(lists: Mapping[str, Sequence[str]]) -> tuple[str, ...]:
    """Abbreviations, initials, percentages and ordinals."""
    always, before_numbers = ("|".join(lists[name]) for name in ("abbreviations", "before numbers"))
    return (
        r"(?:[A-Z]{1,2}\.){2,8}+|(?:[a-z]\.){2,4}+",
        rf"(?=\w{{1,6}}+\.)(?i:(?:{always})\.(?!\.)|(?:{before_numbers})\.(?=\s?\d)|n\.º)",
        r"(?<![\w'’])[A-ZÁÀÉÈÍÓÒÚ]\.(?=\s{1,2}[A-ZÁÀÉÈÍÓÒÚ])",
        r"\d++(?:[.,]\d++)*+(?:%|\.(?:[ºª]|er\b))",
        r"[A-Z]{1,2}[&+][A-Z]{1,2}\b",
    )


def agreement_by(endings: Mapping[str, str], form: str, language: Language) -> tuple[int, int]:
    """A verb's person and number: as listed, or else by the first pattern that it ends in."""
    lists = language.lists
    for name, agreement in _AGREEMENT.items():
        if form in lists[name]:
            return agreement
    if not any(form in lists[name] for name in ("copulas", "modals", "auxiliaries")):
        entry = language.entry(form)
        if entry.word_class != WordClass.OPEN or form in lists["adverbs"] or not form.isalpha():
            return 0, 0
    return next((_AGREEMENT[name] for end, name in endings.items() if re.search(f"(?:{end})$", form)), (0, 0))
