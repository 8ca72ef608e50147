from dataclasses import replace

import pytest

import harness
from harness.converting.exporting import export
from tests.support.evaluation import SAMPLE, sample, saved

pytestmark = pytest.mark.filterwarnings("ignore::harness.InputWarning")
KEY = SAMPLE / "test.conllu"


@pytest.mark.parametrize("name", ["out.conllu", "out.conll", "out.jsonl", "out.txt", "out.zip"])
@pytest.mark.parametrize("key", [None, KEY])
def test_an_export_scores_as_the_run_did(tmp_path, name, key):
    run = harness.evaluate(["head-match"])
    export(run, tmp_path / name, key=key)
    assert harness.score(KEY, tmp_path / name)["conll"] == run.scores("head-match")["conll"]


def test_the_command_needs_a_system_and_warns_of_a_limit(cli, tmp_path):
    harness.evaluate(["head-match", "nearest"], limit=2)
    output = tmp_path / "out.jsonl"
    assert "one of head-match, nearest" in cli("export", "latest", output).stderr and not output.exists()
    result = cli("export", "latest", output, "--system", "nearest")
    assert result.exit_code == 0 and "--limit" in result.stderr and "joined into chains" in result.stderr
    documents = harness.read(output)
    assert len(documents) == 2 and all(len(set(one.mentions)) == len(one.mentions) > 0 for one in documents)


def test_datasets_that_share_ids_are_evaluated_and_exported_to_a_file_each(tmp_path):
    (tmp_path / "key").mkdir()
    for name, split in ("one", "test"), ("two", "dev"):
        documents = [replace(one, id=f"d{number}") for number, one in enumerate(sample(split, 2))]
        saved(documents, tmp_path / f"key/{name}.conllu")
    run = harness.evaluate(["head-match"], test=tmp_path / "key")
    export(run, tmp_path / "out.zip")
    assert sorted(one.id for one in harness.read(tmp_path / "out.zip")) == ["d0", "d0", "d1", "d1"]
    assert harness.score(tmp_path / "key", tmp_path / "out.zip")["conll"] == run.scores("head-match")["conll"]


def test_chains_stay_whole_in_a_run_that_counted_only_pronouns(tmp_path):
    key, output = tmp_path / "key.jsonl", tmp_path / "out.jsonl"
    key.write_text(
        '{"doc_key": "a", "sentences": [["Ann", "she", "her"]], "clusters": [[[0, 0], [1, 1], [2, 2]]]}'
    )
    scored = harness.run_from_files(key, {"mine": key}, metrics="pronouns")
    scored.save(harness.Store())
    harness.export(scored.run, output)
    assert list(map(len, harness.read(output, role="response")[0].entities)) == [3]
