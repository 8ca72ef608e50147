"""The ranker's linear model over conjunctions of words, which are too many for trees.

A template names some labels of the anaphor and some of the antecedent, such as the lemma of each. Their
values in a pair are hashed into a key, and each key has a weight. The weights are trained as corrections to
the margins (raw scores) that the trees gave the pairs.
"""

from collections.abc import Sequence
from zlib import crc32

import numpy as np

from harness.scorers.arrays import Floats, Ints
from harness.systems.learning.boosting import FeatureColumns
from harness.systems.learning.keys import KeyIndex
from harness.systems.learning.pairs import Pairs
from harness.systems.ranker.mentions import RankerMentions
from harness.systems.ranker.softmax import RankingExamples, derivatives, joined

_GROUPS = {
    "anaphoricity": """lemma match:, ending match:, first match: first, kind previous:, kind next:,
        kind governor relation:, kind adjective:, kind case:""",
    "antecedent": """match: lemma, kind: lemma, kind: given, kind: given_ending, kind: ending, kind: previous,
        kind: next, kind: adjective, kind: governor relation""",
    "sense": "lemma: kind, given: kind, lemma: lemma, lemma: type level, lemma: name",
    "role": """level governor relation: type, level governor relation: kind, level governor relation: lemma,
        level governor relation: relation, level governor relation: governor relation,
        level relation: governor relation, level next: type, kind relation previous: relation""",
}
TEMPLATES = {name.strip(): group for group, names in _GROUPS.items() for name in names.split(",")}
"""This maps each template to its group. A colon parts the anaphor's labels from the antecedent's.

The label "match" says whether the two have the same text, only the same lemma, or neither.
"""

_PRIME = 2_147_483_647
_MIXER = 1_000_003
"""A key is a polynomial hash of its labels, with this base and modulo the prime."""
_PENALTY = 12
"""This is the strength of the L2 penalty on the weights."""
_SWEEPS = 2
"""Training passes over all the templates this many times."""
_STEP = 0.6
"""Only this part of each Newton step is taken."""
_UNIT = 0.01
"""Weights are whole multiples of this, so that they save compactly."""
_LEAST_UNITS = 3
"""A weight of fewer units than this is dropped."""


def lexical_keys(mentions: RankerMentions, pairs: Pairs) -> FeatureColumns:
    """Return, for each template, a hash of each pair's labels that is the same in every document."""
    labels = _hashed_labels(mentions)
    match = np.select([pairs.agree(mentions.strings), pairs.agree(labels["lemma"])], [1, 2], 0)
    columns = {}
    for template in TEMPLATES:
        keys = np.full(len(pairs), crc32(template.encode()))
        for names, rows in zip(template.split(":"), (pairs.anaphors, pairs.antecedents), strict=True):
            for name in names.split():
                keys = (keys * _MIXER + (match if name == "match" else labels[name][rows])) % _PRIME
        columns[template] = keys
    return columns


def _hashed_labels(mentions: RankerMentions) -> dict[str, Ints]:
    rows = mentions.attributes
    labels: dict[str, Sequence[str]] = {
        **mentions.labels,
        "level": [row.level for row in rows],
        "kind": [
            f"{row.person} {row.number} {row.gender} {row.pronoun_type == 'demonstrative'}"
            if row.level == "PRO"
            else row.level
            for row in rows
        ],
        "ending": [row.word[-3:] for row in rows],
        "given": [row.first_name or "" for row in rows],
        "given_ending": [(row.first_name or "")[-2:] for row in rows],
    }
    used = {name for template in TEMPLATES for name in template.replace(":", "").split()}
    return {
        name: np.array([crc32(value.encode(errors="replace")) for value in column], np.int64)
        for name, column in labels.items()
        if name in used
    }


class LexicalModel:
    """Keys in ascending order, each with a weight. A key that is not among them weighs 0."""

    def __init__(self, keys: Sequence[int], weights: Sequence[int]) -> None:
        if len(keys) != len(weights):
            raise ValueError("the lexical keys and weights differ in number")
        self._keys, self._index = list(keys), KeyIndex(np.array(keys, np.int64))
        self._weights = np.array([*weights, 0])  # the last is the one that MISSING picks

    @classmethod
    def fit(cls, documents: Sequence[tuple[RankingExamples, Floats]]) -> "LexicalModel":
        """Train on each document's rows of keys and the margins to correct.

        It takes damped Newton steps, one template at a time, and then drops the weights that are near 0.
        """
        if not documents:
            return cls([], [])
        rows, anaphors, coreferent = joined([examples for examples, _ in documents])
        margins = np.concatenate([margins for _, margins in documents])
        tables = [np.unique(column, return_inverse=True) for column in rows.T]
        weights = [np.zeros(len(keys)) for keys, _ in tables]
        for _ in range(_SWEEPS):
            for template_weights, (_, places) in zip(weights, tables, strict=True):
                slope, curvature = (
                    np.bincount(places, each) for each in derivatives(margins, anaphors, coreferent)
                )
                step = _STEP * (slope + _PENALTY * template_weights) / (curvature + _PENALTY)
                template_weights -= step
                margins -= step[places]
        keys, firsts = np.unique(np.concatenate([keys for keys, _ in tables]), return_index=True)
        units = (np.concatenate(weights)[firsts] / _UNIT).round().astype(np.int64)
        kept = abs(units) >= _LEAST_UNITS
        return cls(keys[kept].tolist(), units[kept].tolist())

    def columns(self, keys: FeatureColumns) -> FeatureColumns:
        """Return the correction that each group of templates makes, and under "lexical" their sum."""
        columns: FeatureColumns = {}
        for template, column in keys.items():
            weights = _UNIT * self._weights[self._index.find(np.asarray(column, np.int64))]
            for name in ("lexical", f"lexical {TEMPLATES[template]}"):
                columns[name] = columns.get(name, 0) + weights
        return columns

    def state(self) -> dict[str, list[int]]:
        """Return the constructor's arguments, as JSON-like data."""
        return {"keys": self._keys, "weights": self._weights[:-1].tolist()}
