"""WebAnno TSV 3, which INCEpTION reads and writes too: a token a line, and a column for each feature of each layer."""

from cistell.formats.tools.webanno.reader import read
from cistell.formats.tools.webanno.writer import write

__all__ = ["read", "write"]
