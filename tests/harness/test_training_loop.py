"""Scoring what a training loop has in memory: arrays, word pieces, repeats and named mentions."""

import pickle
import random

import numpy as np
import pytest

import harness
from harness import InputError, Scorer

pytestmark = pytest.mark.filterwarnings("ignore::harness.InputWarning")

KEY = [[(0, 1), (5, 5), (9, 9)], [(3, 3), (7, 8)]]
RESPONSE = [[(0, 1), (5, 5)], [(3, 3), (9, 9), (6, 6)]]
TEXT = harness.Document(id="story", words=tuple("abcdefghij"))
# Each word has two pieces, between two special tokens.
WORD_MAP = [None, *(word for word in range(10) for _ in range(2)), None]


def each(clusters, change):
    return [[change(*span) for span in cluster] for cluster in clusters]


def in_pieces(clusters):
    return each(clusters, lambda start, end: (2 * start + 1, 2 * end + 3))


def padded(clusters, padding=-1):
    array = np.full((4, 5, 2), padding)
    for row, cluster in enumerate(clusters):
        array[row, : len(cluster)] = cluster
    return array


def flat(*sides, **options):
    return harness.score(*sides, **options).flat()


def test_flat_gives_floats_by_metric_and_field():
    figures = harness.score(KEY, RESPONSE, metrics="muc,conll,pronouns").flat("dev/")
    assert figures["dev/muc/recall"] == pytest.approx(100 / 3)
    assert "dev/conll/f1" in figures
    assert {type(value) for value in figures.values()} == {float}


def test_reset_forgets_the_documents_and_leaves_earlier_results_alone():
    scorer = Scorer(on_repeat="skip", metrics="muc")
    scorer.add(KEY, RESPONSE, id=0)
    before = scorer.result()
    scorer.reset()
    scorer.add(KEY, KEY, id=0)
    assert scorer.result().flat() == {"muc/recall": 100, "muc/precision": 100, "muc/f1": 100}
    assert before.documents == ("0",) and before["muc"]["f1"] < 100


@pytest.mark.parametrize("seed", range(5))
def test_workers_that_repeat_documents_score_as_one_pass_does(seed):
    rng = random.Random(seed)
    responses = {number: rng.choice([KEY, RESPONSE, RESPONSE[:1], [], None]) for number in range(7)}
    workers = [Scorer(on_repeat="skip") for _ in range(3)]
    for number in [*responses, *rng.choices(range(7), k=6)]:
        rng.choice(workers).add(KEY, responses[number], id=np.int64(number))
    first, *others = pickle.loads(pickle.dumps(workers))
    merged, once = first.merge(*others).result(), harness.score(dict.fromkeys(responses, KEY), responses)
    assert (merged.by("document"), merged.signature) == (once.by("document"), once.signature)
    assert sorted(merged.notices) == sorted(once.notices)


def test_skipping_keeps_the_first_and_warns_if_ids_cannot_be_trusted():
    scorer = Scorer(on_repeat="skip")
    scorer.add(KEY, KEY, id="a")
    scorer.add(KEY, RESPONSE, id="a")
    assert scorer.result()["muc"]["f1"] == 100 and not scorer.result().warnings
    scorer.add(RESPONSE, KEY, id="a")
    scorer.add(KEY, KEY)
    other_key, no_id = scorer.result().warnings
    assert "its key differs" in other_key and "some have none" in no_id


def test_a_repeat_is_refused_by_default():
    scorer = Scorer()
    scorer.add_batch([KEY, KEY], [KEY, KEY], np.array([1, 1]))
    with pytest.raises(InputError, match='on_repeat="skip"'):
        scorer.result()


@pytest.mark.parametrize("padding", [-1, -100, 0])
def test_padded_pieces_with_exclusive_ends_score_as_words_do(padding):
    key, response = (padded(in_pieces(side), padding) for side in (KEY, RESPONSE))
    options = {"padding": padding, "exclusive_ends": True}
    expected = harness.score(KEY, RESPONSE).to_dict()
    assert harness.score(key, response, word_map=WORD_MAP, **options).to_dict() == expected
    assert (
        harness.score(KEY, response, word_map=WORD_MAP, response_only=True, **options).to_dict() == expected
    )
    keys, responses = np.stack([key, key]), np.stack([response, padded([], padding)])
    maps = np.array([[-1 if word is None else word for word in WORD_MAP]] * 2)
    scorer = Scorer(**options)
    scorer.add_batch(keys, responses, word_maps=maps)
    assert scorer.result().flat() == flat([KEY, KEY], [RESPONSE, []])
    assert flat(keys, responses, word_map=maps, **options) == flat([KEY, KEY], [RESPONSE, []])


def test_a_span_on_a_special_token_is_a_wrong_mention():
    scores = harness.score([[(1, 2), (3, 4)]], [[(0, 2), (3, 3)]], word_map=WORD_MAP)
    assert scores["mentions"] == {"recall": 50, "precision": 50, "f1": 50}


@pytest.mark.parametrize(
    "name",
    [
        lambda start, end: f"m{start}-{end}",
        lambda start, end: 10 * start + end,
        lambda start, end: ("doc1", start, end),
        lambda start, end: ["doc1", start, end],
        lambda start, end: (2, start, end),
        lambda start, end: ("doc1", (start, end)),
        lambda start, end: frozenset({start, -end - 1}),
        lambda start, end: (start, end) if start else "first",
    ],
)
def test_any_hashable_scores_as_the_span_that_it_names(name):
    key, response = each(KEY, name), each(RESPONSE, name)
    assert flat(key, response) == pytest.approx(flat(KEY, RESPONSE))
    assert flat({"a": key, "b": key}, {"a": response}) == pytest.approx(flat([KEY, KEY], [RESPONSE, None]))
    reordered = [cluster[::-1] for cluster in key[::-1]]
    assert harness.score(key, response).signature == harness.score(reordered, key).signature


