"""With a key, what is written is the key's own text, and scores as the response did."""

import gzip
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import corefio
import harness
from corefio import Document, Mention
from corefio.writing import write
from harness.converting import convert

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:scorers")  # the damage is meant


def tabbed(text):
    return "".join(
        line if line.startswith("#") else line.replace(" ", "\t") for line in text.splitlines(True)
    )


KEY = tabbed("""# newdoc id = cook
# global.Entity = eid-etype-head-other
# sent_id = a
# note = stays
1 The _ DET _ _ 2 det 2:det Entity=(e1-person-2
2 cook _ NOUN _ _ 3 nsubj 3:nsubj Entity=e1)|Gloss=chef
3 said _ VERB _ _ 0 root 0:root _
3.1 _ _ PRON _ _ _ _ 4:nsubj Entity=(e1-person-1)
4-5 leftit _ _ _ _ _ _ _ _
4 left _ VERB _ _ 3 ccomp 3:ccomp _
5 it _ PRON _ _ 4 obj 4:obj Bridge=e1<e2|Entity=(e2-object-1)

# sent_id = b
1 Ann _ PROPN _ _ 0 root 1.1:nsubj _
1.1 left _ VERB _ _ _ _ 0:root CopyOf=-1
2 that _ PRON _ _ 1 orphan 1.1:obj Entity=(e2-object-1)|SpaceAfter=No

""")
WORDS = ["The", "cook", "said", "left", "it", "Ann", "that"]
CLUSTERS = [[[0, 1], [5, 5]], [[4, 4], [6, 6]]]


def saved(folder, name, text):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder / name


def as_json(clusters, words=WORDS):
    return json.dumps({"tokens": words, "clusters": clusters})


def converted(folder, response, key=KEY, suffix=".conllu"):
    """The output's text and the warnings, for a response given as text."""
    output = folder / f"out{suffix}"
    documents = corefio.read(saved(folder, "response", response), role="response")
    notices = convert(documents, output, key=saved(folder, f"key{suffix}", key))
    return output.read_bytes().decode(), " ".join(message for message, _ in notices)


def scores(folder):
    """Of the response before and after, the latter with the official scorer's rule for heads."""
    key = folder / "key.conllu"
    before = harness.score(key, folder / "response")
    after = harness.score(key, folder / "out.conllu", protocol="corefud")
    return [[result[metric]["f1"] for metric in ("muc", "lea", "conll")] for result in (before, after)]


def test_the_key_comes_back_less_its_bridging(tmp_path):
    assert converted(tmp_path, KEY) == (KEY.replace("Bridge=e1<e2|", ""), "")


def test_only_the_coreference_changes_and_every_mention_has_a_head(tmp_path):
    expected = KEY.replace("-person-", "--").replace("-object-", "--").replace("Bridge=e1<e2|", "")
    expected = expected.replace("Entity=(e1--1)", "_").replace("1.1:nsubj\t_", "1.1:nsubj\tEntity=(e1--1)")
    assert converted(tmp_path, as_json(CLUSTERS)) == (expected, "")


@pytest.mark.parametrize("form", ["windows", "gzip", "stdin"])
def test_a_key_in_any_form_gives_the_same_file(cli, tmp_path, form):
    expected, _ = converted(tmp_path, as_json(CLUSTERS))
    keys = {
        "windows": saved(tmp_path, "windows.conllu", "\ufeff" + KEY.replace("\n", "\r\n")),
        "gzip": saved(tmp_path, "key.conllu.gz", gzip.compress(KEY.encode())),
        "stdin": "-",
    }
    result = cli("convert", tmp_path / "response", "-", "--to", "conllu", "--key", keys[form], input=KEY)
    assert result.stdout_bytes.decode() == expected


def test_the_response_s_zeros_replace_the_key_s_but_a_parent_stays(tmp_path):
    text, _ = converted(tmp_path, "The|[e1 cook|e1] said left ##|[e1] it Ann that")
    empty_nodes = [line.split("\t") for line in text.splitlines() if line[1:2] == "."]
    assert [(row[0], row[8], row[9]) for row in empty_nodes] == [
        ("4.1", "4:dep", "Entity=(e1--1)"),
        ("1.1", "0:root", "CopyOf=-1"),
    ]
    before, after = scores(tmp_path)
    assert before == after


def test_a_reused_zero_does_not_get_the_key_s_dependency(tmp_path):
    text, warnings = converted(tmp_path, KEY.replace("4:nsubj", "_"))
    assert "3.1\t_\t_\tPRON\t_\t_\t_\t_\t0:root\t" in text
    assert "no dependency" in warnings


