import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefio import Document, InputError, Mention, Syntax, Text
from harness.corpora import Corpus
from harness.systems.detector import Detector, held_out
from harness.systems.detector.candidates import Candidate, Forest
from harness.systems.detector.folds import moved_onto


@pytest.fixture(scope="module")
def train():
    return Corpus.named("sample").documents("train")


@pytest.fixture(scope="module")
def dev():
    return Corpus.named("sample").documents("dev")


def trained(documents):
    detector = Detector()
    detector.fit(documents)
    return detector


@pytest.fixture(scope="module")
def detector(train):
    return trained(train)


def sentence(cells, entities=()):
    """From word/parent/relation cells."""
    words, parents, relations = zip(*(cell.split("/") for cell in cells.split()), strict=True)
    syntax = Syntax(parents=tuple(map(int, parents)), relations=relations)
    chains = tuple(tuple(Mention(*span) for span in entity) for entity in entities)
    return Document(id="", words=words, syntax=syntax, entities=chains)


def with_types(documents, kind):
    def retyped(entity):
        return tuple(Mention(m.start, m.end, kind(m)) for m in entity)

    return [replace(each, entities=tuple(map(retyped, each.entities))) for each in documents]


def spans(documents, mentions_of):
    return {(document.id, m.span) for document in documents for m in mentions_of(document)}


ANN_AND_BOB = "with/1/case Ann/-1/root and/3/cc Bob/1/conj (/5/punct Jr/3/appos )/5/punct ./1/punct"


def test_a_coordination_and_its_first_conjunct_are_two_candidates():
    forest = Forest(sentence(ANN_AND_BOB))
    assert forest.candidates[:2] == [forest.candidate_of(Mention(1, 3)), forest.candidate_of(Mention(1, 1))]
    assert forest.candidates[:2] == [Candidate(1, True), Candidate(1, False)]


@pytest.mark.parametrize(("margins", "span"), [([-1, -1], (1, 1)), ([-1, 1], (1, 6)), ([1, -1], (0, 1))])
def test_a_span_takes_whole_children_and_closes_its_brackets(margins, span):
    assert Forest(sentence(ANN_AND_BOB)).best_span(1, margins) == span


def test_finds_the_mentions_of_unseen_documents(detector, dev):
    found, gold = spans(dev, detector.detect), spans(dev, lambda document: document.mentions)
    assert len(found & gold) > 0.95 * max(len(found), len(gold))


def test_types_beat_the_commonest_type(detector, dev):
    pairs = [
        (gold.type, found.type)
        for document in dev
        for found in detector.detect(document)
        for gold in document.mentions
        if gold.span == found.span
    ]
    assert sum(a == b for a, b in pairs) > 1.25 * sum(a == "person" for a, _ in pairs)


def test_never_reads_the_chains(detector, dev):
    assert detector.detect(replace(dev[0], entities=())) == detector.detect(dev[0])


def test_learns_the_guidelines_of_its_corpus(train, dev):
    def people(document):
        return replace(document, entities=tuple(e for e in document.entities if e[0].type == "person"))

    found = spans(dev, trained(list(map(people, train))).detect)
    wanted, everything = (spans(side, lambda d: d.mentions) for side in (map(people, dev), dev))
    assert len(found & wanted) > 0.8 * len(wanted)
    assert len(found - wanted) < 0.3 * len(everything - wanted)


@pytest.mark.parametrize(
    ("kind", "types"),
    [(lambda m: None, {None}), (lambda m: "x", {"x"}), (lambda m: "ab"[m.type == "person"], {"a", "b"})],
)
def test_corpora_with_few_types(train, dev, kind, types):
    assert {m.type for m in trained(with_types(train[:6], kind)).detect(dev[0])} == types


def test_state_survives_json(detector, dev):
    restored = Detector()
    restored.restore(json.loads(json.dumps(detector.state())))
    assert list(map(restored.detect, dev)) == list(map(detector.detect, dev))


def test_a_state_with_other_features_is_refused(detector):
    state = detector.state()
    with pytest.raises(ValueError, match="other features"):
        Detector().restore(state | {"features": state["features"][1:]})


def test_text_without_trees_is_refused(detector):
    assert detector.detect(Text(id="empty")) == []
    with pytest.raises(InputError, match="--syntax spacy"):
        detector.detect(Text(id="bare", words=("Hello",)))


def test_training_without_mentions_is_refused(train):
    with pytest.raises(InputError, match="too few mentions"):
        trained([replace(train[0], entities=())])


def test_chains_move_onto_detections_by_span_then_head():
    document = sentence(ANN_AND_BOB, [[(1, 1), (3, 6)], [(1, 6)]])
    detected = [Mention(1, 3), Mention(1, 1, "person"), Mention(3, 3), Mention(5, 5)]
    coordination, ann, bob, false = detected
    assert moved_onto(document, detected).entities == ((coordination,), (ann, bob), (false,))


def test_held_out_mentions_come_from_a_detector_that_never_saw_them(train):
    marked = [with_types([each], lambda _, each=each: each.id)[0] for each in train[:4]]
    for document in held_out(marked):
        assert document.mentions
        assert document.id not in {mention.type for mention in document.mentions}


@pytest.mark.parametrize("count", [1, 2])
def test_held_out_with_fewer_documents_than_folds(train, count):
    assert [bool(document.entities) for document in held_out(train[:count])] == [True] * count


@given(st.data())
def test_any_tree_gives_distinct_spans_in_text_order(detector, data):
    order = data.draw(st.permutations(range(data.draw(st.integers(1, 9)))))
    parents = {word: data.draw(st.sampled_from(order[:place] or [-1])) for place, word in enumerate(order)}
    words = st.sampled_from(["she", "(", ")", '"', "dog"])
    relations = st.sampled_from(["nsubj", "conj", "punct", "obj", "det"])
    cells = (f"{data.draw(words)}/{parents[word]}/{data.draw(relations)}" for word in sorted(order))
    found = [(m.start, -m.end) for m in detector.detect(sentence(" ".join(cells)))]
    assert found == sorted(set(found))
    assert all(0 <= start <= -end < len(order) for start, end in found)
