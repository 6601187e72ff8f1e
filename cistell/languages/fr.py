"""French: how words inflect, and where they end."""

import re
from collections.abc import Iterator, Mapping, Sequence

from cistell.languages.traits import Traits
from cistell.languages.typography import token_pattern

_IMPERFECT = "ais ait ions iez aient ant"
_FUTURE = "rai ras ra rons rez ront rais rait rions riez raient"
# What replaces each of some endings.
_ENDINGS = {
    "noun": (("", "s x"), ("al", "aux"), ("ail", "aux")),
    "verb": (
        ("er", f"e es ent ons ez ai a èrent é ée és ées {_IMPERFECT}"),
        ("ger", "geons geais geait geaient geant gea geai"),
        ("cer", "çons çais çait çaient çant ça çai"),
        ("ir", "i ie is ies it irent issent issons issez issais issait issaient issant"),
        ("r", _FUTURE),
        ("re", f"s t it irent ent ons ez u ue us ues {_FUTURE} {_IMPERFECT}"),
        ("dre", "d"),
        ("ir", f"ent ons ez u ue us ues {_IMPERFECT}"),
    ),
    "adjective": (
        ("", "s e es le les ne nes te tes"),
        ("al", "aux"),
        ("eau", "eaux elle elles"),
        ("er", "ère ères"),
        ("eux", "euse euses"),
        ("eur", "euse euses rice rices"),
        ("f", "ve ves"),
    ),
}
_RULES = {
    part: [(ending, restored) for restored, endings in rows for ending in endings.split()]
    for part, rows in _ENDINGS.items()
}
_PLURAL = re.compile(r"[^\W\d_].+(?:[^\Waiosuèr]s|(?<!ou)(?<!ve)rs|eaux)")
_LETTER = r"[^\W\d_]"

NAME = "French"
TRAITS = Traits(noun_first=True, grammatical_gender=True)
NUMERAL = re.compile(r"[-+]?\d+(?:[.,:/]\d+)*(?:ers?|res?|ères?|es?|èmes?|nde?|h\d*)?")


def stems(form: str, part: str) -> Iterator[str]:
    """What a noun, verb or adjective would be a regular inflection of, likeliest first."""
    for ending, restored in _RULES[part]:
        if form.endswith(ending) and len(form) > len(ending) + 1:
            yield form.removesuffix(ending) + restored


def guess_singular(form: str) -> str:
    """The singular of a noun that no table lists; the form itself unless it looks plural."""
    return form[:-1] if _PLURAL.fullmatch(form) else form


def tokens(lists: Mapping[str, Sequence[str]]) -> re.Pattern[str]:
    def any_of(section: str) -> str:
        listed = "|".join(map(re.escape, sorted(lists[section], key=len, reverse=True)))
        return "(?i:" + listed.replace("'", "['’ʼ]").replace(r"\-", "[-‐‑]") + ")"

    # `-en` is a pronoun in `parlons-en` and not in `arc-en-ciel`, so a run of pronouns has to end the word.
    attached = rf"(?:[-‐‑](?:{any_of('attached')}\b|(?i:[lmt]['’](?:en|y)\b))){{1,4}}(?![-‐‑]?\w)"
    special = (
        rf"{any_of('whole')}(?![^\W_])",
        rf"{any_of('elided')}['’ʼ]",
        r"(?:[A-Z]\.){2,8}+",
        rf"(?=\w{{1,5}}+\.){any_of('abbreviations')}\.(?!\.)",
        rf"(?=\w{{1,5}}+\.\s?\d){any_of('before numbers')}\.",
        r"(?<![\w'’])(?:[A-ZÉ]\.-)?[A-ZÉ]\.(?=\s{1,2}[A-ZÀ-Ý]|\s{1,2}(?:le|de|du)\s|\s{1,2}[ld]['’])",
        rf"(?<=\w)(?={attached})[-‐‑](?:(?i:[lmt]['’](?=en|y))|{_LETTER}++)",
        rf"{_LETTER}\w*+(?:(?!{attached})[-‐‑]\w++(?:['’]\w++)?)++",
        r"[A-Za-z]{1,2}&[A-Za-z]{1,2}\b",
    )
    return token_pattern(special, prefix="(?!)", clitic="(?!)")
