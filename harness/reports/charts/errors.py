"""Bar charts of a system's errors.

Each row of a frame is one bar, named by its column "Error". A click on a bar puts that name in the chart's
selection `PICKED`, so that the page can list the examples.
"""

import altair as alt
from pandas import DataFrame

from harness.reports.charts.colours import INK, ORANGE, SKY
from harness.reports.charts.scores import Chart, tooltips

PICKED = "picked"
HEIGHT = 290


def class_chart(frame: DataFrame, colour: str, length: str) -> Chart:
    """Draw a bar for each class of error. `length` names the column to draw, "Gain" or "Count"."""
    title = {"Gain": "CoNLL F1 gained by fixing this class alone (points)", "Count": "Errors"}[length]
    base = alt.Chart().encode(
        y=alt.Y("Error:N", sort=None, title="Class of error", axis=alt.Axis(labelLimit=160)),
        x=alt.X(f"{length}:Q", title=title, axis=alt.Axis(tickCount=5)),
    )
    return _clickable(frame, base, base.mark_bar(color=colour, cornerRadiusEnd=3, cursor="pointer"), length)


def link_chart(frame: DataFrame, grouping: str) -> Chart:
    """Draw bars of missed and wrong links from the columns Group, Link and Count.

    `grouping` is the title of the groups' axis.
    """
    base = alt.Chart().encode(
        y=alt.Y("Group:N", sort=None, title=grouping, axis=alt.Axis(labelLimit=160)),
        yOffset=alt.YOffset("Link:N", sort=None),
        x=alt.X("Count:Q", title="Links", axis=alt.Axis(tickCount=5, tickMinStep=1)),
    )
    scale = alt.Scale(domain=["missed", "wrong"], range=[SKY, ORANGE])
    bars = base.mark_bar(cornerRadiusEnd=3, cursor="pointer").encode(
        color=alt.Color("Link:N", scale=scale, legend=alt.Legend(orient="top", title=None))
    )
    return _clickable(frame, base, bars, "Count")


def _clickable(frame: DataFrame, base: alt.Chart, bars: alt.Chart, length: str) -> Chart:
    """Return the bars with their figures written beside them. A click on one fades the others."""
    picked = alt.selection_point(name=PICKED, fields=["Error"], toggle=False)
    faded = alt.when(picked).then(alt.value(1)).otherwise(alt.value(0.45))
    figures = base.mark_text(align="left", dx=4, color=INK, cursor="pointer").encode(
        text=alt.Text(f"{length}:Q", format=".2f" if length == "Gain" else ",d")
    )
    bars = bars.encode(opacity=faded, tooltip=tooltips(frame)).add_params(picked)
    return alt.layer(bars, figures, data=frame, height=HEIGHT)
