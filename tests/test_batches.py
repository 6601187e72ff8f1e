import json
import multiprocessing
import os
import random
import signal
import subprocess
import sys
import time
import tracemalloc
import warnings
from contextlib import closing
from dataclasses import replace

import pytest
from building import DEV
from support import ROOT

import cistell
from cistell import CistellError, CistellWarning, cli, resolve_files
from cistell.batches import pool
from cistell.batches.packing import pack, unpack
from cistell.batches.work import Recipe, Task
from cistell.formats import FORMATS, to_dict

TEXTS = [
    "After a slow week at the mill, Oda Lindqvist finally sold her bicycle.",
    "Hail fell.",
    "",
    "Teo Baptiste dropped his keys. He found them later.",
    " \r\n",
]
posix = pytest.mark.skipif(os.name != "posix", reason="sends signals")


class Idle:
    """Stands in for a resolver, and finds nothing."""

    config, model = cistell.Config(), "weights"

    def using(self, **settings):
        return self

    def __call__(self, document):
        return document


@pytest.fixture(scope="module")
def resolver():
    return cistell.load()


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def batch(path, texts):
    path.write_text("".join(json.dumps({"id": i, "text": text}) + "\n" for i, text in enumerate(texts)))
    return path


def records(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_results_are_in_order_and_equal_each_text_alone(tmp_path, resolver):
    summary = resolve_files(batch(tmp_path / "in.jsonl", TEXTS), "out.jsonl", resolver)
    assert records(tmp_path / "out.jsonl") == [
        to_dict(resolver(text)) | {"id": i} for i, text in enumerate(TEXTS)
    ]
    assert (summary.written, summary.failed) == (5, 0) and names(tmp_path) == ["in.jsonl", "out.jsonl"]


@pytest.mark.parametrize("format", [name for name, format in FORMATS.items() if format.writer])
@pytest.mark.filterwarnings("ignore::cistell.CistellWarning")
def test_every_format_is_what_write_gives(tmp_path, resolver, format):
    inputs = [batch(tmp_path / "in.jsonl", TEXTS), DEV]
    resolve_files(inputs, "run", resolver, output_format=format)
    plain_resolver = resolver.using(singletons=FORMATS[format].singletons or None)
    cistell.write(plain_resolver.pipe(cistell.read(inputs)), "plain", format)
    run, plain = (
        [file.read_bytes() for file in (sorted(place.iterdir()) if place.is_dir() else [place])]
        for place in (tmp_path / "run", tmp_path / "plain")
    )
    assert run == plain and run


def test_packing_keeps_every_layer(resolver):
    for document in [*cistell.read(DEV), *resolver.pipe(TEXTS)]:
        again = unpack(pack(document))
        assert pack(again) == pack(document) and to_dict(again) == to_dict(document)
        assert again.mentions == document.mentions and again.source == document.source
        assert [getattr(e, "heads", 0) for e in again.entities] == [
            getattr(e, "heads", 0) for e in document.entities
        ]


def test_other_fields_pass_through(tmp_path):
    fields = (
        '"n": 1.10, "big": [1e400, 123456789012345678901234567890, 0.1234567890123456789012], '
        '"meta": {"a": 1, "é": [null, true, {}]}, "links": ["x"], "sentences": 2, "half": "\\ud83d"'
    )
    ids = ["7", "1.50", '"7"', '{"oid": "a"}', "false"]
    (tmp_path / "in.jsonl").write_text(
        "".join(f'{{{fields}, "text": "a", "id": {id}}}\n' for id in ids), "utf-8"
    )
    resolve_files("in.jsonl", "out.jsonl", Idle())
    resolve_files("out.jsonl", "again.jsonl", Idle())
    expected = "".join(f'{{"id": {id}, "text": "a", "entities": [], {fields}}}\n' for id in ids)
    assert (
        (tmp_path / "out.jsonl").read_text("utf-8")
        == (tmp_path / "again.jsonl").read_text("utf-8")
        == expected
    )


@pytest.mark.parametrize("first", ["", '{"text": "", "entities": []}\n'])
def test_a_field_with_our_name_is_kept_under_another(tmp_path, first):
    (tmp_path / "in.jsonl").write_text(first + '{"text": "a", "entities": [{"url": 1}], "input_entities": 2}')
    with pytest.warns(CistellWarning, match='kept as "input_input_entities"'):
        resolve_files("in.jsonl", "out.jsonl", Idle())
    last = records(tmp_path / "out.jsonl")[-1]
    assert (last["entities"], last["input_entities"], last["input_input_entities"]) == ([], 2, [{"url": 1}])


def test_bad_documents_are_named_and_the_rest_are_written(tmp_path, monkeypatch, capsys):
    call = cistell.Resolver.__call__
    monkeypatch.setattr(
        cistell.Resolver,
        "__call__",
        lambda self, d: 1 / 0 if getattr(d, "id", "") == "odd" else call(self, d),
    )
    monkeypatch.setattr(os, "environ", dict(os.environ))
    (tmp_path / "in").mkdir()
    deep = '{"text": "a", "x": ' + "[" * 101 + "]" * 101 + "}"
    lines = ['{"text": "cut', '{"id": 1, "text": "a"}', '{"id": "n", "text": null}', "3", deep]
    (tmp_path / "in" / "a.jsonl").write_text(
        "\n".join([*lines, '{"id": "odd", "text": "b"}', '{"text": "c"}'])
    )
    (tmp_path / "in" / "b.txt").write_bytes(b"caf\xe9")
    (tmp_path / "in" / "c.txt").write_text("Rain.")
    assert cli.main(["resolve", "in", "-o", "out.jsonl"]) == 1
    assert [record["id"] for record in records(tmp_path / "out.jsonl")] == [1, "a-7", "c"]
    said = ["line 1: not JSON", "line 3: id 'n'", "line 4", "100 deep", "'odd': ZeroDiv", "b.txt", "6 failed"]
    assert all(part in line for part, line in zip(said, capsys.readouterr().err.splitlines(), strict=True))


def test_a_run_in_which_all_fails_keeps_the_old_output(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"\xff")
    (tmp_path / "out.jsonl").write_text("old")
    with pytest.warns(CistellWarning, match="a.txt, line 1"):
        assert resolve_files("a.txt", "out.jsonl", Idle()).failed == 1
    assert (tmp_path / "out.jsonl").read_text() == "old" and names(tmp_path) == ["a.txt", "out.jsonl"]


@pytest.mark.parametrize("output", ["in/", "in/b.txt", "hard.txt"])
def test_not_even_an_unreadable_input_is_replaced(tmp_path, output):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.jsonl").write_text('{"id": "b", "text": "Rain."}')
    (tmp_path / "in" / "b.txt").write_bytes(b"\xff")
    os.link("in/b.txt", "hard.txt")
    with pytest.raises(CistellError, match="would replace"):
        resolve_files("in", output, Idle())
    assert (tmp_path / "in" / "b.txt").read_bytes() == b"\xff" and names(tmp_path) == ["hard.txt", "in"]


def test_memory_does_not_grow_with_the_input(tmp_path):
    def peak(count):
        batch(tmp_path / "in.jsonl", ["word " * 1000] * count)
        tracemalloc.start()
        resolve_files("in.jsonl", "out.jsonl", Idle())
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert peak(3000) < peak(30) + 1_000_000  # the input is 15 MB


def interrupted(monkeypatch, resolver, after):
    """Stop a run once so many documents are done."""
    call = cistell.Resolver.__call__

    def stopping(self, document):
        if getattr(document, "id", "") == str(after):
            raise KeyboardInterrupt
        return call(self, document)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(cistell.Resolver, "__call__", stopping)
        resolve_files("in.jsonl", "out.jsonl", resolver)


@pytest.mark.parametrize(
    ("change", "resumed"),
    [(None, 4), ("text", 3), ("shorter", 2), ("settings", 0), ("weights", 0), ("format", 0)],
)
def test_only_the_same_work_is_resumed(tmp_path, monkeypatch, resolver, change, resumed):
    batch(tmp_path / "in.jsonl", TEXTS)
    interrupted(monkeypatch, resolver, 4)
    assert not (tmp_path / "out.jsonl").exists()
    texts = {"text": [TEXTS[0].replace("Oda", "Ida"), *TEXTS[1:]], "shorter": TEXTS[:2]}.get(change, TEXTS)
    batch(tmp_path / "in.jsonl", texts)
    if change == "weights":
        memory = {name: array.copy() for name, array in resolver.model.memory.items()}
        max((array for array in memory.values() if array.dtype.kind == "f"), key=lambda a: a.size).flat[
            0
        ] += 1
        resolver = cistell.Resolver(replace(resolver.model, memory=memory), resolver.analyser)
    options = {"settings": {"singletons": True}, "format": {"output_format": "text"}}.get(change, {})
    assert resolve_files("in.jsonl", "out.jsonl", resolver, **options).resumed == resumed
    resolve_files("in.jsonl", "fresh.jsonl", resolver, **options)
    assert (tmp_path / "out.jsonl").read_bytes() == (tmp_path / "fresh.jsonl").read_bytes()
    assert names(tmp_path) == ["fresh.jsonl", "in.jsonl", "out.jsonl"]


def test_a_damaged_journal_is_named(tmp_path):
    (tmp_path / ".out.jsonl.cistell-resume").write_text("damage" * 100)
    with pytest.raises(CistellError, match=r"cistell-resume.*Delete it"):
        resolve_files(batch(tmp_path / "in.jsonl", TEXTS), "out.jsonl", Idle())


@posix
@pytest.mark.parametrize(("stop", "jobs"), [("SIGKILL", 1), ("SIGKILL", 2), ("SIGINT", 2)])
def test_a_stopped_command_resumes_and_keeps_others_out(tmp_path, resolver, stop, jobs):
    lines = batch(tmp_path / "in.jsonl", TEXTS * 30).read_bytes()
    command = [sys.executable, "-m", "cistell", "resolve", "-o", "out.jsonl", f"--jobs={jobs}"]
    options = {"env": os.environ | {"PYTHONPATH": str(ROOT)}, "stderr": subprocess.PIPE}
    log = tmp_path / ".out.jsonl.cistell-resume-wal"
    with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True, **options) as first:
        deadline = time.monotonic() + 240
        while not (log.exists() and log.stat().st_size > 60_000):
            assert first.poll() is None and time.monotonic() < deadline
            first.stdin.write(lines)  # and the pipe stays open, so the run cannot end
            first.stdin.flush()
            time.sleep(0.05)
        with pytest.raises(CistellError, match="Another run is writing"):
            resolve_files("in.jsonl", "out.jsonl", resolver)
        (os.killpg if stop == "SIGINT" else os.kill)(first.pid, getattr(signal, stop))
        said = first.stderr.read()  # which ends only when the workers have gone too
    assert b"Traceback" not in said and (b"resumes" in said) == (stop == "SIGINT")
    assert not (tmp_path / "out.jsonl").exists()
    assert b"Resuming" in subprocess.run(command[:-1], input=lines, check=True, **options).stderr
    resolve_files("in.jsonl", "fresh.jsonl", resolver)
    assert (tmp_path / "out.jsonl").read_bytes() == (tmp_path / "fresh.jsonl").read_bytes()
    assert names(tmp_path) == ["fresh.jsonl", "in.jsonl", "out.jsonl"]


