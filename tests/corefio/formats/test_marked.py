"""Marked-up answers: each markup, what stays text, how answers are filed, and what is refused."""

import json

import pytest

import harness
from corefio import Document, InputError, Mention
from corefio.align.answers import read_answer
from corefio.reading import stream
from harness.reports.resolved_text import bracketed

WORDS = ("Anna", "'s", "brother", "did", "n't", "see", "her", ".", "He", "left", ".")
CHAINS = {((0, 0), (6, 6)), ((0, 2), (8, 8))}
KEY = Document(
    id="story",
    words=WORDS,
    sentence_starts=(0, 8),
    entities=tuple(tuple(Mention(*span) for span in chain) for chain in sorted(CHAINS)),
)
CRAC = "Anna|[e2,[e1]'s brother|e2] didn't see her|[e1].\nHe|[e2] left."


def marked(opening, closing):
    def mark(words, entity):
        return opening.replace("N", entity) + words + closing.replace("N", entity)

    brother = mark(mark("Anna", "1") + "'s brother", "2")
    return f"{brother} didn't see {mark('her', '1')}.\n{mark('He', '2')} left."


ANSWERS = [
    marked("[", "]_N"),
    marked("[ ", " ]_N"),
    marked("[", "]_{N}"),
    marked("[", "](#cluster_N)"),
    marked('<m id="N">', "</m>"),
    marked("<mention type='person' cluster=N>", "</mention>"),
    marked('<coref id="N">', "</coref>"),
    marked('<span id="m0" data-entity="eN">', "</span>"),
    marked("<eN>", "</eN>"),
    marked("<m N>", "</m>"),
    marked("<m> ", " | N </m>"),
    '<m id="a1"><m id="b2">Anna</m>\'s brother</m> didn\'t see <m id="c3" ref="b2">her</m>. '
    '<m id="d4" ref="a1">He</m> left.',
    CRAC,
    CRAC.replace("\n", " "),
    marked("[", "]_N").replace("_1", "_Anna").replace("_2", "_брат"),
    marked("[", "]\\_N"),
    marked("[", "](N)"),
    marked("[", "]N"),
    marked("[", "] (#cluster_N)"),
    marked("[", "]<sub>N</sub>"),
    marked("**[", "]_N**"),
    marked("[**", "**]_N"),
    marked('<COREF ID="N">', "</COREF>"),
    f"<think>\nA draft: {marked('[', ']_9')}\nNo.\n</think>\n{marked('[', ']_N')}",
    f"A draft: {marked('[', ']_9')}\n</think>\n{CRAC}",
]


def chains(document):
    return {tuple(sorted(mention.span for mention in entity)) for entity in document.entities}


