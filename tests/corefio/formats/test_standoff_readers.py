import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

import corefio
from corefio import InputError
from corefio.document import AceAttributes
from corefio.links import close_links
from tests.support.standoff_samples import (
    ALL_SAMPLES,
    APF,
    CHAINS,
    SAMPLES,
    WORDS,
    chains,
    edited,
    quoted,
    read_one,
    save,
)

SAVINGS = {
    "clean": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text,
    "no final newline": lambda text: text.rstrip("\n"),
    "blank last lines": lambda text: text + "\n\n",
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("sample", SAMPLES)
def test_every_format_gives_the_same_document(tmp_path, sample, saving):
    document = read_one(tmp_path, {name: SAVINGS[saving](text) for name, text in SAMPLES[sample].items()})
    assert document.origin.format == sample.split()[0]
    assert (document.words, chains(document)) == (WORDS, CHAINS)
    assert document.sentence_starts == ((0,) if sample == "crac" else (0, 6))
    assert not document.notices


@pytest.mark.parametrize(
    ("sample", "old", "new", "line", "cause"),
    [
        ("litbank", "T6\t1\t3\t1\t3", "T6\t1\t3\t1\t9", 6, "outside the text"),
        ("litbank", "T4\t1\t0\t1\t0", "T4\t1\t1\t1\t1", 4, "reads 'She'"),
        ("litbank", "MENTION\tT2", "MENTION\tT1", 2, "used twice"),
        ("litbank", "COREF\tT5", "COREF\tT9", 11, "no mention has"),
        ("litbank", "COREF\tT5", "COREF\tT4", 11, "another entity"),
        ("litbank", "\ttoday\tLOC\tNOM", "", 6, "incomplete"),
        ("brat relations", "20 23", "21 24", 4, "reads 'She'"),
        ("brat relations", "33 38", "33 99", 6, "not a span"),
        ("brat relations", "Arg1:T5", "Arg1:T50", 9, "no span has"),
        ("brat relations", "T2\t", "T1\t", 2, "used twice"),
        ("brat relations", "30 32", "30", 5, "not a brat annotation"),
        ("booknlp", "3\t9\t9", "3\t9\t11", 7, "not a span"),
        ("booknlp", "3\t9\t9", "x\t9\t9", 7, "COREF is"),
        ("booknlp", "0\t0\t2\tfed\t9\t12\n", "", 4, "does not follow"),
        ("booknlp", "\tword", "\tform", 1, "no column word"),
        ("webanno chains", "*->2-2", "2-2", 16, "not a link"),
        ("webanno chains", "*->2-2", "*->2-1", 16, "after a gap"),
        ("webanno chains", "fed\t_\t_", "fed\t_", 8, "4 columns"),
        ("webanno relations", "2-3[0_3]", "2-2[0_3]", 10, "lacks a span"),
        ("webanno relations", "BT_webanno", "BT_other", 3, "no declared span layer"),
        ("crac", "Hart|e1]", "Hart", 1, "never closes"),
        ("crac", "Zoë|[e1", "Zoë", 1, "never opened"),
        ("crac", "[e1],[e2", "[e1];[e2", 1, "malformed"),
        ("muc", "today</COREF>", "today", 5, "never closes"),
        ("muc", '<COREF ID="4" REF="1">', "", 5, "never opened"),
        ("muc", 'ID="5"', 'ID="4"', 5, "used twice"),
        ("muc", "</DOC>", "", 1, "cut short"),
        ("muc", 'REF="3">', 'REF="3"', 5, "not complete"),
        ("muc", "<p>", '<COREF ID="0">' * 300, 3, "limit"),
        ("apf", 'SUBTYPE="Individual"', 'SUBTYPE="Nation"', 5, "SUBTYPE cannot be"),
        ("apf", ' CLASS="SPC"', "", 5, "no CLASS"),
        ("apf", 'TYPE="PRO"', 'TYPE="PRE"', 10, "TYPE cannot be"),
        ("apf", 'ID="E1-2"', 'ID="E1-1"', 10, "used twice"),
        ("apf", 'START="13"', 'START="16"', 11, "ends before"),
        ("apf", "<head>", "<head><timespan/>", 6, "audio"),
        ("apf", "</entity>", "", 16, "broken"),
        ("apf", 'SYSTEM "apf.v5.1.1.dtd"', '[<!ENTITY z "Zoë">]', 2, "never expanded"),
        ("apf", "&amp;", "&declared.in.the.dtd;", 11, "never expanded"),
        ("apf", "<relation", "<a>" * 300 + "<relation", 15, "limit"),
    ],
)
def test_a_fault_names_its_line_and_cause(tmp_path, sample, old, new, line, cause):
    with pytest.raises(InputError, match=cause) as caught:
        read_one(tmp_path, edited(sample, old, new))
    assert caught.value.line == line


@pytest.mark.parametrize("sample", ["litbank", "brat relations", "booknlp"])
def test_a_missing_companion_is_named(tmp_path, sample):
    annotations, text = SAMPLES[sample]
    with pytest.raises(InputError, match=f"{text}, is missing"):
        read_one(tmp_path, {annotations: SAMPLES[sample][annotations]})


@pytest.mark.parametrize("sample", ["litbank", "brat relations", "booknlp"])
def test_the_companion_or_the_folder_stands_for_the_annotations(tmp_path, sample):
    save(tmp_path, SAMPLES[sample])
    for path in (tmp_path, tmp_path / list(SAMPLES[sample])[1]):
        assert [chains(document) for document in corefio.read(path)] == [CHAINS]


@pytest.mark.parametrize(
    ("sample", "first", "last"),
    [
        ("litbank", ("PER", "NAM"), ("LOC", "NOM")),
        ("booknlp", ("PER", "NAM"), ("LOC", "NOM")),
        ("brat relations", ("Person", None), (None, None)),
        ("brat names", ("PER", "PRO"), (None, None)),
        ("webanno relations", ("person", None), (None, None)),
    ],
)
def test_types_and_levels(tmp_path, sample, first, last):
    labels = [(mention.type, mention.level) for mention in read_one(tmp_path, SAMPLES[sample]).mentions]
    assert (labels[0], labels[-1]) == (first, last)


def test_apf_attributes(tmp_path):
    name, pronoun = read_one(tmp_path, ALL_SAMPLES["apf"]).mentions
    assert (name.span, name.type, name.level) == ((0, 2), "PER", "NAM")
    assert name.ace == AceAttributes(0, 2, "Zoë", "Individual", "SPC", role="PER")
    assert pronoun.ace == AceAttributes(13, 15, "h&r", "Individual", "SPC", role="ORG", metonymic=True)


def test_apf_charspan_excludes_its_end(tmp_path):
    name, _ = read_one(tmp_path, {"a.xml": APF.replace("charseq", "charspan")}).mentions
    assert (name.end, name.ace.head_end) == (1, 1)


def test_apf_never_loads_its_dtd(tmp_path):
    (tmp_path / "apf.v5.1.1.dtd").write_text('<!ATTLIST entity_mention ROLE CDATA "GPE"> <!broken')
    assert read_one(tmp_path, ALL_SAMPLES["apf"]).mentions[0].ace.role == "PER"


def test_brat_counts_the_text_as_saved(tmp_path):
    files = {"a.ann": "T1\tMention 7 9\tHe\n", "a.txt": "\ufeffBob.\r\nHe left."}
    assert quoted(read_one(tmp_path, files)) == [["He"]]
    text = tmp_path / "a.txt"
    text.with_name("a.txt.gz").write_bytes(gzip.compress(text.read_bytes()))
    text.unlink()
    assert quoted(corefio.read(tmp_path / "a.ann")[0]) == [["He"]]


def test_brat_discontinuous_spans(tmp_path):
    lines = "T1\tMention 0 5;16 23\tNorth America\nT2\tMention 10 15;16 23\tSouth America\n"
    north, south = read_one(tmp_path, {"a.ann": lines, "a.txt": "North and South\nAmerica"}).mentions
    assert (north.nodes, south.span, south.nodes) == ((0, 3), (2, 3), None)


def test_brat_says_which_unknown_relations_it_took(tmp_path):
    beside_known = read_one(tmp_path, edited("brat relations", "Bridging", "Owns"))
    assert chains(beside_known) == CHAINS
    assert "'Owns' were not taken" in beside_known.notices[0].message
    files = {name: text.replace("Anaphora", "Link") for name, text in SAMPLES["brat relations"].items()}
    alone = read_one(tmp_path, files)
    assert chains(alone) == CHAINS
    assert "'Link' were taken" in alone.notices[0].message


def brat_pair(stem, relation):
    spans = "T1\tPER 0 3\tBob\nT2\tORG 11 15\tAcme\n"
    link = f"{relation} T1 T2" if relation.startswith("*") else f"R1\t{relation} Arg1:T1 Arg2:T2"
    return {f"{stem}.txt": "Bob joined Acme", f"{stem}.ann": f"{spans}{link}\n"}


@pytest.mark.parametrize("other", ["Works_for", "President_of", "Same_time", "NotCoref", "Pronounces"])
@pytest.mark.parametrize("stem", ["a", "z"])
def test_unrelated_brat_relations_never_link(tmp_path, other, stem):
    save(tmp_path, brat_pair("m", "Coreference") | brat_pair(stem, other))
    assert {document.id: len(document.entities) for document in corefio.read(tmp_path)} == {"m": 1, stem: 2}
    with pytest.raises(InputError, match="none has a name that says coreference"):
        corefio.read(tmp_path / f"{stem}.ann")


@pytest.mark.parametrize("name", ["COREF", "co-reference", "Coréférence", "sameAs", "IDENT", "*\tEquiv"])
def test_brat_names_that_say_coreference(tmp_path, name):
    document = read_one(tmp_path, brat_pair("a", name))
    assert (len(document.entities), document.notices) == (1, ())


@pytest.mark.parametrize("vague", ["Link", "*\tSibling"])
def test_a_vague_brat_name_is_not_guessed_at_beside_files_that_name_their_links(tmp_path, vague):
    save(tmp_path, brat_pair("a", vague) | brat_pair("b", "Coreference"))
    with pytest.raises(InputError, match="vague name"):
        corefio.read(tmp_path)


def test_an_empty_ann_is_a_document_without_mentions(tmp_path):
    document = read_one(tmp_path, {"a.ann": "", "a.txt": "It rains."})
    assert (document.words, document.entities) == (("It", "rains", "."), ())


def test_webanno_sub_tokens_escapes_and_surplus_blanks(tmp_path):
    text = (
        "#FORMAT=WebAnno TSV 3.3\n#T_SP=webanno.custom.Mention|\n\n\n#Text=🐈Bo's a_b\n"
        "1-1\t0-6\t🐈Bo's\t_\t_\n1-1.1\t2-4\tBo\t*\n1-1.2\t4-6\t's\t*[1]\n1-2\t7-10\ta\\_b\t*[1]\n"
    )
    document = read_one(tmp_path, {"a.tsv": text})
    assert document.words == ("🐈", "Bo", "'s", "a_b")
    assert quoted(document) == [["Bo"], ["'s a_b"]]


def webanno_relations(layer, first, second):
    return {
        "a.tsv": "#FORMAT=WebAnno TSV 3.3\n#T_SP=custom.Span|\n"
        f"#T_RL=custom.{layer}|label|BT_custom.Span\n\n\n"
        "#Text=Ann she Acme\n1-1\t0-3\tAnn\t*\t_\t_\n"
        f"1-2\t4-7\tshe\t*\t{first}\t1-1\n1-3\t8-12\tAcme\t*\t{second}\t1-2\n"
    }


@pytest.mark.parametrize(
    ("layer", "first", "second"),
    [("Relation", r"same\_as", r"works\_for"), ("Relation", "*", "owns"), ("Coref", "disc", "bridge")],
)
def test_webanno_relations_link_only_if_they_may_be_coreference(tmp_path, layer, first, second):
    document = read_one(tmp_path, webanno_relations(layer, first, second))
    assert quoted(document) == [["Ann", "she"], ["Acme"]]
    assert any("not taken" in notice.message for notice in document.notices) == (layer != "Coref")


def test_webanno_with_only_unrelated_relations_is_refused(tmp_path):
    with pytest.raises(InputError, match="WebAnno relations, but none has a name that says coreference"):
        read_one(tmp_path, webanno_relations("Relation", "knows", "owns"))


def test_webanno_with_ten_columns_is_not_conllu(tmp_path):
    text = "#FORMAT=WebAnno TSV 3.2\n#T_SP=custom.Referent|entity|a|b|c|d|e|f\n\n\n1-1\t0-2\tHi" + "\t*" * 7
    assert quoted(read_one(tmp_path, {"a.tsv": text})) == [["Hi"]]


def test_crac_empty_nodes(tmp_path):
    document = read_one(tmp_path, {"a.txt": "##|[e1] came ##pro|[e2 a|b|e2] |\n"})
    zero, mixed = document.mentions
    assert document.words == ("came", "a|b", "|")
    assert zero.zero == document.empty_nodes[0]
    assert zero.zero.position < 0
    assert mixed.nodes == (document.empty_nodes[1].position, 1)


def test_crac_closes_before_it_opens(tmp_path):
    assert chains(read_one(tmp_path, {"a.txt": "a|[e1 b|e1],[e1 c|e1]"})) == {frozenset({(0, 1), (1, 2)})}


def test_muc_minimal_and_optional(tmp_path):
    text = '<coref id=1 MIN="mill|old  mill" STAT="OPT">The old\nmill of millers</coref>'
    text += ' & <COREF ID="2" REF="9">it</COREF>'
    document = read_one(tmp_path, {"a.sgml": text})
    mill, it = document.mentions
    assert (mill.minimal, mill.optional, it.minimal, it.optional) == (((2, 2), (1, 2)), True, (), False)
    assert len(document.entities) == 2
    assert "REF names no mention" in document.notices[0].message


def test_muc_ids_are_local_to_a_document(tmp_path):
    first = SAMPLES["muc"]["cat.sgml"]
    second = first.replace("DOCNO", "DOCID").replace(" cat ", "dog")
    documents = corefio.read(save(tmp_path, {"a.sgml": first + second}))
    assert [(document.id, chains(document)) for document in documents] == [("cat", CHAINS), ("dog", CHAINS)]


@given(st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11))))
def test_links_close_transitively(links):
    groups = [{name} for name in range(12)]
    for link in links:
        touched = [group for group in groups if group & set(link)]
        groups = [*(group for group in groups if group not in touched), set().union(*touched)]
    assert list(close_links({name: name for name in range(12)}, links)) == sorted(
        tuple(sorted(g)) for g in groups
    )
