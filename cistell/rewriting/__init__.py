"""Pronouns replaced by the names of their entities, so that each sentence stands alone."""

import re
from collections.abc import Callable
from functools import partial

from cistell.document import Document, Entity
from cistell.errors import CistellError
from cistell.languages.en_rewriting import English
from cistell.languages.identifying import likelier_language
from cistell.languages.language import language_codes
from cistell.languages.listed_rewriting import Listed
from cistell.languages.wording import Name, Wording
from cistell.registry import Registry
from cistell.rewriting.naming import Offer, offers
from cistell.rewriting.rewritten import Replacement, Rewritten

__all__ = ["MIN_CONFIDENCE", "Replacement", "Rewritten", "rewrite"]

MIN_CONFIDENCE = 0.7  # tuned with benchmarks/rewriting.py
_SAMPLE = 2000  # characters, to tell the language by
MAX_NESTING = 3  # "Ana's sister's dog's bowl"

WORDINGS: Registry[Callable[[Document], Wording]] = Registry("language for rewriting")
WORDINGS.update({code: partial(Listed, code) for code in language_codes()} | {"en": English})


def rewrite(
    document: Document,
    *,
    min_confidence: float = MIN_CONFIDENCE,
    reflexives: bool = False,
    all_persons: bool = False,
    language: str | None = None,
) -> Rewritten:
    """The document's text with its third-person pronouns replaced; every other character stays.

    A pronoun stays if the chance that the name is right is below `min_confidence` (a mention with no
    confidence counts as sure), or if the name would break the grammar. `reflexives` and `all_persons`
    also replace `herself`, and `I`, `we` and `you`, in English. The `language` is by default the document's.
    """
    if not 0 <= min_confidence <= 1:
        raise CistellError(f"min_confidence must lie between 0 and 1, not {min_confidence}.")
    wording = WORDINGS[language or _language_of(document)](document)
    pronouns = {
        offer.pronoun.start: offer
        for entity in document.entities
        for offer in offers(entity, wording)
        if offer.confidence >= min_confidence
        and wording.is_replaceable(offer.pronoun, reflexives=reflexives, all_persons=all_persons)
    }
    rewriter = _Rewriter(wording, pronouns)
    replacements: list[Replacement] = []
    for start in sorted(pronouns):
        replacement = rewriter.replacement(start)
        if replacement and not (replacements and replacements[-1].end > start):
            replacements.append(replacement)
    return Rewritten(document.text, replacements)


def _language_of(document: Document) -> str:
    if (code := document.meta.get("language", "")) in WORDINGS:
        return code
    return likelier_language(re.findall(r"\w+", document.text[:_SAMPLE]), "en") or "en"


class _Rewriter:
    def __init__(self, wording: Wording, pronouns: dict[int, Offer]) -> None:
        self.wording = wording
        self.pronouns = pronouns

    def replacement(self, start: int, within: tuple[Entity, ...] = ()) -> Replacement | None:
        """`within` holds the entities whose names are being spelt out around this pronoun."""
        if start not in self.pronouns or len(within) > MAX_NESTING:
            return None
        mention, entity, names, confidence = self.pronouns[start]
        if any(entity is outer for outer in within):
            return None
        for name in names:
            inner = self._inner(name, (*within, entity))
            edit = (
                None if inner is None else self.wording.fit(mention, entity, name, inner, nested=bool(within))
            )
            if edit:
                return Replacement(*edit, entity.id, confidence, (name.mention.start, name.mention.end))
        return None

    def _inner(self, name: Name, within: tuple[Entity, ...]) -> dict[int, str] | None:
        """None if a pronoun in the name has to stay, since a replacement must bring in no new one."""
        inner = {}
        for start in name.pronouns:
            if (replacement := self.replacement(start, within)) is None:
                return None
            inner[start] = replacement.text
        return inner
