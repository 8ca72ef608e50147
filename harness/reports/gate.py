"""A verdict for the terminal, for a pull request, for a test-report viewer and for programs."""

from typing import Literal
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import msgspec

from corefio.inert import printable
from harness.gate.verdict import FAILING, Change, Verdict
from harness.reports.error_tables import examples_table
from harness.reports.significance import interval_text
from harness.reports.table import Cell, Table, markdown_text
from harness.scorers.measures import title_of

ReportFormat = Literal["table", "markdown", "junit", "json"]


def render(verdict: Verdict, format: ReportFormat = "table") -> str:
    return {"table": _plain, "markdown": _markdown, "junit": _junit, "json": _json}[format](verdict)


def headline(verdict: Verdict) -> str:
    if verdict.passed:
        improved = f", and {_counted(verdict.improvements, 'improvement')}" if verdict.improvements else ""
        return f"Passed: no regression{improved}"
    systems = dict.fromkeys(change.system for change in verdict.regressions)
    return f"Failed: {_counted(verdict.regressions, 'regression')} in {', '.join(systems)}"


def tables(verdict: Verdict) -> list[Table]:
    """The gated figures, with any other that moved, and then the evidence."""
    shown = [own for own in verdict.changes if own.status != "not gated" or round(own.delta or 0, 2)]
    header = ["System", "Metric", "Baseline", "Current", "Change", "95% interval", "Tolerance", "Result"]
    figures = Table(header, list(map(_row, shown)), note=verdict.signature, settings=verdict.description)
    return [figures, *_evidence(verdict)]


def describe(change: Change) -> str:
    subject = f"{change.system} {_title(change)}".strip()
    if change.status == "crashed":
        return f"{change.system} crashed"
    if change.detail:
        return f"{change.system} {change.detail}"
    if change.delta is None:
        return f"{subject} is {change.status}"
    figures = f"from {change.baseline:.2f} to {change.current:.2f}"
    return f"{subject} {change.status} by {abs(change.delta):.2f}, {figures}"


def _row(change: Change) -> list[Cell]:
    return [
        change.system,
        _title(change),
        None if "baseline" in change.undefined else change.baseline,
        None if "current" in change.undefined else change.current,
        change.delta,
        interval_text(change.interval),
        "" if change.tolerance is None else f"{change.tolerance:g}",
        f"FAIL: {change.status}" if change.status in FAILING else change.status,
    ]


def _title(change: Change) -> str:
    return change.metric if change.baseline is None else title_of(change.metric)


def _counted(changes: list[Change], noun: str) -> str:
    return f"{len(changes)} {noun}{'s' * (len(changes) != 1)}"


def _evidence(verdict: Verdict, system: str | None = None) -> list[Table]:
    losses = [
        (own.system, own.document, title_of(own.metric), own.baseline, own.current, own.cost)
        for own in verdict.documents
        if system in (None, own.system)
    ]
    header = ["System", "Document", "Metric", "Baseline", "Current", "Cost to the run"]
    links = [
        examples_table(
            f"Links that {own.system} newly broke: {len(own.examples)} of {own.count}", own.examples
        )
        for own in verdict.broken_links
        if system in (None, own.system)
    ]
    return [Table(header, losses, "Documents that lost most"), *links] if losses else links


def _remarks(verdict: Verdict) -> list[str]:
    return [f"Run {verdict.run} was checked against {verdict.baseline}.", *verdict.notes]


def _invitation(verdict: Verdict) -> str:
    return "To accept the improvements:" if verdict.passed else "If this change is intended, accept it:"


def _plain(verdict: Verdict) -> str:
    parts = [table.render() for table in tables(verdict)]
    parts.append("\n".join(map(printable, _remarks(verdict))))
    if verdict.accept:
        parts.append(f"{_invitation(verdict)}\n  {printable(verdict.accept)}")
    parts.append("\n  ".join(map(printable, [headline(verdict), *map(describe, verdict.regressions)])))
    return "\n\n".join(filter(None, parts))


def _markdown(verdict: Verdict) -> str:
    def listed(items: list[str]) -> str:
        return "\n".join(f"- {markdown_text(item)}" for item in items)

    parts = [
        f"## {markdown_text(headline(verdict))}",
        listed([describe(change) for change in (*verdict.regressions, *verdict.improvements)]),
        *(table.render("markdown") for table in tables(verdict)),
        listed([*(f"Warning: {warning}" for warning in verdict.warnings), *_remarks(verdict)]),
        verdict.accept and f"{_invitation(verdict)}\n\n    {printable(verdict.accept)}",
    ]
    return "\n\n".join(filter(None, parts))


def _junit(verdict: Verdict) -> str:
    """A test case for each gated figure of each system."""
    cases = [change for change in verdict.changes if change.status != "not gated"]
    totals = {
        "name": "harness check",
        "tests": str(len(cases)),
        "failures": str(len(verdict.regressions)),
        "errors": "0",
    }
    root = Element("testsuites", totals)
    suite = SubElement(root, "testsuite", totals)
    SubElement(SubElement(suite, "properties"), "property", name="signature", value=verdict.signature)
    for change in cases:
        case = SubElement(suite, "testcase", classname=change.system, name=change.metric or change.status)
        if change.status in FAILING:
            evidence = [table.render() for table in _evidence(verdict, change.system)]
            failure = SubElement(case, "failure", message=describe(change), type=change.status)
            failure.text = "\n\n".join([describe(change), *evidence, *verdict.notes])
    indent(root)
    # XML has no way to write control characters, or these two.
    text = tostring(root, encoding="unicode").replace("\ufffe", " ").replace("\uffff", " ")
    return "\n".join(['<?xml version="1.0" encoding="utf-8"?>', *map(printable, text.split("\n"))])


def _json(verdict: Verdict) -> str:
    return msgspec.json.format(msgspec.json.encode(verdict), indent=2).decode()
