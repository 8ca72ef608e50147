"""A user's system may describe itself with the keys of a built-in one, and mean something else by them."""

import pytest
from msgspec import structs

import harness
from harness.reports.descriptions import pairwise_systems, version_spaces
from harness.systems.pairwise.description import PairwiseDescription
from tests.support.conll_files import RIGHT, write_conll


@pytest.mark.parametrize(
    "value",
    [
        None,
        3,
        "gold",
        ["personal"],
        {"personal": 1},
        {"personal": {}},
        {"personal": {"patterns": [{"a": 1}]}},
    ],
)
def test_a_description_of_another_shape_is_passed_over(cli, tmp_path, monkeypatch, value):
    monkeypatch.chdir(tmp_path)
    write_conll("key", RIGHT)
    run = harness.run_from_files("key", {"mine": "key"}).run
    description = dict.fromkeys(["pronoun_types", *PairwiseDescription.__required_keys__], value)
    run = structs.replace(
        run, systems={"mine": structs.replace(run.systems["mine"], description=description)}
    )
    (tmp_path / "run.json").write_text(run.to_json())

    result = cli("report", "run.json")
    assert result.exit_code == 0
    assert "| mine | 100.00 |" in result.stdout
    assert "Table 1" not in result.stdout
    assert version_spaces(run, "mine") == pairwise_systems(run) == {}
