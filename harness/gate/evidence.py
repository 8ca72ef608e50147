"""The evidence that leads from a fallen figure to its cause.

It names the documents that lost most, and the links, each from a mention to its antecedent, that the run
misses or gets wrong although the baseline did not.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from corefio import Document, InputError
from corefio.problems import option
from harness.findings.error_analysis import answers_in_run
from harness.findings.error_records import change_record, sample
from harness.findings.error_summaries import diff_summary
from harness.gate.verdict import BrokenLinks, Change, DocumentLoss
from harness.runs.run import Run
from harness.runs.store import Store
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


def evidence_for(
    regressions: Sequence[Change], baseline: Run, current: Run, store: Store, quote: bool
) -> Evidence:
    """Return the evidence for the most telling drop of each system. `quote` lets it hold corpus text."""
    drops: dict[str, Change] = {}
    for change in sorted(regressions, key=_preference):
        if change.status == "fell":
            drops.setdefault(change.system, change)
    if not drops:
        return Evidence([], [], [])
    if baseline.documents != current.documents:
        note = "The documents have other ids than in the baseline, so only totals are compared."
        return Evidence([], [], [note])

    documents = [loss for drop in drops.values() for loss in _document_losses(drop, baseline, current)]
    if not current.settings.protocol.has_chains:
        return Evidence(documents, [], [])
    if not (store.holds(baseline.id) and store.holds(current.id)):
        note = "The links that broke are shown only when both runs are in the store."
        return Evidence(documents, [], [note])
    try:
        key = store.key(current)
        links = [_broken_links(drop, baseline, current, store, key, quote) for drop in drops.values()]
    except InputError as error:
        return Evidence(documents, [], [f"The links that broke cannot be shown: {error.cause}"])
    links = [broken for broken in links if broken.count]
    flag = option("quote", True)
    note = f"Links are given by their places. {flag} adds their words, and `harness diff` lists them all."
    return Evidence(documents, links, [note] if links and not quote else [])


def _preference(change: Change) -> tuple[bool, int]:
    """Put a figure of all the documents before one of a dataset, and then go by the metric."""
    rank = _TELLING.index(change.metric) if change.metric in _TELLING else len(_TELLING)
    return change.dataset is not None, rank


def _document_losses(drop: Change, baseline: Run, current: Run) -> list[DocumentLoss]:
    """Return the documents that cost the run most. By their own figures, tiny documents would lead."""
    before, after = baseline.scores(drop.system), current.scores(drop.system)
    if drop.dataset is not None:
        rows = after.dataset_rows[drop.dataset].tolist()
        before, after = before.select(rows), after.select(rows)
    measure = Measure.parse(drop.metric)
    was, now = measure.counts(before), measure.counts(after)
    if was is None or now is None or was.shape != now.shape:
        return []
    totals = now.sum(axis=0)
    totals_with_each_restored = totals - now + was
    costs = measure.figure(totals_with_each_restored) - measure.figure(totals)
    figures_before, figures_after = measure.by_document(before), measure.by_document(after)
    return [
        DocumentLoss(
            system=drop.system,
            metric=drop.metric,
            document=after.documents[row],
            baseline=defined(figures_before[row]),
            current=defined(figures_after[row]),
            cost=float(costs[row]),
        )
        for row in np.argsort(-costs, kind="stable")[:DOCUMENTS_SHOWN]
        if costs[row] > ROUNDING
    ]


def _broken_links(
    drop: Change, baseline: Run, current: Run, store: Store, key: Mapping[str, Document], quote: bool
) -> BrokenLinks:
    """Return what `harness diff` finds of the system whose figure fell, with a sample of the broken links."""
    pronouns_only = not Measure.parse(drop.metric).definition.needs_entities
    old, new = (answers_in_run(store, run, drop.system, key) for run in (baseline, current))
    judged = new if drop.dataset is None else new.datasets()[drop.dataset]
    diff = replace(judged, pronouns_only=pronouns_only).changes_since(old)
    shown = sample(diff.broken, LINKS_SHOWN, lambda change: change.link.document)
    summary = diff_summary(diff)
    if drop.dataset is not None:
        summary.append(f"Only the links of the dataset {drop.dataset} are counted.")
    if pronouns_only and not new.pronouns_only:
        summary.append("Only pronouns are counted, each by the antecedent that it was given.")
    return BrokenLinks(
        system=drop.system,
        count=len(diff.broken),
        examples=[change_record(change, key, quote) for change in shown],
        fixed=len(diff.fixed),
        summary=summary,
    )
