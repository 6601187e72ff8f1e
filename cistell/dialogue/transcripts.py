"""Finding messages in a text: labelled turns, pasted e-mails, or the speakers of a corpus's sentences."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from cistell.attributes import WordClass
from cistell.document import Document, Message, Party
from cistell.formats.mail.habits import pattern, phrases
from cistell.formats.mail.letters import Letter
from cistell.formats.mail.people import is_name, name_words
from cistell.formats.mail.quoting import split
from cistell.languages import Language

_CLOCK = r"[\[(]?\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?(?: ?[AP]M)?[\])]?"
_NAME = r"[^\W\d_][\w.'’-]{0,30}+(?: [\w#][\w.'’-]{0,30}+){0,4}+"
_LABEL = re.compile(
    rf"(?:(?:{_CLOCK}|\[\d[\d/.,: APM-]{{5,24}}\])[ \t-]{{1,3}})?(?:>> ?|[-–—] )?\*{{0,2}}(?P<name>{_NAME})"
    rf"(?: ?(?:\([^()\n]{{1,40}}\)|\[[^\[\]\n]{{1,40}}\]|{_CLOCK})|, [A-Z][A-Z .'-]{{1,50}}+)?"
    r"\*{0,2}[ \xa0\u202f]?:\*{0,2}(?=\s)"
)
_LINE = re.compile(r"^[\ufeff \t]*+(?=\S)", re.MULTILINE)
_SENTENCE = re.compile(r"[.?!…][ ]+(?=[^\W\d])")
_WORD = re.compile(r"[^\W\d_]+")
PARAGRAPH = re.compile(r"\n[^\S\n]*\n")

_LONGEST_USUAL_TURN = 1500  # characters; under headings that recur, the text is longer
_SAMPLE = 20_000  # characters that are searched for `I` and `you`


class _Label(NamedTuple):
    start: int
    end: int
    name: str


def messages_in(document: Document, language: Language) -> Sequence[Message]:
    """The document's own messages, or else those that its speakers or its text show."""
    if document.messages:
        return document.messages
    if any(sentence.speaker for sentence in document.sentences):
        return list(_spoken(document))
    return _pasted(document.text) or _transcript(document, language)


def _spoken(document: Document) -> Iterator[Message]:
    tokens = document.tokens
    filled = (sentence for sentence in document.sentences if sentence.first < sentence.stop)
    for (speaker, addressees), run in groupby(
        filled, lambda sentence: (sentence.speaker, sentence.addressee)
    ):
        if tokens and speaker and speaker not in ("-", "_"):
            sentences = list(run)
            start, end = tokens.starts[sentences[0].first], tokens.ends[sentences[-1].stop - 1]
            to = tuple(Party(name.strip()) for name in (addressees or "").split(",") if name.strip())
            yield Message(start, start, end, "turn", Party(speaker), to)


def _pasted(text: str) -> list[Message]:
    """E-mails under their headers. The text stays as it is, so a quoted copy is a message of its own."""
    if not pattern(r"(?m)^[\ufeff>* ]*<<from>>\s?\*?:").search(text):
        return []
    top = Letter(body=text.replace("\ufeff", " "))
    letters = split(top)
    if not any(letter.to for letter in letters):
        return []
    owned = sorted(((line, letter) for letter in letters for line in letter.lines), key=lambda pair: pair[0])
    messages: list[Message] = []
    places: dict[Letter, int] = {}
    answers = {letter.quoter: letter for letter in letters if letter.lines and letter.lines[0].depth}
    runs = [
        (letter, [line for line, _ in run])
        for letter, run in groupby((p for p in owned if p[0].text), lambda p: p[1])
    ]
    for letter, lines in runs:
        body, date = lines[0].start, letter.date and letter.date.isoformat()
        start = body if letter in places or (messages and letter.start < messages[-1].end) else letter.start
        places.setdefault(letter, len(messages))
        kind = "quoted" if lines[0].depth else "mail"
        known = letter.sender, letter.to, letter.cc, date, letter.subject or None
        messages.append(Message(start, body, lines[-1].end, kind, *known))
    parents = (places.get(answers[letter]) if letter in answers else None for letter, _ in runs)
    return [message._replace(parent=parent) for message, parent in zip(messages, parents, strict=True)]


