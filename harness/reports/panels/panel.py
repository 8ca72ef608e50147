"""The panel, which pages and reports are made of, and helpers to fill one with estimates.

An estimate is a score with its bootstrap interval.
"""

from collections.abc import Sequence
from typing import NamedTuple

from pandas import DataFrame

from harness.reports.charts.scores import Chart
from harness.reports.table import Cell, Table, is_defined
from harness.scorers.stats.significance import Estimate

INTERVALS = "Lines show 95% bootstrap intervals over documents."


class Panel(NamedTuple):
    """A titled table with a note that explains it, and the charts that are drawn from it."""

    title: str
    note: str
    table: Table
    charts: Sequence[Chart] = ()
    """The charts stand side by side, above the table."""


def frame_of(table: Table) -> DataFrame:
    """Return the table as a DataFrame, which is what charts are drawn from."""
    return DataFrame(table.rows, columns=table.header)


def estimate_header(title: str) -> list[str]:
    """Return the headings of the three columns that `estimate_cells` fills."""
    return [title, f"{title} low", f"{title} high"]


def estimate_cells(estimate: Estimate) -> list[Cell]:
    """Return the estimate's value and the two ends of its interval."""
    return [estimate.value, *(estimate.interval or (None, None))]


def interval_frame(estimates: dict[str, Estimate]) -> DataFrame:
    """Return each system's estimate as a row for `interval_chart`. An undefined figure gets no bar."""
    rows: list[list[Cell]] = []
    for system, estimate in estimates.items():
        if is_defined(estimate.value):
            rows.append([system, *estimate_cells(estimate)])
        else:
            rows.append([system, None, None, None])
    frame = DataFrame(rows, columns=["System", "Score", "Low", "High"])
    return frame.astype({"Score": float, "Low": float, "High": float})
