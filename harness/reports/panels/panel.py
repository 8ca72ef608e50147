"""The unit that pages and reports are made of."""

from collections.abc import Sequence
from typing import NamedTuple

from pandas import DataFrame

from harness.reports.charts.scores import Chart
from harness.reports.table import Cell, Table, is_defined
from harness.scorers.stats.significance import Estimate

INTERVALS = "Lines show 95% bootstrap intervals over documents."


class Panel(NamedTuple):
    title: str
    note: str
    table: Table
    charts: Sequence[Chart] = ()
    """They stand side by side."""


def frame_of(table: Table) -> DataFrame:
    return DataFrame(table.rows, columns=table.header)


def estimate_header(title: str) -> list[str]:
    return [title, f"{title} low", f"{title} high"]


def estimate_cells(estimate: Estimate) -> list[Cell]:
    """The value, and the ends of its interval."""
    return [estimate.value, *(estimate.interval or (None, None))]


def interval_frame(estimates: dict[str, Estimate]) -> DataFrame:
    """An undefined figure gets no bar."""
    rows = [
        [system, *(estimate_cells(estimate) if is_defined(estimate.value) else [None] * 3)]
        for system, estimate in estimates.items()
    ]
    frame = DataFrame(rows, columns=["System", "Score", "Low", "High"])
    return frame.astype(dict.fromkeys(["Score", "Low", "High"], float))
