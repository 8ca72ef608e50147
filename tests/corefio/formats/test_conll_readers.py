import gzip

import pytest

from corefio import InputError, Mention, read
from corefio.files import source
from corefio.validation import validate

CONLL = """#begin document (d); part 000
d\t0\t0\tHer\t(1|(0)
d\t0\t1\t#\t-
d\t0\t2\tdog\t1)

d\t0\t0\tIt\t(1)
#end document
"""
CONLLU = """# newdoc id = d
# global.Entity = eid-etype-head-other
# newpar
# speaker = Ada
1-2\tIt's\t_\t_\t_\t_\t_\t_\t_\t_
1\tIt\tit\tPRON\tPRP\t_\t4\tnsubj\t_\tEntity=(e1-animal-1)
2\t's\tbe\tAUX\tVBZ\t_\t4\tcop\t_\t_
3\tmy\tmy\tPRON\tPRP$\t_\t4\tnmod:poss\t_\tEntity=(e1-animal-2(e2-person-1)
4\tdog\tdog\tNOUN\tNN\t_\t0\troot\t_\tEntity=e1)|SpaceAfter=No

0.1\t_\t_\t_\t_\t_\t_\t_\t1:nsubj\tEntity=(e1-animal-1)
1\tBarks\tbark\tVERB\tVBZ\t_\t0\troot\t_\tNamedEntity=(x)

"""


@pytest.fixture
def read_text(tmp_path):
    def go(text):
        (tmp_path / "file").write_bytes(text if isinstance(text, bytes) else text.encode())
        return read(tmp_path / "file")

    return go


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\t", "   ").rstrip(),
        lambda text: text.replace("\n", " \t\n").replace("\t-", "\t_"),
        lambda text: text.replace("d\t0\t", "").replace("#begin", "\n\n# Begin"),
        lambda text: gzip.compress(text.encode()),
    ],
)
def test_conll_as_people_save_it(read_text, save):
    [document] = read_text(save(CONLL))
    assert (document.id, document.words) == ("(d); part 000", ("Her", "#", "dog", "It"))
    assert document.sentence_starts == (0, 3)
    assert document.entities == ((Mention(0, 0),), (Mention(0, 2), Mention(3, 3)))


def test_conllu(read_text):
    [document] = read_text(CONLLU)
    assert (document.words, document.speakers) == (("It", "'s", "my", "dog", "Barks"), ("Ada", ""))
    assert list(document.space_after) == [False, True, True, False, True]
    assert list(document.syntax.parents) == [3, 3, 3, -1, -1]
    (it, dog, zero), (my,) = document.entities
    assert (it, dog, my) == (
        Mention(0, 0, "animal", 0),
        Mention(2, 3, "animal", 3),
        Mention(2, 2, "person", 2),
    )
    assert (zero.zero.id, zero.zero.sentence, zero.start) == ("0.1", 1, 4)


@pytest.mark.parametrize(
    ("text", "old", "new", "line", "cause"),
    [
        (CONLL, "dog\t1)", "dog\t-", 2, "never closes"),
        (CONLL, "It\t(1)", "It\t7)", 6, "never opened"),
        (CONLL, "It\t(1)", "It\t1", 6, "not coreference"),
        (CONLL, "#end document\n", "", 1, "never ends"),
        (CONLL, "#end document\n", "#end document\nd\t0\t0\tx\t(1)\n", 8, "outside any document"),
        (CONLLU, "Entity=e1)|", "", 8, "never closes"),
        (CONLLU, "animal-2", "animal-3", 8, "the head"),
        (CONLLU, "0\troot\t_\tEntity", "1\troot\t_\tEntity", 6, "cycle"),
        (CONLLU, "4\tcop", "9\tcop", 7, "HEAD"),
        (CONLLU, "\tbe\t", "\t", 7, "9 columns"),
        (CONLLU, "# global.Entity", "# other", 6, "never declared"),
        (CONLLU, "(e2-person-1)", "(e2[1/2]-person-1)", 8, "last part"),
        (CONLLU, "(e2-person-1)", "(e2-person-1)e3", 8, "never opened"),
    ],
)
def test_a_fault_names_its_line(read_text, text, old, new, line, cause):
    with pytest.raises(InputError, match=cause) as caught:
        read_text(text.replace(old, new))
    assert caught.value.line == line


