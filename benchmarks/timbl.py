"""Compare the overlap memory with TiMBL on mention pairs from GUM: the answers, and the speed.

    python benchmarks/timbl.py CORPORA/en_gum [--queries 20000] [-k 5]

Both classify the same pairs on one thread. Times are CPU seconds, without learning or compilation.
"""

import argparse
import io
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cistell.config import load_config
from cistell.formats import read
from cistell.memory.overlap import OverlapClassifier
from cistell.training import instances

Array = NDArray[Any]
ANSWER = re.compile(r",(\d+) \[(\S+)\] \{.*\}\s+(\S+)$", re.MULTILINE)


class Answers(NamedTuple):
    classes: Array
    confidences: Array
    distances: Array
    seconds: float


def ask_timbl(memory: OverlapClassifier, X: Array, y: Array, queries: Array) -> Answers:
    """TiMBL's answers, with the settings of `memory`. Classes are whole numbers."""
    numeric = ":N" + ",".join(str(f + 1) for f in memory.numeric) if len(memory.numeric) else ""
    decay = {"uniform": "Z", "inverse": "ID", "exponential": f"ED:{memory.alpha}:{memory.beta}"}[
        memory.weights
    ]
    options = f"-mO{numeric} -k{memory.n_neighbors} -d{decay} +v db+di+cf -G0 -F C4.5"
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(Path(folder, "train"), np.column_stack([X, y]), "%.17g", ",")
        np.savetxt(
            Path(folder, "test"), np.column_stack([queries, np.full(len(queries), y[0])]), "%.17g", ","
        )
        command = f"timbl -f train -t test -o out {options}".split()
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as timbl:
            marks = ("Starting to test", "Seconds taken")
            start, end = [cpu_seconds(timbl.pid) for line in timbl.stdout or () if line.startswith(marks)]
        classes, confidences, distances = np.array(ANSWER.findall(Path(folder, "out").read_text()), float).T
    return Answers(classes.astype(int), confidences, distances, end - start)


def cpu_seconds(pid: int) -> float:
    """The CPU time of a running process. Only Linux tells it."""
    stat = Path(f"/proc/{pid}/stat")
    return (
        sum(map(int, stat.read_text().split()[13:15])) / os.sysconf("SC_CLK_TCK") if stat.exists() else np.nan
    )


def ask_memory(memory: OverlapClassifier, queries: Array) -> Answers:
    memory.vote(queries[:1])
    start = time.process_time()
    proba, winner, distances = memory.vote(queries)
    seconds = time.process_time() - start
    return Answers(memory.classes_[winner], proba.max(axis=1), distances, seconds)


def disagreements(ours: Answers, theirs: Answers) -> int:
    """TiMBL prints confidences to six digits."""
    return int(
        np.count_nonzero(
            (ours.classes != theirs.classes)
            | (np.abs(ours.confidences - theirs.confidences) > 1e-6)
            | (np.abs(ours.distances - theirs.distances) > 1e-9)
        )
    )


def gum_pairs(folder: Path, n_queries: int, step: int = 1) -> tuple[Array, Array, tuple[int, ...], Array]:
    """The pairs of train with their classes and numeric columns, and a seeded sample of the pairs of dev."""
    config = load_config("classic")
    X, y, numeric = instances(read(folder / "train.conllu.gz")[::step], config)
    queries = instances(read(folder / "dev.conllu.gz")[::step], config)[0]
    chosen = np.sort(np.random.default_rng(0).permutation(len(queries))[:n_queries])
    return X, y.astype(int), numeric, queries[chosen]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path, help="a folder with train.conllu.gz and dev.conllu.gz")
    parser.add_argument("--queries", type=int, default=20_000)
    parser.add_argument("-k", type=int, default=5)
    options = parser.parse_args()
    X, y, numeric, queries = gum_pairs(options.corpus, options.queries)
    print(f"{len(X):,} pairs of {X.shape[1]} features ({len(numeric)} numeric), {len(queries):,} queries")

    file = io.BytesIO()
    np.savez_compressed(file, **OverlapClassifier(numeric=numeric).fit(X, y).to_arrays())
    file.seek(0)
    start = time.process_time()
    memory = OverlapClassifier.from_arrays(np.load(file), n_neighbors=options.k)
    print(f"Saved in {len(file.getvalue()) / 1e6:.1f} MB, loaded in {time.process_time() - start:.2f} s")

    ours, theirs = ask_memory(memory, queries), ask_timbl(memory, X, y, queries)
    print(f"TiMBL   {len(queries) / theirs.seconds:9,.0f} pairs a second")
    print(f"Cistell {len(queries) / ours.seconds:9,.0f} pairs a second")
    print(f"{theirs.seconds / ours.seconds:.0f} times as fast; {disagreements(ours, theirs)} answers differ")


if __name__ == "__main__":
    main()
