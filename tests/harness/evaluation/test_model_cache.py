import gzip
import os
import shutil
from dataclasses import replace

import pytest

import harness
from harness.evaluation import model_cache as cache
from harness.storage import source_files as sources
from harness.storage.home import home
from harness.text.model import SHIPPED, check_replaceable
from tests.support.evaluation import ROOT, put, sample, saved


@pytest.fixture
def run_greedy(tmp_path):
    def run(documents=None, settings=(), **options):
        train = saved(documents or sample("train", 2), tmp_path / "train.conllu")
        own = {"greedy": {"cost_ratio": 2, **dict(settings)}}
        return harness.evaluate(["greedy"], train=train, settings=own, save=False, **options).systems[
            "greedy"
        ]

    return run


def was_trained(result):
    return result.seconds["fit"] > 0


def test_a_warm_run_does_not_train_and_gives_the_same_result(run_greedy):
    cold, warm = run_greedy(), run_greedy()
    assert was_trained(cold) and not was_trained(warm)
    assert (cold.counts, cold.description) == (warm.counts, warm.description)


def test_data_settings_and_the_view_each_defeat_the_cache(run_greedy):
    run_greedy()
    first, second = sample("train", 2)
    retagged = replace(first.syntax, upos=("X", *first.syntax.upos[1:]))
    assert was_trained(run_greedy([replace(first, syntax=retagged), second]))
    assert was_trained(run_greedy([replace(first, entities=first.entities[1:]), second]))
    assert was_trained(run_greedy(settings={"window": 3}))
    assert was_trained(run_greedy(pronoun_types="gold"))
    assert not was_trained(run_greedy(singletons="keep"))


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:100],
        lambda data: b"",
        lambda data: gzip.compress(gzip.decompress(data).replace(b"1", b"2"))[:-8] + data[-8:],
    ],
)
def test_a_corrupt_entry_is_rebuilt(run_greedy, damage):
    cold = run_greedy()
    [entry] = (home() / "models").glob("*.gz")
    entry.write_bytes(damage(entry.read_bytes()))
    rebuilt = run_greedy()
    assert was_trained(rebuilt) and rebuilt.counts == cold.counts and not was_trained(run_greedy())


@pytest.mark.parametrize(
    ("edited", "defeats"),
    [("systems/pairwise/features.py", True), ("scorers/metrics/muc.py", True), ("dashboard/app.py", False)],
)
def test_an_edit_to_code_that_a_system_may_run_defeats_the_cache(
    run_greedy, tmp_path, monkeypatch, edited, defeats
):
    for package in "corefio", "scorers", "systems", "dashboard":
        shutil.copytree(ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(sources, "package_folder", lambda package: tmp_path / package.rpartition(".")[2])
    run_greedy()
    with (tmp_path / edited).open("a") as file:
        file.write("EDITED = True\n")
    assert was_trained(run_greedy()) == defeats
    # This process still runs the old code, so it must not store a model under the new code's key.
    assert len(list((home() / "models").glob("*.gz"))) == 1


def test_an_edit_to_a_users_system_is_never_hidden(tmp_path):
    code = """
        from pathlib import Path
        from harness import Resolution

        class Mine:
            def fit(self, documents): self.value = int(Path(__file__).with_name("value.txt").read_text())
            def state(self): return self.value
            def restore(self, state): self.value = state
            def resolve(self, view): return Resolution(entities=[[m] for m in view.mentions])
            def describe(self): return {"value": self.value}
    """
    for value in 1, 2:
        put(tmp_path / "value.txt", str(value))
        run = harness.evaluate({"mine": f"{put(tmp_path / 'mine.py', code)}:Mine"})
        assert run.systems["mine"].description == {"value": value}


def test_the_longest_unused_models_make_room(run_greedy, monkeypatch):
    run_greedy()
    [first] = (home() / "models").glob("*.gz")
    monkeypatch.setattr(cache, "MAX_SIZE", first.stat().st_size * 1.5)
    run_greedy(settings={"cost_ratio": 3})
    [second] = (home() / "models").glob("*.gz")
    assert second != first


@pytest.mark.parametrize("folder_is_ours", [False, True])
def test_the_users_own_files_are_never_pruned(run_greedy, monkeypatch, folder_is_ours):
    if folder_is_ours:
        run_greedy(settings={"window": 3})
    own = [put(home() / "models" / name, "") for name in ("large.tar.gz", f"{'a' * 64}.gz")]
    for file in own:
        file.write_bytes(gzip.compress(b"mine"))
    monkeypatch.setattr(cache, "MAX_SIZE", 0)
    run_greedy()
    assert sorted((home() / "models").rglob("*.gz")) == sorted(own)


def test_a_folder_of_the_users_is_neither_hidden_from_git_nor_swept(run_greedy):
    draft = put(home() / "models/.writing-chapter1/draft.txt", "mine")
    os.utime(draft.parent, (0, 0))
    run_greedy()
    assert draft.exists() and not (home() / "models/.gitignore").exists()
    assert (home() / "models/harness-cache/.gitignore").exists() and not was_trained(run_greedy())


def test_train_replaces_only_a_model(cli, tmp_path):
    script = put(tmp_path / "mine.py", "class Mine: ...")
    result = cli("train", "--corpus", "sample", "--out", script)
    assert result.exit_code == 2 and "not a model" in result.stderr
    assert script.read_text() == "class Mine: ..."
    check_replaceable(SHIPPED)
