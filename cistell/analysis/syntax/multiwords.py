"""Tokens of several words (`del`, `dárselo`): a pipeline reads them as it was trained to, and each word gets an arc."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from cistell.analysis.syntax.tree import NOMINAL_TAGS, Parse
from cistell.attributes import WordClass
from cistell.document import ROOT, Tokens
from cistell.languages import Language, normalise


def as_written(tokens: Tokens, cut: Callable[[str], Sequence[str]]) -> Tokens:
    """The tokens as the pipeline would `cut` them. Words that it keeps with the one before are marked empty."""
    forms, starts, ends, hidden = list(tokens.forms), list(tokens.starts), list(tokens.ends), set()
    for first, stop, form, _ in tokens.multiwords:
        words = [at for at in range(first, stop) if at not in tokens.empty]
        pieces = cut(form)
        if len(pieces) == len(words):
            for at, piece in zip(words, pieces, strict=True):
                forms[at] = piece
            for at in words[1:]:
                starts[at] = ends[at - 1]
        else:
            forms[first], ends[first] = form, ends[stop - 1]
            hidden.update(words[1:])
    return replace(tokens, forms=forms, starts=starts, ends=ends, empty=tokens.empty | hidden)


def spread(parse: Parse, tokens: Tokens, written: Tokens, language: Language) -> Parse:
    """The parse with the words that the pipeline did not see: articles, and pronouns on verbs."""
    upos, feats, heads, deprels = [*parse.upos], [*parse.feats], [*parse.heads], [*parse.deprels]
    for first, stop, *_ in tokens.multiwords:
        opener = language.entry(normalise(tokens.forms[first]).lower())
        for at in range(first + 1, stop):
            if at not in written.empty or at in tokens.empty:
                continue
            entry = language.entry(normalise(tokens.forms[at]).lower())
            if opener.word_class != WordClass.PREPOSITION:
                # Of `se` and `lo` in `dárselo`, the first is the receiver.
                relation = "iobj" if at < stop - 1 else "obj"
                upos[at], heads[at], deprels[at] = "PRON", first, relation
                if entry.person and upos[first] not in ("VERB", "AUX"):
                    upos[first], feats[first] = "VERB", "_"
            elif upos[first] in NOMINAL_TAGS and entry.word_class != WordClass.DEFINITE_ARTICLE:  # `duquel`
                upos[at], feats[at], heads[at], deprels[at] = (
                    upos[first],
                    feats[first],
                    heads[first],
                    deprels[first],
                )
                upos[first], heads[first], deprels[first] = "ADP", at, "case"
            else:
                leans = deprels[first] in ("case", "det", "mark") and heads[first] != ROOT
                upos[at], heads[at], deprels[at] = "DET", heads[first] if leans else first, "det"
                upos[first], deprels[first] = "ADP", "case" if leans else deprels[first]
    return parse._replace(upos=upos, feats=feats, heads=heads, deprels=deprels)
