"""What `harness score` prints: one response's scores as tables.

A metric gives several figures, each under a field such as "recall". Its headline is the one figure that
stands for it. A breakdown cuts the scores into slices, such as one for each genre.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from harness.reports.table import Cell, Table, Undefined, captioned
from harness.scorers.metrics import METRICS
from harness.scorers.scores import Breakdown, Figures, Scores

FIELD_TITLES = {
    "recall": "Recall",
    "precision": "Precision",
    "f1": "F1",
    "value": "Value",
    "miss": "Miss",
    "error": "Error",
    "false_alarm": "False alarm",
    "ratio": "Ratio",
    "strict_precision": "Strict P",
    "strict_f1": "Strict F1",
    "instances": "Instances",
    "accuracy": "Anaphoric accuracy",
    "anaphoric_instances": "Anaphoric instances",
}
POOLED, MACRO = "pooled", "macro-average"


def for_tables(scores: Scores) -> Scores:
    """Return the same scores, with each figure that has nothing to divide by marked as `Undefined`."""
    return replace(scores, undefined_as=Undefined())


def score_tables(scores: Scores, *by: Breakdown) -> list[Table]:
    """Return tables for reading, of the metrics, the ACE value, the pronouns and the breakdowns."""
    scores = for_tables(scores)
    tables = []
    # A metric that has parts, as the ACE value has entity types, gets a table of its own.
    plain = {
        METRICS[name].title: figures for name, figures in scores.metrics.items() if not METRICS[name].parts
    }
    if plain:
        tables.append(figures_table("Metric, pooled" if scores.has_datasets else "Metric", plain))
    if "ace" in scores.counts:
        tables.append(_ace_table(scores, by_type="entity-type" in by or scores.protocol.reports_entity_types))
    if scores.pronouns:
        groups = {group: metrics["pronouns"] for group, metrics in scores.by("pronoun-type").items()}
        tables.append(figures_table("Pronouns, same sentence", groups))
    for breakdown in by:
        if breakdown not in ("pronoun-type", "dataset"):
            tables.append(headline_table(breakdown.replace("-", " ").capitalize(), scores.by(breakdown)))
    if "dataset" in by or scores.has_datasets:
        tables.append(_dataset_table(scores, each="dataset" in by))
    return captioned(tables, scores.describe(), scores.signature)


def _dataset_table(scores: Scores, *, each: bool) -> Table:
    """Return the two ways to sum up several datasets, after a row for each dataset if that is wanted."""
    rows = {}
    if each:
        unanswered = scores.unanswered_datasets
        for dataset, metrics in scores.by("dataset").items():
            rows[f"{dataset} (no response)" if dataset in unanswered else dataset] = metrics
    title = "Dataset" if each else f"{len(scores.dataset_rows)} datasets"
    averages = {POOLED: {name: scores[name] for name in scores.metric_names}, MACRO: scores.macro}
    return headline_table(title, rows | averages)


def _ace_table(scores: Scores, *, by_type: bool) -> Table:
    rows = dict(sorted(scores.parts("ace").items())) if by_type else {}
    rows["all entities"] = scores["ace"]
    return figures_table("ACE-style" if scores.scoring.ace_style else "ACE", rows)


def figures_table(title: str, rows: Mapping[str, Figures]) -> Table:
    """Return a table with a row for each name, and a column for each field that any row has."""
    fields = _fields(rows.values())
    return Table(
        [title, *(FIELD_TITLES.get(field, field) for field in fields)],
        [[name, *(_cell(figures, field) for field in fields)] for name, figures in rows.items()],
    )


def headline_table(title: str, rows: Mapping[str, Mapping[str, Figures]]) -> Table:
    """Return a table with a row for each name, and a column for each metric's headline figure."""
    names = list(dict.fromkeys(name for metrics in rows.values() for name in metrics))
    body: list[list[Cell]] = []
    for label, metrics in rows.items():
        headlines = [_cell(metrics.get(name, {}), METRICS[name].headline) for name in names]
        body.append([label, *headlines])
    return Table([title, *(METRICS[name].title for name in names)], body)


def long_table(scores: Scores, *by: Breakdown) -> Table:
    """Return one table for programs to read, with every figure and a row for each slice and metric.

    Each breakdown has a column, which names the slice in its own rows and is empty in the others.
    """
    labelled: list[tuple[list[str], Figures]] = []
    for breakdown in by:
        slices = list(scores.by(breakdown).items())
        if breakdown == "dataset":
            slices.append((MACRO, scores.macro))
        for part, metrics in slices:
            labels = [part if column == breakdown else "" for column in by]
            labelled += [([*labels, name], figures) for name, figures in metrics.items()]
    if not by:
        labelled = [([name], scores[name]) for name in scores.metric_names]
    fields, signature = _fields(figures for _, figures in labelled), scores.signature
    rows = [
        [*labels, *(_cell(figures, field) for field in fields), signature] for labels, figures in labelled
    ]
    return Table([*by, "metric", *fields, "signature"], rows)


def _fields(rows: Iterable[Figures]) -> list[str]:
    """Return the fields that any row has, in an order that does not depend on the order of the rows."""
    found = dict.fromkeys(field for figures in rows for field in figures)
    return [field for field in dict.fromkeys([*FIELD_TITLES, *found]) if field in found]


def _cell(figures: Figures, field: str) -> Cell:
    if field not in figures:
        return ""
    value = figures[field]
    if value is not None and field in ("instances", "anaphoric_instances"):
        return int(value)
    return value
