"""The candidate antecedents of a document's mentions, and what the head is told of each pair.

A pair has the ranker's cheap features, the encoder's attention between its two mentions, and the cosines of
their vectors. The candidates are the ranker's, and those that the encoder attends to or finds alike.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import csr_array, tril
from torch import Tensor
from torch.nn.functional import normalize

from harness.scorers.arrays import Bools, Ints
from harness.systems.encoder.passages import Attention
from harness.systems.encoder.reading import Reading
from harness.systems.learning.boosting import FeatureColumns, Vocabulary, matrix
from harness.systems.learning.pairs import Pairs
from harness.systems.ranker.candidates import candidate_pairs
from harness.systems.ranker.features import RankerFeatures
from harness.systems.ranker.mentions import RankerMentions

ANAPHORS_AT_ONCE = 100
ALIKE = 6
"""A noun's candidates include this many of the earlier nouns whose vectors are most like its own."""
ALIKE_WITHIN = 1000
"""They are sought among about this many mentions before it, so that the work is linear in a book's length."""


class Batch(NamedTuple):
    """The pairs of some neighbouring anaphors. The arrays have a row for each pair."""

    evidence: "Evidence"
    pairs: Pairs
    features: NDArray[np.float16]
    attention: Attention

    def only(self, kept: Bools) -> "Batch":
        """Return the batch with only some of its pairs."""
        return Batch(self.evidence, self.pairs[kept], self.features[kept], self.attention[kept])


class Evidence:
    """All that is known of one document's mentions, which are numbered in the ranker's order."""

    def __init__(
        self, mentions: RankerMentions, reading: Reading, vocabularies: Mapping[str, Vocabulary]
    ) -> None:
        self.mentions, self.features = mentions, RankerFeatures(mentions, vocabularies)
        spans = [row.mention.span for row in mentions.attributes]
        self._vectors = [reading.vectors[span] for span in spans]
        chances = {mention.span: chance for mention, chance in reading.found.items()}
        self.doubt = np.array([1 - chances[span] for span in spans])
        """This is the probability that each is no mention at all."""

        columns = dict(self.features.of_mentions)
        offsets = np.cumsum([0, *(len(vocabulary.values) + 1 for vocabulary in vocabularies.values())])
        self.labels = np.stack([columns.pop(f"{name}=") for name in vocabularies], axis=1) + offsets[:-1]
        """Each mention's labels, such as its entity type, are numbered in one series below `label_count`."""
        self.label_count = int(offsets[-1])
        self.numbers = _compressed(columns | {"doubt": 4 * self.doubt})

        later, earlier, levels = reading.attention()
        # Row 0 is for a pair whose attention was not kept, because it was too faint or too far.
        self._levels = np.pad(levels, [(1, 0), (0, 0)])
        words = len(mentions.view.words)
        self._rows = csr_array((np.arange(1, len(self._levels)), (later, earlier)), shape=(words, words))

    def batches(self) -> Iterator[Batch]:
        """Yield the candidates of all the mentions in turn. The first mention has none."""
        known = self._known_candidates()
        for start in range(1, len(self.mentions), ANAPHORS_AT_ONCE):
            stop = min(start + ANAPHORS_AT_ONCE, len(self.mentions))
            rows, antecedents = (known[start:stop] + self._alike(start, stop)).sorted_indices().nonzero()
            pairs = Pairs(start + rows.astype(np.int64), antecedents.astype(np.int64))
            features = _compressed(self.features.comparisons(pairs) | self.cosines(pairs))
            yield Batch(self, pairs, features, self._attention(pairs))

    def vectors_of(self, mentions: Ints) -> Tensor:
        """Return the vectors of some mentions."""
        return torch.from_numpy(np.stack([self._vectors[mention] for mention in mentions])).float()

    def cosines(self, pairs: Pairs) -> FeatureColumns:
        """Return how alike each pair's mentions are, from -8 to 8, by each of their four vectors."""
        anaphors, rows = np.unique(pairs.anaphors, return_inverse=True)
        antecedents, columns = np.unique(pairs.antecedents, return_inverse=True)
        one, other = (normalize(self.vectors_of(side), dim=2) for side in (anaphors, antecedents))
        cosines = torch.einsum("avd,bvd->vab", one, other).numpy()[:, rows, columns]
        return {f"cosine {number}": 8 * column for number, column in enumerate(cosines)}

    def _attention(self, pairs: Pairs) -> Attention:
        """Return each pair's attention. The later word's comes first, whichever is the anaphor."""
        one, other = self.mentions.heads[pairs.anaphors], self.mentions.heads[pairs.antecedents]
        attention: Attention = self._levels[self._rows[np.maximum(one, other), np.minimum(one, other)]]
        return attention

    def _known_candidates(self) -> csr_array:
        """Return the ranker's candidates and those with attention, with a row for each anaphor."""
        size, words, pairs = len(self.mentions), self._rows.shape[0], candidate_pairs(self.mentions)
        usual = _marking(pairs.anaphors, pairs.antecedents, (size, size))
        heads = _marking(np.arange(size), self.mentions.heads, (size, words))
        attended = heads @ (self._rows + self._rows.T) @ heads.T
        return csr_array(usual + tril(attended, -1))

    def _alike(self, start: int, stop: int) -> csr_array:
        """Return, for some mentions, the earlier nouns that are most like them, as rows of such a matrix."""
        first, shape = max(start - ALIKE_WITHIN, 0), (stop - start, len(self.mentions))
        nouns = first + np.flatnonzero(~self.mentions.is_pronoun[first:stop])
        anaphors = nouns[nouns >= start]
        if not len(anaphors):
            return csr_array(shape)
        # The low layer's vector is left out, since it says little more than that two words are the same.
        vectors = normalize(self.vectors_of(nouns)[:, 1:].flatten(1), dim=1)
        cosines = (vectors[-len(anaphors) :] @ vectors.T).numpy()
        cosines[anaphors[:, None] <= nouns] = -np.inf
        rows, antecedents = np.broadcast_arrays(anaphors[:, None], nouns[np.argsort(-cosines)[:, :ALIKE]])
        earlier = antecedents < rows
        return _marking(rows[earlier] - start, antecedents[earlier], shape)


def _marking(rows: Ints, columns: Ints, shape: tuple[int, int]) -> csr_array:
    """Return a sparse matrix with a 1 at each of these places."""
    return csr_array((np.ones(len(rows)), (rows, columns)), shape=shape)


def _compressed(columns: FeatureColumns) -> NDArray[np.float16]:
    """Return features on a logarithmic scale, on which counts, distances and flags are all of one size."""
    values = matrix(columns)
    compressed: NDArray[np.float16] = (np.sign(values) * np.log1p(np.abs(values))).astype(np.float16)
    return compressed