def _transcript(document: Document, language: Language) -> list[Message]:
    """A play's names in capitals are left to the model, since its stage directions stand among the speeches."""
    text, tokens = document.text, document.tokens
    if text.count(":") < 2:
        return []
    openings = {found.end() for found in _LINE.finditer(text)}
    openings.update(tokens.starts[s.first] for s in document.sentences if tokens and s.first < s.stop)
    labels = _labels(text, sorted(openings))
    if len(labels) == 1 and not text[: labels[0].start].strip():  # the turns may share one line
        labels = _labels(text, sorted({*openings, *(found.end() for found in _SENTENCE.finditer(text))}))
    speakers = _speakers(labels, language)
    return _turns(speakers, text) if _is_dialogue(speakers, text, language) else []


def _labels(text: str, openings: Sequence[int]) -> list[_Label]:
    labels: list[_Label] = []
    for at in openings:
        if (not labels or labels[-1].end <= at) and (found := _LABEL.match(text, at)):
            labels.append(_Label(at, found.end(), found["name"]))
    return labels


def _speakers(labels: Sequence[_Label], language: Language) -> list[_Label]:
    """The labels that name people; none unless two are plainly people's, or take turns."""
    counts = Counter(label.name for label in labels)
    plain, possible = set[str](), set[str]()
    for name, count in counts.items():
        words, lower = name_words(name), name.lower().rstrip(".")
        entries = [language.entry(word) for word in words]
        unnumbered = " ".join(word for word in words if len(word) > 1 and not word.isdigit())
        capitalised = is_name(re.sub(r" #?\d+$", "", name))
        if {lower, unnumbered} & phrases("roles") or (len(name) == 1 and name.isupper()):
            plain.add(name)
        elif {lower, words[0]} & phrases("headings", "from", "to", "cc", "date", "subject") and len(
            words[0]
        ) > 1:
            continue
        elif (entries[0].name_gender or words[0] in phrases("titles")) and (capitalised or len(words) == 1):
            (plain if capitalised or count > 1 else possible).add(name)
        elif capitalised or ((len(words) == 1 or words[-1].isdigit()) and count > 1):
            common = all(
                e.noun >= 0 or e.verb >= 0 or e.modifier >= 0 or e.word_class != WordClass.OPEN
                for e in entries
            )
            if count > 1 or not common:
                possible.add(name)
    speakers = [label for label in labels if label.name in plain or label.name in possible]
    order = [name for name, _ in groupby(label.name for label in speakers)]
    return speakers if len(plain) > 1 or len(order) > len({*order}) > 1 else []


def _is_dialogue(labels: Sequence[_Label], text: str, language: Language) -> bool:
    """Turns are short, and somebody says `I` or `you` in them."""
    lengths = sorted(after.start - before.end for before, after in pairwise(labels))
    if not lengths or lengths[(len(lengths) - 1) // 2] > _LONGEST_USUAL_TURN:
        return False
    sample = text[labels[0].end : min(labels[-1].end + lengths[-1] + 200, labels[0].end + _SAMPLE)]
    forms = {sample[start:end].lower().replace("’", "'") for start, end in language.tokenize(sample)}
    # Where subjects are left out, a dialogue may do without pronouns.
    return bool(language.traits.agreement) or any(language.entry(form).person in (1, 2) for form in forms)


def _turns(labels: Sequence[_Label], text: str) -> list[Message]:
    ends = [*(label.start for label in labels[1:]), len(text)]
    bodies = [text[label.end : end].rstrip() for label, end in zip(labels, ends, strict=True)]
    # If no turn has a second paragraph, what follows the last one's first is narration.
    if not any(PARAGRAPH.search(body.lstrip()) for body in bodies[:-1]):
        last = bodies[-1]
        ending = PARAGRAPH.search(last, len(last) - len(last.lstrip()))
        bodies[-1] = last[: ending.start()].rstrip() if ending else last
    return [
        Message(label.start, label.end, label.end + len(body), "turn", Party(label.name))
        for label, body in zip(labels, bodies, strict=True)
    ]
