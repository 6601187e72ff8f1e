"""One local Ray, on loopback, in a process of its own: Ray reads its switches when it is imported."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

import pytest
from support import ROOT, need

import cistell

pytestmark = pytest.mark.slow

LINES = [
    '{"id": 10, "text": "Zoë Marchetti shut her book.", "n": 1.10, "x": [1, "a"], "entities": {"urls": []}}',
    '{"id": "cut", "text": "Ivo lost',
    '{"id": "empty", "text": "", "x": {"k": null}}',
    '{"id": "number", "text": 3}',
    '{"id": "last", "text": "Ivo Brenner lost his hat."}',
]
TEXTS = ["", "", None, "Petra Molnar packed her suitcase.", "Snow fell.", ""]

START = """
import ray
from ray._private import ray_constants, services
assert not ray_constants.ENABLE_RAY_CLUSTER and services.get_node_ip_address() == "127.0.0.1"
ray.init(address="local", num_cpus=3, num_gpus=0, resources={"TPU": 0}, include_dashboard=False,
         _node_ip_address="127.0.0.1", _temp_dir=%r, object_store_memory=200 << 20)
assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"]
"""
MORE = """
write_jsonl(resolve_dataset(read_jsonl(f"{here}/odd.jsonl"), workers=1), f"{here}/odd")
table = ray.data.read_parquet(f"{here}/in.parquet")
resolved = resolve_dataset(table, column="body", workers=1, rows_per_block=2, singletons=True).materialize()
resolved.write_parquet(f"{here}/table")
ray.shutdown()
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    need(find_spec("ray"), 'needs Ray: pip install "cistell-coref[ray]"')
    import pyarrow as pa
    import pyarrow.parquet as pq

    cistell.load()  # any download happens here, and not in the cluster
    folder = tmp_path_factory.mktemp("ray")
    shutil.copytree(ROOT / "examples", folder / "examples")
    (folder / "odd.jsonl").write_text("\ufeff" + "\r\n".join(LINES), encoding="utf-8")
    pq.write_table(pa.table({"n": range(6), "body": TEXTS, "entities": [*"abcdef"]}), folder / "in.parquet")
    # Without this file in its home, Ray asks the cloud metadata addresses where it is.
    (folder / "ray_bootstrap_config.yaml").write_text("{}\n")
    environment = {
        "XDG_CACHE_HOME": str(Path.home() / ".cache"),
        **{name: value for name, value in os.environ.items() if not name.startswith("RAY_")},
        "HOME": str(folder),
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # loopback, with no probe for the machine's address
        "RAY_USAGE_STATS_ENABLED": "0",
        "ORT_DISABLE_TELEMETRY": "1",
        "HF_HUB_OFFLINE": "1",
        "PYTHONPATH": str(ROOT),
    }
    guide = (ROOT / "docs" / "batches.md").read_text(encoding="utf-8").partition("## Ray Data")[2]
    example = re.search(r"```python\n(.*?)```", guide, re.S)[1]
    with tempfile.TemporaryDirectory() as short:  # the path of a socket has a limit
        script = START % short + example + MORE
        done = subprocess.run(
            [sys.executable, "-c", script], cwd=folder, env=environment, capture_output=True, timeout=540
        )
    assert done.returncode == 0, done.stderr.decode()[-4000:]
    return folder


def lines(*paths):
    return sorted(line for path in paths for line in path.read_text(encoding="utf-8").splitlines())


def test_the_documented_example_gives_the_lines_of_a_local_run(folder):
    import pyarrow.parquet as pq

    cistell.resolve_files(folder / "examples" / "articles.jsonl", folder / "local.jsonl")
    assert lines(*folder.glob("as-jsonl/*")) == lines(folder / "local.jsonl")
    assert sorted(pq.read_table(folder / "as-parquet")["id"].to_pylist()) == ["1", "2", "3"]


def test_bad_lines_are_rows_with_an_error(folder):
    with pytest.warns(cistell.CistellWarning):
        cistell.resolve_files(folder / "odd.jsonl", folder / "odd-local.jsonl")
    written = lines(*folder.glob("odd/*"))
    assert [line for line in written if "cistell_error" not in line] == lines(folder / "odd-local.jsonl")
    errors = sorted(json.loads(line)["cistell_error"] for line in written if "cistell_error" in line)
    assert [re.search(r"odd.jsonl, line (\d)", error)[1] for error in errors] == ["2", "4"]


def test_every_parquet_file_has_one_schema(folder):
    import pyarrow.parquet as pq

    schemas = [pq.read_schema(path) for path in folder.glob("table/*")]
    assert len(schemas) > 1 and all(schema.equals(schemas[0]) for schema in schemas)
    rows = sorted(pq.read_table(folder / "table").to_pylist(), key=lambda row: row["n"])
    assert [(row["body"], row["input_entities"]) for row in rows] == list(zip(TEXTS, "abcdef", strict=True))
    assert [row["n"] for row in rows if row["cistell_error"]] == [2] and rows[2]["entities"] is None
    assert rows[0]["entities"] == []
    expected = cistell.load(singletons=True)(TEXTS[3]).entities
    assert expected and [[m["text"] for m in e["mentions"]] for e in rows[3]["entities"]] == [
        [mention.text for mention in entity.mentions] for entity in expected
    ]
