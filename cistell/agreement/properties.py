"""What each annotator says of a markable, as categories to compare."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from cistell.agreement.alignment import Mark, Markable, Text

NONE = "(none)"
LINK_TYPE = "link type"


def users(texts: Sequence[Text]) -> dict[str, set[str]]:
    """Who gives each property at all. The others' files may have no place for it."""
    found: dict[str, set[str]] = defaultdict(set)
    for text in texts:
        found[LINK_TYPE].update(text.annotators)
        for markable in text.markables:
            for name, mark in markable.items():
                for property in _said(mark):
                    found[property].add(name)
    return dict(found)


def judgements(markable: Markable, using: Mapping[str, set[str]]) -> Iterator[tuple[str, dict[str, str]]]:
    """Each property that two or more annotators could give this markable, with their values."""
    said = {name: _said(mark) for name, mark in markable.items()}
    for property, names in using.items():
        values = {name: own.get(property, NONE) for name, own in said.items() if name in names}
        if len(values) > 1:
            yield property, values


def _said(mark: Mark) -> dict[str, str]:
    types = {link.type for link in mark.links} | ({"identity"} if mark.antecedent else set())
    said: dict[str, str | None] = {LINK_TYPE: "+".join(sorted(types))}
    said["link subtype"] = "+".join(sorted({link.subtype for link in mark.links if link.subtype}))
    entity = mark.entity
    said |= {
        "entity type": entity.type,
        "gender": entity.gender,
        "number": entity.number,
        "kind": mark.mention.kind,
    }
    for attribute, value in mark.mention.attributes:
        if attribute != "comment":
            said["entity type" if attribute == "etype" else attribute] = value or "yes"  # a flag has no value
    return {property: value for property, value in said.items() if value}