def lines(path, *records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


@pytest.mark.parametrize("answer", ANSWERS)
def test_every_markup_is_read_however_it_is_filed(answer, tmp_path):
    folder = tmp_path / "folder"
    folder.mkdir()
    (folder / "story.txt").write_text(answer)
    (folder / "other.txt").write_text("Nothing is\nmarked here.")
    (tmp_path / "out.txt").write_bytes(answer.replace("\n", "\r\n").encode("utf-8-sig"))
    other = Document(id="other", words=("Nothing", "is", "marked", "here", "."))
    for key, response in [
        (KEY, lines(tmp_path / "out.jsonl", {"id": "story", "prompt": "x" * 70_000, "answer": answer})),
        (KEY, tmp_path / "out.txt"),
        ([KEY, other], folder),
    ]:
        assert harness.score(key, response, warn=False)["conll"]["f1"] == 100


@pytest.mark.parametrize(
    ("answer", "text", "mention"),
    [
        ("[sic] [Ann]_1 [2]", "[ sic ] Ann [ 2 ]", "Ann"),
        ("[Ann [sic] Lee]_1", "Ann [ sic ] Lee", "Ann [ sic ] Lee"),
        ("[[Ann]_1 said]", "[ Ann said ]", "Ann"),
        ("[[ sic ]]_1", "[ sic ]", "[ sic ]"),
        ("[the note [ 3]_1 ]", "the note [ 3 ]", "the note [ 3"),
        ("[ see [a ] b]_1", "[ see a ] b", "a ] b"),
        ("a [[]_1 b", "a [ b", "["),
        ("a []]_1 b", "a ] b", "]"),
        ("[Ann]_1 a[i]_max", "Ann a[i]_max", "Ann"),
        ("[Ann]_1 **[sic]** **so**", "Ann **[sic]** **so**", "Ann"),
        ('"Ann|[e1], go."', '" Ann , go . "', "Ann"),
        ("[Ann]_1 [a](page.html)", "Ann [ a ] ( page.html )", "Ann"),
        ('<m id="1">A &amp; B</m> <b> x < y', "A & B <b> x < y", "A & B"),
        ('<m id="1">A &amp; B</m>', "A &amp; B", "A &amp; B"),
        ("<m> a | b | 1 </m> | 2", "a | b | 2", "a | b"),
    ],
)
def test_brackets_and_tags_of_the_text_stay_text(answer, text, mention):
    key = Document(id="a", words=tuple(text.split()))
    document = read_answer(key, answer, repair=False)
    assert [key.quote(*found) for found in document.mentions] == [mention]


def test_what_resolve_prints_reads_back():
    text = "Anna [sic] didn't see her brother.\r\n\r\nHe left [1]."
    words = (
        "Anna",
        "[",
        "sic",
        "]",
        "did",
        "n't",
        "see",
        "her",
        "brother",
        ".",
        "He",
        "left",
        "[",
        "1",
        "]",
        ".",
    )
    offsets, done = [], 0
    for word in words:
        start = text.index(word, done)
        done = start + len(word)
        offsets.append((start, done))
    entities = ((Mention(0, 3), Mention(7, 7)), (Mention(7, 8), Mention(10, 10)))
    resolved = harness.ResolvedText(id="a", words=words, entities=entities, text=text, offsets=tuple(offsets))
    printed = bracketed(resolved, coloured=False)
    assert chains(read_answer(resolved, printed, repair=False)) == chains(resolved)


def test_reasoning_that_never_ends_gives_no_mentions():
    assert not read_answer(KEY, f"<think>Perhaps: {ANSWERS[0]} Or").entities


def test_a_null_answer_is_unanswered(tmp_path):
    scores = harness.score(KEY, lines(tmp_path / "a.jsonl", {"id": "story", "answer": None}), warn=False)
    assert scores.unanswered == ("story",)


@pytest.mark.parametrize("repair", [False, True])
@pytest.mark.parametrize(
    "answer",
    [
        [["Anna", "her"]],
        'Sure!\n```json\n{"clusters": [["Anna", "her"], ["Anna\'s brother", "He"]]}\n```',
        "Cluster 1: Anna, her\nCluster 2: Anna's brother, He",
        "1. Anna, her\n2. Anna's brother, He",
    ],
)
def test_lists_of_strings_are_refused_with_the_reason(answer, repair, tmp_path):
    with pytest.raises(InputError, match='which "she"'):
        harness.score(KEY, lines(tmp_path / "a.jsonl", {"id": "story", "answer": answer}), repair=repair)


@pytest.mark.parametrize(
    "answer",
    [
        ANSWERS[0].replace("[He]_2", "[He"),
        ANSWERS[0].replace("[He]_2", "He]_2"),
        ANSWERS[4].replace("He</m>", "He"),
        ANSWERS[10].replace("He | 2", "He"),
        CRAC.replace("He|[e2]", "He|[e2"),
    ],
)
def test_a_broken_mark_is_refused_unless_it_is_repaired(answer):
    with pytest.raises(InputError, match="repair=True"):
        read_answer(KEY, answer, repair=False)
    document = read_answer(KEY, answer)
    assert chains(document) == {((0, 0), (6, 6)), ((0, 2),)}
    assert document.repairs == {"marks_dropped": 1}


def test_a_broken_mark_is_reported_at_once_in_a_key_or_by_validation(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text('<m id="1">Anna</m> saw <m id="1">herself')
    with pytest.raises(InputError, match="never closes"):
        harness.read(path)
    faults = []
    list(stream(path, role="response", faults=faults))
    assert len(faults) == 1


def test_a_miscopied_word_is_refused_even_if_the_text_has_the_same_shape():
    with pytest.raises(InputError, match=r"(?s)'Anna'.*'Ana'.*repair=True"):
        read_answer(KEY, ANSWERS[0].replace("Anna", "Ana"), repair=False)
