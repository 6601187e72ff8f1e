"""Typography that no language owns: plain spellings of marks, and the shapes of tokens."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

_PLAIN = str.maketrans(
    dict.fromkeys("“”„‟«»″＂", '"')
    | dict.fromkeys("‘’‚‛‹›′ʼ`´", "'")
    | dict.fromkeys("‐‑‒–−", "-")
    | dict.fromkeys("—―", "--")
    | dict.fromkeys("\u00ad\u200b\u2060\ufeff", "")
    | {"…": "...", "ﬁ": "fi", "ﬂ": "fl", "ﬀ": "ff", "ﬃ": "ffi", "ﬄ": "ffl"}
)
_ESCAPES = {
    "''": '"',
    "---": "--",
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
}

# White space, with the control and zero-width characters that look like none.
BLANK = r"\s\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\u2060\ufeff"
_ADDRESSES = (
    rf"""(?i:https?://|ftp://|www\.)[^{BLANK}<>"“”]*[^{BLANK}<>"“”.,;:!?)\]'’]""",
    # The bounds keep a long run of dotted words from being read again at each of them.
    r"[^\W_][\w.+-]{0,63}+@[\w-]{1,63}+(?:\.[\w-]{1,63}+)+",
    r"[^\W_]{1,63}+\.(?:com|org|net|edu|gov|io)\b",
    r"(?<!\w)[@#][^\W\d_]\w*+",
)


def normalise(form: str) -> str:
    """One token in plain typography."""
    if form.isascii() and form.isalnum():
        return form
    plain = unicodedata.normalize("NFC", form).translate(_PLAIN) or form
    return _ESCAPES.get(plain.upper(), plain)


def any_listed(lists: Mapping[str, Sequence[str]], section: str) -> str:
    """A pattern for the words of one section, in any case."""
    return f"(?i:{'|'.join(map(re.escape, lists[section]))})"


def token_pattern(special: Iterable[str], *, prefix: str, clitic: str) -> re.Pattern[str]:
    """The pattern whose matches are a text's tokens.

    `special` are the language's own shapes, tried before plain words. `prefix` is what keeps its hyphen,
    and `clitic` what is a word of its own after an apostrophe.
    """
    combining = "".join(c for c in map(chr, range(0x300, 0xFE30)) if unicodedata.category(c)[0] == "M")
    # Then come the soft hyphen, the joiners, skin tones and the tags of flags.
    mark = rf"[{combining}\u00ad\u200c\u200d\U0001f3fb-\U0001f3ff\U000e0020-\U000e01ef]"
    letters = rf"[^\W_]++(?:{mark}++[^\W_]*+)*+"
    shapes = (
        *_ADDRESSES,
        *(rf"(?:{shape})(?!{mark})" for shape in special),
        rf"(?:\d++(?:[.,:/]\d++)*[.,:/](?=\d)|(?:{prefix})[-‐‑](?=[^\W_]))?"
        rf"{letters}(?:(?:_++|['’](?!(?:{clitic})\b)){letters})*+",
        rf"(?:\.{{2,}}+|-{{2,}}+|[!?]++|``|''|\*++|_++|=++|[\U0001f1e6-\U0001f1ff]{{2}}|[^{BLANK}])"
        rf"(?:\u200d[^\w{BLANK}]|{mark})*+",
    )
    return re.compile(rf"(?![{BLANK}])(?:{'|'.join(shapes)})")
