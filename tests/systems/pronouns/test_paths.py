from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.systems.pronouns.candel.index import PathIndex
from harness.systems.pronouns.candel.operations import generalize, specialize
from harness.systems.pronouns.paths import ANYTHING, Node, ParsePath, has_one_inflection, matches, parse, step

DAWN_NEGOTIATES = parse("#PRP$ +NP +PP +VP +S -NP")
DAWN_INTENDS = parse("#PRP$ +NP +VP +VP +S -NP")


def all_paths(tags, longest):
    return [
        ParsePath(tuple(map(step, "#" + "+" * ups + "-" * (length - 1 - ups), labels)))
        for length in range(1, longest + 1)
        for ups in range(length)
        for labels in product(tags, repeat=length)
    ]


UNIVERSE = all_paths("abz", 5)
paths = st.sampled_from(UNIVERSE)
rules = st.sampled_from(["example", "complete"])


@st.composite
def matching(draw, path, stars="_"):
    """A hypothesis that matches the path."""
    nodes = []
    for node in path.nodes:
        others = frozenset(draw(st.sets(st.sampled_from("ab"))))
        sign = node.sign if node.sign == "#" else draw(st.sampled_from([node.sign, "_"]))
        nodes.append(
            Node(sign, others - node.tags) if draw(st.booleans()) else Node(sign, others | node.tags, False)
        )
    if draw(st.booleans()):
        return ParsePath(tuple(nodes))
    start = draw(st.integers(1, len(nodes)))
    return ParsePath(tuple(nodes[:start]), stars, tuple(nodes[draw(st.integers(start, len(nodes))) :]))


hypotheses = paths.flatmap(matching)
matched_pairs = paths.flatmap(lambda path: st.tuples(matching(path), st.just(path)))


@pytest.mark.parametrize(
    ("written", "printed"),
    [
        ("#PRP$ + NP + PP + VP + S - NP", "#PRP$ +NP +PP +VP +S -NP"),
        ("#PRP$ +NP +(PP|VP) +VP +S -NP", "#PRP$ +NP +PP|VP +VP +S -NP"),
        ("#P + S | VP + hS | hVP - hS | hVP - NP | S - N", "#P +S|VP +hS|hVP -hS|hVP -NP|S -N"),
        ("#?_^hS+^(S | SBAR)-?_*", "#? _^hS +^(S|SBAR) -? _*"),
        ("#a|b _? * -c|d", "#a|b _? _* -c|d"),
        ("#a +* -d", "#a +* -d"),
        ("#* +^NP _?", "#? _* +^NP _?"),
        ("*", "#? _*"),
    ],
)
def test_notation(written, printed):
    assert str(parse(written)) == printed


@given(hypotheses)
def test_printing_and_parsing_are_inverse(hypothesis):
    assert parse(str(hypothesis)) == hypothesis


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "first node"),
        ("+a", "first node"),
        ("#a #b", "first node"),
        ("#a b", "expected a sign"),
        ("#a +(b|c", "expected a sign"),
        ("#a -b +c", "never climbs"),
        ("#a -* +c", "never climbs"),
        ("#a * +b *", "at most one"),
    ],
)
def test_bad_notation_is_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse(text)


@pytest.mark.parametrize(
    ("general", "specific", "expected"),
    [
        ("#a|b _? _* -c|d", "#a +b +d +e -c", True),
        ("#a _* -c", "#a -c", True),
        ("#a _? -c", "#a -c", False),
        ("#a +* -c", "#a +b -b -c", False),
        ("#a +^b", "#a +c", True),
        ("#a +^b", "#a -c", False),
        ("#a +^b", "#a +?", False),
        ("#a +^b", "#a +^(b|c)", True),
        ("#a _* _?", "#a +b _*", True),
        ("#a _* +b", "#a +b _*", False),
        ("#a +b", "#a +b _*", False),
        ("#a -b -*", "#a -b _*", True),
        ("#a +? _*", "#a _* +b", True),
    ],
)
def test_matching(general, specific, expected):
    assert matches(parse(general), parse(specific)) is expected


