"""What leads from a drop to its cause: the documents that lost most, and the links newly broken."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from corefio import Document, InputError
from harness.gate.verdict import BrokenLinks, Change, DocumentLoss
from harness.reports.error_tables import link_record
from harness.runs.run import Run
from harness.runs.store import Store
from harness.scorers.analysis import Link, find_links
from harness.scorers.measures import by_document, counts_of, defined, figure
from harness.scorers.stats.significance import ROUNDING

DOCUMENTS_SHOWN = 5
LINKS_SHOWN = 10
_TELLING = ("conll", "muc", "ace")
"""Of the metrics that fell, the first of these leads to the cause."""


class Evidence(NamedTuple):
    documents: list[DocumentLoss]
    links: list[BrokenLinks]
    notes: list[str]
    """What could not be shown, and why."""


def evidence_for(regressions: Sequence[Change], baseline: Run, current: Run, store: Store) -> Evidence:
    """Return the evidence for the most telling drop of each system."""
    drops: dict[str, Change] = {}
    for change in sorted(regressions, key=lambda change: (*_TELLING, change.metric).index(change.metric)):
        if change.status == "fell":
            drops.setdefault(change.system, change)
    if not drops:
        return Evidence([], [], [])
    if baseline.documents != current.documents:
        note = "The documents have other ids than in the baseline, so only totals are compared."
        return Evidence([], [], [note])

    losses = {system: document_losses(drop, baseline, current) for system, drop in drops.items()}
    documents = [loss for of_system in losses.values() for loss in of_system]
    if current.settings.protocol.name == "gap":
        return Evidence(documents, [], [])
    if not (store.holds(baseline.id) and store.holds(current.id)):
        note = "The links that broke are shown only when both runs are in the store."
        return Evidence(documents, [], [note])
    try:
        key = store.key(current)
        links = [
            broken_links(drop, baseline, current, store, key, [loss.document for loss in losses[system]])
            for system, drop in drops.items()
        ]
    except InputError as error:
        return Evidence(documents, [], [f"The links that broke cannot be shown: {error.cause}"])
    return Evidence(documents, [broken for broken in links if broken.count], [])


def document_losses(drop: Change, baseline: Run, current: Run) -> list[DocumentLoss]:
    """Ranked by what they cost the run, so that a tiny document's swing does not lead."""
    before, after = baseline.scores(drop.system), current.scores(drop.system)
    was, now = counts_of(before, drop.metric), counts_of(after, drop.metric)
    if was is None or now is None or was.shape != now.shape or baseline.documents != current.documents:
        return []
    totals = now.sum(axis=0)
    costs = figure(drop.metric, totals - now + was) - figure(drop.metric, totals)
    own_before, own_after = by_document(before, drop.metric), by_document(after, drop.metric)
    return [
        DocumentLoss(
            system=drop.system,
            metric=drop.metric,
            document=current.documents[row],
            baseline=defined(own_before[row]),
            current=defined(own_after[row]),
            cost=float(costs[row]),
        )
        for row in np.argsort(-costs, kind="stable")[:DOCUMENTS_SHOWN]
        if costs[row] > ROUNDING
    ]


def broken_links(
    drop: Change, baseline: Run, current: Run, store: Store, key: Mapping[str, Document], worst: list[str]
) -> BrokenLinks:
    """The missed and wrong links that the baseline did not have, those of the `worst` documents first."""

    def links(run: Run) -> list[Link]:
        pronouns_only = drop.metric.startswith("pronouns")
        return find_links(
            key.values(), store.predictions(run, drop.system), run.settings.protocol, pronouns_only
        )

    def identity(link: Link) -> object:
        return link.document, link.error, link.anaphor.span, link.anaphor.nodes

    known = set(map(identity, links(baseline)))
    broken = [link for link in links(current) if identity(link) not in known]
    broken.sort(key=lambda link: worst.index(link.document) if link.document in worst else len(worst))
    examples = [link_record(link, key) for link in broken[:LINKS_SHOWN]]
    return BrokenLinks(system=drop.system, count=len(broken), examples=examples)
