"""CRAC's text and JSON, and heads from trees. The expected heads are those that udapi 0.5 gives."""

import json
import random

import pytest

from corefio.align.empty_nodes import attached
from corefio.align.words import align
from corefio.document import EmptyNode, Syntax
from corefio.syntax.mention_heads import HeadFinder
from corefio.writing import write
from harness import Document, Mention, read, score
from harness.scorers.matching.heads import with_scored_heads
from harness.scorers.protocol import PROTOCOLS

# The zero stands before "no", two words ahead of its parent.
KEY = """\
# newdoc id = d
# global.Entity = eid-etype-head-other
# sent_id = 1
1 Ana _ PROPN _ _ 2 nsubj _ Entity=(e1--1)
2 llegó _ VERB _ _ 0 root _ _

# sent_id = 2
1 Hoy _ ADV _ _ 3 advmod _ _
1.1 _ _ PRON _ _ _ _ 3:nsubj Entity=(e1--1)
2 no _ ADV _ _ 3 advmod _ _
3 canta _ VERB _ _ 0 root _ _

"""
ANSWER = "Ana|[e1] llegó Hoy no canta ##|[e1]\n"


@pytest.fixture
def save(tmp_path):
    def saved(name, text):
        if name.endswith(".conllu"):
            lines = (line if line.startswith("#") else line.replace(" ", "\t") for line in text.split("\n"))
            text = "\n".join(lines)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return saved


def muc(key, response, **options):
    return score(key, response, warn=False, **options).headline("muc")


def test_a_zero_is_matched_by_the_word_that_it_follows(save):
    key = save("key.conllu", KEY)
    tokens = ["Ana", "llegó", "Hoy", "no", "canta", "##"]
    as_json = json.dumps([{"doc_id": "d", "tokens": tokens, "clusters_token_offsets": [[[0, 0], [5, 5]]]}])
    assert muc(key, save("a.txt", ANSWER)) == muc(key, save("a.json", as_json)) == 100
    assert muc(key, save("b.txt", "Ana|[e1] llegó Hoy no ##|[e1] canta\n")) == 0
    assert muc(key, save("a.txt", ANSWER), zeros="linear") == 0


def test_aligning_twice_changes_nothing(save):
    documents = [*read(save("key.conllu", KEY)), *read(save("a.txt", ANSWER))]
    for key, response in documents, documents[::-1]:
        once = align(key, response)
        assert align(key, once) == once


def test_a_crac_key_takes_a_conllu_response(save):
    assert muc(save("key.txt", ANSWER), save("response.conllu", KEY)) == 100


@pytest.mark.parametrize("name", ["b.jsonl", "b.conllu"])
def test_a_zero_keeps_its_parent_through_a_format_with_sentences(save, tmp_path, name):
    (answer,) = read(save("a.txt", ANSWER))
    write([attached(answer, answer)], tmp_path / name)
    assert muc(save("key.conllu", KEY), tmp_path / name) == 100


@pytest.mark.parametrize(
    ("dependencies", "line"),
    [
        ("3:nsubj", ANSWER),
        ("2:dep|3:nsubj", ANSWER),
        ("0:root", "Ana|[e1] llegó ##|[e1] Hoy no canta\n"),
        ("_", "Ana|[e1] llegó Hoy ##|[e1] no canta\n"),
        ("1.1:dep", "Ana|[e1] llegó Hoy ##|[e1] no canta\n"),
    ],
)
def test_a_zero_is_written_behind_its_highest_parent(save, tmp_path, dependencies, line):
    write(read(save("key.conllu", KEY.replace("3:nsubj", dependencies))), tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_text(encoding="utf-8") == line


def test_items_are_read_in_their_order_and_written_to_suit(save, tmp_path):
    (nested,) = read(save("a.txt", "a|[e1 b|[e1,e1] c|e1]\n"))
    assert {mention.span for mention in nested.mentions} == {(0, 2), (1, 1)}
    touching = Document(id="", words=("a", "b", "c"), entities=((Mention(0, 1), Mention(1, 2)),))
    write([touching], tmp_path / "b.txt")
    assert (tmp_path / "b.txt").read_text() == "a|[e1 b|e1],[e1 c|e1]\n"


def test_text_with_no_mention_reads_back(tmp_path):
    write([Document(id="", words=("a", "b"))], tmp_path / "a.txt")
    assert [document.words for document in read(tmp_path / "a.txt")] == [("a", "b")]


def test_a_crac_mention_takes_its_head_from_the_tree_and_not_from_the_key(save):
    text = KEY.replace("Entity=(e1--1)\n2 llegó", "Entity=(e1--1\n2 llegó").replace(
        "root _ _", "root _ Entity=e1)", 1
    )
    key = save("key.conllu", text)
    assert muc(key, save("a.txt", "Ana|[e1 llegó|e1] Hoy no canta ##|[e1]\n")) == 0
    assert muc(key, save("b.txt", ANSWER)) == 100


def test_scored_heads_include_an_empty_node_that_heads_words(save):
    (key,) = read(save("key.conllu", KEY))
    (answer,) = read(save("a.txt", "Ana|[e1 llegó|e1] Hoy ##|[e1 no|e1] canta\n"))
    clause, mixed = with_scored_heads(key, align(key, answer), PROTOCOLS["corefud"]).mentions
    assert (clause.head, mixed.head) == (1, None)
    assert mixed.zero == EmptyNode(2.05, 1, "1.1", dependencies="1:dep")


def head(parents, positions, enhanced=()):
    text = Document(id="", words=("w",) * len(parents), syntax=Syntax(parents=parents, enhanced=enhanced))
    return HeadFinder(text, ()).head(Mention(positions[0], positions[-1], nodes=positions))


def test_heads_of_mentions_that_are_no_subtree():
    assert head([2, 3, 3, -1], (0, 1)) == 0  # the first, though the second is nearer the root
    assert head([2, -1, 1], (0, 1)) == 1  # it governs the other through a word outside
    assert head([2, 2, -1], (0, 1), ["2:dep|3:dep", "3:dep", "0:root"]) == 1
    assert head([2, 6, 3, 4, 5, 6, -1], (0, 1)) == 1  # udapi's search ends before the paths meet


def test_a_head_lies_in_its_mention_and_a_subtree_has_its_top():
    rng = random.Random(0)
    for _ in range(300):
        order = rng.sample(range(9), 9)
        parents = [-1] * 9
        for place, word in enumerate(order[1:], 1):
            parents[word] = rng.choice(order[:place])
        positions = tuple(sorted(rng.sample(range(9), 4)))
        found = head(parents, positions)
        assert found in positions
        assert parents[found] not in positions
        assert head(parents, tuple(sorted(order[:4]))) == order[0]