@pytest.mark.parametrize("output", ["out.jsonl", "out.conllu"])
@pytest.mark.filterwarnings("ignore::cistell.CistellWarning")
def test_two_jobs_give_the_bytes_of_one(tmp_path, monkeypatch, resolver, output):
    monkeypatch.setattr(pool, "CHUNK_CHARACTERS", 150)
    rng = random.Random(0)
    texts = [" ".join(rng.choices(TEXTS, k=rng.choice([1, 1, 2, 20]))) for _ in range(30)]
    inputs = [batch(tmp_path / "in.jsonl", texts), DEV]
    resolve_files(inputs, f"one/{output}", resolver)
    resolve_files(inputs, f"two/{output}", jobs=2)
    assert (tmp_path / "one" / output).read_bytes() == (tmp_path / "two" / output).read_bytes()
    assert not multiprocessing.active_children()


def test_a_bad_model_stops_the_workers_with_its_message(tmp_path):
    with pytest.raises(CistellError, match="no folder absent"):
        resolve_files(batch(tmp_path / "in.jsonl", TEXTS), "out.jsonl", "absent", jobs=2)
    assert names(tmp_path) == ["in.jsonl"] and not multiprocessing.active_children()


@pytest.fixture
def fragile(tmp_path, monkeypatch):
    """A resolver that workers can import, and whose process dies or dawdles at a word."""
    (tmp_path / "fragile_resolver.py").write_text(
        "import os, pathlib, time, cistell\n"
        "class Fragile:\n"
        "    config, model = cistell.Config(), 'weights'\n"
        "    def using(self, **settings): return self\n"
        "    def __call__(self, document):\n"
        "        text, mark = getattr(document, 'text', ''), pathlib.Path('died')\n"
        "        if text == 'always' or (text == 'once' and not mark.exists()):\n"
        "            if text == 'once': mark.touch()\n"
        "            os.kill(os.getpid(), 9)\n"
        "        time.sleep(text == 'slow')\n"
        "        return document\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "fragile_resolver", raising=False)
    return __import__("fragile_resolver").Fragile()


@posix
def test_a_killed_worker_costs_at_most_the_document_that_kills_it(tmp_path, fragile):
    texts = ["a"] * 5 + ["once"] + ["b"] * 60 + ["always"] + ["c"] * 5
    errors = []
    with warnings.catch_warnings(record=True, action="always") as caught:
        resolve_files(
            batch(tmp_path / "in.jsonl", texts), "out.jsonl", fragile, jobs=2, on_error=errors.append
        )
    assert [record["text"] for record in records(tmp_path / "out.jsonl")] == [
        t for t in texts if t != "always"
    ]
    assert len(errors) == 1 and "document '66': its worker was killed by signal 9" in str(errors[0])
    assert "A new one takes over" in str(caught[0].message)


def test_reading_ahead_is_bounded(fragile):
    read = []

    def tasks():
        for position in range(10_000):
            read.append(position)
            yield Task(position, "d", None, pack(cistell.Document("a" if position else "slow")), 1)

    with closing(pool.Pool(Recipe(fragile, {}, "json"), 2)) as workers:
        assert next(workers.outcomes(tasks())).task.position == 0
    assert len(read) <= (2 * pool.CHUNKS_AHEAD + 1) * pool.CHUNK_DOCUMENTS
