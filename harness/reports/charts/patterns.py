"""Charts for the pronoun resolver CANDEL: the patterns that it learned, and a path on a parse tree.

A pattern describes paths through the tree from a pronoun to a candidate antecedent. Its positives and
negatives are the training pairs that it matches which do and do not corefer.
"""

from collections.abc import Iterable
from typing import Any

import altair as alt
from pandas import DataFrame

from harness.reports.charts.colours import BLUE, GREY, INK, ORANGE, VERMILION
from harness.reports.charts.scores import ROW_HEIGHT, Chart, tooltips

LEVEL_HEIGHT = 42
LETTER_WIDTH = 7
"""A label takes about this many pixels for each letter."""
BAR_ROOM = 260


def pattern_chart(frame: DataFrame) -> Chart:
    """Draw a stacked bar for each row of the columns Pattern, Positives and Negatives."""
    scale = alt.Scale(domain=["Positives", "Negatives"], range=[BLUE, ORANGE])
    chart: Chart = (
        alt.Chart(frame, height=alt.Step(ROW_HEIGHT))
        .transform_fold(["Positives", "Negatives"], as_=["Pairs", "Count"])
        .mark_bar()
        .encode(
            y=alt.Y("Pattern:N", sort=None, title=None, axis=alt.Axis(labelLimit=0, labelOverlap=False)),
            x=alt.X("Count:Q", title="Training pairs covered", axis=alt.Axis(tickMinStep=1)),
            color=alt.Color("Pairs:N", scale=scale),
            order=alt.Order("Pairs:N", sort="descending"),
            tooltip=tooltips(frame),
        )
    )
    return chart


def pattern_chart_width(patterns: Iterable[str]) -> int:
    """Return the pixels that `pattern_chart` needs to show these patterns whole."""
    return LETTER_WIDTH * max(map(len, patterns), default=0) + BAR_ROOM


def tree_chart_width(frame: DataFrame) -> int:
    """Return the pixels that `tree_chart` needs to keep its labels apart."""
    return int(LETTER_WIDTH * frame["right"].max())


def tree_chart(frame: DataFrame) -> Chart:
    """Draw a parse tree from a frame with a row for each node.

    A node's Label stands at x, in letters, and y, in levels, and is joined to parent_x one level up. The
    column `word` tells words from constituents, `marked` is true of the path's nodes, and `walked` is true
    where the edge to the parent is on the path. A node's words end at `right`.
    """
    across = alt.X("x:Q", axis=None, scale=alt.Scale(domain=[0, frame["right"].max()], nice=False))
    levels = frame["y"].max() + 0.5
    down: dict[str, Any] = {"axis": None, "scale": alt.Scale(domain=[levels, -0.5], nice=False)}

    def by(field: str, yes: Any, no: Any) -> Any:
        return alt.when(alt.datum[field]).then(alt.value(yes)).otherwise(alt.value(no))

    edges = (
        alt.Chart()
        .transform_filter("datum.y > 0")
        .transform_calculate(top="datum.y - 0.78", bottom="datum.y - 0.22")
        .mark_rule()
        .encode(across, alt.Y("bottom:Q", **down), x2="parent_x:Q", y2="top:Q")
        .encode(color=by("walked", VERMILION, GREY), strokeWidth=by("walked", 3.5, 1))
    )
    labels = alt.Chart().encode(
        across, alt.Y("y:Q", **down), text="Label:N", color=by("marked", VERMILION, INK)
    )
    constituents = labels.transform_filter("!datum.word").mark_text(fontSize=13, fontWeight="bold")
    words = labels.transform_filter("datum.word").mark_text(fontSize=13, fontStyle="italic")
    return alt.layer(edges, constituents, words, data=frame, height=int(LEVEL_HEIGHT * (levels + 0.5)))
