"""The evidence that leads from a fallen figure to its cause.

It names the documents that lost most, and the links, each from a mention to its antecedent, that the run
misses or gets wrong although the baseline did not.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from corefio import Document, InputError
from harness.gate.verdict import BrokenLinks, Change, DocumentLoss
from harness.reports.error_tables import link_record
from harness.runs.run import Run
from harness.runs.store import Store
from harness.scorers.analysis import Link, find_links
from harness.scorers.measures import Measure, defined
from harness.scorers.stats.significance import ROUNDING

DOCUMENTS_SHOWN = 5
LINKS_SHOWN = 10
_TELLING = ("conll", "muc", "ace")
"""When several metrics fell, the evidence is for the first of these, or else for the first that fell."""


class Evidence(NamedTuple):
    """The documents and links behind the drops of all the systems."""

    documents: list[DocumentLoss]
    links: list[BrokenLinks]
    notes: list[str]
    """What could not be shown, and why."""


def evidence_for(regressions: Sequence[Change], baseline: Run, current: Run, store: Store) -> Evidence:
    """Return the evidence for the most telling drop of each system."""
    drops: dict[str, Change] = {}
    for change in sorted(regressions, key=_preference):
        if change.status == "fell":
            drops.setdefault(change.system, change)
    if not drops:
        return Evidence([], [], [])
    if baseline.documents != current.documents:
        note = "The documents have other ids than in the baseline, so only totals are compared."
        return Evidence([], [], [note])

    losses = {system: document_losses(drop, baseline, current) for system, drop in drops.items()}
    documents = [loss for of_system in losses.values() for loss in of_system]
    if not current.settings.protocol.has_chains:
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


def _preference(change: Change) -> int:
    return _TELLING.index(change.metric) if change.metric in _TELLING else len(_TELLING)


def document_losses(drop: Change, baseline: Run, current: Run) -> list[DocumentLoss]:
    """Return the documents that cost the run most. By their own figures, tiny documents would lead."""
    before, after = baseline.scores(drop.system), current.scores(drop.system)
    measure = Measure.parse(drop.metric)
    was, now = measure.counts(before), measure.counts(after)
    if was is None or now is None or was.shape != now.shape or baseline.documents != current.documents:
        return []
    totals = now.sum(axis=0)
    totals_with_each_restored = totals - now + was
    costs = measure.figure(totals_with_each_restored) - measure.figure(totals)
    figures_before, figures_after = measure.by_document(before), measure.by_document(after)
    return [
        DocumentLoss(
            system=drop.system,
            metric=drop.metric,
            document=current.documents[row],
            baseline=defined(figures_before[row]),
            current=defined(figures_after[row]),
            cost=float(costs[row]),
        )
        for row in np.argsort(-costs, kind="stable")[:DOCUMENTS_SHOWN]
        if costs[row] > ROUNDING
    ]


def broken_links(
    drop: Change, baseline: Run, current: Run, store: Store, key: Mapping[str, Document], worst: list[str]
) -> BrokenLinks:
    """Return the missed and wrong links that the baseline lacked, those of the `worst` documents first."""
    pronouns_only = not Measure.parse(drop.metric).definition.needs_entities

    def links(run: Run) -> list[Link]:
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
