"""The encoder's output for the training texts, computed once and kept on disk."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cistell.analysis.encoder.download import cache_key
from cistell.analysis.encoder.pretrained import Encoder, Window
from cistell.config import AnalyserSettings
from cistell.files import atomically


class RememberingEncoder(Encoder):
    def __init__(self, settings: AnalyserSettings, files: Mapping[str, str], folder: Path) -> None:
        super().__init__(settings, files)
        self._folder = folder / f"states-{cache_key(settings, files)}"

    def stored(self, window: Window) -> Path:
        """The file with the window's states, in half precision."""
        name = hashlib.sha256(window.ids.tobytes() + window.first.tobytes()).hexdigest()[:32]
        path = self._folder / name[:2] / name
        if not path.exists():
            with atomically(path) as draft:
                super().encode(window).astype(np.float16).tofile(draft)
        return path

    def encode(self, window: Window) -> NDArray[np.float32]:
        return load_states(self.stored(window), len(window.words)).astype(np.float32)


def load_states(path: Path, n_words: int) -> NDArray[np.float16]:
    return np.fromfile(path, dtype=np.float16).reshape(n_words, -1)
