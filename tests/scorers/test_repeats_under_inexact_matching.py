"""A response earns nothing by repeating a mention that matches the key's only by its head or in part."""

import pytest

import harness


@pytest.mark.parametrize("match", ["head", "partial"])
def test_copies_of_an_inexact_match_count_once(match):
    key = [[(2, 4), (9, 9)]]
    once, twice = (
        harness.score(key, [[(2, 2)] * copies], match=match, protocol="conll2012", warn=False)
        for copies in (1, 2)
    )
    assert twice["muc"]["recall"] == 0
    for metric in ("b3", "ceaf_e", "conll"):
        assert twice[metric] == once[metric]