PLAIN = tabbed("""# newdoc id = d
# global.Entity = GRP-etype-link
1 The _ _ _ _ 2 det _ Entity=(1-person-new
2 cook _ _ _ _ 3 nsubj _ Entity=1)
3 fed _ _ _ _ 0 root _ _
4 herself _ _ _ _ 3 obj _ Entity=(1-person-ana)

""")
PLAIN_RESPONSE = "The|[e1 cook|e1] fed herself|[e1]"


WITH_TREE_HEADS = PLAIN.replace("etype-link", "head").replace("person-new", "2").replace("person-ana", "1")


@pytest.mark.parametrize("response", [PLAIN_RESPONSE, WITH_TREE_HEADS])
def test_no_head_is_named_against_a_key_that_names_none(tmp_path, response):
    text, warnings = converted(tmp_path, response, PLAIN)
    assert "Entity=(1\n" in text
    assert "first words" in warnings
    assert scores(tmp_path) == [[100] * 3] * 2


def test_a_blind_key_gains_a_declaration_and_heads(tmp_path):
    lines = [line.partition("Entity=")[0] + "_" * ("Entity=" in line) for line in PLAIN.split("\n")]
    text, _ = converted(tmp_path, PLAIN_RESPONSE, "\n".join([lines[0], *lines[2:]]))
    assert text.startswith("# newdoc id = d\n# global.Entity = eid-etype-head-other\n")
    assert "Entity=(e1--2\n" in text


def test_a_zero_brings_an_enhanced_graph_to_a_key_with_none(tmp_path):
    text, _ = converted(tmp_path, "The|[e1 cook|e1] fed ##|[e1] herself", PLAIN)
    dependencies = [line.split("\t")[8] for line in text.splitlines() if "\t" in line]
    assert dependencies == ["2:det", "3:nsubj", "0:root", "3:dep", "3:obj"]


def test_types_are_made_valid(tmp_path):
    response = KEY.replace("person-2", "PER-2").replace("person-1", "-1").replace("object", "gadget")
    text, warnings = converted(tmp_path, response)
    assert text == KEY.replace("Bridge=e1<e2|", "").replace("object", "other")
    assert "types were changed" in warnings


@pytest.mark.parametrize(
    ("clusters", "warning"),
    [
        ([[[0, 1], [4, 4]], [[4, 4], [6, 6]]], "more than once"),
        ([[[0, 2], [1, 4], [5, 5]], [[4, 4], [6, 6]]], "cross"),
        ([[[0, 1], [2, 2]], [[4, 4], [4, 6]]], "across sentences"),
    ],
)
def test_an_invalid_response_is_written_with_a_warning(tmp_path, clusters, warning):
    _, warnings = converted(tmp_path, as_json(clusters))
    assert warning in warnings
    assert len(corefio.read(tmp_path / "out.conllu")[0].mentions) == sum(map(len, clusters))


SPANS = [[start, end] for words in (range(5), (5, 6)) for start in words for end in words if start <= end]


@settings(max_examples=40)
@given(clusters=st.lists(st.lists(st.sampled_from(SPANS), min_size=1, max_size=3), min_size=1, max_size=3))
def test_converting_keeps_the_score(tmp_path_factory, clusters):
    folder = tmp_path_factory.mktemp("case")
    _, warnings = converted(folder, as_json(clusters))
    before, after = scores(folder)
    assert before == after or "scores can change" in warnings


@pytest.mark.parametrize("header", ["#begin document (d);", "#begin document d", "# begin document "])
@pytest.mark.parametrize(
    "rows",
    [
        "d  0  0  Ann   NNP  {}\nd  0  1  said  VBD  -\nd  0  2  she   PRP  {}\n",
        "d\t0\t0\tAnn\t_\t{}\nd\t0\t1\tsaid\t_\t\nd\t0\t2\tshe\t_\t{}\n",
        "0\tAnn\t{}\n1\tsaid\t_\n2\tshe\t{}\n",
    ],
)
def test_only_the_last_column_of_conll_changes(tmp_path, header, rows):
    layout = f"{header}\n# a comment\n{rows}\n#end document\n"
    response = as_json([[[0, 0], [2, 2]]], ["Ann", "said", "she"])
    assert converted(tmp_path, response, layout.format("(7", "7)"), ".conll") == (
        layout.format("(0)", "(0)"),
        "",
    )


