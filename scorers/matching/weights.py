"""How well a response mention stands for a key mention that it does not equal. Weights are above 0."""

from collections.abc import Callable

import numpy as np

from corefio import Mention
from corefio.document import EmptyNode
from harness.scorers.arrays import Bools, Floats, Ints, join
from harness.scorers.matching.sides import Side
from harness.scorers.matching.spans import MatchedRows, overlapping, sharing
from harness.scorers.protocol import ScoringProtocol

LEAST_HEAD_OVERLAP = 0.3
_APART = 2.0**32
"""A step that keeps the numbers of one document clear of the next one's."""


def span_weights(
    key: Side, response: Side, key_rows: Ints, response_rows: Ints, protocol: ScoringProtocol
) -> tuple[MatchedRows, Floats]:
    """The share of the key mention that the response covers, for the pairs that the protocol allows."""
    pairs, shared = sharing(key, response, key_rows, response_rows)
    k, r = pairs
    allowed = np.zeros(len(k), bool)
    if protocol.match == "head":
        allowed = key.head[k] == response.head[r]
    elif protocol.match == "partial":
        allowed = (shared == response.size[r]) & _covers(response, r, key.head[k])
    if protocol.minimal_spans:
        allowed |= holds_minimal(key, response, pairs)
    return pairs.select(allowed), (shared / key.size[k])[allowed]


def _covers(side: Side, rows: Ints, positions: Floats) -> Bools:
    between = (side.first[rows] <= positions) & (positions <= side.last[rows])
    covers: Bools = between & (positions % 1 == 0)
    for place in np.flatnonzero(between & side.irregular[rows]).tolist():
        row = rows[place]
        covers[place] = positions[place] in np.add(side.mentions[row].nodes, side.offset[row])
    return covers


def holds_minimal(key: Side, response: Side, pairs: MatchedRows) -> Bools:
    """MUC's rule: the response mention covers a MIN string, and stays inside the key's."""

    def holds(wanted: Mention, given: Mention) -> bool:
        inside = wanted.start <= given.start and given.end <= wanted.end
        return inside and any(
            start in given.positions and end in given.positions for start, end in wanted.minimal
        )

    return np.array(
        [
            bool(k.minimal) and holds(k, r)
            for k, r in zip(key.mentions[pairs.key], response.mentions[pairs.response], strict=True)
        ],
        bool,
    )


def head_overlaps(
    key: Side, response: Side, key_rows: Ints, response_rows: Ints
) -> tuple[MatchedRows, Floats]:
    """ACE's rule: the characters that two heads share, as a part of the longer."""

    def head_range(side: Side, rows: Ints) -> tuple[Floats, Floats]:
        ranges = np.array([(m.ace.head_start, m.ace.head_end) for m in side.mentions[rows]]).reshape(-1, 2)
        apart = side.document[rows] * _APART  # a head need not lie inside its extent
        return ranges[:, 0] + apart, ranges[:, 1] + apart

    (key_start, key_end), (start, end) = ranges = (
        head_range(key, key_rows),
        head_range(response, response_rows),
    )
    k, r = pairs = overlapping(*ranges)
    shared = np.minimum(key_end[k], end[r]) - np.maximum(key_start[k], start[r]) + 1
    overlap = shared / (np.maximum(key_end[k] - key_start[k], end[r] - start[r]) + 1)
    enough = overlap >= LEAST_HEAD_OVERLAP
    return pairs.select(enough).within(key_rows, response_rows), overlap[enough]


def zero_weights(
    key: Side, response: Side, key_rows: Ints, response_rows: Ints
) -> tuple[MatchedRows, Floats]:
    """For zeros of one sentence: 10 times the F1 of their (parent, relation) sets, plus their parents'."""

    def sentences(side: Side, rows: Ints) -> Floats:
        numbers = [mention.zero.sentence for mention in side.mentions[rows]]
        return np.asarray(side.document[rows] * _APART + numbers)

    pairs = MatchedRows(*join(sentences(key, key_rows), sentences(response, response_rows))).within(
        key_rows, response_rows
    )
    zeros = zip(key.mentions[pairs.key], response.mentions[pairs.response], strict=True)
    weights = np.array([_dependency_agreement(k.zero, r.zero) for k, r in zeros], np.float64)
    return pairs.select(weights > 0), weights[weights > 0]


def _dependency_agreement(key: EmptyNode, response: EmptyNode) -> float:
    wanted, given = (
        {tuple(arc.split(":", 1)) for arc in zero.dependencies.split("|") if ":" in arc}
        for zero in (key, response)
    )
    return 10 * _f1(wanted, given) + _f1({arc[:1] for arc in wanted}, {arc[:1] for arc in given})


def _f1(key: set[tuple[str, ...]], response: set[tuple[str, ...]]) -> float:
    if not (shared := len(key & response)):
        return 0.0
    p, r = shared / len(key), shared / len(response)
    return 2 * p * r / (p + r)


Weigher = Callable[[Side, Side, Ints, Ints], tuple[MatchedRows, Floats]]
