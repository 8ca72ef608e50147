"""The head: a small network that scores each candidate antecedent from the encoder's vectors and attention.

The constants by which its inputs are multiplied were chosen on dev. They keep the thousands of values in a
mention's vectors, which are easily overfitted, from drowning its few labels and features.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from harness.scorers.arrays import Bools
from harness.systems.encoder.evidence import Batch
from harness.systems.encoder.networks import Dropout, tensor, trained

_MENTION = 192
"""A mention is described by this many values."""
_PARTS = [128, 96, 1]
"""A mention gives each of its pairs values to add up, values to multiply, and a part of the margin."""
_FIRST_MARGIN = -4
"""Margins start here, since nearly every pair is wrong."""
_SETTLED = 0.002
_REVISITED = 0.1
"""Once a wrong pair's probability is below `_SETTLED`, an epoch has only this chance of training on it."""


class HeadSizes(NamedTuple):
    """How many inputs of each kind the head has."""

    vectors: int
    labels: int
    numbers: int
    features: int
    attention: int

    @classmethod
    def of(cls, batch: Batch) -> "HeadSizes":
        """Return the sizes that fit a batch."""
        return cls(
            vectors=batch.evidence.vectors_of(batch.pairs.anaphors[:1]).numel(),
            labels=batch.evidence.label_count,
            numbers=batch.evidence.numbers.shape[1],
            features=batch.features.shape[1],
            attention=batch.attention.shape[1],
        )


class Head(nn.Module):
    """Gives each pair a margin. As in the ranker, having no antecedent has the margin 0."""

    def __init__(self, sizes: HeadSizes) -> None:
        super().__init__()
        hidden, products, _ = _PARTS
        self.vectors = nn.Sequential(Dropout(0.7), nn.Linear(sizes.vectors, _MENTION))
        self.labels = nn.EmbeddingBag(sizes.labels, _MENTION, mode="sum")
        nn.init.normal_(self.labels.weight, std=0.1)
        self.numbers = nn.Linear(sizes.numbers, _MENTION)
        self.mention = nn.Sequential(nn.LayerNorm(_MENTION), nn.GELU(), Dropout(0.3))
        self.anaphor = nn.Linear(_MENTION, sum(_PARTS))
        self.antecedent = nn.Linear(_MENTION, sum(_PARTS))
        self.pair = nn.Linear(products + 3 * sizes.features + sizes.attention, hidden)
        self.margin = nn.Sequential(nn.ReLU(), nn.Linear(hidden, 64), nn.ReLU(), nn.Linear(64, 1))

    def forward(self, batch: Batch) -> Tensor:
        """Return the margin of each pair."""
        evidence, pairs = batch.evidence, batch.pairs
        mentions, places = np.unique([pairs.anaphors, pairs.antecedents], return_inverse=True)
        described = self.mention(
            0.1 * self.vectors(tensor(evidence.vectors_of(mentions)).flatten(1))
            + 2 * self.labels(tensor(evidence.labels[mentions]))
            + self.numbers(tensor(evidence.numbers[mentions]).float())
        )
        anaphors, antecedents = tensor(places)
        addend, factor, margin = self.anaphor(described).index_select(0, anaphors).split(_PARTS, dim=1)
        other_addend, other_factor, other_margin = (
            self.antecedent(described).index_select(0, antecedents).split(_PARTS, dim=1)
        )
        features = tensor(batch.features).float()
        # Many features are 1 for "same", 0 for "different" and -1 for "unknown", which is no order.
        signs = 1.5 * torch.cat([features > 0, features == 0], dim=1)
        inputs = torch.cat([factor * other_factor, features, signs, tensor(batch.attention) / 80], dim=1)
        hidden = addend + other_addend + self.pair(inputs)
        return (self.margin(hidden) + margin + other_margin + _FIRST_MARGIN)[:, 0]


def fit_head(examples: Sequence[tuple[Batch, Bools]], epochs: int, seed: int) -> Head:
    """Train a head on batches, each with a flag for each pair that corefers.

    The loss is the ranker's: minus the log probability of an anaphor's coreferent candidates together, or of
    no antecedent if it has none.
    """
    random = np.random.default_rng(seed)
    last_shares = [np.ones(len(coreferent), np.float32) for _, coreferent in examples]

    def loss(head: Head, index: int) -> Tensor:
        (batch, coreferent), shares = examples[index], last_shares[index]
        kept = coreferent | (shares > _SETTLED) | (random.random(len(shares)) < _REVISITED)
        kept[0] = True  # so that the batch is never empty
        odds = head(batch.only(kept)).clamp(-30, 30).exp()
        anaphors = tensor(batch.pairs.anaphors[kept] - batch.pairs.anaphors[0])
        zeros = odds.new_zeros(int(anaphors[-1]) + 1)
        total = 1 + zeros.index_add(0, anaphors, odds)
        right = zeros.index_add(0, anaphors, odds * tensor(coreferent[kept]))
        shares[kept] = (odds / total[anaphors]).numpy(force=True)
        return (total / torch.where(right > 0, right, 1)).log().sum()

    sizes = HeadSizes.of(examples[0][0])
    return trained(lambda: Head(sizes), range(len(examples)), loss, epochs=epochs, seed=seed)
