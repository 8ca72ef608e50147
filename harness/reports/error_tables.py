"""An error analysis as the report and the JSON of `harness errors`.

An analysis gives the rates of missed and wrong links, and mention recall and precision. It also sorts errors
into classes, such as span errors, each with a gain: the points of CoNLL F1 that mending it alone would win.
"""

from collections.abc import Mapping
from operator import attrgetter
from typing import Any

from corefio import Document
from harness.findings.error_records import ErrorRecord, example_record, link_record, sample
from harness.findings.error_summaries import analysis_summary, class_title
from harness.reports.examples import Examples, Section, Sentences
from harness.reports.table import UNDEFINED, Cell, FigureText, Table
from harness.scorers.analysis import CLASSES, LINK_ERRORS, Analysis, ErrorClass, Grouping, LinkError
from harness.scorers.analysis.mentions import MentionFigures, MentionGrouping, MentionRow
from harness.scorers.analysis.rates import Rate, RateRow
from harness.scorers.analysis.standouts import Standout
from harness.scorers.stats.resampling import Interval

GROUPING_TITLES: dict[Grouping, str] = {
    "kind": "kind",
    "pronoun_type": "pronoun type",
    "pair": "pair of kinds",
    "distance": "distance",
    "chain_length": "chain length",
    "document_length": "document length",
    "genre": "genre",
    "dataset": "dataset",
}
DENOMINATORS: dict[LinkError, str] = {"missed": "key_links", "wrong": "response_links"}
"""The name in JSON of the links among which each error is counted."""

_DOCUMENT = attrgetter("document")


def conll_text(analysis: Analysis) -> str:
    """Return the CoNLL F1 as text. A score of 0 with no error is undefined: neither side has a mention."""
    if not analysis.conll and not any(found.count for found in analysis.errors.values()):
        return UNDEFINED
    return f"{analysis.conll:.2f}"


def error_report(
    analysis: Analysis, key: Mapping[str, Document], examples: int, settings: str, signature: str
) -> list[Section]:
    """Return the summary, the tables, and up to `examples` errors of each class and each sort of link."""
    tables = [class_table(analysis)] if analysis.errors else []
    tables += [rate_table(analysis, by) for by in analysis.rates.by]
    if analysis.mentions:
        tables += [mention_table(analysis.mentions, by) for by in analysis.mentions.by]
    tables[0] = tables[0]._replace(settings=settings, note=signature)
    sections: list[Section] = [Sentences(analysis_summary(analysis)), *tables]
    for name, found in analysis.errors.items():
        if records := _example_records(name, found, key, examples):
            sections.append(Examples(f"{class_title(name, found)}: {len(records)} of {found.count}", records))
    for error, rate in analysis.rates.overall.items():
        if records := _link_records(analysis, error, key, examples):
            sections.append(Examples(f"{error.capitalize()} link: {len(records)} of {rate.errors}", records))
    return sections


def class_table(analysis: Analysis) -> Table:
    """Return each class's count and gain and, where its title leaves it open, its errors at singletons."""
    header = ["Error", "Count", "Gain"]
    rows: list[list[Cell]] = [
        [class_title(name, found), found.count, found.gain] for name, found in analysis.errors.items()
    ]
    if any(0 < found.alone < found.count for found in analysis.errors.values()):
        header.append("At singletons")
        for row, found in zip(rows, analysis.errors.values(), strict=True):
            row.append(found.alone)
    title = f"CoNLL F1 is {conll_text(analysis)}. The gain is the points won by mending one class alone."
    return Table(header, rows, title)


def csv_table(analysis: Analysis) -> Table:
    """Return the one table that CSV holds: the classes under their fixed titles, or else links by kind."""
    if not analysis.errors:
        counts = analysis.link_counts("kind")
        return Table(
            ["Links by kind", "Missed", "Wrong"], [(kind, *n.values()) for kind, n in counts.items()]
        )
    rows = [(CLASSES[name], found.count, found.gain) for name, found in analysis.errors.items()]
    return Table(["Error", "Count", "Gain"], rows)


def by_dataset_csv(analyses: Mapping[str, Analysis]) -> Table:
    """Return each dataset's `csv_table`, one below another, with the dataset's name in front."""
    tables = {dataset: csv_table(analysis) for dataset, analysis in analyses.items()}
    rows = [[dataset, *row] for dataset, table in tables.items() for row in table.rows]
    return Table(["Dataset", *next(iter(tables.values())).header], rows)


