"""The panels that say which system is best, and whether its lead could be chance."""

from collections.abc import Sequence

from pandas import DataFrame

from harness.findings.comparison import ByDataset
from harness.findings.comparison_verdict import verdict_on
from harness.reports.charts.scores import heat_map, interval_chart
from harness.reports.panels.panel import INTERVALS, Answer, Panel, interval_frame
from harness.reports.panels.selection import Selection
from harness.reports.results import PARTS_OF_CONLL, dataset_table
from harness.reports.runs import stereotype_table
from harness.reports.scores import headline_table
from harness.reports.significance import leaderboard_table
from harness.reports.table import Cell, Table
from harness.scorers.metrics import METRICS
from harness.scorers.scores import Figures


def ranking_metrics(selection: Selection) -> list[str]:
    """Return the metrics on which more is better, unlike a bias ratio. If there are none, return them all."""
    counted = _counted(selection)
    return [name for name in counted if METRICS[name].higher_is_better] or counted


def _counted(selection: Selection) -> list[str]:
    metrics = list(selection.opened.metrics)
    # Pronouns are not counted by entity type.
    if selection.opened.systems_with("pronouns") and not selection.entity_type:
        metrics.append("pronouns")
    return metrics


def answer(selection: Selection, metric: str) -> Answer:
    """Return the verdict on this metric and, for a key of several datasets, that on their macro-average."""
    ranking = selection.ranking(metric)
    details = []
    if by_dataset := selection.ranking_by_dataset(metric):
        macro = verdict_on(by_dataset.macro).sentence
        details.append(f"That pools the documents. With equal weight for each dataset, {macro}")
    if unranked := [system for system in selection.run.systems if system not in ranking.scores]:
        details.append(f"Not scored on {ranking.measure.title}, and so not ranked: {', '.join(unranked)}.")
    return Answer(verdict_on(ranking).sentence, details)


def panels(selection: Selection, metric: str) -> list[Panel]:
    """Return the panels that the run has figures for, with the systems ranked by this metric."""
    found = [
        leaderboard_panel(selection, metric),
        dataset_panel(selection, metric),
        stereotype_panel(selection),
        recall_panel(selection, metric),
        metrics_panel(selection, metric),
    ]
    return [panel for panel in found if panel]


def leaderboard_panel(selection: Selection, metric: str) -> Panel:
    """Return the systems from best to worst on this metric, with intervals and tests against the leader."""
    ranking = selection.ranking(metric)
    chart = interval_chart(interval_frame(ranking), selection.opened.colours, ranking.measure.title)
    note = f"{INTERVALS} Two of them may overlap although the difference is real, since the test is paired."
    return Panel("Leaderboard", note, selection.captioned(leaderboard_table(ranking)), [chart])


def dataset_panel(selection: Selection, metric: str) -> Panel | None:
    """Return the systems against the datasets, or None unless several datasets are selected."""
    found = selection.ranking_by_dataset(metric)
    if found is None:
        return None
    table = dataset_table(found)
    chart = heat_map(_dataset_frame(found, table.header[1:]), found.macro.measure.title)
    note = "Each cell gives a score. The deeper its colour, the further that is behind the dataset's best."
    return Panel(
        "Systems against datasets",
        note,
        selection.captioned(table),
        [chart],
        folded=True,
        terms=["macro-average"],
    )


def _dataset_frame(found: ByDataset, titles: Sequence[str]) -> DataFrame:
    """Return a row for each system in each dataset, and in the macro-average, unless it has no figure."""
    rows = []
    for title, ranking in zip(titles, [*found.datasets.values(), found.macro], strict=True):
        best = ranking.value(ranking.order[0])
        for system in found.macro.order:
            score = ranking.value(system)
            if score is not None and best is not None:
                rows.append([system, title, score, abs(best - score)])
    return DataFrame(rows, columns=["System", "Dataset", "Score", "Behind"])


def stereotype_panel(selection: Selection) -> Panel | None:
    """Return WinoBias's gap between sentences with and against a gender stereotype, or else None."""
    table = stereotype_table({system: selection.opened.scores(system) for system in selection.run.systems})
    if not table.rows:
        return None
    header = ["System", "Type", "With the stereotype", "Against it", "Stereotype gap"]
    note = (
        "CoNLL F1, or accuracy for a system that resolves only pronouns. A gap of 0 shows no bias. Sentences"
        " of type 1 take knowledge of the world, while syntax settles type 2. The filters do not apply."
    )
    return Panel("Gender stereotypes", note, Table(header, table.rows))


def recall_panel(selection: Selection, metric: str) -> Panel | None:
    """Return the metric's recall and precision or, if it has none, those of the three that CoNLL averages."""
    ranking = selection.ranking(metric)
    has_its_own = "recall" in selection.scores(ranking.order[0], metric)[metric]
    counted = [name for name in PARTS_OF_CONLL if name in selection.opened.metrics]
    # Under a filter by entity type, each further metric would have to be counted afresh.
    metrics = [metric] if has_its_own else [] if selection.entity_type else counted
    if not metrics:
        return None
    columns = [(name, field) for name in metrics for field in ("recall", "precision")]
    rows: list[list[Cell]] = [
        [system, *(selection.scores(system, name)[name][field] for name, field in columns)]
        for system in ranking.order
    ]
    header = ["System", *(f"{METRICS[name].title} {field}" for name, field in columns)]
    note = "Low recall means that much is missed, and low precision that much of the answer is wrong."
    table = selection.captioned(Table(header, rows))
    return Panel("Recall and precision", note, table, terms=["recall", "precision", "F1"])


def metrics_panel(selection: Selection, ranked_by: str) -> Panel:
    """Return a table with each system's headline figure on every metric."""
    metrics = _counted(selection)
    note = "F1, unless the metric says otherwise. Pronouns are those with an antecedent in their sentence."
    if selection.entity_type:
        metrics = list(dict.fromkeys([ranked_by, "ace"]))
        note = "Entities of this type alone. Rank by another metric to have it counted by type."
    rows: dict[str, dict[str, Figures]] = {system: {} for system in selection.opened.ranked}
    for metric in metrics:
        for system, scores in selection.all_scores(metric).items():
            rows[system][metric] = scores[metric]
    table = headline_table("System", {name: row for name, row in rows.items() if row})
    return Panel("Metrics side by side", note, selection.captioned(table))
