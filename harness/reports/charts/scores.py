"""Charts of systems' scores: their intervals and differences, by dataset, by cost ratio and by run.

The cost ratio is what a missed link costs a pairwise learner, relative to a wrong one. A higher ratio gives
more recall and less precision.
"""

import json
from collections.abc import Iterable, Mapping
from math import ceil
from typing import Any

import altair as alt
from pandas import DataFrame

from harness.reports.charts.colours import BLUE, GREEN, INK, ORANGE, VERMILION, Colours
from harness.reports.names import WIDTH, short_names

Chart = alt.Chart | alt.LayerChart | alt.FacetChart
ROW_HEIGHT = 26
LEGEND_COLUMNS = 2
_SHAPES = ("circle", "square", "diamond", "triangle-up", "triangle-down", "cross", "triangle-right")


def interval_chart(frame: DataFrame, colours: Colours, measure: str, title: str = "") -> Chart:
    """Draw a bar with its interval and its figure for each row of the columns System, Score, Low and High."""
    base = alt.Chart().encode(y=_names("System", frame), tooltip=tooltips(frame.dropna(axis="columns")))
    # The ACE value can be negative. The room at the right is for the figures.
    scale = alt.Scale(domain=[min(0, frame["Low"].min(), frame["Score"].min()), 119], nice=False)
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


def difference_charts(frame: DataFrame) -> list[Chart]:
    """Draw a chart for each Group, with a point for each Pair's Difference on each Metric, on one scale.

    The pair's systems are First and Second. A line runs from Low to High, and the point is filled where the
    Verdict is "real".
    """
    low, high = min(frame["Low"].min(), -1), max(frame["High"].max(), 1)
    scale = alt.Scale(domain=[low - 0.03 * (high - low), high + 0.25 * (high - low)], nice=False)
    metrics = list(frame["Metric"].unique())
    colours = alt.Scale(domain=metrics, range=[BLUE, VERMILION, GREEN])
    legend = alt.Legend(orient="bottom", title=None, symbolType="stroke", symbolStrokeWidth=3)
    across = alt.X("Difference:Q", title="Difference (points)", scale=scale, axis=alt.Axis(tickCount=6))
    zero = alt.Chart().mark_rule(color=INK, strokeDash=[3, 3]).encode(x=alt.datum(0))
    short = short_names([*frame["First"], *frame["Second"]], 20)
    charts: list[Chart] = []
    for group, rows in frame.groupby("Group", sort=False):
        # A pair's label takes two lines, so that long names leave room for the plot.
        pairs = zip(rows["Pair"], rows["First"], rows["Second"], strict=True)
        labels = {pair: [short[first], f"− {short[second]}"] for pair, first, second in pairs}
        axis = alt.Axis(labelExpr=_lookup(labels), labelLimit=240, labelOverlap=False, labelOffset=-6)
        base = alt.Chart().encode(
            y=alt.Y("Pair:N", sort=None, title=None, axis=axis, scale=alt.Scale(paddingInner=0.3)),
            yOffset=alt.YOffset("Metric:N", sort=metrics),
            color=alt.Color("Metric:N", scale=colours, legend=legend),
        )
        lines = base.mark_rule(strokeWidth=2).encode(x="Low:Q", x2="High:Q")
        points = base.encode(x=across, tooltip=tooltips(rows.drop(columns=["Group", "First", "Second"])))
        hollow = points.mark_point(size=70, strokeWidth=2, opacity=1)
        filled = points.transform_filter(alt.datum["Verdict"] == "real").mark_circle(size=90, opacity=1)
        figures = (
            base.transform_calculate(End="max(datum.High, 0)")
            .mark_text(align="left", dx=8)
            .encode(x="End:Q", text=alt.Text("Difference:Q", format="+.2f"), color=alt.value(INK))
        )
        height = alt.Step(ROW_HEIGHT * len(metrics) * 0.85, **{"for": "position"})
        layers = (hollow, filled, lines, figures, zero)
        charts.append(alt.layer(*layers, data=rows, title=str(group), height=height))
    return charts


