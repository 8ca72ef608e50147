import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from harness import Scorer
from tests.support.metric_definitions import RECALLS, SPANS, blanc_as_scorer_pl, mor, partitions


def scores(*pairs, **options):
    scorer = Scorer(**options)
    for key, response in pairs:
        scorer.add(key, response)
    return scorer.result(warn=False)


def letters(text):
    return [[(ord(letter), ord(letter)) for letter in cluster] for cluster in text.split()]


@pytest.mark.parametrize(
    ("metric", "recall", "precision"),
    [
        ("mentions", 6 / 7, 6 / 8),
        ("muc", 2 / 5, 2 / 5),
        ("b3", (4 / 3 + 1 / 3 + 1 / 4 + 4 / 4) / 7, (2 + 1 / 2 + 1 / 2 + 1) / 8),
        ("ceaf_m", 4 / 7, 4 / 8),
        ("ceaf_e", (4 / 5 + 1 / 2) / 2, (4 / 5 + 1 / 2) / 3),
        ("blanc", (2 / 9 + 8 / 12) / 2, (2 / 8 + 8 / 20) / 2),
        ("lea", (3 / 3 + 4 / 6) / 7, (2 + 4 / 6) / 8),
    ],
)
def test_worked_example(metric, recall, precision):
    figures = scores((letters("abc defg"), letters("ab cd fghi")))[metric]
    assert (figures["recall"], figures["precision"]) == approx((100 * recall, 100 * precision))


def test_conll_is_the_mean_of_three():
    result = scores((letters("abc defg"), letters("ab cd fghi")))
    assert result.headline("conll") == approx((40 + 500 / 11 + 52) / 3)


@given(partitions(), partitions())
def test_metrics_equal_their_definitions(key, response):
    result = scores((key, response))
    wanted, answered = ([set(cluster) for cluster in side] for side in (key, response))
    for name, recall in RECALLS.items():
        assert result[name]["recall"] == approx(100 * recall(wanted, answered)), name
        assert result[name]["precision"] == approx(100 * recall(answered, wanted)), name


@given(*[st.lists(st.lists(st.sampled_from(SPANS[:7]), min_size=1, max_size=4), max_size=4)] * 2)
def test_blanc_counts_distinct_pairs_with_any_repeats(key, response):
    # A later copy of a key mention leaves the response before anything is counted.
    unseen = {span for cluster in key for span in cluster}
    in_key = set(unseen)
    kept = [
        [s for s in cluster if s not in in_key or (s in unseen and not unseen.remove(s))]
        for cluster in response
    ]
    figures = scores((key, response))["blanc"]
    assert (figures["recall"] / 100, figures["precision"] / 100) == approx(blanc_as_scorer_pl(key, kept))


@given(partitions(min_size=7), st.sampled_from(["conll2012", "corefud"]))
def test_a_key_scores_100_against_itself(key, protocol):
    result = scores((key, key), protocol=protocol)
    assert {name: result.headline(name) for name in result.metrics if name != "zero"} == {
        name: approx(100) for name in result.metrics if name != "zero"
    }


@given(partitions(), partitions(), st.integers(), st.sampled_from(["exact", "partial", "head"]))
def test_order_does_not_matter(key, response, seed, match):
    rng = random.Random(seed)

    def shuffled(clusters):
        return rng.sample([rng.sample(cluster, len(cluster)) for cluster in clusters], len(clusters))

    one, other = (
        scores(pair, match=match) for pair in [(key, response), (shuffled(key), shuffled(response))]
    )
    assert one.signature == other.signature
    for name, counts in one.counts.items():
        assert counts == approx(other.counts[name]), name


@given(partitions(), partitions())
def test_swapping_sides_swaps_precision_and_recall(key, response):
    options = {"protocol": "corefud", "match": "exact", "singletons": "keep"}
    forward, backward = scores((key, response), **options), scores((response, key), **options)
    for name in [*RECALLS, "blanc", "mor"]:
        assert forward[name]["recall"] == approx(backward[name]["precision"]), name


@given(
    st.lists(st.tuples(partitions(), partitions()), min_size=2, max_size=4),
    st.sampled_from(["conll2012", "corefud"]),
)
def test_a_documents_counts_do_not_depend_on_its_neighbours(pairs, protocol):
    together = scores(*pairs, protocol=protocol)
    alone = [scores(pair, protocol=protocol) for pair in pairs]
    for name in together.metrics:
        assert together.counts[name] == approx(np.vstack([one.counts[name] for one in alone])), name


def test_the_official_scorers_disagree_on_a_blanc_class_that_the_key_lacks():
    pair = letters("a b c"), letters("ab c")
    assert scores(pair).headline("blanc") == approx(80)
    assert scores(pair, protocol="corefud", singletons="keep").headline("blanc") == approx(40)


def test_a_repeated_key_mention_stays_in_the_earliest_response_entity_only_under_conll2012():
    pair = letters("ab cd"), letters("ab bcd")
    assert scores(pair).headline("muc") == approx(100)
    figures = scores(pair, protocol="corefud")["muc"]
    assert (figures["recall"], figures["precision"]) == approx((50, 200 / 3))


def test_b3_with_a_repeat_in_the_key_is_as_scorer_pl_has_it():
    # b is looked up in the last entity, yet a finds it in its own: 2/2 + 1/2.
    assert scores((letters("ab bc"), letters("ab"))).counts["b3"].tolist() == [[1.5, 4, 1.5, 2]]


def test_singletons_go_before_matching():
    result = scores((letters("ab c"), letters("abc")), singletons="drop")
    assert result["mentions"] == approx({"recall": 100, "precision": 200 / 3, "f1": 80})


def test_mor_pairs_mentions_for_the_most_shared_words():
    key, response = [[(0, 3), (4, 5)]], [[(2, 5), (0, 0)]]
    assert scores((key, response), protocol="corefud").counts["mor"].tolist() == [[3, 6, 3, 5]]


@given(*[st.lists(st.sampled_from(SPANS), unique=True, min_size=1, max_size=4)] * 2)
def test_mor_agrees_with_its_definition(key, response):
    figures = scores(([key], [response]), protocol="corefud", singletons="keep", metrics="mor")["mor"]
    assert figures["recall"] == approx(100 * mor([key], [response]))
    assert figures["precision"] == approx(100 * mor([response], [key]))
