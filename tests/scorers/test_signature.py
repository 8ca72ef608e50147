from dataclasses import replace

import pytest

from corefio import Document, Mention
from corefio.document import AceAttributes, EmptyNode, Syntax
from harness.scorers.fingerprints import digest, fingerprint
from harness.scoring import score

KEY = Document(
    id="story",
    words=("Ann", "left", ".", "Then", "her", "dog", "saw", "her"),
    sentence_starts=(0, 3),
    entities=((Mention(0, 0), Mention(4, 4), Mention(7, 7)), (Mention(4, 5),)),
)
RESPONSE = [[(0, 0), (4, 4)]]
PARSED = replace(KEY, syntax=Syntax(parents=(1, -1, 1, 6, 5, 6, -1, 6)))


def scoring(key, **options):
    return score(key, RESPONSE, warn=False, **options).scoring


def differences(one, other, **options):
    return [difference.name for difference in scoring(one, **options).differences(scoring(other, **options))]


def tagged(tags):
    return replace(KEY, syntax=Syntax(xpos=tuple(tags.split())))


def test_the_fingerprint_of_every_field_of_a_mention_is_pinned():
    """The value is that of commit 7700f6b, whose baselines hold such fingerprints."""
    zero = EmptyNode(1.5, 0, "2.1", "_", "1:nsubj")
    ace = AceAttributes(0, 2, "Zoë", "Individual", "SPC", "PER")
    entity = (Mention(0, 1, "person", 0, "NAM", (0, 1.5), zero, ((0, 0),), True, ace), Mention(2, 2))
    key = Document(id="a", words=("Zoë", "saw", "it"), entities=(entity, (Mention(1, 1),)))
    assert fingerprint([digest(key)]) == "6df5a0850868"


def test_sentence_breaks_are_printed_and_matter_only_to_pronouns():
    unbroken = replace(KEY, sentence_starts=(0,))
    assert str(scoring(KEY)) != str(scoring(unbroken))
    assert differences(KEY, unbroken) == []
    assert differences(KEY, unbroken, metrics="pronouns") == ["the hash of the key's sentence breaks"]


def test_tags_matter_only_where_they_class_a_pronoun_otherwise():
    assert differences(KEY, tagged("NNP VBD . RB PRP NN VBD PRP"), metrics="pronouns") == []
    possessive = tagged("NNP VBD . RB PRP$ NN VBD PRP")
    assert differences(KEY, possessive, metrics="pronouns") == ["the hash of the key's pronoun tags"]
    assert differences(KEY, possessive) == []


@pytest.mark.parametrize(
    "options", [{"metrics": "ace"}, {"metrics": "pronouns"}, {"metrics": "muc", "match": "head"}]
)
def test_trees_matter_to_the_metrics_that_read_them(options):
    reparsed = replace(KEY, syntax=Syntax(parents=(1, -1, 1, 6, 6, 4, -1, 6)))
    assert differences(PARSED, reparsed, **options) == ["the hash of the key's trees"]
    assert differences(PARSED, reparsed, metrics="conll") == []


def test_the_order_of_entities_matters_only_if_they_share_a_mention():
    assert differences(KEY, replace(KEY, entities=KEY.entities[::-1])) == []
    sharing = (*KEY.entities, (Mention(4, 4), Mention(6, 6)))
    one, other = replace(KEY, entities=sharing), replace(KEY, entities=sharing[::-1])
    assert differences(one, other) == ["the hash of the key's order"]


def test_the_official_rule_for_heads_has_its_own_signature():
    default = scoring(PARSED, match="head", singletons="drop", zeros="dependent")
    official = scoring(PARSED, protocol="corefud")
    assert "head-rule" in [difference.name for difference in default.differences(official)]
    assert "head-rule:udapi+official" in str(official)


def test_a_response_may_start_giving_types():
    key = replace(KEY, entities=((Mention(0, 0, "person"), Mention(4, 4, "person")),))
    untyped, typed = scoring(key), score(key, key).scoring
    assert (untyped.basis.types, typed.basis.types) == ("key", "both")
    assert untyped.differences(typed) == []
