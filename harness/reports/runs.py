"""A run's results as tables, with a row for each system."""

from harness.corpora import note_on
from harness.reports.scores import for_tables, headline_table
from harness.reports.table import Cell, Table, captioned
from harness.runs.run import Run

_PRONOUN_GROUPS = {
    "third_person": "Third person",
    "personal": "Personal",
    "possessive": "Possessive",
    "reflexive": "Reflexive",
    "all": "All",
}
_LEFT_TO_JSON = ("ceaf_m", "blanc", "mor", "zero")


def run_tables(run: Run) -> list[Table]:
    tables = (_clustering(run), _pronouns(run), _stereotypes(run), _tallies(run))
    return captioned([table for table in tables if table.rows], run.describe())


def heading(run: Run) -> str:
    sides = {"Tested on": run.corpus, "trained on": run.settings.training}
    return ", ".join(
        f"{verb} {side.title} ({side.documents} documents)" for verb, side in sides.items() if side
    )


def footnotes(run: Run) -> list[str]:
    sides = filter(None, [run.corpus, run.settings.training])
    return list(filter(None, dict.fromkeys(note_on(side.name) for side in sides if side.split)))


def _clustering(run: Run) -> Table:
    hidden = _LEFT_TO_JSON + ("mentions",) * (run.settings.mentions == "gold")
    metrics = {
        name: for_tables(run.scores(name)).metrics for name, system in run.systems.items() if system.metrics
    }
    shown = {name: {key: row[key] for key in row if key not in hidden} for name, row in metrics.items()}
    table = headline_table("System", shown)._replace(title="Scores (F1, unless the metric says otherwise)")
    if not all("muc" in row for row in metrics.values()):
        return table
    rows = [
        [name, metrics[str(name)]["muc"]["precision"], metrics[str(name)]["muc"]["recall"], *rest]
        for name, *rest in table.rows
    ]
    header = ["System", "MUC P", "MUC R", *table.header[1:]]
    return Table(header, rows, "Clustering (F1, but for MUC P and R and the ACE value)")


def _pronouns(run: Run) -> Table:
    rows: list[list[Cell]] = []
    counts: list[Cell] = []
    for name, system in run.systems.items():
        if system.pronouns:
            groups = [system.pronouns["same_sentence"][group] for group in _PRONOUN_GROUPS]
            anaphoric = system.pronouns["anaphoric"]["all"]
            scores = [group["f1"] if group["instances"] else None for group in groups]
            rows.append([name, *scores, anaphoric["accuracy"] if anaphoric["instances"] else None])
            counts = [group["instances"] for group in (*groups, anaphoric)]
    return Table(
        ["System", *_PRONOUN_GROUPS.values(), "Any distance"],
        [*rows, ["(pronouns)", *counts]] if any(counts) else [],
        "Pronouns (F1 within the sentence; the last column is accuracy at any distance)",
    )


def _stereotypes(run: Run) -> Table:
    rows: list[list[Cell]] = [
        [name, kind, figures["pro"], figures["anti"], figures["gap"]]
        for name, system in run.systems.items()
        for kind, figures in system.stereotypes.items()
    ]
    title = "Gender stereotypes (CoNLL F1; accuracy for a system that resolves only pronouns)"
    return Table(["System", "Type", "Pro", "Anti", "Gap"], rows, title)


def _tallies(run: Run) -> Table:
    rows: list[list[Cell]] = [
        [name, tally.replace("_", " "), int(value) if value.is_integer() else value]
        for name, system in run.systems.items()
        for tally, value in system.tallies.items()
    ]
    return Table(["System", "Tally", "Total"], rows, "Tallies")
