"""The kind and the form of a mention, from the corpus's tags where it has them and else from word lists."""

from cistell.attributes import WordClass
from cistell.document import Document, Mention
from cistell.formats.chains import tokens_of
from cistell.languages import Language, normalise

ZERO, PERSONAL, POSSESSIVE, DEMONSTRATIVE, RELATIVE, OTHER = PRONOUNS = (
    "zero pronouns",
    "personal pronouns",
    "possessive pronouns",
    "demonstrative pronouns",
    "relative pronouns",
    "other pronouns",
)
BARE, MISCELLANEOUS = "bare NPs", "miscellaneous"
_PRONOUNS: dict[int, str] = {
    WordClass.PERSONAL: PERSONAL,
    WordClass.REFLEXIVE: PERSONAL,
    WordClass.POSSESSIVE: POSSESSIVE,
    WordClass.DEMONSTRATIVE: DEMONSTRATIVE,
    WordClass.RELATIVE: RELATIVE,
    WordClass.INTERROGATIVE: OTHER,
    WordClass.INDEFINITE_PRONOUN: OTHER,
}
_PHRASES: dict[int, str] = {
    WordClass.DEFINITE_ARTICLE: "definite NPs",
    WordClass.INDEFINITE_ARTICLE: "indefinite NPs",
    WordClass.DEMONSTRATIVE: "demonstrative NPs",
    WordClass.POSSESSIVE: "possessive NPs",
    WordClass.QUANTIFIER: "quantified NPs",
    WordClass.NUMERAL: "quantified NPs",
    WordClass.OPEN: BARE,
    WordClass.TITLE: BARE,
}
FORMS = (*PRONOUNS, *dict.fromkeys(_PHRASES.values()), MISCELLANEOUS)

_TAGGED = {
    "PronType=Rel": RELATIVE,
    "Poss=Yes": POSSESSIVE,
    "PronType=Prs": PERSONAL,
    "PronType=Dem": DEMONSTRATIVE,
}
_DETERMINERS = _PHRASES.keys() - {WordClass.OPEN, WordClass.TITLE}
_CONTENT = (WordClass.OPEN, WordClass.NUMERAL, WordClass.TITLE)
_OPENS_A_CLAUSE = (WordClass.RELATIVE, WordClass.INTERROGATIVE)
_BEFORE_A_PHRASE = (WordClass.QUOTE, WordClass.PUNCTUATION, WordClass.PREPOSITION)


class Describer:
    """For the mentions of one document with tokens. Its heads are used only if they are `headed`."""

    def __init__(self, document: Document, language: Language, headed: bool) -> None:
        self.tokens, self.language, self.headed = tokens_of(document), language, headed
        self.openings = {sentence.first for sentence in document.sentences}
        self.lower = [normalise(form).lower() for form in self.tokens.forms]
        self.entries = [
            language.entry(form)._replace(word_class=WordClass.OPEN, person=0)
            if self._is_acronym(word)
            else language.entry(form)
            for word, form in enumerate(self.lower)
        ]

    def describe(self, mention: Mention) -> tuple[str, str]:
        """The kind and the form. A kind that the corpus gives stands."""
        empty = self.tokens.empty
        words = [i for first, stop in mention.words for i in range(first, stop) if i not in empty]
        if not words or mention.head_word in empty or mention.kind == "zero":
            return "zero", ZERO
        head = mention.head_word if self.headed and mention.head_word is not None else self._head(words)
        pronoun = self._pronoun(head) if len(words) == 1 or head == words[0] else None
        if mention.kind == "pronoun" or (pronoun and not mention.kind and self._stands_alone(head, words)):
            return "pronoun", pronoun or OTHER
        return mention.kind or ("name" if self._is_name(head) else "nominal"), self._phrase(words, head)

    def _tag(self, word: int) -> str:
        return self.tokens.upos[word] if self.tokens.upos else "_"

    def _head(self, words: list[int]) -> int:
        """The noun of the first run of content words."""
        head = None
        for word in words:
            if self.entries[word].word_class in _OPENS_A_CLAUSE and word != words[0]:
                break
            if self.entries[word].word_class in _CONTENT:
                head = word
                if self.language.traits.noun_first and self.entries[word].word_class == WordClass.OPEN:
                    break
            elif head is not None and self.lower[word] not in ("-", "'s"):
                break
        return words[0] if head is None else head

    def _stands_alone(self, head: int, words: list[int]) -> bool:
        """As in `those who left`, and not as a determiner."""
        return len(words) == 1 or self.entries[head + 1].word_class not in _CONTENT

    def _pronoun(self, word: int) -> str | None:
        tag, entry, form = self._tag(word), self.entries[word], self.lower[word]
        if tag in ("NOUN", "PROPN", "VERB", "AUX"):
            return None
        features = self.tokens.feats[word] if self.tokens.feats else ""
        if tagged := next((name for feature, name in _TAGGED.items() if feature in features), None):
            return tagged
        if form in self.language.lists["personal or possessive"]:
            following = self.entries[word + 1 : word + 2]
            return POSSESSIVE if following and following[0].word_class in _CONTENT else PERSONAL
        if form in self.language.lists["relative after a comma"]:
            return RELATIVE if word and self.lower[word - 1] == "," else DEMONSTRATIVE
        return _PRONOUNS.get(entry.word_class) or (
            PERSONAL if entry.person else OTHER if tag == "PRON" else None
        )

    def _is_acronym(self, word: int) -> bool:
        """US, IT or WHO, unless its neighbours are in capitals too."""
        forms = self.tokens.forms
        if len(forms[word]) < 2 or not forms[word].isupper() or self._tag(word) != "_":
            return False
        return sum(form.isupper() for form in forms[max(word - 1, 0) : word + 2]) == 1

    def _is_name(self, head: int) -> bool:
        if self._tag(head) != "_":
            return self._tag(head) == "PROPN"
        entry = self.entries[head]
        opens = head in self.openings or self.entries[head - 1].word_class == WordClass.QUOTE
        if self.language.traits.capital_nouns:
            telling = opens or self.entries[head - 1].word_class not in _DETERMINERS
        else:
            telling = not opens or entry.noun < 0
        return self.tokens.forms[head][:1].isupper() and (telling or bool(entry.name_gender))

    def _phrase(self, words: list[int], head: int) -> str:
        if self._tag(head) in ("VERB", "AUX"):
            return MISCELLANEOUS
        # Some schemes put a preposition inside the mention. One that shows a number holds an article (`du`).
        for entry in map(self.entries.__getitem__, words):
            if entry.word_class == WordClass.PREPOSITION and entry.number:
                return _PHRASES[WordClass.DEFINITE_ARTICLE]
            if entry.word_class not in _BEFORE_A_PHRASE:
                return _PHRASES.get(entry.word_class, MISCELLANEOUS)
        return MISCELLANEOUS
