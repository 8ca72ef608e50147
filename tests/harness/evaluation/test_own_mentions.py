"""A built-in system that finds its own mentions, and reads pretrained weights."""

import pytest

import harness
from harness.evaluation import model_cache
from harness.storage.home import home
from harness.systems.registry import SYSTEMS
from tests.support.evaluation import evaluated, put, refusal, sample, saved, systems
from tests.support.own_mentions import fake_encoder  # noqa: F401

pytestmark = pytest.mark.usefixtures("fake_encoder")


def run(*others, model="published", **options):
    return harness.evaluate(["encoder", *others], settings={"encoder": {"model": model}}, **options)


@pytest.fixture
def trained(monkeypatch):
    """The states that have gone to the cache. A stand-in trains too quickly for its seconds to tell."""
    states, save = [], model_cache.ModelCache.save
    monkeypatch.setattr(
        model_cache.ModelCache, "save", lambda *arguments: (states.append(arguments[2]), save(*arguments))
    )
    return states


@pytest.mark.parametrize("mentions", ["predicted", "none"])
def test_it_is_shown_no_mentions_and_learns_from_all_the_gold_ones(mentions):
    result = run(mentions=mentions).systems["encoder"]
    assert result.description == {"shown": 0, "gold": sum(len(one.mentions) for one in sample("train"))}
    assert result.tallies == {"shown": 0} and result.metrics["muc"]["recall"] > 0
    assert len(list((home() / "models").glob("*.gz"))) == 1  # so no detector was trained


def test_it_is_shown_the_gold_mentions_if_the_run_shows_them():
    result = run().systems["encoder"]
    assert result.description["shown"] > 0 and result.tallies["shown"] > 0


def test_other_systems_of_the_run_get_the_detectors_mentions(tmp_path):
    train = saved(sample("train", 4), tmp_path / "train.conllu")
    together = run("head-match", mentions="predicted", train=train).systems
    alone = harness.evaluate(["head-match"], mentions="predicted", train=train).systems["head-match"]
    assert together["encoder"].tallies == {"shown": 0}
    assert together["head-match"].counts == alone.counts and alone.metrics["muc"]["recall"] > 0


def test_one_training_serves_every_test_set_and_both_ways_to_hide_mentions(trained):
    run(mentions="predicted", split="dev")
    run(mentions="none", split="test")
    assert len(trained) == 1
    run(mentions="gold")
    assert len(trained) == 2


def test_new_weights_under_the_same_name_defeat_the_cache_and_the_saved_answers(trained, tmp_path, capsys):
    weights = str(put(tmp_path / "weights", "old"))
    run(model=weights)
    run(model=weights, resume=True, progress=True)
    assert len(trained) == 1 and "have saved answers" in capsys.readouterr().err
    put(weights, "new")
    run(model=weights, resume=True, progress=True)
    assert len(trained) == 2 and "no answers are saved" in capsys.readouterr().err


def test_a_new_torch_defeats_the_cache_of_only_the_system_that_needs_it(trained, monkeypatch):
    for torch in "1", "2":
        monkeypatch.setattr(model_cache, "version", lambda name, torch=torch: torch * (name == "torch"))
        run("link-first")
    assert len(trained) == 3


def test_it_never_runs_by_default(cli, monkeypatch):
    slow = {name: SYSTEMS[name]._replace(quick=False) for name in ("encoder", "singletons")}
    monkeypatch.setattr("harness.evaluation.plan.SYSTEMS", slow)
    assert list(evaluated(cli)["systems"]) == ["singletons"]


@pytest.mark.parametrize(
    ("model", "options"),
    [
        ("offline", []),
        ("offline later", []),
        ("offline later", ["--jobs", 2]),
        ("offline later", ["--concurrency", 3, "--retries", 2]),
    ],
)
def test_weights_that_cannot_be_had_give_one_message(cli, model, options):
    message = refusal(cli, *systems("encoder"), "--set", f"encoder.model={model}", *options)
    assert message.count("cannot be downloaded") == 1 and "Traceback" not in message


def test_an_unknown_name_is_refused_before_any_work_but_settings_are_listed_without_asking(cli, monkeypatch):
    message = refusal(cli, *systems("greedy", "encoder"), "--set", "encoder.model=unknown")
    assert message.startswith("Error: no encoder has this name")
    monkeypatch.setattr("capitals.Capitals.fingerprint", lambda self: pytest.fail("it may download"))
    assert "published" in cli("systems", "encoder").stdout
