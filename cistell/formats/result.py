"""Cistell's own JSON: a text, and entities whose mentions are ranges of its characters."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from cistell.document import (
    GATHERED,
    Document,
    End,
    Entity,
    GrownEntity,
    Link,
    Mention,
    Relation,
    Span,
    in_messages,
)
from cistell.errors import CistellError, CistellWarning
from cistell.formats import jsonlines
from cistell.formats.catalogue import Format, LeftOut
from cistell.formats.chains import check_depth
from cistell.formats.messages import message_to_dict, messages_of
from cistell.formats.records import (
    EXTENSIONS,
    Record,
    expect,
    first_record,
    identifier,
    optional,
    other_fields,
    pair,
    read_records,
    required,
    to_line,
)
from cistell.formats.source import Malformed, Source


def to_dict(document: Document) -> Record:
    """What `--to json` writes for a document, as plain lists and dictionaries."""
    entities = [_entity_to_dict(entity, document.text) for entity in document.entities]
    links = []
    for link in document.links:
        if link.type == "split":
            entities[link.source].setdefault("members", []).append(link.target)
        if link != Link("split", link.source, link.target):  # all that `members` does not say
            links.append(link._asdict())
    record: Record = {"id": document.id, "text": document.text, "entities": entities}
    messages = [message_to_dict(message) for message in document.messages]
    relations = [
        {"type": type, "source": source._asdict(), "target": target._asdict()}
        for type, source, target in document.relations
    ]
    layers = {"links": links, "relations": relations, "messages": messages, "meta": dict(document.meta)}
    record |= {key: value for key, value in layers.items() if value}
    extra = dict(document.extra)
    if identifier(extra, "id", "") == document.id and "id" in extra:
        record["id"] = extra["id"]  # a number stays a number
    extra.pop("id", None)
    return with_fields(record, extra)


def with_fields(record: Record, extra: Record) -> Record:
    """Add an input's other fields. One that has the name of one of the record's own is kept under another."""
    for key, value in extra.items():
        name = key
        while name in record or (name != key and name in extra):
            name = f"input_{name}"
        if name != key:
            message = f'The result has its own "{key}", so the input\'s is kept as "{name}".'
            warnings.warn(message, CistellWarning, stacklevel=1)
        record[name] = value
    return record


def _entity_to_dict(entity: Entity, text: str) -> Record:
    record = {
        "id": entity.id,
        "name": entity.name,
        "type": entity.type,
        "gender": entity.gender,
        "number": entity.number,
        "hypernyms": list(entity.hypernyms),
        "mentions": [_mention_to_dict(mention, text) for mention in entity.mentions],
    }
    if isinstance(entity, GrownEntity):
        record |= {key: list(getattr(entity, key)) for key in GATHERED}
    return record if entity.label is None else record | {"label": entity.label}


def _mention_to_dict(mention: Mention, text: str) -> Record:
    head, confidence = mention.head, mention.confidence
    record: Record = {
        "start": int(mention.start),
        "end": int(mention.end),
        "text": mention.text,
        "head": None if head is None else text[head[0] : head[1]],
        "kind": mention.kind,
        "confidence": None if confidence is None else round(float(confidence), 4),
    }
    if head is not None:
        record["head_start"], record["head_end"] = map(int, head)
    if len(mention.parts) > 1:
        record["parts"] = [[int(start), int(end)] for start, end in mention.parts]
    if mention.message is not None:
        record["message"] = mention.message
    if mention.attributes:
        record["attributes"] = dict(mention.attributes)
    return record


def from_dict(record: Record) -> Document:
    """The inverse of `to_dict`. The document has no tokens."""
    try:
        for entity in optional(expect(record, dict, "a document"), "entities", list, []):
            required(expect(entity, dict, "an entity"), "mentions", list)
        return _document(record, "doc")
    except Malformed as fault:
        raise CistellError(f"Not a Cistell result: {fault}") from None


def _document(record: Record, id: str) -> Document:
    if "sentences" in record and "text" not in record:  # an indented file hides its keys from `detect`
        return jsonlines.from_record(record, id)
    text, ours = required(record, "text", str), _our_keys(record)
    extra, record = other_fields(record, ours), {key: record[key] for key in ["id", *ours] if key in record}
    records = [expect(entity, dict, "an entity") for entity in optional(record, "entities", list, [])]
    mentions = [[expect(m, dict, "a mention") for m in required(e, "mentions", list)] for e in records]
    spans = [_span(required(m, "start", int), required(m, "end", int), text) for ms in mentions for m in ms]
    check_depth(sum(end - start for start, end in spans), len(text))
    entities = [_entity(i, entity, text) for i, entity in enumerate(records)]
    links, meta = _links(record, records, entities), dict(_pairs(record, "meta"))
    messages, id = messages_of(record, text), identifier(record, "id", id)
    relations = [_relation(item, text) for item in optional(record, "relations", list, [])]
    document = Document(text, id, None, (), in_messages(entities, messages), links, meta, extra=extra)
    return replace(document, messages=messages, relations=relations)


def _relation(item: object, text: str) -> Relation:
    def end(record: Record) -> End:
        start, end = _span(required(record, "start", int), required(record, "end", int), text)
        return End(start, end, text[start:end], optional(record, "entity", int))

    record = expect(item, dict, "a relation")
    ends = (end(required(record, key, dict)) for key in ("source", "target"))
    return Relation(required(record, "type", str), *ends)


def _our_keys(record: Record) -> list[str]:
    """Other tools use the same keys. Theirs have another shape, and pass through."""

    def holds(key: str, *members: str) -> bool:
        items = record.get(key)
        return isinstance(items, list) and any(
            isinstance(item, dict) and item.keys() >= {*members} for item in items
        )

    meta = record.get("meta")
    shapes = {
        "text": True,
        "entities": record.get("entities") == [] or holds("entities", "mentions"),
        "links": holds("entities", "mentions") and holds("links", "type", "source", "target"),
        "relations": "entities" in record
        and holds("relations", "type", "source", "target")
        and all(
            isinstance(item, dict) and isinstance(item.get("source"), dict) for item in record["relations"]
        ),
        "messages": holds("messages", "start", "body", "end", "kind"),
        "meta": isinstance(meta, dict) and bool(meta) and all(type(value) is str for value in meta.values()),
    }
    return [key for key, is_ours in shapes.items() if is_ours]


def _entity(id: int, record: Record, text: str) -> Entity:
    mentions = sorted((_mention(mention, text) for mention in record["mentions"]), key=Mention.order)
    if not mentions:
        raise Malformed(f"entity {record.get('id', id)} has no mentions. Give it one, or remove it.")
    name, type, gender, number, label = (
        optional(record, key, str) for key in ("name", "type", "gender", "number", "label")
    )
    words = {
        key: tuple(expect(word, str, f"each of the {key}") for word in optional(record, key, list, []))
        for key in ("hypernyms", *GATHERED)
    }
    entity = Entity(id, tuple(mentions), name, type, gender, number, words.pop("hypernyms"), label)
    return GrownEntity.of(entity, **words) if any(key in record for key in GATHERED) else entity


def _mention(record: Record, text: str) -> Mention:
    start, end = record["start"], record["end"]
    parts = tuple(_span(*pair(part, "a part"), text) for part in optional(record, "parts", list, []))
    parts = parts or ((start, end),)
    if (parts[0][0], parts[-1][1]) != (start, end) or any(a[1] > b[0] for a, b in pairwise(parts)):
        raise Malformed(f"the parts of the mention at {start} must be in order, from its start to its end.")
    covered = " ".join(text[a:b] for a, b in parts)
    if start < end and optional(record, "text", str, covered) not in (covered, text[start:end]):
        raise Malformed(
            f"characters {start} to {end} are {covered[:60]!r}, not {record['text'][:60]!r}. "
            "Count Unicode characters from 0, and exclude the end."
        )
    head = None
    if record.get("head_start") is not None:
        head = _span(required(record, "head_start", int), required(record, "head_end", int), text)
    elif (word := optional(record, "head", str)) and (at := text.rfind(word, start, end)) >= 0:
        head = at, at + len(word)
    kind, confidence = optional(record, "kind", str), optional(record, "confidence", float)
    return Mention(parts, covered, (), head, None, kind, confidence, _pairs(record, "attributes"))


def _span(start: int, end: int, text: str) -> Span:
    if not 0 <= start <= end <= len(text):
        raise Malformed(
            f"{start} to {end} is no range in a text of {len(text)} characters. Mend the offsets."
        )
    return start, end


def _pairs(record: Record, key: str) -> tuple[tuple[str, str], ...]:
    return tuple((name, str(value)) for name, value in optional(record, key, dict, {}).items())


def _links(record: Record, records: Sequence[Record], entities: Sequence[Entity]) -> list[Link]:
    positions = {identifier(entity, "id", str(i)): i for i, entity in enumerate(records)}

    def position(id: object) -> int:
        if str(id) not in positions or len(positions) < len(records):
            raise Malformed(f"a link or a member points to {id!r}, which must be the id of one entity.")
        return positions[str(id)]

    links = []
    for item in (expect(item, dict, "a link") for item in optional(record, "links", list, [])):
        source, target = position(item.get("source")), position(item.get("target"))
        mention = optional(item, "mention", int, 0)
        if not 0 <= mention < len(entities[source].mentions):
            raise Malformed(f"a link starts at mention {mention} of entity {item['source']}, which it lacks.")
        links.append(
            Link(required(item, "type", str), source, target, mention, optional(item, "subtype", str))
        )
    stated = {link[:3] for link in links}
    for i, entity in enumerate(records):
        members = [Link("split", i, position(member)) for member in optional(entity, "members", list, [])]
        links += [link for link in members if link[:3] not in stated]
    return sorted(links, key=lambda link: (link.source, link.mention, link.type))


def recognises(head: str) -> bool:
    record = first_record(head)
    entities = record.get("entities")  # a batch may carry other tools' entities under the same key
    return (
        "text" in record
        and isinstance(entities, list)
        and all(isinstance(entity, dict) and "mentions" in entity for entity in entities)
    )


def read(source: Source) -> Iterator[Document]:
    return read_records(source, _document)


def write(documents: Iterable[Document], left_out: LeftOut) -> Iterator[str]:
    return (to_line(to_dict(document)) for document in documents)


FORMAT = Format(
    "json", EXTENSIONS, "Cistell's result, one line a document", read, write, recognises, separable=True
)
