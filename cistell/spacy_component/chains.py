"""A result as the span groups of a `Doc`, and back.

Each group's `attrs` is its entity's JSON record, with offsets in characters. spaCy saves it wherever it saves
the group, and no change of tokens can make it stale.
"""

import re
from typing import NamedTuple, cast
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, Span, SpanGroup, Token
from spacy.tokens._dict_proxies import SpanGroups

from cistell.document import GrownEntity
from cistell.result import Result

PREFIX = "coref_clusters_"
_KEY = re.compile(rf"{PREFIX}\d+")
_MARK = "cistell"  # in the `attrs` of our groups


class _Read(NamedTuple):
    result: Result
    keys: list[str]  # of each entity's group
    seen: tuple[SpanGroup | None, int]  # the first group and the count of groups, to notice a change


_results: WeakKeyDictionary[Doc, _Read] = WeakKeyDictionary()


def annotate(doc: Doc, result: Result) -> None:
    """Put the entities in `doc.spans`, in place of any earlier chains."""
    _results.pop(doc, None)
    for key in [key for key in doc.spans if _KEY.fullmatch(key)]:
        del doc.spans[key]
    meta = {"meta": dict(result.meta)} if result.meta else {}  # rewriting needs its language
    for number, record in enumerate(result.to_dict()["entities"], 1):
        label = (record["type"] or "").upper()
        spans = [_covering(doc, m["start"], m["end"], label) for m in record["mentions"]]
        # Coarse tokens may give two mentions one span.
        distinct = {(span.start, span.end): span for span in spans}
        key = f"{PREFIX}{number}"
        doc.spans[key] = SpanGroup(
            doc, name=key, spans=distinct.values(), attrs=record | {_MARK: True} | meta
        )


def _covering(doc: Doc, start: int, end: int, label: str | int = "") -> Span:
    if start == end:  # a zero stands before the word that follows it
        following = _covering(doc, start, start + 1).start
        return Span(doc, following, following, label)
    return cast(Span, doc.char_span(start, end, label, alignment_mode="expand"))


def result_of(doc: Doc) -> Result:
    """The entities in `doc.spans` as a result. It has no tokens."""
    groups = doc.spans.data
    seen = groups.get(f"{PREFIX}1"), len(groups)
    if doc not in _results or _results[doc].seen != seen:
        keys = [key for key, group in groups.items() if _KEY.fullmatch(key) and _MARK in group.attrs]
        keys.sort(key=lambda key: groups[key].attrs["id"])
        records = [groups[key].attrs for key in keys]
        meta = {"meta": records[0]["meta"]} if records and "meta" in records[0] else {}
        kept = {record["id"] for record in records}  # the user may have deleted some groups
        records = [r | {"members": [m for m in r.get("members", ()) if m in kept]} for r in records]
        _results[doc] = _Read(Result.from_dict({"text": doc.text, "entities": records} | meta), keys, seen)
    return _results[doc].result


def entity_of(words: Token | Span) -> GrownEntity | None:
    """The entity of the mention with the fewest tokens that has all these."""
    doc = words.doc
    span = doc[words.i : words.i + 1] if isinstance(words, Token) else words
    if not len(span):
        return None
    holders = []
    for mention, entity in result_of(doc).overlapping(span.start_char, span.start_char + len(span[0])):
        tokens = _covering(doc, mention.start, mention.end)
        if tokens.end >= span.end:
            holders.append((len(tokens), -len(mention.text), entity))
    return min(holders, key=lambda holder: holder[:2])[2] if holders else None


def chain_of(words: Token | Span) -> SpanGroup | None:
    """The spans of `entity_of` these words."""
    entity = entity_of(words)
    return None if entity is None else words.doc.spans[_results[words.doc].keys[entity.id]]


def _realigned(groups: SpanGroups, key: str) -> SpanGroup:
    group = _lookup(groups, key)
    if _MARK in group.attrs and (doc := groups.doc_ref()) is not None:
        for at, span in enumerate(group):
            if span.end <= len(doc) and doc[span.start].idx == span.start_char:
                last = doc[span.end - 1]
                if last.idx + len(last) == span.end_char:
                    continue
            group[at] = _covering(doc, span.start_char, span.end_char, span.label)
    return group


def _shown(groups: SpanGroups) -> str:
    return repr(dict(groups.items()))


# spaCy's retokenizer leaves span groups pointing at the old tokens, and offers no hook. So our groups, and no
# others, are put back on their characters whenever they are taken from `doc.spans`.
_lookup = SpanGroups.__getitem__
SpanGroups.__getitem__ = _realigned  # type: ignore[method-assign, assignment]
SpanGroups.__repr__ = _shown  # type: ignore[method-assign, assignment]
