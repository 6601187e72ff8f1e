"""Catalan: how words inflect, and where they end."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from cistell.languages import iberian
from cistell.languages.iberian import LETTERS, agreement_by, replaced, shapes
from cistell.languages.traits import Traits
from cistell.languages.typography import token_pattern

_SPELLED_PLURALS = "ions>ió ques>ca gües>gua gues>ga"
_PLURALS = f"{_SPELLED_PLURALS} s> es>a ces>ça ges>ja ans>à ens>è ins>í ons>ó ns> esos>ès ssos>s os>"
_FEMININES = "a> es> a>e ada>at ida>it uda>ut ades>at ides>it iva>iu ives>iu ana>à anes>à esa>ès osa>ós"
_ENDINGS = {"noun": _PLURALS, "adjective": f"{_PLURALS} {_FEMININES}"}
_VERB_ENDINGS = re.compile(
    r"(?:[aei]?r(?:é|às?|an|e[mu]|ia|ie[sn]|íe[mu])|(?:av|i)(?:a|e[sn])|(?:àv|í)e[mu]|(?:eix)?(?:o|e[sn]|i[sn]?)"
    r"|eix|[aei]nt|[aiïu](?:ts?|da|des)|[ei][mu]|[aei]ren|[ei]ssin|[éí]s|[aàés]|)"
)
_SPELLINGS = "qu>c gu>g c>ç g>j"
_PERSONS = {
    r"[aeiï]r|[^b]re|[aeiï]nt|[aiïu](?:ts?|da|des)": "not finite",
    r"(?:^fet|^vist|bert|fert|^mort|^pres|lert|olt|uit)(?:a|s|es|os)?|[èò]s|[mp]r?es(?:os)": "not finite",
    "[eiï]m": "1 plural",
    "[eiï]u": "2 plural",
    "[aeiï]n": "3 plural",
    "[éí]s": "3 singular",
    "s": "2 singular",
    "o|ré|c|ig": "1 singular",
    ".": "3 singular",
}
_REDUCED = r"(?i:ls|ns|[lmnst])"
_FULL = r"(?i:[mts]e|l[aoi]|l[eo]s|[nv]os|us|ne|h[io])"
_ELIDED = r"(?i:[lmnst]['’](?=h[io]\b|e[lmn]s?\b))"

NAME = "Catalan"
NUMERAL = iberian.NUMERAL
TRAITS = Traits(noun_first=True, grammatical_gender=True, agreement=partial(agreement_by, _PERSONS))


def stems(form: str, part: str) -> Iterator[str]:
    """What a noun, verb or adjective would be an inflection of, likeliest first."""
    if part != "verb":
        yield from replaced(form, _ENDINGS[part])
        return
    for cut in range(max(2, len(form) - 7), len(form) + 1):
        if _VERB_ENDINGS.fullmatch(form, cut):
            for root in (form[:cut], *replaced(form[:cut], _SPELLINGS)):
                yield from (root + ending for ending in ("ar", "ir", "re", "er"))


def guess_singular(form: str) -> str:
    """The singular of a noun that no table lists; the form itself unless it looks plural."""
    if not re.fullmatch(r"[\w·]{2,}[^\Waiosuàèéíòóú]s", form):
        return form
    return next(replaced(form, f"{_SPELLED_PLURALS} ismes>isme es>a s>"))


def tokens(lists: Mapping[str, Sequence[str]]) -> re.Pattern[str]:
    """A weak pronoun is a token, with its hyphen or apostrophe: `l'`, `-li`, `'n`."""
    enclitic = rf"[-‐‑](?:{_ELIDED}|{_FULL}\b)|['’]{_REDUCED}\b"
    special = (
        rf"(?<=[^\W\d_]|[\u0300-\u036f])(?:{enclitic})",
        r"""(?i:[dlmnst])['’](?=[^\W_]|["«“])""",
        *shapes(lists),
        rf"{LETTERS}(?:(?!{enclitic})[-‐‑'’]{LETTERS})*+(?![.,:/]\d|_\w)",
    )
    return token_pattern(special, prefix="(?!)", clitic=_REDUCED)
