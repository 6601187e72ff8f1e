"""Making the tables that the languages ship, so that users need none of NLTK's data."""

import shutil
import tempfile
import warnings
from pathlib import Path

import numpy as np

from cistell.errors import CistellError
from cistell.files import atomically
from cistell.languages.build import english, multilingual
from cistell.languages.build.table import table
from cistell.languages.lists import read_lists

_CORPORA = ("wordnet", "names", "omw-1.4")


def build(nltk_data: Path, features: Path) -> None:
    """Write a table into each language's folder that holds a `senses.txt`."""
    import nltk
    from nltk.corpus.reader import WordNetCorpusReader

    class Princeton(WordNetCorpusReader):
        def map_wn(self, version: str = "wordnet") -> None:
            """The other wordnets are read by offset, so no second copy is needed to map them from."""

    corpora = nltk_data / "corpora"
    for name in _CORPORA:
        if not (corpora / name).is_dir():
            raise CistellError(
                f"{corpora / name} is not a folder. Run `python -m nltk.downloader -d {nltk_data} {name}` "
                "and unpack the zip file that it leaves there."
            )
    marks = read_lists(features / "en" / "senses.txt")
    first_names = english.build_names(corpora / "names", features / "en")
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        # NLTK refuses data that is hard-linked or that others can write to.
        root = shutil.copytree(corpora / "wordnet", Path(scratch, "wordnet"), copy_function=shutil.copyfile)
        root.chmod(0o700)
        nltk.data.path.append(scratch)
        reader = Princeton(str(root), None)
        for file in sorted(features.glob("*/senses.txt")):
            lists = read_lists(file)
            if "source" in lists:
                lexicon = multilingual.lexicon(reader, corpora / "omw-1.4" / lists["source"][0], lists)
            else:
                lexicon = english.lexicon(reader, root, lists, first_names)
            with atomically(file.with_name("wordnet.npz")) as draft:
                np.savez_compressed(draft, **table(lexicon, marks))
        nltk.data.path.remove(scratch)
    shutil.copyfile(corpora / "wordnet" / "LICENSE", features / "en" / "wordnet.LICENSE")
