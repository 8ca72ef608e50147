import pytest

KEY = "# newdoc id = d\n# global.Entity = eid-etype-head-other\n" + "".join(
    f"{number}\tw\t_\t_\t_\t_\t0\t_\t_\tEntity=(e1--1)\n" for number in (1, 2)
)


@pytest.mark.parametrize(
    "line", ["-m ceafe lea -- KEY KEY", "KEY KEY -m ceafe lea", "--metrics ceafe lea -s KEY KEY"]
)
def test_a_list_of_metrics_ends_as_in_the_official_scorer(cli, tmp_path, line):
    key = tmp_path / "key.conllu"
    key.write_text(KEY)
    result = cli("corefud-scorer", *(key if word == "KEY" else word for word in line.split()))
    perfect = "Recall: 100.00  Precision: 100.00  F1: 100.00"
    assert result.stdout.splitlines()[3:] == ["ceafe", perfect, "lea", perfect]
