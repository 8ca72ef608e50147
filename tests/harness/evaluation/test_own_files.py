"""--train and --test on files that are annotated otherwise than GUM."""

import shlex
import sys
from dataclasses import replace

import pytest
from msgspec import structs

from corefio import Syntax
from corefio.document import each_mention
from tests.support.evaluation import UNTUNED, counts, evaluated, put, refusal, sample, saved, systems

GAPS_AND_A_ZERO = """\
    # newdoc id = gaps
    # global.Entity = eid-etype-head-other
    1 A a DET _ _ 2 det _ Entity=(e1[1/2]--2
    2 man man NOUN _ _ 3 nsubj _ Entity=e1[1/2])
    3 came come VERB _ _ 0 root _ _
    4 who who PRON _ _ 5 nsubj _ Entity=(e1[2/2]--2
    5 sang sing VERB _ _ 2 acl _ Entity=e1[2/2])

    1 He he PRON _ _ 2 nsubj _ Entity=(e1--1)
    2 left leave VERB _ _ 0 root _ _
    2.1 it it PRON _ _ _ _ 2:obj Entity=(e2--1)
"""


@pytest.fixture(autouse=True)
def in_a_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def retyped(rename):
    return lambda document: each_mention(document, lambda m: structs.replace(m, type=rename(m.type)))


def retagged(rename):
    return lambda document: replace(
        document, syntax=replace(document.syntax, xpos=tuple(map(rename, document.syntax.xpos)))
    )


UNTYPED, UNTAGGED = retyped(lambda _: None), retagged(lambda _: "_")


def files(train=lambda document: document, test=lambda document: document):
    return [
        *("--train", saved(list(map(train, sample("train", 3))), "train.conllu")),
        *("--test", saved(list(map(test, sample("test", 2))), "test.conllu")),
    ]


@pytest.mark.parametrize("change", [UNTAGGED, retagged(lambda tag: f"x{tag}")])
def test_pronouns_are_found_without_penn_tags(cli, change):
    penn, other = (evaluated(cli, *files(*both), *systems("nearest")) for both in ([], [change, change]))
    assert other["systems"]["nearest"]["pronouns"]["same_sentence"]["possessive"]["instances"]
    assert counts(other) == counts(penn)


@pytest.mark.parametrize(
    ("train", "test", "without", "warning"),
    [
        (retyped(str), UNTYPED, [UNTYPED, UNTYPED], "train without types"),
        (retyped(str), retyped("x{}".format), [UNTYPED, retyped("x{}".format)], "train without types"),
        (retagged(str), UNTAGGED, [UNTAGGED, UNTAGGED], "only UPOS"),
        (UNTAGGED, retagged(str), [UNTAGGED, UNTAGGED], "only UPOS"),
    ],
)
def test_a_model_does_not_lean_on_labels_that_one_side_lacks(cli, train, test, without, warning):
    assert warning in cli("evaluate", *files(train, test), *UNTUNED).stderr
    assert warning not in cli("evaluate", *files(*without), *UNTUNED).stderr
    unlike, alike = (evaluated(cli, *files(*sides), *UNTUNED) for sides in ([train, test], without))
    assert counts(unlike) == counts(alike)


def test_a_pairwise_system_says_when_it_must_do_without_syntax(cli, monkeypatch):
    monkeypatch.setattr("harness.evaluation.syntax.find_spec", lambda _: None)
    result = cli("evaluate", *files(test=lambda document: replace(document, syntax=Syntax())), *UNTUNED)
    assert result.exit_code == 0 and "no dependency trees, which greedy would use" in result.stderr


@pytest.mark.parametrize("mask", ["_", "____", "-"])
def test_masked_words_are_refused(cli, mask):
    masked = files(test=lambda document: replace(document, words=(mask,) * len(document.words)))
    assert "words are absent or masked" in refusal(cli, *masked, *UNTUNED)


def test_a_span_stands_for_a_discontinuous_mention(cli):
    key = put("gaps.conllu", GAPS_AND_A_ZERO)
    put("spans.py", "class Spans:\n  def resolve(self, view): return [[(a, b) for a, b in view.mentions]]")
    put("spans.txt", """print('{"doc_key": "gaps", "clusters": [[[0, 4], [5, 5]]]}')""")
    chosen = systems("spans:Spans", f"command:{shlex.quote(sys.executable)} spans.txt", "hobbs")
    spans, command, hobbs = evaluated(cli, "--test", key, "--match", "exact", *chosen)["systems"].values()
    assert spans["metrics"]["conll"]["f1"] == command["metrics"]["conll"]["f1"] == 100
    assert hobbs["pronouns"]["anaphoric"]["all"]["accuracy"] == 100


def test_a_pronoun_resolver_with_nothing_to_answer_gets_no_warning(cli):
    key = put("names.conllu", GAPS_AND_A_ZERO.replace("He he PRON", "Al Al PROPN"))
    result = cli("evaluate", "--test", key, *systems("nearest"))
    assert result.exit_code == 0 and "Warning" not in result.stderr
