"""Running a spaCy pipeline over text of any length, in chunks that depend on that text alone."""

import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import Any

from cistell.analysis.syntax.conventions import rule_words
from cistell.analysis.syntax.multiwords import as_written, spread
from cistell.analysis.syntax.tree import Parse
from cistell.document import NO_HEAD, ROOT, Document, Sentence, Tokens
from cistell.errors import CistellError, CistellWarning
from cistell.inputs import VISIBLE, in_sentences
from cistell.languages import Language, normalise
from cistell.languages.typography import BLANK

_CHUNK = 1000  # tokens; a longer sentence is parsed in pieces
_BATCH = 8
# spaCy's tokenizer takes quadratic time over a long run without spaces.
_LONGEST = 500
_RUN = re.compile(rf"[^{BLANK}]{{1,{_LONGEST}}}")
_PARAGRAPH_BREAK = re.compile(r"(?>\r\n|[\r\n\x85\u2028])[^\S\r\n]*+[\r\n\x85\u2028]|\u2029")
_SENTENCE_END = re.compile(r"[.!?]+")


@dataclass(frozen=True, slots=True)
class ParsedDocument(Document):
    """A document that brings its parse, so that no pipeline is loaded for it."""

    parse: Parse | None = None

    @classmethod
    def of(cls, doc: Any) -> Document:
        """The words, sentences and parse of a spaCy `Doc`, without its tokens of white space."""
        words = [(token, seen) for token in doc if (seen := VISIBLE.search(token.text))]
        place = {token.i: at for at, (token, _) in enumerate(words)}
        starts, ends = ([token.idx + seen.span()[edge] for token, seen in words] for edge in (0, 1))
        tokens = Tokens([seen[0] for _, seen in words], starts, ends)
        # A word that hangs on white space goes to the nearest word above it.
        heads = [next((place[a.i] for a in token.ancestors if a.i in place), ROOT) for token, _ in words]
        parse = Parse(
            [token.pos_ or "_" for token, _ in words],
            [token.tag_ or "_" for token, _ in words],
            [str(token.morph) or "_" for token, _ in words],
            heads,
            ["root" if head == ROOT else token.dep_ for (token, _), head in zip(words, heads, strict=True)],
            [token.ent_type_ for token, _ in words] if doc.has_annotation("ENT_IOB") else None,
        )
        # A sentence opens wherever no arc crosses; `doc.sents` need not agree with the arcs after a merge.
        reach = list(range(len(heads)))
        for at, head in enumerate(heads):
            if head != ROOT:
                reach[min(at, head)] = max(reach[min(at, head)], at, head)
        firsts = [at + 1 for at, furthest in enumerate(accumulate(reach, max)) if furthest == at]
        return in_sentences(cls(doc.text, tokens=tokens, parse=parse), firsts)


