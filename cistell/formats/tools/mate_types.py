"""The attributes `type1` and `type2`, which the automatic step of CESS-ECE gives to each markable."""

import re
from collections.abc import Sequence

from cistell.document import Document, Mention
from cistell.formats.tools.markables import Marked

NAMED = {"org": "organization", "loc": "place", "pers": "person", "date": "time", "num": "quantity"}
_NAME_CLASSES = {type[:3]: code for code, type in NAMED.items()} | {"loc": "loc", "gpe": "loc", "dat": "date"}
_RELATIVE = re.compile(r"WP\$?|WDT|PREL\w+|pr\d\w+")


def automatic(document: Document, marked: Sequence[Marked], i: int) -> dict[str, str]:
    """Nothing for a mention that comes from a MATE file."""
    mention, entity, _ = marked[i]
    if dict(mention.attributes).keys() & {"type1", "element"}:
        return {}
    type1 = "e" if mention.is_zero else "co" if _is_coordination(document, marked, i) else None
    found = {"type1": type1 or _determination(document, mention) or mention.kind}
    if mention.kind == "name":
        found["type2"] = "NE-" + _NAME_CLASSES.get((entity.type or "")[:3].lower(), "other")
    return {key: value for key, value in found.items() if value}


def _is_coordination(document: Document, marked: Sequence[Marked], i: int) -> bool:
    mention, entity, _ = marked[i]
    tokens = document.tokens
    if tokens and tokens.heads and tokens.deprels and mention.words and mention.head_word is not None:
        words = range(*mention.words[0])
        return any(tokens.heads[w] == mention.head_word and tokens.deprels[w] == "conj" for w in words)
    # With no tree: a plural that is two mentions with one word between them.
    inner = [each.mention for each in marked[i + 1 : i + 12] if each.mention.end <= mention.end]
    last = next((m for m in inner if m.end == mention.end), None)
    before = max((m.end for m in inner if last and m.end <= last.start), default=None)
    if entity.number != "plural" or not last or before is None or inner[0].start != mention.start:
        return False
    return len(re.findall(r"\w+", document.text[before : last.start])) == 1


def _determination(document: Document, mention: Mention) -> str | None:
    """The tag of the specifier, or else of the head."""
    tokens = document.tokens
    if not (tokens and (tokens.xpos or tokens.upos) and mention.words):
        return None
    first = mention.words[0][0]
    layers = tokens.upos, tokens.xpos, tokens.feats
    upos, xpos, feats = (layer[first] if layer else "_" for layer in layers)
    is_specifier = upos in ("DET", "NUM") or "Poss=Yes" in feats or xpos.startswith(("d", "D"))
    if not is_specifier and mention.head_word is not None:
        upos, xpos, feats = (layer[mention.head_word] if layer else "_" for layer in layers)
    if mention.words[0][1] == first + 1 and (
        _RELATIVE.fullmatch(xpos) or re.search("PronType=[^|]*Rel", feats)
    ):
        return "rel"
    return next((value for value in (xpos, upos) if value != "_"), None)
