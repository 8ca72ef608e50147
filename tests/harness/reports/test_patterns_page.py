"""What the Patterns page says of a pronoun resolver's decisions."""

import json

import pytest

from corefio import Document, Mention
from harness.findings.pronoun_verdicts import PronounVerdict, pronoun_verdicts
from harness.reports.panels import decisions
from harness.reports.panels.decisions import Case
from harness.reports.panels.patterns import tree_frame
from harness.scorers.protocol import ScoringProtocol
from harness.systems.pronouns.hobbs import Hobbs
from harness.systems.view import view_of
from tests.support.parsed_sentences import parsed

WORDS = ("Ada", "told", "them", "she", "sold", "it", "to", "him")
ADA, THEM, SHE, IT, HIM = (Mention(word, word) for word in (0, 2, 3, 5, 7))
KEY = Document(id="d", words=WORDS, entities=((ADA, SHE), (THEM,), (HIM,)))


def verdicts(answers, seen):
    return pronoun_verdicts(KEY, answers, seen, ScoringProtocol(name="conll2012"))


def test_every_pronoun_of_either_side_has_a_verdict():
    found = verdicts([(ADA, SHE), (ADA, IT), (ADA, HIM)], seen=[3, 5, 7])
    assert {word: verdict.outcome for word, verdict in found.items()} == {
        2: "right",
        3: "right",
        5: "unscored",
        7: "wrong",
    }
    assert found[5].grounds == "Not scored: the key has no such mention."


@pytest.mark.parametrize("answers", [[], [(THEM, SHE)]])
def test_a_wrong_or_missing_answer_is_corrected(answers):
    assert verdicts(answers, seen=[3])[3] == PronounVerdict(
        "wrong", "Wrong: the key has “Ada” (word 1).", ADA
    )


def test_what_agreement_ruled_out_is_listed_with_the_reason():
    text = parsed(
        "Ada/NNP/2/nsubj told/VBD/0/root them/PRP/2/obj she/PRP/5/nsubj left/VBD/2/ccomp",
        entities=[("person", (0, 0), (3, 3)), ("person", (2, 2))],
    )
    explanation = json.loads(json.dumps(Hobbs().resolve(view_of(text)).explanation))
    decision = next(one for one in explanation["decisions"] if one["pronoun"] == SHE.start)
    case = Case(text, SHE.start, decision, PronounVerdict("right", ""))
    assert ["ruled out", "them", 3, "", "plural, but the pronoun is singular"] in decisions.candidate_table(
        case
    ).rows
    del decision["clashes"]  # as in a run of format 1
    assert decisions.candidate_table(case).rows[-1][:2] == ["ruled out", "them"]


@pytest.mark.parametrize(
    ("score", "recorded", "weights"),
    [
        (309.0, {"reason": "", "matching": {"patterns": 9, "score": "sum"}}, [-6, 315, 309]),
        (309.0, {"reason": "sum over 9 matching patterns"}, [-6, 315, 309]),
        (0.25, {"reason": "mean ratio over 4 matching patterns"}, [-0.6, 1.6, 1.0, 0.25]),
    ],
)
def test_a_score_adds_up_in_runs_of_either_format(score, recorded, weights):
    pattern = {"pattern": "#P _*", "origin": "G", "positives": 1, "negatives": 7}
    table = decisions.score_table({"score": score, "patterns": [pattern], **recorded})
    assert [row[-1] for row in table.rows] == weights


def test_long_labels_over_short_words_keep_apart():
    frame = tree_frame("(S (WHADVP (WRB a)) (WHADVP (WRB b)))", (0,), (1,), whole=True)
    one, other = frame[frame["Label"] == "WHADVP"]["x"]
    assert other - one > len("WHADVP")
