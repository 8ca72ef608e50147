import gzip
import os
import shutil
from dataclasses import replace
from hashlib import sha256

import pytest
from msgspec import structs

import harness
from corefio import InputError
from harness.corpora import loaders
from harness.corpora.manifest import Upstream, read_manifest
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


@pytest.fixture
def published(tmp_path, monkeypatch):
    """A function that makes some documents GUM's training split, and returns the list of splits read."""
    folder, reads, read = tmp_path / "data/gum", [], loaders.sample
    folder.mkdir(parents=True)
    monkeypatch.setenv("HARNESS_DATA", str(folder.parent))
    monkeypatch.setattr(loaders, "sample", lambda *place: reads.append(place[1]) or read(*place))

    def publish(training):
        saved(training, folder / "train.conllu")
        saved(sample("test", 2), folder / "test.conllu")
        files = {file.name: sha256(file.read_bytes()).hexdigest() for file in folder.iterdir()}
        source = Upstream(repository="some/corpus", commit="0", files=files)
        manifest = structs.replace(read_manifest("sample"), sources=(source,))
        monkeypatch.setattr("harness.corpora.read_manifest", lambda name: manifest)
        return reads

    return publish


def on_published(**options):
    return harness.evaluate(["greedy"], corpus="gum", settings={"greedy": {"cost_ratio": 2}}, **options)


def test_a_pinned_training_split_is_read_only_to_be_learned_from(published, tmp_path):
    reads = published(sample("train", 2))
    cold, warm = on_published(), on_published()
    assert reads == ["test", "train", "test"] and not was_trained(warm.systems["greedy"])
    as_file = on_published(train=tmp_path / "data/gum/train.conllu")
    assert cold.settings == warm.settings
    assert warm.settings.training.fingerprint == as_file.settings.training.fingerprint
    assert warm.systems["greedy"].counts == as_file.systems["greedy"].counts


def test_other_checksums_or_another_view_defeat_a_pinned_splits_cache(published):
    published(sample("train", 2))
    on_published()
    assert was_trained(on_published(pronoun_types="gold").systems["greedy"])
    published(sample("train", 3))
    run = on_published()
    assert was_trained(run.systems["greedy"]) and run.settings.training.documents == 3


def test_a_published_corpus_whose_splits_overlap_is_refused_every_time(published):
    published(sample("train", 1) + sample("test", 1))
    for _ in range(2):
        with pytest.raises(InputError, match="also in the training data"):
            on_published()


@pytest.mark.parametrize("change", [lambda file: file.write_text(file.read_text() + "\n"), os.remove])
def test_a_changed_training_file_is_refused_though_its_models_are_cached(published, tmp_path, change):
    published(sample("train", 2))
    on_published()
    change(tmp_path / "data/gum/train.conllu")
    with pytest.raises(InputError, match=r"train\.conllu is absent or altered"):
        on_published()


def test_the_users_test_file_is_still_compared_with_a_pinned_training_split(published, tmp_path):
    published(sample("train", 2))
    on_published()
    with pytest.raises(InputError, match="also in the training data"):
        on_published(test=saved(sample("train", 1), tmp_path / "mine.conllu"))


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
    [
        ("systems/pairwise/features.py", True),
        ("scorers/metrics/muc.py", True),
        ("corpora/loaders.py", True),
        ("dashboard/app.py", False),
    ],
)
def test_an_edit_to_code_that_a_system_may_run_defeats_the_cache(
    run_greedy, tmp_path, monkeypatch, edited, defeats
):
    for package in "corefio", "scorers", "systems", "harness/corpora", "dashboard":
        copy = tmp_path / package.rpartition("/")[2]
        shutil.copytree(ROOT / package, copy, ignore=shutil.ignore_patterns("__pycache__"))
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
