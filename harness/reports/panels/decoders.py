"""The panels that compare pairwise systems: link-first, link-best or greedy, under which learner?

In such a system a learner scores pairs of mentions, and a decoder turns those scores into entities. The cost
ratio trades the learner's precision against its recall, and is tuned by cross-validation. The exact decoder
finds the clustering that the greedy one approximates.

Every p-value here is from the ranking of all the run's systems, and so is that of `harness compare --run`.
"""

from dataclasses import replace
from itertools import combinations

from pandas import DataFrame

from harness.findings.comparison import Ranking
from harness.findings.comparison_verdict import outcome_of, verdict_on
from harness.reports.charts.scores import difference_charts, ratio_chart
from harness.reports.descriptions import pairwise_systems
from harness.reports.panels.panel import Answer, Panel, frame_of
from harness.reports.panels.selection import Selection
from harness.reports.significance import ADJUSTED_P, interval_text, p_text
from harness.reports.table import Cell, Table, Undefined
from harness.systems.pairwise.description import RatioScores

METRICS = ("ace", "muc", "conll")
"""The ACE value comes first, since the paper judges by it."""
LEARNERS = {"logistic": "logistic regression", "perceptron": "the voted perceptron"}
PAPER = {
    "logistic": {"link-first": 75.9, "link-best": 74.2, "greedy": 76.4},
    "perceptron": {"link-first": 75.8, "link-best": 75.4, "greedy": 75.8},
}
"""The ACE values in Table 3 of Zelenko, Aone and Tibbetts (2004), by learner and decoder."""


def _rankings(selection: Selection) -> dict[str, Ranking]:
    """Return the rankings on `METRICS`. A run that has none of them, as on GAP, is ranked on its first."""
    counted = selection.opened.metrics
    return selection.rankings([name for name in METRICS if name in counted] or counted[:1])


def _rankings_by_learner(selection: Selection) -> dict[str, list[Ranking]]:
    """Return, for each learner, the ranking of its systems on each metric."""
    systems: dict[str, list[str]] = {}
    for name, described in pairwise_systems(selection.run).items():
        systems.setdefault(described["learner"], []).append(name)
    whole = _rankings(selection).values()
    return {
        learner: [
            replace(ranking, scores={name: ranking.scores[name] for name in names}) for ranking in whole
        ]
        for learner, names in sorted(systems.items())
    }


def _under(learner: str) -> str:
    return f"Under {LEARNERS.get(learner, learner)}"


def answer(selection: Selection) -> Answer:
    """Return the verdict on each learner's decoders. Those on the other metrics are the details."""
    sentences, details = [], []
    for learner, (first, *others) in _rankings_by_learner(selection).items():
        sentences.append(_verdict_under(learner, first))
        if len(first.scores) > 1:
            details += [_verdict_under(learner, ranking) for ranking in others]
    for name, described in pairwise_systems(selection.run).items():
        if name.removesuffix("-vp") != described["decoder"]:
            details.append(f"{name} uses the decoder {described['decoder']}.")
    return Answer("\n".join(dict.fromkeys(sentences)), list(dict.fromkeys(details)))


def _verdict_under(learner: str, ranking: Ranking) -> str:
    verdict = verdict_on(ranking)
    if verdict.leader is None:  # There is nothing to score, whatever the learner.
        return verdict.sentence
    remark = "only one decoder was run: " if len(ranking.scores) == 1 else ""
    return f"{_under(learner)}, {remark}{verdict.sentence}"


def panels(selection: Selection) -> list[Panel]:
    """Return the panels that the run has systems for. It must have a pairwise system."""
    makers = (difference_panel, paper_panel, decoder_panel, ratio_panel)
    return [panel for make in makers if (panel := make(selection))]


def difference_panel(selection: Selection) -> Panel | None:
    """Return the difference of each two systems that share a learner, or None if no two do."""
    rows: list[list[Cell]] = []
    points = []
    for learner, rankings in _rankings_by_learner(selection).items():
        for better, worse in combinations(rankings[0].order, 2):
            for ranking in rankings:
                pair = ranking.between(worse, better)
                if pair is None or pair.delta is None:
                    continue
                name, metric, outcome = (
                    f"{better} − {worse}",
                    ranking.measure.title,
                    outcome_of(ranking, pair),
                )
                test = [interval_text(pair.interval), p_text(pair.p_adjusted), outcome]
                rows.append([name, learner, metric, pair.delta, *test])
                ends = pair.interval or (pair.delta, pair.delta)
                points.append([_under(learner), name, better, worse, metric, pair.delta, *ends, outcome])
    if not rows:
        return None
    header = ["Pair", "Learner", "Metric", "Paired difference", "95% interval", ADJUSTED_P, "Verdict"]
    columns = ["Group", "Pair", "First", "Second", "Metric", "Difference", "Low", "High", "Verdict"]
    frame = DataFrame(points, columns=columns)
    note = (
        "The first system's score minus the second's, with its 95% interval. A filled point is a real"
        " difference. The test allows for all the pairs of the run's systems and an interval does not, so"
        " one that misses 0 may still be chance."
    )
    table = selection.captioned(Table(header, rows))
    return Panel("Paired differences", note, table, difference_charts(frame), folded=True)


