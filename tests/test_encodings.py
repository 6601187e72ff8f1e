import gzip
import json
import os
import random
import subprocess
import sys

import pytest
from building import DEV
from support import ROOT

import cistell
from cistell import CistellError
from cistell.formats import iter_read

TEXT = "Zoë Marchetti read “Été” aloud and closed her book.\r\nIt cost 5\u00a0€.\r"


@pytest.mark.parametrize(
    "encoding", ["cp1252", "UTF-16", "utf-16-be", "utf-32", "gb18030", "utf-8-sig", "utf8"]
)
@pytest.mark.parametrize("suffix", ["", ".gz"])
def test_a_named_encoding_gives_the_users_text(tmp_path, encoding, suffix):
    def saved(name, text):
        data = text.encode(encoding)
        (path := tmp_path / (name + suffix)).write_bytes(gzip.compress(data) if suffix else data)
        return cistell.read(path, encoding=encoding)

    assert [doc.text for doc in saved("a.txt", TEXT * 3000)] == [TEXT * 3000]
    line = json.dumps({"text": TEXT}, ensure_ascii=False) + "\r\n"
    assert [doc.text for doc in saved("a.jsonl", line * 3)] == [TEXT] * 3
    assert saved("dev.conllu", DEV.read_text(encoding="utf-8")) == cistell.read(DEV)


@pytest.mark.parametrize(
    ("content", "encoding", "message"),
    [
        ("ok\ncafé".encode("cp1252"), None, "a.txt, line 2: byte 0xe9"),
        ("hello".encode("utf-16"), None, "binary or UTF-16"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", None, "binary"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "latin-1", "binary"),
        (b"one\ntwo\n\x81", "cp1252", "a.txt, line 3: this is not cp1252"),
        ("one\ntwo".encode("utf-16")[:-1], "utf-16", "line 2: this is not utf-16"),
        (b"no mark.", "utf-16", "a.txt: this is not utf-16"),
        (b"a", "cp-none", "Unknown encoding"),
        (b"a", "hex", "Unknown encoding"),
        (b"a", "", "Unknown encoding"),
    ],
)
def test_undecodable_input_names_the_option(tmp_path, content, encoding, message):
    (tmp_path / "a.txt").write_bytes(content)
    with pytest.raises(CistellError, match=f"{message}.*--encoding"):
        cistell.read(tmp_path / "a.txt", encoding=encoding)


@pytest.mark.parametrize("ending", [b"\n", b"\r\n", b"\r"])
@pytest.mark.parametrize("encoding", [None, "ascii"])
def test_a_bad_byte_costs_one_line(tmp_path, ending, encoding):
    (path := tmp_path / "a.jsonl").write_bytes(
        ending.join([b'{"text": "a"}', b'{"text": "\xe9"}', b'{"text": "c"}'])
    )
    errors = []
    documents = list(iter_read(path, encoding=encoding, on_error=errors.append))
    assert [(doc.id, doc.text) for doc in documents] == [("a", "a"), ("a-3", "c")]
    assert len(errors) == 1 and "line 2" in str(errors[0])


def test_utf16_lines_are_one_error_not_one_each(tmp_path):
    (path := tmp_path / "a.jsonl").write_text('{"text": "a"}\n' * 50, encoding="utf-16")
    errors = []
    assert not list(iter_read(path, on_error=errors.append)) and len(errors) == 1


def test_offsets_slice_the_saved_text(tmp_path):
    words = ["Rene\u0301e", "Quill", "she", "her", "café", "🎉", "👩‍👩‍👧", "it", "opened", "the", ".", "’s"]
    gaps = [" ", " ", "  ", "\r\n", "\r", "\n\n", "\u00a0", "\t", "\u2028", "\u200b"]
    rng = random.Random(0)
    texts = ["".join(rng.choice(words) + rng.choice(gaps) for _ in range(40)) for _ in range(12)]
    (tmp_path / "in").mkdir()
    for number, text in enumerate(texts):
        (tmp_path / "in" / f"{number:02}.txt").write_bytes(text.encode(rng.choice(["utf-8", "utf-8-sig"])))
    cistell.resolve_files(tmp_path / "in", tmp_path / "out.jsonl", singletons=True)
    results = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text(encoding="utf-8").splitlines()]
    assert [result["text"] for result in results] == texts
    mentions = [(r["text"], m) for r in results for entity in r["entities"] for m in entity["mentions"]]
    assert mentions and all(
        text[m["start"] : m["end"]] == m["text"] == m["text"].strip() for text, m in mentions
    )


@pytest.mark.parametrize(
    ("saved_as", "options"), [("utf-8", ["--jobs", "2"]), ("cp1252", ["--encoding", "cp1252"])]
)
def test_resolving_in_an_ascii_locale(tmp_path, saved_as, options):
    (path := tmp_path / "Zoë.txt").write_bytes(TEXT.encode(saved_as))
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-m", "cistell", "resolve", path, "--to", "json", *options]
    result = json.loads(
        subprocess.run(command, env=ascii_only, cwd=ROOT, capture_output=True, check=True).stdout
    )
    chains = [{mention["text"] for mention in entity["mentions"]} for entity in result["entities"]]
    assert (result["id"], result["text"]) == ("Zoë", TEXT)
    assert any(chain >= {"Zoë Marchetti", "her"} for chain in chains)
