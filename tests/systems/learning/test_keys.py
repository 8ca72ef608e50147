import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from harness.systems.learning.keys import KeyIndex, distinct
from harness.systems.learning.mention_table import MISSING

keys = st.integers(0, 2**62)


@given(st.sets(keys), st.lists(keys))
def test_it_finds_what_a_dictionary_does(held, others):
    places = {key: place for place, key in enumerate(sorted(held))}
    queries = [*others, *held]
    found = KeyIndex(np.array(list(places), np.int64)).find(np.array(queries, np.int64))
    assert found.tolist() == [places.get(key, MISSING) for key in queries]


def test_keys_that_share_a_slot_are_all_found():
    held = np.unique(np.random.default_rng(0).integers(2**60, size=5000)) * 2
    index = KeyIndex(held)
    assert len(set(index._slots(held))) < len(held)
    assert (index.find(held) == np.arange(len(held))).all() and (index.find(held + 1) == MISSING).all()


@given(st.lists(keys | st.integers(0, 3)))
def test_distinct_keys_are_those_of_a_set(given_keys):
    assert distinct(np.array(given_keys, np.int64)).tolist() == sorted(set(given_keys))
