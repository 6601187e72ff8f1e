"""The annotated documents that a model learns from."""

import os
import warnings
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from cistell.config import Config, CorpusSettings, load_config
from cistell.document import Document
from cistell.errors import CistellError, CistellWarning
from cistell.evaluation import check_key
from cistell.formats import read, with_tokens
from cistell.languages import load_language
from cistell.parts import check
from cistell.progress import progress
from cistell.resolver import load

CORPORA_VARIABLE = "CISTELL_CORPORA"
_FILES_NAMED = 5


@dataclass(frozen=True)
class Corpus:
    settings: CorpusSettings
    train: list[Document]
    dev: list[Document] = field(default_factory=list)


def own_corpus(documents: Iterable[Document], dev: Iterable[Document], config: Config) -> Corpus:
    """A corpus that the caller gives, in the config's scheme."""
    held_out = list(dev)
    settings = CorpusSettings(scheme=config.scheme, language=config.language)
    return Corpus(settings, annotated(list(documents)), held_out and check_key(held_out))


def in_own_schemes(corpora: list[Corpus], config: Config) -> list[Corpus]:
    """The corpora that fill a model's memory and calibrate it: those in a scheme that its language has."""
    schemes = {corpus.settings.scheme for corpus in corpora if corpus.settings.language == config.language}
    return [corpus for corpus in corpora if corpus.settings.scheme in schemes or not schemes]


def config_for(paths: Iterable[str | Path], config: Config | str | Path, **changes: Any) -> Config:
    """The config for training on these files. Those that it lists bring their scheme, unless one is given."""
    config = load_config(config)
    given = [Path(path).absolute().parts for path in paths]
    schemes = {
        listed.scheme or config.scheme
        for listed in config.corpora
        for parts in (Path(name).parts for name in (listed.train, listed.dev) if name)
        if any(path[-len(parts) :] == parts for path in given)
    }
    if len(schemes) > 1 and "scheme" not in changes:
        raise CistellError(
            f"The corpora follow different schemes ({', '.join(sorted(schemes))}). Train on them as one with "
            "--scheme NAME, or list them under [[corpora]] in a config and name no CORPUS."
        )
    config = config.updated({"scheme": min(schemes, default=config.scheme)} | changes, "the options")
    check(config)
    return config


def annotated(documents: list[Document]) -> list[Document]:
    """The documents, less the files with no annotation, which would teach that nothing is ever linked.

    One text may well have nothing to mark, so its file is only left out. A file of several is a mistake.
    """
    require_links(documents)
    marked = {None, *(doc.source for doc in documents if doc.entities)}
    bare = Counter(doc.source for doc in documents if doc.source not in marked)
    for source, count in bare.items():
        if count > 1:
            raise CistellError(
                f"{source} has no coreference annotation in any of its {count} documents. Leave it out."
            )
    if bare:
        names = ", ".join(map(str, list(bare)[:_FILES_NAMED]))
        more = f" and {len(bare) - _FILES_NAMED:,} more" if len(bare) > _FILES_NAMED else ""
        message = f"Training leaves out files with no coreference annotation: {names}{more}."
        warnings.warn(message, CistellWarning, stacklevel=2)
    return [doc for doc in documents if doc.source in marked]


def require_links(documents: list[Document]) -> None:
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
    # A teacher's config may extend its pupil's, and it has nothing to learn from itself.
    return [_configured(settings, config) for settings in config.corpora if settings.teacher != config.name]


def configured_dev(config: Config) -> list[tuple[str, str, list[Document]]]:
    """The name, scheme and documents of each fully annotated dev set that a config lists for its language."""
    own = (settings for settings in config.corpora if settings.language in ("", config.language))
    listed = (settings for settings in own if settings.dev and not settings.partial)
    return [(settings.dev, settings.scheme or config.scheme, _read(settings.dev)) for settings in listed]


def _configured(listed: CorpusSettings, config: Config) -> Corpus:
    settings = replace(
        listed, scheme=listed.scheme or config.scheme, language=listed.language or config.language
    )
    if settings.drills:
        from cistell.drills import generate

        return Corpus(settings, generate(load_language(settings.language), settings.drills, config.seed))
    train = [doc for doc in _read(settings.train) if doc.meta.get("genre") not in settings.exclude_genres]
    if settings.teacher:
        train = taught(train, settings)
    return Corpus(settings, annotated(train), _read(settings.dev) if settings.dev else [])


def taught(documents: list[Document], settings: CorpusSettings) -> list[Document]:
    """The texts with the teacher's chains, in place of any that they had."""
    teacher = load(settings.teacher, scheme=settings.scheme, singletons=settings.singletons)
    texts = [with_tokens(document) if document.entities else document for document in documents]
    return list(teacher.pipe(progress(texts, f"Labelling with {settings.teacher}")))


def _read(name: str) -> list[Document]:
    path = Path(os.environ.get(CORPORA_VARIABLE, "")) / name
    if not name or not path.exists():
        raise CistellError(
            f"The config's corpus {str(path)!r} is not there. Set {CORPORA_VARIABLE} to the folder that holds "
            f"{name or 'it'}, or name your own: cistell train CORPUS ..."
        )
    return read(path)
