from dataclasses import replace
from functools import partial
from importlib import metadata

import pytest

from corefio import InputError, Text
from harness.corpora import Corpus
from harness.execution.processes import run_in_subprocess
from harness.storage.home import home
from harness.text.parsing import parse_text, parsed, pipeline
from tests.support.evaluation import put
from tests.support.spacy_model import with_spacy  # noqa: F401

needs_spacy = pytest.mark.usefixtures("with_spacy")


@pytest.fixture(scope="module")
def documents():
    return Corpus.named("sample").documents("dev")[:3]


@needs_spacy
def test_a_corpus_keeps_its_words_sentences_and_chains(documents):
    for gold, own in zip(documents, parsed(documents), strict=True):
        assert (own.words, own.sentence_starts, own.entities) == (
            gold.words,
            gold.sentence_starts,
            gold.entities,
        )
        agreeing = sum(a == b for a, b in zip(own.syntax.parents, gold.syntax.parents, strict=True))
        assert agreeing > 0.75 * len(gold.words)


@needs_spacy
def test_parses_are_cached_by_text_and_survive_damage(documents, monkeypatch):
    first = parsed(documents[:2])
    next((home() / "parses").glob("*.gz")).write_bytes(b"\x1f\x8b cut")
    assert parsed(documents[:2]) == first
    asked, parse = [], pipeline.parse
    monkeypatch.setattr(pipeline, "parse", lambda texts: asked.extend(texts) or parse(texts))
    changed = replace(documents[0], words=("Other", *documents[0].words[1:]))
    assert parsed([replace(documents[1], id="renamed"), changed])[0].syntax == first[1].syntax
    assert asked == [changed]


@needs_spacy
def test_the_parser_finds_sentences_where_a_file_marks_none():
    unbroken = Text(id="", words=("She", "saw", "the", "dog", ".") * 250, speakers=("Ann",))
    text, empty = parsed([unbroken, Text(id="")])
    assert text.sentence_starts == tuple(range(0, 1250, 5))
    assert text.speakers == ("Ann",) * 250
    assert empty.syntax.parents == ()


@needs_spacy
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_wrapped_lines_are_not_sentences(newline):
    content = "\n  A Title\n\nAnn saw\nthe 🐕\u00a0there.\nIt didn't\trun.\n\n".replace("\n", newline)
    text, offsets = parse_text(content)
    assert [content[start:end] for start, end in offsets] == list(text.words)
    assert " ".join(text.words) == "A Title Ann saw the 🐕 there . It did n't run ."
    assert text.paragraph_starts == (0, 2)
    assert text.sentence_starts[-2:] == (2, 8)
    assert [text.words[word] for word, space in enumerate(text.space_after) if not space] == [
        "there",
        "did",
        "run",
    ]


@needs_spacy
def test_without_blank_lines_a_finished_line_is_a_paragraph():
    assert parse_text("Ann left.\nBob stayed\nat home.\n")[0].paragraph_starts == (0, 3)


@needs_spacy
def test_a_long_run_of_punctuation_stays_one_word():
    assert len(parse_text("Look: " + "(!" * 20_000)[0].words) == 3


@pytest.mark.parametrize(
    ("missing", "command"),
    [("spacy", "pip install spacy"), ("en_core_web_sm", "spacy download en_core_web_sm")],
)
def test_a_missing_package_gives_its_install_command(monkeypatch, documents, missing, command):
    def version(package):
        if package == missing:
            raise metadata.PackageNotFoundError(package)
        return "1"

    monkeypatch.setattr(metadata, "version", version)
    with pytest.raises(InputError) as raised:
        parsed(documents)
    assert missing in raised.value.cause
    assert command in raised.value.fix


def test_a_broken_spacy_gives_the_install_command(monkeypatch, tmp_path):
    put(tmp_path / "spacy.py", "raise ImportError('built for another NumPy')")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(InputError, match="pip install spacy"):
        run_in_subprocess(partial(parse_text, "Hello"))  # this process may have loaded spaCy already


@needs_spacy
def test_an_unwritable_cache_does_not_stop_parsing(documents, tmp_path, monkeypatch):
    expected = parsed(documents[:1])
    monkeypatch.setenv("HARNESS_HOME", str(put(tmp_path / "file", "")))
    assert parsed(documents[:1]) == expected
