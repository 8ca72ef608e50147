"""A key's folder is a collection of datasets: in scoring, in the gate and in converting."""

import csv
import json
import shutil
import zipfile
from pathlib import Path
from statistics import mean

import pytest

import harness
from harness.inputs.paths import Key

PERFECT, HALF = [[[0, 0], [2, 2], [4, 4]]], [[[0, 0], [2, 2]]]
EN, ES = "en_gum-corefud-dev", "es_ancora-corefud-dev"
pytestmark = pytest.mark.filterwarnings("ignore::harness.InputWarning")


def write(path, text, *chains, ids=None):
    """Write a document for each of the chains. Their ids are d0, d1 and so on, unless others are given."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    records = [
        {"doc_key": id, "sentences": [[text, id, "a", "b", "c"]], "clusters": clusters}
        for id, clusters in zip(ids or [f"d{number}" for number in range(len(chains))], chains, strict=True)
    ]
    path.write_text("".join(json.dumps(record) + "\n" for record in records))


@pytest.fixture(autouse=True)
def gold(tmp_path, monkeypatch):
    """Two datasets, of six documents and of two, which have ids in common."""
    monkeypatch.chdir(tmp_path)
    write(f"gold/{EN}.jsonl", "en", *[PERFECT] * 6)
    write(f"gold/{ES}.jsonl", "es", PERFECT, PERFECT)


def respond(english=f"out/{EN}.jsonl", spanish=f"out/{ES}.jsonl"):
    write(english, "en", *[PERFECT] * 6)
    write(spanish, "es", HALF, HALF)


def recalls(scores):
    return {name: metrics["muc"]["recall"] for name, metrics in scores.by("dataset").items()}


def test_the_macro_average_weighs_datasets_alike_and_the_pooled_score_does_not(cli):
    respond()
    printed = json.loads(cli("score", "gold", "out", "--by", "dataset", "--json").stdout)
    assert printed["metrics"]["muc"]["recall"] == 87.5
    assert printed["macro"]["muc"]["recall"] == 75
    alone = [harness.score(f"gold/{name}.jsonl", f"out/{name}.jsonl")["conll"] for name in (EN, ES)]
    assert [metrics["conll"] for metrics in printed["by"]["dataset"].values()] == alone
    assert printed["macro"]["conll"]["f1"] == pytest.approx(mean(figures["f1"] for figures in alone))


def test_both_averages_are_named_unasked_but_not_for_a_file_to_each_document(cli):
    respond()
    shown = cli("score", "gold", "out").stdout
    assert "pooled" in shown and "macro-average" in shown
    for name in "ab":
        write(f"single/{name}.jsonl", "en", PERFECT, ids=[name])
    assert "macro" not in cli("score", "single", "single").stdout


@pytest.mark.parametrize(
    "names",
    [
        ("en_gum-corefud-dev.pred.jsonl", "es_ancora-corefud-dev.15.jsonl"),
        ("en_gum.jsonl", "ES-AnCora.jsonl"),
        ("en_gum/predictions.jsonl", "es_ancora/predictions.jsonl"),
        ("en_gum/epoch-3.jsonl", "es_ancora/best/epoch-7.jsonl"),
        ("b_en_gum-corefud-minidev.jsonl", "a_es_ancora-corefud-minidev.jsonl"),
        ("en_gum.jsonl", "the-only-one-left.jsonl"),
    ],
)
def test_response_files_are_matched_to_datasets_by_name(names):
    respond(*(f"out/{name}" for name in names))
    assert recalls(harness.score("gold", "out")) == {EN: 100, ES: 50}


def test_a_zip_archive_is_read_as_its_folder():
    respond()
    assert recalls(harness.score("gold", shutil.make_archive("out", "zip", "out"))) == {EN: 100, ES: 50}
    Path("cut.zip").write_bytes(Path("out.zip").read_bytes()[:50])
    with pytest.raises(harness.InputError, match="cannot be unpacked"):
        harness.score("gold", "cut.zip")


def test_files_whose_names_mislead_are_still_paired_by_their_documents():
    write("key/a.jsonl", "x", PERFECT, PERFECT, ids=["p", "q"])
    write("key/b.jsonl", "x", PERFECT, PERFECT, ids=["r", "s"])
    write("out/a.jsonl", "x", HALF, PERFECT, ids=["r", "p"])
    write("out/b.jsonl", "x", PERFECT, HALF, ids=["q", "s"])
    assert recalls(harness.score("key", "out")) == {"a": 100, "b": 50}


def test_files_of_one_name_are_told_apart_by_their_folders():
    for language, chains in ("en", PERFECT), ("es", HALF):
        write(f"key/{language}/dev.jsonl", language, PERFECT, PERFECT)
        write(f"out/{language}/pred.jsonl", language, chains, chains)
    assert recalls(harness.score("key", "out")) == {"en/dev": 100, "es/dev": 50}


def test_shared_ids_in_files_that_name_no_dataset_are_refused():
    respond("out/1.jsonl", "out/2.jsonl")
    with pytest.raises(harness.InputError, match="both have this id"):
        harness.score("gold", "out")


def test_a_dataset_with_no_response_counts_as_0_and_says_so(cli):
    write(f"out/{EN}.jsonl", "en", *[PERFECT] * 6)
    result = cli("score", "gold", "out", "--by", "dataset")
    assert f"a dataset has no response, and counts as 0 (1: {ES})" in result.stderr
    assert f"{ES} (no response)" in result.stdout
    assert harness.score("gold", "out").macro["conll"]["f1"] == 50


def test_a_key_that_is_read_once_has_the_ids_that_streaming_gives():
    respond()
    streamed = harness.score("gold", "out")
    assert sorted(document.id for document in Key("gold").documents) == list(streamed.documents)
    assert {f"{EN}/d0", f"{ES}/d0", "d2"} <= set(streamed.documents)
    stored = harness.run_from_files("gold", {"mine": "out"}).run.scores("mine")
    assert (stored.documents, stored.datasets) == (streamed.documents, streamed.datasets)


def test_datasets_without_zeros_stay_out_of_the_average_for_zeros():
    word = "{}\tw\t_\t_\t_\t_\t0\troot\t_\t{}\n"
    zero = "1.1\t_\t_\t_\t_\t_\t_\t_\t1:nsubj\tEntity=(e1--1)\n"
    start = "# global.Entity = eid-etype-head\n" + word.format(1, "Entity=(e1--1)")
    Path("key").mkdir()
    Path("key/en.conllu").write_text(start + word.format(2, "Entity=(e1--1)"))
    Path("key/es.conllu").write_text(start + zero)
    assert harness.score("key", "key").macro["zero"]["f1"] == 100


@pytest.mark.parametrize("baseline_has_datasets", [True, False])
def test_the_gate_fails_on_one_dataset_although_the_pooled_score_rose(cli, baseline_has_datasets):
    write(f"out/{EN}.jsonl", "en", *[HALF] * 6)
    write(f"out/{ES}.jsonl", "es", PERFECT, PERFECT)
    cli("score", "gold", "out", "--out", "baseline.json")
    if not baseline_has_datasets:
        baseline = json.loads(Path("baseline.json").read_text())
        del baseline["datasets"]
        Path("baseline.json").write_text(json.dumps(baseline))
    assert cli("score", "gold", "out", "--baseline", "baseline.json").exit_code == 0
    respond()
    result = cli("score", "gold", "out", "--baseline", "baseline.json", "--json")
    assert result.exit_code == 1
    assert {change["dataset"] for change in json.loads(result.stdout)["regressions"]} == {ES}


def test_a_folder_with_a_file_for_each_document_is_gated_as_a_whole(cli):
    for name, before, after in ("a", PERFECT, HALF), ("b", HALF, PERFECT):
        for folder, chains in ("key", PERFECT), ("old", before), ("new", after):
            write(f"{folder}/{name}.jsonl", name, chains, ids=[name])
    cli("score", "key", "old", "--out", "baseline.json")
    assert cli("score", "key", "new", "--baseline", "baseline.json").exit_code == 0


def test_every_breakdown_is_given(cli):
    respond()
    arguments = "score", "gold", "out", "--by", "genre", "--by", "dataset"
    assert list(json.loads(cli(*arguments, "--json").stdout)["by"]) == ["genre", "dataset"]
    rows = csv.DictReader(cli(*arguments, "--format", "csv").stdout.splitlines())
    slices = {(row["genre"], row["dataset"]) for row in rows}
    assert slices == {("unknown", ""), ("", EN), ("", ES), ("", "macro-average")}


def test_the_order_of_the_metrics_does_not_move_the_columns(cli):
    result = cli("score", "gold", "gold", "--metrics", "conll,muc", "--format", "csv")
    assert result.stdout.startswith("metric,recall,precision,f1,")


@pytest.mark.parametrize("output", ["submission", "submission/", "submission.zip"])
def test_a_folder_of_keys_gives_a_file_for_each_dataset(cli, output):
    respond("out/en_gum.jsonl", "out/es_ancora.jsonl")
    assert cli("convert", "out", output, "--key", "gold").exit_code == 0
    is_zip = output.endswith(".zip")
    names = zipfile.ZipFile(output).namelist() if is_zip else [file.name for file in Path(output).iterdir()]
    assert sorted(names) == [f"{EN}.jsonl", f"{ES}.jsonl"]
    assert recalls(harness.score("gold", output)) == {EN: 100, ES: 50}


def test_converting_to_a_folder_never_replaces_an_input(cli):
    write(f"out/{ES}.jsonl", "es", HALF, HALF)
    before = Path(f"out/{ES}.jsonl").read_text()
    result = cli("convert", f"out/{ES}.jsonl", "out", "--key", "gold")
    assert result.exit_code == 2 and "would change the input" in result.stderr
    assert [file.read_text() for file in Path("out").iterdir()] == [before]


def test_datasets_that_share_ids_cannot_share_a_file(cli):
    respond()
    assert "give a folder" in cli("convert", "out", "all.jsonl", "--key", "gold").stderr


def test_a_corpus_is_named_wherever_a_key_is(cli):
    assert cli("convert", "sample:dev", "plain.jsonl").exit_code == 0
    assert cli("convert", "plain.jsonl", "answer.conllu", "--key", "sample:dev").exit_code == 0
    scores = harness.score("sample:dev", "answer.conllu")
    assert (scores["conll"]["f1"], scores.protocol.name) == (100, "corefud")
    assert harness.run_from_files("sample:dev", {"mine": "answer.conllu"}).run.corpus.title == "sample dev"
    assert "no split 'final'" in cli("score", "sample:final", "answer.conllu").stderr


def test_a_path_that_exists_is_never_a_corpus():
    write("sample:dev", "en", PERFECT)
    assert [document.id for document in harness.read("sample:dev")] == ["d0"]


@pytest.mark.parametrize("format", ["conllu", "conll2012", "jsonl", "crac"])
def test_text_without_chains_does_not_depend_on_them(cli, format):
    row = "{}\tw\tw\tX\t_\t_\t0\troot\t{}\t{}\n"
    annotated = [
        "# global.Entity = eid-etype-head\n# meta::salientEntities = e1\n",
        row.format(1, "1.1:dep", "Entity=(e1-person-1)|Discourse=joint:1"),
        "1.1\t_\t_\t_\t_\t_\t_\t_\t1:nsubj\tEntity=(e2-person-1)\n",
        row.format(2, "_", "Bridge=e1<e3|Entity=(e3-person-1)|SplitAnte=e1<e3,e2<e3"),
    ]
    Path("annotated.conllu").write_text("# newdoc id = a\n" + "".join(annotated))
    Path("bare.conllu").write_text("# newdoc id = a\n" + row.format(1, "_", "_") + row.format(2, "_", "_"))
    results = [
        cli("convert", f"{name}.conllu", "-", "--to", format, "--chains", "none")
        for name in ("annotated", "bare")
    ]
    assert results[0].stdout == results[1].stdout != ""


def test_ontogum_has_gums_splits_under_ontonotes_rules(shared, monkeypatch):
    monkeypatch.setenv("HARNESS_DATA", str(shared / "corpora"))
    scores = harness.score("ontogum:test", "ontogum:test", metrics="conll")
    assert (len(scores.documents), scores.protocol.name, scores.has_datasets) == (30, "conll2012", False)
    assert scores["conll"]["f1"] == pytest.approx(100)
