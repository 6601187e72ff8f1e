"""Throughput of `cistell resolve` with one job and with two, on short and on long texts. Needs two idle cores.

python benchmarks/batches.py en [--words 150000] [--jobs 2]

The times are wall times of whole commands, start-up included. The texts are those of the example corpus, repeated.
"""

import json
import subprocess
import sys
import time
from argparse import ArgumentParser
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import cistell

ROOT = Path(__file__).resolve().parent.parent


def write_batch(path: Path, words: int, length: int) -> int:
    source = cycle(" ".join(document.text for document in cistell.read(ROOT / "examples" / "corpus")).split())
    count = max(words // length, 1)
    with path.open("w", encoding="utf-8") as file:
        for id in range(count):
            print(json.dumps({"id": id, "text": " ".join(next(source) for _ in range(length))}), file=file)
    return count * length


def seconds(batch: Path, output: Path, model: str, jobs: int) -> float:
    command = [sys.executable, "-m", "cistell", "resolve", batch, "-o", output, "-m", model, f"--jobs={jobs}"]
    start = time.perf_counter()
    subprocess.run(command, check=True)
    return time.perf_counter() - start


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", default="en")
    parser.add_argument("--words", type=int, default=150_000)
    parser.add_argument("--jobs", type=int, default=2)
    arguments = parser.parse_args()
    print(
        f"| Words a text | Words a second, 1 job | {arguments.jobs} jobs | Ratio |\n| --- | --- | --- | --- |"
    )
    with TemporaryDirectory() as folder:
        batch, alone, shared = (Path(folder, f"{name}.jsonl") for name in ("batch", "alone", "shared"))
        write_batch(batch, 40, 40)
        seconds(batch, alone, arguments.model, 1)  # any download, and the disk's cache
        for length in (40, 1000):
            words = write_batch(batch, arguments.words, length)
            one = seconds(batch, alone, arguments.model, 1)
            several = seconds(batch, shared, arguments.model, arguments.jobs)
            if alone.read_bytes() != shared.read_bytes():
                sys.exit("The outputs differ.")
            print(
                f"| {length:,} | {words / one:,.0f} | {words / several:,.0f} | {one / several:.2f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
