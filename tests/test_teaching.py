import io
import json
import os
import random
import re
import subprocess
import sys
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from building import TRAIN, small_config, small_resolver
from support import ROOT

import cistell
from cistell import CistellError, CistellWarning, Document, Entity, Mention, cli
from cistell.memory import examples
from cistell.model import Model
from cistell.pairs import Pairs

# The two mentions in brackets are one entity. Most are beyond what the words alone tell.
CORRECTIONS = [
    "[Norvik] signed the lease with Halden. [The tenant] pays on Fridays.",
    "Anna wrote to [Maria] twice. [She] is the treasurer.",
    "[Quillon] sailed at dawn, and the crew cheered [the old lady].",
    "Peter thanked [Jonas] because [he] had mended the roof.",
    "We migrated [Zephyr] on Monday. [The cluster] is stable now.",
    "The council met [Brandt] in Ulm. [The witness] said nothing.",
    "[The compound] was heated with care. Later [sample four] turned blue.",
    "[Tolland] beat Marwick, and the fans carried [the champion] home.",
    "Clara showed [Judith] the garden, and then [she] left.",
    "[Orsino] bit the postman. Nobody could catch [the little terror].",
    "[Pellam] overtook Verro in March. [The upstart] now has ninety shops.",
    "Sara interviewed [Ingrid] at noon. [She] wore a green scarf.",
    "We moored [Calloway] in the bay, and scrubbed [the tub] all day.",
    "Tom rang [Victor] at six. [He] had a question about the rent.",
]
NAMES = {
    **{"Norvik": "Castellan", "Halden": "Brom", "Anna": "Susan", "Maria": "Helen", "Quillon": "Aurelia"},
    **{"Peter": "Mark", "Jonas": "David", "Zephyr": "Kestrel", "Brandt": "Okafor", "Ulm": "Leeds"},
    **{"Tolland": "Reyes", "Marwick": "Dunne", "Clara": "Emma", "Judith": "Laura", "Orsino": "Biscuit"},
    **{"Pellam": "Oster", "Verro": "Lunt", "Sara": "Nina", "Ingrid": "Paula", "Calloway": "Marigold"},
    **{"Tom": "Carl", "Victor": "Simon"},
}


def corrected(marked, id="doc", *, apart=False):
    text = re.sub(r"[\[\]]", "", marked)
    found = enumerate(re.finditer(r"\[(.*?)\]", marked))
    mentions = [Mention(((m.start() - 2 * n, m.end() - 2 * n - 2),), m[1]) for n, m in found]
    chains = [[mention] for mention in mentions] if apart else [mentions]
    return Document(text, id, entities=[Entity(n, tuple(chain)) for n, chain in enumerate(chains)])


def renamed(marked):
    return re.sub(r"\w+", lambda word: NAMES.get(word[0], word[0]), marked)


def holds(resolver, marked):
    """Whether the two are linked; None if the model does not find both."""
    document = corrected(marked)
    baskets = next(resolver.analyse([Document(document.text)]))
    wanted = {mention.parts for mention in document.mentions}
    if not wanted <= {baskets.mention(row).parts for row in range(len(baskets))}:
        return None
    return any(wanted <= {m.parts for m in entity.mentions} for entity in resolver(document.text).entities)


def saved_bytes(folder):
    """Every byte of a model, unpacked, less the zeros of wide characters."""
    found = []
    for path in folder.iterdir():
        found.append(path.read_bytes())
        if path.suffix == ".npz":
            with zipfile.ZipFile(io.BytesIO(found[-1])) as archive:
                found += map(archive.read, archive.namelist())
    return b"".join(found).replace(b"\0", b"").lower()


@pytest.fixture(scope="module", params=["en", "classic"])
def base(request):
    if request.param == "classic":
        small_config()
    return cistell.load(request.param)


@pytest.fixture(scope="module")
def taught(base):
    return cistell.teach(base, map(corrected, CORRECTIONS))


@pytest.mark.parametrize("wording", [str, renamed])
def test_short_corrections_are_learnt_whatever_the_names(base, taught, wording):
    missed = [marked for marked in CORRECTIONS if holds(base, marked) is False]
    now = [outcome for marked in missed if (outcome := holds(taught, wording(marked))) is not None]
    assert len(now) >= 4 and np.mean(now) >= 0.8
    assert not base.model.examples


def test_other_texts_keep_their_entities(base, taught):
    for path in (ROOT / "examples" / "texts").iterdir():
        before, after = (resolver(path.read_text(encoding="utf-8")).entities for resolver in (base, taught))
        assert [[m.parts for m in e.mentions] for e in after] == [
            [m.parts for m in e.mentions] for e in before
        ]


def test_teaching_again_keeps_the_old_lessons_and_the_latest_wins(base, taught, tmp_path):
    learnt = [marked for marked in CORRECTIONS if holds(base, marked) is False]
    taught.save(tmp_path)
    again = cistell.teach(tmp_path, [corrected(learnt[0], apart=True)])
    again.save(tmp_path)
    again = cistell.load(tmp_path)
    assert [holds(again, marked) for marked in learnt] == [False] + [True] * (len(learnt) - 1)
    assert again.model.examples["documents"].max() > taught.model.examples["documents"].max()


@pytest.mark.parametrize("strategy", ["strong", "super-strong", "best", "weak", "pooled"])
def test_every_strategy_learns(base, strategy):
    marked = "[Norvik] signed with Halden. [The tenant] pays on Fridays, and [the firm] is never late."
    pupil = base.using(strategy=strategy)
    assert holds(cistell.teach(pupil, [corrected(marked)]), marked)


