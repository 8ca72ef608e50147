"""GAP's answers, as spreadsheets and scripts save them."""

import pytest

from corefio import InputError, read
from tests.support.json_samples import GAP


def answers_in(tmp_path, text):
    path = tmp_path / "answers.csv"
    path.write_text(text)
    return {document.id: document.answers for document in read(path, role="response")}


@pytest.mark.parametrize(
    "row",
    ["t-1\tTRUE\tFALSE", "t-1 TRUE FALSE", '"t-1", "TRUE", "FALSE"', '"t-1;TRUE;FALSE"', '"t-1,TRUE,FALSE'],
)
def test_separators_and_quotes_do_not_change_the_answers(tmp_path, row):
    assert answers_in(tmp_path, f"{row}\nt-2,FALSE,TRUE\n") == {"t-1": (True, False), "t-2": (False, True)}


def test_a_quoted_separator_does_not_shift_the_columns(tmp_path):
    text = 'ID,Note,A-coref,B-coref\nt-1,"Ann, not Sue",TRUE,FALSE\n'
    assert answers_in(tmp_path, text) == {"t-1": (True, False)}


def test_an_enormous_cell_is_refused_at_its_line(tmp_path):
    with pytest.raises(InputError, match="cannot be read") as refusal:
        answers_in(tmp_path, f"t-1,TRUE,FALSE\n{'x' * 200_000},TRUE,FALSE\n")
    assert refusal.value.line == 2


@pytest.mark.parametrize("table", [GAP, "ID\tA-coref\tB-coref\nt-1\tTRUE\tFALSE\n"], ids=["key", "answers"])
def test_a_gap_table_is_read_for_the_answers_beside_its_gold(tmp_path, table):
    header, row, *_ = table.splitlines()
    (path := tmp_path / "file").write_text(f"{header}\tA-pred\tpredicted_B\n{row}\tFALSE\tTRUE\n")
    [document] = read(path, role="response")
    assert (document.answers, document.origin.chains_field) == ((False, True), "a-pred")
    path.write_text(table)
    assert read(path, role="response")[0].origin.chains_field == "a-coref"


def test_a_gap_table_with_answers_under_unknown_names_is_only_a_key(tmp_path):
    header, row, *_ = GAP.splitlines()
    (path := tmp_path / "file").write_text(f"{header}\tfirst\tsecond\n{row}\tFALSE\tTRUE\n")
    assert read(path)[0].answers == (True, False)
    with pytest.raises(InputError, match="'first' could hold the prediction"):
        read(path, role="response")
