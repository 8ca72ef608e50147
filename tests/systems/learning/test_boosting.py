import json

import numpy as np
import pytest

from harness.systems.learning.boosting import BoostedTrees, Vocabulary


@pytest.fixture(scope="module")
def rows():
    return np.random.default_rng(0).integers(0, 6, (600, 3)).astype(np.float32)


def fitted(rows):
    return BoostedTrees.fit(
        rows, np.isin(rows[:, 0], [1, 4]), rounds=20, categorical=[0], min_data_per_group=5
    )


def test_trees_learn_and_survive_json(rows):
    trees = fitted(rows)
    restored = BoostedTrees.restore(json.loads(json.dumps(trees.state())))
    assert np.array_equal(trees.margins(rows) > 0, np.isin(rows[:, 0], [1, 4]))
    assert np.array_equal(restored.margins(rows), trees.margins(rows))
    assert restored.margins(rows[:0]).shape == (0,)


def test_training_twice_gives_the_same_text(rows):
    assert fitted(rows).state() == fitted(rows).state()


def test_damaged_trees_never_reach_lightgbm(rows):
    state = fitted(rows).state()
    with pytest.raises(ValueError, match="checksum"):
        BoostedTrees.restore(state | {"trees": state["trees"][:900]})


def test_rare_and_unseen_values_share_a_code():
    assert Vocabulary.of("abbcc", minimum=2).codes("abcz").tolist() == [0, 1, 2, 0]
