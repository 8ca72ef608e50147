"""The tables of `harness report`: leaderboards, results, and a run in the layouts of two papers' tables.

Tables 1 to 3 of Nicolae and Nicolae's CANDEL show learned patterns and pronoun scores. Table 3 of Zelenko,
Aone and Tibbetts shows the ACE value for each learner and decoder.
"""

from collections.abc import Iterator

from harness.findings.comparison import Ranking, rank
from harness.findings.comparison_verdict import verdict_on
from harness.reports.descriptions import patterns_learned
from harness.reports.pronouns import ALL, TYPES, PronounFigures, instances, pronoun_figure
from harness.reports.results import result_tables
from harness.reports.scores import for_tables
from harness.reports.significance import leaderboard_table
from harness.reports.table import Cell, Table, captioned
from harness.runs.run import Run
from harness.scorers.measures import value_of
from harness.scorers.metrics import MAIN_METRICS

PATTERNS_SHOWN = 4
_DECODERS = ("link-first", "link-best", "greedy")
_LEARNERS = {"logistic": "LR", "perceptron": "VP"}


def report_tables(run: Run) -> list[Table]:
    """Return those of the tables for which the run has systems. The last carries the signature."""
    others = [*patterns(run), *pronoun_results(run), third_person(run), decoders(run)]
    filled = [table for table in others if table.rows]
    if not run.systems:
        filled = [Table(["System"], [])]
    settings = run.describe()
    return [
        *captioned(list(leaderboards(run)), settings),
        *run_results(run),  # these carry their own settings and signature
        *captioned(filled, settings, run.signature),
    ]


def main_rankings(run: Run) -> list[Ranking]:
    """Return a ranking on each main metric that has figures or, if none has, on each other metric."""
    systems = {name: run.scores(name) for name in run.systems}
    counted = dict.fromkeys(metric for scores in systems.values() for metric in scores.metric_names)
    defined = [
        metric
        for metric in counted
        if any(value_of(scores, metric) is not None for scores in systems.values())
    ]
    main = [metric for metric in MAIN_METRICS if metric in defined]
    return list(rank(systems, main or defined).values())


def leaderboards(run: Run) -> Iterator[Table]:
    """Yield a leaderboard for each of the run's main rankings, with its verdict as the caption."""
    for ranking in main_rankings(run):
        title = f"Leaderboard: {ranking.measure.title} on {run.corpus.title}"
        yield leaderboard_table(ranking)._replace(title=title, caption=verdict_on(ranking).sentence)


def run_results(run: Run) -> list[Table]:
    """Return the run's tables of results for a paper, which `harness compare --run` gives too."""
    return result_tables({name: run.scores(name) for name in run.systems}) if run.systems else []


def patterns(run: Run) -> Iterator[Table]:
    """Yield CANDEL's Table 1, the best patterns. Systems that learned the same patterns share a table."""
    systems_by_rows: dict[tuple[tuple[Cell, ...], ...], list[str]] = {}
    for name, by_type in patterns_learned(run).items():
        rows: list[tuple[Cell, ...]] = []
        for pronoun_type, learned in by_type.items():
            for place, found in enumerate(learned[:PATTERNS_SHOWN]):
                label = pronoun_type if place == 0 else ""
                rows.append(
                    (label, found["pattern"], found["origin"], found["positives"], found["negatives"])
                )
        systems_by_rows.setdefault(tuple(rows), []).append(name)
    for shared_rows, names in systems_by_rows.items():
        title = f"CANDEL Table 1: patterns from the final version spaces of {' and '.join(names)}"
        yield Table(["Pronoun type", "Pattern", "Set", "Positives", "Negatives"], shared_rows, title)


def pronoun_results(run: Run) -> Iterator[Table]:
    """Yield CANDEL's Table 2, the scores by type of pronoun, for each pronoun resolver."""
    for name, pronouns in _pronoun_resolvers(run).items():
        rows: list[list[Cell]] = []
        for group in (*TYPES, ALL):
            label = "all types" if group == ALL else group
            rows.append([label, *_precision_recall_f(pronouns, group), instances(pronouns, group)])
        title = f"CANDEL Table 2: same-sentence pronouns resolved by {name} on {run.corpus.title}"
        yield Table(["Pronoun type", "P", "R", "F", "Instances"], rows, title)


def third_person(run: Run) -> Table:
    """Return CANDEL's Table 3, which compares the resolvers on third-person personal pronouns."""
    rows = [
        [name, *_precision_recall_f(pronouns, "third_personal")]
        for name, pronouns in _pronoun_resolvers(run).items()
    ]
    title = f"CANDEL Table 3: third-person personal pronouns only, on {run.corpus.title}"
    return Table(["Algorithm", "P", "R", "F"], rows, title)


def decoders(run: Run) -> Table:
    """Return Zelenko et al.'s Table 3. Of systems with the same learner and decoder, it shows the first."""
    values: dict[str, dict[str, Cell]] = {learner: {} for learner in _LEARNERS}
    for name, system in run.systems.items():
        learner = str(system.description.get("learner"))
        decoder = str(system.description.get("decoder"))
        if learner in _LEARNERS and decoder in _DECODERS:
            values[learner].setdefault(decoder, value_of(run.scores(name), "ace"))
    rows = [
        [_LEARNERS[learner], *(by_decoder.get(decoder, "") for decoder in _DECODERS)]
        for learner, by_decoder in values.items()
        if by_decoder
    ]
    title = f"Zelenko et al. Table 3: ACE values for different configurations on {run.corpus.title}"
    return Table(["Learner", *_DECODERS], rows, title)


def _pronoun_resolvers(run: Run) -> dict[str, PronounFigures]:
    """Return the figures of the systems that resolve only pronouns or, if there are none, of the others."""
    systems = {name: for_tables(run.scores(name)) for name in run.systems}
    resolvers = {name: scores for name, scores in systems.items() if scores.pronouns_only}
    figures = {name: scores.pronouns for name, scores in (resolvers or systems).items()}
    return {name: pronouns for name, pronouns in figures.items() if instances(pronouns)}


def _precision_recall_f(pronouns: PronounFigures, group: str) -> list[Cell]:
    return [pronoun_figure(pronouns, field, group) for field in ("precision", "recall", "f1")]
