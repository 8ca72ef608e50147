import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from corefio import Document, Mention
from harness.runs.stored_counts import counts_from, stored
from harness.scorers.counts import Counts, DocumentRows
from harness.scoring import score


def typed_documents(types):
    return [
        Document(
            id=f"d{number:04}", words=("A", "it"), entities=((Mention(0, 0, name), Mention(1, 1, name)),)
        )
        for number, name in enumerate(types)
    ]


@given(st.sets(st.integers(0, 5)), st.lists(st.integers(-6, 5)))
def test_selecting_gives_the_rows_of_the_whole_matrix(places, wanted):
    places = np.array(sorted(places), np.int64)
    counts = Counts(6, {"ace/x": DocumentRows(places, np.column_stack([places + 1.0, places + 2.0]))})
    assert np.array_equal(counts.select(wanted)["ace/x"], counts["ace/x"][wanted])


def test_entity_types_cost_a_row_only_where_they_occur():
    keys = typed_documents(f"type{number}" for number in range(40))
    scores = score(keys, keys, metrics="muc,ace", by_entity_type=True)
    in_file = stored(scores.sparse_counts)
    for held in [rows.values for rows in scores.sparse_counts.rows.values()], in_file.values():
        assert sum(map(len, held)) == 4 * 40  # each metric's total, and one type's row, for each document
    assert np.flatnonzero(scores.counts["muc/type7"].any(axis=1)).tolist() == [7]
    read_back = counts_from(in_file, 40)
    assert all(np.array_equal(read_back[name], matrix) for name, matrix in scores.counts.items())


def test_a_response_inherits_the_types_of_singletons_that_are_dropped():
    key = Document(id="d", words=("A", "B"), entities=((Mention(0, 0, "place"),), (Mention(1, 1, "place"),)))
    scores = score(key, [[(0, 0), (1, 1)]], metrics="muc", singletons="drop", by_entity_type=True, warn=False)
    assert list(scores.by("entity-type")) == ["place"]
