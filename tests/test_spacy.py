"""The spaCy component."""

import multiprocessing
import pickle
import random
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import EntryPoint

import pytest
import spacy
from building import small_resolver
from spacy import displacy
from spacy.tokens import Doc, DocBin
from support import ROOT

import cistell
from cistell import CistellError, Document, Entity, Mention, Result
from cistell.spacy_component import make_component
from cistell.spacy_component.chains import annotate

TEXT = "Tomas Herrera painted his fence.\r\n\r\nThe old brown dog  barked until it slept."
CHAINS = [[(0, 13), (22, 25)], [(22, 31)], [(36, 53), (68, 70)]]


def blank(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("cistell", config=config)
    return nlp


@pytest.fixture(scope="module")
def nlp():
    return blank()


@pytest.fixture
def doc(nlp):
    """With hand-built chains."""
    doc = nlp.make_doc(TEXT)
    mentions = [tuple(Mention(((a, b),), TEXT[a:b]) for a, b in chain) for chain in CHAINS]
    entities = [Entity(n, each, each[0].text, "person") for n, each in enumerate(mentions)]
    annotate(doc, Result.of(Document(TEXT, entities=entities)))
    return doc


def chains(doc):
    """By the tokens themselves, since a stale span still has its old `start_char`."""
    groups = (doc.spans[f"coref_clusters_{n + 1}"] for n in range(len(doc.spans)))
    return [[(span[0].idx, span[-1].idx + len(span[-1])) for span in group] for group in groups]


def spans(result):
    return [[(m.start, m.end) for m in entity.mentions] for entity in result.entities]


def run(code):
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    return done.stdout + done.stderr


def test_the_entry_point_is_the_factory_and_imports_no_model_code():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["entry-points"]
    assert EntryPoint("cistell", declared["spacy_factories"]["cistell"], "").load() is make_component
    loaded = run("import sys, cistell.spacy_component; print(*sys.modules)").split()
    assert "cistell.spacy_component" in loaded
    assert not {"cistell.resolver", "cistell.spacy_component.chains", "onnxruntime", "numba"} & {*loaded}


def test_the_chains_are_the_resolvers(nlp):
    doc, result = nlp(TEXT), cistell.load()(TEXT)
    assert chains(doc) == spans(result) and [(0, 13), (22, 25)] in chains(doc)
    assert doc._.cistell.to_dict() == result.to_dict()
    assert doc.spans["coref_clusters_1"].attrs["name"] == "Tomas Herrera"


def test_tiny_texts(nlp):
    for doc in nlp.pipe(["", " ", "\n\n", "Oh", "…"]):
        assert not doc.spans and not doc._.cistell.entities and doc[:]._.cistell_entity is None


def test_settings_and_hints(nlp):
    assert len(blank(strategy="one-entity")(TEXT).spans) == 1
    assert {len(group) for group in blank(strategy="singletons", singletons=True)(TEXT).spans.values()} == {1}
    doc = nlp(TEXT, component_cfg={"cistell": {"same": [[(0, 13), (68, 70)]]}})
    assert doc[-3]._.cistell_entity.name == "Tomas Herrera"
    for config, message in [({"strategy": "bset"}, "'best'"), ({"model": "enn"}, "'en'")]:
        with pytest.raises(CistellError, match=message):
            blank(**config)(TEXT)


@pytest.mark.parametrize("size", [1, 3, 7, 200])
def test_any_tokenizer(nlp, size):
    words = [TEXT[at : at + size] for at in range(0, len(TEXT), size)]
    doc = nlp(Doc(nlp.vocab, words, [False] * len(words)))
    widened = [
        list(dict.fromkeys((a // size * size, min(-(-b // size) * size, len(TEXT))) for a, b in chain))
        for chain in spans(cistell.load()(TEXT))
    ]
    assert chains(doc) == widened != []
    assert doc[0]._.cistell_entity is not None


def test_a_token_or_span_leads_to_its_entity(doc):
    assert doc[3]._.cistell_entity.name == "Tomas Herrera"
    assert doc[4]._.cistell_entity.name == doc[3:5]._.cistell_entity.name == "his fence"
    assert doc[2]._.cistell_entity is doc[1:4]._.cistell_entity is doc[2]._.cistell_chain is None
    assert [span.text for span in doc[-3]._.cistell_chain] == ["The old brown dog", "it"]
    del doc.spans["coref_clusters_1"]
    assert doc[3]._.cistell_entity.name == "his fence" and doc[-3]._.cistell_chain[1].text == "it"


def test_a_second_run_removes_stale_groups_and_no_others(doc):
    doc.spans["mine"] = [doc[:2]]
    assert doc[0]._.cistell_entity
    blank(strategy="singletons")(doc)
    assert list(doc.spans) == ["mine"] and doc[0]._.cistell_entity is None


def through_docbin(doc, **options):
    data = DocBin(docs=[doc], **options).to_bytes()
    return next(DocBin(**options).from_bytes(data).get_docs(spacy.blank("en").vocab))


COPIES = {
    "pickle": lambda doc: pickle.loads(pickle.dumps(doc)),
    "bytes": lambda doc: Doc(spacy.blank("en").vocab).from_bytes(doc.to_bytes()),
    "docbin": through_docbin,
    "docbin with user data": lambda doc: through_docbin(doc, store_user_data=True),
    "copy": Doc.copy,
}


@pytest.mark.parametrize("way", COPIES)
def test_chains_survive_saving_before_and_after_a_merge(doc, way):
    record = doc._.cistell.to_dict()
    for words in (slice(8, 11), slice(0, 2)):
        doc = COPIES[way](doc)
        with doc.retokenize() as retokenizer:
            retokenizer.merge(doc[words])
    doc = COPIES[way](doc)
    assert chains(doc) == CHAINS and doc._.cistell.to_dict() == record
    assert doc[-3]._.cistell_chain[0].label_ == "PERSON"
    assert "PERSON" in displacy.render(doc, style="span", options={"spans_key": "coref_clusters_1"})


@pytest.mark.parametrize("seed", range(20))
def test_after_any_retokenizing_a_mention_is_the_tokens_that_hold_its_characters(doc, seed):
    rng = random.Random(seed)
    at = rng.randrange(len(doc) - 3)
    merged = doc[at : at + rng.choice([2, 3])]
    token = rng.choice([t for t in doc if len(t) > 1 and t not in merged])
    with doc.retokenize() as retokenizer:
        retokenizer.merge(merged)
        retokenizer.split(token, [token.text[:1], token.text[1:]], heads=[(token, 1), (token, 1)])
    shown = repr(doc.spans)
    held = [[[t for t in doc if t.idx < b and a < t.idx + len(t)] for a, b in chain] for chain in CHAINS]
    assert chains(doc) == [[(ts[0].idx, ts[-1].idx + len(ts[-1])) for ts in chain] for chain in held]
    assert shown == repr(doc.spans)


@pytest.mark.parametrize("start", sorted({multiprocessing.get_all_start_methods()[0], "spawn"}))
def test_two_processes(nlp, start, monkeypatch):
    monkeypatch.setattr(spacy.language, "mp", multiprocessing.get_context(start))
    texts = [TEXT, "", "Nora Whitlock sold her boat.", "Rain came."] * 2
    expected = [(chains(doc), doc._.cistell.to_dict()) for doc in map(nlp, texts)]
    docs = nlp.pipe(texts, n_process=2, batch_size=2)
    assert [(chains(doc), doc._.cistell.to_dict()) for doc in docs] == expected


def test_a_saved_pipeline_holds_its_model_and_settings(tmp_path):
    cistell.load().save(tmp_path / "mine")
    (tmp_path / "one.toml").write_text('[growth]\nstrategy = "one-entity"\n')
    settings = {"model": str(tmp_path / "mine"), "config": str(tmp_path / "one.toml")}
    nlp = blank(**settings)
    expected, data = chains(nlp(TEXT)), nlp.to_bytes()
    for _ in range(2):
        nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(tmp_path / "mine")
    (tmp_path / "one.toml").unlink()
    moved = (tmp_path / "saved").rename(tmp_path / "moved")
    assert len(expected) == 1
    for loaded in (spacy.load(moved), blank(**settings).from_bytes(data), pickle.loads(pickle.dumps(nlp))):
        assert chains(loaded(TEXT)) == expected


def test_the_syntax_analyser_takes_the_parse_that_is_there(tmp_path):
    small_resolver().save(tmp_path / "mine")
    manifest = tmp_path / "mine" / "model.json"
    manifest.write_text(manifest.read_text().replace("en_core_web_sm", "not_installed"))
    config = {"model": str(tmp_path / "mine"), "strategy": "head-match-pronoun"}
    full = spacy.load("en_core_web_sm")
    full.add_pipe("cistell", config=config)
    assert [(0, 13), (22, 25)] in chains(full(TEXT))
    full.add_pipe("merge_entities", before="cistell")
    assert [(0, 13), (22, 25)] in chains(full(TEXT))
    rng = random.Random(4)
    for _ in range(20):
        text = "".join(rng.choice([" ", "  ", "\n", "\n\n\t", "\u200b "]) + word for word in TEXT.split())
        doc = full(text)
        assert all(span.text == span.text.strip() for group in doc.spans.values() for span in group)
    assert not full(" ").spans and not full("").spans
    with pytest.raises(CistellError, match="not_installed"):
        blank(**config)(TEXT)


def test_a_missing_encoder_gives_the_usual_error(tmp_path, monkeypatch):
    monkeypatch.setenv("CISTELL_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("CISTELL_ENCODERS", str(tmp_path / "empty"))
    with pytest.raises(CistellError, match="cistell download"):
        blank()(TEXT)