def test_a_list_of_documents_with_named_mentions():
    assert harness.score([[["a", "b"]], [["c", "d"]]], [[["a", "b"]], []])["muc"]["recall"] == 50


def test_errors_and_diff_quote_named_mentions():
    key = [["a", "b", "c"]]
    changes = harness.diff(key, [["a", "b", "c", "x"]], [["a", "b", "c", "y"]])
    assert (len(changes.fixed), len(changes.broken)) == (1, 1)
    assert [link.error for link in harness.errors(key, [["a", "b"]]).links] == ["missed"]


def test_errors_name_the_right_document_whatever_the_order():
    analysis = harness.errors({"z": KEY, "a": KEY}, {"z": RESPONSE, "a": KEY})
    assert {link.document for link in analysis.links} == {"z"}


def test_compare_errors_and_diff_take_the_same_options():
    options = {"padding": -1, "exclusive_ends": True, "word_map": WORD_MAP}
    key, response = padded(in_pieces(KEY)), padded(in_pieces(RESPONSE))
    assert harness.errors(key, response, **options).links == harness.errors(KEY, RESPONSE).links
    assert harness.diff(key, response, key, **options).fixed == harness.diff(KEY, RESPONSE, KEY).fixed
    lazy = (iter(cluster) for cluster in key)
    result = harness.compare(lazy, {"old": response, "new": key}, metrics="muc", **options)
    assert result.comparisons[0].delta == pytest.approx(200 / 3)


@pytest.mark.parametrize("name", ["out.jsonl", "out.conll", "out.conllu"])
def test_clusters_are_written_on_the_words_of_a_key(tmp_path, name):
    options = {"padding": -1, "exclusive_ends": True, "word_map": WORD_MAP}
    harness.write(padded(in_pieces(KEY)), tmp_path / name, key=TEXT, **options)
    [written] = harness.read(tmp_path / name)
    assert written.words == TEXT.words and flat(written, KEY)["conll/f1"] == 100
    harness.convert({written.id: RESPONSE}, tmp_path / f"2{name}", key=tmp_path / name)
    assert flat(written, tmp_path / f"2{name}") == flat(written, RESPONSE)


def test_clusters_alone_are_written_only_as_jsonl(tmp_path):
    harness.write({"a": RESPONSE, "b": []}, tmp_path / "out.jsonl")
    assert flat({"a": KEY, "b": KEY}, tmp_path / "out.jsonl") == flat([KEY, KEY], [RESPONSE, []])
    with pytest.raises(InputError, match="key="):
        harness.write(RESPONSE, tmp_path / "out.conll")


@pytest.mark.parametrize(
    "bad",
    [
        None,
        3,
        [3],
        [[None]],
        [[(0, 1, 2)]],
        [[(4, 2)]],
        [[{"start": 0, "end": 1}]],
        [["a"]],
        {"a": 3},
        np.ones((1, 2, 2)),
        [TEXT, 3],
    ],
    ids=repr,
)
def test_bad_input_is_an_input_error_everywhere(bad, tmp_path):
    for call in (
        lambda: harness.score(KEY, bad),
        lambda: harness.errors(KEY, bad),
        lambda: harness.diff(KEY, KEY, bad),
        lambda: harness.compare(KEY, {"old": KEY, "new": bad}),
        lambda: harness.write(bad, tmp_path / "out.jsonl"),
        lambda: harness.convert(bad, tmp_path / "out.jsonl"),
    ):
        with pytest.raises(InputError):
            call()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "padding=-1"),
        ({"padding": 0}, "first word"),
        ({"padding": -1, "word_map": [0, 1]}, "word pieces"),
        ({"padding": -1, "word_map": [0.5]}, "not a word map"),
        ({"padding": -1, "word_map": WORD_MAP}, "response_only=True"),
        ({"padding": -1, "word_map": [WORD_MAP] * 2}, "2 word maps"),
    ],
)
def test_a_wrong_layout_is_explained(options, message):
    with pytest.raises(InputError, match=message):
        harness.score(padded(KEY), padded(KEY), **options)


def test_the_printed_form_leads_with_the_settings():
    printed = str(harness.score(KEY, RESPONSE))
    assert printed.startswith("Scores(protocol conll2012, 1 document, exact match, singletons kept: ")


def test_python_names_keywords_and_the_command_names_flags(cli, tmp_path):
    files = tmp_path / "key.conll", tmp_path / "response.conll"
    harness.write([*KEY, [(2, 2)]], files[0], key=TEXT)
    harness.write(KEY, files[1], key=TEXT)
    assert "--singletons drop" in cli("score", *files).stderr
    with pytest.warns(harness.InputWarning, match='singletons="drop"'):
        harness.score(*files)


def test_ids_that_are_the_same_as_text_are_refused():
    key = [[(0, 0), (2, 2)]]
    with pytest.raises(InputError, match="two ids of the key are the same as text"):
        harness.score({1: key, "1": key}, {1: key, "1": []})
    with pytest.raises(InputError, match="two ids of word_map are the same as text"):
        harness.score({1: key}, {1: key}, word_map={1: [0, 1, 2], "1": [0, 0, 1]})
    with pytest.raises(InputError, match="two names of systems are the same as text"):
        harness.compare(key, {1: key, "1": key})
