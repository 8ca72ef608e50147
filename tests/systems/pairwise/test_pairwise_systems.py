import json
import pkgutil
from unittest.mock import Mock

import joblib
import pytest

from corefio import InputError
from harness.scoring import score
from harness.systems import TrainingSet, View
from harness.systems.pairwise import system, tuning
from harness.systems.registry import SYSTEMS
from tests.support.pairwise import one_word_mentions, sample

NAMES = [name for name, entry in SYSTEMS.items() if entry.path.startswith("harness.systems.pairwise.")]


def build(name, **settings):
    return pkgutil.resolve_name(SYSTEMS[name].path)(**{**SYSTEMS[name].presets, **settings})


def fitted(name, documents, **settings):
    built = build(name, **settings)
    built.fit(documents)
    return built


def answers(resolver, documents):
    return [resolver.resolve(document.view) for document in documents]


@pytest.fixture(scope="module")
def train():
    return sample("train", 12)


@pytest.fixture(scope="module")
def dev():
    return sample("dev", 4)


@pytest.mark.parametrize("name", NAMES)
def test_each_configuration_beats_head_match(name, train, dev):
    def value(responses):
        return score(dev, responses, metrics="ace", warn=False).headline("ace")

    entities = [answer.entities for answer in answers(fitted(name, train), dev)]
    assert value(entities) > value(answers(build("head-match"), dev))


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("link-first", {}),
        ("greedy", {"cost_ratio": 2, "extended_features": True, "distant_heads": True}),
        ("link-best-vp", {"cost_ratio": 2, "vote": True}),
    ],
)
def test_a_restored_system_answers_the_same(name, settings, train, dev):
    original, copy = fitted(name, train, **settings), build(name, **settings)
    copy.restore(json.loads(json.dumps(original.state())))
    assert answers(copy, dev) == answers(original, dev)
    assert copy.describe() == original.describe()


@pytest.mark.parametrize("metric", ["ace", "muc_f1", "conll_f1"])
def test_the_ratio_with_the_best_cross_validated_score_is_chosen(metric, train):
    description = fitted("link-best", train, tune_for=metric).describe()
    by_ratio = {row["cost_ratio"]: row[metric] for row in description["cross_validation"]}
    assert tuple(by_ratio) == tuning.COST_RATIOS
    assert by_ratio[description["cost_ratio"]] == max(by_ratio.values()) > min(by_ratio.values())
    assert (description["tuned_for"], description["folds"]) == (metric, 5)


def test_a_given_ratio_is_not_tuned(train):
    description = fitted("link-best", train, cost_ratio=2.5).describe()
    assert [description[key] for key in ("cost_ratio", "tuned_for", "cross_validation")] == [2.5, None, []]


def test_configurations_share_examples_folds_and_tuning(monkeypatch):
    spies = []
    for module, name in [(system, "generate"), (tuning, "fit_folds"), (tuning, "cross_validate")]:
        spies.append(Mock(wraps=getattr(module, name)))
        monkeypatch.setattr(module, name, spies[-1])
    documents = sample("train", 2)
    for name in NAMES:
        fitted(name, documents)
    assert [spy.call_count for spy in spies] == [2, 4, 6]


def test_parallel_folds_give_the_same_model(train):
    with joblib.parallel_config("threading", n_jobs=3):
        parallel = fitted("greedy", TrainingSet(train))
    assert parallel.state() == fitted("greedy", train).state()


def test_exact_reports_its_gain_beside_greedys(train, dev):
    for answer in answers(fitted("exact", train), dev):
        assert answer.tallies["gain"] >= answer.tallies["greedy_gain"] > 0
        assert answer.tallies["components"] > answer.tallies["unproven_components"]


@pytest.mark.parametrize("name", NAMES)
def test_one_training_document_serves_a_type_that_it_lacks(name):
    training = one_word_mentions(" ".join(f"thing{number % 6}:object:{number % 6}" for number in range(24)))
    view = one_word_mentions("oak:plant:1 elm:plant:2 oak:plant:1 it::1").view
    entities = fitted(name, TrainingSet([training])).resolve(view).entities
    assert [[mention.start for mention in entity] for entity in entities] == [[0, 2], [1], [3]]


@pytest.mark.parametrize(("name", "settings"), [("exact", {}), ("link-first-vp", {"vote": True})])
@pytest.mark.parametrize("text", ["", "dog:animal:1", "dog:animal:1 cat:animal:2"])
def test_training_data_without_links_gives_no_links(name, settings, text):
    resolver = fitted(name, TrainingSet([one_word_mentions(text)] * 2), **settings)
    assert len(resolver.resolve(one_word_mentions("dog:animal:1 cat:animal:2 it::2").view).entities) == 3
    assert resolver.resolve(View(id="empty")).entities == []


@pytest.mark.parametrize(
    "settings", [{"window": 0}, {"cost_ratio": -1.0}, {"cost_ratio": float("nan")}, {"tune_for": "bleu"}]
)
def test_a_bad_setting_is_named(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        build("greedy", **settings)
