import json
import os
import random
from dataclasses import replace

import pytest

import harness
from corefio import Syntax
from harness.runs.store import Store
from harness.systems.registry import SYSTEMS
from harness.systems.view import view_of
from tests.support.evaluation import SAMPLE, UNTUNED, evaluated, put, refusal, sample, saved, systems


@pytest.fixture(autouse=True)
def in_a_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_json_has_the_contracted_shape_and_no_text_or_path(cli, tmp_path):
    run = evaluated(cli, *systems("nearest"), *UNTUNED, "--out", "run.json", "--label", "first")
    assert run == json.loads((tmp_path / "run.json").read_text())
    assert (run["format"], run["label"]) == (2, "first")
    assert run["corpus"] | {"fingerprint": ""} == {
        "name": "sample",
        "split": "test",
        "documents": 8,
        "fingerprint": "",
    }
    assert "|mentions:gold|pronoun-types:hidden|" in run["signature"]
    greedy, nearest = run["systems"]["greedy"], run["systems"]["nearest"]
    assert nearest["metrics"] == {}
    assert {"muc", "b3", "ceaf_e", "lea", "conll", "ace", "mor"} <= greedy["metrics"].keys()
    assert greedy["settings"]["cost_ratio"] == 2 and greedy["settings"]["window"] == 10
    assert greedy["description"]["cost_ratio"] == 2 and greedy["seconds"]["fit"] > 0
    for system in greedy, nearest:
        assert system["pronouns"]["same_sentence"]["third_personal"]["f1"] > 50
    text = json.dumps(run)
    assert str(tmp_path) not in text and str(SAMPLE) not in text
    assert not any(document.quote(0, 3) in text for document in sample("test"))


def test_the_tables_show_counts_and_what_the_sample_is_for(cli):
    lines = cli("evaluate", *systems("hobbs", "head-match")).stdout.splitlines()
    assert lines[0] == "Tested on sample test (8 documents)"
    assert sum(line.startswith("head-match") for line in lines) == 2
    assert any(line.startswith("(pronouns)") and line.split()[1].isdigit() for line in lines)
    assert any("only demonstrate the tool" in line for line in lines)


def test_stored_predictions_score_as_the_run_says():
    run = harness.evaluate(["head-match", "hobbs"])
    store = Store()
    assert store.find("latest").id == run.id
    scorer = harness.Scorer(run.settings.protocol)
    for document in sample("test"):
        scorer.add(document, store.predictions(run, "head-match")[document.id])
    assert scorer.result(warn=False).metrics == run.systems["head-match"].metrics
    assert store.explanations(run, "hobbs").keys() == set(run.documents)


@pytest.mark.filterwarnings("ignore::harness.InputWarning")
def test_regrouping_and_renumbering_gold_chains_changes_no_output(tmp_path):
    documents, shuffler = sample("test", 2), random.Random(0)

    def regrouped(document):
        """Within a type, since a CoNLL-U entity has one."""
        mentions = shuffler.sample(document.mentions, len(document.mentions))
        by_type = [[m for m in mentions if m.type == kind] for kind in sorted({m.type for m in mentions})]
        pairs = [tuple(group[at : at + 2]) for group in by_type for at in range(0, len(group), 2)]
        return replace(document, entities=tuple(shuffler.sample(pairs, len(pairs))))

    train = saved(sample("train", 3), tmp_path / "train.conllu")
    keys = {
        "original": documents,
        "renumbered": [replace(document, entities=document.entities[::-1]) for document in documents],
        "regrouped": list(map(regrouped, documents)),
    }
    runs = [
        harness.evaluate(train=train, test=saved(key, tmp_path / f"{name}.conllu"))
        for name, key in keys.items()
    ]
    assert runs[0].corpus.fingerprint != runs[2].corpus.fingerprint
    assert list(runs[0].systems) == [name for name, entry in SYSTEMS.items() if not entry.download_megabytes]
    for system in runs[0].systems:
        original, *others = (Store().predictions(run, system) for run in runs)
        assert any(original.values()) and others == [original, original], system


