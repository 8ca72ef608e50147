from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.systems.learning.mention_table import MISSING, MentionTable, distances
from harness.systems.linguistics.names import ProperName, is_alias, is_substring
from harness.systems.pairwise import features
from harness.systems.pairwise.candidates import candidate_pairs
from harness.systems.pairwise.discretization import cut_points
from harness.systems.pairwise.examples import Generation, exhaustive, generate, gold_entities, sequential
from harness.systems.pairwise.projection import classifier_name
from harness.systems.pairwise.space import is_conjunction
from tests.support.pairwise import graph, listed, one_word_mentions, parsed_view

EXHAUSTIVE = Generation("exhaustive", 10, False, False)
WORDS = ["Ann:person", "Rome:place", "girl:person", "city:place", "town:place", "she:", "it:", "they:"]


def table_of(text):
    return MentionTable(one_word_mentions(text).view)


def is_candidate_antecedent(anaphor, antecedent):
    precedes = antecedent.head < anaphor.head
    by_level = {
        "PRO": precedes or antecedent.level != "PRO",
        "NOM": antecedent.level == "NAM" or (precedes and antecedent.level == "NOM"),
        "NAM": antecedent.level == "NAM" and precedes,
    }
    types = ("person", "place")
    return by_level[anaphor.level] and any(anaphor.allows(name) and antecedent.allows(name) for name in types)


@given(st.lists(st.sampled_from(WORDS), max_size=14), st.integers(1, 4))
def test_candidates_follow_the_papers_relation_within_the_window(words, window):
    table = table_of(" ".join(f"{word}:1" for word in words))
    rows, expected = table.attributes, []
    for place, anaphor in enumerate(rows):
        for side in (rows[:place][::-1], rows[place + 1 :]):
            expected += [(place, row.head) for row in side if is_candidate_antecedent(anaphor, row)][:window]
    assert listed(candidate_pairs(table, window)) == expected


def test_distant_heads_adds_only_what_the_window_misses():
    table = table_of("city:place:1 town:place:2 town:place:2 city:place:1")
    plain = listed(candidate_pairs(table, 1))
    assert listed(candidate_pairs(table, 1, distant_heads=True)) == [*plain, (3, 0)]


def test_sequential_examples_stop_at_the_first_antecedent_and_exhaustive_ones_do_not():
    document = one_word_mentions("she::1 Ann:person:1 Eve:person:2 her::1 Sue:person:3")
    table = MentionTable(document.view)
    arguments = table, candidate_pairs(table, 10), gold_entities(document)
    _, pairs, labels = sequential(*arguments)
    assert listed(pairs) == [(0, 1), (2, 1), (3, 2), (3, 1), (4, 2), (4, 1)]
    assert labels.tolist() == [True, False, False, True, False, False]
    _, pairs, labels = exhaustive(*arguments)
    assert (len(pairs), listed(pairs[labels])) == (10, [(0, 1), (3, 1), (3, 0)])


def test_mentions_that_the_key_lacks_corefer_with_nothing():
    document = one_word_mentions("a::1 b::1 c::2 d::2")
    entities = gold_entities(replace(document, entities=document.entities[:1]))
    assert entities[0] == entities[1] and len(set(entities)) == 3


def test_the_projected_classifiers_of_table_1():
    table = table_of("Ann:PER:1 city:place:2 we::3 you::4 it::5 that::5 those::6 they::6 her::1")
    pronouns = [f"pronoun {name}" for name in ("first", "second", "it", "it", "they", "they", "third")]
    assert list(map(classifier_name, table.attributes)) == ["name person", "nominal place", *pronouns]


def test_a_pair_has_a_conjunction_for_every_two_known_attributes():
    # "She" has a head, a gender, a number, a person and a possessive flag; "girl" a head and a gender.
    examples = generate([one_word_mentions("girl:person:1 she::1")], EXHAUSTIVE)
    [sample] = examples.samples
    assert is_conjunction(examples.space.keys).sum() == 5 * 2
    assert sample.matrix.sum() == 5 * 2 + 2 + 3 + 1  # and two equalities, three distances and the constant


def test_names_get_no_distances():
    encoder = generate([one_word_mentions("Ann:person:1 Ann:person:1 she::1")], EXHAUSTIVE).space.encoder
    units = dict(zip(encoder.projection.names, map(list, encoder.cuts), strict=True))
    assert units == {"name person": [], "pronoun third": ["words", "sentences", "paragraphs"]}


def test_relations_apply_only_where_the_paper_says():
    text = "Ann/NNP/0/root Lee/NNP/1/flat boss/NN/1/appos Lee/NNP/1/dep"
    table = MentionTable(parsed_view(text, (0, 1), (2, 2), (3, 3)))
    pairs, _ = graph((1, 0, 0), (1, 2, 0), (2, 0, 0))
    assert features.apposition(table, pairs)["appositive"].tolist() == [1, 0, MISSING]
    assert features.name_matches(table, pairs)["substring"].tolist() == [MISSING, MISSING, 1]
    assert features.equalities(table, pairs)["same last name"].tolist() == [MISSING, MISSING, 1]
    assert distances(table, pairs)["words"].tolist() == [2, -1, 3]


@pytest.mark.parametrize(
    ("one", "other", "substring", "alias"),
    [
        ("Ann Lee", "Lee 's", True, False),
        ("Leeds", "Lee", False, False),
        ("the Bank of England", "B.E.", False, True),
        ("the U.S.", "America", False, True),
        ("Bill Reed", "William Reed", False, True),
        ("Bill Reed", "William Shaw", False, False),
        ("Rome", "Rome", True, False),
    ],
)
def test_name_matches(one, other, substring, alias):
    names = ProperName.of(one.split()), ProperName.of(other.split())
    for order in (names, names[::-1]):
        assert (is_substring(*order), is_alias(*order)) == (substring, alias)


def test_cuts_fall_where_the_label_changes():
    values = np.repeat(np.arange(-5, 10), 10)
    assert cut_points(values, (values >= 0) & (values < 3)) == [-0.5, 2.5]


def test_the_mdl_stop_refuses_a_cut_that_does_not_pay():
    # The best cut gains 0.311 bits an example. It costs 1.192 with 4 examples, and 0.212 with 40.
    values, labels = np.array([1, 1, 2, 2]), np.array([True, False, False, False])
    assert cut_points(values, labels) == []
    assert cut_points(np.tile(values, 10), np.tile(labels, 10)) == [1.5]