def heat_map(frame: DataFrame, measure: str) -> Chart:
    """Draw each System's Score in each Dataset, coloured by how far it is Behind the best."""
    # The longer list runs down the page, where there is room for it.
    down, across = sorted(("Dataset", "System"), key=lambda column: -frame[column].nunique())
    axis = alt.Axis(orient="top", labelAngle=-30, labelOverlap=False, **short_labels(frame[across]))
    base = alt.Chart().encode(
        x=alt.X(f"{across}:N", sort=None, title=None, axis=axis),
        y=_names(down, frame),
        tooltip=tooltips(frame),
    )
    scale = alt.Scale(domain=[0, max([1, *frame["Behind"]])], range=["#FFF8EA", ORANGE], interpolate="rgb")
    legend = alt.Legend(orient="bottom", title=f"Points of {measure} behind the best", titleLimit=320)
    cells = base.mark_rect(stroke="white").encode(color=alt.Color("Behind:Q", scale=scale, legend=legend))
    figures = base.mark_text(color="black").encode(text=alt.Text("Score:Q", format=".1f"))
    return alt.layer(cells, figures, data=frame, height=alt.Step(ROW_HEIGHT + 4))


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
    return _lines(frame, colours, size, 350, x=across, y=up, order="Cost ratio:Q")


def history_chart(frame: DataFrame, colours: Colours, measure: str) -> Chart:
    """Draw a line for each System through its Score in each Run, in the order of the frame's rows."""
    axis = alt.Axis(
        labelAngle=-35,
        labelOverlap="greedy",
        labelSeparation=4,
        ticks=False,
        **short_labels(frame["Run"], 44),
    )
    across = alt.X("Run:O", sort=None, title="Run, oldest first", axis=axis)
    up = alt.Y("Score:Q", **_close_up(measure))
    size = alt.value(60 if frame["Run"].nunique() < 50 else 16)
    return _lines(frame, colours, size, 480, x=across, y=up)


def _close_up(measure: str) -> dict[str, Any]:
    """Return the options of an axis of percentages that spans only the values drawn."""
    scale = alt.Scale(zero=False, padding=10, nice=False)
    return {"title": f"{measure} (%)", "scale": scale, "axis": alt.Axis(format=".2~f")}


def _lines(frame: DataFrame, colours: Colours, size: Any, height: int, **channels: Any) -> Chart:
    """Draw a line of points for each system, in a colour and a shape of its own.

    The points are hollow, so that systems with equal scores all show.
    """
    legend = alt.Legend(
        orient="bottom", symbolSize=90, columns=LEGEND_COLUMNS, title=None, **short_labels(frame["System"])
    )
    base = alt.Chart().encode(color=_colour(frame, colours, legend), **channels)
    systems = list(frame["System"].unique())
    points = base.mark_point(strokeWidth=2, opacity=1).encode(
        shape=alt.Shape("System:N", scale=alt.Scale(domain=systems, range=_SHAPES), legend=legend),
        size=size,
        tooltip=tooltips(frame),
    )
    lines = base.mark_line(size=1.5)
    # A page fits the legend into the chart's height.
    return alt.layer(
        lines, points, data=frame, height=height + ROW_HEIGHT * ceil(len(systems) / LEGEND_COLUMNS)
    )


def _colour(frame: DataFrame, colours: Colours, legend: alt.Legend | None) -> alt.Color:
    systems = list(frame["System"].unique())
    scale = alt.Scale(domain=systems, range=[colours[name] for name in systems])
    return alt.Color("System:N", scale=scale, legend=legend)


def _names(column: str, frame: DataFrame) -> alt.Y:
    """Return an axis down the page, with every name of this column in the frame's order."""
    axis = alt.Axis(labelOverlap=False, **short_labels(frame[column]))
    return alt.Y(f"{column}:N", sort=None, title=None, axis=axis)


def short_labels(names: Iterable[str], width: int = WIDTH) -> dict[str, Any]:
    """Return the options with which an axis or a legend shortens long names, and keeps them apart."""
    labels = {name: label for name, label in short_names(names, width).items() if label != name}
    return {"labelExpr": _lookup(labels), "labelLimit": 9 * width}


def _lookup(labels: Mapping[str, object]) -> str:
    """Return a Vega expression that gives each of these values its label, and any other its own."""
    cases = (f"datum.value === {json.dumps(name)} ? {json.dumps(label)} : " for name, label in labels.items())
    return "".join(cases) + "datum.label"


def tooltips(frame: DataFrame) -> list[alt.Tooltip]:
    """Return a tooltip line for each column of the frame, with two decimals for floats."""
    return [
        alt.Tooltip(field=name, type="quantitative", format=".2f")
        if kind.kind == "f"
        else alt.Tooltip(field=name, type="nominal")
        for name, kind in frame.dtypes.items()
    ]
