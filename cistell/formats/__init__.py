"""Reading and writing documents. A format is one module with a `FORMAT`, listed here."""

from cistell.formats import batch, conll2012, conllu, gap, html, jsonlines, result, rewrite, text
from cistell.formats.catalogue import FORMATS, Format
from cistell.formats.reading import iter_read, read
from cistell.formats.result import from_dict, to_dict
from cistell.formats.tokens import from_words, with_tokens
from cistell.formats.writing import write

__all__ = [
    "FORMATS",
    "Format",
    "from_dict",
    "from_words",
    "iter_read",
    "read",
    "to_dict",
    "with_tokens",
    "write",
]

# Where several formats recognise a file the first wins, so the more particular come first.
FORMATS.update(
    {module.FORMAT.name: module.FORMAT for module in (text, gap, result, conll2012, conllu, jsonlines, batch)}
)
FORMATS.update({format.name: format for format in (text.COLOURED, rewrite.FORMAT, html.FORMAT)})
