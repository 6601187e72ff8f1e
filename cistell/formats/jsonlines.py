"""e2e-coref's jsonlines: sentences of words, and clusters of word ranges that include their last word."""

from collections.abc import Iterable, Iterator

from cistell.document import Document
from cistell.formats.brackets import flatten
from cistell.formats.catalogue import Format, LeftOut
from cistell.formats.chains import tokens_of
from cistell.formats.records import (
    Record,
    expect,
    first_record,
    identifier,
    optional,
    pair,
    read_records,
    required,
    to_line,
)
from cistell.formats.source import Malformed, Source
from cistell.formats.tokens import from_words, with_tokens


def recognises(head: str) -> bool:
    keys = first_record(head)
    return "sentences" in keys and ("text" not in keys or "clusters" in keys)


def read(source: Source) -> Iterator[Document]:
    return read_records(source, from_record)


def from_record(record: Record, id: str) -> Document:
    if "subtoken_map" in record:
        raise Malformed("these sentences are cut into subwords. Use the file that has whole words.")
    sentences = [
        [expect(word, str, "a word") or "_" for word in expect(sentence, list, "a sentence")]
        for sentence in required(record, "sentences", list)
    ]
    # e2e-coref adds its result beside the key's clusters; such a file is a response.
    clusters = optional(record, "predicted_clusters", list, optional(record, "clusters", list, []))
    ranges = [
        [pair(span, "a mention") for span in expect(cluster, list, "a cluster")] for cluster in clusters
    ]
    speakers = [_speaker(names) for names in optional(record, "speakers", list, [])]
    if speakers and len(speakers) != len(sentences):
        raise Malformed(
            f'"speakers" has {len(speakers)} items for {len(sentences)} sentences. Give one each.'
        )
    return from_words(
        sentences,
        id=identifier(record, "doc_key", identifier(record, "id", id)),
        chains=[[(first, last + 1) for first, last in cluster] for cluster in ranges],
        speakers=speakers,
    )


def _speaker(names: object) -> str | None:
    given = names if isinstance(names, list) else [names]
    return next((str(name) for name in given if name not in ("-", "_", "", None, "[SPL]")), None)


def write(documents: Iterable[Document], left_out: LeftOut) -> Iterator[str]:
    for original in documents:
        document = with_tokens(original, left_out)
        forms = tokens_of(document).forms
        sentences, chains = flatten(document, left_out)
        record = {
            "doc_key": document.id,
            "sentences": [[forms[i] for i in words] for _, words in sentences],
            "speakers": [[sentence.speaker or "-"] * len(words) for sentence, words in sentences],
            "clusters": [[[first, stop - 1] for first, stop in spans] for spans in chains if spans],
        }
        yield to_line(record)


FORMAT = Format(
    "jsonlines",
    (".jsonlines", ".jsonl", ".json"),
    "e2e-coref's sentences and clusters",
    read,
    write,
    recognises,
)
