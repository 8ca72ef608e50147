"""GAP's answers, as spreadsheets and scripts save them."""

import pytest

from corefio import InputError, read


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