def rate_table(analysis: Analysis, by: Grouping) -> Table:
    """Return the rates in each group that has links, and then over all links."""
    rows = []
    for group, rates in [*analysis.rates.by[by].items(), ("all", analysis.rates.overall)]:
        if group == "all" or any(rate.links for rate in rates.values()):
            row: list[Cell] = [group]
            for rate in rates.values():
                row += [rate.value, short_interval(rate.interval), fraction(rate)]
            rows.append(row)
    header = [f"Links by {GROUPING_TITLES[by]}", "Missed %", "95% CI", "Links", "Wrong %", "95% CI", "Links"]
    return Table(header, rows)


def mention_table(mentions: MentionFigures, by: MentionGrouping) -> Table:
    """Return mention recall and precision in each group. A mention that is left alone counts as found."""
    rows = []
    for group, sides in [*mentions.by[by].items(), ("all", mentions.overall)]:
        if group == "all" or any(side.mentions for side in sides):
            row: list[Cell] = [group]
            for side in sides:
                row += [side.share, FigureText(f"{side.found}/{side.mentions}")]
            rows.append(row)
    return Table([f"Mentions by {by}", "Recall", "Found", "Precision", "In the key"], rows)


def short_interval(interval: Interval | None) -> FigureText:
    """Return an interval in whole points, which keeps a table narrow, or in tenths if it lies near 0."""
    if not interval:
        return FigureText(UNDEFINED)
    low, high = interval
    decimals = 1 if max(abs(low), abs(high)) < 10 else 0
    return FigureText(f"[{low:z.{decimals}f}, {high:z.{decimals}f}]")


def fraction(rate: Rate) -> FigureText:
    """Return a rate's errors over its links, such as "490/1432"."""
    return FigureText(f"{rate.errors}/{rate.links}")


def error_fields(analysis: Analysis, key: Mapping[str, Document], examples: int | None) -> dict[str, Any]:
    """Return the fields of `harness errors --json`. If `examples` is None, every error is listed."""
    errors = {
        name: {
            "count": found.count,
            "gain": found.gain,
            "alone": found.alone,
            "examples": _example_records(name, found, key, examples),
        }
        for name, found in analysis.errors.items()
    }
    links = _rate_fields(analysis.rates.overall)
    for by, groups in analysis.rates.by.items():
        links[f"by_{by}"] = {group: _rate_fields(rates) for group, rates in groups.items()}
    links["examples"] = [
        record for error in LINK_ERRORS for record in _link_records(analysis, error, key, examples)
    ]
    return {
        "conll": analysis.conll,
        "summary": analysis_summary(analysis),
        "standouts": list(map(_standout_fields, analysis.standouts)),
        "mentions": _mentions_fields(analysis.mentions) if analysis.mentions else None,
        "errors": errors,
        "links": links,
    }


def _rate_fields(rates: RateRow) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for error, rate in rates.items():
        fields[error] = rate.errors
        fields[DENOMINATORS[error]] = rate.links
        fields[f"{error}_rate"] = rate.value
        fields[f"{error}_interval"] = rate.interval
    return fields


def _standout_fields(found: Standout) -> dict[str, Any]:
    return {
        "error": found.error,
        "slice": dict(found.slice),
        "errors": found.rate.errors,
        "links": found.rate.links,
        "rate": found.rate.value,
        "rate_elsewhere": found.elsewhere.value,
    }


def _mentions_fields(mentions: MentionFigures) -> dict[str, Any]:
    fields = _mention_row_fields(mentions.overall)
    for by, groups in mentions.by.items():
        fields[f"by_{by}"] = {group: _mention_row_fields(row) for group, row in groups.items()}
    return fields | {
        "shared": {"conll": mentions.shared_conll, "muc": mentions.shared_muc},
        "lost_to_mentions": mentions.lost_to_mentions,
        "lost_to_links": mentions.lost_to_links,
    }


def _mention_row_fields(row: MentionRow) -> dict[str, Any]:
    key, response = row
    return {
        "recall": key.share,
        "key_mentions": key.mentions,
        "missing": key.mentions - key.found,
        "alone_in_response": key.alone,
        "precision": response.share,
        "response_mentions": response.mentions,
        "extra": response.mentions - response.found,
        "alone_in_key": response.alone,
    }


def _example_records(
    error_class: str, found: ErrorClass, key: Mapping[str, Document], count: int | None
) -> list[ErrorRecord]:
    return [example_record(error_class, example, key) for example in sample(found.examples, count, _DOCUMENT)]


def _link_records(
    analysis: Analysis, error: LinkError, key: Mapping[str, Document], count: int | None
) -> list[ErrorRecord]:
    links = [link for link in analysis.links if link.error == error]
    return [link_record(link, key) for link in sample(links, count, _DOCUMENT)]
