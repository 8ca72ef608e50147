import json
import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefio import Document, InputError, Mention, read
from corefio.align.documents import pair_documents
from corefio.align.unplaced import cuts_word
from corefio.files.source import MAX_NESTING
from corefio.formats import FORMATS
from corefio.formats.json.dialects import DIALECTS
from corefio.reading import stream
from corefio.writing import write
from harness.scoring import score
from tests.support.json_samples import CLUSTERS, GAP, GAP_ANSWERS, KEY, RECORDS, save, spans

E2E = RECORDS["e2e"]
LAYOUTS = [
    json.dumps,
    lambda record: json.dumps([record], indent=0),
    lambda record: json.dumps(record, indent=2),
]


def test_every_dialect_has_a_name_and_a_sample():
    assert {name for name, entry in FORMATS.items() if entry.is_dialect} == set(DIALECTS) == set(RECORDS)


@pytest.mark.parametrize("name", RECORDS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_format_is_recognised_and_lands_on_the_keys_words(name, layout, tmp_path):
    path = tmp_path / "out.txt"
    path.write_text("\ufeff" + layout(RECORDS[name]) + "\n\n", newline="\r\n")
    documents = read(path, role="response")
    assert documents == read(path, name, "response")
    assert documents[0].origin.format == name
    [(_, response)] = pair_documents([KEY], documents)
    assert spans(response) == CLUSTERS


@pytest.mark.parametrize("name", RECORDS)
def test_each_format_can_be_the_key(name, tmp_path):
    key, response = save(tmp_path / "key.json", RECORDS[name]), save(tmp_path / "response.json", E2E)
    assert score(key, response, warn=False)["conll"]["f1"] == 100


@pytest.mark.parametrize("field", ["predicted_clusters", "pred_clusters", "clusters_token_offsets"])
def test_a_response_is_read_for_its_prediction_and_a_key_for_its_gold(field, tmp_path):
    path = save(tmp_path / "both.jsonl", RECORDS["fastcoref-eval"] | {field: []})
    assert spans(read(path)[0]) == CLUSTERS
    assert spans(read(path, role="response")[0]) == []
    assert read(path)[0].origin.chains_field == "clusters"
    [(_, response)] = pair_documents([KEY], read(path, role="response"))
    assert response.origin.chains_field == field


@pytest.mark.parametrize("order", [1, -1])
def test_a_prediction_for_only_some_documents_is_refused(order, tmp_path):
    records = [E2E, E2E | {"doc_key": "e_0", "predicted_clusters": []}][::order]
    (tmp_path / "folder").mkdir()
    for number, record in enumerate(records):
        save(tmp_path / "folder" / f"{number}.json", record)
    for path in save(tmp_path / "some.jsonl", *records), tmp_path / "folder":
        with pytest.raises(InputError, match="only some documents"):
            read(path, role="response")


def test_a_key_whose_gold_is_empty_beside_a_prediction_is_refused(tmp_path):
    with pytest.raises(InputError, match="all empty"):
        read(save(tmp_path / "out.jsonl", E2E | {"clusters": [], "predicted_clusters": CLUSTERS}))


@pytest.mark.parametrize(
    ("second_line", "cause"),
    [
        (json.dumps(E2E)[:-9], "broken"),
        ('{"a": ' * 300 + "1" + "}" * 300, "nested"),
        ('{"a": ' + "[" * 100_000, "nested"),
        ('{"a": 1}', "no known JSON format"),
        ("7", "not an object"),
        (json.dumps(E2E | {"clusters": [[(0, 9)]]}), "past the end of the 9 tokens"),
        (json.dumps(E2E | {"clusters": [[(-1, 0)]]}), "negative"),
        (json.dumps(E2E | {"predicted_clusters": None, "clusters": None}), "malformed"),
        (json.dumps(E2E | {"sentences": [["\ud800"] * 9]}), "cannot be read"),
        (json.dumps(RECORDS["fastcoref"] | {"text": " " + RECORDS["fastcoref"]["text"]}), "reads 'Ann'"),
    ],
    ids=lambda value: value[:12],
)
def test_a_fault_names_its_line(second_line, cause, tmp_path):
    path = tmp_path / "bad.jsonl"
    path.write_text(f"{json.dumps(E2E)}\n{second_line}\n{json.dumps(E2E)}\n")
    with pytest.raises(InputError, match=cause) as caught:
        read(path)
    assert caught.value.line == 2


@pytest.mark.parametrize("innermost", ["[]", '{"a": "[[["}'])
def test_nesting_is_refused_only_past_the_limit(innermost, tmp_path):
    def nested(depth):
        value = "[" * (depth - 2) + innermost + "]" * (depth - 2)
        (path := tmp_path / "deep.jsonl").write_text(f'{json.dumps(E2E)[:-1]}, "meta": {value}}}')
        return path

    assert len(read(nested(MAX_NESTING))) == 1
    with pytest.raises(InputError, match="nested"):
        read(nested(MAX_NESTING + 1))


def test_all_bad_lines_are_collected(tmp_path):
    path, faults = tmp_path / "bad.jsonl", []
    path.write_text(f'{{"a": [\n{json.dumps(E2E)}\n{{"b": 1}}\n')
    assert len(list(stream(path, faults=faults))) == 1
    assert [fault.line for fault in faults] == [1, 3]


def test_brackets_in_strings_and_nan_scores_are_no_fault(tmp_path):
    record = E2E | {"note": '\\"' + "[" * 300, "head_scores": [float("nan")]}
    assert spans(read(save(tmp_path / "out.jsonl", record))[0]) == CLUSTERS


def test_a_null_span_is_left_out_with_a_notice(tmp_path):
    record = RECORDS["fastcoref"] | {"clusters": [[(0, 3), None]], "clusters_strings": [["Ann"]]}
    [document] = read(save(tmp_path / "out.jsonl", record))
    assert (spans(document), len(document.notices)) == ([[(0, 0)]], 1)


def test_word_pieces_are_not_rounded_to_a_word(tmp_path):
    record = RECORDS["spanbert"] | {"predicted_clusters": [[(4, 5), (4, 7)]]}
    [document] = read(save(tmp_path / "out.jsonl", record), role="response")
    assert list(map(cuts_word, document.mentions)) == [True, False]
    assert len(document.notices) == 1


def test_spans_with_no_text_count_the_keys_words(tmp_path):
    path = tmp_path / "out.jsonl"
    assert score(KEY, save(path, {"doc_key": "d_0", "clusters": CLUSTERS}))["conll"]["f1"] == 100
    with pytest.raises(InputError, match="past the end"):
        score(KEY, save(path, {"doc_key": "d_0", "clusters": [[(0, 9)]]}))


def test_scorch_against_scorch_takes_opaque_ids(tmp_path):
    key = save(tmp_path / "gold.json", {"type": "clusters", "clusters": {"x": ["a", "b", "c"]}})
    graph = {"type": "graph", "mentions": ["z", "b", "a"], "links": [["a", "b"], ["z", "b"]]}
    response = save(tmp_path / "system.json", graph)
    assert score(key, response)["muc"] == pytest.approx({"recall": 50, "precision": 50, "f1": 50})
    with pytest.raises(InputError, match="does not say where"):
        score(KEY, response)


@st.composite
def documents(draw):
    words = draw(st.lists(st.text(min_size=1, max_size=4).filter(str.strip), min_size=1, max_size=9))
    word = st.integers(0, len(words) - 1)
    starts = tuple(sorted({0, *draw(st.lists(word, max_size=3))}))

    def mention():
        start, head, end = sorted(draw(st.tuples(word, word, word)))
        plain = draw(st.booleans())
        return (
            Mention(start, end)
            if plain
            else Mention(start, end, "person", head, "NAM", minimal=((head, head),))
        )

    return Document(
        id="d",
        words=tuple(words),
        sentence_starts=starts,
        paragraph_starts=starts[::2],
        speakers=tuple(draw(st.sampled_from(["Ann", "Bo"])) for _ in starts),
        genre=draw(st.sampled_from([None, "news"])),
        entities=tuple(tuple(mention() for _ in range(size)) for size in draw(st.lists(st.integers(1, 3)))),
    )


@given(documents())
def test_json_lines_round_trip(tmp_path_factory, document):
    path = tmp_path_factory.getbasetemp() / "round.jsonl"
    assert write([document], path) == []
    assert read(path) == [document]


def test_a_prediction_does_not_inherit_the_golds_types(tmp_path):
    path = tmp_path / "key.jsonl"
    write([replace(KEY, entities=((Mention(0, 0, "person"),),))], path)
    save(path, json.loads(path.read_text()) | {"predicted_clusters": [[(0, 0)]]})
    assert read(path, role="response")[0].mentions == [Mention(0, 0)]


SAMPLES = {name: json.dumps(record) for name, record in RECORDS.items()} | {
    "gap": GAP,
    "answers": GAP_ANSWERS,
}


@pytest.mark.parametrize("name", SAMPLES)
def test_a_mutated_file_gives_documents_or_an_input_error(name, tmp_path):
    chance, path, outcomes = random.Random(name), tmp_path / "mutated", set()
    for _ in range(150):
        text, at = SAMPLES[name], chance.randrange(len(SAMPLES[name]))
        insert = chance.choice(["", "", "-", "9", "0", "null", "[]", '"', " ", "\t", "\n", "1e9", "{}"])
        path.write_text(text[:at] + insert + text[at + chance.randrange(4) :])
        try:
            found = read(path, role="response")
            outcomes.add("read")
            for key, response in pair_documents([KEY], found):
                assert response is None or all(
                    0 <= m.start <= m.end < len(key.words) for m in response.mentions
                )
        except InputError:
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}


