"""Work that is put off until it is asked for must give what it would have given at once."""

import copy
import pickle
import random
import sys
import warnings

import pytest

import harness
from harness import Document, InputError, InputWarning, Mention, Scorer
from harness.scorers import scorer as scorer_module
from harness.scorers import tally
from harness.scorers.metrics import METRICS

KEY = [[[0, 1], [5, 5], [9, 9]], [[3, 3], [7, 8]], [[11, 11]]]
RESPONSE = [[[0, 1], [5, 5], [5, 5]], [[3, 3], [9, 9], [6, 6]]]


def everything(scores):
    return (
        scores.to_dict("document"),
        scores.notices,
        {name: rows.tolist() for name, rows in scores.counts.items()},
    )


def forbidden(*_):
    raise AssertionError("this was not asked for")


def test_one_figure_costs_no_hash_warning_or_other_metric(monkeypatch):
    expected = harness.score(KEY, RESPONSE, warn=False).headline("conll")
    monkeypatch.setattr(tally, "digest", forbidden)
    monkeypatch.setattr(tally.notices, "repeats", forbidden)
    monkeypatch.setitem(METRICS, "ace", METRICS["ace"]._replace(counts=forbidden))
    scores = harness.score(KEY, RESPONSE, warn=False)
    assert scores.headline("conll") == expected
    for member in "signature", "warnings", "metrics":
        with pytest.raises(AssertionError, match="not asked for"):
            getattr(scores, member)


def test_warnings_are_still_issued_by_the_call():
    with pytest.warns(InputWarning, match="exclusive"):
        harness.score([[(0, 0), (5, 5)]], [[(0, 1), (5, 6)]], metrics="conll")


@pytest.mark.parametrize("mention", [list, str])
def test_changing_the_lists_afterwards_changes_nothing(mention):
    key, response = ([list(map(mention, cluster)) for cluster in side] for side in (KEY, RESPONSE))
    expected = everything(harness.score(key, response, warn=False))
    scores, scorer = harness.score(key, response, warn=False), Scorer()
    scorer.add(key, response)
    for cluster in key + response:
        if mention is list:
            cluster[0][1] += 1
        cluster.pop()
    key.clear()
    assert everything(scores) == everything(scorer.result(warn=False)) == expected


def test_a_result_is_not_changed_by_what_its_scorer_does_next():
    scorer, other = Scorer(), Scorer()
    scorer.add(KEY, RESPONSE)
    first, second = scorer.result(warn=False), scorer.result(warn=False)
    other.add(RESPONSE, None, "other")
    scorer.add(KEY, KEY)
    scorer.merge(other).result(warn=False)
    assert everything(first) == everything(harness.score(KEY, RESPONSE, warn=False))
    scorer.reset()
    assert everything(second) == everything(first)


@pytest.mark.parametrize("step", ["counted", "findings", "hashes"])
def test_a_result_can_be_read_while_another_thread_uses_its_scorer(step):
    scorer = Scorer()
    scorer.add(KEY, RESPONSE)
    scores = scorer.result(warn=False)

    def switch_threads(frame, event, _):
        if event == "call" and frame.f_code.co_name == step:
            pickle.dumps(scorer)  # as a checkpoint does

    sys.setprofile(switch_threads)
    try:
        read = everything(scores)
    finally:
        sys.setprofile(None)
    assert read == everything(harness.score(KEY, RESPONSE, warn=False))


@pytest.mark.parametrize("options", [{"metrics": "mor"}, {"match": "partial"}])
def test_too_many_overlaps_are_refused_by_the_call_and_not_later(options, monkeypatch):
    monkeypatch.setattr("harness.scorers.matching.spans.MAX_OVERLAPS", 1)
    with pytest.raises(InputError, match="overlap"):
        harness.score([[(0, 8), (0, 9)]], [[(0, 2), (0, 3)]], warn=False, **options)


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda scores: pickle.loads(pickle.dumps(scores))])
def test_a_result_that_was_never_read_can_be_copied(copied):
    scores = harness.score(KEY, RESPONSE, warn=False)
    assert everything(copied(scores)) == everything(scores)
    assert b"Packed" not in pickle.dumps(harness.score(KEY, RESPONSE, warn=False))


@pytest.mark.parametrize("seed", range(12))
def test_plain_clusters_score_as_documents_do_however_they_are_batched(seed, monkeypatch):
    rng = random.Random(seed)

    def clusters():
        starts = [[rng.randrange(12) for _ in range(rng.randint(1, 4))] for _ in range(rng.randrange(5))]
        return [[(start, start + rng.randrange(2)) for start in cluster] for cluster in starts]

    def document(id, spans):
        return Document(id=id, entities=tuple(tuple(Mention(*span) for span in one) for one in spans))

    pairs = {f"d{number}": (clusters(), clusters()) for number in range(6)}
    options = rng.choice([{}, {"singletons": "drop"}, {"protocol": "corefud"}, {"by_entity_type": True}])
    monkeypatch.setattr(scorer_module, "BATCH_SIZE", rng.choice([1, 30, 1000]))
    monkeypatch.setattr(scorer_module, "MOST_UNHASHED", rng.choice([0, 15, 1000]))
    plain, documents = Scorer(**options), Scorer(**options)
    for id, (key, response) in pairs.items():
        plain.add(key, response, id)
        documents.add(document(id, key), document(id, response))
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        ours, theirs = plain.result(), documents.result()
    assert ours["conll"] == theirs["conll"] == ours.metrics["conll"]
    assert everything(ours) == everything(theirs)
