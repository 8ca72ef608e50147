"""What is particular to each tool's JSON. `test_json.py` has what holds for them all."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefio import InputError, read
from corefio.align.unplaced import cuts_word
from harness.scoring import score
from tests.support.json_samples import (
    CHARACTERS,
    CLUSTERS,
    EXCLUSIVE,
    KEY,
    RECORDS,
    REGIONS,
    SENTENCES,
    TEXT,
    WORDS,
    region,
    relation,
    save,
    spans,
    stanza_sentences,
)


@pytest.fixture
def response(tmp_path):
    return lambda *records: read(save(tmp_path / "out.json", *records), role="response")


@pytest.mark.parametrize(
    "pieces",
    [
        ["[CLS]", "Zo", "##ë", "left", "[SEP]"],
        ["<s>", "ĠZo", "Ã«", "Ġleft", "</s>"],
        ["<s>", "Zo", "Ã«", "left", "</s>"],
        ["[CLS]", "ĠZo", "Ã«", "Ġleft", "[SEP]"],
        ["<s>", "▁Zo", "ë", "▁left", "</s>"],
        ["[CLS]", "▁Zo", "ë", "▁left", "[SEP]"],
    ],
    ids=" ".join,
)
def test_each_tokenisers_pieces_spell_the_words(pieces, response):
    record = {"sentences": [pieces], "subtoken_map": [0, 0, 0, 1, 1], "clusters": [[(1, 2), (3, 3), (1, 1)]]}
    [document] = response(record)
    assert document.words == ("Zoë", "left")
    assert list(map(cuts_word, document.mentions)) == [False, False, True]


def test_a_maltese_letter_is_no_mark_of_a_space(response):
    record = {"sentences": [["[CLS]", "Ġanni", "telaq", "[SEP]"]], "subtoken_map": [0, 0, 1, 1]}
    assert response(record | {"clusters": []})[0].words == ("Ġanni", "telaq")


@pytest.mark.parametrize("frame", [(101, 102), (0, 2)])
def test_numbered_pieces_with_no_words_count_the_keys(frame, tmp_path):
    pieces = [frame[0], *range(500, 509), frame[1]]
    record = {"doc_key": "d_0", "sentences": [pieces], "subtoken_map": [0, *range(9), 8]}
    path = save(tmp_path / "out.json", record | {"clusters": [[(1, 1), (6, 6)], [(3, 4), (8, 8)]]})
    assert score(KEY, path)["conll"]["f1"] == 100


def test_the_speakers_that_fast_coref_adds_are_no_words(response):
    record = {
        "sentences": [[900, 901, 902, 903, 904, 905]],
        "subtoken_map": [0, 0, 0, 1, 1, 2],
        "orig_subtoken_map": [-1, -1, -1, 0, 0, 1],
        "sentence_map": [0] * 6,
        "orig_tokens": ["[SPEAKER_START]", "Bo", "[SPEAKER_END]", "Ann", "left"],
        "predicted_clusters": [[(3, 4), (1, 1)]],
    }
    [document] = response(record)
    assert (document.words, document.mentions[0].span) == (("Ann", "left"), (0, 0))
    assert cuts_word(document.mentions[1])


def test_s2e_has_all_documents_on_two_lines_and_a_speaker_before_a_word(response):
    documents = response({"a_0": [[(4, 5), (6, 6)]], "b_0": []}, {"a_0": [0] * 6 + [1], "b_0": [0, 0]})
    assert [(one.id, spans(one)) for one in documents] == [("a_0", [[(0, 0), (1, 1)]]), ("b_0", [])]


def test_chains_by_name_with_no_map_of_pieces_are_refused(response):
    with pytest.raises(InputError, match="no known JSON format"):
        response({"a_0": [[(4, 5), (6, 6)]]})


@pytest.mark.parametrize("name", [{}, {"doc_id": "d"}])
def test_mavericks_quotations_are_checked(name, response):
    quotes = [["Ann", "She"], ["the ticket-seller", "him"]]
    record = RECORDS["maverick"] | name | {"clusters_token_text": quotes}
    assert spans(response(record)[0]) == CLUSTERS
    with pytest.raises(InputError, match="reads 'Ann'"):
        response(record | {"tokens": ["So", *WORDS]})


def test_spans_beside_a_text_count_characters_unless_they_cannot(response):
    record = RECORDS["maverick-evaluate"]
    assert response(record | {"clusters": CHARACTERS})[0].origin.format == "fastcoref"
    assert response(record | {"clusters": [[(0, 3), (4, 7)]]})[0].origin.format == "fastcoref"
    assert response(record | {"clusters": [[(2, 5), (8, 10)]]})[0].origin.format == "maverick-evaluate"


def test_a_text_that_spacy_may_split_otherwise_is_refused_until_it_has_tokens(response):
    record = {"doc_key": "d", "text": "Acme Inc. sold it", "clusters": [[(0, 1), (3, 3)]]}
    with pytest.raises(InputError, match=r"'Inc\.' may be one or more"):
        response(record)
    [document] = response(record | {"tokens": record["text"].split()})
    assert spans(document) == [[(0, 1), (3, 3)]]


def test_cased_words_beside_sentences_have_the_ends_that_their_spans_show(response):
    record = {"doc_key": "d", "cased_words": WORDS, "sentences": SENTENCES}
    inclusive, unclear = record | {"clusters": CLUSTERS}, record | {"clusters": [[(2, 3)]]}
    assert list(map(spans, response(inclusive, unclear))) == [CLUSTERS, [[(2, 3)]]]
    assert spans(response(record | {"clusters": EXCLUSIVE})[0]) == CLUSTERS
    assert spans(response(inclusive | {"span_clusters": EXCLUSIVE})[0]) == CLUSTERS
    with pytest.raises(InputError, match="earlier ones"):
        response(unclear, inclusive)


SPAN = st.tuples(st.integers(0, 8), st.integers(0, 8)).map(lambda ends: tuple(sorted(ends)))


@given(st.lists(st.lists(SPAN, min_size=1, max_size=4), max_size=3))
def test_stanzas_mentions_may_nest_touch_and_cross(tmp_path_factory, clusters):
    path = save(tmp_path_factory.getbasetemp() / "stanza.json", stanza_sentences([WORDS], clusters))
    assert spans(read(path, role="response")[0]) == list(map(sorted, clusters))


@pytest.mark.parametrize(
    "written",
    [
        lambda document: f"{json.dumps(document, indent=2)}\n" * 2,
        lambda document: f"{json.dumps(document)}\n" * 2,
        lambda document: json.dumps([document, document]),
    ],
)
def test_a_file_may_hold_several_stanza_documents(written, tmp_path):
    sentences = stanza_sentences(SENTENCES, CLUSTERS)
    sentences[0].insert(0, {"id": [1, 2], "text": "Annmet"})
    (tmp_path / "out.json").write_text(written(sentences))
    assert list(map(spans, read(tmp_path / "out.json", role="response"))) == [CLUSTERS, CLUSTERS]


def test_stanza_without_its_coref_processor_is_refused(response):
    with pytest.raises(InputError, match="coref_chains"):
        response([[{"id": 1, "text": "Ann"}]])


def test_each_part_of_an_ontonotes_row_is_a_document(response):
    first, second = RECORDS["hf-ontonotes"]["sentences"]
    documents = response({"document_id": "d", "sentences": [first, second | {"part_id": 1}]})
    assert [one.id for one in documents] == ["d_0", "d_1"]
    assert spans(documents[1]) == [[(0, 0)], [(2, 2)]]


@pytest.mark.parametrize("name", ["hf-ontonotes", "spacy", "stanza", "fast-coref"])
def test_gold_in_a_nested_layout_is_not_scored_in_place_of_an_added_prediction(name, response):
    with pytest.raises(InputError, match="could hold the prediction"):
        response(RECORDS[name] | {"predicted_clusters": []})


def test_spacys_chains_may_be_in_an_extension_or_be_missing(response):
    bare = RECORDS["spacy"] | {"spans": {}}
    assert len(response(bare | {"_": {"coref_clusters": CHARACTERS}})[0].mentions) == 4
    assert "no span groups" in response(bare)[0].notices[0].message


def task(*results, **fields):
    return {"id": 1, "data": {"text": TEXT}, "annotations": [{"result": results}]} | fields


def sizes(document):
    return list(map(len, document.entities))


def test_label_studio_links_by_relations_that_are_coreference_or_by_numbered_labels(response):
    related = task(*REGIONS, relation("a", "b", "coref"), relation("c", "d", "works_for"))
    assert sizes(response(related)[0]) == [2, 1, 1]
    assert sizes(response(task(region("a", 0, 3, "Entity 1"), region("b", 28, 31, "Entity 1")))[0]) == [2]
    assert "singletons" in response(task(*REGIONS))[0].notices[0].message


def test_label_studio_gives_its_annotation_as_key_and_its_prediction_as_response(tmp_path):
    path = save(tmp_path / "export.json", RECORDS["label-studio"] | {"predictions": [{"result": REGIONS}]})
    assert (sizes(read(path)[0]), sizes(read(path, role="response")[0])) == ([2, 2], [1, 1, 1, 1])


def test_label_studio_never_picks_one_of_two_annotators(response):
    one, other = {"result": REGIONS[:1]}, {"result": REGIONS}
    with pytest.raises(InputError, match="2 annotations"):
        response(task(annotations=[one, other]))
    for annotations in [one, other | {"was_cancelled": True}], [other, one | {"ground_truth": True}]:
        assert sizes(response(task(annotations=annotations))[0]) == [1]


def test_label_studios_quotations_are_checked(response):
    with pytest.raises(InputError, match="reads 'Ann'"):
        response(task(*REGIONS, data={"text": " " + TEXT}))


@pytest.mark.parametrize(
    "added",
    [
        {"mentions": [[(0, 0), (2, 3)], [(5, 5)]]},
        {"entities": [[(0, 0, "PER")], []]},
        {"entities": [cluster[::-1] for cluster in CLUSTERS[::-1]]},
    ],
    ids=str,
)
def test_detected_mentions_and_named_entities_are_no_rival_to_the_chains(added, response):
    assert spans(response(RECORDS["e2e"] | added)[0]) == CLUSTERS


@pytest.mark.parametrize("name", ["source", "context", "raw_text"])
def test_the_source_of_the_tokens_is_passed_over_if_the_spans_cannot_count_its_characters(name, response):
    record = {"doc_key": "d", name: TEXT}
    assert spans(response(record | {"clusters": CLUSTERS})[0]) == CLUSTERS
    with pytest.raises(InputError, match="may count the text"):
        response(record | {"clusters": CHARACTERS})


def test_a_marked_answer_is_scored_and_not_the_gold_beside_it(response, tmp_path):
    marked = RECORDS["e2e"] | {"answer": "[Ann]_1 met the ticket-seller. [She]_1 paid him."}
    unmarked = RECORDS["e2e"] | {"answer": "Ann met the ticket-seller. She paid him."}
    assert list(map(sizes, response(marked, unmarked))) == [[2], []]
    assert spans(read(save(tmp_path / "key.json", marked))[0]) == CLUSTERS
    assert "not the gold" in response(unmarked)[0].notices[0].message
    with pytest.raises(InputError, match="earlier documents"):
        response(unmarked, marked)


@pytest.mark.parametrize("role", ["key", "response"])
def test_a_document_says_whether_its_record_has_a_prediction(role, tmp_path):
    for added, expected in ({}, False), ({"pred_clusters": []}, True):
        [document] = read(save(tmp_path / "file", RECORDS["e2e"] | added), role=role)
        assert document.origin.has_prediction is expected
