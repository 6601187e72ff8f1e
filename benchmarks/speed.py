"""Every speed figure, as a ratio to a yardstick that is timed in the same run.

    python benchmarks/speed.py [PART...] [--models NAME...] [--scale 0.1]

The parts are resolving, starting, features, scaling and yardsticks; the default is all. Times are CPU seconds on
one thread. The texts come from the corpora under $CISTELL_CORPORA; no work on speed was tuned to them.
"""

import os

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import chdir
from dataclasses import replace
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

sys.modules["torch"] = None  # type: ignore[assignment]  # spaCy would import it, which a user's need not have
import spacy

del sys.modules["torch"]  # SciPy would take the placeholder for the module

import cistell
from cistell.formats import to_dict

YARDSTICK = "en_core_web_sm"
# Catalan has no corpus, and is timed on Spanish.
CORPUS = {"en": "en_gum", "es": "es_ancora", "ca": "es_ancora", "fr": "fr_litbank", "de": "de_potsdamcc"}
CORPUS["nl"] = "nl_openboek"
PARSE = f"""import json, sys
sys.modules["torch"] = None
import spacy
for doc in spacy.load("{YARDSTICK}").pipe((json.loads(line)["text"] for line in open(sys.argv[1])), batch_size=64): pass
"""
# A child inherits its parent's peak of memory, so a small process stands between.
LAUNCH = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
"""
_BRIEF = 0.5  # seconds; shorter work is repeated

Rows = Iterator[tuple[str, ...]]


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def process(*arguments: object) -> Cost:
    """What a Python process costs, from its start to its end."""
    words = [sys.executable, "-c", LAUNCH, sys.executable, *map(str, arguments)]
    run = subprocess.run(words, capture_output=True, text=True)
    if run.returncode:
        sys.exit(run.stderr)
    return Cost(*map(float, run.stdout.split()))


def command(*arguments: object) -> Cost:
    return process("-m", "cistell", *arguments)


def seconds(work: Callable[[], object]) -> float:
    began, rounds = time.process_time(), 0
    while not rounds or time.process_time() - began < _BRIEF:
        work()
        rounds += 1
    return (time.process_time() - began) / rounds


@cache
def corpus(language: str) -> list[cistell.Document]:
    return cistell.read(Path(os.environ["CISTELL_CORPORA"], CORPUS[language], "train.conllu.gz"))


def shapes(language: str, scale: float) -> dict[str, list[str]]:
    sentences = [
        doc.text[doc.tokens.starts[s.first] : doc.tokens.ends[s.stop - 1]]
        for doc in corpus(language)
        for s in doc.sentences
    ]
    words = " ".join(sentences).split(" ")

    def prose(count: float) -> str:
        return " ".join(islice(cycle(words), int(count)))

    return {
        "sentence": [next(each for each in sentences if len(each.split()) >= 20)],
        "article": [prose(1000)],
        "book": [prose(100_000 * scale)],
        "short texts": list(islice(cycle(sentences), int(10_000 * scale))),
    }


def batch(texts: list[str]) -> Path:
    path = Path("texts.jsonl")
    path.write_text("".join(json.dumps({"id": n, "text": text}) + "\n" for n, text in enumerate(texts)))
    return path


@cache
def parsing(language: str, shape: str, scale: float) -> tuple[float, float]:
    """The yardstick's seconds, once loaded and as a process. It reads a book in pieces, as it must for memory."""
    texts = shapes(language, scale)[shape]
    pieces = [text[at : at + 10_000] for text in texts for at in range(0, len(text), 10_000)]
    parser = spacy.load(YARDSTICK)
    parser("A first call is slow.")
    return seconds(lambda: list(parser.pipe(pieces, batch_size=64))), process(
        "-c", PARSE, batch(pieces)
    ).seconds


def resolving(options: argparse.Namespace) -> Rows:
    yield "Model", "Text", "Words a second", "Python", "spaCy", "Command line"
    for model in options.models:
        resolver = cistell.load(model)
        nlp, language = spacy.blank("xx"), resolver.config.language
        nlp.max_length = sys.maxsize
        nlp.add_pipe("cistell", config={"model": model})
        for shape, texts in shapes(language, options.scale).items():
            nlp(texts[0][:200]), resolver(texts[0][:200])
            loaded, started = parsing(language, shape, options.scale)
            python = seconds(lambda: [json.dumps(to_dict(doc)) for doc in resolver.pipe(texts)])
            piped = seconds(lambda: list(nlp.pipe(texts)))
            whole = command("resolve", batch(texts), "-m", model, "--to", "json").seconds
            words = sum(len(resolver.analyser.language.tokenize(text)) for text in texts)
            ratios = loaded / python, loaded / piped, started / whole
            yield model, shape, f"{round(words / python, -2):,.0f}", *(f"{ratio:.2f}×" for ratio in ratios)