@pytest.mark.parametrize(
    "disguise",
    [
        lambda document: document,
        lambda document: replace(document, id="another"),
        lambda document: replace(document, id="loud", words=tuple(map(str.upper, document.words))),
        lambda document: replace(document, id="edited", words=("Someone", *document.words[1:])),
    ],
)
def test_training_on_a_test_document_is_refused(cli, tmp_path, disguise):
    [leaked] = sample("test", 1)
    train = saved([*sample("train", 2), disguise(leaked)], tmp_path / "train.conllu")
    assert f"{leaked.id}: this test document is also in the training data" in refusal(cli, "--train", train)
    assert not Store().summaries()[0]


def test_the_corpus_training_split_is_no_test_file(cli):
    assert "also in the training data" in refusal(cli, "--test", SAMPLE / "train.conllu", *UNTUNED)


def test_another_text_under_a_test_documents_id_is_no_overlap(cli, tmp_path):
    first, second = sample("train", 2)
    train = saved([first, replace(second, id=sample("test")[0].id)], tmp_path / "train.conllu")
    assert evaluated(cli, "--train", train, *UNTUNED)["settings"]["training"]["name"] == "train.conllu"


@pytest.mark.filterwarnings("ignore::harness.InputWarning")
def test_pronoun_types_are_hidden_unless_asked_for_and_do_not_change_the_ace_value():
    seen = []

    class Spy:
        def fit(self, documents):
            self.resolve(documents[0].view)

        def resolve(self, view):
            seen.extend(m.type for m in view.mentions if view.quote(*m.span).lower() in ("he", "she", "it"))
            return [view.mentions[::2], view.mentions[1::2]]

    hidden = harness.evaluate([Spy])
    assert set(seen) == {None}
    seen.clear()
    shown = harness.evaluate([Spy], pronoun_types="gold")
    assert None not in seen and "pronoun-types:gold" in shown.signature
    assert hidden.systems["Spy"].counts == shown.systems["Spy"].counts


def test_predicted_mentions_owe_nothing_to_the_test_key(tmp_path):
    seen = []

    class Spy:
        def resolve(self, view):
            seen.append(view)
            return [view.mentions[:2], *([mention] for mention in view.mentions[2:])]

    train, [key] = saved(sample("train", 4), tmp_path / "train.conllu"), sample("test", 1)
    for name, entities in ("whole", key.entities), ("part", key.entities[:5]):
        test = saved([replace(key, entities=entities)], tmp_path / f"{name}.conllu")
        run = harness.evaluate([Spy], train=train, test=test, mentions="predicted")
    assert seen[0] == seen[1] and seen[0].mentions and "mentions:predicted" in run.signature
    assert {m.span for m in seen[0].mentions} != {m.span for m in key.mentions}


def test_a_system_cannot_alter_what_later_ones_see():
    class Vandal:
        def fit(self, documents):
            vars(documents[0].view).clear()
            documents.clear()

        def resolve(self, view):
            mentions = view.mentions
            vars(view).update(mentions=())
            vars(view.syntax).update(parents=())
            return [[mention] for mention in mentions]

    class Counter:
        def fit(self, documents):
            self.trained = sum(len(document.view.mentions) for document in documents)

        def resolve(self, view):
            tallies = {"trained": self.trained, "shown": len(view.mentions) + len(view.syntax.parents)}
            return harness.Resolution(entities=[[mention] for mention in view.mentions], tallies=tallies)

    alone, after = (harness.evaluate(chosen).systems["Counter"] for chosen in ([Counter], [Vandal, Counter]))
    assert alone.tallies == after.tallies


def test_the_identity_of_a_type_string_says_nothing_of_chains():
    [key] = sample("test", 1)
    shown = [mention.type for mention in view_of(key, pronoun_types=True).mentions]
    assert len(set(map(id, shown))) == len(set(shown)) > 1


def test_protocol_options_reach_the_scores(cli):
    default = evaluated(cli, *systems("singletons"))
    kept = evaluated(cli, *systems("singletons"), "--singletons", "keep", "--match", "exact")
    assert "match:exact" in kept["signature"]
    assert [run["systems"]["singletons"]["metrics"]["mentions"]["f1"] for run in (default, kept)] == [0, 100]


