"""What the Documents page says of one document, alone and beside a rival system."""

import json
import random
from xml.etree import ElementTree

import pytest

import harness
from corefio import Document, Mention
from corefio.document import EmptyNode
from harness.findings.error_cases import errors_by_mention
from harness.reports.html.chains import AnnotatedColumn, chains_html, numbered, rows_of
from harness.reports.panels import documents
from harness.reports.panels.cache import open_run
from harness.reports.panels.selection import Selection
from harness.runs.store import Store
from harness.scorers.protocol import ScoringProtocol

WORDS = 1000


@pytest.fixture
def stored(tmp_path):
    """Store a run from each side's chains of word numbers, by document."""

    def score(key, **responses):
        for name, chains_by_id in {"key": key, **responses}.items():
            lines = [
                {
                    "doc_key": id,
                    "sentences": [["w"] * WORDS],
                    "clusters": [[[w, w] for w in c] for c in chains],
                }
                for id, chains in chains_by_id.items()
            ]
            (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, lines)))
        paths = {name: tmp_path / f"{name}.jsonl" for name in responses}
        scored = harness.run_from_files(tmp_path / "key.jsonl", paths)
        scored.save(Store())
        return open_run(Store(), scored.run.id)

    return score


def perturbed(chains, choose, share):
    """Return the chains with a share of their mentions dropped or moved, some to new chains."""
    moved = {}
    for number, chain in enumerate(chains):
        for word in chain:
            if choose.random() > share:
                moved.setdefault(number, []).append(word)
            elif choose.random() > 0.3:
                moved.setdefault(choose.randrange(2 * len(chains)), []).append(word)
    return list(moved.values())


def marked(opened, column, css):
    text = opened.key["d"]
    page = ElementTree.fromstring(chains_html(text, [column], rows_of(text)))
    return [span for span in page.iter("span") if css in span.get("class").split()]


@pytest.mark.parametrize("seed", range(5))
def test_two_systems_on_a_document_of_gums_size(stored, seed):
    choose = random.Random(seed)
    key = perturbed([[] for _ in range(70)] + [choose.sample(range(WORDS), 400)], choose, 0.9)
    one = perturbed(key, choose, 0.4)
    opened = stored({"d": key}, one={"d": one}, two={"d": perturbed(one, choose, 0.15)})
    sides = documents.side_by_side(opened, "d", "two", "one")
    left, right = ({n: frozenset(chain) for n, chain in column.chains.items()} for column in sides.columns)

    identical = set(left.values()) & set(right.values())
    assert len(identical) > 20
    assert {left[number] for number in left if left[number] == right.get(number)} == identical
    assert all(left[number] & right[number] for number in left.keys() & right.keys())

    for name, column in zip(("one", "two"), sides.columns, strict=True):
        alone = documents.side_by_side(opened, "d", name).columns
        assert len(marked(opened, column, "wrong")) == len({*alone[0].errors, *alone[1].errors})
        assert marked(opened, column, "lacking")

    changes = harness.diff(list(opened.key.values()), opened.predictions("one"), opened.predictions("two"))
    assert (
        f"makes {len(changes.broken)} link errors that one avoids, and avoids {len(changes.fixed)} "
        in sides.summary
    )
    anaphors = {link.anaphor.start for link, _, _ in changes.broken + changes.fixed}
    assert sides.trails["differences"].words == sorted(anaphors)


def test_an_identical_chain_keeps_its_number_when_mentions_stand_in_several():
    a, b, c = (Mention(word, word) for word in range(3))
    left = numbered([(a, b, c), (a, b)])
    assert numbered([(a, b), (a, b, c)], like=left) == left


def test_a_zero_is_not_taken_for_the_word_beside_it():
    assert list(numbered([(Mention(0, 0, nodes=(0.5,)),)], like={1: (Mention(0, 0),)})) == [2]


def test_a_zeros_mark_is_not_shown_on_the_word_beside_it():
    ada, she = Mention(0, 0), Mention(2, 2)
    zero = Mention(2, 2, nodes=(2.5,), zero=EmptyNode(2.5, 0, "3.1", "_", "_"))
    key = Document(id="d", words=("Ada", "said", "she", "left"), entities=((ada, she, zero),))
    missed, _ = errors_by_mention(key, {"d": [(ada, she)]}, ScoringProtocol(name="corefud"), False)
    column = AnnotatedColumn("Key", numbered(key.entities), missed)
    page = ElementTree.fromstring(chains_html(key, [column], rows_of(key)))
    assert [span[0].text for span in page.iter("span") if "wrong" in span.get("class").split()] == ["∅"]


def test_an_unanswered_document_says_so_and_shows_its_errors(stored):
    key = {"c": [[0, 1]], "d": [[0, 1, 2]]}
    opened = stored(key, whole=key, half={"c": key["c"]})
    sides = documents.side_by_side(opened, "d", "half", "whole")
    assert sides.warnings == ["half has no response for this document, so it misses every link."]
    assert [len(marked(opened, column, "wrong")) for column in sides.columns] == [0, 3]
    assert not documents.side_by_side(opened, "c", "half", "whole").warnings


def test_a_document_with_nothing_to_find_is_not_the_worst(stored):
    opened = stored(
        {"c": [], "d": [[0, 1, 2]], "e": [[0, 1]]}, mine={"c": [[0, 1]], "d": [[0, 1]], "e": [[0, 1]]}
    )
    selection = Selection(opened)
    table = documents.ranking(selection, "mine")
    assert [row[0] for row in table.rows] == ["d", "e", "c"]
    assert documents.verdict(selection, table, "d", "mine", None).endswith("its lowest of 2 documents.")
    assert documents.verdict(selection, table, "c", "mine", None).startswith("The key has no")


def test_a_pinned_chain_steps_through_the_mentions_of_both_sides(stored):
    opened = stored({"d": [[0, 5, 9], [2, 3]]}, mine={"d": [[0, 5, 7], [2, 3]]})
    trail = documents.side_by_side(opened, "d", "mine").trails["d:1"]
    assert (trail.chain, trail.words) == (1, [0, 5, 7, 9])