def starting(options: argparse.Namespace) -> Rows:
    yield "Command", "Seconds", "Share of the yardstick's time", "Memory"
    texts = shapes("en", options.scale)
    cistell.write(corpus("en")[:1], "one.conllu")
    Path("article.txt").write_text(texts["article"][0], encoding="utf-8")
    sentence = batch(texts["sentence"])
    yardstick = min(process("-c", PARSE, sentence) for _ in range(3))
    for name, arguments in {
        "resolve, a sentence": ("resolve", sentence),
        "resolve, an article": ("resolve", "article.txt"),
        "--help": ("--help",),
        "score, an article": ("score", "one.conllu", "one.conllu"),
        "convert, an article": ("convert", "one.conllu", "--to", "jsonlines"),
    }.items():
        cost = min(command(*arguments) for _ in range(3))
        yield (
            name,
            f"{cost.seconds:.2f}",
            f"{cost.seconds / yardstick.seconds:.2f}",
            f"{cost.megabytes:.0f} MB",
        )


def features(options: argparse.Namespace) -> Rows:
    yield "Feature", "Article", "Book"
    texts, resolver, classic = shapes("en", options.scale), cistell.load(), cistell.load("classic")
    ratios: dict[str, list[str]] = {}
    for shape in ("article", "book"):
        (text,) = texts[shape]
        result = resolver(text)
        last = max(result.entities, key=lambda entity: len(entity.mentions)).mentions[-2:]
        classic(text[:2000])
        for name, work in {
            "the classic system": lambda: classic(text),
            "explaining a link, from raw text": lambda: cistell.explain(resolver, text, *last),
            "rewriting": result.rewrite,
            **{
                f"writing {kind}": lambda kind=kind: cistell.write([result], "output", kind)
                for kind in ("text", "json", "conllu", "html")
            },
        }.items():
            ratios.setdefault(name, []).append(
                f"{parsing('en', shape, options.scale)[0] / seconds(work):.2f}×"
            )
    yield from ((name, *each) for name, each in ratios.items())


def scaling(options: argparse.Namespace) -> Rows:
    yield "Command, on ten times the documents", "Time", "Memory"
    count = max(int(15 * options.scale), 2)
    for size in (count, 10 * count):
        copies = enumerate(islice(cycle(corpus("en")[:count]), size))
        cistell.write([replace(document, id=f"d{n}") for n, document in copies], f"{size}.conllu")
    for line in (
        "resolve IN --to json",
        "evaluate IN",
        "score IN IN",
        "convert IN --to jsonlines",
        "stats IN",
        "agree IN IN",
        "train IN -c classic -o model",
        "train IN --base en -o model",
        "compare strong best weak --train IN --test IN",
        "ablate --train IN --test IN",
    ):
        few, many = (command(*line.replace("IN", f"{n}.conllu").split()) for n in (count, 10 * count))
        yield (
            line.partition(" IN")[0] + " --base" * ("--base" in line),
            *(f"{b / a:.1f}×" for a, b in zip(few, many, strict=True)),
        )


def yardsticks(_: argparse.Namespace) -> Rows:
    """These two print tables of their own, and need TiMBL and udapi."""
    for script, *arguments in (["reading.py"], ["timbl.py", Path(os.environ["CISTELL_CORPORA"], "en_gum")]):
        subprocess.run([sys.executable, HERE / script, *arguments], check=True)
    return iter(())


HERE = Path(__file__).resolve().parent
PARTS = {part.__name__: part for part in (resolving, starting, features, scaling, yardsticks)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "parts", nargs="*", metavar="PART", type=lambda name: PARTS[name], default=list(PARTS.values())
    )
    parser.add_argument("--models", nargs="+", default=["en-sm", "en", "en-lg", "es", "ca", "fr", "de", "nl"])
    parser.add_argument("--scale", type=float, default=1, help="of 100,000 words and 10,000 short texts")
    options = parser.parse_args()
    os.environ["CISTELL_CORPORA"] = str(Path(os.environ["CISTELL_CORPORA"]).resolve())
    with TemporaryDirectory() as folder, chdir(folder):
        for part in options.parts:
            for number, row in enumerate(part(options)):
                print("|", " | ".join(row), "|" + ("" if number else "\n|" + " --- |" * len(row)), flush=True)
            print()


if __name__ == "__main__":
    main()
