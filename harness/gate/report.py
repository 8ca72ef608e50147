"""The regression gate's verdict as a report: plain text, Markdown or JUnit XML.

The gate compares a run with a baseline. Each `Change` is one figure of one system, and a gated figure fails
if it falls by more than its tolerance. The evidence for a failure is the documents that lost most and the
links that newly broke.
"""

from collections.abc import Sequence
from typing import Literal
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from corefio.inert import printable
from harness.findings.wording import counted
from harness.gate.verdict import FAILING, Change, Verdict
from harness.reports.examples import Examples, Section, Sentences
from harness.reports.significance import interval_text
from harness.reports.table import Cell, FigureText, Table, markdown_text
from harness.scorers.measures import title_of

VerdictFormat = Literal["table", "markdown", "junit"]


def render(verdict: Verdict, format: VerdictFormat = "table") -> str:
    """Return the whole report in this format."""
    return {"table": _plain, "markdown": _markdown, "junit": _junit}[format](verdict)


def headline(verdict: Verdict) -> str:
    """Return one line that says whether the run passed and, if not, which systems failed."""
    if not verdict.passed:
        systems = dict.fromkeys(change.system for change in verdict.regressions)
        return f"Failed: {counted(len(verdict.regressions), 'regression')} in {', '.join(systems)}"
    if verdict.improvements:
        return f"Passed: no regression, and {counted(len(verdict.improvements), 'improvement')}"
    return "Passed: no regression"


def figure_table(verdict: Verdict, changes: Sequence[Change]) -> Table:
    """Return a table of the gated figures among these changes, and of any other that moved."""
    shown = [change for change in changes if change.status != "not gated" or _visibly_moved(change)]
    header = ["System", "Metric", "Baseline", "Current", "Change", "95% interval", "Tolerance", "Result"]
    return Table(header, list(map(_row, shown)), note=verdict.signature, settings=verdict.description)


def loss_tables(verdict: Verdict, system: str | None = None) -> list[Table]:
    """Return a table of the documents that lost most for one system or for all, unless none lost."""
    losses = [
        (loss.system, loss.document, title_of(loss.metric), loss.baseline, loss.current, loss.cost)
        for loss in verdict.documents
        if system is None or loss.system == system
    ]
    header = ["System", "Document", "Metric", "Baseline", "Current", "Cost to the run"]
    return [Table(header, losses, "Documents that lost most")] if losses else []


def describe(change: Change) -> str:
    """Return a change in words, such as "greedy MUC F1 fell by 1.20, from 70.00 to 68.80"."""
    subject = f"{change.system} {_title(change)}".strip()
    if change.status == "crashed":
        return f"{change.system} crashed"
    if change.detail:
        return f"{change.system} {change.detail}"
    if change.delta is None:
        return f"{subject} is {change.status}"
    figures = f"from {change.baseline:.2f} to {change.current:.2f}"
    return f"{subject} {change.status} by {abs(change.delta):.2f}, {figures}"


def _visibly_moved(change: Change) -> bool:
    return change.delta is not None and round(change.delta, 2) != 0


def _row(change: Change) -> list[Cell]:
    return [
        change.system,
        _title(change),
        None if "baseline" in change.undefined else change.baseline,
        None if "current" in change.undefined else change.current,
        change.delta,
        interval_text(change.interval),
        "" if change.tolerance is None else FigureText(f"{change.tolerance:g}"),
        f"FAIL: {change.status}" if change.status in FAILING else change.status,
    ]


def _title(change: Change) -> str:
    title = change.metric if change.baseline is None else title_of(change.metric)
    return title + _on_dataset(change)


def _on_dataset(change: Change) -> str:
    return "" if change.dataset is None else f" on {change.dataset}"


def _sections(verdict: Verdict) -> list[Section]:
    return [figure_table(verdict, verdict.changes), *_evidence(verdict)]


def _evidence(verdict: Verdict, system: str | None = None) -> list[Section]:
    """Return the evidence for one system, or for all of them."""
    evidence: list[Section] = [*loss_tables(verdict, system)]
    for broken in verdict.broken_links:
        if system is None or broken.system == system:
            title = f"Links that {broken.system} newly broke: {len(broken.examples)} of {broken.count}"
            evidence.append(Sentences(broken.summary, f"What changed in {broken.system}"))
            evidence.append(Examples(title, broken.examples))
    return evidence


def _remarks(verdict: Verdict) -> list[str]:
    return [f"Run {verdict.run} was checked against {verdict.baseline}.", *verdict.notes]


def _invitation(verdict: Verdict) -> str:
    return "To accept the improvements:" if verdict.passed else "If this change is intended, accept it:"


def _plain(verdict: Verdict) -> str:
    parts = [section.render() for section in _sections(verdict)]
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
        *(section.render("markdown") for section in _sections(verdict)),
        listed([*(f"Warning: {warning}" for warning in verdict.warnings), *_remarks(verdict)]),
    ]
    if verdict.accept:
        parts.append(f"{_invitation(verdict)}\n\n    {printable(verdict.accept)}")
    return "\n\n".join(filter(None, parts))


def _junit(verdict: Verdict) -> str:
    """Return JUnit XML with a test case for each gated figure of each system."""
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
        name = (change.metric or change.status) + _on_dataset(change)
        case = SubElement(suite, "testcase", classname=change.system, name=name)
        if change.status in FAILING:
            evidence = [section.render() for section in _evidence(verdict, change.system)]
            failure = SubElement(case, "failure", message=describe(change), type=change.status)
            failure.text = "\n\n".join([describe(change), *evidence, *verdict.notes])
    indent(root)
    # XML has no way to write control characters, or these two.
    text = tostring(root, encoding="unicode").replace("\ufffe", " ").replace("\uffff", " ")
    return "\n".join(['<?xml version="1.0" encoding="utf-8"?>', *map(printable, text.split("\n"))])