@given(matched_pairs.flatmap(lambda pair: st.tuples(st.just(pair[0]), matching(pair[1]))))
def test_a_more_general_hypothesis_matches_all_that_the_other_does(pair):
    general, specific = pair
    assert matches(ANYTHING, specific) and matches(specific, specific)
    if matches(general, specific):
        assert all(matches(general, path) for path in UNIVERSE if matches(specific, path))


@given(st.lists(hypotheses, max_size=6), st.lists(paths, max_size=6), matched_pairs)
def test_the_index_finds_what_matches(patterns, concrete, pair):
    patterns, concrete = [*patterns, pair[0]], [*concrete, pair[1]]
    of_patterns, of_paths = PathIndex(patterns, hypotheses=True), PathIndex(concrete, hypotheses=False)
    expected = [[matches(pattern, path) for path in concrete] for pattern in patterns]
    assert [of_paths.mask(of_paths.find(pattern)).tolist() for pattern in patterns] == expected
    by_path = [of_patterns.mask(of_patterns.find(path)).tolist() for path in concrete]
    assert list(map(list, zip(*by_path, strict=True))) == expected


def test_the_papers_generalizations():
    assert generalize(DAWN_NEGOTIATES, DAWN_INTENDS) == parse("#PRP$ +NP +(PP|VP) +VP +S -NP")
    assert generalize(parse("#a +a|c +* -d"), parse("#b +d -e")) == parse("#a|b +a|c|d +* -d|e")


@pytest.mark.parametrize("path", ["#a +b", "#a -b -c"])
def test_generalization_needs_the_same_tree_structure(path):
    assert generalize(parse("#a +b -c"), parse(path)) is None


@given(hypotheses, st.data())
def test_a_generalization_matches_both_inputs_and_widens_no_node_needlessly(hypothesis, data):
    path = data.draw(st.sampled_from([path for path in UNIVERSE if generalize(hypothesis, path)]))
    wider = generalize(hypothesis, path)
    assert matches(wider, hypothesis) and matches(wider, path)
    for new, old, shown in zip(wider.nodes, hypothesis.nodes, path.nodes, strict=True):
        assert new.tags ^ old.tags == (set() if old.covers(shown) else shown.tags)


def test_the_papers_fourteen_specializations():
    results = specialize(parse("#a|b _? _* -c|d"), parse("#a +b +d +e -c"))
    assert list(map(str, results)) == [
        "#b _? _* -c|d",
        "#a|b +^b _* -c|d",
        "#a|b -b _* -c|d",
        "#a|b _? _* -d",
        "#a|b _? _? -c|d",
        "#a|b _? _? _? _? _* -c|d",
        "#a|b _? +^d _* -c|d",
        "#a|b _? -d _* -c|d",
        "#a|b _? _? +^e _* -c|d",
        "#a|b _? _? -e _* -c|d",
        "#a|b _? _* +^e -c|d",
        "#a|b _? _* -e -c|d",
        "#a|b _? _* +^d _? -c|d",
        "#a|b _? _* -d _? -c|d",
    ]


@given(matched_pairs, rules)
def test_specializations_exclude_the_negative_and_are_less_general(pair, rule):
    hypothesis, negative = pair
    for result in specialize(hypothesis, negative, rule):
        assert not matches(result, negative)
        assert matches(hypothesis, result) and not matches(result, hypothesis)
        assert has_one_inflection(result)


@given(matched_pairs)
def test_the_complete_rule_loses_only_the_negative(pair):
    hypothesis, negative = pair
    results = specialize(hypothesis, negative, "complete")
    lost = [
        path for path in UNIVERSE if matches(hypothesis, path) and not any(matches(r, path) for r in results)
    ]
    assert lost == [negative]


def test_a_hypothesis_that_already_excludes_the_negative_is_kept():
    assert specialize(DAWN_NEGOTIATES, DAWN_INTENDS) == [DAWN_NEGOTIATES]
