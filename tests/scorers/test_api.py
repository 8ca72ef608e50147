import pickle

import numpy as np
import pytest
from pytest import approx

from harness import Document, InputError, InputWarning, Mention, Scorer, score
from harness.scorers import scorer as scorer_module

KEYS = [[[(0, 0), (2, 3), (5, 5)], [(7, 7), (9, 9)]], [[(1, 1), (4, 4)]], [[(0, 1), (3, 3), (6, 6)]]]
RESPONSES = [[[(0, 0), (2, 3)], [(5, 5), (7, 7), (9, 9)]], [[(1, 1), (4, 4)]], [[(0, 1), (6, 6)]]]


def test_one_document_a_list_and_a_dict_are_told_apart():
    assert score(KEYS[0], RESPONSES[0]).headline("muc") == approx(200 / 3)
    by_id = [dict(zip("abc", side, strict=True)) for side in (KEYS, RESPONSES)]
    by_id[1] = dict(reversed(by_id[1].items()))
    assert score(KEYS, RESPONSES).counts["muc"].sum(axis=0).tolist() == [4, 6, 4, 5]
    assert score(*by_id).metrics == score(KEYS, RESPONSES).metrics


def test_arrays_and_sets_are_clusters_too():
    response = [np.array(cluster) for cluster in RESPONSES[0]]
    assert (
        score([set(cluster) for cluster in KEYS[0]], response).metrics == score(KEYS[0], RESPONSES[0]).metrics
    )


@pytest.mark.parametrize("response", [[], [[]]])
def test_an_empty_response_scores_0_with_a_warning(response):
    with pytest.warns(InputWarning, match="no mentions"):
        assert score(KEYS[0], response).headline("conll") == 0


@pytest.mark.parametrize(
    "response",
    [[[(3, 2)]], [[(-1, 2)]], [[(1.5, 2)]], [[(1, 2, 3)]], [["he", "it"]], [[1, 2]], [1, 2], [[None]], 5],
)
def test_what_is_not_clusters_is_refused(response):
    with pytest.raises(InputError):
        score(KEYS[0], response)


def test_documents_must_correspond():
    with pytest.raises(InputError, match="3 documents and the response 2"):
        score(KEYS, RESPONSES[:2])
    with pytest.raises(InputError, match="stray"):
        score({"a": KEYS[0]}, {"a": KEYS[0], "stray": KEYS[1]})
    with pytest.raises(InputError, match="outside"):
        score(Document(id="d", words=("a", "b")), [[(0, 0), (2, 2)]])


def test_wrong_options_are_refused():
    with pytest.raises(InputError, match="match"):
        score(KEYS, RESPONSES, match="fuzzy")
    with pytest.raises(InputError, match="rouge"):
        score(KEYS, RESPONSES, metrics="muc,rouge")
    with pytest.raises(TypeError, match="singleton"):
        score(KEYS, RESPONSES, singleton="drop")


def test_merged_workers_and_small_batches_equal_one_pass(monkeypatch):
    whole = score(KEYS, RESPONSES)
    monkeypatch.setattr(scorer_module, "BATCH_SIZE", 1)
    workers = [Scorer(), Scorer(), Scorer()]
    for worker, key, response in zip([workers[0], workers[0], workers[1]], KEYS, RESPONSES, strict=True):
        worker.add(key, response)
    merged = Scorer().merge(*(pickle.loads(pickle.dumps(worker)) for worker in workers)).result()
    assert (merged.metrics, merged.signature) == (whole.metrics, whole.signature)


def test_merging_refuses_other_settings_and_a_document_seen_twice():
    one, other, again = Scorer(), Scorer(singletons="drop"), Scorer()
    for scorer in one, other, again:
        scorer.add(KEYS[0], RESPONSES[0], id="a")
    with pytest.raises(InputError, match="settings"):
        one.merge(other)
    with pytest.raises(InputError, match="twice"):
        one.merge(again).result()


