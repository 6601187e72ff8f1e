"""What the reader should say of a document's mentions, from whichever labels its corpus has."""

from typing import NamedTuple

import numpy as np

from cistell.analysis.encoder.anchors import CONTENT, DETERMINERS, WIDE, ZERO, anchors
from cistell.analysis.encoder.filling import PREDICTED, Spans
from cistell.analysis.syntax import SyntaxAnalyser
from cistell.arrays import among
from cistell.attributes import PERSONAL_PRONOUNS, Attribute, EntityType, Gender, Kind, Number, WordClass
from cistell.baskets import Flags
from cistell.document import Document, Entity, Mention
from cistell.memory import Floats
from cistell.words import Ints, Words

# A label that is only guessed from the word lists counts where no corpus knows better, and hardly otherwise.
_GUESSED = 0.03
_COLUMN = {name: column for column, name in enumerate(PREDICTED)}
_TYPE_NAMES = {"location": "place", "org": "organization", "organisation": "organization", "date": "time"}


class Targets(NamedTuple):
    """One row per gold mention. Positions count the spoken words."""

    scheme: int
    first: Ints
    last: Ints
    head: Ints
    slot: Ints
    chain: Ints
    attributes: Ints
    weights: Floats  # how far each attribute is to be trusted
    partial: bool  # other mentions may be unmarked, and these spans may be parts of names
    marked: Flags | None  # the words of which it is known whether they head a mention, unless all are


def has_syntax(document: Document) -> bool:
    tokens = document.tokens
    return bool(tokens and tokens.heads and tokens.upos and set(tokens.deprels or ()) - {"_", "root", "dep"})


def targets(
    document: Document, words: Words, scheme: int, *, heads: bool, partial: bool, sparse: bool = False
) -> Targets:
    """`sparse` says that the scheme has singletons, and that this document leaves most of them unmarked."""
    has_zeros = words.language.traits.agreement is not None
    usable = (
        (e, m) for e in document.entities for m in e.mentions if m.words and (has_zeros or not m.is_zero)
    )
    owned = {m.words: (e, m) for e, m in usable}
    entities, mentions = [e for e, _ in owned.values()], [m for _, m in owned.values()]
    first, stop, head, slot = anchors(words, mentions, heads=heads)
    chain = np.array([entity.id for entity in entities], dtype=np.int64)
    spans = Spans(first, stop, head, slot == ZERO)
    attributes, weights = _attributes(document, words, entities, mentions, spans, slot, chain)
    places = np.searchsorted(words.spoken, [first, head]).clip(max=len(words.spoken) - 1)
    last = np.maximum(np.searchsorted(words.spoken, stop) - 1, places[1])
    marked = None
    if sparse:
        marked = ~among(words.word_class[words.spoken], CONTENT)
        for start, end in zip(places[0], last, strict=True):
            marked[start : end + 1] = True
    return Targets(scheme, places[0], last, places[1], slot, chain, attributes, weights, partial, marked)


def _guessed_kind(words: Words, spans: Spans) -> Ints:
    first, stop, head, zero = spans
    classes = words.word_class
    alone = (stop - first == 1) & ~among(classes[head], CONTENT)
    name = words.capitalised[head]
    if words.language.traits.capital_nouns:
        after_determiner = np.bincount(words.form[1:], among(classes[:-1], DETERMINERS), len(words)) > 0
        known = (words.listed("name_gender", head) > 0) | (classes[first] == WordClass.TITLE)
        name = name & (known | (~after_determiner[words.form[head]] & (first == head)))
    pronoun = among(classes[head], PERSONAL_PRONOUNS) | alone | zero
    return np.select([pronoun, name], [Kind.PRONOUN, Kind.NAME], Kind.NOMINAL)


def _code(attribute: type[Attribute], label: str | None) -> int:
    name = _TYPE_NAMES.get((label or "").lower(), label or "").upper()
    return attribute[name] if name in attribute.__members__ else -1


def _attributes(
    document: Document,
    words: Words,
    entities: list[Entity],
    mentions: list[Mention],
    spans: Spans,
    slot: Ints,
    chain: Ints,
) -> tuple[Ints, Floats]:
    first, head, kind = spans.first, spans.head, _guessed_kind(words, spans)
    personal = (kind == Kind.PRONOUN) & (words.listed("person", head) > 0)
    listed = [words.listed(field, head) for field in ("gender", "number", "entity_type")]
    values = np.column_stack([kind, *listed, 0 * head, slot == WIDE])
    weights = np.full(values.shape, _GUESSED)

    def learn(name: str, labels: Ints) -> None:
        known = (labels >= 0) & (labels < PREDICTED[name])
        values[known, _COLUMN[name]], weights[known, _COLUMN[name]] = labels[known], 1

    def given(attribute: type[Attribute], labels: list[str | None]) -> Ints:
        return np.array([_code(attribute, label) for label in labels], dtype=np.int64)

    if words.language.traits.grammatical_gender:
        # Articles show what the word lists of nouns cannot, and only people speak or are spoken to.
        article = among(words.word_class[first], DETERMINERS) & (
            words.word_class[first] != WordClass.POSSESSIVE
        )
        for name in ("gender", "number"):
            shown = words.listed(name, first)
            learn(name, np.where(article & (shown > 0) & (slot != WIDE), shown, -1))
        human = (personal & (words.listed("person", head) < 3)) | (words.word_class[first] == WordClass.TITLE)
        human |= (kind == Kind.NAME) & (words.listed("name_gender", head) > 0)
        learn("entity_type", np.where(np.isin(chain, chain[human]), EntityType.PERSON, -1))
    learn("kind", given(Kind, [mention.kind for mention in mentions]))
    learn("number", given(Number, [entity.number for entity in entities]))
    learn("entity_type", given(EntityType, [entity.type for entity in entities]))
    if mentions and has_syntax(document):
        analyser = SyntaxAnalyser(words.language, syntax="corpus")
        (parsed,) = analyser.analyse([document], scheme=next(iter(analyser.schemes)), gold_mentions=True)
        row_of = {mention.words: row for row, mention in enumerate(parsed.given or ())}
        rows = np.array([row_of.get(mention.words, -1) for mention in mentions])
        for name in ("kind", "number", "role", "coordinated"):
            learn(name, np.where(rows >= 0, getattr(parsed, name)[rows], -1))
    # A chain's pronouns give its names their gender, but not its nouns: `the nurse` stays open to either.
    of_chain = np.full(len(document.entities), -1)
    telling = personal & (listed[0] > 0)
    of_chain[chain[telling]] = listed[0][telling]
    learn("gender", np.where(values[:, _COLUMN["kind"]] == Kind.NAME, of_chain[chain], -1))
    learn("gender", np.where(among(listed[0], (Gender.MASCULINE, Gender.FEMININE)), listed[0], -1))
    return values, weights
