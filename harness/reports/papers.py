"""A run in the layouts of the two papers' tables, and as a leaderboard.

Those are Tables 1 to 3 of Nicolae and Nicolae's CANDEL, and Table 3 of Zelenko, Aone and Tibbetts.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from harness.reports.scores import for_tables
from harness.reports.significance import leaderboard_table, shown_leaderboard
from harness.reports.table import Cell, Table, captioned
from harness.runs.run import Run
from harness.scorers.measures import headline_measures, title_of, value_of

PATTERNS_SHOWN = 4
RANKED_BY = ("conll", "ace", "pronouns", "gap")
_PRONOUN_ROWS = {
    "personal": "personal",
    "possessive": "possessive",
    "reflexive": "reflexive",
    "all": "all types",
}
_DECODERS = ("link-first", "link-best", "greedy")
_LEARNERS = {"logistic": "LR", "perceptron": "VP"}


def report_tables(run: Run) -> list[Table]:
    """Those for which the run has systems. The last carries the signature."""
    tables = [*leaderboards(run), *patterns(run), *pronoun_results(run), third_person(run), decoders(run)]
    filled = [table for table in tables if table.rows] or [Table(["System"], [])]
    return captioned(filled, run.describe(), run.signature)


def leaderboards(run: Run) -> Iterator[Table]:
    systems = {name: run.scores(name) for name in run.systems}
    counted = list(dict.fromkeys(name for scores in systems.values() for name in headline_measures(scores)))
    defined = [m for m in counted if any(value_of(scores, m) is not None for scores in systems.values())]
    for measure in [name for name in RANKED_BY if name in defined] or defined:
        table = leaderboard_table(shown_leaderboard(systems, measure), measure)
        yield table._replace(title=f"Leaderboard: {title_of(measure)} on {run.corpus.title}")


def patterns(run: Run) -> Iterator[Table]:
    """Systems that learned the same patterns share a table."""
    learners: dict[Any, list[str]] = {}
    for name, system in run.systems.items():
        rows = tuple(
            ("" if place else kind, found["pattern"], found["origin"], found["positives"], found["negatives"])
            for kind, learned in system.description.get("pronoun_types", {}).items()
            for place, found in enumerate(learned["patterns"][:PATTERNS_SHOWN])
        )
        learners.setdefault(rows, []).append(name)
    for rows, names in learners.items():
        title = f"CANDEL Table 1: patterns from the final version spaces of {' and '.join(names)}"
        yield Table(["Pronoun type", "Pattern", "Set", "Positives", "Negatives"], rows, title)


def pronoun_results(run: Run) -> Iterator[Table]:
    for name, groups in _pronoun_resolvers(run).items():
        rows = [
            [title, *_precision_recall_f(groups[group]), groups[group]["instances"]]
            for group, title in _PRONOUN_ROWS.items()
        ]
        title = f"CANDEL Table 2: same-sentence pronouns resolved by {name} on {run.corpus.title}"
        yield Table(["Pronoun type", "P", "R", "F", "Instances"], rows, title)


def third_person(run: Run) -> Table:
    rows = [
        [name, *_precision_recall_f(groups["third_personal"])]
        for name, groups in _pronoun_resolvers(run).items()
    ]
    title = f"CANDEL Table 3: third-person personal pronouns only, on {run.corpus.title}"
    return Table(["Algorithm", "P", "R", "F"], rows, title)


def decoders(run: Run) -> Table:
    """Where several systems have one configuration, the first stands for it."""
    values: dict[tuple[str, str], Cell] = {}
    for name, system in run.systems.items():
        learner, decoder = (str(system.description.get(part)) for part in ("learner", "decoder"))
        if learner in _LEARNERS and decoder in _DECODERS:
            values.setdefault((learner, decoder), value_of(run.scores(name), "ace"))
    rows = [
        [title, *(values.get((learner, decoder), "") for decoder in _DECODERS)]
        for learner, title in _LEARNERS.items()
        if any((learner, decoder) in values for decoder in _DECODERS)
    ]
    title = f"Zelenko et al. Table 3: ACE values for different configurations on {run.corpus.title}"
    return Table(["Learner", *_DECODERS], rows, title)


def _pronoun_resolvers(run: Run) -> dict[str, Mapping[str, Mapping[str, Any]]]:
    """Each one's figures by group. If the run has none, its other systems stand in."""
    scored = {
        name: pronouns["same_sentence"]
        for name in run.systems
        if (pronouns := for_tables(run.scores(name)).pronouns)
    }
    chosen = [name for name in scored if not run.systems[name].metrics] or scored
    return {name: scored[name] for name in chosen if scored[name]["all"]["instances"]}


def _precision_recall_f(figures: Mapping[str, Any]) -> list[Cell]:
    return [figures[field] if figures["instances"] else None for field in ("precision", "recall", "f1")]
