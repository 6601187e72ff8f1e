"""The formats of annotation tools and of the papers. A module is imported when its format is first used."""

import re
from collections.abc import Callable
from importlib import import_module
from typing import Any

from cistell.formats.catalogue import Format


def _later(name: str) -> Callable[..., Any]:
    module, _, function = name.partition(".")
    return lambda *arguments: getattr(import_module(f"{__name__}.{module}"), function)(*arguments)


def _finds(pattern: str) -> Callable[[str], bool]:
    return lambda head: bool(re.search(pattern, head))


def _root(names: str) -> str:
    """The first element, after the declaration, comments and document type."""
    return rf"\A(?>[^<]+|<!--(?s:.*?)-->|<[?!])*+<(?:{names})[\s/>]"


def _format(
    name: str, extensions: str, description: str, pattern: str, *, writes: bool = False, **traits: Any
) -> Format:
    reader, writer = _later(f"{name}.read"), _later(f"{name}.write") if writes else None
    return Format(name, tuple(extensions.split()), description, reader, writer, _finds(pattern), **traits)


# The first word's line has a number, then a word where CoNLL-2012 has a second number, and at least 13 cells.
_SEMEVAL = (
    r"(?i)\A(?:#.*\n\s*)*?#\s*begin document.*\n\s*(?:#.*\n\s*)*+1[\t ]+(?!\d+[\t ]+0\s)(?:\S+[\t ]+){11,}\S"
)

FORMATS = [
    _format(
        "brat",
        ".ann",
        "brat's stand-off annotation, beside its .txt",
        r"\AT\d+\t\S+ \d+ \d+[\t;]",
        writes=True,
        single=True,
        stand_off=True,
        accessories=(".conf",),
        configuration=_later("brat.configuration"),
    ),
    _format(
        "webanno", ".tsv", "WebAnno's and INCEpTION's TSV 3", r"\A#FORMAT=WebAnno", writes=True, single=True
    ),
    _format("semeval", ".semeval .conll .txt", "SemEval-2010 columns, the gold ones", _SEMEVAL, writes=True),
    Format(
        "semeval-predicted",
        (".semeval", ".conll", ".txt"),
        "SemEval-2010 columns, the predicted ones",
        _later("semeval.read_predicted"),
        _later("semeval.write_predicted"),
    ),
    _format(
        "ancora",
        ".xml",
        "AnCora's constituent trees",
        _root(r"article(?=[^>]*\blng=|[^<]*<sentence[^<]*<(?!term|cons|ref))"),
    ),
    _format(
        "gann",
        ".xml .gann",
        "the C-3 corpus's stand-off entities, beside their .txt",
        _root("gann"),
        writes=True,
        single=True,
        stand_off=True,
    ),
    _format(
        "knowtator",
        ".xml",
        "Knowtator 2's stand-off annotation, beside its .txt",
        _root("knowtator-project"),
        stand_off=True,
        accessories=(".knowtator", ".owl", ".obo"),
    ),
    _format(
        "mmax",
        ".mmax",
        "an MMAX2 project's words and markables",
        _root("mmax_project"),
        accessories=(".xml", ".dtd", ".xsl"),
    ),
    _format(
        "mate",
        ".xml .mate",
        "MATE's inline de and link",
        _root("mate") + r"|(?i:<(?:\w+:)?(?:de|clit|ue)\s[^<>]*\bid\s*=)",
        writes=True,
        singletons=True,
    ),
    _format(
        "phrase",
        ".xml .phrase",
        "inline PHRASE and ANA",
        _root("threads") + r"|(?i:<phrase\s+id\s*=)",
        writes=True,
    ),
    _format(
        "muc",
        ".sgml .sgm .xml .txt",
        "MUC's SGML with COREF",
        r"(?i:<coref\s+[^<>]*\bid\s*=)|\A<DOC>\s*<DOC(?:NO|ID)>",
    ),
    _format(
        "xconc", ".xml", "XConc's inline term, cons and ref", r"<(?:term|cons|ref)\s[^<>]*\b(?:id|idref)\s*="
    ),
    _format("sacr", ".sacr", "SACR's inline braces", r"\{[\w-]+:\w+=\"[^\"{}]*\"[ ,]"),
]
