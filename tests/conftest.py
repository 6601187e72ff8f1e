import os
from pathlib import Path

import pytest
from support import ROOT, need


@pytest.fixture(scope="session")
def corpora():
    folder = Path(os.environ.get("CISTELL_CORPORA", ROOT.parent / "shared" / "corpora"))
    need(folder.is_dir(), "needs the public corpora: set CISTELL_CORPORA (see docs/training.md)")
    return folder


@pytest.fixture(scope="session")
def shared(corpora):
    """The folder that holds the corpora, and beside them the scorers' cases and format samples."""
    need((corpora.parent / "scorer-cases").is_dir(), "needs scorer-cases/ and formats/ beside the corpora")
    return corpora.parent
