from hypothesis import given
from hypothesis import strategies as st

from corefio.syntax.dependencies import IN_A_CYCLE, ROOT, children_of, depths

any_parents = st.integers(0, 12).flatmap(
    lambda length: st.lists(st.integers(ROOT, length - 1), min_size=length, max_size=length)
)


@given(any_parents)
def test_each_word_is_listed_under_its_parent_in_text_order(parents):
    children = children_of(parents)
    for head in [ROOT, *range(len(parents))]:
        assert children[head] == [word for word, parent in enumerate(parents) if parent == head]


@given(any_parents)
def test_a_depth_is_the_number_of_steps_down_from_a_root(parents):
    children = children_of(parents)
    expected = [IN_A_CYCLE] * len(parents)
    level, depth = children[ROOT], 0
    while level:
        for word in level:
            expected[word] = depth
        level = [child for word in level for child in children[word]]
        depth += 1
    assert depths(parents).tolist() == expected
