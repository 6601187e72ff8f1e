"""Reading e-mail as programs save it, and who `I` and `you` are in threads and transcripts."""

import json
from email.message import EmailMessage

import pytest
from mail import scored
from mail_programs import LABEL, parse, saved
from support import ROOT

import cistell
from cistell import cli
from cistell.errors import CistellError

pytestmark = pytest.mark.filterwarnings("ignore::cistell.errors.CistellWarning")

THREADS = ROOT / "tests" / "mail"
MBOX = ROOT / "examples" / "thread.mbox"


@pytest.fixture(scope="module")
def resolver():
    return cistell.load("en-sm")


def name_at(result, words):
    return result.entity_at(result.text.index(words)).name


@pytest.mark.parametrize(
    "thread", parse((THREADS / "tuning.txt").read_text("utf-8")), ids=lambda t: t.subject
)
def test_a_thread_has_each_paragraph_once_and_in_order(tmp_path, thread):
    for place, data in enumerate(reversed(saved(thread))):
        (tmp_path / f"{place}.eml").write_bytes(data)
    [document] = cistell.read(tmp_path)
    text = "".join(document.text.split())
    paragraphs = ["".join(LABEL.sub("", p).split()) for mail in thread.mails for p in mail.paragraphs]
    long = [paragraph for paragraph in paragraphs if len(paragraph) > 30]
    assert [text.count(paragraph) for paragraph in long] == [1] * len(long)
    assert sorted(long, key=text.index) == long


def test_first_and_second_persons_in_the_threads_set_aside(tmp_path, resolver):
    found = scored(THREADS / "held-out.txt", "en", resolver, tmp_path)
    assert sum(outcome.right for outcome in found) >= 0.9 * len(found) > 50


def test_chains_cross_messages_and_mentions_know_theirs(capsys):
    assert cli.main(["resolve", str(MBOX), "-m", "en-sm", "--to", "json"]) == 0
    record = json.loads(capsys.readouterr().out)
    [tom] = [entity for entity in record["entities"] if entity["name"] == "Tom Baker"]
    pronouns = [(m["text"], m["message"]) for m in tom["mentions"] if m["kind"] == "pronoun"]
    assert pronouns == [("your", 0), ("you", 0), ("I", 1), ("me", 1), ("your", 2)]
    assert cistell.Result.from_dict(record).to_dict() == record


@pytest.mark.parametrize(
    "change",
    [
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: b"\n" + data,
    ],
    ids=["crlf", "bom", "empty-line"],
)
def test_a_mailbox_as_people_save_it(tmp_path, change):
    (tmp_path / "thread.mbox").write_bytes(change(MBOX.read_bytes()))
    assert cistell.read(tmp_path) == cistell.read(MBOX)


@pytest.mark.parametrize("transfer", ["base64", "quoted-printable", "8bit"])
def test_an_encoded_html_body(tmp_path, transfer):
    message = EmailMessage()
    message["From"], message["To"] = "Zoë Marsh <zoe@example.org>", "tom@example.org"
    body = "<style>p {}</style><p>D&eacute;jà <b>vu</b></p><script>alert(1)</script>"
    message.set_content(body, subtype="html", charset="iso-8859-1", cte=transfer)
    message.add_attachment(b"%PDF", maintype="application", subtype="pdf")
    (tmp_path / "one.eml").write_bytes(bytes(message))
    [document] = cistell.read(tmp_path)
    assert document.messages[0].sender.name == "Zoë Marsh"
    assert document.text[document.messages[0].body :] == "Déjà vu\n"


def test_a_file_that_is_no_mail_is_refused(tmp_path):
    (tmp_path / "note.eml").write_text("Just a note.\n")
    with pytest.raises(CistellError, match=r"note.eml, line 1: this is no e-mail"):
        cistell.read(tmp_path / "note.eml")


def test_turns_decide_who_speaks(resolver):
    result = resolver("Ida: Did you feed my cat?\nOmar: I did, and your dog too.\n")
    assert [name_at(result, words) for words in ("you ", "my", "I did", "your")] == ["Omar", "Ida"] * 2
    assert [message.sender.name for message in result.messages] == ["Ida", "Omar"]
    assert cistell.explain(resolver, result.text, "Omar", "you").verdict == "same-party"


def test_a_speaker_column_does_the_same(resolver):
    words = [["I", "saw", "you", "."], ["I", "saw", "you", "too", "."]]
    result = resolver(tokens=words, speakers=["A", "B"])
    assert {tuple(m.words[0][0] for m in e.mentions) for e in result.entities} == {(0, 6), (2, 4)}


def test_headings_are_no_speakers(resolver):
    assert not resolver("Background: We studied you.\nMethods: I counted.\nResults: Nothing.\n").messages