TINY = {"doc_key": "d", "sentences": [["a", "b"]], "clusters": [[[0, 0]]]}


@pytest.mark.parametrize("base", [TINY, RECORDS["crac-json"], RECORDS["wl-coref"]])
@pytest.mark.parametrize("field", ["predicted", "predictedClusters", "pred", "hyp_chains"])
def test_an_added_prediction_is_read_in_place_of_the_layouts_own_field(tmp_path, base, field):
    [document] = read(save(tmp_path / "file", base | {field: []}), role="response")
    assert (document.entities, document.origin.chains_field) == ((), field)
    with pytest.raises(InputError, match="only some documents"):
        read(save(tmp_path / "file", base | {field: []}, base), role="response")


@pytest.mark.parametrize(
    "added",
    [
        {"mine": [[[1, 1]]]},
        {"mine": [[], [[1, 1]]]},
        {"mine": {"e1": [[1, 1]]}},
        {"mine": [[{"start": 1, "end": 1}]]},
        {"run": {"clusters": [[[1, 1]]]}},
        {"my_clusters": []},
        {"output": None},
        {"llm_text_clusters": [["Ann", "She"]]},
        {"pred_clusters": [], "sys_clusters": [[[1, 1]]]},
    ],
    ids=str,
)
def test_a_response_that_may_hold_its_prediction_under_another_name_is_refused(tmp_path, added):
    path = save(tmp_path / "file", TINY | added)
    with pytest.raises(InputError, match=f"{list(added)[-1]!r} could hold the prediction"):
        read(path, role="response")
    assert spans(read(path)[0]) == [[(0, 0)]]


