"""Finding mentions, judged apart from linking them.

A mention counts as found if the other side has it at all, even as a singleton that the protocol drops. So a
system that was given the key's mentions finds them all, and all that it loses is lost in linking.
"""

from typing import Literal, NamedTuple

import numpy as np

from harness.scorers.analysis import slices
from harness.scorers.analysis.links import mention_forms
from harness.scorers.analysis.partners import left_alone, matches_of, matches_with_singletons
from harness.scorers.analysis.slices import Groups
from harness.scorers.arrays import Bools, Ints
from harness.scorers.matching.batch import Batch
from harness.scorers.matching.sides import Side
from harness.scorers.metrics import conll, muc
from harness.scorers.metrics.ratios import recall_precision_f1

MentionGrouping = Literal["kind", "length"]


class Found(NamedTuple):
    """How many of one side's mentions the other side has."""

    mentions: int
    found: int
    alone: int
    """How many of those found the other side has only as singletons that the protocol drops."""

    @property
    def share(self) -> float | None:
        """The percentage found, which is recall for the key's mentions and precision for the response's."""
        return 100 * self.found / self.mentions if self.mentions else None


class MentionRow(NamedTuple):
    """The key's mentions and the response's, in one group."""

    key: Found
    response: Found


class MentionFigures(NamedTuple):
    """How well a response finds mentions, and how well it links those that both sides have."""

    overall: MentionRow
    by: dict[MentionGrouping, dict[str, MentionRow]]
    shared_conll: float | None
    """CoNLL F1 on the mentions that both sides have, or None if there is nothing to score among them."""
    shared_muc: dict[str, float] | None
    """MUC's recall, precision and F1 on the same mentions."""
    lost_to_mentions: float
    """The points of CoNLL F1 that are regained by leaving out every mention that only one side has."""
    lost_to_links: float
    """The points that are still lost then. The two losses add up to 100 less the response's CoNLL F1."""


def mentions_of(batch: Batch, conll_f1: float) -> MentionFigures:
    """Return mention recall and precision, and divide the loss of a response that has this CoNLL F1."""
    key, response, matches = batch.once(matches_of)
    alone_in_response, alone_in_key = batch.once(left_alone)
    key_forms, response_forms = batch.once(mention_forms)
    key_groups, response_groups = _groups(key, key_forms), _groups(response, response_forms)
    key_found, response_found = alone_in_response.copy(), alone_in_key.copy()
    key_found[matches.key] = response_found[matches.response] = True

    def row(key_rows: Bools, response_rows: Bools) -> MentionRow:
        return MentionRow(
            _found(key_rows, key_found, alone_in_response),
            _found(response_rows, response_found, alone_in_key),
        )

    by = {
        grouping: {
            name: row(groups.having(name), response_groups[grouping].having(name)) for name in groups.names
        }
        for grouping, groups in key_groups.items()
    }
    if batch.is_apf:  # its positions count characters, not words
        del by["length"]
    overall = row(np.ones(len(key), bool), np.ones(len(response), bool))

    shared = _on_shared_mentions(batch)
    totals = conll.count(shared).sum(axis=0)
    if not conll.denominators(totals)["f1"]:
        has_mentions = bool(len(key) or len(response))
        return MentionFigures(overall, by, None, None, 100 - conll_f1 if has_mentions else 0.0, 0.0)
    shared_conll = float(conll.score(totals)["f1"])
    figures = recall_precision_f1(shared.once(muc.count).sum(axis=0))
    shared_muc = {name: float(figure) for name, figure in figures.items()}
    return MentionFigures(overall, by, shared_conll, shared_muc, shared_conll - conll_f1, 100 - shared_conll)


def _groups(side: Side, forms: Ints) -> dict[MentionGrouping, Groups]:
    return {"kind": slices.kinds(forms), "length": slices.banded(side.size, slices.MENTION_LENGTHS)}


def _found(rows: Bools, found: Bools, alone: Bools) -> Found:
    return Found(int(rows.sum()), int(found[rows].sum()), int(alone[rows].sum()))


def _on_shared_mentions(batch: Batch) -> Batch:
    """Return the batch without the mentions that only one side has."""
    key, response, pairs = batch.once(matches_with_singletons)
    sides = (
        key.select(np.isin(key.identity, key.identity[pairs.key])),
        response.select(np.isin(response.identity, response.identity[pairs.response])),
    )
    return Batch(batch.keys, batch.responses, batch.protocol, sides)
