"""The answer and the panels, which pages and reports are made of."""

from collections.abc import Sequence
from typing import NamedTuple

from pandas import DataFrame

from harness.findings.comparison import Ranking
from harness.reports.charts.scores import Chart
from harness.reports.table import Cell, Table

INTERVALS = "Lines show 95% bootstrap intervals over documents."


class Answer(NamedTuple):
    """The answer to a page's question."""

    sentence: str
    details: Sequence[str] = ()
    warnings: Sequence[str] = ()
    """These undermine the answer, and so stand above it."""


class Panel(NamedTuple):
    """A titled table with a note that explains it, and the charts that are drawn from it."""

    title: str
    note: str
    table: Table
    charts: Sequence[Chart] = ()
    """The charts stand side by side, above the table."""
    folded: bool = False
    """Whether the charts say enough for the table to open only on a click."""
    terms: Sequence[str] = ()
    """The glossary's terms that the note and the charts use. Those of the table are found without it."""


def frame_of(table: Table) -> DataFrame:
    """Return the table as a DataFrame, which is what charts are drawn from."""
    return DataFrame(table.rows, columns=table.header)


def interval_frame(ranking: Ranking) -> DataFrame:
    """Return the rows for `interval_chart`, best first. A system whose figure is undefined is left out."""
    rows: list[list[Cell]] = []
    for system in ranking.order:
        if (value := ranking.value(system)) is not None:
            rows.append([system, value, *(ranking.scores[system].interval or (None, None))])
    frame = DataFrame(rows, columns=["System", "Score", "Low", "High"])
    return frame.astype({"Score": float, "Low": float, "High": float})