def test_missing_syntax_is_named(cli, tmp_path):
    test = saved([replace(sample("test")[0], syntax=Syntax())], tmp_path / "bare.jsonl")
    message = refusal(cli, "--test", test, "--syntax", "corpus", *systems("hobbs", "singletons"))
    assert "no dependency trees, which hobbs must have" in message
    assert "protocol:conll2012" in evaluated(cli, "--test", test, *systems("singletons"))["signature"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--system gredy", "did you mean greedy?"),
        ("--corpus nope", "no corpus is called 'nope'"),
        ("--corpus gum", "harness data fetch gum"),
        ("--fold 3", "has no fold 3"),
        ("--test absent.conllu", "absent.conllu"),
        ("--test a --split dev", "both name the test documents"),
        ("--system hobbs --jobs 0", "cannot be 0 jobs"),
        ("--mentions predicted --pronoun-types gold", "no gold types"),
        ("--system greedy --set window=3", "SYSTEM.NAME=VALUE"),
        ("--system greedy --set hobbs.trees=given", "not one system of this run"),
        ("--system greedy --set greedy.widow=3", "no setting 'widow'"),
        ("--system greedy --set greedy.window=2.5", "use int"),
        ("--system greedy --set greedy.window=none", "use int"),
        ("--system greedy --set greedy.window=-1", "above 0"),
        ("--system greedy --set greedy.learner=svm", "logistic or perceptron"),
        ("--system greedy --baseline absent.json", "absent.json"),
        ("--system greedy --out .", "Is a directory"),
        ("--system a=hobbs --system a=nearest", "two systems are called 'a'"),
    ],
)
def test_a_bad_request_is_refused_before_any_work(cli, arguments, message):
    stderr = refusal(cli, *arguments.split())
    assert message in stderr and "Training" not in stderr


def test_none_lifts_a_bound(cli):
    run = evaluated(
        cli,
        "--train",
        saved(sample("train", 1), "one.conllu"),
        *systems("candel"),
        "--set",
        "candel.max_negatives=none",
    )
    assert run["systems"]["candel"]["settings"]["max_negatives"] is None


def test_a_baseline_gates_the_run_and_a_crash_outranks_a_regression(cli):
    evaluated(cli, *systems("a=head-match"), "--out", "base.json")
    assert evaluated(cli, *systems("a=head-match"), "--baseline", "base.json")["passed"]
    worse = [*systems("a=singletons"), "--baseline", "base.json"]
    assert evaluated(cli, *worse, code=1)["regressions"]
    put("broken.py", "raise RuntimeError")
    assert evaluated(cli, *worse, *systems("broken.py:System"), code=3)["regressions"]
    assert "Training" not in refusal(cli, *UNTUNED, "--split", "dev", "--baseline", "base.json")


def test_an_output_never_replaces_an_input(cli, tmp_path):
    test = saved(sample("test", 1), tmp_path / "key.conllu")
    assert "would change the input" in refusal(cli, *systems("hobbs"), "--test", test, "--out", test)


def test_a_label_in_another_encoding_does_not_lose_the_run(cli):
    assert evaluated(cli, *systems("singletons"), "--label", "caf\udce9")["label"] == "caf\ufffd"


def test_only_long_abandoned_leftovers_are_removed():
    Store().prepare()  # only a folder that harness made is swept
    old, recent = (put(Store().root / f"runs/.writing-{age}/run.json", "{").parent for age in ("old", "new"))
    os.utime(old, (0, 0))
    Store().prepare()
    assert recent.exists() and not old.exists()


def test_an_unwritable_store_is_refused_before_training(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("HARNESS_HOME", str(put(tmp_path / "file", "")))
    stderr = refusal(cli, *UNTUNED)
    assert "HARNESS_HOME" in stderr and "Training" not in stderr


def test_runs_names_a_damaged_run_and_opens_the_others(cli):
    good, bad = (harness.evaluate(["singletons"], label=label) for label in ("good", "bad"))
    runs = Store().root / "runs"
    (runs / bad.id / "run.json").write_text('{"format": 1, "id"')
    put(runs / ".writing-killed" / "run.json", "{")
    result = cli("runs")
    assert result.exit_code == 0 and good.id in result.stdout and bad.id in result.stderr
    assert "killed" not in result.stderr and (runs / ".gitignore").read_text() == "*\n"
    assert [run["label"] for run in json.loads(cli("runs", "--json").stdout)["runs"]] == ["good"]
    with pytest.raises(harness.InputError, match="damaged"):
        Store().find("latest")


def test_systems_lists_the_registry_and_a_systems_settings(cli):
    assert [line.split()[0] for line in cli("systems").stdout.splitlines()[2:-1]] == list(SYSTEMS)
    assert json.loads(cli("systems", "greedy-vp", "--json").stdout)["settings"]["learner"] == "perceptron"