def paper_panel(selection: Selection) -> Panel | None:
    """Return the paper's Table 3 beside the run's ACE values, or None if the run has none of its cells."""
    ranking = _rankings(selection).get("ace")
    if ranking is None:
        return None
    ours: dict[tuple[str, str], Cell] = {}
    for name, described in pairwise_systems(selection.run).items():
        cell = described["learner"], described["decoder"]
        ours.setdefault(cell, ranking.value(name))
    decoders = list(PAPER["logistic"])
    rows: list[list[Cell]] = []
    for learner, published in PAPER.items():
        rows.append([learner, "the paper", *published.values()])
        if any((learner, decoder) in ours for decoder in decoders):
            rows.append([learner, "this run", *(ours.get((learner, name), "not run") for name in decoders)])
    if len(rows) == len(PAPER):
        return None
    note = (
        "ACE values from Table 3 of Zelenko, Aone and Tibbetts (2004), who tested on 52 news articles of"
        " ACE 2003 and report no test of significance. On another corpus, compare only the decoders' order"
        " within a row."
    )
    table = selection.captioned(Table(["Learner", "Source", *decoders], rows))
    return Panel("Beside the paper", note, table)


def decoder_panel(selection: Selection) -> Panel:
    """Return each pairwise system's settings and scores, and how near greedy comes to the exact optimum."""
    rankings = _rankings(selection).values()
    note = "The learner and the decoder that each system really used."
    rows: list[list[Cell]] = []
    for name, described in pairwise_systems(selection.run).items():
        settings: list[Cell] = [described["decoder"], described["learner"], float(described["cost_ratio"])]
        rows.append([name, *settings, *(ranking.value(name) for ranking in rankings)])
        tallies = selection.run.systems[name].tallies
        if described["decoder"] == "exact" and tallies.get("gain"):
            note += (
                f" In the whole run, greedy decoding reaches {tallies['greedy_gain'] / tallies['gain']:.2%}"
                f" of the decoder gain that {name} finds; {tallies['unproven_components']:.0f} of"
                f" {tallies['components']:,.0f} components are not proven optimal."
            )
    header = ["System", "Decoder", "Learner", "Cost ratio", *(ranking.measure.title for ranking in rankings)]
    terms = ["decoder gain", "component"] if any(row[1] == "exact" for row in rows) else []
    return Panel("Decoders and learners", note, selection.captioned(Table(header, rows)), terms=terms)


def ratio_panel(selection: Selection) -> Panel | None:
    """Return the cross-validated scores at each cost ratio, or None if no system tuned its ratio."""
    systems = pairwise_systems(selection.run)
    tuned = {name: described for name, described in systems.items() if described["decoder"] != "exact"}
    rows: list[list[Cell]] = []
    for name, described in tuned.items():
        for trial in described["cross_validation"]:
            chosen = "yes" if trial["cost_ratio"] == described["cost_ratio"] else "no"
            rows.append([name, described["decoder"], float(trial["cost_ratio"]), chosen, *_cells(trial)])
    if not rows:
        return None
    figures = ["MUC precision", "MUC recall", "MUC F1", "ACE value"]
    table = Table(["System", "Decoder", "Cost ratio", "Chosen", *figures], rows)
    axes = (("MUC recall", "MUC precision"), ("Cost ratio", "ACE value"))
    charts = [ratio_chart(frame_of(table), selection.opened.colours, x, y) for x, y in axes]
    note = (
        "Cross-validation on the training split, so the filters do not apply. "
        "The large point is the ratio that was chosen."
    )
    if len(tuned) < len(systems):
        note += " The exact decoder takes the ratio that is best for greedy, and so has no curve of its own."
    return Panel("As the cost ratio moves", note, table, charts, folded=True)


def _cells(trial: RatioScores) -> list[Cell]:
    figures = {
        "muc_precision": trial["muc_precision"],
        "muc_recall": trial["muc_recall"],
        "muc_f1": trial["muc_f1"],
        "ace": trial["ace"],
    }
    undefined = trial.get("undefined", [])
    return [Undefined() if field in undefined else figure for field, figure in figures.items()]
