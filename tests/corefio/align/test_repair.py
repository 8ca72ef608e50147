"""Repair places a careless copy's mentions on the key's words, and knows nothing of the key's mentions."""

import json
import random
from dataclasses import replace
from pathlib import Path

import pytest

import harness
from corefio import Document, InputError, Mention
from corefio.align.answers import read_answer
from corefio.align.documents import pair_documents
from corefio.align.miscopied import WRONG_DOCUMENT
from corefio.align.unplaced import cuts_word
from corefio.align.words import align
from corefio.document import Origin
from corefio.formats.marked.answer import document_of

EXAMPLES = Path(__file__).parents[3] / "docs" / "examples"
TEXT = (
    "Mira Olsen fed the old goat . She did n't think it would bite . "
    "She went home along the river before dark . Her brother laughed at her ."
)
KEY = Document(id="goat", words=tuple(TEXT.split()), sentence_starts=(0, 7, 15, 24))
FIRST = "[Mira Olsen]_1 fed [the old goat]_2. "
SECOND = "[She]_1 didn't think [it]_2 would bite. "
THIRD = "[She]_1 went home along the river before dark. "
LAST = "[[Her]_1 brother]_3 laughed at [her]_1. "
WHOLE = FIRST + SECOND + THIRD + LAST
SPANS = {(0, 1), (3, 5), (7, 7), (11, 11), (15, 15), (24, 24), (24, 25), (28, 28)}


def spans(document):
    return {mention.span for mention in document.mentions}


@pytest.mark.parametrize(
    ("answer", "lost", "repairs"),
    [
        (WHOLE, set(), {}),
        (WHOLE.replace("Olsen", "Olson").replace("goat", "GOAT"), set(), {"words_changed": 2}),
        (WHOLE.replace("didn't", "did not"), set(), {"words_changed": 1}),
        (WHOLE.replace("old ", ""), set(), {"words_missing": 1}),
        (WHOLE.replace("[it]", "indeed [it]"), set(), {"words_added": 1}),
        (FIRST + THIRD + LAST, {(7, 7), (11, 11)}, {"words_missing": 8}),
        (FIRST + SECOND + LAST, {(15, 15)}, {"words_missing": 9}),
        (f"Sure:\n```\n{WHOLE}\n```", set(), {"words_added": 6}),
        (WHOLE + LAST * 40, set(), {"words_added": 240, "mentions_dropped": 120}),
        (f"{TEXT}\n{WHOLE}", set(), {"words_added": 30}),
        (f"[Like]_1 so: {TEXT}\n{WHOLE}", set(), {"words_added": 33, "mentions_dropped": 1}),
        (f"{TEXT.replace('Mira', '[Mira]_1')}\n{WHOLE}", set(), {"words_added": 30, "mentions_dropped": 1}),
        (
            FIRST + SECOND * 9,
            {(15, 15), (24, 24), (24, 25), (28, 28)},
            {"words_missing": 15, "words_added": 64, "mentions_dropped": 16},
        ),
        (
            FIRST + SECOND + "[A fox]_4 barked, and [she]_1 jumped up. " + LAST,
            {(15, 15)},
            {"words_missing": 9, "words_added": 9, "mentions_dropped": 2},
        ),
    ],
)
def test_each_kind_of_damage(answer, lost, repairs):
    document = read_answer(KEY, answer)
    assert spans(document) == SPANS - lost
    assert document.repairs == repairs
    again = align(KEY, document, repair=True)
    assert (again.entities, again.repairs) == (document.entities, repairs)


@pytest.mark.parametrize("answer", ["[Tom]_1 said that [he]_1 sold [the old car]_2 to [her]_3.", "I cannot."])
def test_an_answer_to_another_text_is_reported_and_earns_nothing(answer):
    document = read_answer(KEY, answer)
    assert not document.entities
    assert document.repairs["wrong_documents"] == 1
    assert [notice.message for notice in document.notices] == [WRONG_DOCUMENT]


def test_a_mention_inside_a_word_stays_wrong():
    [mention] = read_answer(KEY, TEXT.replace("brother", "[broth]_1er").replace("goat", "gat")).mentions
    assert cuts_word(mention)