@pytest.mark.parametrize("text", [CONLL, CONLLU])
def test_reading_in_blocks_changes_neither_documents_nor_line_numbers(read_text, monkeypatch, text):
    whole = read_text(text * 9)
    for size in 50, 333:
        monkeypatch.setattr("corefio.files.blocks.BLOCK_SIZE", size)
        pieces = read_text(text * 9)
        assert pieces == whole
        assert [document.origin.line for document in pieces] == [1 + n * text.count("\n") for n in range(9)]


def test_a_file_past_the_limit_is_refused_after_decompression(read_text, monkeypatch):
    monkeypatch.setattr("corefio.files.blocks.MAX_FILE_SIZE", 10_000)
    with pytest.raises(InputError, match="limit"):
        read_text(gzip.compress(CONLL.encode() * 1000))


ROWS = [("Ann", "(1)"), ("#", "(3)"), ("10\xa0000", "(2"), ("pounds", "2)"), ("(7)", ""), ("3)", "")]


@pytest.mark.parametrize(
    "layout",
    [
        "{word}\t{cell}",
        "{word} {dashed}",
        "{at}\t{word}\t{cell}",
        "d\t0\t{at}\t{word}\t{cell}",
        "d\t0\t{at}\t{word}\t{cell}  ",
        "d 0 {at} {word} {dashed}",
        "d\t0\t{at}\t{word}\tNN\t(DATE)\t{cell}",
        "d\t0\t{at}\t{word}\tNN\t{dashed}\t",
        "d \t0 \t{at} \t{word} \tNN \t {dashed} ",
        "d\t0\t{at}\t{word}\t{dashed} # checked",
        "# a\tcomment\nd\t0\t{at}\t{word}\t{dashed}",
    ],
)
def test_rows_read_alike_however_they_are_laid_out(read_text, layout):
    rows = [layout.format(at=at, word=w, cell=cell, dashed=cell or "-") for at, (w, cell) in enumerate(ROWS)]
    [document] = read_text("\n".join(["#begin document d", *rows, "#end document"]))
    assert document.words == tuple(word for word, _ in ROWS)
    assert [mention.span for mention in document.mentions] == [(0, 0), (1, 1), (2, 3)]


def test_a_stray_tab_hides_neither_a_mention_nor_a_fault(read_text):
    assert read_text(CONLL.replace("(1)\n", "(1)\t\n")) == read_text(CONLL)
    with pytest.raises(InputError, match="not coreference"):
        read_text(CONLL.replace("(1)\n", "(1x)\t\n"))


def test_too_many_lines_are_refused(read_text, monkeypatch):
    monkeypatch.setattr(source, "MAX_HELD_LINES", 50)
    with pytest.raises(InputError, match="limit of 50 lines"):
        read_text(CONLL + "\n" * 50)


@pytest.mark.parametrize("start", [CONLL, CONLLU, "#FORMAT=WebAnno TSV 3.3\n"])
def test_a_line_of_a_million_tabs_is_refused(read_text, start):
    with pytest.raises(InputError, match="limit of 100 tabs to a line"):
        read_text(start + "a\t" * 1_100_000)


def test_many_tabs_on_many_lines_are_read(read_text, monkeypatch):
    monkeypatch.setattr(source, "MAX_SPARE_TABS", 0)
    assert len(read_text(CONLLU * 50)) == 50


def test_too_many_elements_are_refused_and_closing_tags_do_not_count(read_text, monkeypatch):
    monkeypatch.setattr(source, "MAX_ELEMENTS", 3)
    mention = '<COREF ID="{}">Ann</COREF> '
    assert len(read_text(f"<DOC>{mention.format(1)}{mention.format(2)}</DOC>")[0].mentions) == 2
    with pytest.raises(InputError, match="limit of 3 elements"):
        read_text(f"<DOC>{mention.format(1)}{mention.format(2)}{mention.format(3)}</DOC>")


def test_validation_stops_at_the_limit_of_faults(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "MAX_FAULTS", 3)
    (tmp_path / "file").write_text("#begin document d\n" + "a\t1)\n" * 9 + "#end document\n")
    faults = validate(tmp_path / "file").faults
    assert [fault.line for fault in faults] == [2, 3, 4, 5]
    assert "more than 3 faults" in faults[-1].cause


@pytest.mark.parametrize("text", [CONLL, CONLLU])
def test_files_joined_with_their_byte_order_marks(read_text, text):
    assert read_text(f"\ufeff{text}" * 2) == read_text(text * 2)
