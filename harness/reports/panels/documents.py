"""What happened in this document?"""

from collections import defaultdict
from collections.abc import Sequence
from math import inf

from corefio import Entity
from corefio.document import Span
from corefio.links import close_links
from harness.reports.excerpts import quote
from harness.reports.html.chains import Column, numbered
from harness.reports.panels.selection import OpenRun, Selection
from harness.reports.table import Cell, Table, is_defined
from harness.scorers.analysis import CLASSES, find_examples, find_links
from harness.scorers.measures import title_of
from harness.scorers.metrics import METRICS

Marks = defaultdict[Span, list[str]]
_OF_THE_KEY = ("missing_mention", "missing_entity")
_OF_THE_RESPONSE = ("span_error", "extra_mention", "extra_entity")
"""Conflated and divided entities show as wrong and missed links."""


def ranking(selection: Selection, system: str, against: str | None = None) -> Table:
    """The documents, worst first: by the system's score or, against another, by how far it falls behind."""
    opened = selection.opened
    systems = [system] if against is None else [system, against]
    shared = (name for name in (*opened.metrics, "pronouns") if set(systems) <= set(opened.having(name)))
    metric = next(shared)
    by_system = [selection.scores(name, metric).by("document") for name in systems]
    header = [f"{title_of(metric)}: {name}" for name in systems]
    if against is not None:
        header.append("Difference")
    rows: list[list[Cell]] = []
    for row in selection.rows:
        document = selection.run.documents[row]
        figures = [slices[document][metric][METRICS[metric].headline] for slices in by_system]
        if against is not None:
            own, other = figures
            figures.append(own - other if is_defined(own) and is_defined(other) else None)
        rows.append([document, selection.run.genres[row], *figures])
    rows.sort(key=lambda row: row[-1] if is_defined(row[-1]) else inf)
    return selection.captioned(Table(["Document", "Genre", *header], rows))


def columns(opened: OpenRun, document: str, system: str, against: str | None = None) -> list[Column]:
    """The key, or the system `against`, and then the system. Chains that correspond share a number."""
    key = numbered(opened.key[document].entities)

    def column(name: str, missed: Marks, wrong: Marks) -> Column:
        _mark(opened, document, name, missed, wrong)
        return Column(name, numbered(_chains(opened, document, name), like=key), wrong)

    if against is None:
        missed: Marks = defaultdict(list)
        return [Column("Key", key, missed), column(system, missed, defaultdict(list))]
    marks: dict[str, Marks] = {name: defaultdict(list) for name in (against, system)}
    return [column(name, own, own) for name, own in marks.items()]


def _chains(opened: OpenRun, document: str, system: str) -> Sequence[Entity]:
    entities = opened.predictions(system).get(document, ())
    if not opened.pronouns_only(system):
        return entities
    mentions = {mention.span: mention for entity in entities for mention in entity}
    return close_links(mentions, ((entity[0].span, other.span) for entity in entities for other in entity))


def _mark(opened: OpenRun, document: str, system: str, missed: Marks, wrong: Marks) -> None:
    """Note what the response lacks in `missed`, and what it should not have in `wrong`."""
    if not opened.has_chains:
        return
    text, protocol = opened.key[document], opened.run.settings.protocol
    predictions, pronouns_only = opened.predictions(system), opened.pronouns_only(system)
    for link in find_links([text], predictions, protocol, pronouns_only):
        said = f"{link.error.capitalize()} link to “{quote(text, link.antecedent)}”"
        (missed if link.error == "missed" else wrong)[link.anaphor.span].append(said)
    examples = {} if pronouns_only else find_examples([text], predictions, protocol)
    for marks, names in ((missed, _OF_THE_KEY), (wrong, _OF_THE_RESPONSE)):
        for name in names:
            for mention in (mention for example in examples.get(name, ()) for mention in example.mentions):
                marks[mention.span].append(CLASSES[name])
