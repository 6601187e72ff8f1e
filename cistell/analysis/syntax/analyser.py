"""From documents to baskets."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from threading import Lock

from cistell.analysis.syntax.conventions import load_schemes
from cistell.analysis.syntax.filling import fill
from cistell.analysis.syntax.marked import given_phrases
from cistell.analysis.syntax.mentions import find_phrases
from cistell.analysis.syntax.parsing import ParsedDocument, Parser
from cistell.analysis.syntax.relabelling import relabel
from cistell.analysis.syntax.tree import Parse, Tree
from cistell.baskets import Baskets
from cistell.document import Document, Sentence, Tokens
from cistell.errors import unknown
from cistell.languages import Language
from cistell.words import Words

_SOURCES = ("parser", "corpus")
# A spaCy pipeline writes to its vocabulary as it reads, and makes no promise to threads.
_PARSING = Lock()


class SyntaxAnalyser:
    """Finds mentions in dependency trees: the pipeline's, or with `syntax="corpus"` the documents' own."""

    def __init__(
        self, language: Language, *, pipeline: str = "en_core_web_sm", syntax: str = "parser"
    ) -> None:
        if syntax not in _SOURCES:
            raise unknown("source of syntax", syntax, _SOURCES)
        self.language = language
        self.pipeline = pipeline
        self.syntax = syntax
        self.schemes = load_schemes(language)
        self._last: tuple[Tokens, Sequence[Sentence], Parse] | None = None

    @cached_property
    def _parser(self) -> Parser:
        return Parser(self.pipeline, self.language)

    def analyse(
        self, documents: Iterable[Document], *, scheme: str, gold_mentions: bool = False
    ) -> Iterator[Baskets]:
        """Each document's baskets, lazily and in order. `gold_mentions` takes the spans from its entities."""
        conventions = None if gold_mentions else self.schemes[scheme]

        def baskets(document: Document) -> Baskets:
            document, parse = self._parse(document)
            tree = Tree(Words(document, self.language), parse)
            relabel(tree)
            if conventions is None:
                return fill(tree, *given_phrases(tree))
            return fill(tree, find_phrases(tree, conventions))

        return map(baskets, documents)

    def _parse(self, document: Document) -> tuple[Document, Parse]:
        if isinstance(document, ParsedDocument) and document.parse is not None:
            return document, document.parse
        if self.syntax == "corpus":
            return document, Parse.of_columns(document)
        with _PARSING:
            if document.tokens is None:
                return self._parser.parse_text(document)
            # Hints and completed mentions have one document read several times in a row.
            if (
                self._last is None
                or self._last[0] is not document.tokens
                or self._last[1] != document.sentences
            ):
                parse = self._parser.parse_tokens(document.tokens, document.sentences)
                self._last = document.tokens, document.sentences, parse
            return document, self._last[2]
