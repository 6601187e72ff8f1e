"""Spanish: how words inflect, where they end, and which pronouns a verb carries."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from cistell.languages import iberian
from cistell.languages.iberian import LETTERS, agreement_by, replaced, shapes
from cistell.languages.language import Language
from cistell.languages.traits import Traits
from cistell.languages.typography import token_pattern

_PLURALS = "iones>ión ces>z s> ones>ón eses>és anes>án ines>ín enes>én es>"
_ENDINGS = {"noun": _PLURALS, "adjective": f"{_PLURALS} a>o as>o a> as> esa>és esas>és"}
_VERB_ENDINGS = re.compile(
    r"(?:[aei]r(?:é|ás?|án|emos|éis|ía(?:s|n|mos|is)?)|(?:aba|ía|ara|iera|ase|iese|[ae])(?:s|n|is)?"
    r"|(?:ába|ía|ára|iéra|[aei])mos|(?:a|ie|ye)(?:ron|ndo)|[aií]d[oa]s?|[ai]ste(?:is)?|[áé]is|ís|[iy]?ó|[oéí])"
)
# Roots as they are spelled before an ending, and in the infinitive.
_SPELLINGS = "qu>c gu>g c>z zc>c z>c j>g g>gu ng>n y> dij>dec dig>dec hic>hac hiz>hac hag>hac pus>pon tuv>ten"
_VOWELS = (("ie", "e"), ("ue", "o"), ("ue", "u"), ("i", "e"), ("u", "o"), ("í", "i"), ("ú", "u"))
_PERSONS = {
    r"[aeií]r|[aá]ndo|[iy][eé]ndo|(?:[aí]|(?<![ou])i|[^co]ui|[gq]ui)d[oa]s?|....mente": "not finite",
    r"(?:ech|[dh]ich|puest|vist|[bc]iert|scrit|uelt|muert|^rot)[oa]s?|[áéí]r": "not finite",
    "mos": "1 plural",
    "[aeáé]is|ís": "2 plural",
    "[aeáéo]n": "3 plural",
    "(?<!s)(?<!x)[aií]ste|[aeáé]s": "2 singular",
    "[oéí]|oy|uve|puse|duje|traje": "1 singular",
    "[aeáó]": "3 singular",
}
_CLITICS = re.compile("(se)?(te|os)?(me|nos)?(l[aeo]s?)?")
_PLAIN = str.maketrans("áéíóú", "aeiou")
_LONGEST_WORD = 32


def stems(form: str, part: str) -> Iterator[str]:
    """What a noun, verb or adjective would be an inflection of, likeliest first."""
    if part != "verb":
        yield from replaced(form, _ENDINGS[part])
        return
    for cut in range(max(2, len(form) - 8), len(form)):
        if _VERB_ENDINGS.fullmatch(form, cut):
            roots = [form[:cut], *(root[1:] for root in replaced(" " + form[:cut], _SPELLINGS))]
            roots += [new.join(r.rsplit(old, 1)) for r in roots for old, new in _VOWELS if old in r]
            yield from (root + ending for root in roots for ending in ("ar", "er", "ir"))


def guess_singular(form: str) -> str:
    """The singular of a noun that no table lists; the form itself unless it looks plural."""
    if not re.fullmatch(r"\w{2,}[aeo]s", form):
        return form
    if re.search("[aeiou][dlnry]es$", form):
        return next(replaced(form, "ones>ón es>"))
    return form[:-1]


def tokens(lists: Mapping[str, Sequence[str]]) -> re.Pattern[str]:
    compound = rf"{LETTERS}(?:[-‐‑]{LETTERS})*+(?![.,:/]\d|['’_]\w)"
    return token_pattern((*shapes(lists), compound), prefix="(?!)", clitic="(?!)")


def _hosts(host: str, clitics: list[str], capital: bool, language: Language) -> bool:
    """Whether this is an infinitive, gerund or imperative, with the accent that its pronouns call for."""

    def known(*verbs: str) -> bool:
        return any(verb in language.lists["verbs"] or verb in language.wordnet.rows["verb"] for verb in verbs)

    plain = host.translate(_PLAIN)
    if re.search("(?:á|[iyñ]é)ndo$", host):
        return True
    if len(clitics) > 1 and (re.search("[áéí]r$", host) or host in language.lists["short imperatives"]):
        return True
    if re.fullmatch("[a-zñü]*(?:[aei]r|[aeo]ír)", host):
        # Names (`Carla`) and plurals (`primeros`) end like this too often to be cut on trust.
        likely = not capital and len(host) > 4 and (clitics[0][0] in "ls" or host.endswith(("ar", "ir")))
        return known(host) or (likely and clitics[0] != "os")
    if re.search("[aeiáéí]d$", host):
        return clitics[0] not in ("os", "se") and known(plain[:-1] + "r")
    if re.search("[áé]mos?$", host):
        return known(*stems(plain.removesuffix("s") + "s", "verb"))
    stressed = re.search("[áéíóú][^áéíóú]*[ae]n?$", host) and clitics[0] != "os"
    return bool(stressed) and known(*stems(plain, "verb"))


def enclitics(form: str, language: Language) -> Sequence[str]:
    """`dárselo` as `dár`, `se` and `lo`; any other word whole."""
    if len(form) > _LONGEST_WORD or not form.lower().endswith(
        ("se", "te", "me", "os", "la", "le", "lo", "as", "es")
    ):
        return [form]
    word = unicodedata.normalize("NFC", form).lower()
    if word in language.lists["no enclitics"] or word.removesuffix("s") in language.lists["no enclitics"]:
        return [form]
    for cut in range(2, len(word) - 1):
        clitics = list(filter(None, match.groups())) if (match := _CLITICS.fullmatch(word, cut)) else []
        listed = word in language.lists["with one enclitic"] and len(clitics) == 1
        if clitics and (listed or _hosts(word[:cut], clitics, form[0].isupper(), language)):
            pieces = [form]
            for clitic in reversed(clitics):
                pieces[:1] = pieces[0][: -len(clitic)], pieces[0][-len(clitic) :]
            return pieces
    return [form]


NAME = "Spanish"
NUMERAL = iberian.NUMERAL
TRAITS = Traits(
    noun_first=True, grammatical_gender=True, enclitics=enclitics, agreement=partial(agreement_by, _PERSONS)
)
