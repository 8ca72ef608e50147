from collections import defaultdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefio import Document, InputError, Mention
from corefio.document import Syntax
from harness.scorers.analysis import CLASSES, analyse, find_examples, find_links
from harness.scorers.analysis.edits import Editor
from harness.scorers.analysis.partners import partners_of
from harness.scorers.matching.batch import Batch
from harness.scorers.protocol import choose_protocol
from harness.scoring import score

EXACT = choose_protocol()
WORDS = ("Ada", "told", "the", "old", "miller", "she", "sold", "his", "mill", "and", "he", "left")
ADA, MILLER, SHE, HIS, MILL, HE, SOLD, LEFT = (
    (0, 0),
    (2, 4),
    (5, 5),
    (7, 7),
    (7, 8),
    (10, 10),
    (6, 6),
    (11, 11),
)
KEY = [[ADA, SHE], [MILLER, HIS, HE]]
TREE = Syntax(parents=(1, -1, 4, 4, 1, 6, 1, 8, 6, 11, 11, 1))


def entities(clusters):
    return tuple(tuple(Mention(*span) for span in cluster) for cluster in clusters)


def document(clusters, **more):
    return Document(id="story", words=WORDS, sentence_starts=(0, 9), entities=entities(clusters), **more)


def analysed(key, response, protocol=EXACT, pronouns_only=False, **more):
    return analyse([document(key, **more)], {"story": entities(response)}, protocol, pronouns_only)


def counts(analysis):
    return {kind: found.count for kind, found in analysis.errors.items() if found.count}


@pytest.mark.parametrize(
    ("kind", "response", "spans", "related"),
    [
        ("span_error", [[ADA, SHE], [(3, 4), HIS, HE]], [(3, 4)], MILLER),
        ("conflated_entities", [[ADA, SHE, MILLER, HIS, HE]], [ADA, SHE], MILLER),
        ("divided_entity", [[ADA, SHE], [MILLER, HIS], [HE]], [HE], HIS),
        ("extra_mention", [[ADA, SHE, SOLD], KEY[1]], [SOLD], SHE),
        ("missing_mention", [[ADA, SHE], [MILLER, HE]], [HIS], MILLER),
        ("extra_entity", [*KEY, [SOLD, LEFT]], [SOLD, LEFT], None),
        ("missing_entity", KEY[1:], [ADA, SHE], None),
    ],
)
def test_one_error_of_each_class(kind, response, spans, related):
    analysis = analysed(KEY, response)
    assert counts(analysis) == {kind: 1}
    assert analysis.conll == score(KEY, response, warn=False).headline("conll") < 100
    assert analysis.errors[kind].gain == pytest.approx(100 - analysis.conll)
    [example] = analysis.errors[kind].examples
    assert [mention.span for mention in example.mentions] == spans
    assert example.related == (related and Mention(*related))


def test_a_gain_is_that_of_one_class_alone():
    analysis = analysed(KEY, [[ADA, SHE, SOLD], [MILLER, HIS], [HE]])
    mended = {
        "extra_mention": [[ADA, SHE], [MILLER, HIS], [HE]],
        "divided_entity": [[ADA, SHE, SOLD], KEY[1]],
    }
    for kind, response in mended.items():
        after = score(KEY, response, warn=False).headline("conll")
        assert analysis.errors[kind].gain == pytest.approx(after - analysis.conll)


def test_a_span_error_needs_the_same_head_where_there_are_heads():
    shorter = [[ADA, SHE], [(2, 3), HIS, HE]]
    assert counts(analysed(KEY, shorter)) == {"span_error": 1}
    assert counts(analysed(KEY, shorter, syntax=TREE)) == {"extra_mention": 1, "missing_mention": 1}
    assert counts(analysed(KEY, [[ADA, SHE], [(4, 4), HIS, HE]], syntax=TREE)) == {"span_error": 1}