@pytest.mark.parametrize(
    ("suffix", "layout"),
    [
        (".conll", "# begin document \n0\t{}\t(1)\n\n# end document"),
        (".conllu", "# global.Entity = eid-etype\n1\t{}\t_\t_\t_\t_\t0\troot\t_\tEntity=(e1)"),
    ],
)
def test_a_folder_s_documents_keep_their_files_names_and_order(tmp_path, suffix, layout):
    for name in "ab":
        saved(tmp_path, f"key/{name}{suffix}", layout.format(name.upper()))
    response = Document(id="b", words=("B",), entities=((Mention(0, 0),),))
    notices = convert([response], tmp_path / f"out{suffix}", key=tmp_path / "key")
    back = corefio.read(tmp_path / f"out{suffix}")
    assert [(document.id, len(document.entities)) for document in back] == [("a", 0), ("b", 1)]
    assert [notice.place for notice in notices] == ["a"]


@pytest.mark.parametrize("name", ["out.conll", "out.conllu", "out.jsonl"])
def test_ids_are_distinct_as_written(tmp_path, name):
    ids = ["", "", "a", "a", "(a); part 000", "a_0"]
    write([Document(id=given, words=("x",)) for given in ids], tmp_path / name)
    assert len({document.id for document in corefio.read(tmp_path / name)} - {""}) == len(ids)


def test_a_leading_blank_token_leaves_offsets_as_numbers(tmp_path):
    response = saved(tmp_path, "in.jsonl", as_json([[[1, 1], [2, 2]]], ["\n", "Ann", "she"]))
    convert(corefio.read(response), tmp_path / "out.jsonl")
    assert '"clusters":[[[0,0],[1,1]]]' in (tmp_path / "out.jsonl").read_text()


def columns(*cells):
    rows = "".join(f"d\t0\t{place}\tw{place}\t{cell}\n" for place, cell in enumerate(cells))
    return f"#begin document (d); part 000\n{rows}\n#end document\n"


def test_a_key_mention_in_two_entities_counts_for_the_same_one_in_conll2012(tmp_path):
    # The second entity starts first in the text, so scorer.pl would give it the shared mention.
    response = as_json([[[1, 1], [2, 2], [3, 3]], [[0, 0], [2, 2], [3, 3]]], ["w0", "w1", "w2", "w3"])
    text, warnings = converted(tmp_path, response, columns("(0)", "(1)", "(1)", "-"), ".conll")
    assert text == columns("(1)", "(0)", "(0)", "(0)|(1)")
    assert "only its first copy" in warnings
    before, after = (harness.score(tmp_path / "key.conll", tmp_path / f) for f in ("response", "out.conll"))
    assert before["conll"] == after["conll"]

    text, warnings = converted(tmp_path, response, columns(*"----"), ".conll")
    assert text == columns("(1)", "(0)", "(0)|(1)", "(0)|(1)")
    assert "scorer.pl may keep another copy" in warnings


def test_a_mention_takes_in_an_empty_node_of_its_entity_s_mention_inside_it(tmp_path):
    key = KEY.replace("0:root\t_\n3.1", "0:root\tEntity=(e3-event-1\n3.1")
    key = key.replace("Entity=(e1-person-1)", "Entity=e3)")
    text, warnings = converted(tmp_path, as_json([[[2, 2], [2, 3]]]), key)
    assert "[1/2]" not in text
    assert not warnings
    positions = sorted(mention.positions for mention in corefio.read(tmp_path / "out.conllu")[0].mentions)
    assert [len(nodes) for nodes in positions] == [2, 3]


def test_a_blind_key_with_no_trees_is_warned_of(tmp_path):
    key = "".join(f"{number}\t{word}" + "\t_" * 8 + "\n" for number, word in enumerate(WORDS, 1)) + "\n"
    assert "neither file has heads or trees" in converted(tmp_path, as_json(CLUSTERS), key)[1]
    assert "repeats its basic trees" not in converted(tmp_path, KEY, key)[1]


def test_mentions_that_cross_through_a_gap_are_warned_of(tmp_path):
    response = KEY.replace("(e1-person-2", "(e1[1/2]-person-1)").replace("e1)|Gloss", "(e1-person-1|Gloss")
    response = response.replace("0:root\t_\n3.1", "0:root\tEntity=(e1[2/2]-person-1)e1)\n3.1")
    assert "two mentions of one entity cross" in converted(tmp_path, response)[1]


@pytest.mark.parametrize("rival", ["", "(e1-person-1)"])
def test_a_mention_that_becomes_one_of_two_like_zeros_is_warned_of(tmp_path, rival):
    key = KEY.replace("0:root\t_\n3.1", "0:root\tEntity=(e3-event-2\n3.1")
    key = key.replace("Entity=(e1-person-1)", f"Entity={rival}e3)")
    _, warnings = converted(tmp_path, as_json([[[2, 2], [4, 4]]]), key)
    assert ("becomes a zero" in warnings) == bool(rival)
