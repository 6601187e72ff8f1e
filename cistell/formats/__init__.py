"""Reading and writing documents. A format is a module of this package with a `FORMAT`, or several `FORMATS`."""

from importlib import import_module
from pkgutil import iter_modules

from cistell.formats import text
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

# Where several formats recognise a file the first wins, so those that take almost any JSON or columns come last.
_GENERAL = ("conll2012", "conllu", "jsonlines", "batch")
# Plain text comes first, since `.txt` means it and no other.
for _name in (
    "text",
    *(found.name for found in iter_modules(__path__) if found.name not in _GENERAL),
    *_GENERAL,
):
    _module = import_module(f"{__name__}.{_name}")
    _offered = [_module.FORMAT] if hasattr(_module, "FORMAT") else getattr(_module, "FORMATS", ())
    if _offered is not FORMATS:  # which some modules import
        FORMATS.update({format.name: format for format in _offered})
FORMATS[text.COLOURED.name] = text.COLOURED
