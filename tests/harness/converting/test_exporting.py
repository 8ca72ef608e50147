import pytest

import harness
from harness.converting.exporting import export
from tests.support.evaluation import SAMPLE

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
