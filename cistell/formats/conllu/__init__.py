"""CoNLL-U with CorefUD's coreference annotation, or GUM's."""

from cistell.formats.catalogue import Format
from cistell.formats.conllu.reader import read, recognises
from cistell.formats.conllu.writer import write

FORMAT = Format(
    "conllu", (".conllu", ".conll"), "CoNLL-U with CorefUD or GUM coreference", read, write, recognises
)
