"""The mention finder's network. It says which slots hold a mention, and points to each one's edges.

It is told the parse and is free to overrule it, so a parser's mistake need not become a wrong span.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from harness.scorers.arrays import Ints
from harness.systems.encoder.networks import Dropout, Scale, tensor, trained
from harness.systems.encoder.slots import PLACES, EdgeClues, Stretch

_WIDTH = 192
_KEY = 64
_FARTHEST = 12
"""Greater distances from the head are not told apart."""
_QUERY = [_KEY, len(PLACES), _FARTHEST + 1]
"""A query for an edge holds what to look for in the word, and a score for each place and each distance."""
_RULED_OUT = -1e4


class PointerSizes(NamedTuple):
    """How many values a word's vectors have, and how many labels and entity types there are."""

    vectors: int
    labels: int
    types: int


class Pointer(nn.Module):
    """Reads a passage in three steps: `states`, then `odds` for all slots, then `details` for some."""

    def __init__(self, sizes: PointerSizes) -> None:
        super().__init__()
        self.vectors = nn.Sequential(Dropout(0.5), nn.Linear(sizes.vectors, _WIDTH))
        self.labels = nn.EmbeddingBag(sizes.labels, _WIDTH, mode="sum")
        nn.init.normal_(self.labels.weight, std=0.3)
        self.layers = nn.ModuleList(
            nn.Sequential(nn.Linear(4 * _WIDTH, _WIDTH), nn.GELU(), Dropout(0.2)) for _ in range(2)
        )
        self.norm = nn.LayerNorm(_WIDTH)
        self.slots = nn.Sequential(nn.Linear(_WIDTH, 2 * _WIDTH), nn.GELU())
        self.keys = nn.Sequential(nn.Linear(_WIDTH, 2 * _KEY), nn.GELU())
        self.queries = nn.Linear(_WIDTH, 2 * sum(_QUERY))
        self.is_mention = nn.Linear(_WIDTH, 1)
        self.types = nn.Linear(_WIDTH, sizes.types)

    def states(self, stretch: Stretch, vectors: Tensor) -> tuple[Tensor, Tensor]:
        """Return a state for each slot, and each word's keys as a first and as a last word."""
        labels, parents = tensor(stretch.parse.labels[stretch.words]), tensor(stretch.parents)
        words = 0.2 * self.vectors(vectors.flatten(1)) + self.labels(labels)
        for layer in self.layers:  # in each, a word hears of its two neighbours and its parent
            own = self.norm(words)
            around = [own.roll(1, 0), own.roll(-1, 0), own.index_select(0, parents)]
            words = words + layer(torch.cat([own, *around], dim=1))
        words = self.norm(words)
        return self.slots(words).view(-1, _WIDTH), self.keys(words).view(-1, 2, _KEY)

    def odds(self, states: tuple[Tensor, Tensor]) -> Tensor:
        """Return the log odds that each slot holds a mention."""
        return self.is_mention(states[0])[:, 0]

    def details(self, states: tuple[Tensor, Tensor], slots: Ints, clues: EdgeClues) -> tuple[Tensor, Tensor]:
        """Return, for some slots, the scores of each word as their first and last, and those of each type."""
        chosen, keys = states[0].index_select(0, tensor(slots)), states[1]
        for_word, for_place, for_distance = self.queries(chosen).unflatten(1, (2, -1)).split(_QUERY, dim=2)
        edges = (
            torch.einsum("msk,wsk->msw", for_word, keys) / 2
            + 3 * for_place.gather(2, tensor(clues.places))
            + 3 * for_distance.gather(2, tensor(clues.distances.clip(0, _FARTHEST)))
        )
        return edges.masked_fill(tensor(~clues.allowed), _RULED_OUT), self.types(chosen)


class Marked(NamedTuple):
    """A passage with its gold mentions: their slots, their first and last words, and their types' numbers."""

    stretch: Stretch
    slots: Ints
    edges: Ints
    types: Ints


def fit_pointer(
    sizes: PointerSizes, scale: Scale, examples: Sequence[Marked], epochs: int, seed: int
) -> Pointer:
    """Train a network on passages."""

    def loss(pointer: Pointer, example: Marked) -> Tensor:
        stretch, slots = example.stretch, example.slots
        states = pointer.states(stretch, scale(stretch.vectors))
        is_mention = np.zeros(2 * len(stretch.words), np.float32)
        is_mention[slots] = 1
        edges, types = pointer.details(states, slots, stretch.edge_clues(slots))
        return (
            binary_cross_entropy_with_logits(pointer.odds(states), tensor(is_mention), reduction="sum")
            + cross_entropy(edges.flatten(0, 1), tensor(example.edges).flatten(), reduction="sum") / 2
            + cross_entropy(types, tensor(example.types), reduction="sum") / 2
        )

    return trained(lambda: Pointer(sizes), examples, loss, epochs=epochs, seed=seed)
