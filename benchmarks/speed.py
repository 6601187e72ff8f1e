"""Words per CPU-second from raw text to JSON, against en_core_web_sm's parsing: python benchmarks/speed.py MODEL...

The texts are GUM's dev documents, under $CISTELL_CORPORA. Rounds alternate, and each system's median counts.
"""

import json
import os
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import spacy

import cistell
from cistell.formats import to_dict

ROUNDS = 3

Work = Callable[[list[str]], object]


def to_json(model: str) -> Work:
    resolver = cistell.load(model)
    return lambda texts: [json.dumps(to_dict(document)) for document in resolver.pipe(texts)]


def seconds(work: Work, texts: list[str]) -> float:
    began = time.process_time()
    work(texts)
    return time.process_time() - began


def main(models: list[str]) -> None:
    documents = cistell.read(Path(os.environ["CISTELL_CORPORA"], "en_gum", "dev.conllu.gz"))
    parser = spacy.load("en_core_web_sm")
    systems = {"en_core_web_sm": lambda texts: list(parser.pipe(texts))} | {
        name: to_json(name) for name in models
    }
    articles = [document.text for document in documents]
    words = sum(len(document.tokens) for document in documents)
    sentences = [
        doc.text[doc.tokens.starts[s.first] : doc.tokens.ends[s.stop - 1]]
        for doc in documents
        for s in doc.sentences
    ]
    for shape, texts in {"articles": articles, "sentences": sentences}.items():
        rounds = [[seconds(work, texts) for work in systems.values()] for _ in range(ROUNDS)]
        medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
        for name, median in zip(systems, medians, strict=True):
            print(f"{shape}\t{name}\t{words / median:,.0f} words/s\t{medians[0] / median:.2f}x", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
