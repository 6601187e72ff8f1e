import io
import json
import os
import re
import shlex
import subprocess
import sys
from dataclasses import replace

import pytest
from building import DEV, TRAIN, small_config, small_resolver
from support import ROOT

import cistell
from cistell import cli
from cistell.model import DEFAULT_MODEL, Model, read_model, write_model

TEXT = "Zoë Reis read “Été”. Later Zoë Reis closed her book."


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    small_resolver().save(folder)
    return folder


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """Runs a command in an empty folder, and gives its status, output and messages."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", dict(os.environ))

    def command(*words, stdin=""):
        stream = io.TextIOWrapper(io.BytesIO(stdin.encode())) if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", stream)
        try:
            status = cli.main([str(word) for word in words])
        except SystemExit as exit:
            status = exit.code
        return status, *capsys.readouterr()

    return command


@pytest.fixture
def config(tmp_path):
    path = tmp_path / "small.toml"
    path.write_text(f"extends = 'classic'\n[analyser]\npipeline = '{small_config().analyser.pipeline}'\n")
    return path


def process(*words, **options):
    return subprocess.run([sys.executable, *map(str, words)], cwd=ROOT, check=False, **options)


@pytest.mark.parametrize("name", cli.COMMANDS)
def test_help_shows_examples_that_parse(run, name):
    status, out, _ = run(name, "--help")
    examples = re.findall(rf"cistell ({name}.*)", out.partition("examples:")[2])
    assert status == 0 and examples
    assert all(cli._parse(shlex.split(example))[0] == name for example in examples)


@pytest.mark.parametrize("name", cli.COMMANDS)
def test_every_option_is_in_the_docs(run, name):
    options = set(re.findall(r"--[\w-]+", run(name, "--help")[1])) - {"--help"}
    pages = (page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))
    about = " ".join(page for page in pages if f"cistell {name}" in page)
    assert options <= set(re.findall(r"--[\w-]+", about))


def test_version_and_usage(run):
    assert re.fullmatch(r"cistell \d+\.\d+\S*\n", run("--version")[1])
    assert f"(default: {DEFAULT_MODEL})" in " ".join(run("resolve", "--help")[1].split())
    status, out, err = run()
    assert (status, out) == (2, "") and "resolve" in err


@pytest.mark.parametrize(
    ("words", "absent"),
    [(["resolve", "--help"], "numpy"), (["score", DEV, DEV], "scipy.special"), (["convert", DEV], "scipy")],
)
def test_light_commands_import_no_model_code(words, absent):
    done = process("-X", "importtime", "-m", "cistell", *words, capture_output=True, text=True)
    imported = set(re.findall(r"\| +([\w.]+)$", done.stderr, re.M))
    assert done.returncode == 0 and "cistell.cli.options" in imported
    assert not imported & {absent, "cistell.model", "cistell.baskets", "spacy", "sklearn", "numba", "torch"}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("reslove", "Did you mean 'resolve'"),
        ("resolve --to conlu", "Did you mean 'conllu'"),
        ("resolve --strategy waek", "Did you mean 'weak'"),
        ("resolve --mentions glod", "Did you mean 'gold'"),
        ("resolve --min-confidence 90", "between 0 and 1"),
        ("resolve -m absent absent.txt", "absent.txt"),
        ("resolve -m absent -o out.xyz", "Cannot tell a format"),
        ("resolve -m absent", "no folder absent"),
        ("evaluate a --match haed", "Did you mean 'head'"),
        ("evaluate a --to json", "needs a file"),
        ("train absent -o m -c clasic", "Did you mean 'classic'"),
        ("train absent -o m --scheme gun", "Did you mean 'gum'"),
        ("train absent -o m --seed -1", "seed must be between"),
        ("compare strnog --train a --test b", "Did you mean 'strong'"),
        ("list modles", "Did you mean 'models'"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(run, tmp_path, line, message):
    status, out, err = run(*line.split())
    assert status in (1, 2) and not out and message in err
    assert not list(tmp_path.iterdir())


def test_resolve_reads_standard_input(run, model):
    status, out, err = run("resolve", "-m", model, "--to", "json", stdin=TEXT)
    expected = cistell.formats.to_dict(replace(small_resolver()(TEXT), id="stdin"))
    assert (status, err) == (0, "") and expected["entities"]
    assert json.loads(out) == json.loads(json.dumps(expected))


def test_a_terminal_is_told_that_input_is_awaited(run):
    class Terminal(io.TextIOWrapper):
        def isatty(self):
            return True

    status, out, err = run("convert", stdin=Terminal(io.BytesIO(b"Rain.")))
    assert status == 0 and "Rain." in out and "waiting for standard input" in err


def test_resolve_then_score_equals_evaluate(run, model, tmp_path):
    options = ["-m", model, "--strategy", "weak", "--mentions", "gold", "--singletons"]
    assert run("resolve", *options, DEV, "-o", "resolved.conllu")[:2] == (0, "")
    scores = json.loads(run("score", DEV, "resolved.conllu", "--singletons", "--json")[1])
    assert scores["mentions"]["f1"] == 100 and 30 < scores["conll"] < 100
    assert json.loads(run("evaluate", DEV, *options, "--json", "-o", "evaluated.conllu")[1]) == scores
    assert (tmp_path / "evaluated.conllu").read_bytes() == (tmp_path / "resolved.conllu").read_bytes()


@pytest.mark.parametrize("command", ["resolve", "evaluate"])
def test_gold_mentions_need_annotation(run, model, tmp_path, command):
    cistell.write(
        [replace(document, entities=()) for document in cistell.read(DEV)], tmp_path / "bare.conllu"
    )
    status, out, err = run(command, "bare.conllu", "-m", model, "--mentions", "gold")
    assert (status, out) == (1, "") and "bare.conllu has no" in err


@pytest.mark.parametrize("command", ["resolve", "convert", "evaluate"])
@pytest.mark.parametrize(
    ("read", "written"), [("in/a.txt", "in/../in/a.txt"), ("in", "in/a.txt"), ("in/a.txt", "link.txt")]
)
def test_an_input_is_never_replaced(run, tmp_path, command, read, written):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.txt").write_text("Rain.")
    (tmp_path / "link.txt").symlink_to("in/a.txt")
    status, _, err = run(command, read, "-o", written)
    assert status == 1 and "would replace an input" in err
    assert (tmp_path / "in" / "a.txt").read_text() == "Rain."


def test_redirected_input_is_never_replaced(tmp_path):
    (path := tmp_path / "a.txt").write_text("Rain.")
    with path.open() as file:
        assert (
            process("-m", "cistell", "convert", "-o", path, stdin=file, capture_output=True).returncode == 1
        )
    assert path.read_text() == "Rain."


def test_convert_warns_in_one_plain_line(run):
    status, out, err = run("convert", DEV, "--to", "conll2012", TRAIN)
    assert status == 0 and out.count("#begin document") == 16
    assert re.fullmatch(r"cistell: warning: Writing conll2012 left out .*\n", err)


def test_output_is_utf8_in_any_locale(tmp_path):
    (path := tmp_path / "a.txt").write_text(TEXT, encoding="utf-8")
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert (
        TEXT.encode() in process("-m", "cistell", "convert", path, env=ascii_only, capture_output=True).stdout
    )


@pytest.mark.parametrize("words", [["convert", TRAIN], ["score", DEV, DEV]])
def test_a_closed_pipe_gives_no_traceback(words):
    reading, writing = os.pipe()
    os.close(reading)
    done = process("-m", "cistell", *words, stdout=writing, stderr=subprocess.PIPE, text=True)
    os.close(writing)
    assert done.returncode == 141 and len(done.stderr.splitlines()) == 1


@pytest.mark.parametrize("command", ["resolve", "train"])
def test_commands_use_one_thread(run, command):
    for name in [name for name in os.environ if name.endswith("_NUM_THREADS")]:
        del os.environ[name]
    run(command, "--help")
    assert (os.environ.get("OMP_NUM_THREADS"), os.environ["OPENBLAS_NUM_THREADS"]) == ("1", "1")


def test_train_saves_a_model_and_shows_dev_scores(run, config, tmp_path):
    status, out, err = run(
        "train", TRAIN, "-o", "mine", "-c", config, "--dev", DEV, "--seed", 7, "--scheme", "ontonotes"
    )
    trained = read_model(tmp_path / "mine")
    assert status == 0 and (trained.config.seed, trained.schemes) == (7, ("ontonotes",))
    assert "CoNLL" in out and "Storing" in err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["mine", "small.toml"]


def test_train_with_no_corpus_uses_the_configs(run, config, tmp_path):
    os.environ["CISTELL_CORPORA"] = str(DEV.parent)
    config.write_text(
        config.read_text() + "[[corpora]]\ntrain = 'dev.conllu'\ndev = 'dev.conllu'\nscheme = 'litbank'"
    )
    status, out, _ = run("train", "-o", "mine", "-c", config)
    assert status == 0 and out.startswith("dev.conllu (litbank): 4 documents")


def test_train_refuses_before_it_starts(run, tmp_path):
    (tmp_path / "bare.conllu").write_text("1\tRain\t_\t_\t_\t_\t0\troot\t_\t_\n\n")
    status, _, err = run("train", "bare.conllu", "-o", "mine")
    assert status == 1 and "bare.conllu has no coreference annotation" in err
    assert not (tmp_path / "mine").exists()
    assert "is not a Cistell model" in run("train", "absent", "-o", "bare.conllu")[2]


@pytest.mark.parametrize("foreign", [False, True])
def test_a_checkpoint_outlives_an_interruption_but_not_success(run, monkeypatch, tmp_path, foreign):
    def train(documents, config, *, dev, checkpoint):
        if not checkpoint.exists():
            (checkpoint / "states-0123456789abcdef").mkdir(parents=True)
            (checkpoint / ("notes.txt" if foreign else "training-0123456789abcdef.pt")).touch()
            raise KeyboardInterrupt
        return resolver

    resolver = small_resolver()
    monkeypatch.setattr("cistell.training.train", train)
    status, _, err = run("train", DEV, "-c", "en", "-o", "mine")
    assert status == 130 and "same command resumes" in err
    assert run("train", DEV, "-c", "en", "-o", "mine")[0] == 0
    assert (tmp_path / "mine.checkpoint").exists() == foreign


def test_compare_writes_json(run, config):
    status, out, _ = run(
        "compare", config, "--train", DEV, "--test", DEV, "--mentions", "gold", "--singletons", "--json"
    )
    assert status == 0 and json.loads(out)["small"]["mentions"]["f1"] == 100


def test_list(run):
    status, out, _ = run("list")
    assert status == 0
    assert re.findall(r"^(\S+):$", out, re.M) == [
        "models",
        "configs",
        "strategies",
        "schemes",
        "formats",
        "feature-sets",
    ]
    assert re.search(r"^  weak +Weak match", out, re.M) and re.search(r"^  thesis +47 features", out, re.M)


def test_download_names_the_pipeline_of_a_syntax_model(run, model):
    status, out, err = run("download", model)
    assert (status, out) == (0, "") and "python -m spacy download en_core_web_sm" in err


def test_download_copies_a_checked_encoder(run, tmp_path):
    from cistell.analysis.encoder.download import digests

    (source := tmp_path / "source").mkdir()
    for name in ("config.json", "tokenizer.json", "model.safetensors"):
        (source / name).write_text(name)
    os.environ["CISTELL_ENCODERS"] = str(source)
    config = cistell.Config().updated({"analyser": {"name": "encoder", "encoder": "some/tiny"}})
    write_model(Model(config, ("gum",), encoder_files=digests("some/tiny")), tmp_path / "mine")
    assert run("download", "mine", "--to", "copy")[:2] == (0, f"copy{os.sep}tiny\n")
    assert (tmp_path / "copy" / "tiny" / "tokenizer.json").read_text() == "tokenizer.json"
    (source / "model.safetensors").write_text("other weights")
    assert "SHA-256 differs" in run("download", "mine", "--to", "copy")[2]