def test_a_span_error_takes_the_greatest_overlap():
    [example] = analysed([[(0, 2)], [(3, 8)]], [[(2, 5)]]).errors["span_error"].examples
    assert example.related.span == (3, 8)


def test_the_protocol_decides_what_is_an_error():
    response = [[ADA, SHE], [(4, 4), HIS, HE], [SOLD]]
    assert counts(analysed(KEY, response, syntax=TREE)) == {"span_error": 1, "extra_entity": 1}
    assert counts(analysed(KEY, response, choose_protocol("corefud"), syntax=TREE)) == {}


def test_an_unanswered_document_and_gap():
    assert counts(analyse([document(KEY)], {}, EXACT)) == {"missing_entity": 2}
    assert counts(analysed([], [])) == {}
    with pytest.raises(InputError, match="GAP"):
        analysed(KEY, KEY, choose_protocol("gap"))


def test_links():
    analysis = analysed(KEY, [[ADA, SHE, HE], [MILLER, HIS]])
    found = [
        (own.error, own.anaphor.span, own.antecedent.span, own.pronoun_type, own.distance)
        for own in analysis.links
    ]
    assert found == [("missed", HE, HIS, "personal", 1), ("wrong", HE, SHE, "personal", 1)]
    assert analysis.link_counts("kind")["pronoun"] == analysis.link_counts("distance")["1 sentence"]
    assert analysis.link_counts("kind")["pronoun"] == {"missed": 1, "wrong": 1}


def test_a_pronoun_resolver_has_links_only():
    analysis = analysed(KEY, [[ADA, SHE], [SHE, HIS]], pronouns_only=True)
    assert analysis.errors == {}
    assert [(own.error, own.anaphor.span) for own in analysis.links] == [
        ("missed", HIS),
        ("wrong", HIS),
        ("missed", HE),
    ]


@st.composite
def clusterings(draw):
    spans = st.tuples(st.integers(0, 9), st.integers(0, 2)).map(lambda span: (span[0], sum(span)))
    clusters = defaultdict(list)
    for span, entity in draw(st.dictionaries(spans, st.integers(0, 4), max_size=16)).items():
        clusters[entity].append(span)
    return list(clusters.values())


protocols = st.builds(
    choose_protocol,
    singletons=st.sampled_from(["keep", "drop"]),
    match=st.sampled_from(["exact", "partial", "head"]),
)


@given(st.lists(st.tuples(clusterings(), clusterings()), min_size=1, max_size=3), protocols, st.booleans())
def test_all_the_edits_give_the_key(pairs, protocol, parsed):
    keys = [document(key, syntax=TREE if parsed else Syntax()) for key, _ in pairs]
    editor = Editor(partners_of(Batch(keys, [document(response) for _, response in pairs], protocol)))
    for key, edited in zip(keys, editor.apply(editor.edits(), len(keys)), strict=True):
        counted = (entity for entity in key.entities if len(entity) > 1 or protocol.singletons == "keep")
        assert set(map(frozenset, edited)) == set(map(frozenset, counted))


@given(clusterings(), clusterings(), protocols)
def test_links_are_those_that_muc_loses(key, response, protocol):
    options = {"singletons": protocol.singletons, "match": protocol.match}
    [[kept, wanted, right, given]] = score(document(key), document(response), warn=False, **options).counts[
        "muc"
    ]
    errors = [link.error for link in find_links([document(key)], {"story": entities(response)}, protocol)]
    assert (errors.count("missed"), errors.count("wrong")) == (wanted - kept, given - right)


@given(clusterings(), clusterings())
def test_swapping_the_sides_mirrors_the_classes(key, response):
    def found(one, other):
        examples = find_examples([document(one)], {"story": entities(other)}, EXACT)
        return [len(examples[kind]) for kind in CLASSES]

    span, conflated, divided, extra, missing, extra_entities, missing_entities = found(key, response)
    if not span:  # equal overlaps may be paired differently
        assert found(response, key) == [
            0,
            divided,
            conflated,
            missing,
            extra,
            missing_entities,
            extra_entities,
        ]
