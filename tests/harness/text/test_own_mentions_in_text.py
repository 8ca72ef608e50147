"""Training and resolving with a system that finds its own mentions."""

import json
import sys

import pytest

import harness
from harness.storage.folders import shipped
from harness.systems.registry import SYSTEMS
from harness.text import resolver
from harness.text.model import NO_DETECTOR, read_model
from tests.support.evaluation import put, sample, saved, systems
from tests.support.own_mentions import fake_encoder  # noqa: F401
from tests.support.spacy_model import with_spacy  # noqa: F401

pytestmark = pytest.mark.usefixtures("with_spacy", "fake_encoder")

STORY = "Anna met Tom, and later Anna left."


@pytest.fixture
def model(cli, tmp_path, monkeypatch):
    """A model of the stand-in, in the place of the one that comes with the package."""
    path = tmp_path / SYSTEMS["encoder"].shipped_model
    train = saved(sample("dev", 1), tmp_path / "train.conllu")
    result = cli("train", "--train", train, *systems("encoder"), "--set", "encoder.cache=true", "--out", path)
    assert result.exit_code == 0 and "detector" not in result.stderr
    monkeypatch.setattr(resolver, "SHIPPED", tmp_path / "gum.json.gz")
    yield path
    resolver._shipped_resolver.cache_clear()


def learned(path):
    return json.loads(bytes(read_model(path).systems["encoder"].state))


def test_it_trains_on_the_gold_entities_without_a_detector(model):
    assert read_model(model).detector == NO_DETECTOR
    assert learned(model) == {"shown": 0, "gold": len(sample("dev", 1)[0].mentions)}


def test_it_shares_a_model_with_a_system_that_needs_the_detector(cli, tmp_path):
    path, options = tmp_path / "both.json.gz", systems("encoder", "link-first")
    assert cli("train", "--train", shipped("sample") / "dev.conllu", *options, "--out", path).exit_code == 0
    assert learned(path) == {"shown": 0, "gold": sum(len(one.mentions) for one in sample("dev"))}
    assert harness.resolve(STORY, model=path).chains == [["Anna", "Anna"]]
    assert ["her car"] in harness.resolve(
        "Anna sold her car.", system="link-first", model=path, singletons=True
    ).chains


def test_its_shipped_model_gives_its_own_types_and_singletons_and_never_caches(cli, model):
    assert (
        cli("resolve", *systems("encoder"), input=STORY).stdout
        == "[Anna]_1 met Tom, and later [Anna]_1 left.\n"
    )
    document = harness.resolve(STORY, system="encoder", singletons=True)
    assert document.chains == [["Anna", "Anna"], ["Tom"]]
    assert {mention.type for mention in document.mentions} == {"published"}  # and not "cached"
    assert harness.resolve("", system="encoder").entities == ()


def test_a_setting_points_it_at_other_weights(cli, model):
    result = cli("resolve", *systems("encoder"), "--set", "encoder.model=folder", "--json", input=STORY)
    assert [chain["type"] for chain in json.loads(result.stdout)["chains"]] == ["folder"]
    document = harness.resolve(STORY, system="encoder", settings={"encoder": {"model": "folder"}})
    assert document.entities[0][0].type == "folder"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--set", "encoder.model=offline"], "the encoder cannot be downloaded"),
        (["--set", "encoder.modle=folder"], "encoder has no setting 'modle'"),
        (["--set", "ranker.window=2"], "there is a setting for 'ranker'"),
        (systems("hobbs"), "no mention detector"),
    ],
)
def test_what_the_user_can_mend_is_not_blamed_on_the_model(cli, model, options, cause):
    result = cli("resolve", "--model", model, *options, input=STORY)
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.count(cause) == 1 and "not a usable model" not in result.stderr


def test_a_missing_library_is_reported_before_any_parsing(cli, model, tmp_path, monkeypatch):
    code = """
        from harness.systems.base import MissingLibrary
        raise MissingLibrary("PyTorch is not installed", "install it")
    """
    put(tmp_path / "stand-in/capitals.py", code)
    monkeypatch.delitem(sys.modules, "capitals")
    monkeypatch.setattr("harness.text.resolver.parse_text", None)
    monkeypatch.setattr("harness.evaluation.training.parsed", None)
    for command in ["resolve"], ["evaluate"], ["train", "--corpus", "sample", "--out", model]:
        result = cli(*command, *systems("encoder"), input=STORY)
        assert result.exit_code == 2 and result.stderr.startswith("Error: PyTorch is not installed")


def test_long_work_is_told_of_on_standard_error_and_quick_work_is_not(cli, model, monkeypatch):
    quick = cli("resolve", "--model", model, input=STORY)
    monkeypatch.setattr("harness.execution.progress.STATUS_SECONDS", 0)
    monkeypatch.setattr("harness.execution.progress.LOG_SECONDS", 0)
    long = cli("resolve", "--model", model, input=STORY)
    assert quick.stderr == "" and "encoder: Encoding 3/9" in long.stderr and long.stdout == quick.stdout
    training = cli("train", "--train", model.with_name("train.conllu"), *systems("encoder"), "--out", model)
    assert "encoder: Training 1/2, Encoding 0/1" in training.stderr
