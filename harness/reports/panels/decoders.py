"""Link-first, link-best or greedy, under which learner?"""

from typing import cast

from harness.reports.charts.scores import interval_chart, ratio_chart
from harness.reports.panels.panel import (
    INTERVALS,
    Panel,
    estimate_cells,
    estimate_header,
    frame_of,
    interval_frame,
)
from harness.reports.panels.selection import Selection
from harness.reports.significance import p_text, shown_comparison, shown_estimates, undefined_in
from harness.reports.table import Cell, Table
from harness.runs.run import Run
from harness.scorers.measures import title_of
from harness.scorers.stats.significance import compare_scores
from harness.systems.pairwise.description import PairwiseDescription

METRICS = ("muc", "ace")


def decoders_in(run: Run) -> dict[str, PairwiseDescription]:
    """The pairwise systems, each with what it says of itself."""
    return {
        name: cast(PairwiseDescription, system.description)
        for name, system in run.systems.items()
        if PairwiseDescription.__required_keys__ <= system.description.keys()
    }


def decoder_panel(selection: Selection) -> Panel:
    decoders = decoders_in(selection.run)
    estimates = {
        metric: {name: shown_estimates(selection.scores(name, metric), [metric])[metric] for name in decoders}
        for metric in METRICS
    }
    rows: list[list[Cell]] = []
    for name, described in decoders.items():
        muc = selection.scores(name, "muc")["muc"]
        figures = [cell for metric in METRICS for cell in estimate_cells(estimates[metric][name])]
        about: list[Cell] = [described["decoder"], described["learner"], described["cost_ratio"]]
        rows.append([name, *about, muc["precision"], muc["recall"], *figures])
    columns = [column for metric in METRICS for column in estimate_header(title_of(metric))]
    header = ["System", "Decoder", "Learner", "Cost ratio", "MUC P", "MUC R", *columns]
    colours = selection.opened.colours
    charts = [interval_chart(interval_frame(estimates[name]), colours, title_of(name)) for name in METRICS]
    note = f"Names that end in -vp use the voted perceptron, and the others logistic regression. {INTERVALS}"
    return Panel("Decoders and learners", note, selection.captioned(Table(header, rows)), charts)


def ratio_panel(selection: Selection) -> Panel | None:
    """None if no system tuned its cost ratio."""
    rows: list[list[Cell]] = [
        [
            name,
            float(tried["cost_ratio"]),
            "yes" if tried["cost_ratio"] == described["cost_ratio"] else "",
            *(tried["muc_precision"], tried["muc_recall"], tried["muc_f1"], tried["ace"]),
        ]
        for name, described in decoders_in(selection.run).items()
        for tried in described["cross_validation"]
    ]
    if not rows:
        return None
    table = Table(
        ["System", "Cost ratio", "Chosen", "MUC precision", "MUC recall", "MUC F1", "ACE value"], rows
    )
    axes = (("MUC recall", "MUC precision"), ("Cost ratio", "ACE value"))
    charts = [ratio_chart(frame_of(table), selection.opened.colours, x, y) for x, y in axes]
    note = (
        "Cross-validation on the training split, so the filters do not apply. "
        "The large point is the ratio that was chosen."
    )
    return Panel("As the cost ratio moves", note, table, charts)


def exact_panel(selection: Selection) -> Panel | None:
    """None unless an exact decoder ran beside another."""
    decoders = decoders_in(selection.run)
    exact = next((name for name, described in decoders.items() if described["decoder"] == "exact"), None)
    if exact is None or len(decoders) < 2:
        return None
    rows: dict[str, list[Cell]] = {name: [name] for name in decoders if name != exact}
    for metric in METRICS:
        scores = {name: selection.scores(name, metric) for name in decoders}
        undefined = undefined_in(scores, [metric])
        for comparison in compare_scores(scores, [metric], against=exact):
            pair = shown_comparison(comparison, undefined)
            rows[pair.b] += [pair.delta, *(pair.interval or (None, None)), p_text(pair.p_adjusted)]
    columns = [
        column
        for name in METRICS
        for column in (*estimate_header(title_of(name)), f"{title_of(name)}: Holm p")
    ]
    note = f"Each system's score minus that of {exact}, with a paired 95% interval."
    tallies = selection.run.systems[exact].tallies
    if tallies.get("gain"):
        note += (
            f" In the whole run, greedy reaches {tallies['greedy_gain'] / tallies['gain']:.2%} of the"
            f" objective that {exact} finds; {tallies['unproven_components']:.0f} of"
            f" {tallies['components']:.0f} components are not proven optimal."
        )
    table = selection.captioned(Table(["System", *columns], list(rows.values())))
    return Panel("The gap to the exact optimum", note, table)
