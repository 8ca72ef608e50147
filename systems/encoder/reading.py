"""What is kept of a text's passages: a few vectors for each mention, and the attention between mentions."""

import numpy as np
import torch

from corefio import Mention, Text
from corefio.document import Span
from harness.scorers.arrays import Ints
from harness.systems.encoder.networks import Scale
from harness.systems.encoder.passages import Attention, Passage, Vectors

Found = dict[Mention, float]
"""Mentions, each with the probability that it is one. That of a gold mention is 1."""

_NAME_PARTS = ("flat", "flat:name")


class Reading:
    """Takes a text's passages in turn, and keeps only what bears on their mentions."""

    def __init__(self, text: Text, scale: Scale) -> None:
        self._syntax, self._scale = text.syntax, scale
        self.found: Found = {}
        self.vectors: dict[Span, Vectors] = {}
        """A mention has its head word's three vectors, and the mean of its words' top ones."""
        self._is_head = np.zeros(len(text.words), bool)
        # Attention to "Berg" in "Anna Berg" is attention to the name, whose head is "Anna".
        in_name = np.isin(self._syntax.relations, _NAME_PARTS)
        self._stands_for = np.where(in_name, self._syntax.parents, np.arange(len(text.words)))
        self._links: list[tuple[Ints, Ints, Attention]] = []

    def add(self, words: range, passage: Passage, found: Found) -> None:
        """Take in the next passage, with the mentions whose heads are among its words."""
        self.found |= found
        vectors = self._scale(passage.vectors).cpu()
        for mention in found:
            head = self._syntax.head_of(*mention.span)
            self._is_head[head] = True
            inside = vectors[max(mention.start - words.start, 0) : mention.end + 1 - words.start, -1]
            kept = torch.cat([vectors[head - words.start], inside.mean(dim=0, keepdim=True)])
            self.vectors[mention.span] = kept.numpy().astype(np.float16)

        own = np.array(words)[:, None]
        later, earlier = np.broadcast_arrays(self._stands_for[own], self._stands_for[own - passage.distances])
        between_heads = self._is_head[later] & self._is_head[earlier] & (earlier < later)
        self._links.append((later[between_heads], earlier[between_heads], passage.attention[between_heads]))

    def attention(self) -> tuple[Ints, Ints, Attention]:
        """Return pairs of head words, as the later ones and the earlier ones, and their attention.

        Where a name's words give a pair several values, the largest stands.
        """
        later, earlier, levels = map(np.concatenate, zip(*self._links, strict=True))
        order = np.lexsort((earlier, later))
        _, starts = np.unique((later * len(self._is_head) + earlier)[order], return_index=True)
        return later[order][starts], earlier[order][starts], np.maximum.reduceat(levels[order], starts)
