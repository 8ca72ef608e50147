"""The tables of results that papers print, with a row for each system.

One layout has MUC, B³ and CEAF-e as precision, recall and F1, and then their average. The other has a column
for each dataset, and then the macro-average. Each column shows one `Ranking`.
"""

from collections.abc import Sequence

from msgspec import structs

from harness.findings.comparison import (
    ByDataset,
    Ranking,
    ScoresBySystem,
    leading_measure,
    rank,
    rank_by_dataset,
    seeds_of,
)
from harness.reports.table import Cell, PaperFigure, Table
from harness.scorers.measures import Measure
from harness.scorers.metrics import METRICS
from harness.scorers.stats.resampling import DEFAULT, Resampling

PARTS_OF_CONLL = ("muc", "b3", "ceaf_e")
_CONLL = {*PARTS_OF_CONLL, "conll"}
_FIELDS = {"precision": "P", "recall": "R", "f1": "F1"}


def result_tables(
    systems: ScoresBySystem,
    chosen: Sequence[str] = (),
    resampling: Resampling = DEFAULT,
    *,
    against: str | None = None,
    by_dataset: bool = False,
) -> list[Table]:
    """Return the table by metric and, for a key that is a collection of datasets, the table by dataset.

    Args:
        systems: Each system's scores, or those of its seeds.
        chosen: The measures that the user asked for, if any. Each gets a column, or a table by dataset.
        resampling: The settings of the tests.
        against: The baseline that the marks refer to. By default they refer to each column's best.
        by_dataset: Whether to return only the table by dataset, whatever the key.
    """
    everyone = [seeds[0] for seeds in seeds_of(systems).values()]
    counted = list(chosen or dict.fromkeys(name for scores in everyone for name in scores.metric_names))
    tables = []
    if not by_dataset:
        if set(chosen) == _CONLL or (not chosen and set(counted) >= _CONLL):
            table = _conll_table(systems, resampling, against)
        else:
            table = _measures_table(list(rank(systems, counted, resampling, against=against).values()))
        tables.append(table._replace(settings=description(systems, macro=False)))
    if by_dataset or everyone[0].has_datasets:
        for measure in chosen or [leading_measure(counted)]:
            table = dataset_table(rank_by_dataset(systems, measure, resampling, against=against))
            tables.append(table._replace(settings=description(systems, macro=True)))
    gaps, signature = _missing_datasets(systems), signature_line(systems, resampling)
    return [table._replace(caption=" ".join([table.caption, *gaps]), note=signature) for table in tables]


def _missing_datasets(systems: ScoresBySystem) -> list[str]:
    """Return a sentence on each system that left a dataset out, since a pasted table loses the warnings."""
    sentences = []
    for name, seeds in seeds_of(systems).items():
        incomplete = [scores for scores in seeds if scores.unanswered_datasets]
        if incomplete:
            missing = dict.fromkeys(
                dataset for scores in incomplete for dataset in scores.unanswered_datasets
            )
            when = f" in {len(incomplete)} of its {len(seeds)} seeds" if len(seeds) > 1 else ""
            sentences.append(f"{name} has no response for {', '.join(missing)}{when}, which counts as 0.")
    return sentences


def description(systems: ScoresBySystem, *, macro: bool) -> str:
    """Return the main settings that the systems share, in plain words."""
    everyone = [scores for seeds in seeds_of(systems).values() for scores in seeds]
    first = everyone[0]
    # The systems may have been shown different mentions, and then the plain line names neither setting.
    shown = {scores.scoring.mentions for scores in everyone}
    partial = tuple(dict.fromkeys(name for scores in everyone for name in scores.scoring.partial))
    common = structs.replace(
        first.scoring, mentions=shown.pop() if len(shown) == 1 else None, partial=partial
    )
    line = common.describe(len(first.documents))
    datasets = len(first.dataset_rows)
    if macro and datasets > 1:
        return f"{line}, macro-averaged over {datasets} datasets"
    return f"{line}, pooled over {datasets} datasets" if first.has_datasets else line


def signature_line(systems: ScoresBySystem, resampling: Resampling) -> str:
    """Return the scores' signature, followed by the settings of the random draws."""
    first = next(iter(seeds_of(systems).values()))[0]
    return f"{first.signature}|resamples:{resampling.resamples}|seed:{resampling.seed}"


