"""Training the `encoder` analyser and, with it, the learned metric. Only this package needs torch."""

import hashlib
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from cistell.analysis.encoder.analyser import EncoderAnalyser
from cistell.analysis.encoder.download import digests
from cistell.config import DECODING
from cistell.document import Document
from cistell.languages import load_language
from cistell.model import Model
from cistell.parts import build_memory, speaking
from cistell.resolver import Resolver
from cistell.scoring import score
from cistell.training.corpora import Corpus, in_own_schemes
from cistell.training.memorising import labelled
from cistell.training.reader.export import export
from cistell.training.reader.fitting import fit
from cistell.training.reader.lessons import prepare
from cistell.training.reader.network import Network
from cistell.training.reader.precedents import OwnScore, with_precedents
from cistell.training.reader.states import RememberingEncoder

_DEV_WORDS = 30_000
_PRECEDENT_WORDS = 60_000


def train_reader(model: Model, corpora: list[Corpus], checkpoint: Path | None) -> Model:
    """The model with its graphs and, for the learned metric, its precedents."""
    config = model.config
    model = replace(model, encoder_files=digests(config.analyser.encoder))
    language = load_language(config.language)
    with tempfile.TemporaryDirectory() as scratch:
        folder = checkpoint or Path(scratch)
        encoder = RememberingEncoder(config.analyser, model.encoder_files, folder)

        def reading(network: Network) -> tuple[Model, EncoderAnalyser]:
            graphs = export(network)
            return replace(model, graphs=graphs), EncoderAnalyser(language, encoder, graphs, model.schemes)

        lessons = prepare(corpora, model.schemes, encoder)
        saved = folder / f"training-{_fingerprint(model, corpora)}.pt"
        network = fit(
            lessons, config, len(model.schemes), saved, lambda now: _dev_scores(*reading(now), corpora)
        )
        del lessons
        trained, analyser = reading(network)
        if config.memory.metric != "learned":
            return trained
        complete = [corpus for corpus in in_own_schemes(corpora, config) if not corpus.settings.partial]
        found = (
            labelled(
                speaking(analyser, c.settings.language),
                _some(c.train, _PRECEDENT_WORDS),
                c.settings.scheme,
                config.mentions,
            )
            for c in complete
        )
        return with_precedents(trained, network, [document for documents in found for document in documents])


def _fingerprint(model: Model, corpora: list[Corpus]) -> str:
    """Tells runs apart, so that one never resumes from another's state."""
    settings: dict[str, Any] = {
        key: value for key, value in model.config.to_dict().items() if key not in DECODING
    }
    settings["memory"] = model.config.memory.features
    # Models of several languages that list the same corpora share one reader.
    settings["language"] = [corpus.settings.language for corpus in corpora]
    digest = hashlib.sha256(ascii((settings, model.config.growth.window, model.schemes)).encode())
    for document in (document for corpus in corpora for document in corpus.train):
        digest.update(
            ascii((document.text, [[m.parts for m in e.mentions] for e in document.entities])).encode()
        )
    return digest.hexdigest()[:16]


def _some(documents: list[Document], n_words: int) -> list[Document]:
    """Documents from all over a corpus, of about so many words together."""
    total = sum(len(document.text.split()) for document in documents)
    return documents[:: total // n_words + 1]


def _dev_scores(model: Model, analyser: EncoderAnalyser, corpora: list[Corpus]) -> str:
    growth = replace(model.config.growth, strategy="pooled", threshold=0.5)
    learned = replace(model.config.memory, metric="learned")
    model = replace(model, config=replace(model.config, growth=growth, memory=learned, singletons=False))
    resolver = Resolver(model, analyser)
    resolver.memory = replace(build_memory(model), classifier=OwnScore())  # type: ignore[arg-type]
    scores = []
    for corpus in corpora:
        if corpus.dev and not corpus.settings.partial:
            key, scheme = _some(corpus.dev, _DEV_WORDS), corpus.settings.scheme
            resolver.analyser = speaking(analyser, corpus.settings.language)
            response = resolver.using(scheme=scheme).pipe(key)
            scores.append(f"{scheme} {score(key, response, by_characters=key[0].tokens is None).conll:.1f}")
    return f"; dev CoNLL {', '.join(scores)}" if scores else ""