def test_text_without_spaces():
    words = "小明 昨天 在 学校 看见 了 他 的 老师 。 她 很 高兴 地 跟 他 说 了 几 句 话 。"
    key = Document(id="a", words=tuple(words.split()))
    document = read_answer(
        key, "好的：[小明]_1昨日在学校看见了[[他]_1的老师]_2。[她]_2很高兴的跟[他]_1说了几句话。"
    )
    assert spans(document) == {(0, 0), (6, 6), (6, 8), (10, 10), (15, 15)}


def test_a_zero_stays_behind_its_parent():
    key = Document(id="a", words=("Ana", "llegó", "ayer", ".", "Hoy", "no", "canta", "."))
    faithful = read_answer(key, "Ana|[e1] llegó ayer . Hoy no canta ##|[e1] .")
    key = replace(faithful, sentence_starts=(0, 4))
    careless = document_of("Claro ##|[e1] : Ana|[e1] llego . Hoy no canta ##|[e1] .", "a", Origin())
    repaired = align(key, careless, repair=True)
    assert [mention.positions[0] for mention in repaired.mentions] == [0, faithful.empty_nodes[0].position]
    assert [node.dependencies for node in repaired.empty_nodes] == ["3:dep"]


def damaged(words, rng):
    """Return a careless copy of the words, and the key's word for each of its own, or None."""
    copy = []
    for number, word in enumerate(words):
        chance = rng.random()
        if chance < 0.02:
            copy.append(("indeed", None))
        if chance < 0.98:
            copy.append((word[:2] + word[3:] if 0.5 < chance < 0.53 else word, number))
    return copy


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("repeats", [1, 6])
def test_random_damage_is_undone_whatever_the_key_marks(seed, repeats):
    rng = random.Random(seed)
    vocabulary = ["".join(rng.choices("abcdefghijklmnop", k=rng.randint(4, 8))) for _ in range(300)]
    words = tuple(rng.choices(vocabulary, k=600 // repeats)) * repeats
    copy = damaged(words, rng)
    marked = [place for place, (_, source) in enumerate(copy) if source is not None and place % 3 == 0]
    entities = (tuple(Mention(place, place) for place in marked),)
    response = Document(id="a", words=tuple(word for word, _ in copy), entities=entities)
    bare = align(Document(id="a", words=words), response, repair=True)
    meant = {(copy[place][1], copy[place][1]) for place in marked}
    assert len(spans(bare) ^ meant) <= 2
    lures = (tuple(Mention(word, word + 1) for word in range(0, 598, 2)),)
    assert (
        align(Document(id="a", words=words, entities=lures), response, repair=True).entities == bare.entities
    )


def test_careless_copies_without_ids_find_their_keys():
    keys = harness.read(EXAMPLES / "key.conll")
    responses = [Document(id="", words=key.words[1:], entities=((Mention(0, 0),),)) for key in keys[:0:-1]]
    pairs = list(pair_documents(keys, responses, repair=True))
    assert [response and response.repairs for _, response in pairs] == [None] + [{"words_missing": 1}] * 7


def test_the_result_counts_the_repairs_and_says_that_repair_was_on(cli):
    files = EXAMPLES / "key.conll", EXAMPLES / "marked.jsonl"
    refused = cli("score", *files)
    assert refused.exit_code == 2 and "--repair" in refused.output
    result = json.loads(cli("score", *files, "--repair", "--json").stdout)
    assert result["repairs"]["marks_dropped"] == 1
    assert next(iter(result["most_repaired"])) == "(mill); part 000"
    assert "repair:on" in result["signature"]


def test_a_converted_answer_scores_as_the_repaired_one(cli, tmp_path):
    key, answers, output = EXAMPLES / "key.conll", EXAMPLES / "marked.jsonl", tmp_path / "out.conll"
    assert cli("convert", answers, output, "--key", key, "--repair").exit_code == 0
    expected = harness.score(key, answers, repair=True, warn=False)["conll"]
    assert harness.score(key, output, warn=False)["conll"] == expected


def test_an_unmarked_copy_of_a_text_that_looks_like_a_list_has_no_chains():
    heading = Document(id="heading", words=("2.", "Rivers", ",", "lakes", "and", "seas"))
    assert read_answer(heading, "2. Rivers, lakes and seas").entities == ()
    with pytest.raises(InputError, match="only lists strings"):
        read_answer(heading, "1. Rivers, lakes")
