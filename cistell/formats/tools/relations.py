"""What the tools and schemes call the relations between markables."""

import re

IDENTITY = "identity"
SEMANTIC_TYPE = "semantic-type"  # from a phrase with no head noun to the one that supplies it
USUAL = ("split", "bridge", "predication", "apposition", "deixis", "possession")

# Matched against the whole name, in lower case and with letters only. The first that fits decides.
_NAMES = {
    "split": r"split\w*|multiplephraseantecedents",
    "bridge": r"\w*bridg\w*|associati\w+|partwhole|wholepart",
    "predication": r"(sortal)?(pred|predicat\w+)|cop|copula\w*",
    "apposition": r"(sortal)?appos(iti\w+)?",
    "deixis": r"dx|disc|(discourse)?deixis|synth(etic)?",
    "possession": r"poss|possess(or|ion)",
    IDENTITY: r"(is)?co(re|ré|rre)f\w*|koref\w*|ident(ity|ical|ité)?|equiv(alent|alence)?|alias|same(as|entity)?"
    r"|ana|cata|(ana|cata)phor(a|e|ic)?|ante|(anaphor|has|singlephrase)?antecedent|ref|refers?to",
}


def classify(name: str, default: str | None = None) -> tuple[str, str | None]:
    """A relation's type and subtype. An unknown name is a type of its own, unless there is a default."""
    kind, subtype = [*re.split(":|__", name, maxsplit=1), ""][:2]
    if name.lower() == "bridge:aggr":
        return "split", None
    letters = re.sub(r"[\W\d_]", "", kind.lower())
    known = (type for type, pattern in _NAMES.items() if re.fullmatch(pattern, letters))
    return next(known, default or kind or name), subtype or None
