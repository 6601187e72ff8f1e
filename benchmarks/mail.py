"""Score `I` and `you` in the model-labelled threads of tests/mail/, saved as mail programs save them.

python benchmarks/mail.py tests/mail/held-out.txt en en [--errors] [--save FOLDER]
"""

import argparse
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mail_programs import LABEL, Thread, parse, saved

import cistell
from cistell.resolver import Resolver
from cistell.result import Result

_PRONOUN = re.compile(rf"(\w+'?){LABEL.pattern}")


class Outcome(NamedTuple):
    first_person: bool
    right: bool
    context: str


def _letters(text: str) -> tuple[str, list[int]]:
    """The text without its white space, which programs change, and the offset of each character."""
    kept = [(at, character) for at, character in enumerate(text) if not character.isspace()]
    return "".join(character for _, character in kept), [at for at, _ in kept]


def _people(thread: Thread, result: Result, offset: int) -> set[str]:
    """Those whose full name or address is a mention in the entity at this offset."""
    found = [
        entity
        for mention, entity in result.overlapping(offset, offset + 1)
        if mention.end - mention.start < 12
    ]
    texts = [" ".join(mention.text.split()) for entity in found[:1] for mention in entity.mentions]
    return {key for key, person in thread.people.items() if {person.name, person.address} & {*texts}}


def outcomes(thread: Thread, result: Result) -> Iterator[Outcome]:
    """A pronoun is right if its entity names its person and nobody else. One that was lost in reading is wrong."""
    text, offsets = _letters(result.text)
    for paragraph in (paragraph for mail in thread.mails for paragraph in mail.paragraphs):
        start = text.find(_letters(LABEL.sub("", paragraph))[0])
        for found in _PRONOUN.finditer(paragraph):
            before = LABEL.sub("", paragraph[: found.start()])
            people = (
                _people(thread, result, offsets[start + len(_letters(before)[0])]) if start >= 0 else None
            )
            first = found[1].lower().startswith(("i", "j", "m"))
            yield Outcome(
                first, people == {found[2]}, f"{thread.subject}: {before[-30:]}<{found[0]}> {people}"
            )


def scored(path: Path, language: str, resolver: Resolver, folder: Path) -> list[Outcome]:
    found = []
    for number, thread in enumerate(parse(path.read_text("utf-8"))):
        if thread.language == language:
            (box := folder / f"thread-{number}").mkdir(parents=True, exist_ok=True)
            for place, data in enumerate(reversed(saved(thread))):
                (box / f"{place}.eml").write_bytes(data)
            # A thread that falls apart keeps only its first piece.
            found += outcomes(thread, resolver(cistell.read(box)[0]))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("threads", type=Path)
    parser.add_argument("language")
    parser.add_argument("model")
    parser.add_argument("-c", "--config")
    parser.add_argument("--errors", action="store_true", help="list the pronouns that went wrong")
    parser.add_argument("--save", type=Path, help="keep the .eml files in this folder")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        resolver = cistell.load(given.model, given.config)
        found = scored(given.threads, given.language, resolver, given.save or Path(scratch))
    counts = Counter(outcome[:2] for outcome in found)
    for name, persons in (("first person", [True]), ("second person", [False]), ("both", [True, False])):
        right, wrong = (sum(counts[person, fine] for person in persons) for fine in (True, False))
        print(f"{name}: {right} of {right + wrong}, {right / max(right + wrong, 1):.1%}")
    if given.errors:
        print(*(outcome.context for outcome in found if not outcome.right), sep="\n")


if __name__ == "__main__":
    main()
