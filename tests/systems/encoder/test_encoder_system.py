"""Training, resolving, saving and restoring, on a tiny encoder."""

import json
import shutil
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corefio import Document, InputError, Mention, Syntax
from corefio.document import EmptyNode
from harness.systems import TrainingDocument, View, view_of
from harness.systems.progress import listening
from harness.systems.view import view_with
from tests.support.pairwise import sample

pytestmark = pytest.mark.xdist_group("encoder")

MENTIONS = pytest.mark.parametrize("mentions", ["gold", "none"])


@pytest.fixture(scope="module")
def dev():
    return sample("dev", 1)[0]


def shown(document, mentions):
    return view_of(document) if mentions == "gold" else view_with(document, ())


def mentions_in(system, view):
    return [mention for entity in system.resolve(view).entities for mention in entity]


def with_entities(document, entities):
    changed = replace(document, entities=tuple(map(tuple, entities)))
    return TrainingDocument.of(changed, view_of(changed))


@st.composite
def odd_documents(draw):
    """Any words, under any trees, with mentions that may cross each other, sentences and windows."""
    random = draw(st.randoms(use_true_random=True))
    parents, starts = [], []
    for length in draw(st.lists(st.sampled_from([1, 2, 8, 150]), min_size=1, max_size=3)):
        starts.append(len(parents))
        order = random.sample(range(len(parents), len(parents) + length), length)
        parent_of = {word: random.choice(order[:at] or [-1]) for at, word in enumerate(order)}
        parents += [parent_of[word] for word in sorted(order)]

    def column(*values):
        return tuple(random.choices(values, k=len(parents)))

    spans = [sorted(random.choices(range(len(parents)), k=2)) for _ in range(draw(st.integers(0, 12)))]
    return Document(
        id="odd",
        words=column("Anna", "she", "it", "dog", ".", "", "😀😀", "安娜", "<mask>", "x" * 300),
        sentence_starts=tuple(starts),
        syntax=Syntax(
            upos=column("NOUN", "PROPN", "PRON", "VERB", "PUNCT"),
            parents=tuple(parents),
            relations=column("nsubj", "obj", "flat", "conj", "appos", "punct", "unheard"),
        ),
        entities=tuple((Mention(*span, random.choice(["person", "unheard", None])),) for span in spans),
    )


@settings(max_examples=20)
@given(document=odd_documents())
def test_each_given_mention_is_in_one_entity(systems, document):
    view = view_of(document)
    answered = mentions_in(systems["gold"], view)
    assert len(answered) == len(view.mentions) and set(answered) == set(view.mentions)


@settings(max_examples=15)
@given(document=odd_documents())
def test_found_mentions_are_distinct_and_within_a_sentence(systems, document):
    spans = [mention.span for mention in mentions_in(systems["none"], shown(document, "none"))]
    assert len(set(spans)) == len(spans)
    for start, end in spans:
        assert 0 <= start <= end < len(document.words)
        assert document.sentence_of(start) == document.sentence_of(end)


def test_the_finder_finds_mentions_unless_it_is_given_some(systems, dev):
    found = {mention.span for mention in mentions_in(systems["none"], shown(dev, "none"))}
    gold = {mention.span for mention in dev.mentions}
    assert 2 * len(found & gold) / (len(found) + len(gold)) > 0.6
    few = view_with(dev, dev.mentions[:2])
    assert set(mentions_in(systems["none"], few)) == set(few.mentions)


def test_a_gap_stays_in_its_mention_and_a_zero_is_left_out(trained):
    gapped, whole = Mention(0, 4, nodes=(0, 4)), Mention(0, 4)
    zero = Mention(6, 6, nodes=(6.05,), zero=EmptyNode(6.05, 0, "7.1"))
    [document] = sample("train", 1)
    document = with_entities(document, [*document.entities, [gapped, zero], [whole]])
    answered = mentions_in(trained([document]), document.view)
    assert gapped in answered and len(answered) == len(document.view.mentions)
    assert not any(mention.zero for mention in answered)


@MENTIONS
def test_one_document_with_no_types_beside_nearly_empty_ones_is_enough(trained, dev, mentions):
    first, second, third = sample("train", 3)
    documents = [
        with_entities(first, [[Mention(*m.span) for m in e] for e in first.entities if len(e) > 1]),
        with_entities(second, []),
    ]
    if mentions == "gold":
        documents.append(with_entities(third, [[Mention(0, 0)]]))
    system = trained(documents, mentions, steps=25)
    assert max(map(len, system.resolve(shown(dev, mentions)).entities)) > 1
    assert system.resolve(View(id="empty")).entities == []


