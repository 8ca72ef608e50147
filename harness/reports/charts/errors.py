"""Bar charts of a system's errors.

Each row of a frame is one bar, named by its column "Error". A click on a bar puts that name in the chart's
selection `PICKED`, so that the page can list the examples.
"""

import altair as alt
from pandas import DataFrame

from harness.findings.wording import counted
from harness.reports.charts.colours import INK, ORANGE, SKY
from harness.reports.charts.scores import Chart, tooltips

PICKED = "picked"
BAR_HEIGHT = 22
LABEL_ROOM = 1.35
"""An axis runs this far past its longest bar, so that the bar's label is not clipped."""


def class_chart(frame: DataFrame, colour: str, length: str) -> Chart:
    """Draw a bar for each class of error, with its count. `length` names its column, "Gain" or "Count"."""
    title = {"Gain": "CoNLL F1 gained (points)", "Count": "Errors"}[length]
    labels = [counted(count, "error") for count in frame["Count"]]
    if length == "Gain":
        labels = [f"{gain:z.2f} ({label})" for gain, label in zip(frame["Gain"], labels, strict=True)]
    ends = frame[length].clip(lower=0)
    scale = alt.Scale(domain=[min(frame[length].min(), 0), max(ends.max(), 1) * LABEL_ROOM], nice=False)
    base = alt.Chart().encode(y=alt.Y("Error:N", sort=None, title=None, axis=alt.Axis(labelLimit=260)))
    bars = base.mark_bar(color=colour, cornerRadiusEnd=3, cursor="pointer").encode(
        x=alt.X(f"{length}:Q", title=title, scale=scale, axis=alt.Axis(tickCount=5)), tooltip=tooltips(frame)
    )
    return _clickable(frame.assign(Label=labels, End=ends), base, bars, height=36 * len(frame))


def rate_chart(frame: DataFrame) -> Chart:
    """Draw the rates of missed and wrong links, with their intervals and their denominators.

    The columns are Group, Link (which is "missed" or "wrong"), Rate, Rate low, Rate high, Count and Links.
    """
    frame = frame.astype({"Rate": float, "Rate low": float, "Rate high": float})
    labels = [
        f"{rate:.0f}% of {links:,}" if links else "no links"
        for rate, links in zip(frame["Rate"], frame["Links"], strict=True)
    ]
    ends = frame[["Rate", "Rate high"]].max(axis=1).fillna(0)
    base = alt.Chart().encode(
        y=alt.Y("Group:N", sort=None, title=None, axis=alt.Axis(labelLimit=260)),
        yOffset=alt.YOffset("Link:N", sort=None),
    )
    scale = alt.Scale(domain=[0, max(ends.max(), 1) * LABEL_ROOM], nice=False)
    axis = alt.Axis(tickCount=5, labelExpr="datum.value > 100 ? '' : datum.label")
    colours = alt.Scale(domain=["missed", "wrong"], range=[SKY, ORANGE])
    bars = base.mark_bar(cornerRadiusEnd=3, cursor="pointer").encode(
        x=alt.X("Rate:Q", title="Links that fail (%)", scale=scale, axis=axis),
        color=alt.Color("Link:N", scale=colours, legend=alt.Legend(orient="top", title=None)),
        tooltip=tooltips(frame),
    )
    intervals = base.mark_rule(color=INK).encode(x="Rate low:Q", x2="Rate high:Q")
    height = BAR_HEIGHT * len(frame) + 100
    return _clickable(frame.assign(Label=labels, End=ends), base, bars, intervals, height=height)


def _clickable(frame: DataFrame, base: alt.Chart, bars: alt.Chart, *more: alt.Chart, height: int) -> Chart:
    """Return the bars with each one's Label written at its End. A click on one fades the others."""
    picked = alt.selection_point(name=PICKED, fields=["Error"], toggle=False)
    faded = alt.when(picked).then(alt.value(1)).otherwise(alt.value(0.45))
    labels = base.mark_text(align="left", dx=4, color=INK, cursor="pointer").encode(x="End:Q", text="Label:N")
    bars = bars.encode(opacity=faded).add_params(picked)
    return alt.layer(bars, *more, labels, data=frame, height=height)
