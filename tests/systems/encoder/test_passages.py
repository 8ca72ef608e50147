"""Passages against the network's own output, and their cache."""

import json
import os

import numpy as np
import pytest

from harness.storage.home import home
from harness.systems import View
from tests.support.tiny_encoder import HEADS, LAYERS, SIZE, save_tiny_encoder

pytestmark = pytest.mark.xdist_group("encoder")


def text(length, seed=0):
    words = ["the", "ferry", "Anna", "unheard-of", "she", "sold", "😀", "."]
    return View(id="d", words=tuple(np.random.default_rng(seed).choice(words, length).tolist()))


def same(passages, others):
    return all(
        words == other_words and all(map(np.array_equal, passage, other))
        for (words, passage), (other_words, other) in zip(passages, others, strict=True)
    )


def entries():
    return sorted(home().rglob("*.npz"))


@pytest.fixture
def passages_of(neural, pretrained):
    def passages_of(view, encoder=pretrained["roberta"], cached=True):
        return list(neural.passages.PassageEncoder(encoder, cached).passages(view))

    return passages_of


@pytest.fixture
def encoded(neural, monkeypatch):
    """The windows that the network has been run on."""
    windows, encode = [], neural.passages.encode

    def noting(window, network):
        windows.append(window)
        return encode(window, network)

    monkeypatch.setattr(neural.passages, "encode", noting)
    return windows


@pytest.mark.parametrize(
    ("kind", "length"), [("roberta", 1), ("roberta", 7), ("roberta", 150), ("bert", 110)]
)
def test_a_passage_holds_what_the_network_gave(neural, pretrained, kind, length):
    import torch

    encoder = pretrained[kind]
    window = neural.windows.windows_of(text(length), encoder.tokenizer)[-1]
    passage = neural.passages.encode(window, encoder.network)
    with torch.no_grad():
        pieces = torch.tensor(window.pieces, device=encoder.network.device)[None]
        output = encoder.network(pieces, output_hidden_states=True, output_attentions=True)
    states = torch.cat(output.hidden_states).numpy(force=True)
    heads = torch.cat(output.attentions).flatten(0, 1).numpy(force=True)
    firsts, lasts, strongest = window.firsts, window.lasts, heads.max(axis=0)

    def paid(word, target):
        return np.maximum(heads[:, firsts[word], firsts[target]], heads[:, firsts[word], lasts[target]])

    def strength(word, target):
        return strongest[firsts[word], firsts[target] : lasts[target] + 1].sum()

    context = len(firsts) - len(window.words)
    assert (context > 0) == (length > 100)
    assert passage.vectors.shape == (len(window.words), 3, SIZE)
    assert passage.attention.shape[2] == 2 * LAYERS * HEADS
    for word, (vectors, distances, levels) in enumerate(zip(*passage, strict=True), context):
        mean = states[[0, 1, LAYERS], firsts[word] : lasts[word] + 1].mean(axis=1)
        np.testing.assert_allclose(vectors, mean, atol=0.005)

        partners = (word - distances[distances > 0]).tolist()
        strengths = [max(strength(word, other), strength(other, word)) for other in range(word)]
        best = sorted(strengths, reverse=True)[: neural.passages.PARTNERS]
        assert len(set(partners)) == len(partners)
        np.testing.assert_allclose([strengths[partner] for partner in partners], best, rtol=1e-4)
        for partner, level in zip(partners, levels[distances > 0], strict=True):
            weights = np.concatenate([paid(word, partner), paid(partner, word)]).clip(1e-4)
            assert np.abs(4 * (level / 255 - 1) - np.log10(weights)).max() < 0.01


def test_cached_passages_are_the_same_and_need_no_network(passages_of, encoded):
    fresh = passages_of(text(200), cached=False)
    assert not home().exists()
    assert same(passages_of(text(200)), fresh) and len(entries()) == len(fresh) > 1
    encoded.clear()
    assert same(passages_of(text(200)), fresh) and not encoded


def test_the_cache_tells_texts_layers_and_weights_apart(neural, passages_of, folders, tmp_path):
    passages_of(text(9))
    passages_of(text(9, seed=1))
    passages_of(text(9), neural.pretrained.Pretrained(str(folders["roberta"]), None, 2))
    passages_of(text(9), neural.pretrained.Pretrained(str(save_tiny_encoder(tmp_path, seed=1)), None, 8))
    assert len(entries()) == 4


def test_the_cache_notices_an_edit_to_a_folders_settings(neural, passages_of, tmp_path):
    folder = save_tiny_encoder(tmp_path / "encoder")
    before = passages_of(text(9), neural.pretrained.Pretrained(str(folder), None, 8))
    settings = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(settings | {"layer_norm_eps": 0.5}))
    assert not same(passages_of(text(9), neural.pretrained.Pretrained(str(folder), None, 8)), before)


def test_the_cache_tells_apart_two_ways_to_cut_one_text_into_words(passages_of):
    for words in (("can", "not"), ("cann", "ot"), ("cannot",)):
        passages_of(View(id="d", words=words, space_after=[False] * len(words)))
    assert len(entries()) == 3


def test_a_damaged_entry_is_made_again(passages_of):
    fresh = passages_of(text(60))
    [entry] = entries()
    whole = entry.read_bytes()
    shape = whole.index(b"'shape': (") + len("'shape': (")
    places = [shape, shape - 1, len(whole) // 2, *range(whole.rindex(b"PK\x01\x02"), len(whole), 2)]
    flipped = [whole[:at] + bytes([whole[at] ^ 2]) + whole[at + 1 :] for at in places]
    for damaged in [b"", b"not an archive", whole[:-30], *flipped]:
        entry.write_bytes(damaged)
        assert same(passages_of(text(60)), fresh)


def test_a_cache_that_cannot_be_written_only_costs_time(passages_of):
    home().write_text("a file, where the folder would be")
    assert same(passages_of(text(9)), passages_of(text(9), cached=False))


def test_the_cache_stays_within_its_bound_and_keeps_what_was_used_last(
    neural, pretrained, encoded, monkeypatch
):
    encoder = neural.passages.PassageEncoder(pretrained["roberta"], cached=True)
    monkeypatch.setattr(neural.passages, "CACHE_SIZE", bound := 75_000)
    for seed in range(1, 90):
        list(encoder.passages(text(2, seed=0)))
        list(encoder.passages(View(id="d", words=(str(seed), "days"))))
        assert sum(entry.stat().st_size for entry in entries()) <= bound
        for entry in entries():  # a file system's clock may be too coarse to put them in order
            os.utime(entry, (entry.stat().st_mtime - 1,) * 2)
    assert 10 < len(entries()) < len(encoded) == 90
