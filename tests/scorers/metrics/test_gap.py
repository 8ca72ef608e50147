import json

import pytest

from corefio import InputError, read
from harness.scoring import score
from tests.support.json_samples import GAP, GAP_ANSWERS, KEY, save


@pytest.fixture
def key(tmp_path):
    (tmp_path / "gap.tsv").write_text(GAP)
    return tmp_path / "gap.tsv"


def answers(key, text):
    key.with_name("answers.tsv").write_text(text)
    return key.with_name("answers.tsv")


@pytest.mark.parametrize(
    "text",
    [
        GAP_ANSWERS,
        "ID,A-coref,B-coref\n" + GAP_ANSWERS.replace("\t", ","),
        GAP_ANSWERS + "t-1\tFALSE\tTRUE",
        "id\tfirst\tsecond\n" + GAP_ANSWERS,
    ],
)
def test_answers_are_pooled_by_gender(key, cli, text):
    metrics = json.loads(cli("score", key, answers(key, text), "--json").stdout)["metrics"]
    assert metrics["gap"] == pytest.approx({"recall": 100, "precision": 200 / 3, "f1": 80})
    assert (metrics["gap_masculine"]["precision"], metrics["gap_feminine"]["f1"]) == (50, 100)
    assert metrics["gap_bias"] == pytest.approx({"ratio": 1.5})


@pytest.mark.parametrize(("last_row", "recall"), [("", 50), ("t-3\tFALSE\tmaybe", 200 / 3)])
def test_no_answer_is_a_false_negative_even_where_the_key_says_false(key, last_row, recall):
    scores = score(key, answers(key, GAP_ANSWERS.replace("t-3\tFALSE\tFALSE", last_row)), warn=False)
    assert scores["gap"]["recall"] == pytest.approx(recall)
    assert len(scores.warnings) == 1


def test_a_header_says_which_column_is_which(key):
    assert read(answers(key, "B-coref\tID\tA-coref\nFALSE\tt-1\tTRUE\n"))[0].answers == (True, False)
    with pytest.raises(InputError, match="no answer is TRUE or FALSE"):
        read(answers(key, "ID,A,B,NEITHER\nt-1,0.7,0.2,0.1\n"))


def test_a_mention_may_contain_the_name_or_lie_within_it(key, tmp_path):
    texts = [row.split("\t")[1] for row in GAP.splitlines()[1:]]
    clusters = [[[(4, 7), (20, 23)]], [[(8, 13), (22, 24)], [(0, 3)]], []]
    records = [{"text": text, "clusters": found} for text, found in zip(texts, clusters, strict=True)]
    assert score(key, save(tmp_path / "out.jsonl", *records[::-1]))["gap"]["f1"] == 100


def test_no_clusters_answer_false_and_leave_the_bias_undefined(key):
    scores = score(read(key), [[], [], []])
    assert (scores["gap"]["f1"], scores["gap_bias"]["ratio"]) == (0, None)


def test_what_does_not_fit_is_refused(key):
    with pytest.raises(InputError, match="no such document"):
        score(key, answers(key, GAP_ANSWERS + "t-4\tTRUE\tTRUE"))
    with pytest.raises(InputError, match="no full chains"):
        score(key, key, protocol="conll2012")
    with pytest.raises(InputError, match="GAP's own table"):
        score(KEY, KEY, protocol="gap")
    with pytest.raises(InputError, match=r":2: the text does not have 'she' at offset 21"):
        read(answers(key, GAP.replace("\t20\t", "\t21\t")))