def test_an_antecedent_beyond_the_window_is_learnt(base):
    marked = f"[Norvik] signed. {'The rain fell on the roof. ' * 130}Then [the tenant] paid."
    document = corrected(marked)
    filler = [
        tuple(Mention((m.span(),), m[0]) for m in re.finditer(words, document.text))
        for words in ("The rain", "the roof")
    ]
    entities = [*document.entities, *(Entity(n, mentions) for n, mentions in enumerate(filler, 1))]
    assert holds(base, marked) is False
    assert holds(cistell.teach(base, [replace(document, entities=entities)]), marked)


def test_the_examples_votes_do_not_depend_on_the_batch(taught, monkeypatch):
    baskets = next(taught.analyse([Document(" ".join(corrected(marked).text for marked in CORRECTIONS))]))
    m1, m2 = np.triu_indices(len(baskets), 1)
    store = taught.memory.examples
    whole = store.near(Pairs(baskets, m1, m2))
    assert len(whole.pair)
    monkeypatch.setattr(examples, "_CELLS", 50)
    assert all(map(np.array_equal, whole, store.near(Pairs(baskets, m1, m2))))
    for at in [*random.Random(0).sample(range(len(m1)), 20), *whole.pair[:20]]:
        alone = store.near(Pairs(baskets, m1[[at]], m2[[at]]))
        assert alone.weight.tolist() == whole.weight[whole.pair == at].tolist()


def test_a_saved_model_holds_no_text_unless_asked(base, tmp_path):
    marked = "[Xylobrandt] paid [Quenneville] in zorkmids."
    secret = replace(
        corrected(marked, "merger-plans"), source="confidential.json", meta={"title": "takeover"}
    )
    words = [b"xylobrandt", b"quenneville", b"zorkmids", b"merger-plans", b"confidential", b"takeover"]

    def leaked(resolver):
        resolver.save(tmp_path)
        assert resolver.model.examples and not (tmp_path / "README.md").exists()
        return [word for word in words if word in saved_bytes(tmp_path)]

    private = cistell.teach(base, [secret])
    assert leaked(private) == []
    assert leaked(cistell.teach(base, [secret], keep_text=True)) == words[:4]
    assert leaked(cistell.teach(tmp_path, [corrected(CORRECTIONS[4])])) == []
    assert leaked(cistell.teach(private, [corrected(CORRECTIONS[4])], keep_text=True)) == []


@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_bytes(b"PK")])
def test_lost_examples_are_noticed(taught, tmp_path, damage):
    taught.save(tmp_path)
    damage(tmp_path / "examples.npz")
    with pytest.raises(CistellError, match=r"damaged.*examples\.npz"):
        cistell.load(tmp_path)


def test_corrections_that_contradict_each_other_are_reported(base):
    both = [corrected("[Dora] fed [her] goat.", apart=apart) for apart in (False, True)]
    with pytest.warns(CistellWarning, match="not learnt"):
        cistell.teach(base, both)


def test_what_cannot_be_taught_is_refused():
    base = small_resolver()
    with pytest.raises(CistellError, match="no documents"):
        cistell.teach(base, [])
    with pytest.raises(CistellError, match="no coreference annotation"):
        cistell.teach(base, [Document("Nothing is marked.")])
    with pytest.raises(CistellError, match="up to 250,000"):
        cistell.teach(base, [corrected("[a] [b] " + "word " * 250_000)])
    with pytest.raises(CistellError, match="baseline"):
        cistell.teach(cistell.Resolver(Model(base.config, base.model.schemes)), [corrected(CORRECTIONS[0])])


def test_the_command_needs_no_torch_and_sets_the_scheme(tmp_path):
    cistell.write(map(corrected, CORRECTIONS), tmp_path / "corrected.jsonl", "json")
    program = "import sys; from cistell.cli import main; sys.exit(main() or 'torch' in sys.modules)"
    words = [
        "train",
        tmp_path / "corrected.jsonl",
        "--base",
        "en",
        "--scheme",
        "gum",
        "-o",
        tmp_path / "mine",
    ]
    run = subprocess.run([sys.executable, "-c", program, *words], capture_output=True, text=True, cwd=ROOT)
    assert run.returncode == 0, run.stderr
    assert json.loads((tmp_path / "mine" / "model.json").read_text())["config"]["scheme"] == "gum"
    mine = cistell.load(tmp_path / "mine")
    outcomes = [holds(mine, marked) for marked in CORRECTIONS]
    assert False not in outcomes and True in outcomes


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--base", "en"], "Name the corrected documents"),
        ([TRAIN, "--keep-text"], "Add --base"),
        ([TRAIN, "--base", "en", "--seed", "1"], "Leave out --seed"),
        ([TRAIN, "--base", "enn"], "enn"),
    ],
)
def test_wrong_usage_saves_nothing(words, message, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(os, "environ", dict(os.environ))
    assert cli.main(["train", *map(str, words), "-o", str(tmp_path / "mine")]) == 1
    assert message in capsys.readouterr().err
    assert not any(tmp_path.iterdir())


@pytest.mark.slow
def test_ten_documents_are_learnt_and_dev_loses_little(corpora):
    from teaching import figures

    found = dict(figures(cistell.load("en"), corpora / "en_ontogum"))
    put_right = [value for name, value in found.items() if "missed links" in name]
    assert len(put_right) == 4 and min(put_right) >= 80
    assert min(value for name, value in found.items() if "change on dev" in name) >= -0.5
