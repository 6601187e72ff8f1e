"""The examples in the README and the guides run as written, and their links lead somewhere."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT, need

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# Blocks that install, or need a corpus or a cluster, are marked in the page.
BLOCK = re.compile(r"^(<!-- not run -->\n+)?```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
RUNNER = """
import json, subprocess, sys
if __name__ == "__main__":
    for language, code in json.loads(sys.argv.pop()):
        if language == "python":
            exec(code)
        else:
            subprocess.run(["bash", "-eo", "pipefail", "-c", code], check=True)
"""


def blocks(page):
    found = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [
        (language, code) for marked, language, code in found if not marked and language in ("python", "sh")
    ]


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_examples_run(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "guide.py").write_text(RUNNER)
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    command = [sys.executable, "guide.py", json.dumps(blocks(page))]
    run = subprocess.run(
        command, cwd=tmp_path, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    lacks_parser = run.returncode and "spacy download en_core_web_sm" in run.stderr
    need(not lacks_parser, "needs a pipeline: python -m spacy download en_core_web_sm")
    assert run.returncode == 0, run.stderr


@pytest.mark.parametrize(
    "page", [*PAGES, *sorted(ROOT.glob("models/*/README.md"))], ids=lambda page: str(page.relative_to(ROOT))
)
def test_links_lead_somewhere(page):
    text = BLOCK.sub("", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", re.sub(r"`[^`\n]*`", "", text))
    assert [target for target in targets if not (page.parent / target).exists()] == []
