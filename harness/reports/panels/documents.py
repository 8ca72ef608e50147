"""What the Documents page shows: the documents from worst to best, and one document's chains side by side."""

from collections import defaultdict
from collections.abc import Sequence
from math import inf

from corefio import Entity
from corefio.links import close_links
from harness.findings.error_cases import ErrorsBySpan, errors_by_mention
from harness.reports.html.chains import Column, numbered
from harness.reports.panels.selection import OpenRun, Selection
from harness.reports.table import Cell, Table, is_defined
from harness.scorers.measures import title_of
from harness.scorers.metrics import METRICS


def ranking(selection: Selection, system: str, against: str | None = None) -> Table:
    """Return the documents, worst first: by the system's score, or by how far it falls behind `against`."""
    systems = [system] if against is None else [system, against]
    metric = _first_shared_metric(selection.opened, systems)
    by_system = [selection.scores(name, metric).by("document") for name in systems]
    header = [f"{title_of(metric)}: {name}" for name in systems]
    if against is not None:
        header.append("Difference")
    rows: list[list[Cell]] = []
    for row in selection.rows:
        document = selection.run.documents[row]
        figures = [by_document[document][metric][METRICS[metric].headline] for by_document in by_system]
        if against is not None:
            score, other_score = figures
            figures.append(score - other_score if is_defined(score) and is_defined(other_score) else None)
        rows.append([document, selection.run.genres[row], *figures])
    rows.sort(key=lambda row: row[-1] if is_defined(row[-1]) else inf)
    return selection.captioned(Table(["Document", "Genre", *header], rows))


def _first_shared_metric(opened: OpenRun, systems: Sequence[str]) -> str:
    for metric in opened.metrics:
        if set(systems) <= set(opened.systems_with(metric)):
            return metric
    return "pronouns"


def columns(opened: OpenRun, document: str, system: str, against: str | None = None) -> list[Column]:
    """Return two columns of chains: those of the key or of the system `against`, and then the system's.

    A system's chain has the number of the key's chain that it is most like.
    """
    key = numbered(opened.key[document].entities)

    def column(name: str, errors: ErrorsBySpan) -> Column:
        return Column(name, numbered(_chains(opened, document, name), like=key), errors)

    if against is None:
        missed, wrong = _errors(opened, document, system)
        return [Column("Key", key, missed), column(system, wrong)]

    both = []
    for name in (against, system):
        # With no column for the key, what a system missed is marked in its own.
        errors: ErrorsBySpan = defaultdict(list)
        for side in _errors(opened, document, name):
            for span, descriptions in side.items():
                errors[span] += descriptions
        both.append(column(name, errors))
    return both


def _errors(opened: OpenRun, document: str, system: str) -> tuple[ErrorsBySpan, ErrorsBySpan]:
    protocol, pronouns_only = opened.run.settings.protocol, opened.scores(system).pronouns_only
    return errors_by_mention(opened.key[document], opened.predictions(system), protocol, pronouns_only)


def _chains(opened: OpenRun, document: str, system: str) -> Sequence[Entity]:
    """Return the system's entities. A pronoun resolver gives pairs, which are joined into chains."""
    entities = opened.predictions(system).get(document, ())
    if not opened.scores(system).pronouns_only:
        return entities
    mentions = {mention.span: mention for entity in entities for mention in entity}
    links = ((entity[0].span, other.span) for entity in entities for other in entity)
    return close_links(mentions, links)
