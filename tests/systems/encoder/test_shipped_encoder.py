"""The shipped head, on invented sentences that only the meaning of their words resolves."""

import pytest

import harness
from harness.storage.home import home
from harness.systems.registry import SYSTEMS
from harness.text.model import SHIPPED, read_model
from tests.support.spacy_model import with_spacy  # noqa: F401

pytestmark = [pytest.mark.xdist_group("encoder"), pytest.mark.usefixtures("with_spacy")]

MODEL = SHIPPED.with_name(SYSTEMS["encoder"].shipped_model)

# Each opening has two endings, whose last pronoun or noun refers to different things. A system that goes by
# grammar and distance gives both the same answer, and so gets about half of them right.
CHOICES = {
    "The dog lay beside the stove.": {"dog": "Later it barked.", "stove": "Later it cooled."},
    "The ship passed the volcano.": {"ship": "Then it sank.", "volcano": "Then it erupted."},
    "The company bought a painting.": {
        "company": "It employs ninety people.",
        "painting": "It depicts a lake.",
    },
    "The farmers picked the apples.": {"farmers": "They were tired.", "apples": "They were ripe."},
    "The pupils opened the letters.": {"pupils": "They were laughing.", "letters": "They were handwritten."},
    "The engineers inspected the bridges.": {
        "engineers": "They wrote a report.",
        "bridges": "They were rusty.",
    },
    "A truck hit a horse.": {"truck": "Nobody claimed the vehicle.", "horse": "Nobody claimed the animal."},
    "A violin lay on a sofa.": {"violin": "We sold the instrument.", "sofa": "We sold the couch."},
    "A hurricane struck a village.": {
        "hurricane": "I remember the storm.",
        "village": "I remember the town.",
    },
    "A novel inspired a movie.": {"novel": "We liked the book.", "movie": "We liked the film."},
}


def right_answers(resolve):
    """Count the endings that are linked to the right thing, and not to the other."""
    right = 0
    for opening, endings in CHOICES.items():
        for noun, ending in endings.items():
            document = resolve(f"{opening} {ending}")
            linked = {
                document.words[entity[0].end]
                for entity in document.entities
                if document.characters(entity[-1])[0] > len(opening)
            }
            right += linked & set(endings) == {noun}
    return right


@pytest.fixture(scope="module")
def resolve(roberta):
    return harness.Resolver("encoder")


def test_it_is_small_and_names_the_default_encoder(roberta):
    assert MODEL.stat().st_size < 15_000_000
    trained = read_model(MODEL).systems["encoder"]
    assert "model" not in trained.settings and roberta.revision.encode() in bytes(trained.state)


def test_it_resolves_a_plain_story_and_keeps_nothing_of_it(resolve):
    chains = resolve("Anna Berg sold her old car. She was glad to be rid of it.").chains
    assert chains == [["Anna Berg", "her", "She"], ["her old car", "it"]]
    assert not home().exists()


def test_it_knows_word_meaning(resolve):
    """Of the 20 endings, the ranker gets 6 right."""
    assert right_answers(resolve) >= 17
