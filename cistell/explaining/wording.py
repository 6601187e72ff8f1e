"""Attributes and features in words."""

from collections.abc import Mapping, Sequence

from cistell.attributes import EntityType, Gender, Kind, Number, Role
from cistell.memory.space import DESCRIBED
from cistell.pairs import Feature

_LONGEST = 48
_KINDS = {"kind": Kind, "gender": Gender, "number": Number, "entity_type": EntityType, "role": Role}
_SILENT = ("not applicable", "neither", "unknown", "no quotation", "other head", "no", "none")

# What a feature says when it is true and when it is false. Any other feature is told by its docstring.
_EITHER = {
    "head_match": ("same head", "different heads"),
    "string_match": ("same words", "different words"),
    "counter_match": ("same numeral", "different numerals"),
    "acronym": ("the second is an acronym of the first", "the second is an acronym of something else"),
    "expansion": ("the first is an acronym of the second", "the first is an acronym of something else"),
    "wordnet_match": ("synonyms", "not synonyms"),
    "is_a": ("one is a kind of the other", "neither is a kind of the other"),
    "gender_agr": ("genders agree", "genders clash"),
    "gender_mascfem": ("both masculine or both feminine", "masculine against feminine"),
    "number_agr": ("numbers agree", "numbers clash"),
    "embedded": ("one inside the other", "not nested"),
    "same_clause": ("same clause", "different clauses"),
    "reflexive_m2": ("the second is reflexive", "the second is not reflexive"),
}
_WITH_VALUE = {
    "head_likeness": "heads: {}",
    "head_recency": "among the mentions with this head: {}",
    "name_match": "names: {}",
    "modif_overlap": "modifiers: {}",
    "neighbour_match": "same neighbouring word: {}",
    "form_trans": "forms: {}",
    "form_m1": "form of the first: {}",
    "form_m2": "form of the second: {}",
    "function_m1": "role of the first: {}",
    "renames": "one renames the other: {}",
    "quotation": "quotation: {}",
    "speaker": "speakers: {}",
    "attribution": "speech: {}",
}
_COUNTED = {
    "sent_dist": "{} sentence{} apart",
    "paragraph_dist": "{} paragraph{} apart",
    "mention_dist": "{} mention{} between",
    "word_dist": "{} word{} between",
    "head_seen_m1": "the first's head seen {} time{} before",
    "head_seen_m2": "the second's head seen {} time{} before",
}
# True of most pairs, and so left out of a summary.
_USUAL = {
    "different words",
    "not nested",
    "names: only the first",
    "names: only the second",
    "modifiers: only the first",
    "modifiers: only the second",
    "not synonyms",
    "the second is not reflexive",
    "0 paragraphs apart",
    "the first's head seen 0 times before",
    "the second's head seen 0 times before",
}


def printable(text: str) -> str:
    """One line, with nothing that a terminal would obey."""
    return "".join(c if c.isprintable() else "\ufffd" for c in " ".join(text.split()))


def quoted(text: str) -> str:
    line = printable(text)
    return f'"{line if len(line) <= _LONGEST else line[: _LONGEST - 1] + "…"}"'


def attributes(codes: Sequence[int]) -> dict[str, str | int | None]:
    """A basket's codes, in the order of DESCRIBED, as results spell them."""
    pairs = zip(DESCRIBED, map(int, codes), strict=True)
    return {name: _KINDS[name](code).label if name in _KINDS else code for name, code in pairs}


def basket_in_words(known: Mapping[str, str | int | None]) -> str:
    person = {1: "first-person", 2: "second-person"}.get(int(known["person"] or 0))
    main = " ".join(str(word) for word in (person, known["gender"], known["number"], known["kind"]) if word)
    others = ", ".join(str(known[name]).replace("_", " ") for name in ("entity_type", "role") if known[name])
    return f"{main} ({others})" if others else main


def values(features: Sequence[Feature], codes: Sequence[float]) -> dict[str, str | int]:
    pairs = zip(features, map(int, codes), strict=True)
    return {each.name: code if each.values is None else each.values[code] for each, code in pairs}


def feature_in_words(feature: Feature, value: str | int) -> str:
    name = feature.name
    if name in _COUNTED:
        return _COUNTED[name].format(value, "" if value == 1 else "s")
    if name in _EITHER and value in ("true", "false"):
        return _EITHER[name][value == "false"]
    told = {"true": "yes", "false": "no"}.get(str(value), str(value).replace("_", " "))
    subject = feature.description.partition(".")[0] or name
    side = {"_m1": " (m1)", "_m2": " (m2)"}.get(name[-3:], "")
    line = _WITH_VALUE[name].format(told) if name in _WITH_VALUE else f"{subject}{side}: {told}"
    return (line[0].lower() + line[1:]).replace("m1", "the first").replace("m2", "the second")


def notable(features: Sequence[Feature], known: Mapping[str, str | int]) -> tuple[str, ...]:
    """The features in words, less those that say nothing of this pair."""
    told = (feature_in_words(each, known[each.name]) for each in features if known[each.name] not in _SILENT)
    return tuple(words for words in told if words not in _USUAL)


def differences(
    features: Sequence[Feature], own: Mapping[str, str | int], asked: Mapping[str, str | int]
) -> tuple[str, ...]:
    """What is true of a stored pair and not of the one asked about; what applies to it comes first."""
    differing = [each for each in features if own[each.name] != asked[each.name]]
    differing.sort(key=lambda each: own[each.name] in _SILENT)
    return tuple(feature_in_words(each, own[each.name]) for each in differing)
