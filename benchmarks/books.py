"""The figures of docs/books.md: python benchmarks/books.py MODEL NOVEL.txt [--characters NAME...] [--scaling]

For each name: the share of its occurrences that lie in the entity which has most of them. With --scaling: time
and memory for 100,000 and 1,000,000 words of the novel, repeated as needed, and for the text in awkward shapes.
"""

import argparse
import json
import re
import resource
import time
from bisect import bisect_left
from collections import Counter
from itertools import cycle, islice
from pathlib import Path

import cistell
from cistell.formats import to_dict


def characters(document: cistell.Document, names: list[str]) -> None:
    heads = sorted(
        (m.head[0], m.end - m.start, e.id) for e in document.entities for m in e.mentions if m.head
    )
    largest = {}
    for name in names:
        homes = Counter()
        # A name before another capitalised word or after a title may be someone else's.
        pattern = r"(?<!Mr\. )(?<!Mrs\. )(?<!Miss )\b" + r"\s+".join(map(re.escape, name.split())) + r"\b"
        occurrences = list(re.finditer(pattern, document.text))
        for found in occurrences:
            inside = heads[bisect_left(heads, (found.start(),)) : bisect_left(heads, (found.end(),))]
            if inside:
                homes[min(inside, key=lambda mention: mention[1])[2]] += 1
        entity, count = max(homes.items(), key=lambda home: home[1], default=(None, 0))
        shared = f", shared with {largest[entity]}" if entity in largest else ""
        largest.setdefault(entity, name)
        print(f"{name}: {100 * count / max(len(occurrences), 1):.1f}% of {len(occurrences)}{shared}")


def scaling(resolver: cistell.Resolver, text: str) -> None:
    words = re.findall(r"\S+\s*", text)
    short = "".join(islice(cycle(words), 100_000))
    shapes = {
        "100,000 words": short,
        "the same on one line": " ".join(short.split()),
        "the same with no punctuation": re.sub(r"[^\w]+", " ", short),
        "1,000,000 words": "".join(islice(cycle(words), 1_000_000)),
    }
    for shape, each in shapes.items():
        began = time.process_time()
        json.dumps(to_dict(resolver(each)))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
        print(f"{shape}: {time.process_time() - began:.1f} s, peak {peak:.2f} GB", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("novel", type=Path)
    parser.add_argument("--characters", nargs="+", default=[])
    parser.add_argument("--scheme")
    parser.add_argument("--scaling", action="store_true")
    options = parser.parse_args()
    model, novel = (
        cistell.load(options.model, scheme=options.scheme),
        options.novel.read_text(encoding="utf-8-sig"),
    )
    if options.characters:
        characters(model(novel), options.characters)
    if options.scaling:
        scaling(model, novel)
