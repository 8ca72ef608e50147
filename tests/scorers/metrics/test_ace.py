import pytest
from pytest import approx

from corefio.document import AceAttributes, Origin, Syntax
from harness import Document, Mention, score


def apf(*entities, entity_class="SPC"):
    """Each entity is a list of (place, level), or of (place, level, head text)."""

    def mention(place, level, text="word"):
        start, end = 10 * place, 10 * place + 3
        return Mention(
            start,
            end,
            "PER",
            level=level,
            ace=AceAttributes(start, end, text, "Individual", entity_class, "PER"),
        )

    built = tuple(tuple(mention(*item) for item in entity) for entity in entities)
    return Document(id="d", entities=built, origin=Origin(format="apf"))


def value(key, response, **options):
    return score(key, response, metrics="ace", warn=False, **options).headline("ace")


@pytest.mark.parametrize(
    ("edition", "valuation", "earned", "whole"),
    [
        (2007, "level", 1.1 / 1.6 + 1 - 0.075 / 1.6 - 0.75, 2),
        (2008, "mention", 1.1 + 1.5 - 0.075 - 0.75, 3.1),
        (2005, "level", 1.1 / 1.6 + (1.5 - 0.075) / 1.5 - 0.28125, 2),
        (2005, "mention", 1.1 + 1.5 - 0.075 - 0.28125, 3.1),
    ],
)
def test_worked_example(edition, valuation, earned, whole):
    key = apf([(0, "NAM"), (1, "NOM"), (2, "PRO")], [(3, "NAM"), (4, "NOM")])
    response = apf([(0, "NAM"), (2, "PRO")], [(1, "NOM")], [(3, "NAM"), (4, "NOM"), (5, "PRO")], [(6, "NOM")])
    assert value(key, response, ace_edition=edition, ace_valuation=valuation) == approx(100 * earned / whole)


def test_2005_maps_a_lone_key_entity_even_at_a_loss():
    key, response = apf([(0, "PRO")]), apf([(0, "PRO"), (1, "NAM")])
    assert value(key, response, ace_edition=2005, ace_valuation="mention") == approx(-650)


def test_only_2007_compares_the_text_of_heads():
    key, response = apf([(0, "NAM", "mill")]), apf([(0, "NAM", "door")])
    assert [value(key, response, ace_edition=edition) for edition in (2007, 2008)] == approx([-75, 100])


def test_a_key_with_no_specific_entity_has_no_value():
    generic = apf([(0, "NOM")], entity_class="GEN")
    assert value(generic, generic) is None


def typed(*entities, **more):
    words = ("Ada", "sold", "the", "old", "mill", "and", "she", "missed", "it")
    built = tuple(tuple(Mention(*mention) for mention in entity) for entity in entities)
    return Document(id="d", words=words, entities=built, **more)


KEY = typed([(0, 0, "person"), (6, 6, "person")], [(2, 4, "place"), (8, 8, "place")])


def test_an_untyped_response_inherits_the_keys_types_and_costs_are_filed_by_type():
    result = score(KEY, [[(0, 0), (6, 6)], [(2, 4)], [(7, 7)]], warn=False)
    assert result.counts["ace/person"].tolist() == [approx([1, 0, 0, 0], abs=1e-6)]
    assert result.counts["ace/place"].tolist() == [approx([0.5, 0, 0.5 / 6, 0])]
    assert result.counts["ace/unknown"].tolist() == [approx([0, 0, 0, 0.375])]
    assert "ace-style:2007,level,singletons=keep,types=key" in result.signature


@pytest.mark.parametrize(
    ("key_type", "response_type", "kept"),
    [
        ("person", "PER", 1),
        ("place", "FAC", 1),
        ("FAC", "place", 1),
        ("PER", "place", 0.405),
        ("time", "VEH", 0.405),
        (None, "PER", 1),
    ],
)
def test_labels_are_translated_to_the_keys(key_type, response_type, kept):
    assert value(typed([(0, 0, key_type)]), typed([(0, 0, response_type)])) == approx(100 * kept)


def test_an_entity_has_its_commonest_type_and_the_earliest_on_a_tie():
    key = typed([(0, 0, "person"), (6, 6, "person"), (8, 8, "person")])
    assert value(key, typed([(0, 0, "time"), (6, 6, "person"), (8, 8, "person")])) == approx(100)
    assert value(key, typed([(8, 8, "person"), (6, 6, "time"), (0, 0, None)])) == approx(40.5)


def test_mentions_that_share_a_head_align_only_where_the_key_has_trees():
    parsed = typed([(2, 4)], syntax=Syntax(parents=(1, -1, 4, 4, 1, 7, 7, 1, 7)))
    assert value(parsed, [[(3, 4)]]) == approx(100)
    assert value(typed([(2, 4)]), [[(3, 4)]]) == approx(-75)


def test_singletons_count_as_the_protocol_says():
    key, response = [[(0, 0), (1, 1)], [(2, 2)]], [[(0, 0), (1, 1)]]
    assert value(key, response) == value(key, response, protocol="corefud", singletons="keep") == approx(50)
    assert value(key, response, protocol="corefud") == value(key, response, singletons="drop") == approx(100)
