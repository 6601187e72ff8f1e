import re
from dataclasses import fields, is_dataclass, replace

import pytest
from support import ROOT

from cistell import CistellError, Config, load_config
from cistell.config import CorpusSettings, for_decoding, shipped_configs
from cistell.growth import STRATEGIES
from cistell.parts import check, spelt_out


@pytest.fixture
def toml(tmp_path):
    def write(text, name="mine"):
        path = tmp_path / f"{name}.toml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


@pytest.mark.parametrize("name", shipped_configs())
def test_shipped_configs_are_valid_and_survive_a_model(name):
    config = load_config(name)
    check(config)
    assert config.name == name and config.description
    assert Config().updated(config.to_dict()) == config


@pytest.mark.parametrize("name", STRATEGIES)
def test_each_strategy_has_a_config_that_changes_nothing_else(name):
    config, classic = load_config(name), load_config("classic")
    growth = replace(classic.growth, strategy=name)
    assert config == replace(classic, name=name, description=config.description, growth=growth)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[growth]\nstratgy = 'best'", "Did you mean 'growth.strategy'"),
        ("[grwth]\nstrategy = 'best'", "Did you mean 'growth'"),
        ("extend = 'classic'", "Did you mean 'extends'"),
        ("extends = 'clasic'", "Did you mean 'classic'"),
        ("strategy = 'best'", r"under \[growth\]"),
        ("[growth]\nseed = 1", "at the top of the file"),
        ("[growth]\nextends = 'classic'", "at the top of the file"),
        ("[growth]\nstrategy = 'bset'", "Did you mean 'best'"),
        ("[growth]\nstrategy = 'Strong'", "Did you mean 'strong'"),
        ("[growth]\nvetoes = ['gendre']", "Did you mean 'gender'"),
        ("[memory]\nsampling = 'balance'", "Did you mean 'balanced'"),
        ("[memory]\nfeatures = ['head_mach']", "Did you mean 'head_match'"),
        ("[memory]\nmetric = 'learned'", "trained with the reader"),
        ("scheme = 'ontonots'", "Did you mean 'ontonotes'"),
        ("[[corpora]]\ntrian = 'a'", "Did you mean 'corpora.train'"),
        ("[memory]\nk = 0", "at least 1"),
        ("[memory]\nk = true", "whole number"),
        ("[memory]\nk = '5'", "whole number"),
        ("[growth]\nthreshold = nan", "between 0 and 1"),
        ("[growth]\nvetoes = 'gender'", "square brackets"),
        ("growth = 'best'", "a section"),
        ("[growth]\nstrategy = best", "line 2"),
        ("extends = 'mine'", "extends itself"),
        ("seed = 1".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_fault_is_named_with_its_file(toml, text, message):
    with pytest.raises(CistellError, match=message) as error:
        check(load_config(toml(text)))
    assert "mine" in str(error.value)


def test_a_file_saved_on_windows_reads_the_same(toml):
    text = "extends = 'classic'\n\n[memory]\nk = 3\n"
    assert load_config(toml(text)) == load_config(toml(text.replace("\n", "\r\n").encode("utf-8-sig")))


def test_extends_looks_beside_the_file_and_merges_by_key(toml):
    toml("extends = 'weak'\n[memory]\nk = 3\nnegatives = 2", "base")
    config = load_config(toml("extends = 'base'\n[memory]\nk = 9"))
    assert (config.name, config.memory.k, config.memory.negatives) == ("mine", 9, 2)
    assert config.growth.strategy == "weak"


def test_a_file_may_extend_the_shipped_config_of_its_own_name(toml):
    config = load_config(toml("extends = 'weak'\nseed = 4", "weak"))
    assert (config.seed, config.growth.strategy) == (4, "weak")


def test_a_cycle_is_refused(toml):
    toml("extends = 'mine'", "base")
    with pytest.raises(CistellError, match="extends itself"):
        load_config(toml("extends = 'base'"))


def test_decoding_changes_only_what_the_config_sets(toml):
    trained = spelt_out(load_config("en"))
    config = for_decoding(trained, toml("singletons = true\n[growth]\nthreshold = 0.7"), spelt_out)
    assert config == replace(
        trained, name="mine", singletons=True, growth=replace(trained.growth, threshold=0.7)
    )


def test_a_strategys_config_suits_any_model():
    trained = spelt_out(load_config("en"))
    config = for_decoding(trained, "best", spelt_out)
    assert (config.scheme, config.growth) == (trained.scheme, replace(trained.growth, strategy="best"))


def test_a_config_decodes_the_model_that_it_trained(toml):
    path = toml("extends = 'classic'\n[memory]\nfeatures = 'thesis'\nk = 2")
    trained = spelt_out(load_config(path))
    assert for_decoding(trained, path, spelt_out) == trained


def test_decoding_cannot_change_a_training_setting(toml):
    with pytest.raises(CistellError, match=r"memory\.k to 99, but the model was trained with 5"):
        for_decoding(spelt_out(Config()), toml("[memory]\nk = 99"), spelt_out)


def test_every_setting_has_a_line_in_the_docs():
    page = (ROOT / "docs" / "configuration.md").read_text(encoding="utf-8")
    sections = [Config, CorpusSettings, *(f.type for f in fields(Config) if is_dataclass(f.type))]
    names = {f.name for section in sections for f in fields(section) if not is_dataclass(f.type)}
    assert names - {"corpora"} <= set(re.findall(r"^\| `(\w+)` \|", page, re.M))
