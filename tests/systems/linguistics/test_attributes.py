import pytest

from corefio import Document, Mention
from harness.systems import view_of
from harness.systems.floors import HeadMatch, Singletons
from harness.systems.linguistics.attributes import POSSESSOR, attributes_of
from tests.support.pairwise import one_word_mentions, parsed_view


def test_a_title_gives_the_gender_and_is_no_part_of_the_name():
    [name] = attributes_of(parsed_view("Mrs./NNP/2/nmod:desc Ada/NNP/0/root King/NNP/2/flat", (0, 2, "PER")))
    assert (name.level, name.entity_type, name.gender, name.number) == (
        "NAM",
        "person",
        "feminine",
        "singular",
    )
    assert (name.first_name, name.last_name) == ("ada", "king")


def test_a_surname_gives_no_gender():
    [name] = attributes_of(parsed_view("Ada/NNP/0/root King/NNP/1/flat", (0, 1, "person")))
    assert name.gender is None


def test_a_coordination_is_a_plural_nominal_and_its_first_conjunct_is_not():
    both, she = attributes_of(parsed_view("she/PRP/0/root and/CC/3/cc I/PRP/1/conj", (0, 2), (0, 0)))
    assert (both.level, both.number, both.person) == ("NOM", "plural", None)
    assert (she.level, she.number, she.gender, she.person) == ("PRO", "singular", "feminine", 3)


def test_determiners_and_apposition():
    text = "his/PRP$/2/nmod:poss car/NN/0/root The/DT/4/det wreck/NN/2/appos"
    car, his, wreck = attributes_of(parsed_view(text, (0, 1, "object"), (0, 0, "person"), (2, 3, "object")))
    assert (car.head, car.determiner, car.gender, car.apposed_to) == (1, POSSESSOR, "neuter", None)
    assert (his.pronoun_type, his.entity_type) == ("possessive", None)
    assert (wreck.determiner, wreck.apposed_to) == ("the", 1)


def test_without_syntax_the_words_decide():
    words = ("the", "wife", "of", "Mr.", "John", "Reed", "herself")
    spans = [(0, 5), (3, 5), (6, 6)]
    document = Document(id="d", words=words, entities=tuple((Mention(*span),) for span in spans))
    wife, reed, herself = attributes_of(view_of(document))
    assert (wife.word, wife.determiner, wife.gender) == ("wife", "the", "feminine")
    assert (reed.first_name, reed.last_name, reed.gender) == ("john", "reed", "masculine")
    assert herself.pronoun_type == "reflexive"


@pytest.mark.parametrize(
    ("word", "allowed"),
    [
        ("she", "person animal"),
        ("I", "person animal"),
        ("we", "person animal organization gpe"),
        ("it", "animal organization gpe object"),
        ("they", "person animal organization gpe object"),
        ("this", "person animal organization gpe object"),
    ],
)
def test_the_types_that_a_pronoun_allows(word, allowed):
    [pronoun] = attributes_of(one_word_mentions(f"{word}:person:1").view)
    types = ["person", "animal", "organization", "gpe", "object", "unheard-of", None]
    assert list(filter(pronoun.allows, types)) == [*allowed.split(), "unheard-of", None]


def test_the_floors():
    view = one_word_mentions("Bank:organization:1 it::1 bank:place:2 river:place:3").view
    assert [[mention.start for mention in entity] for entity in HeadMatch().resolve(view)] == [
        [0, 2],
        [1],
        [3],
    ]
    assert Singletons().resolve(view) == [[mention] for mention in view.mentions]
