"""What rewriting asks of a language: how a mention names its entity, and how a name takes a pronoun's place."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

from cistell.document import Entity, Mention, Span


class Name(NamedTuple):
    """The core of a mention, ready to stand anywhere in a sentence."""

    mention: Mention
    words: tuple[tuple[Span, str], ...]  # where each stands in the text, and how it is to be spelt
    pronouns: tuple[int, ...]  # the starts of the words that must be replaced in their turn
    head: str
    proper: bool
    plural: bool | None


class Edit(NamedTuple):
    """New text for a pronoun, and for a contracted verb that hangs on it."""

    start: int
    end: int
    text: str


class Wording(Protocol):
    """A language's answers about one document."""

    def is_pronoun(self, mention: Mention) -> bool: ...

    def is_replaceable(self, mention: Mention, *, reflexives: bool, all_persons: bool) -> bool: ...

    def name(self, mention: Mention, entity: Entity) -> Name | None:
        """None for a mention that cannot stand for its entity, such as a clause or `nobody`."""

    def given_name(self, name: str, entity: Entity) -> Name | None:
        """A name that the caller chose, to be used as it is."""

    def fit(
        self, pronoun: Mention, entity: Entity, name: Name, inner: Mapping[int, str], *, nested: bool
    ) -> Edit | None:
        """None where the name would make bad grammar. `inner` has the text for each of `name.pronouns`.

        A `nested` pronoun is being moved as part of a name, and so takes no capital from its place.
        """
