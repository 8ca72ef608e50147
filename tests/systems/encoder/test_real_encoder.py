"""The system on roberta-base itself, with the sample corpus."""

import pytest

from harness.scorers.scorer import Scorer
from harness.systems import TrainingDocument, TrainingSet, View
from harness.systems.floors import HeadMatch
from harness.systems.view import view_with
from tests.support.pairwise import sample

pytestmark = pytest.mark.xdist_group("encoder")


def conll(system, documents):
    scorer = Scorer(metrics=["conll"], singletons="drop")
    for document in documents:
        answer = system.resolve(document.view)
        scorer.add(document, getattr(answer, "entities", answer))
    return scorer.result(warn=False).headline("conll")


def without_mentions(documents):
    return TrainingSet(TrainingDocument.of(each, view_with(each, ())) for each in documents)


def test_from_the_words_alone_it_is_far_above_head_match_with_gold_mentions(neural, roberta):
    """The margin is about 41 points, and 27 if each word is given the vectors of another."""
    system, dev = neural.system.Encoder(folds=2, cache=False), sample("dev", 5)
    system.fit(without_mentions(sample("train", 10)))
    assert conll(system, without_mentions(dev)) > conll(HeadMatch(), dev) + 34
    assert system.describe() == {
        "revision": neural.pretrained.REVISIONS[roberta.name],
        "sha256": roberta.checksum,
    }


def test_once_downloaded_it_needs_no_network(neural, roberta, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert neural.pretrained.Pretrained(roberta.name, None, 2).folder == roberta.folder


def test_the_pieces_are_those_of_the_text_as_it_was_written(neural, roberta):
    words = ("Zoë", "did", "n't", "sell", "😀", "<mask>", ".")
    view = View(id="d", words=words, space_after=(True, False, True, True, True, False, False))
    [window] = neural.windows.windows_of(view, roberta.tokenizer)
    assert window.pieces.tolist() == roberta.tokenizer(view.text, split_special_tokens=True)["input_ids"]
    assert window.pieces[1:-1].tolist().count(roberta.tokenizer.mask_token_id) == 0
    edges = list(zip(window.firsts, window.lasts + 1, strict=True))
    spelled = [roberta.tokenizer.decode(window.pieces[first:stop]).strip() for first, stop in edges]
    assert spelled == ["Zoë", "didn", "didn't", "sell", "😀", "<mask>.", ">."]
