"""What is kept of passages, where the finder may put a mention, and what the networks share."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefio import Mention
from harness.systems.learning.boosting import Vocabulary
from tests.support.parsed_sentences import parsed

pytestmark = pytest.mark.xdist_group("encoder")

TEXT = parsed(
    "Anna/NNP/5/nsubj Berg/NNP/1/flat and/CC/4/cc Bob/NNP/1/conj left/VBD/0/root",
    "She/PRP/2/nsubj waved/VBD/0/root",
)
ANNA, COUPLE, BOB, SHE = Mention(0, 1), Mention(0, 3), Mention(3, 3), Mention(5, 5)


def test_a_reading_keeps_the_vectors_of_mentions_and_the_attention_between_their_heads(neural):
    vectors = np.arange(7 * 3, dtype=np.float16).reshape(7, 3, 1)
    distances, attention = np.zeros((7, 3), np.int16), np.zeros((7, 3, 2), np.uint8)
    distances[1, 0], attention[1, 0] = 1, 99  # within the name
    distances[5], attention[5] = [5, 4, 1], [[10, 40], [30, 20], [99, 99]]  # to "Anna", "Berg" and "left"
    distances[3, 0], attention[3, 0] = 3, [1, 2]
    reading = neural.reading.Reading(TEXT, neural.networks.Scale(1).to(neural.pretrained.DEVICE))
    for words, mentions in ((range(5), [ANNA, BOB]), (range(5, 7), [SHE])):
        passage = neural.passages.Passage(vectors[words], distances[words], attention[words])
        reading.add(words, passage, dict.fromkeys(mentions, 1.0))

    assert reading.vectors[ANNA.span].ravel().tolist() == [0, 1, 2, (2 + 5) / 2]
    assert reading.vectors[SHE.span].ravel().tolist() == [15, 16, 17, 17]
    assert [part.tolist() for part in reading.attention()] == [[3, 5], [0, 0], [[1, 2], [30, 40]]]


@pytest.fixture(scope="module")
def stretch(neural):
    return lambda words: neural.slots.Stretch(words, None, neural.slots.Parse(TEXT, Vocabulary([])))


def test_a_coordination_has_a_slot_of_its_own_and_a_mention_across_sentences_has_none(stretch):
    mentions = [ANNA, COUPLE, BOB, SHE, Mention(4, 5)]
    assert stretch(range(7)).by_slot(mentions) == {0: ANNA, 1: COUPLE, 6: BOB, 10: SHE}
    assert stretch(range(2, 7)).by_slot(mentions) == {2: BOB, 6: SHE}


@given(edges=st.lists(st.integers(0, 7), min_size=2, max_size=2, unique=True).map(sorted))
def test_a_mention_may_end_only_around_its_head_and_within_its_sentence(stretch, edges):
    words = range(*edges)
    clues = stretch(words).edge_clues(np.arange(2 * len(words)))
    for slot, (firsts, lasts) in enumerate(clues.allowed):
        head = words[slot // 2]
        sentence = [word for word in words if TEXT.sentence_of(word) == TEXT.sentence_of(head)]
        assert np.array(words)[firsts].tolist() == [word for word in sentence if word <= head]
        assert np.array(words)[lasts].tolist() == [word for word in sentence if word >= head]


@given(count=st.integers(2, 9), folds=st.integers(2, 5))
def test_each_document_gets_a_network_that_saw_other_folds_only(neural, count, folds):
    documents = [[number] for number in range(count)]
    networks, unseen = neural.networks.fit_folds(lambda seen, *_: set(seen), documents, folds, 1, "")
    assert len(networks) == min(count, folds)
    for number, seen in enumerate(unseen):
        assert seen == {other for other in range(count) if other % folds != number % folds}


def test_dropout_keeps_the_mean_and_only_acts_in_training(neural):
    import torch

    torch.manual_seed(0)
    dropout, ones = neural.networks.Dropout(0.75), torch.ones(20_000)
    assert set(dropout(ones).tolist()) == {0, 4} and dropout(ones).mean() == pytest.approx(1, abs=0.05)
    assert torch.equal(dropout.eval()(ones), ones)


def test_the_scale_standardises_each_dimension_and_survives_a_constant_one(neural):
    vectors = np.random.default_rng(0).normal([0, 300, 7], [1, 20, 0], (5000, 3, 3)).astype(np.float16)
    scaled = neural.networks.Scale.of([vectors[:99], vectors[99:]])(vectors).numpy(force=True)
    np.testing.assert_allclose(scaled.mean(axis=0), 0, atol=0.15)
    np.testing.assert_allclose(scaled.std(axis=0), [[1, 1, 0]] * 3, atol=0.15)
