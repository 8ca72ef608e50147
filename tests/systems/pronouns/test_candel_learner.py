from itertools import chain, combinations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefio import InputError
from harness.systems.pronouns.candel import learner as learner_module
from harness.systems.pronouns.candel.examples import TrainingPaths
from harness.systems.pronouns.candel.learner import Bounds, CandidateElimination
from harness.systems.pronouns.candel.patterns import Patterns
from harness.systems.pronouns.candel.version_space import interior, spell_out
from harness.systems.pronouns.paths import Node, ParsePath, matches, parse, step

TOY_PATHS = [
    ParsePath(tuple(map(step, shape, ("P", *tags))))
    for shape in ("#+", "#+-", "#++", "#++-")
    for tags in product("abc", repeat=len(shape) - 1)
]
toy_sets = st.lists(st.sampled_from(TOY_PATHS), max_size=5)


def examples_of(positives, negatives=()):
    return TrainingPaths([*((parse(p), True) for p in positives), *((parse(n), False) for n in negatives)])


def confidences(members):
    return {str(member.path): member.confidence for member in members}


def brute_force(positives, negatives):
    """For each shape, every choice of tag sets that matches its positives and no negative."""
    found = set()
    for shape in {path.shape for path in positives}:
        choices = []
        for index, sign in enumerate(shape):
            tags = {
                tag
                for path in positives + negatives
                for node in path.nodes[index : index + 1]
                for tag in node.tags
            }
            subsets = chain.from_iterable(combinations(tags, size + 1) for size in range(len(tags)))
            choices.append([Node(sign, frozenset(subset), False) for subset in subsets])
        found |= {
            hypothesis
            for hypothesis in map(ParsePath, product(*choices))
            if all(matches(hypothesis, path) for path in positives if path.shape == shape)
            and not any(matches(hypothesis, path) for path in negatives)
        }
    return found


def version_space(positives, negatives, rule):
    examples = examples_of(map(str, positives), map(str, negatives))
    learner = CandidateElimination(examples, Bounds(), rule).learn()
    specific, general = ([member.path for member in side] for side in (learner.specific, learner.general))
    return list(spell_out(specific, general, examples)), general


@given(toy_sets, toy_sets)
def test_with_its_bounds_lifted_the_learner_is_exact(positives, negatives):
    listed, general = version_space(positives, negatives, "complete")
    assert len(listed) == len(set(listed))
    assert set(listed) == brute_force(positives, negatives)
    assert not any(matches(bound, path) for bound in general for path in negatives)
    assert not any(matches(a, b) or matches(b, a) for a, b in combinations(general, 2))


@given(toy_sets, toy_sets)
def test_the_rule_of_the_papers_example_admits_nothing_inconsistent(positives, negatives):
    assert set(version_space(positives, negatives, "example")[0]) <= brute_force(positives, negatives)


def test_a_version_space_worked_by_hand():
    listed, _ = version_space([parse("#P +a -a")], [parse("#P +b -b")], "complete")
    assert list(map(str, listed)) == ["#P +a -a", "#P +a|b -a", "#P +a -a|b"]


def test_s_generalizes_within_a_shape_and_keeps_other_shapes():
    examples = examples_of(["#P +a -a", "#P +b -b", "#P +a"])
    assert set(confidences(CandidateElimination(examples, Bounds()).learn().specific)) == {
        "#P +a",
        "#P +a|b -a|b",
    }
    bounded = CandidateElimination(examples, Bounds(max_widened=1)).learn()
    assert set(confidences(bounded.specific)) == {"#P +a", "#P +a -a", "#P +b -b"}


def test_confidence_rises_with_agreement_and_a_negative_one_removes():
    positives = ["#P +a"] * 3 + ["#P +a -b"]
    assert confidences(CandidateElimination(examples_of(positives), Bounds()).learn().general) == {"#? _*": 5}
    survived = CandidateElimination(examples_of(positives, ["#P +a"] * 3), Bounds()).learn()
    assert confidences(survived.specific) == {"#P +a": 0, "#P +a -b": 4}
    removed = CandidateElimination(examples_of(positives, ["#P +a"] * 4), Bounds()).learn()
    assert confidences(removed.specific) == {"#P +a -b": 5}


def test_a_bounded_g_keeps_its_best_supported_members():
    examples = examples_of(["#P +a -a"] * 3 + ["#P +b -c"] * 2 + ["#P +c +c -c"], ["#P +a -b", "#P +b -c"])
    general = (
        CandidateElimination(examples, Bounds(max_negatives=9, max_general=2, min_support=2)).learn().general
    )
    # The second negative is more often positive, so it is not presented.
    assert [examples.count(member.matched) for member in general] == [(6, 1), (5, 1)]


def test_an_unbounded_g_that_explodes_is_refused(monkeypatch):
    monkeypatch.setattr(learner_module, "UNBOUNDED_G_LIMIT", 2)
    with pytest.raises(InputError, match="max_general"):
        CandidateElimination(examples_of(["#P +a +a -a"], ["#P +b +b -b"]), Bounds()).learn()


def test_the_interior_keeps_wildcard_forms_with_support():
    found = interior(examples_of(["#P +a -N", "#P +b -N"]), max_anchored=3, min_support=2)
    assert set(map(str, found)) == {"#P +a -N", "#P +b -N", "#P +? -N", "#P _* -N"}


@pytest.mark.parametrize(("score", "expected"), [("sum", (3 - 1) + (3 - 6)), ("ratio", (2 / 6 - 3 / 11) / 2)])
def test_scores(score, expected):
    examples = examples_of(["#P +a -N"] * 3, ["#P +a -N"] + ["#P +b -N"] * 5)
    learned = {
        "S": [parse("#P +a -N")],
        "G": [parse("#P +b _*")],
        "interior": map(parse, ["#P +? -N", "#P +a -N"]),
    }
    rating = Patterns.counted(learned, examples, score).rate(parse("#P +a -N"))
    assert rating.score == pytest.approx(expected)
    assert {tuple(record.values()) for record in rating.patterns} == {
        ("#P +a -N", "S", 3, 1),
        ("#P +? -N", "interior", 3, 6),
    }
