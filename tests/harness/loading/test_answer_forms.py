"""End-to-end systems: the view without mentions, the forms of an answer, and how such runs are signed."""

import re

import pytest

import harness
from harness import Resolution
from tests.support.evaluation import evaluated, refusal, systems

pytestmark = pytest.mark.filterwarnings("ignore::harness.InputWarning")
PRONOUNS = ("he", "she", "it")


def pronouns(view):
    return [number for number, word in enumerate(view.words) if word.lower() in PRONOUNS]


def in_words(view):
    assert not view.mentions and [view.text[a:b] for a, b in view.offsets] == list(view.words)
    return [[(number, number) for number in pronouns(view)]]


def in_characters(view):
    return Resolution(characters=[[view.offsets[number] for number in pronouns(view)]])


async def marked(view):
    chosen = pronouns(view)
    words = [f"[{word}]_1" if number in chosen else word for number, word in enumerate(view.words)]
    return "Here is the text: " + " ".join(words)


def test_the_three_forms_score_alike_and_resume():
    for resume in False, True:
        run = harness.evaluate([in_words, in_characters, marked], mentions="none", resume=resume)
        one, two, three = run.systems.values()
        assert one.metrics == two.metrics == three.metrics and one.metrics["muc"]["f1"] > 0
        assert "mentions:none" in run.signature and three.tallies["repairs_words_added"] > 0


def test_characters_that_cut_a_word_are_wrong_and_white_space_is_ignored():
    def cutting(view):
        return Resolution(characters=[[(view.offsets[n][0], view.offsets[n][1] - 1) for n in pronouns(view)]])

    def padded(view):
        spans = (re.compile(r"\w+\s*").match(view.text, view.offsets[n][0]).span() for n in pronouns(view))
        return Resolution(characters=[spans])

    run = harness.evaluate([cutting, padded, in_words], mentions="none", save=False)
    assert run.systems["padded"].counts == run.systems["in_words"].counts
    assert run.systems["cutting"].metrics["mentions"]["recall"] == 0
    assert any("inside a word" in warning for warning in run.systems["cutting"].warnings)


def test_none_leaves_a_document_unanswered_without_a_failure():
    run = harness.evaluate({"shy": lambda view: None if view.genre == "news" else []}, save=False)
    assert not run.failures and run.systems["shy"].unanswered == ("sample_news_chess",)


def test_built_in_systems_do_not_train_without_mentions(cli):
    assert "--mentions predicted" in refusal(cli, "--mentions", "none", *systems("greedy"))


def test_ready_predictions_are_not_signed_gold_but_meet_a_baseline_that_was(cli, tmp_path):
    ready = systems(f"mine=predictions:{tmp_path / 'ready.jsonl'}")
    evaluated(cli, *systems("mine=head-match"), "--out", tmp_path / "gold.json")
    cli("export", "latest", tmp_path / "ready.jsonl")
    alone = evaluated(cli, *ready, "--baseline", tmp_path / "gold.json")
    assert "mentions:unknown|" in alone["signature"] and alone["passed"]
    mixed = harness.Store().find(evaluated(cli, *ready, *systems("head-match"), "--limit", "2")["id"])
    assert "mentions:unknown|" in mixed.scores("mine").signature
    assert "gold mentions (unknown for mine)" in mixed.describe()
