"""How well a response mention stands for a key mention that it does not equal.

Each official scorer has its own rule. A `Weigher` is given both sides (columns with a row for each mention)
and the rows that are still unmatched. It returns the pairs that may match and a weight above 0 for each, from
which the alignment chooses the heaviest one-to-one pairing.
"""

from collections.abc import Callable

import numpy as np

from corefio import Mention
from corefio.document import EmptyNode
from harness.scorers.arrays import Bools, Floats, Ints, join
from harness.scorers.matching.sides import Side
from harness.scorers.matching.spans import MatchedRows, overlapping, sharing
from harness.scorers.protocol import ScoringProtocol

LEAST_HEAD_OVERLAP = 0.3
_DOCUMENT_STEP = 2.0**32
"""A step that keeps the numbers of one document clear of the next one's."""


def span_weights(
    key: Side, response: Side, key_rows: Ints, response_rows: Ints, protocol: ScoringProtocol
) -> tuple[MatchedRows, Floats]:
    """Weigh the pairs that the protocol allows by the share of the key mention that they cover."""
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
    """Return whether each of these mentions covers the position that is given for it."""
    between = (side.first[rows] <= positions) & (positions <= side.last[rows])
    covers: Bools = between & (positions % 1 == 0)
    for place in np.flatnonzero(between & side.irregular[rows]).tolist():
        row = rows[place]
        covers[place] = positions[place] in np.add(side.mentions[row].nodes, side.offset[row])
    return covers


def holds_minimal(key: Side, response: Side, pairs: MatchedRows) -> Bools:
    """Return which pairs meet MUC's rule: the response covers a MIN string and stays inside the key's."""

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
    """Weigh pairs by ACE's rule: the characters that two heads share, as a part of the longer head."""

    def head_range(side: Side, rows: Ints) -> tuple[Floats, Floats]:
        ranges = np.array([(m.ace.head_start, m.ace.head_end) for m in side.mentions[rows]]).reshape(-1, 2)
        offset = side.document[rows] * _DOCUMENT_STEP  # a head need not lie inside its extent
        starts, ends = ranges.T
        return starts + offset, ends + offset

    key_start, key_end = head_range(key, key_rows)
    start, end = head_range(response, response_rows)
    pairs = overlapping((key_start, key_end), (start, end))
    k, r = pairs
    shared = np.minimum(key_end[k], end[r]) - np.maximum(key_start[k], start[r]) + 1
    overlap = shared / (np.maximum(key_end[k] - key_start[k], end[r] - start[r]) + 1)
    enough = overlap >= LEAST_HEAD_OVERLAP
    return pairs.select(enough).within(key_rows, response_rows), overlap[enough]


def zero_weights(
    key: Side, response: Side, key_rows: Ints, response_rows: Ints
) -> tuple[MatchedRows, Floats]:
    """Weigh pairs of zeros in one sentence by CorefUD's rule.

    The weight is 10 times the F1 of their sets of (parent, relation), plus the F1 of their sets of parents.
    """

    def sentences(side: Side, rows: Ints) -> Floats:
        numbers = [mention.zero.sentence for mention in side.mentions[rows]]
        return np.asarray(side.document[rows] * _DOCUMENT_STEP + numbers)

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
