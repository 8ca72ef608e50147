"""`harness diff`, and what `errors` and the gate share with it."""

import csv
import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from msgspec import structs

import harness
from corefio.english.pronouns import pronoun_type
from harness.findings.error_analysis import answers_to, diff_signature
from tests.support.conll_files import write_files


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_files()


@pytest.fixture
def printed(cli):
    return lambda *args: json.loads(cli(*args, "--json").stdout)


def write_response(name, documents):
    records = (
        {"doc_key": text.id, "clusters": [[mention.span for mention in entity] for entity in text.entities]}
        for text in documents
    )
    Path(name).write_text("\n".join(map(json.dumps, records)))


def without_possessives(text):
    entities = ([m for m in entity if pronoun_type(text, m) != "possessive"] for entity in text.entities)
    return replace(text, entities=tuple(tuple(entity) for entity in entities if entity))


def test_a_seeded_fault_is_named_first(cli, monkeypatch):
    key = harness.read("sample:dev")
    write_response("old.jsonl", key)
    write_response("new.jsonl", map(without_possessives, key))
    monkeypatch.setenv("COLUMNS", "72")
    text = cli("diff", "sample:dev", "old.jsonl", "new.jsonl").stdout
    assert text.splitlines()[1].startswith("Links from possessive pronouns got worse: 100.0% are missed")
    examples = text[text.index("Broken: 10 of") :].splitlines()
    assert max(map(len, examples)) <= 72
    places = [line.split(", sentence ")[0] for line in examples if ", sentence " in line]
    assert len(set(places)) == min(10, len(key))


def test_json_and_csv_are_complete(cli, printed):
    result = printed("diff", "key", "good", "bad")
    old, new = (printed("errors", "key", name)["links"] for name in ("good", "bad"))
    assert len(result["broken"]) - len(result["fixed"]) == sum(new[e] - old[e] for e in ("missed", "wrong"))
    assert len(result["broken"]) > 10
    for record in result["broken"]:
        assert {name: value for name, value in record.items() if name not in ("old", "new")} in new[
            "examples"
        ]
    rows = list(csv.DictReader(cli("diff", "key", "good", "bad", "--format", "csv").stdout.splitlines()))
    assert len(rows) == len(result["broken"]) + len(result["fixed"])
    last = rows[-1]
    assert (last["anaphor"], last["old"], last["new"]) == ("she", "linked to “Ada”", "linked to “Ben”")
    assert (last["sentence"], last["sentence_text"]) == ("1", "Ada told Ben she sold his mill")


def test_stored_runs_give_what_their_files_give(cli, printed):
    for name in ("good", "worse"):
        cli("score", "key", name, "--label", f"{name}-run")
    stored, files = (
        printed("diff", "--run", "good-run", "--run", "worse-run"),
        printed("diff", "key", "good", "worse"),
    )
    assert stored["broken"]
    assert stored | {"signature": ""} == files | {"signature": ""}
    cli("score", "key", "worse", "--label", "other", "--singletons", "drop")
    assert "cannot be compared" in cli("diff", "--run", "good-run", "--run", "other").stderr
    assert cli("diff", "--run", "good-run").exit_code == cli("diff", "key", "good").exit_code == 2


def test_datasets_may_share_their_ids(printed):
    for folder, files in {"keys": ("key", "key"), "old": ("good", "good"), "new": ("good", "bad")}.items():
        Path(folder).mkdir()
        for dataset, file in zip(("en", "fr"), files, strict=True):
            shutil.copy(file, f"{folder}/{dataset}.conll")
    result = printed("diff", "keys", "old", "new", "--by", "dataset")
    assert {record["dataset"] for record in result["broken"]} == {"fr"}
    assert result["by"]["dataset"]["en"]["counts"] == {"fixed": 0, "broken": 0}
    assert "in the dataset fr got worse" in result["summary"][1]
    analysis = printed("errors", "keys", "new", "--by", "dataset")
    alone = printed("errors", "key", "bad")
    assert analysis["by"]["dataset"]["fr"]["conll"] == alone["conll"]
    assert analysis["links"]["by_dataset"]["fr"]["missed"] == alone["links"]["missed"]