def dataset_table(found: ByDataset) -> Table:
    """Return the table with a column for each dataset, and then the macro-average."""
    rankings = [*found.datasets.values(), found.macro]
    ending = _shared_ending(list(found.datasets))
    datasets = {name.removesuffix(ending): ranking for name, ranking in found.datasets.items()}
    header = ["System", *datasets, "Macro-average"]
    caption = _legend(found.macro)
    small = [name for name, ranking in datasets.items() if ranking.comparisons and not ranking.is_testable]
    if small and found.macro.is_testable:
        which = "Each dataset alone" if len(small) == len(datasets) else f"Taken alone, {' or '.join(small)}"
        caption += f" {which} has too few documents for a test."
    if ending:
        caption += f" The datasets' names end in {ending}."
    title = f"{found.macro.measure.title} by dataset"
    return Table(header, _rows(rankings, with_sd=rankings), title, caption=caption)


def _conll_table(systems: ScoresBySystem, resampling: Resampling, against: str | None) -> Table:
    """Return the usual table of coreference papers. It has room for the seeds' spread only in the average."""
    parts = [Measure(metric, field=field) for metric in PARTS_OF_CONLL for field in _FIELDS]
    rankings = list(rank(systems, [*parts, "conll"], resampling, against=against).values())
    average = rankings[-1]
    return Table(
        ["System", *(_FIELDS[part.field] for part in parts), "F1"],
        _rows(rankings, with_sd=[average]),
        "Coreference results",
        caption=f"CoNLL F1 is the average of the three F1 scores. {_legend(average)}",
        groups=["", *(part.definition.title for part in parts), METRICS["conll"].title],
    )


def _measures_table(rankings: Sequence[Ranking]) -> Table:
    header = ["System", *(ranking.measure.title for ranking in rankings)]
    return Table(
        header, _rows(rankings, with_sd=rankings), "Coreference results", caption=_legend(rankings[0])
    )


def _rows(rankings: Sequence[Ranking], with_sd: Sequence[Ranking]) -> list[list[Cell]]:
    systems = dict.fromkeys(system for ranking in rankings for system in ranking.scores)
    return [
        [system, *(_cell(ranking, system, with_sd=ranking in with_sd) for ranking in rankings)]
        for system in systems
    ]


def _cell(ranking: Ranking, system: str, *, with_sd: bool) -> Cell:
    if system not in ranking.scores:
        return ""
    value = ranking.value(system)
    reference = ranking.order[0] if ranking.against is None else ranking.against
    return PaperFigure.of(
        value,
        ranking.scores[system].sd if with_sd and value is not None else None,
        is_best=len(ranking.scores) > 1 and system in ranking.best,
        is_marked=ranking.clearly_better(reference, system) is not None,
    )


def _legend(ranking: Ranking) -> str:
    """Return the sentences that explain the figures and their marks."""
    sentences = []
    seeds = sorted({score.seeds for score in ranking.scores.values()})
    if seeds[-1] > 1:
        number = f"{seeds[0]} to {seeds[-1]}" if len(seeds) > 1 else seeds[0]
        sentences.append(f"Scores are means over {number} seeds, and ± gives the standard deviation.")
    if len(ranking.scores) == 1:
        return " ".join(sentences) or "Scores are percentages."
    if ranking.is_testable:
        marked = "worse than the best" if ranking.against is None else f"different from {ranking.against}"
        drawn = "documents and seeds" if seeds[-1] > 1 else "documents"
        sentences.append(
            f"† marks a score that is significantly {marked} (p < {1 - ranking.confidence:.2g}, paired"
            f" randomization test over {drawn}, max-T correction within each column)."
        )
    else:
        sentences.append("There are too few documents to test the differences.")
    return " ".join(sentences)


def _shared_ending(names: Sequence[str]) -> str:
    """Return the hyphenated ending that several names share, such as "-corefud-dev", or else ""."""
    if len(names) < 2:
        return ""
    first = names[0]
    endings = (first[place:] for place in range(1, len(first)) if first[place] == "-")
    return next((ending for ending in endings if all(name[1:].endswith(ending) for name in names)), "")
