"""The pipeline component: resolving a `Doc`, and saving the model with the pipeline."""

import tempfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from threading import Lock
from typing import Any, Self

import srsly
from spacy.tokens import Doc

from cistell.errors import CistellError
from cistell.model import Model, read_model, write_model
from cistell.resolver import Resolver, decoding
from cistell.result import Result
from cistell.spacy_component.chains import annotate

_LOADING = Lock()


class Component:
    """Fills `doc.spans["coref_clusters_1"]`, `…_2` and so on."""

    def __init__(self, model: str, config: str | None = None, **settings: Any) -> None:
        self._source, self._config, self._settings = model, config, settings
        self._model: Model | None = None
        self._resolver: Resolver | None = None
        # `spacy.load` builds the component before it offers the saved copy, and by then the original may be
        # gone. So a fault is reported only when the model is needed.
        with suppress(CistellError):
            self._adopt(read_model(model), config)

    def _adopt(self, stored: Model, config: str | None = None) -> Model:
        self._model = replace(stored, config=decoding(stored, config, **self._settings))
        self._resolver = None
        return self._model

    def _stored(self) -> Model:
        # Not a property named `model`: spaCy looks for one on every component, and expects a Thinc model.
        return self._model or self._adopt(read_model(self._source), self._config)

    @property
    def resolver(self) -> Resolver:
        """Built on first use, which may download the encoder."""
        with _LOADING:
            if self._resolver is None:
                self._resolver = Resolver(self._stored())
            return self._resolver

    def __call__(self, doc: Doc, **known: Any) -> Doc:
        """The keywords are a resolver's: `mentions`, `speakers`, `same` and `different`."""
        self.set_annotations(doc, self.predict(doc, **known))
        return doc

    def predict(self, doc: Doc, **known: Any) -> Result:
        """The result for the text of a `Doc`, which is left as it is."""
        by_rules = self.resolver.config.analyser.name == "syntax"
        if by_rules and doc.has_annotation("DEP") and doc.has_annotation("POS"):
            from cistell.analysis.syntax.parsing import ParsedDocument

            return self.resolver(ParsedDocument.of(doc), **known)
        # The text, and not the tokens, so that the pipeline's tokenizer cannot sway the model.
        return self.resolver(doc.text, **known)

    def set_annotations(self, doc: Doc, result: Result) -> None:
        annotate(doc, result)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        write_model(self._stored(), Path(path))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self._adopt(read_model(Path(path).absolute()))
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        with tempfile.TemporaryDirectory() as scratch:
            self.to_disk(folder := Path(scratch, "model"))
            return srsly.msgpack_dumps({path.name: path.read_bytes() for path in sorted(folder.iterdir())})

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        with tempfile.TemporaryDirectory() as scratch:
            for name, content in srsly.msgpack_loads(data).items():
                Path(scratch, Path(name).name).write_bytes(content)
            return self.from_disk(scratch)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_resolver": None}
