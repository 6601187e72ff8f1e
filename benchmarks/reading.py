"""How much faster Cistell reads CoNLL-U than udapi does, in CPU time.

CISTELL_CORPORA=corpora python benchmarks/reading.py [CORPUS ...] [--split train] [--runs 3]
"""

import argparse
import gc
import gzip
import logging
import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import udapi

from cistell.formats import read


def with_entities(path: str) -> object:
    document = udapi.Document(path)
    return document, document.coref_entities


def seconds(load: Callable[[str], object], path: str) -> float:
    """One load, and the collector's first pass over its result, which a reader could otherwise put off."""
    gc.collect()
    start = time.process_time()
    _result = load(path)
    gc.collect(0)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="*", default=["en_gum", "en_litbank", "en_craft", "es_ancora"])
    parser.add_argument("--split", default="dev")
    parser.add_argument("--runs", type=int, default=3, help="the fastest counts")
    options = parser.parse_args()
    if "CISTELL_CORPORA" not in os.environ:
        parser.error("set CISTELL_CORPORA to the folder that holds the corpora")
    logging.disable(logging.WARNING)  # udapi would log every word that has no head
    print("| Corpus | Words per second | Against udapi with entities | Against udapi's trees alone |")
    print("| --- | --- | --- | --- |")
    for name in options.corpora:
        packed = Path(os.environ["CISTELL_CORPORA"], name, f"{options.split}.conllu.gz")
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "corpus.conllu")
            path.write_bytes(gzip.decompress(packed.read_bytes()))
            words = sum(len(document.tokens or ()) for document in read(path))
            loaders = read, with_entities, udapi.Document
            runs = [[seconds(load, str(path)) for load in loaders] for _ in range(options.runs)]
        ours, full, plain = map(min, zip(*runs, strict=True))
        print(f"| `{name}` | {round(words / ours, -4):,.0f} | {full / ours:.1f} | {plain / ours:.1f} |")


if __name__ == "__main__":
    main()
