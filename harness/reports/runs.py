"""What `harness evaluate` prints: a run's results as tables, with a row for each system."""

import math
from dataclasses import replace

from harness.corpora import note_on
from harness.corpora.winobias import stereotype_gaps
from harness.reports.pronouns import ALL, GROUP_TITLES, TYPES, instances, pronoun_figure
from harness.reports.scores import for_tables, headline_table
from harness.reports.table import Cell, Table, Undefined, captioned
from harness.runs.run import Run
from harness.scorers.scores import Scores

_PRONOUN_GROUPS = ("third_person", *TYPES, ALL)
_LEFT_TO_JSON = ("ceaf_m", "blanc", "mor", "zero")
"""These metrics are left out of the table, so that it fits a terminal."""


def run_tables(run: Run) -> list[Table]:
    """Return those of the tables of clustering, pronouns, gender stereotypes and tallies that have rows."""
    systems = {name: for_tables(run.scores(name)) for name in run.systems}
    tables = (_clustering(run, systems), _pronouns(run), stereotype_table(systems), _tallies(run))
    return captioned([table for table in tables if table.rows], run.describe())


def heading(run: Run) -> str:
    """Return a line that names the test data, and the training data if there was any."""
    line = f"Tested on {run.corpus.title} ({run.corpus.documents} documents)"
    training = run.settings.training
    if training:
        line += f", trained on {training.title} ({training.documents} documents)"
    return line


def footnotes(run: Run) -> list[str]:
    """Return what a reader of the scores should know about the named corpora that the run used."""
    notes = []
    for corpus in (run.corpus, run.settings.training):
        # The user's own files have no split.
        note = note_on(corpus.name) if corpus and corpus.split else None
        if note and note not in notes:
            notes.append(note)
    return notes


def _clustering(run: Run, systems: dict[str, Scores]) -> Table:
    hidden = set(_LEFT_TO_JSON)
    if run.settings.mentions == "gold":
        hidden.add("mentions")
    shown = {
        name: {metric: figures for metric, figures in scores.metrics.items() if metric not in hidden}
        for name, scores in systems.items()
        if not scores.pronouns_only
    }
    table = headline_table("System", shown)
    if not all("muc" in metrics for metrics in shown.values()):
        return table._replace(title="Scores (F1, unless the metric says otherwise)")
    rows = [
        [name, metrics["muc"]["precision"], metrics["muc"]["recall"], *headlines]
        for metrics, (name, *headlines) in zip(shown.values(), table.rows, strict=True)
    ]
    header = ["System", "MUC P", "MUC R", *table.header[1:]]
    return Table(header, rows, "Clustering (F1, but for MUC P and R and the ACE value)")


def _pronouns(run: Run) -> Table:
    """Return each system's pronoun scores, above a last row that counts the key's pronouns."""
    header = ["System", *(GROUP_TITLES[group] for group in _PRONOUN_GROUPS), "Any distance"]
    title = "Pronouns (F1 within the sentence; the last column is accuracy at any distance)"
    rows: list[list[Cell]] = []
    counts: list[int] = []
    for name, system in run.systems.items():
        if not system.pronouns:
            continue
        f1_by_group = [pronoun_figure(system.pronouns, "f1", group) for group in _PRONOUN_GROUPS]
        rows.append([name, *f1_by_group, pronoun_figure(system.pronouns, "accuracy", scope="anaphoric")])
        # The counts come from the key, so every system has the same.
        counts = [instances(system.pronouns, group) for group in _PRONOUN_GROUPS]
        counts.append(instances(system.pronouns, scope="anaphoric"))
    if not any(counts):
        return Table(header, [], title)
    return Table(header, [*rows, ["(pronouns)", *counts]], title)


def stereotype_table(systems: dict[str, Scores]) -> Table:
    """Return WinoBias's scores with and against the gender stereotype. Other corpora give no rows."""
    rows: list[list[Cell]] = []
    for name, scores in systems.items():
        # The figures that a run stores have 0 for 0/0, so they are worked out again with NaN, which
        # carries over into the gap.
        for sentence_type, figures in stereotype_gaps(replace(scores, undefined_as=math.nan)).items():
            cells = [figures[side] for side in ("pro", "anti", "gap")]
            marked = [Undefined() if cell is None or math.isnan(cell) else cell for cell in cells]
            rows.append([name, sentence_type, *marked])
    title = "Gender stereotypes (CoNLL F1; accuracy for a system that resolves only pronouns)"
    return Table(["System", "Type", "Pro", "Anti", "Gap"], rows, title)


def _tallies(run: Run) -> Table:
    """Return the totals of what systems counted about their own work, such as the decoder's gain."""
    rows: list[list[Cell]] = []
    for name, system in run.systems.items():
        for tally, value in system.tallies.items():
            rows.append([name, tally.replace("_", " "), int(value) if value.is_integer() else value])
    return Table(["System", "Tally", "Total"], rows, "Tallies")
