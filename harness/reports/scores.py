"""One response's scores as tables."""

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
    """For reading: the metrics, the ACE value's costs, the pronouns and the breakdown, where they apply."""
    scores = for_tables(scores)
    plain = {METRICS[name].title: figures for name, figures in scores.metrics.items() if name != "ace"}
    tables = [figures_table("Metric", plain)] if plain else []
    if "ace" in scores.counts:
        typed = by == "entity-type" or scores.protocol.name == "ace"
        parts = scores.by("entity-type") if typed else {}
        rows = {part: metrics["ace"] for part, metrics in parts.items() if "ace" in metrics}
        name = "ACE-style" if scores.scoring.ace_style else "ACE"
        tables.append(figures_table(name, rows | {"all entities": scores["ace"]}))
    if "pronouns" in scores.counts:
        groups = {group: metrics["pronouns"] for group, metrics in scores.by("pronoun-type").items()}
        tables.append(figures_table("Pronouns, same sentence", groups))
    if by and by != "pronoun-type":
        tables.append(headline_table(by.replace("-", " ").capitalize(), scores.by(by)))
    return captioned(tables, scores.describe(), scores.signature)


def figures_table(title: str, rows: Mapping[str, Figures]) -> Table:
    """A row for each name, and a column for each field that any has."""
    fields = list(dict.fromkeys(field for figures in rows.values() for field in figures))
    return Table(
        [title, *(FIELD_TITLES.get(field, field) for field in fields)],
        [[name, *(_cell(figures, field) for field in fields)] for name, figures in rows.items()],
    )


def headline_table(title: str, rows: Mapping[str, Mapping[str, Figures]]) -> Table:
    """A row for each name, and a column for each metric's F1 or value."""
    names = list(dict.fromkeys(name for metrics in rows.values() for name in metrics))
    return Table(
        [title, *(METRICS[name].title for name in names)],
        [
            [row, *(_cell(metrics.get(name, {}), METRICS[name].headline) for name in names)]
            for row, metrics in rows.items()
        ],
    )


def long_table(scores: Scores, by: Breakdown | None = None) -> Table:
    """For programs: every figure, with a row for each slice and metric."""
    slices = scores.by(by) if by else {"": {name: scores[name] for name in scores.counts if name in METRICS}}
    rows = [(part, name, figures) for part, metrics in slices.items() for name, figures in metrics.items()]
    fields = list(dict.fromkeys(field for _, _, figures in rows for field in figures))
    return Table(
        [*([by] if by else []), "metric", *fields, "signature"],
        [
            [*([part] if by else []), name, *(_cell(figures, field) for field in fields), scores.signature]
            for part, name, figures in rows
        ],
    )


def _cell(figures: Figures, field: str) -> Cell:
    value = figures.get(field, "")
    return int(value) if value != "" and value is not None and field.endswith("instances") else value
