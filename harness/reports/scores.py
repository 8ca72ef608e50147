"""What `harness score` prints: one response's scores as tables.

A metric gives several figures, each under a field such as "recall". Its headline is the one figure that
stands for it. A breakdown cuts the scores into slices, such as one for each genre.
"""

from collections.abc import Mapping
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


def for_tables(scores: Scores) -> Scores:
    """Return the same scores, with each figure that has nothing to divide by marked as `Undefined`."""
    return replace(scores, undefined_as=Undefined())


def score_tables(scores: Scores, by: Breakdown | None = None) -> list[Table]:
    """Return tables for reading, of the metrics, the ACE value, the pronouns and the breakdown."""
    scores = for_tables(scores)
    tables = []
    # A metric that has parts, as the ACE value has entity types, gets a table of its own.
    plain = {
        METRICS[name].title: figures for name, figures in scores.metrics.items() if not METRICS[name].parts
    }
    if plain:
        tables.append(figures_table("Metric", plain))
    if "ace" in scores.counts:
        tables.append(_ace_table(scores, by_type=by == "entity-type" or scores.protocol.reports_entity_types))
    if scores.pronouns:
        groups = {group: metrics["pronouns"] for group, metrics in scores.by("pronoun-type").items()}
        tables.append(figures_table("Pronouns, same sentence", groups))
    if by and by != "pronoun-type":
        tables.append(headline_table(by.replace("-", " ").capitalize(), scores.by(by)))
    return captioned(tables, scores.describe(), scores.signature)


def _ace_table(scores: Scores, *, by_type: bool) -> Table:
    rows = dict(sorted(scores.parts("ace").items())) if by_type else {}
    rows["all entities"] = scores["ace"]
    return figures_table("ACE-style" if scores.scoring.ace_style else "ACE", rows)


def figures_table(title: str, rows: Mapping[str, Figures]) -> Table:
    """Return a table with a row for each name, and a column for each field that any row has."""
    fields = list(dict.fromkeys(field for figures in rows.values() for field in figures))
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


def long_table(scores: Scores, by: Breakdown | None = None) -> Table:
    """Return one table for programs to read, with every figure and a row for each slice and metric."""
    figures_by_labels: dict[tuple[str, ...], Figures] = {}
    if by:
        label_columns = [by, "metric"]
        for part, metrics in scores.by(by).items():
            for name, figures in metrics.items():
                figures_by_labels[part, name] = figures
    else:
        label_columns = ["metric"]
        for name in scores.metric_names:
            figures_by_labels[(name,)] = scores[name]
    fields = list(dict.fromkeys(field for figures in figures_by_labels.values() for field in figures))
    signature = scores.signature
    rows = [
        [*labels, *(_cell(figures, field) for field in fields), signature]
        for labels, figures in figures_by_labels.items()
    ]
    return Table([*label_columns, *fields, "signature"], rows)


def _cell(figures: Figures, field: str) -> Cell:
    if field not in figures:
        return ""
    value = figures[field]
    if value is not None and field in ("instances", "anaphoric_instances"):
        return int(value)
    return value
