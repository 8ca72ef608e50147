"""The panels that compare pairwise systems: link-first, link-best or greedy, under which learner?

In such a system a learner scores pairs of mentions, and a decoder turns those scores into entities. The cost
ratio trades the learner's precision against its recall, and is tuned by cross-validation. The exact decoder
finds the clustering that the greedy one approximates.
"""

from harness.findings.comparison import rank
from harness.reports.charts.scores import interval_chart, ratio_chart
from harness.reports.descriptions import pairwise_systems
from harness.reports.panels.panel import (
    INTERVALS,
    Panel,
    estimate_cells,
    estimate_header,
    frame_of,
    interval_frame,
)
from harness.reports.panels.selection import Selection
from harness.reports.significance import p_text, shown_estimates
from harness.reports.table import Cell, Table, Undefined
from harness.scorers.measures import title_of
from harness.systems.pairwise.description import RatioScores

METRICS = ("muc", "ace")


def decoder_panel(selection: Selection) -> Panel:
    """Return each pairwise system's settings, and its MUC F1 and ACE value with their intervals."""
    decoders = pairwise_systems(selection.run)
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
    """Return the cross-validated scores at each cost ratio, or None if no system tuned its ratio."""
    rows: list[list[Cell]] = []
    for name, described in pairwise_systems(selection.run).items():
        for trial in described["cross_validation"]:
            chosen = "yes" if trial["cost_ratio"] == described["cost_ratio"] else ""
            rows.append([name, float(trial["cost_ratio"]), chosen, *_trial_cells(trial)])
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


def _trial_cells(trial: RatioScores) -> list[Cell]:
    figures = {
        "muc_precision": trial["muc_precision"],
        "muc_recall": trial["muc_recall"],
        "muc_f1": trial["muc_f1"],
        "ace": trial["ace"],
    }
    undefined = trial.get("undefined", [])
    return [Undefined() if field in undefined else figure for field, figure in figures.items()]


def exact_panel(selection: Selection) -> Panel | None:
    """Return how far each decoder is from the exact one, or None unless that ran beside another."""
    decoders = pairwise_systems(selection.run)
    exact = next((name for name, described in decoders.items() if described["decoder"] == "exact"), None)
    if exact is None or len(decoders) < 2:
        return None
    rows: dict[str, list[Cell]] = {name: [name] for name in decoders if name != exact}
    for metric in METRICS:
        # All the run's systems are ranked, so that the p-values are those of the leaderboard.
        ranking = rank(selection.all_scores(metric), [metric])[metric]
        for name, row in rows.items():
            if pair := ranking.between(exact, name):
                row += [pair.delta, *(pair.interval or (None, None)), p_text(pair.p_adjusted)]
    columns = []
    for title in map(title_of, METRICS):
        columns += [*estimate_header(title), f"{title}: adjusted p"]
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
