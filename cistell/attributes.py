"""The values that a basket's attributes take. Models store these numbers, so only append to them."""

from enum import IntEnum


class Attribute(IntEnum):
    @property
    def label(self) -> str | None:
        """The value as results spell it; None where it is unknown."""
        return None if self.name in ("UNKNOWN", "NONE") else self.name.lower()


class Kind(Attribute):
    NOMINAL = 0
    NAME = 1
    PRONOUN = 2
    ZERO = 3


class Gender(Attribute):
    UNKNOWN = 0
    MASCULINE = 1
    FEMININE = 2
    NEUTER = 3


class Number(Attribute):
    UNKNOWN = 0
    SINGULAR = 1
    PLURAL = 2


class EntityType(Attribute):
    """The thesis's named-entity types, then those of things that seldom have names."""

    UNKNOWN = 0
    PERSON = 1
    ORGANIZATION = 2
    PLACE = 3
    TIME = 4
    NUMBER = 5
    OTHER = 6
    OBJECT = 7
    ANIMAL = 8
    PLANT = 9
    SUBSTANCE = 10
    EVENT = 11
    ABSTRACT = 12


class Role(Attribute):
    """Grammatical function."""

    NONE = 0
    SUBJECT = 1
    DIRECT_OBJECT = 2
    INDIRECT_OBJECT = 3
    ADJUNCT = 4
    PREPOSITIONAL_OBJECT = 5
    ATTRIBUTE = 6
    PREDICATIVE_COMPLEMENT = 7
    AGENT = 8
    SENTENCE_ADJUNCT = 9
    POSSESSOR = 10
    APPOSITION = 11
    MODIFIER = 12


class WordClass(Attribute):
    """What a word is out of context; OPEN is any content word."""

    OPEN = 0
    PERSONAL = 1
    POSSESSIVE = 2
    REFLEXIVE = 3
    DEMONSTRATIVE = 4
    RELATIVE = 5
    INTERROGATIVE = 6
    INDEFINITE_PRONOUN = 7
    DEFINITE_ARTICLE = 8
    INDEFINITE_ARTICLE = 9
    QUANTIFIER = 10
    NUMERAL = 11
    TITLE = 12
    PREPOSITION = 13
    COORDINATOR = 14
    GENITIVE = 15  # English 's
    FUNCTION = 16  # auxiliaries, subordinators and other closed classes
    QUOTE = 17
    STOP = 18  # punctuation that may end a sentence
    PUNCTUATION = 19


PERSONAL_PRONOUNS = (WordClass.PERSONAL, WordClass.POSSESSIVE, WordClass.REFLEXIVE)
