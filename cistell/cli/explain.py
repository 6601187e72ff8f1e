"""Say why two mentions were linked, or were not.

cistell explain --text "Dora fed her goat." Dora her
cistell explain story.txt "an old man" "he#2"
cistell explain story.txt 120-123 --json
"""

import re
from argparse import ArgumentParser, Namespace
from itertools import islice

from cistell.cli import options
from cistell.cli.console import show
from cistell.document import Document
from cistell.errors import CistellError

_USAGE = "Give INPUT FIRST [SECOND], or --text TEXT FIRST [SECOND]. Quote a mention that has several words."


def arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "names",
        nargs="+",
        metavar="[INPUT] FIRST [SECOND]",
        help="a file, then one or two mentions: words, words#2 for their second occurrence, or offsets as 12-15",
    )
    add("--text", help="the text itself, in place of INPUT")
    add("--document", metavar="ID", help="which document, if INPUT holds several")
    add("--json", action="store_true", help="write the explanation as JSON, with every voter and rival")
    options.add(parser, options.RESOLVING, "--from --encoding")
    parser.set_defaults(singletons=None)


def run(arguments: Namespace) -> None:
    from cistell.explaining import explain

    names = arguments.names[arguments.text is None :]
    if len(names) not in (1, 2):
        raise CistellError(_USAGE)
    document = _document(arguments) if arguments.text is None else Document(arguments.text)
    show(explain(options.resolver(arguments), document, *map(_name, names)), as_json=arguments.json)


def _name(given: str) -> tuple[str, int] | tuple[int, int]:
    if offsets := re.fullmatch(r"(\d{1,18})[-:](\d{1,18})", given):
        return int(offsets[1]), int(offsets[2])
    counted = re.fullmatch(r"(.+)#(\d{1,18})", given, re.DOTALL)
    return (counted[1], int(counted[2])) if counted else (given, 1)


def _document(arguments: Namespace) -> Document:
    from cistell.formats import iter_read

    path, wanted = arguments.names[0], arguments.document
    documents = iter_read(path, arguments.source, encoding=arguments.encoding)
    found = list(islice((doc for doc in documents if wanted in (None, doc.id)), 2))
    if not found:
        raise CistellError(f"{path} holds no document{f' with the id {wanted!r}' if wanted else ''}.")
    if len(found) > 1 and wanted is None:
        raise CistellError(f"{path} holds several documents. Name one, such as: --document {found[0].id}")
    return found[0]
