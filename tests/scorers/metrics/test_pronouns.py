from pytest import approx

from harness import Document, Mention, score

#          0    1    2   3   4    5    6   7     8       9 10  11   12  13
WORDS = "Ada told Ben she sold his mill herself . He knew it . I"
ADA, BEN, SHE, HIS, HERSELF, HE, IT, MILL, SPEAKER = (
    *((at, at) for at in (0, 2, 3, 5, 7, 9, 11)),
    (5, 6),
    (13, 13),
)
CHAINS = [[ADA, SHE, HERSELF], [BEN, HIS, HE], [MILL, IT], [SPEAKER]]
KEY = Document(
    id="d",
    words=tuple(WORDS.split()),
    sentence_starts=(0, 9, 13),
    entities=tuple(tuple(Mention(*span) for span in chain) for chain in CHAINS),
)


def pronouns(response):
    return score(KEY, response, metrics="pronouns").pronouns


def test_the_key_resolves_every_instance():
    found = pronouns(CHAINS)
    assert {group: figures["instances"] for group, figures in found["same_sentence"].items()} == {
        "personal": 1,
        "possessive": 1,
        "reflexive": 1,
        "third_person": 3,
        "third_personal": 1,
        "all": 3,
    }
    assert found["same_sentence"]["all"]["strict_f1"] == 100
    assert found["anaphoric"]["all"] == {"accuracy": 100, "instances": 5}


def test_a_resolvers_answers():
    # Right, wrong, none for "herself", right across sentences, and wrong for one that is no instance.
    found = pronouns([[ADA, SHE], [SHE, HIS], [BEN, HE], [HE, IT]])
    assert found["same_sentence"]["all"] == approx(
        {
            "recall": 100 / 3,
            "precision": 50,
            "f1": 40,
            "strict_precision": 100 / 3,
            "strict_f1": 100 / 3,
            "instances": 3,
        }
    )
    assert found["anaphoric"]["all"]["accuracy"] == approx(40)


def test_a_clusters_answer_is_the_closest_earlier_mention():
    found = pronouns([[ADA, BEN, SHE, HERSELF]])["same_sentence"]
    assert (found["personal"]["f1"], found["reflexive"]["f1"]) == (0, 100)
