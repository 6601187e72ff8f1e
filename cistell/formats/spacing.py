"""The characters between tokens: read from CoNLL-U's MISC, or guessed where a format has none."""

import re
from collections.abc import Sequence
from itertools import accumulate

from cistell.document import Multiword, Sentence

PARAGRAPH = "\n\n"
NO_SPACE = "SpaceAfter=No"

_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n", "|": r"\p", "\\": r"\\"}
_UNESCAPES = {escape: character for character, escape in _ESCAPES.items()}
_CLINGS_LEFT = re.compile(
    r"[.,;:!?…%)\]}”»]+|''|’|/[.?]|-R[RSC]B-|n['’]t|['’](?:s|m|d|re|ve|ll)"
    r"|(?:-t)?-(?:je|tu|ils?|elles?|on|nous|vous|ce|ci|là|moi|toi|lui|les?|la|en|y)",
    re.IGNORECASE,
)
_CLINGS_RIGHT = re.compile(r"[(\[{“‘«„¿¡$£]|``?|-L[RSC]B-|(?:[cdjlmnst]|\w*qu|\w*ll)['’]", re.IGNORECASE)

Spelling = tuple[str, list[int], list[int]]  # the text, and each word's start and end


def guess_gaps(words: Sequence[str]) -> list[str]:
    """What probably follows each word of a sentence."""
    gaps = [" "] * len(words)
    quoted = {'"': False, "'": False}
    for i, word in enumerate(words):
        left, right = bool(_CLINGS_LEFT.fullmatch(word)), bool(_CLINGS_RIGHT.fullmatch(word))
        if word in quoted:
            possessive = word == "'" and i > 0 and words[i - 1].endswith("s")
            left = quoted[word] or possessive or i == len(words) - 1
            right = quoted[word] = not left
        if left and i:
            gaps[i - 1] = ""
        if right and i < len(words) - 1:
            gaps[i] = ""
    return gaps


def join(lead: str, words: Sequence[str], gaps: Sequence[str]) -> Spelling:
    pieces = [lead] * (2 * len(words) + 1)
    pieces[1::2], pieces[2::2] = words, gaps
    offsets = list(accumulate(map(len, pieces)))
    return "".join(pieces), offsets[:-1:2], offsets[1::2]


def spell(
    forms: Sequence[str],
    misc: Sequence[str],
    sentences: Sequence[Sentence],
    empty: frozenset[int],
    multiwords: Sequence[Multiword],
) -> Spelling:
    """The text that CoNLL-U's FORM and MISC columns stand for."""
    written, notes = list(forms), list(misc)
    for i in empty:
        written[i], notes[i] = "", NO_SPACE
    fused = [token for token in multiwords if not _divide(token, written, notes)]
    gaps = [" " if note == "_" or NO_SPACE not in note else "" for note in notes]
    for sentence in sentences:
        if sentence.opens_paragraph and (last := _last_word(sentence.first, empty)) >= 0:
            gaps[last] = PARAGRAPH
    if (last := _last_word(len(forms), empty)) >= 0:
        gaps[last] = ""
    lead = _apply_explicit(notes, gaps, empty) if "Spaces" in "".join(notes) else ""
    text, starts, ends = join(lead, written, gaps)
    for first, stop, _, _ in fused:
        for i in range(first + 1, stop):
            starts[i] = starts[first]
            ends[i] = starts[i] if i in empty else ends[first]
    # An empty node stands at the start of the next word, unless its sentence has none.
    for sentence in sentences if empty else ():
        if (last := _last_word(sentence.stop, empty)) >= sentence.first:
            for i in range(last + 1, sentence.stop):
                starts[i] = ends[i] = ends[last]
    return text, starts, ends


def escape(gap: str) -> str:
    return re.sub(r"[\s|\\\x00-\x1f]", lambda found: _ESCAPES.get(found[0], f"\\u{ord(found[0]):04X}"), gap)


def _unescape(value: str) -> str:
    return re.sub(
        r"\\[strnp\\]|\\u([0-9a-fA-F]{4})",
        lambda found: chr(int(found[1], 16)) if found[1] else _UNESCAPES[found[0]],
        value,
    )


def _divide(token: Multiword, written: list[str], notes: list[str]) -> bool:
    """Share out a multiword token's characters. Where its words do not spell it, the first takes all."""
    first, stop, form, misc = token
    notes[first:stop] = [NO_SPACE] * (stop - first)
    notes[stop - 1] = misc
    if "SpacesBefore=" in misc:
        items = misc.split("|")
        notes[stop - 1] = "|".join(item for item in items if not item.startswith("SpacesBefore="))
        notes[first] += "".join(f"|{item}" for item in items if item.startswith("SpacesBefore="))
    if "".join(written[first:stop]) == form:
        return True
    written[first:stop] = [form] + [""] * (stop - first - 1)
    return False


def _last_word(stop: int, empty: frozenset[int]) -> int:
    last = stop - 1
    while last in empty:
        last -= 1
    return last


def _apply_explicit(notes: Sequence[str], gaps: list[str], empty: frozenset[int]) -> str:
    """Put SpacesAfter and SpacesBefore into `gaps`, and return what precedes the first word."""
    lead = ""
    for i, note in enumerate(notes):
        for key, _, value in (item.partition("=") for item in note.split("|") if "Spaces" in item):
            if key == "SpacesAfter":
                gaps[i] = _unescape(value)
            elif key == "SpacesBefore" and (last := _last_word(i, empty)) >= 0:
                gaps[last] = (gaps[last] if "SpacesAfter=" in notes[last] else "") + _unescape(value)
            elif key == "SpacesBefore":
                lead = _unescape(value)
    return lead
