import json
from dataclasses import replace

import pytest

from corefio import InputError, Mention
from harness.scorers.scorer import Scorer
from harness.systems import TrainingDocument, TrainingSet, View, view_of
from harness.systems.floors import HeadMatch
from harness.systems.ranker import stages
from harness.systems.ranker.system import Ranker
from tests.support.pairwise import one_word_mentions, sample


def trained(documents, **settings):
    ranker = Ranker(rounds=40, **settings)
    ranker.fit(TrainingSet(documents))
    return ranker


@pytest.fixture(scope="module")
def state():
    return json.loads(json.dumps(trained(sample("train", 15)).state()))


@pytest.fixture(scope="module")
def dev():
    return sample("dev", 6)


def restored(state, **settings):
    ranker = Ranker(**settings)
    ranker.restore(state)
    return ranker


def conll(system, documents):
    scorer = Scorer(metrics=["conll"], singletons="drop")
    for document in documents:
        answer = system.resolve(document.view)
        scorer.add(document, getattr(answer, "entities", answer))
    return scorer.result(warn=False).headline("conll")


@pytest.mark.parametrize("decoder", ["entity", "link-best", "greedy"])
def test_it_is_well_above_head_match(state, dev, decoder):
    assert conll(restored(state, decoder=decoder), dev) > conll(HeadMatch(), dev) + 10


def test_every_mention_is_in_one_entity(state, dev):
    view = dev[0].view
    found = [mention.span for entity in restored(state).resolve(view).entities for mention in entity]
    assert sorted(found) == sorted(mention.span for mention in view.mentions)


def test_higher_odds_link_less(state, dev):
    few, many = (len(restored(state, odds=odds).resolve(dev[0].view).entities) for odds in (0.1, 50))
    assert few < many


@pytest.mark.parametrize("tree_resolvers", [True, False])
def test_training_repeats_exactly_and_survives_saving(dev, tree_resolvers):
    one, other = (trained(sample("train", 3), tree_resolvers=tree_resolvers) for _ in range(2))
    assert one.state() == other.state()
    assert restored(json.loads(json.dumps(one.state()))).resolve(dev[0].view) == one.resolve(dev[0].view)


def test_blocks_do_not_change_the_answer(state, dev, monkeypatch):
    whole = restored(state).resolve(dev[0].view)
    monkeypatch.setattr(stages, "PAIRS_AT_ONCE", 37)
    assert restored(state).resolve(dev[0].view) == whole


def test_a_state_with_other_features_is_refused(state):
    with pytest.raises(ValueError, match="other features"):
        restored(state | {"features": state["features"][1:]})


@pytest.mark.parametrize("count", [0, 1])
def test_a_text_with_nothing_to_link(state, dev, count):
    view = replace(dev[0].view, mentions=dev[0].view.mentions[:count])
    assert restored(state).resolve(view).entities == [[mention] for mention in view.mentions]
    assert restored(state).resolve(View(id="empty")).entities == []


@pytest.mark.parametrize("entity_type", [None, "FAC"])
def test_it_links_with_unknown_types_and_no_speakers(state, dev, entity_type):
    mentions = tuple(Mention(*mention.span, entity_type) for mention in dev[0].view.mentions)
    view = replace(dev[0].view, mentions=mentions, speakers=(), addressees=())
    assert len(restored(state).resolve(view).entities) < len(mentions)


def test_it_trains_on_one_document_whose_only_entity_is_of_pronouns(dev):
    document = dev[0]
    pronouns = [
        tuple(m for m in entity if document.syntax.xpos[m.start] == "PRP") for entity in document.entities
    ]
    document = replace(document, entities=(max(pronouns, key=len),))
    ranker = trained([TrainingDocument.of(document, view_of(document))])
    assert sum(map(len, ranker.resolve(dev[1].view).entities)) == len(dev[1].view.mentions)


def test_training_needs_a_chain(dev):
    alone = replace(dev[0], entities=tuple((mention,) for mention in dev[0].mentions))
    for documents in ([], [alone]):
        with pytest.raises(InputError, match="corefer"):
            trained(documents)


def test_it_needs_dependencies(state):
    with pytest.raises(InputError, match="dependency trees"):
        restored(state).resolve(one_word_mentions("Ann:person:1 she::1").view)


@pytest.mark.parametrize("setting", [{"shortlist": 0}, {"odds": float("nan")}, {"decoder": "best"}])
def test_bad_settings_are_refused(setting):
    with pytest.raises(InputError, match=next(iter(setting))):
        Ranker(**setting)
