"""The annotated documents that a model learns from."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from cistell.config import Config, CorpusSettings
from cistell.document import Document
from cistell.errors import CistellError
from cistell.formats import read
from cistell.languages import load_language

CORPORA_VARIABLE = "CISTELL_CORPORA"


@dataclass(frozen=True)
class Corpus:
    settings: CorpusSettings
    train: list[Document]
    dev: list[Document] = field(default_factory=list)


def own_corpus(documents: Iterable[Document], dev: Iterable[Document], config: Config) -> Corpus:
    """A corpus that the caller gives, in the config's scheme."""
    corpus = Corpus(CorpusSettings(scheme=config.scheme), list(documents), list(dev))
    require_links(corpus.train)
    return corpus


def require_links(documents: list[Document]) -> None:
    """Refuse a file with nothing to learn from, which would teach that nothing is ever linked."""
    if not documents:
        raise CistellError("The training corpus has no documents. Give a file or folder of annotated text.")
    linked = {doc.source for doc in documents if any(len(entity.mentions) > 1 for entity in doc.entities)}
    if not linked:
        sources = list(dict.fromkeys(doc.source or f"The document {doc.id!r}" for doc in documents))
        others = f" (nor have the {len(sources) - 1} others)" if len(sources) > 1 else ""
        raise CistellError(
            f"{sources[0]} has no coreference annotation to train on{others}: no entity has two mentions. "
            "CoNLL-U needs Entity= in its last column, CoNLL-2012 brackets in its last, jsonlines `clusters`."
        )


def configured_corpora(config: Config) -> list[Corpus]:
    """The corpora that a config lists."""
    if not config.corpora:
        raise CistellError(f"The config {config.name!r} lists no corpora. Name one: cistell train CORPUS ...")
    return [_configured(settings, config) for settings in config.corpora]


def _configured(listed: CorpusSettings, config: Config) -> Corpus:
    settings = listed if listed.scheme else CorpusSettings(**vars(listed) | {"scheme": config.scheme})
    if settings.drills:
        from cistell.drills import generate

        return Corpus(settings, generate(load_language(config.language), settings.drills, config.seed))
    train = [doc for doc in _read(settings.train) if doc.meta.get("genre") not in settings.exclude_genres]
    require_links(train)
    return Corpus(settings, train, _read(settings.dev) if settings.dev else [])


def _read(name: str) -> list[Document]:
    path = Path(os.environ.get(CORPORA_VARIABLE, "")) / name
    if not name or not path.exists():
        raise CistellError(
            f"The config's corpus {str(path)!r} is not there. Set {CORPORA_VARIABLE} to the folder that holds "
            f"{name or 'it'}, or name your own: cistell train CORPUS ..."
        )
    return read(path)
