"""The layouts that other tools and corpora really write. tests/cases/dialects scores one file of each."""

import json

import pytest

import harness
from corefio import InputError, read
from harness.converting import convert

WORDS = ("Ann", "fed", "her", "goat", "It", "ran")
CELLS = ("(0)", "-", "(1|(0)", "1)", "(1)", "-")
NUMBERS = (0, 1, 2, 3, 0, 1)
CHAINS = {frozenset({(0, 0), (2, 2)}), frozenset({(2, 3), (4, 4)})}


@pytest.fixture
def save(tmp_path):
    def write(text, name="file"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write


def rows(layout="d 0 {number} {word} {cell}", cells=CELLS):
    lines = [
        layout.format(number=number, from_1=number + 1, word=word, cell=cell).replace(" ", "\t")
        for number, word, cell in zip(NUMBERS, WORDS, cells, strict=True)
    ]
    return "\n".join([*lines[:4], "", *lines[4:], "", ""])


def headed(text):
    return f"#begin document d\n{text}#end document\n"


def chains(document):
    return {frozenset(mention.span for mention in entity) for entity in document.entities}


def warnings(document):
    return " ".join(notice.message for notice in document.notices)


@pytest.mark.parametrize("frame", [headed, str])
@pytest.mark.parametrize(
    "layout",
    [
        "d 0 {number} {word} NN * {cell}",
        "7 0 {number} {word} NN * {cell}",
        "{from_1} {word} lemma NN _ _ 0 dep _ {cell}",
        "{from_1} {word} lemma lemma NN NN _ _ 2 2 dep dep {cell}",
        "d {number} {word} NN * {cell}",
        "1 1_0 1_1ecb.xml 0 {number} {word} True {cell}",
        "1_1ecb.xml 0 {number} {word} {cell}",
        "d 0 0 {number} {word} {cell}",
    ],
)
def test_the_word_follows_the_column_that_counts_words(save, layout, frame):
    [document] = read(save(frame(rows(layout))))
    assert (document.words, chains(document)) == (WORDS, CHAINS)


def test_columns_in_another_order_are_not_taken_for_ontonotes_tags(save):
    [document] = read(save(headed(rows("{from_1} {word} lemma NN a b c d e f g {cell}"))))
    assert not document.syntax.xpos
    assert not document.speakers


def test_rows_with_no_header_are_divided_where_the_name_or_part_changes(save):
    text = "".join(rows(start + " {number} {word} {cell}") for start in ("a 0", "a 1", "b 0"))
    documents = read(save(text))
    assert [document.id for document in documents] == ["(a); part 000", "(a); part 001", "(b); part 000"]
    assert all(chains(document) == CHAINS for document in documents)


@pytest.mark.parametrize("cell", ["(1_(0)", "(0),(1", "(1;(0)", "(1|(0)|1"])
def test_items_may_be_joined_in_other_ways(save, cell):
    [document] = read(save(headed(rows()).replace("(1|(0)", cell)))
    assert chains(document) == CHAINS


@pytest.mark.parametrize("end", ["\r", "\r\n", "\r\r\n"])
@pytest.mark.parametrize("block_size", [7, 8, 1000])
def test_line_ends_change_nothing(save, monkeypatch, end, block_size):
    wanted = read(save(headed(rows())))
    monkeypatch.setattr("corefio.files.blocks.BLOCK_SIZE", block_size)
    assert read(save(headed(rows()).replace("\n", end))) == wanted


@pytest.mark.parametrize(("old", "new"), [("\t-\n", "\tO\n"), ("#end document\n", ""), ("(0)\n", "(0)x\n")])
def test_only_the_drop_in_passes_over_what_scorer_pl_does(save, cli, old, new):
    key, response = save(headed(rows()), "key"), save(headed(rows()).replace(old, new), "response")
    assert cli("score", key, response).exit_code == 2
    result = cli("scorer.pl", "muc", key, response)
    assert result.stdout == cli("scorer.pl", "muc", key, key).stdout
    assert "passed over" in result.stderr


def test_the_drop_in_and_validate_take_a_named_split(cli):
    assert "F1: 100%" in cli("scorer.pl", "muc", "sample:dev", "sample:dev", "none").stdout
    assert "valid conllu" in cli("validate", "sample:dev").stdout


def test_a_response_of_bare_numbers_is_refused(save):
    with pytest.raises(InputError, match="not coreference"):
        read(save(headed(rows(cells="0-011-"))), role="response")


def test_crafts_pieces_are_one_mention(save):
    [document] = read(save(headed(rows(cells=["(0a)", "-", "(0a", "0a)", "(0)", "-"]))))
    assert {tuple(mention.positions) for mention in document.entities[0]} == {(0, 2, 3), (4,)}


@pytest.mark.parametrize(
    "layout", ["d 0 {number} {word}", "{number} {word}", "d 0 {number} {word} NN", "d 0 {number} {word} NN *"]
)
def test_a_key_with_no_coreference_column_gains_one(save, tmp_path, layout):
    key, response = save(headed(rows(layout)), "key"), save(headed(rows()), "response")
    convert(read(response), tmp_path / "out.conll", key=key)
    assert (tmp_path / "out.conll").read_text() == headed(rows(layout + " {cell}"))


@pytest.mark.parametrize("frame", [headed, str])
def test_a_key_in_another_order_keeps_its_columns(save, tmp_path, frame):
    layout = "{from_1} {word} lemma NN {cell}"
    key = save(frame(rows(layout, ["(5", "5", "5)", "-", "-", "-"])), "d")
    convert(read(save(headed(rows()), "response")), tmp_path / "out.conll", key=key)
    assert (tmp_path / "out.conll").read_text() == frame(rows(layout))


STANZA = [
    f"coref_chains={marks}" if marks else "_"
    for marks in ("unit-repr-id0", "", "unit-id0,start-repr-id1", "end-repr-id1", "unit-id1", "")
]
CONLLU_ROW = "{from_1} {word} _ _ _ _ _ _ _ {cell}"


def test_stanzas_chains_are_the_response_beside_the_gold_that_it_kept(save):
    cells = [f"Entity=(e9)|{STANZA[0]}", *STANZA[1:]]
    path = save("# global.Entity = eid\n" + rows(CONLLU_ROW, cells))
    assert chains(read(path, role="response")[0]) == CHAINS
    assert chains(read(path, role="key")[0]) == {frozenset({(0, 0)})}


def test_writing_into_stanzas_file_removes_its_chains(save, tmp_path):
    key = save(rows(CONLLU_ROW, STANZA), "d")
    response = save(headed(rows(cells=["(0)", "-", "-", "-", "(0)", "-"])), "response")
    convert(read(response), tmp_path / "out.conllu", key=key)
    assert chains(read(tmp_path / "out.conllu", role="response")[0]) == {frozenset({(0, 0), (4, 4)})}


def test_conll_ua_names_the_layers_that_it_leaves_out(save):
    cells = [
        "(EntityID=1|MarkableID=a|Min=1|ElementOf=2) _",
        "(EntityID=3-Pseudo|MarkableID=b) _",
        "(EntityID=2|MarkableID=c(EntityID=1|MarkableID=d) (MarkableID=c|MentionAnchor=a",
        ") )",
        "(EntityID=2|MarkableID=e) _",
        "_ _",
    ]
    [document] = read(save("# newdoc id = d\n" + rows("{from_1} {word} _ _ _ _ _ _ _ _ {cell} _", cells)))
    assert (document.words, chains(document)) == (WORDS, CHAINS)
    for layer in ("split antecedents", "non-referring", "bridging"):
        assert layer in warnings(document)
    assert "deixis" not in warnings(document)


def coref(chain, text, kind="IDENT"):
    return f'<COREF ID="{chain}" TYPE="{kind}">{text}</COREF>'


def test_ontonotes_loses_its_traces_and_appositions_and_has_a_document_for_each_part(save):
    goat = coref(2, coref(1, "her") + " goat *T*-1")
    text = (
        f"{coref(1, 'Ann')} {coref(3, 'fed')} 0 {coref(4, goat, 'APPOS')}\n"
        f"{coref(2, 'It')} ran {coref(3, '*PRO*')}\n"
    )
    parts = "".join(f'<TEXT PARTNO="00{part}">\n{text}</TEXT>\n' for part in (0, 1))
    documents = read(save(f'<DOC DOCNO="nw/d@0001@d@nw@en@on">\n{parts}</DOC>\n'))
    assert [document.id for document in documents] == ["(nw/d); part 000", "(nw/d); part 001"]
    for document in documents:
        assert (document.words, document.sentence_starts, chains(document)) == (WORDS, (0, 4), CHAINS)
    assert "taken for a trace" in warnings(documents[0])


def test_ontonotes_trees_tell_a_zero_from_a_trace(save, tmp_path):
    save('<DOC DOCNO="d">\n<TEXT PARTNO="000">\n0 0 won *-1\n</TEXT>\n</DOC>\n', "d.coref")
    save("(TOP (-NONE- 0) (CD 0) (VBD won) (-NONE- *-1))", "d.parse")
    [document] = read(tmp_path)
    assert (document.words, document.notices) == (("0", "won"), ())


def brat(labels):
    spans = ("0 3\tAnn", "8 11\ther", "8 16\ther goat", "17 19\tIt")
    return "".join(
        f"T{at}\t{label} {span}\n" for at, (label, span) in enumerate(zip(labels, spans, strict=True))
    )


@pytest.mark.parametrize(
    "annotations",
    [
        brat(["Person1", "Person1", "Animal1", "Animal1"]),
        brat(["7", "7", "8", "8"]) + "R1\tOwns Arg1:T0 Arg2:T2\n",
        brat(["Mention"] * 4) + "".join(f"A{at}\tCluster T{at} {at // 2}\n" for at in range(4)),
        brat(["ARG0"] * 4) + "*\tCoref T0 T1\n*\tCoref T2 T3\n",
    ],
)
def test_brat_chains_may_be_named_by_labels_or_attributes(save, tmp_path, annotations):
    save(" ".join(WORDS), "A.TXT")
    save(annotations, "A.ANN")
    [document] = read(tmp_path)
    assert chains(document) == CHAINS


def test_brat_warns_if_nothing_links_its_spans(save):
    save(" ".join(WORDS), "a.txt")
    assert "singleton" in warnings(read(save(brat(["Ann", "Ann", "Goat", "Goat"]), "a.ann"))[0])


@pytest.mark.parametrize("rest", ["Rome and its hills", "\n#1 fans", "A1 road"])
def test_a_brat_mention_may_run_on_in_a_line_that_looks_like_an_annotation(save, rest):
    text = f"old\n{rest}"
    save(text, "a.txt")
    [document] = read(save(f"T1\tPlace 0 {len(text)}\t{text}\nT2\tPlace 0 3\told\n*\tCoref T1 T2\n", "a.ann"))
    assert chains(document) == {frozenset({(0, 0), (0, len(document.words) - 1)})}


def test_booknlps_columns_may_have_any_order_and_case(save):
    save(
        "Word\tTOKEN_ID_WITHIN_DOCUMENT\tsentence_id\tparagraph_id\nAnn\t0\t0\t0\nher\t1\t0\t0\n", "a.tokens"
    )
    [document] = read(save("Text\tEnd_Token\tStart_Token\tcoref\nAnn\t0\t0\t4\nher\t1\t1\t4\n", "a.entities"))
    assert chains(document) == {frozenset({(0, 0), (1, 1)})}


def test_gaps_offsets_may_have_a_fraction_of_zero(save):
    header = "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\n"
    row = "t\tAnn met Sue. She left.\tShe\t13{0}\tAnn\t0{0}\tTRUE\tSue\t8{0}\tFALSE\n"
    assert read(save(header + row.format(".0"))) == read(save(header + row.format("")))
    with pytest.raises(InputError, match="at offset"):
        read(save(header + row.format(".5")))


@pytest.mark.parametrize(
    "layout", ["{number} {word} lemma NN _ {cell}", "1 1_0 d 0 {number} {word} True {cell}"]
)
@pytest.mark.parametrize("edge", ["1999", "-"])
def test_the_word_is_found_in_a_text_that_starts_and_ends_with_no_letters(layout, edge, save):
    text = rows(layout).replace("Ann", edge).replace("ran", edge)
    assert read(save(headed(text)))[0].words == (edge, *WORDS[1:-1], edge)


def test_ancor_in_json_is_paired_with_its_columns(save):
    key = save(f"#begin document (es/005); part 002\n{rows()}#end document\n", "key")
    record = {"doc_key": "es:005_002", "sentences": [WORDS], "clusters": [sorted(chain) for chain in CHAINS]}
    assert harness.score(key, save(json.dumps(record)))["conll"]["f1"] == 100


def test_the_row_of_a_multiword_token_is_no_word(save, tmp_path):
    text = rows("{from_1} {word} lemma NN _ {cell}").replace("3\ther", "3-4\thergoat\t_\t_\t_\t_\n3\ther")
    key = save(headed(f"1-2\tAnnfed\t_\t_\t_\t_\n{text}"), "key")
    (document,) = read(key)
    assert (document.words, chains(document)) == (WORDS, CHAINS)
    response = save(json.dumps({"doc_key": "d", "clusters": [sorted(chain) for chain in CHAINS]}))
    convert(read(response, role="response"), tmp_path / "out.conll", key=key)
    assert chains(read(tmp_path / "out.conll")[0]) == CHAINS
    assert "hergoat" in (tmp_path / "out.conll").read_text()