def test_training_needs_a_link(trained, dev):
    with pytest.raises(InputError, match="have no mentions"):
        trained([with_entities(dev, [])])
    with pytest.raises(InputError, match="no two mentions"):
        trained([with_entities(dev, [entity[:1] for entity in dev.entities])])


def test_it_needs_a_parse(systems):
    with pytest.raises(InputError, match="needs dependency trees"):
        systems["none"].resolve(View(id="d", words=("Anna", "left")))


@pytest.mark.parametrize("setting", [{"folds": 1}, {"layers": 0}, {"epochs": -1}, {"odds": float("nan")}])
def test_a_senseless_setting_is_refused(new_encoder, setting):
    with pytest.raises(InputError, match=f"the setting {next(iter(setting))}"):
        new_encoder(**setting)


def test_training_repeats_with_the_cache_or_without_and_whatever_the_callers_seed(trained):
    import torch

    states = []
    for seed, cache in enumerate([False, True, True]):
        generator = torch.manual_seed(seed).get_state()
        states.append(trained(sample("train", 1), "none", steps=15, cache=cache).state())
        assert torch.equal(torch.get_rng_state(), generator)
    assert states[0] == states[1] == states[2]


def test_the_order_of_the_gold_chains_does_not_reach_the_model(trained):
    documents = sample("train", 2)
    turned = [with_entities(each, [entity[::-1] for entity in each.entities[::-1]]) for each in documents]
    assert trained(documents).state() == trained(turned).state()


def test_training_tells_of_each_step(trained):
    titles = set()
    with listening(lambda title, done, total: titles.add(title)):
        trained(sample("train", 1), "none", steps=15)
    assert {"Encoding", "Training the mention finder", "Training the heads"} <= titles


@MENTIONS
def test_saving_changes_no_answer(systems, new_encoder, dev, mentions):
    system, restored = systems[mentions], new_encoder()
    restored.restore(json.loads(json.dumps(system.state())))
    assert restored.state() == system.state()
    assert restored.resolve(shown(dev, mentions)) == system.resolve(shown(dev, mentions))


def test_higher_odds_link_less(state, new_encoder, dev):
    counts = []
    for odds in (0.1, 50):
        system = new_encoder(odds=odds)
        system.restore(state)
        counts.append(len(system.resolve(dev.view).entities))
    assert counts[0] < counts[1]


def test_a_head_takes_its_encoder_from_any_folder_and_no_other_encoder(state, new_encoder, folders, tmp_path):
    moved = new_encoder(model=str(shutil.copytree(folders["roberta"], tmp_path / "moved")))
    moved.restore(state)
    assert moved.fingerprint() == new_encoder().fingerprint()
    for other in ({"model": str(folders["bert"])}, {"layers": 2}):
        with pytest.raises(InputError, match="the head was not trained on"):
            new_encoder(**other).restore(state)


@pytest.mark.parametrize(
    "edit", [{"num_hidden_layers": 2}, {"num_attention_heads": 4}, {"hidden_act": "tanh"}]
)
def test_a_head_refuses_its_own_weights_under_other_settings(state, new_encoder, folders, tmp_path, edit):
    file = shutil.copytree(folders["roberta"], tmp_path / "edited") / "config.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | edit))
    with pytest.raises(InputError, match="with these layers, settings and word pieces"):
        new_encoder(model=str(file.parent)).restore(state)


def lose_merges(model):
    del model["merges"][20:]


def swap_unprobed_pieces(model):
    model["vocab"]["{"], model["vocab"]["}"] = model["vocab"]["}"], model["vocab"]["{"]


@pytest.mark.parametrize("damage", [lose_merges, swap_unprobed_pieces])
def test_a_head_refuses_a_damaged_tokenizer(state, new_encoder, folders, tmp_path, damage):
    file = shutil.copytree(folders["roberta"], tmp_path / "edited") / "tokenizer.json"
    tokenizer = json.loads(file.read_text(encoding="utf-8"))
    damage(tokenizer["model"])
    file.write_text(json.dumps(tokenizer))
    with pytest.raises(InputError, match="with these layers, settings and word pieces"):
        new_encoder(model=str(file.parent)).restore(state)


def test_more_layers_than_there_are_make_the_same_encoder(state, new_encoder, dev):
    systems = new_encoder(), new_encoder(layers=99)
    for system in systems:
        system.restore(state)
    assert systems[0].resolve(dev.view).entities == systems[1].resolve(dev.view).entities


def test_a_head_for_other_features_is_refused(state, new_encoder):
    with pytest.raises(ValueError, match="other features"):
        new_encoder().restore(state | {"features": state["features"][::-1]})
