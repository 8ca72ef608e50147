"""The links that changed between two responses, as the report, the CSV and the JSON of `harness diff`."""

from collections.abc import Mapping, Sequence
from typing import Any

from corefio import Document
from harness.findings.error_records import ErrorRecord, change_record, sample
from harness.findings.error_summaries import diff_summary
from harness.reports.error_tables import DENOMINATORS, GROUPING_TITLES, fraction, short_interval
from harness.reports.examples import Examples, Section, Sentences
from harness.reports.table import Cell, Table
from harness.scorers.analysis import ChangedLink, Diff, LinkError
from harness.scorers.analysis.rates import ChangeRow, RateChange
from harness.scorers.analysis.standouts import Shift

_TITLES: dict[LinkError, str] = {"missed": "Key links missed", "wrong": "Response links wrong"}


def diff_report(
    diff: Diff, key: Mapping[str, Document], examples: int, settings: str, signature: str
) -> list[Section]:
    """Return the summary, the change in each rate, and a sample of the broken links and of the fixed ones."""
    sections: list[Section] = [
        Sentences(diff_summary(diff)),
        change_table(diff, "missed")._replace(settings=settings),
        change_table(diff, "wrong")._replace(note=signature),
    ]
    for title, changes in (("Broken", diff.broken), ("Fixed", diff.fixed)):
        if records := _records(changes, key, examples):
            sections.append(Examples(f"{title}: {len(records)} of {len(changes)}", records))
    return sections


def change_table(diff: Diff, error: LinkError) -> Table:
    """Return the change in one rate over all links, and under each grouping in which anything changed."""
    header = [_TITLES[error], "Old %", "New %", "Change", "95% CI", "Old links", "New links"]
    rows = [_change_row("all", diff.rates.overall[error])]
    for by, groups in diff.rates.by.items():
        changes = {group: row[error] for group, row in groups.items()}
        changes = {group: change for group, change in changes.items() if change.old.links or change.new.links}
        if len(changes) > 1 and any(change.old != change.new for change in changes.values()):
            rows.append([f"by {GROUPING_TITLES[by]}", *[""] * (len(header) - 1)])
            rows += [_change_row(f"  {group}", change) for group, change in changes.items()]
    return Table(header, rows)


def _change_row(group: str, change: RateChange) -> list[Cell]:
    old, new = change.old, change.new
    interval = short_interval(change.interval)
    return [group, old.value, new.value, change.value, interval, fraction(old), fraction(new)]


def changed_links_table(diff: Diff, key: Mapping[str, Document], examples: int | None = None) -> Table:
    """Return a row for each broken link and each fixed one, or for a sample of `examples` of each."""
    columns = ["dataset", "document", "sentence", "error", "kind", "pronoun_type", "distance", "chain_length"]
    header = ["change", *columns, "start", "end", "anaphor", "antecedent", "old", "new", "sentence_text"]
    rows = []
    for name, changes in (("broken", diff.broken), ("fixed", diff.fixed)):
        for record in _records(changes, key, examples):
            anaphor, antecedent = record["anaphor"], record["antecedent"]
            row = [name, *(record[column] for column in columns)]
            row += [*anaphor["span"], anaphor["text"], antecedent["text"]]
            row += [record["old"]["description"], record["new"]["description"], record["sentence_text"]]
            rows.append(row)
    return Table(header, rows)


def diff_fields(diff: Diff, key: Mapping[str, Document], examples: int | None) -> dict[str, Any]:
    """Return the fields of `harness diff --json`. If `examples` is None, every changed link is listed."""
    rates: dict[str, Any] = _change_fields(diff.rates.overall)
    for by, groups in diff.rates.by.items():
        rates[f"by_{by}"] = {group: _change_fields(row) for group, row in groups.items()}
    return {
        "summary": diff_summary(diff),
        "counts": {"fixed": len(diff.fixed), "broken": len(diff.broken)},
        "shifts": list(map(_shift_fields, diff.shifts)),
        "rates": rates,
        "fixed": _records(diff.fixed, key, examples),
        "broken": _records(diff.broken, key, examples),
    }


def _change_fields(row: ChangeRow) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for error, change in row.items():
        fields[error] = {
            name: {error: rate.errors, DENOMINATORS[error]: rate.links, "rate": rate.value}
            for name, rate in (("old", change.old), ("new", change.new))
        }
        fields[error] |= {"delta": change.value, "interval": change.interval}
    return fields


def _shift_fields(shift: Shift) -> dict[str, Any]:
    return {
        "error": shift.error,
        "slice": dict(shift.slice),
        "old": shift.change.old.value,
        "new": shift.change.new.value,
        "broken": shift.broken,
        "fixed": shift.fixed,
    }


def _records(
    changes: Sequence[ChangedLink], key: Mapping[str, Document], count: int | None
) -> list[ErrorRecord]:
    return [change_record(change, key) for change in sample(changes, count, lambda one: one.link.document)]