@pytest.mark.parametrize(
    "field",
    [
        *("gold_clusters", "true_chains", "token_offsets", "head_clusters", "str_clusters", "token_spans"),
        *("constituents", "ner", "predicted_ner", "predicted_relations", "events", "bridging"),
    ],
)
def test_other_annotation_is_no_rival_to_the_prediction(tmp_path, field):
    [document] = read(save(tmp_path / "file", TINY | {field: [[[1, 1]]]}), role="response")
    assert spans(document) == [[(0, 0)]]


@pytest.mark.parametrize("field", ["gold_clusters", "goldClusters", "true_chains", "clusters_gold", "gold"])
def test_a_key_is_read_from_the_field_that_says_gold(tmp_path, field):
    assert spans(read(save(tmp_path / "file", TINY | {field: [[[1, 1]]]}))[0]) == [[(1, 1)]]


def test_a_prediction_does_not_stand_in_for_the_gold_of_some_documents(tmp_path):
    bare = {"doc_key": "e", "sentences": [["a"]], "predicted_clusters": [[[0, 0]]]}
    with pytest.raises(InputError, match="only some documents of the key"):
        read(save(tmp_path / "file", TINY, bare))


@pytest.mark.parametrize("field", ["words", "Tokens", "toks", "input"])
def test_tokens_under_an_unknown_name_are_aligned(tmp_path, field):
    tokens = ["Ann", "met", "the", "ticket", "-", "seller", ".", "She", "paid", "him", "."]
    record = {"doc_key": "d_0", field: tokens, "pos": ["X"] * 11, "speakers": ["Al"] * 11}
    path = save(tmp_path / "file", record | {"clusters": [[(0, 0), (7, 7)], [(2, 5), (9, 9)]]})
    assert score(KEY, path)["conll"]["f1"] == 100


@pytest.mark.parametrize("other", [{"authors": ["Al", "Bo"]}, {"description": "a run on the dev set, again"}])
def test_a_field_that_cannot_be_the_text_is_passed_over(tmp_path, other):
    record = {"doc_key": "d", "clusters": [[(0, 0), (2, 3)]]} | other
    [document] = read(save(tmp_path / "file", record), role="response")
    assert spans(document) == [[(0, 0), (2, 3)]]


@pytest.mark.parametrize("text", [{"content": "Ann met Bo"}, {"one": ["a"], "other": ["b"]}], ids=str)
def test_a_text_whose_unit_or_field_is_in_doubt_is_refused(tmp_path, text):
    with pytest.raises(InputError, match="may count the text in"):
        read(save(tmp_path / "file", {"doc_key": "d", "clusters": [[(0, 0)]]} | text), role="response")
