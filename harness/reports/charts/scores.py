"""Charts of systems' scores: with their intervals, as the cost ratio moves, and from run to run.

The cost ratio is what a missed link costs a pairwise learner, relative to a wrong one. A higher ratio gives
more recall and less precision.
"""

import json
from collections.abc import Iterable
from typing import Any

import altair as alt
from pandas import DataFrame

from harness.reports.charts.colours import INK, Colours
from harness.reports.names import short_names

Chart = alt.Chart | alt.LayerChart | alt.FacetChart
ROW_HEIGHT = 26
_SHAPES = ("circle", "square", "diamond", "triangle-up", "triangle-down", "cross", "triangle-right")


def interval_chart(frame: DataFrame, colours: Colours, measure: str, title: str = "") -> Chart:
    """Draw a bar with its interval and its figure for each row of the columns System, Score, Low and High."""
    base = alt.Chart().encode(
        y=alt.Y("System:N", sort=None, axis=alt.Axis(labelOverlap=False, **short_labels(frame["System"]))),
        tooltip=tooltips(frame),
    )
    # The ACE value can be negative. The room at the right is for the figures.
    scale = alt.Scale(domain=[min(0, frame["Low"].min(), frame["Score"].min()), 118], nice=False)
    axis = alt.Axis(title=f"{measure} (%)", labelExpr="datum.value > 100 ? '' : datum.label", tickCount=5)
    bars = base.mark_bar(height=15, cornerRadiusEnd=3).encode(
        x=alt.X("Score:Q", scale=scale, axis=axis), color=_colour(frame, colours, legend=None)
    )
    whiskers = base.mark_rule(color=INK, strokeWidth=1.5).encode(x="Low:Q", x2="High:Q")
    figures = (
        base.transform_calculate(End="max(datum.High, datum.Score, 0)")
        .mark_text(align="left", dx=5, color=INK)
        .encode(x="End:Q", text=alt.Text("Score:Q", format=".1f"))
    )
    return alt.layer(bars, whiskers, figures, data=frame, title=title, height=alt.Step(ROW_HEIGHT))


def ratio_chart(frame: DataFrame, colours: Colours, x: str, y: str) -> Chart:
    """Draw the column `y` against the column `x`, with a line for each System in the order of Cost ratio.

    The point is large where the column Chosen is "yes".
    """
    across = (
        alt.X("Cost ratio:Q", scale=alt.Scale(type="log", base=2, nice=False, padding=12))
        if x == "Cost ratio"
        else alt.X(f"{x}:Q", **_close_up(x))
    )
    up = alt.Y(f"{y}:Q", **_close_up(y))
    size = alt.when(alt.datum["Chosen"] == "yes").then(alt.value(260)).otherwise(alt.value(40))
    return _lines(frame, colours, size, legend_columns=4, x=across, y=up, order="Cost ratio:Q").properties(
        height=430
    )


def history_chart(frame: DataFrame, colours: Colours, measure: str) -> Chart:
    """Draw a line for each System through its Score in each Run, in the order of the frame's rows."""
    axis = alt.Axis(labelAngle=-35, labelOverlap="greedy", labelSeparation=4, labelLimit=140, ticks=False)
    across = alt.X("Run:O", sort=None, title="Run, oldest first", axis=axis)
    up = alt.Y("Score:Q", **_close_up(measure))
    size = alt.value(60 if frame["Run"].nunique() < 50 else 16)
    return _lines(frame, colours, size, legend_columns=7, x=across, y=up).properties(height=460)


def _close_up(measure: str) -> dict[str, Any]:
    """Return the options of an axis of percentages that spans only the values drawn."""
    scale = alt.Scale(zero=False, padding=10)
    return {"title": f"{measure} (%)", "scale": scale, "axis": alt.Axis(format=".2~f")}


def _lines(frame: DataFrame, colours: Colours, size: Any, legend_columns: int, **channels: Any) -> Chart:
    """Draw a line of points for each system, in a colour and a shape of its own."""
    legend = alt.Legend(
        orient="bottom", symbolSize=90, columns=legend_columns, title=None, **short_labels(frame["System"])
    )
    base = alt.Chart().encode(color=_colour(frame, colours, legend), **channels)
    systems = list(frame["System"].unique())
    points = base.mark_point(filled=True, opacity=1).encode(
        shape=alt.Shape("System:N", scale=alt.Scale(domain=systems, range=_SHAPES), legend=legend),
        size=size,
        tooltip=tooltips(frame),
    )
    return alt.layer(base.mark_line(strokeWidth=1.5), points, data=frame)


def _colour(frame: DataFrame, colours: Colours, legend: alt.Legend | None) -> alt.Color:
    systems = list(frame["System"].unique())
    scale = alt.Scale(domain=systems, range=[colours[name] for name in systems])
    return alt.Color("System:N", scale=scale, legend=legend)


def short_labels(names: Iterable[str]) -> dict[str, Any]:
    """Return the options with which an axis or a legend shortens long names, and keeps them apart."""
    cases = [
        f"datum.value === {json.dumps(name)} ? {json.dumps(label)} : "
        for name, label in short_names(names).items()
        if label != name
    ]
    return {"labelExpr": "".join(cases) + "datum.label", "labelLimit": 240}


def tooltips(frame: DataFrame) -> list[alt.Tooltip]:
    """Return a tooltip line for each column of the frame, with two decimals for floats."""
    return [
        alt.Tooltip(field=name, type="quantitative", format=".2f")
        if kind.kind == "f"
        else alt.Tooltip(field=name, type="nominal")
        for name, kind in frame.dtypes.items()
    ]
