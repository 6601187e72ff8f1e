"""An analyser under a resolver's decoding settings."""

from collections.abc import Iterable, Iterator
from itertools import tee
from typing import NamedTuple

from cistell.analysis import Analyser
from cistell.baskets import Baskets
from cistell.config import Config
from cistell.dialogue.staging import staged
from cistell.document import Document
from cistell.empty_nodes import without_empty_nodes
from cistell.languages.identifying import warn_if_foreign
from cistell.links import completed


class Configured(NamedTuple):
    analyser: Analyser
    config: Config

    def analyse(
        self, documents: Iterable[Document], *, scheme: str, gold_mentions: bool = False
    ) -> Iterator[Baskets]:
        if self.config.predict_zeros:
            documents = map(without_empty_nodes, documents)
        documents, inputs = tee(documents)
        for baskets in self.analyser.analyse(documents, scheme=scheme, gold_mentions=gold_mentions):
            raw = next(inputs).tokens is None
            if self.config.dialogue:
                baskets = staged(baskets, self.analyser, scheme, raw=raw, given_mentions=gold_mentions)
            warn_if_foreign(baskets.words.tokens.forms, baskets.words.language)
            yield completed(baskets, self.config)
