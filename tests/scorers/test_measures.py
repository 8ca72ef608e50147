import pytest

import harness
from harness.scorers.measures import Measure, parse_measures
from harness.scorers.metrics import METRICS

CHAIN = [[(0, 0), (2, 2), (4, 4)]]


@pytest.mark.parametrize(
    ("typed", "measure", "printed"),
    [
        ("conll", Measure("conll", "", "f1"), "conll"),
        ("MUC:f1", Measure("muc"), "muc"),
        ("ceaf-e:recall", Measure("ceaf_e", field="recall"), "ceaf_e:recall"),
        ("ace/PER", Measure("ace", "PER", "value"), "ace/PER"),
        ("b3/a/b:c:precision", Measure("b3", "a/b:c", "precision"), "b3/a/b:c:precision"),
    ],
)
def test_a_measure_is_parsed_and_printed(typed, measure, printed):
    assert Measure.parse(typed) == measure == Measure.parse(printed)
    assert str(measure) == printed


@pytest.mark.parametrize("typed", ["", "bleu", "muc:nonsense", "/person"])
def test_an_unknown_measure_is_refused(typed):
    with pytest.raises(harness.InputError, match="no metric is called"):
        Measure.parse(typed)


def test_two_spellings_are_one_measure():
    assert parse_measures("bcub, b3:f1,,muc") == [Measure("b3"), Measure("muc")]


def test_an_entity_type_that_ends_like_a_field_stays_whole():
    assert Measure.of_counts("muc/x:recall") == Measure("muc", "x:recall", "f1")


def test_a_measure_finds_its_value():
    scores = harness.score(CHAIN, [[(0, 0), (2, 2)]], metrics="muc")
    assert Measure("muc", field="recall").value(scores) == 50
    assert Measure("b3").value(scores) is None


def test_the_key_total_does_not_depend_on_the_response():
    expected = {"mentions": 3, "muc": 2, "b3": 3, "ceaf_m": 3, "ceaf_e": 1, "blanc": 3, "lea": 3, "conll": 6}
    for response in CHAIN, [[(7, 7), (8, 8)]]:
        scores = harness.score(CHAIN, response, warn=False)
        totals = {name: METRICS[name].key_total(scores.total(name)) for name in scores.metric_names}
        assert totals == pytest.approx(expected | {"ace": 1})


def test_scores_know_whether_they_are_of_pronouns_only():
    assert harness.score(CHAIN, CHAIN, metrics="pronouns").pronouns_only
    assert not harness.score(CHAIN, CHAIN, metrics="muc,pronouns").pronouns_only