class Parser:
    def __init__(self, pipeline: str, language: Language) -> None:
        import spacy

        try:
            self._nlp = spacy.load(pipeline, exclude=["lemmatizer"])
        except OSError as error:
            raise CistellError(
                f"The spaCy pipeline {pipeline!r} is not installed. "
                f"Install it with: python -m spacy download {pipeline}"
            ) from error
        if "parser" not in self._nlp.pipe_names:
            raise CistellError(f"The spaCy pipeline {pipeline!r} has no parser. Choose one that has.")
        if self._nlp.lang not in (language.code, "xx"):
            warnings.warn(
                f"The spaCy pipeline {pipeline!r} is for the language {self._nlp.lang!r}, but the config is for "
                f"{language.code!r}. Set `language` and `analyser.pipeline` to match.",
                CistellWarning,
                stacklevel=2,
            )
        self._language = language
        self._own_tokens = "own_tokens" in rule_words(language)["rules"]
        self._read_as = dict(pair.split("=") for pair in rule_words(language)["read as"])

    def parse_text(self, document: Document) -> tuple[Document, Parse]:
        """The document with tokens and sentences, and its parse."""
        text = document.text
        tokens = self._language.words(text) if self._own_tokens else self._tokenize(text)
        starts, ends, written = tokens.starts, tokens.ends, self._written(tokens)
        breaks = [
            at for at in range(1, len(starts)) if _PARAGRAPH_BREAK.search(text, ends[at - 1], starts[at])
        ]
        paragraphs = [0, *breaks, len(tokens)]
        chunks = [chunk for bounds in pairwise(paragraphs) for chunk in _cut(written, *bounds)]
        parse, firsts = self._parse(written, chunks, None)
        parse = self._spread(parse, tokens, written)
        opening = set(paragraphs)
        sentences = [
            Sentence(a, b, opens_paragraph=a in opening) for a, b in pairwise([*firsts, len(tokens)])
        ]
        tokens = replace(
            tokens,
            upos=parse.upos,
            xpos=parse.xpos,
            feats=parse.feats,
            heads=parse.heads,
            deprels=parse.deprels,
        )
        return replace(document, tokens=tokens, sentences=sentences), parse

    def parse_tokens(self, tokens: Tokens, sentences: Sequence[Sentence]) -> Parse:
        """The parse of these very words and sentences. Empty nodes stay outside the tree."""
        chunks: list[list[int]] = []
        firsts, written = set(), self._written(tokens)
        for sentence in sentences:
            for piece in _cut(written, sentence.first, sentence.stop):
                firsts.add(piece[0])
                if not chunks or len(chunks[-1]) + len(piece) > _CHUNK:
                    chunks.append([])
                chunks[-1] += piece
        return self._spread(self._parse(written, chunks, firsts)[0], tokens, written)

    def _written(self, tokens: Tokens) -> Tokens:
        if not (self._own_tokens and tokens.multiwords):
            return tokens
        return as_written(tokens, lambda form: [piece.text for piece in self._nlp.tokenizer(form[:_LONGEST])])

    def _spread(self, parse: Parse, tokens: Tokens, written: Tokens) -> Parse:
        return parse if written is tokens else spread(parse, tokens, written, self._language)

    def _tokenize(self, text: str) -> Tokens:
        # The pipeline never sees the white space, so line breaks and odd spaces cannot sway it.
        starts, ends = [], []
        seen: dict[str, list[tuple[int, int]]] = {}
        for match in _RUN.finditer(text):
            run, offset = match.group(), match.start()
            if run not in seen:
                seen[run] = [(token.idx, token.idx + len(token)) for token in self._nlp.tokenizer(run)]
            for start, end in seen[run]:
                starts.append(offset + start)
                ends.append(offset + end)
        return Tokens([text[start:end] for start, end in zip(starts, ends, strict=True)], starts, ends)

    def _doc(self, tokens: Tokens, chunk: Sequence[int], firsts: set[int] | None) -> Any:
        from spacy.tokens import Doc

        words = [normalise(tokens.forms[at]) or "_" for at in chunk]
        if self._read_as:
            words = [self._read_as.get(word.lower(), word) for word in words]
        spaces = [tokens.ends[at] != tokens.starts[following] for at, following in pairwise(chunk)]
        starts: Any = None if firsts is None else [at in firsts for at in chunk]
        return Doc(self._nlp.vocab, words=words, spaces=[*spaces, False], sent_starts=starts)

    def _parse(
        self, tokens: Tokens, chunks: Sequence[Sequence[int]], firsts: set[int] | None
    ) -> tuple[Parse, list[int]]:
        """The parse, and the first token of each sentence, which the parser finds if `firsts` is None."""
        upos, xpos, feats, deprels, names = (["_"] * len(tokens) for _ in range(5))
        heads = [NO_HEAD] * len(tokens)
        found = []
        docs = self._nlp.pipe((self._doc(tokens, chunk, firsts) for chunk in chunks), batch_size=_BATCH)
        for chunk, doc in zip(chunks, docs, strict=True):
            found += [chunk[sentence.start] for sentence in doc.sents]
            for at, token in zip(chunk, doc, strict=True):
                upos[at], xpos[at], feats[at] = token.pos_ or "_", token.tag_ or "_", str(token.morph) or "_"
                head = chunk[token.head.i]
                heads[at], deprels[at] = (ROOT, "root") if head == at else (head, token.dep_)
                names[at] = token.ent_type_
        return Parse(upos, xpos, feats, heads, deprels, names), found


def _cut(tokens: Tokens, start: int, end: int) -> Iterator[Sequence[int]]:
    """Pieces of bounded length, which end where a sentence seems to if there is such a place."""

    def ends_sentence(at: int) -> bool:
        return bool(_SENTENCE_END.fullmatch(tokens.forms[at])) and tokens.forms[at + 1][:1].isalnum()

    positions = [at for at in range(start, end) if at not in tokens.empty]
    first = 0
    while len(positions) - first > _CHUNK:
        stops = range(first + _CHUNK, first + _CHUNK // 2, -1)
        stop = next((stop for stop in stops if ends_sentence(positions[stop - 1])), stops[0])
        yield positions[first:stop]
        first = stop
    if first < len(positions):
        yield positions[first:]
