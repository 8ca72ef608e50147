import pytest

from harness import Document, InputError, Mention, read, score
from harness.scorers.analysis import analyse
from harness.scorers.matching import spans

HEADER = "# newdoc id = d\n# global.Entity = eid-etype-head-other\n"
# "The old mill shut its doors", with "mill" heading the first three words.
WORDS = [("The", 3), ("old", 3), ("mill", 4), ("shut", 0), ("its", 6), ("doors", 4)]


@pytest.fixture
def conllu(tmp_path):
    """Write the sentence with Entity= values by node id. An empty node's value is (DEPS, Entity=)."""

    def write(name, marks):
        rows = []
        for number, (word, head) in enumerate(WORDS, 1):
            misc = f"Entity={marks[number]}" if number in marks else "_"
            rows.append(f"{number}\t{word}\t_\tNOUN\t_\t_\t{head}\tdep\t_\t{misc}")
            for node in sorted(node for node in marks if number < node < number + 1):
                rows.append(f"{node}\t_\t_\t_\t_\t_\t_\t_\t{marks[node][0]}\tEntity={marks[node][1]}")
        (tmp_path / name).write_text(HEADER + "\n".join(rows) + "\n\n")
        return tmp_path / name

    return write


def muc(key, response, **options):
    return score(key, response, warn=False, **options).headline("muc")


KEY = {1: "(e1--3", 3: "e1)", 5: "(e1--1)"}


@pytest.mark.parametrize(
    ("marks", "exact", "partial", "head"),
    [
        ({1: "(e1--3", 3: "e1)"}, 100, 100, 100),
        ({1: "(e1--1", 3: "e1)"}, 100, 100, 0),
        ({3: "(e1--1)"}, 0, 100, 100),
        ({2: "(e1--1", 3: "e1)"}, 0, 100, 0),
        ({3: "(e1--1", 4: "e1)"}, 0, 0, 100),
        ({1: "(e1--1", 2: "e1)"}, 0, 0, 0),
        ({1: "(e1[1/2]--1)", 3: "(e1[2/2]--2)"}, 0, 100, 100),
    ],
)
def test_match_modes(conllu, marks, exact, partial, head):
    key, response = conllu("key", KEY), conllu("response", marks | {5: "(e1--1)"})
    assert [muc(key, response, match=mode) for mode in ("exact", "partial", "head")] == [exact, partial, head]


def test_heads_come_from_the_trees_unless_the_official_protocol_is_typed(conllu):
    key, response = conllu("key", {1: "(e1", 3: "e1)", 5: "(e1)"}), conllu("response", {3: "(e1)", 5: "(e1)"})
    default, official = score(key, response), score(key, response, protocol="corefud", warn=False)
    assert (default.headline("muc"), official.headline("muc")) == (100, 0)
    assert "heads:trees" in default.signature
    assert "heads:first-words" in official.signature
    assert "names no heads" in official.warnings[0]


@pytest.mark.parametrize("protocol", [None, "corefud"])
def test_a_response_that_cannot_name_heads_gets_them_from_the_key(conllu, protocol):
    assert muc(conllu("key", KEY), [[(1, 2), (4, 4)]], protocol=protocol) == 100
    assert muc(conllu("key", {**KEY, 1: "(e1--2"}), [[(0, 2), (4, 4)]], protocol=protocol) == 100


def test_zeros_align_by_their_dependencies_wherever_they_stand(conllu):
    key = conllu("key", {3: "(e1--1)", 4.1: ("4:nsubj", "(e1--1)")})
    moved = conllu("moved", {3: "(e1--1)", 5.1: ("4:nsubj", "(e1--1)")})
    other = conllu("other", {3: "(e1--1)", 5.1: ("6:nmod", "(e1--1)")})
    assert score(key, moved).headline("zero") == muc(key, moved) == 100
    assert muc(key, moved, zeros="linear") == muc(key, other) == 0
    assert score(key, other).counts["zero"].tolist() == [[0, 1, 0, 1]]


def test_a_zero_in_the_wrong_entity_is_a_wrong_link(conllu):
    key = conllu("key", {1: "(e2--1)", 2: "(e2--1)", 3: "(e1--1)", 4.1: ("4:nsubj", "(e1--1)")})
    response = conllu("response", {1: "(e2--1)", 2: "(e2--1)", 4.1: ("4:nsubj", "(e2--1)")})
    assert score(key, response, warn=False).counts["zero"].tolist() == [[0, 1, 0, 1]]


def test_muc_min_strings_and_optional_mentions():
    entity = (Mention(0, 2, minimal=((2, 2),)), Mention(4, 4), Mention(5, 5, optional=True))
    key = Document(id="d", words=tuple(word for word, _ in WORDS), entities=(entity,))
    found = score(key, [[(1, 2), (4, 4)]])
    assert (found.headline("muc"), found.headline("ace")) == pytest.approx((100, 100))
    assert "match:exact+min" in found.signature
    assert muc(key, [[(1, 2), (4, 4), (5, 5)]]) == 100
    assert muc(key, [[(0, 1), (4, 4)]]) == muc(key, [[(2, 3), (4, 4)]]) == 0
    assert muc(key, [[(1, 2), (4, 4)]], match="exact") == 0


def test_too_many_overlapping_mentions_are_refused(monkeypatch):
    monkeypatch.setattr(spans, "MAX_OVERLAPS", 50)
    with pytest.raises(InputError, match="overlap"):
        score([[(n, 50) for n in range(10)]], [[(n, 60) for n in range(10)]], match="partial")


def test_a_head_that_the_key_never_named_fails_no_equal_span(conllu):
    key = conllu("key", {1: "(e1", 3: "e1)", 5: "(e1)"})
    response = conllu("response", {1: "(e1--2", 3: "e1)", 5: "(e1--1)"})
    assert muc(key, response) == 100
    assert muc(key, response, protocol="corefud") == 0  # as corefud-scorer has it


def test_spans_match_a_mention_with_an_empty_node_on_either_side(conllu):
    with_node = conllu("nodes", {1: "(e1--1", 1.1: ("_", ""), 3: "e1)", 5: "(e1--1)"})
    spans = [[(0, 2), (4, 4)]]
    assert muc(with_node, spans, match="exact") == muc(spans, with_node, match="exact") == 100


def test_gains_start_from_the_official_score_when_zeros_trade_places(conllu):
    key = conllu("key", {3: "(e1--1)", 4.1: ("4:nsubj", "(e1--1)")})
    response = conllu("response", {3: "(e1--1)", 4.1: ("6:obj", "(e1--1)"), 4.2: ("4:nsubj", "(e1--1)")})
    scores = score(key, response, warn=False)
    analysis = analyse(read(key), {"d": read(response)[0]}, scores.protocol)
    assert analysis.conll == pytest.approx(scores.headline("conll"))
    assert analysis.conll + analysis.errors["extra_mention"].gain == pytest.approx(100)
