"""The rules of the ACE value that the recorded cases do not pin down.

No NIST program gave these values. Each is worked out by hand from the rule that its test names.
"""

from html import escape
from typing import NamedTuple

import pytest

import harness

EPSILON = 1e-8
"""What NIST adds to weights. Some rules act only at this scale, so the tolerance here is far below it."""

UNMATCHED = -75
"""The value when a lone name is missed, and the response's name costs three quarters as a false alarm."""


class Head(NamedTuple):
    start: int
    level: str = "NAM"
    length: int = 4
    text: str = "word"


class Entity(NamedTuple):
    heads: list[Head]
    entity_class: str = "SPC"


def apf(entities):
    lines = ['<source_file URI="d.sgm" SOURCE="newswire" TYPE="text">', '<document DOCID="d">']
    for number, (heads, entity_class) in enumerate(entities):
        lines.append(f'<entity ID="E{number}" TYPE="PER" SUBTYPE="Individual" CLASS="{entity_class}">')
        for place, head in enumerate(heads):
            end = head.start + head.length - 1
            text = f'<charseq START="{head.start}" END="{end}">{escape(head.text, quote=False)}</charseq>'
            lines.append(f'<entity_mention ID="E{number}-{place}" TYPE="{head.level}">')
            lines.append(f"<extent>{text}</extent><head>{text}</head></entity_mention>")
        lines.append("</entity>")
    return "\n".join([*lines, "</document>", "</source_file>"])


@pytest.fixture
def value(tmp_path):
    def score(key, response, **options):
        paths = tmp_path / "key.apf.xml", tmp_path / "response.apf.xml"
        for path, entities in zip(paths, (key, response), strict=True):
            path.write_text(apf(entities), encoding="utf-8")
        return harness.score(*paths, metrics="ace", warn=False, **options)["ace"]["value"]

    return score


def exactly(number):
    return pytest.approx(number, abs=1e-10)


def name(start=0, entity_class="SPC", **head):
    return Entity([Head(start, **head)], entity_class)


def test_heads_must_share_three_tenths_of_the_longer_and_more_overlap_earns_a_trace_more(value):
    key = [name(length=100)]
    assert value(key, [name(length=30)]) == exactly(100 * (1 + 0.3 * EPSILON) / (1 + EPSILON))
    assert value(key, [name(length=29)]) == exactly(UNMATCHED)


@pytest.mark.parametrize(
    ("key", "response", "agree"),
    [
        pytest.param("a" * 100, "a" * 30, True, id="three tenths of the longer text"),
        pytest.param("a" * 100, "a" * 29, False, id="just under three tenths"),
        pytest.param("mill", "MILL", True, id="ASCII letters are upper-cased"),
        pytest.param("ééé", "ÉÉÉ", False, id="other letters are not"),
        pytest.param("a.b.c.d", "abcd", True, id="ASCII texts lose their punctuation"),
        pytest.param("é.a.b.c.d", "abcd", False, id="other texts keep it"),
        pytest.param("1234", "5678", False, id="digits are kept"),
        pytest.param("...", "!!", True, id="two empty texts are equal"),
        pytest.param("x&y", "amp", True, id="an ampersand is compared as it is in the file"),
        pytest.param('x"y', "quot", False, id="a quotation mark is not escaped"),
    ],
)
def test_only_in_2007_the_texts_of_heads_must_agree(value, key, response, agree):
    sides = [name(text=key)], [name(text=response)]
    assert value(*sides, ace_edition=2007) == exactly(100 if agree else UNMATCHED)
    assert value(*sides, ace_edition=2005) == exactly(100)
    assert value(*sides, ace_edition=2008) == exactly(100)


@pytest.mark.parametrize("entity_class", ["GEN", "NEG", "USP"])
def test_an_entity_that_is_not_specific_is_worth_epsilon(value, entity_class):
    worthless = name(10, entity_class)
    assert value([name(), worthless], [name()]) == exactly(100 * (1 + EPSILON) / (1 + 2 * EPSILON))
    assert value([worthless], [worthless]) is None


def test_a_wrong_class_keeps_three_quarters_of_the_credit(value):
    # Of two classes that differ, one is worth only epsilon, and the lower class sets the credit.
    found = value([name(), name(10, "GEN")], [name(), name(10, "NEG")])
    assert found == exactly(100 * (1 + EPSILON + 0.75 * EPSILON) / (1 + 2 * EPSILON))


def test_in_2005_a_spurious_entity_costs_three_quarters_twice_and_a_specific_class_weighs_one(value):
    assert value([name()], [name(), name(10)], ace_edition=2005) == exactly(100 * (1 - 0.75 * 0.75))


def test_the_value_has_no_lower_bound(value):
    assert value([name(level="PRO")], [name(10), name(20)]) == exactly(100 * -2 * 0.75 / 0.1)


def test_the_defaults_are_2007_and_the_level(value):
    key = [Entity([Head(0), Head(10, "NOM")]), name(20)]
    assert value(key, [name(20)]) == exactly(50)
    assert value([name(text="mill")], [name(text="door")]) == exactly(UNMATCHED)


def test_mentions_are_paired_for_their_credit_and_the_charge_that_they_save(value):
    # Pairing the name earns 0.45 where the nominal would earn 0.5, but leaves the cheaper false alarm.
    found = value([name(level="NOM")], [Entity([Head(0, "NOM"), Head(0)])], ace_valuation="mention")
    assert found == pytest.approx(100 * (0.45 - 0.75 * 0.5) / 0.5)


def test_in_2005_the_mapping_is_chosen_on_the_valuation_asked_for(value):
    nominals = [Head(10, "NOM"), Head(20, "NOM"), Head(30, "NOM")]
    sides = [Entity([Head(0), *nominals])], [name(), Entity(nominals)]
    assert value(*sides, ace_edition=2005, ace_valuation="level") == pytest.approx(100 * 1 / 2.5)
    assert value(*sides, ace_edition=2005, ace_valuation="mention") == pytest.approx(100 * 1.5 / 2.5)


def test_in_2005_a_lone_key_entity_takes_its_best_candidate_even_at_a_loss(value):
    pronoun = Head(0, "PRO")
    response = [Entity([pronoun, Head(10), Head(20)]), Entity([pronoun, Head(30)])]
    found = value([Entity([pronoun])], response, ace_edition=2005, ace_valuation="mention")
    assert found == pytest.approx(100 * (0.1 - 0.75 - 2 * 0.75 * 0.75) / 0.1)


def test_in_2005_a_group_has_one_spare_row_and_column_in_which_to_avoid_a_loss(value):
    # All four pairs lose, and a square of side three leaves room to keep only one key entity unmapped.
    pronouns = [Head(0, "PRO"), Head(10, "PRO")]
    key = [Entity([pronoun]) for pronoun in pronouns]
    response = [Entity([*pronouns, Head(20)]), Entity([*pronouns, Head(30)])]
    found = value(key, response, ace_edition=2005, ace_valuation="mention")
    assert found == pytest.approx(100 * (0.1 - 0.75 - 0.75 * 0.75) / 0.2)


def test_a_tied_mapping_does_not_depend_on_the_order_of_the_file(value):
    # In 2008 these key entities tie for the response's on the mention valuation, and differ on the level.
    key = [name(), Entity([Head(10), Head(20, "NOM")])]
    response = [Entity([Head(0), Head(10)])]
    assert value(key, response, ace_edition=2008) == value(key[::-1], response, ace_edition=2008)
