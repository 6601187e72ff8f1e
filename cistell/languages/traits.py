"""The few ways in which the flow differs between languages. A language's module sets those that it has."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from cistell.languages.language import Language


class Traits(NamedTuple):
    noun_first: bool = False  # most adjectives follow their noun
    capital_nouns: bool = False  # a capital does not show a name
    grammatical_gender: bool = False  # things are masculine or feminine too
    # Cuts a token, as written, into a verb and the pronouns attached to it. The pieces spell the token.
    enclitics: Callable[[str, "Language"], Sequence[str]] | None = None
    # The person and `Number` of a finite verb in lower case, or (0, 0). Only where subjects are left out.
    agreement: Callable[[str, "Language"], tuple[int, int]] | None = None
