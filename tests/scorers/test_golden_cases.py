"""Cases made of other people's data, which lie outside the repository. Ours are in tests/cases."""

import json

import pytest


@pytest.mark.parametrize("suite", ["conll-suite", "corefud-suite", "litbank", "gum"])
def test_scores_equal_the_official_scorers(suite, shared, cli):
    folder = shared / "cases" / suite
    cases = json.loads((folder / "expected.json").read_text())
    assert cases
    for case in cases:
        result = cli("score", folder / case["key"], folder / case["response"], *case["args"], "--json")
        metrics = json.loads(result.stdout)["metrics"]
        for name, wanted in case["metrics"].items():
            found = {field: metrics[name][field] for field in wanted}
            assert found == pytest.approx(wanted, abs=1e-9), (case["response"], case["args"], name)