def test_each_kind_of_warning_is_given_once_with_its_places():
    keys = {"a": [[(0, 0), (1, 1)], [(2, 2)]], "b": KEYS[1], "c": KEYS[2]}
    responses = {"a": [[(0, 0), (1, 1)]] * 20, "c": []}
    warnings = score(keys, responses, warn=False).warnings
    assert len(warnings) == 4
    for words in (
        "no response, and counts as unanswered (1: b)",
        "no mentions (1: c)",
        "response (38: a, words 0-0",
        "key has singletons",
    ):
        assert any(words in warning for warning in warnings), words


def test_breakdowns_and_frames():
    def document(name, genre, person, place):
        entities = [
            [Mention(at, at, kind) for at in words] for kind, words in [("person", person), ("place", place)]
        ]
        return Document(id=name, genre=genre, words=tuple(name * 6), entities=tuple(map(tuple, entities)))

    keys = [document("a", "news", [0, 1, 2], [3, 4]), document("b", "bio", [0, 1], [3, 4])]
    result = score(keys, [document("a", None, [0, 1], [3, 4]), keys[1]], by_entity_type=True)
    assert result.by("genre")["bio"]["muc"]["recall"] == 100
    assert result.by("document")["a"]["muc"]["recall"] == approx(200 / 3)
    assert result.to_frame("entity-type").loc[("person", "muc"), "recall"] == approx(200 / 3)
    assert result.to_frame("entity-type").loc[("place", "muc"), "recall"] == 100
    assert result.to_frame().loc["muc", "recall"] == approx(80)


def test_the_signature_names_the_settings_and_the_key():
    signature = score(KEYS, RESPONSES, singletons="drop", ace_edition=2005).signature
    assert signature.split("|")[1:-1] == [
        "protocol:conll2012",
        "match:exact",
        "singletons:drop",
        "ace-style:2005,level,singletons=drop,types=none",
    ]
    assert score(KEYS, KEYS).fingerprint == score(KEYS[::-1], RESPONSES[::-1]).fingerprint
    assert score(KEYS, KEYS).fingerprint != score(RESPONSES, KEYS).fingerprint


def test_generators_at_any_level_score_like_lists():
    def lazy(value):
        return value if isinstance(value, int) else map(lazy, value)

    assert score(lazy(KEYS), lazy(RESPONSES)).metrics == score(KEYS, RESPONSES).metrics
    assert score(lazy(KEYS[0]), lazy(RESPONSES[0])).metrics == score(KEYS[0], RESPONSES[0]).metrics


def test_a_response_may_open_with_nothing():
    assert score(KEYS[:2], [None, KEYS[1]], warn=False)["muc"]["recall"] == 25
    assert score(KEYS[0], [[], []], warn=False)["muc"]["recall"] == 0


def test_a_refused_document_leaves_the_scorer_as_it_was():
    scorer = Scorer()
    with pytest.raises(InputError):
        scorer.add(KEYS[0], [[(3, 1)]])
    scorer.add(KEYS[0], RESPONSES[0])
    assert scorer.result().metrics == score(KEYS[0], RESPONSES[0]).metrics
    with pytest.raises(InputError, match="twice"):
        scorer.merge(scorer)


def test_mentions_nested_past_the_limit_are_refused():
    key = Document(id="d", words=("a",) * 20_000)
    with pytest.raises(InputError, match="nest so deeply"):
        score(key, [[(start, 19_999) for start in range(5_000)]])


@pytest.mark.parametrize(
    ("start", "end", "hint"), [(0, 1, "exclusive"), (0, -1, "inclusive"), (1, 1, "from 1")]
)
def test_spans_that_count_another_way_are_no_quiet_zero(start, end, hint):
    key = [[(at, at + 1) for at in range(0, 25, 5)]]
    [warning] = score(key, [[(a + start, b + end) for a, b in key[0]]], warn=False).warnings
    assert hint in warning
    assert not score(key, [[(a + 2, b + 2) for a, b in key[0]]], warn=False).warnings
