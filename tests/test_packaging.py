"""The direction of imports, and the wheel."""

import ast
import json
import os
import re
import subprocess
import sys
import zipfile

import pytest
from building import DEV, small_resolver
from support import ROOT

import cistell

PACKAGE = ROOT / "cistell"
PLUMBING = {"errors", "files", "graphs", "progress", "registry", "resources"}


def imports(part):
    """The full names that a module, or all the modules of a folder, import."""
    found = set()
    for path in [*PACKAGE.glob(f"{part}.py"), *(PACKAGE / part).rglob("*.py")]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                found |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                found |= {f"{node.module}.{alias.name}" for alias in node.names}
    return found


def ours(part):
    return {name.split(".")[1] for name in imports(part) if name.startswith("cistell.")} - {part}


def parts():
    return {path.stem for path in PACKAGE.iterdir() if not path.name.startswith(("_", "."))}


def test_the_data_model_imports_nothing_of_ours():
    assert imports("document") and not ours("document")


@pytest.mark.parametrize("part", ["formats", "scoring"])
def test_formats_and_scoring_import_only_the_data_model(part):
    assert ours(part) - PLUMBING == {"document"}


def test_imports_point_one_way():
    remaining = {part: ours(part) for part in parts()}
    assert not any("cli" in imported for imported in remaining.values())
    while free := [part for part, imported in remaining.items() if not imported & remaining.keys()]:
        remaining = {part: imported for part, imported in remaining.items() if part not in free}
    assert not remaining


def test_only_training_imports_torch_and_nothing_imports_pickle():
    libraries = {part: {name.partition(".")[0] for name in imports(part)} for part in parts()}
    assert [part for part, names in libraries.items() if "torch" in names] == ["training"]
    assert not set().union(*libraries.values()) & {"pickle", "joblib", "udapi", "transformers"}


def test_every_public_name_exists():
    assert all(getattr(cistell, name).__name__ == name for name in cistell.__all__)


@pytest.mark.slow
def test_the_wheel_works_outside_the_checkout(tmp_path):
    def run(*words, **options):
        done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, check=False, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    run(sys.executable, "-m", "build", "--outdir", tmp_path, ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert all(re.match(r"cistell/|cistell_coref-.*\.dist-info/", name) for name in names)
    data = [
        p for kind in ("configs", "features", "models") for p in (ROOT / kind).rglob("*.*") if p.is_file()
    ]
    assert {f"cistell/data/{path.relative_to(ROOT).as_posix()}" for path in data} <= set(names)
    site = tmp_path / "site"
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--target", site, wheel)
    env, command = os.environ | {"PYTHONPATH": str(site)}, site / "bin" / "cistell"
    where = "from cistell.resources import shipped; print(shipped('configs'))"
    assert run(sys.executable, "-c", where, env=env).strip() == str(site / "cistell" / "data" / "configs")
    assert wheel.name.split("-")[1] in run(command, "--version", env=env)
    assert "super-strong" in run(command, "list", env=env)
    small_resolver().save(tmp_path / "mine")
    scores = json.loads(run(command, "evaluate", DEV, "-m", "mine", "--json", env=env))
    assert scores["conll"] == cistell.evaluate(small_resolver(), cistell.read(DEV)).conll