@pytest.mark.parametrize("format", ["table", "markdown", "junit", "json"])
def test_the_gate_quotes_the_corpus_only_when_asked(cli, format):
    for name in ("good", "bad"):
        cli("score", "key", name, "--label", f"{name}-run")
    plain = cli("check", "good-run", "bad-run", "--format", format).stdout
    assert "The new response breaks" in plain
    assert not any(word in plain for word in ("Ada", "Ben", "mill"))
    assert "“Ben”" in cli("check", "good-run", "bad-run", "--format", format, "--quote").stdout


def test_a_mention_that_is_left_alone_is_not_called_missing(cli):
    words = [["Ada", "told", "Ben", "she", "sold", "her", "mill"]]
    sides = {
        "key.jsonl": [[[0, 0], [3, 3], [5, 5]], [[2, 2]]],
        "mine.jsonl": [[[0, 0], [2, 2], [3, 3]], [[5, 5]]],
    }
    for name, clusters in sides.items():
        Path(name).write_text(json.dumps({"doc_key": "d", "sentences": words, "clusters": clusters}))
    text = cli("errors", *sides, "--singletons", "drop").stdout
    assert "d, sentence 1: “Ben” stands alone in the key, but is linked to “Ada”" in text
    assert "“her” is left alone by the response, and should join “she”" in text
    assert "Missing mention" not in text


def test_a_miscopied_answer_is_analysed_after_repair(cli, printed):
    words = [["Ada", "told", "Ben", "that", "she", "sold", "the", "mill"]]
    key = {"doc_key": "d", "sentences": words, "clusters": [[[0, 0], [4, 4]], [[2, 2]]]}
    Path("key.jsonl").write_text(json.dumps(key))
    answer = "[Ada]_1 told [Ben]_2 that [she]_2 sold the mil"
    Path("marked.jsonl").write_text(json.dumps({"id": "d", "answer": answer}))
    assert cli("errors", "key.jsonl", "marked.jsonl").exit_code == 2
    assert printed("errors", "key.jsonl", "marked.jsonl", "--repair")["links"]["wrong"] == 1
    broken = printed("diff", "key.jsonl", "key.jsonl", "marked.jsonl", "--repair")["broken"]
    assert [record["new"]["description"] for record in broken] == ["linked to “Ben”"] * 2


def test_a_diff_says_when_it_judges_only_pronouns(cli):
    cli("evaluate", "--system", "nearest", "--system", "head-match")
    result = cli("diff", "--run", "latest", "--system", "head-match", "--system", "nearest")
    assert "both are judged on pronouns alone" in result.stderr


def test_the_gate_says_when_it_counts_only_some_links(cli, printed):
    for folder, files in {"keys": ("key", "key"), "old": ("bad", "good"), "new": ("good", "bad")}.items():
        Path(folder).mkdir()
        for dataset, file in zip(("en", "fr"), files, strict=True):
            shutil.copy(file, f"{folder}/{dataset}.conll")
    for name in ("old", "new"):
        cli("score", "keys", name, "--label", f"{name}-run")
    [links] = printed("check", "old-run", "new-run")["broken_links"]
    assert links["summary"][-1] == "Only the links of the dataset fr are counted."

    for name in ("good", "bad"):
        cli("score", "key", name, "--label", f"{name}-run")
    lenient = ("--tolerance", "100", "--tolerance", "pronouns=0")
    [links] = printed("check", "good-run", "bad-run", *lenient)["broken_links"]
    assert links["summary"][-1].startswith("Only pronouns are counted")


def test_a_diff_of_a_limited_run_says_so(cli):
    cli("evaluate", "--system", "singletons", "--system", "head-match", "--limit", "2")
    text = cli("diff", "--run", "latest", "--system", "singletons", "--system", "head-match").stdout
    assert "only the first 2 of" in text


def test_a_diff_is_partial_if_either_run_is():
    whole, other = answers_to("key", ["good", "bad"])
    cut = replace(other, signature=structs.replace(other.signature, partial=("mine",)))
    assert diff_signature(whole, cut).partial == diff_signature(cut, whole).partial == ("mine",)
