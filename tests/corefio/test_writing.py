import gzip
from collections import Counter
from dataclasses import replace
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import corefio
from corefio import Document, InputError, Mention
from corefio.align.unplaced import unmatchable
from corefio.document import Origin, each_mention
from corefio.files.output import write_text
from corefio.writing import WRITERS, write
from tests.support.standoff_samples import CHAINS, SAMPLES, WORDS, chains, read_one

ODD_WORDS = ["a", "Zoë", "🐈", "#", "(", "(7)", "|", "_", "-", "*", "1", '"', "\\", "a|b", "Entity=(e1)"]


def round_trip(folder, documents, format):
    path = folder / f"out{WRITERS[format].suffixes[0]}"
    notices = write(documents, path)
    return corefio.read(path), [message for message, _ in notices]


def entities(document):
    return Counter(frozenset(Counter(entity).items()) for entity in document.entities)


def crosses(spans):
    return any(a < c <= b < d for (a, b), (c, d) in combinations(sorted(spans), 2))


@st.composite
def documents(draw, crossing=False):
    words = draw(st.lists(st.sampled_from(ODD_WORDS), min_size=1, max_size=12))
    word = st.integers(0, len(words) - 1)
    text = Document(
        id="(d); part 000", words=tuple(words), sentence_starts=tuple(sorted({0, *draw(st.sets(word))}))
    )
    spans = st.lists(st.tuples(word, word).map(sorted), min_size=1, max_size=4)
    groups = [group for group in draw(st.lists(spans, max_size=4)) if crossing or not crosses(group)]
    return replace(text, entities=tuple(tuple(Mention(*span) for span in group) for group in groups))


@pytest.mark.parametrize("format", WRITERS)
@given(document=documents())
def test_words_and_chains_come_back(tmp_path_factory, format, document):
    (back,), messages = round_trip(tmp_path_factory.getbasetemp(), [document], format)
    assert (back.words, entities(back)) == (document.words, entities(document))
    assert (back.sentence_starts != document.sentence_starts) == any("sentence break" in m for m in messages)


@pytest.mark.parametrize("format", WRITERS)
@given(document=documents(crossing=True))
def test_no_mention_is_invented_or_lost_in_silence(tmp_path_factory, format, document):
    (back,), messages = round_trip(tmp_path_factory.getbasetemp(), [document], format)
    back = each_mention(back, lambda mention: Mention(*mention.span))  # one written in parts needs a head
    assert Counter(back.mentions) <= Counter(document.mentions)
    assert (entities(back) != entities(document)) == any("left out" in message for message in messages)


@pytest.mark.parametrize("format", WRITERS)
@pytest.mark.parametrize("sample", SAMPLES)
def test_every_sample_can_be_written(tmp_path, sample, format):
    (back,), _ = round_trip(tmp_path, [read_one(tmp_path, SAMPLES[sample])], format)
    assert (back.words, chains(back)) == (WORDS, CHAINS)


@pytest.mark.parametrize("format", ["conll2012", "conllu"])
def test_a_format_holds_all_that_was_read_from_it(tmp_path, format):
    document = read_one(tmp_path, SAMPLES[format])
    (back,), messages = round_trip(tmp_path, [document], format)
    assert replace(back, entities=()) == replace(document, entities=())
    assert (entities(back), messages) == (entities(document), [])


@pytest.fixture
def irregular(tmp_path):
    """A discontinuous mention headed by its last piece, a zero, and a mention that holds an empty node."""
    text = SAMPLES["conllu"]["cat.conllu"].replace("2:obl\t_", "2:obl\tEntity=(e4--2(e1-person-1)")
    text = text.replace("nsubj\t_\tEntity=(e1-person-1)", "nsubj\t_\tEntity=e4)")
    text = text.replace("root\t_\t_", "root\t_\tEntity=(e5[1/2]--2)", 1).replace(
        "punct\t_\t_", "punct\t_\tEntity=(e5[2/2]--2)", 1
    )
    return read_one(tmp_path, {"a.conllu": text})


def test_conllu_holds_zeros_and_discontinuous_mentions(tmp_path, irregular):
    (back,), messages = round_trip(tmp_path, [irregular], "conllu")
    assert sum(mention.nodes is not None for mention in back.mentions) == 3
    assert (entities(back), back.empty_nodes, messages) == (entities(irregular), irregular.empty_nodes, [])


def test_conll_leaves_out_zeros_and_keeps_a_head_piece(tmp_path, irregular):
    (back,), messages = round_trip(tmp_path, [irregular], "conll2012")
    assert sorted(mention.span for mention in back.mentions) == [
        (0, 1),
        (3, 3),
        (3, 4),
        (5, 5),
        (6, 6),
        (8, 8),
        (9, 9),
    ]
    for lost in ("zero mentions", "discontinuous", "entity types", "heads", "dependency trees"):
        assert any(lost in message for message in messages)


def test_crac_holds_zeros(tmp_path, irregular):
    (back,), _ = round_trip(tmp_path, [irregular], "crac")
    # The empty node moves behind its parent, and so out of the longer mention.
    assert [len(mention.nodes) for mention in back.mentions if mention.nodes] == [1]


def test_a_mention_that_cuts_a_word_does_not_become_whole(tmp_path):
    document = Document(id="a", words=("a-b",), entities=((unmatchable(Mention(0, 0), 0, 0, (0, 1)),),))
    (back,), (message,) = round_trip(tmp_path, [document], "conllu")
    assert not back.entities
    assert "inside a word" in message


def test_conll_headers(tmp_path):
    named = [
        ("(a); part 1", None),
        ("b_2", "e2e"),
        ("wsj_0174", "e2e"),
        ("c_2", "brat"),
        ("c_2", "brat"),
        ("", None),
    ]
    back, messages = round_trip(
        tmp_path,
        [Document(id=name, words=("x",), origin=Origin(format=format)) for name, format in named],
        "conll2012",
    )
    ids = [
        "(a); part 1",
        "(b); part 002",
        *(f"({name}); part 000" for name in ("wsj_0174", "c_2", "c_2.5", "document.6")),
    ]
    assert [document.id for document in back] == ids
    assert len(messages) == 2


def test_crac_refuses_a_word_that_reads_as_markup(tmp_path):
    with pytest.raises(InputError, match="markup"):
        write([Document(id="a", words=("##ing",))], tmp_path / "out.txt")


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    def pieces():
        yield "new"
        raise InputError("broken", "mend it")

    (tmp_path / "out").write_text("old")
    with pytest.raises(InputError):
        write_text(tmp_path / "out", pieces())
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out", "old")]


def test_a_link_and_permissions_survive_a_write(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link.gz"
    real.touch(mode=0o600)
    link.symlink_to(real)
    write_text(link, "new")
    assert link.is_symlink()
    assert (gzip.decompress(real.read_bytes()), real.stat().st_mode & 0o777) == (b"new", 0o600)


def test_conllu_warns_of_parts_that_it_cannot_tell_apart(tmp_path):
    nested = Mention(0, 6, nodes=(0, 6)), Mention(2, 4, nodes=(2, 4))
    _, (message,) = round_trip(tmp_path, [Document(id="a", words=WORDS, entities=(nested,))], "conllu")
    assert "interleaved" in message


def test_an_ending_in_capitals_names_the_format_and_the_compression(tmp_path):
    write([Document(id="d", words=("Ann",))], tmp_path / "OUT.JSONL.GZ")
    assert gzip.decompress((tmp_path / "OUT.JSONL.GZ").read_bytes()).startswith(b'{"doc_key":"d"')
