"""Errors are described in words, at the mention that is at fault."""

from corefio import Document, Mention
from harness.findings.error_cases import errors_by_mention, example_case, link_case, place_of
from harness.scorers.analysis import Example, find_links
from harness.scorers.protocol import ScoringProtocol

WORDS = ("Ada", "told", "Ben", "she", "sold", "it")
ADA, TOLD, BEN, SHE, SOLD, IT = (Mention(word, word) for word in range(len(WORDS)))
KEY = Document(id="d", words=WORDS, entities=((ADA, SHE), (BEN,)))
RESPONSE = {"d": [(ADA,), (BEN, SHE)]}
PROTOCOL = ScoringProtocol(name="conll2012")


def test_a_link_is_described_at_its_anaphor():
    cases = {link.error: link_case(link, {"d": KEY}) for link in find_links([KEY], RESPONSE, PROTOCOL)}
    assert cases["missed"].description == "“she” should be linked to “Ada”"
    assert cases["wrong"].description == "“she” is wrongly linked to “Ben”"
    assert cases["wrong"].mentions == [SHE, BEN]
    assert cases["wrong"].text == "Ada told [Ben] [she] sold it"


def test_only_the_first_mentions_of_a_large_entity_are_quoted():
    case = example_case("extra_entity", Example("d", (ADA, TOLD, BEN, SOLD, IT), None), {"d": KEY})
    assert case.description == "the key has none of “Ada”, “told”, “Ben” and 2 more"
    assert case.mentions == [ADA, TOLD]


def test_missed_and_wrong_links_are_marked_on_their_own_sides():
    missed, wrong = errors_by_mention(KEY, RESPONSE, PROTOCOL, pronouns_only=False)
    assert missed == {place_of(SHE): ["Missed link to “Ada”"]}
    assert wrong == {place_of(SHE): ["Wrong link to “Ben”"]}
