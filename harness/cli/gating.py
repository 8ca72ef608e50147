"""The gate's options and outputs, shared by `check`, `score` and `evaluate`.

`harness score` imports this module, so the gate itself is imported only once it is needed.
"""

import os
from collections.abc import Sequence
from itertools import combinations
from typing import TYPE_CHECKING, Any

import click

from corefio import InputError
from harness.cli.exits import REGRESSION
from harness.cli.options import is_typed, together, warn

if TYPE_CHECKING:
    from harness.gate import Verdict
    from harness.gate.report import ReportFormat
    from harness.run import CorpusInfo, Run, Settings

gate_options = together(
    click.option(
        "--tolerance",
        multiple=True,
        metavar="[METRIC=]POINTS",
        help="How far a figure may fall. Default: 0.1. May be repeated.",
    ),
    click.option("--markdown", metavar="FILE", help="Also write the gate's report as Markdown."),
    click.option("--junit", metavar="FILE", help="Also write it as JUnit XML."),
)
run_options = together(
    # The type replaces bytes that are not UTF-8, which JSON cannot hold.
    click.option("--label", metavar="TEXT", type=click.format_filename, help="A name for the stored run."),
    click.option("--out", metavar="FILE", help="Write the run, with no corpus text, for use as a baseline."),
    click.option("--baseline", metavar="RUN", help="Exit with 1 if the run is worse than this one."),
    gate_options,
)


class Gate:
    """Made before the work starts, so that faults show early and `latest` is not the run to come."""

    def __init__(
        self,
        *,
        baseline: str | None,
        tolerance: Sequence[str],
        markdown: str | None,
        junit: str | None,
        out: str | None = None,
        inputs: Sequence[Any] = (),
    ) -> None:
        from corefio.files import check_apart, check_writable
        from harness.gate import Tolerances
        from harness.store import Store

        if is_typed("out") and not is_typed("baseline") and out and baseline and _same_file(out, baseline):
            baseline = None  # the configured baseline is being written afresh
        if baseline is None:
            self.refuse_idle_options()
        files = {"--baseline": baseline, "--out": out, "--markdown": markdown, "--junit": junit}
        _check_distinct({name: file for name, file in files.items() if file is not None})
        for output in (file for file in (out, markdown, junit) if file is not None):
            if output in ("", "-"):
                raise InputError(f"{output!r} is not a file's name", "name a file, or print with --json")
            check_apart(output, *filter(None, inputs))
            check_writable(output)
        self._out, self._reference = out, baseline
        self._reports: dict[ReportFormat, str | None] = {"markdown": markdown, "junit": junit}
        self._tolerances = Tolerances.of(tolerance)
        self._baseline = None if baseline is None else Store().find(baseline)

    @staticmethod
    def refuse_idle_options() -> None:
        """For a command that has no baseline, which would otherwise seem to pass."""
        if any(map(is_typed, ("tolerance", "markdown", "junit"))):
            raise click.UsageError("--tolerance, --markdown and --junit need a --baseline.")

    def check_early(self, corpus: "CorpusInfo", settings: "Settings", signature: str = "") -> None:
        """Refuse now, rather than after training, a run that cannot be compared with the baseline."""
        from harness.gate.comparable import check_comparable

        if self._baseline:
            check_comparable(self._baseline, corpus, settings, signature)

    def judge(self, run: "Run", reference: str | None = None) -> "Verdict | None":
        """Write the files that were asked for. There is no verdict without a baseline."""
        from corefio.files import write_text
        from harness.gate import check
        from harness.gate.report import render

        if self._out:
            write_text(self._out, run.to_json())
        if self._baseline is None:
            return None
        verdict = check(
            self._baseline, run, self._tolerances, references=(self._reference, reference or self._out)
        )
        warn(verdict.warnings)
        for format, file in self._reports.items():
            if file:
                write_text(file, render(verdict, format) + "\n")
        return verdict

    @staticmethod
    def json_fields(verdict: "Verdict | None") -> dict[str, Any]:
        if verdict is None:
            return {}
        return {"passed": verdict.passed, "regressions": verdict.regressions, "check": verdict}

    @staticmethod
    def show(verdict: "Verdict | None", output: str = "table") -> None:
        """After the command's own tables; on stderr if it would spoil their CSV or LaTeX."""
        from harness.gate.report import render

        if verdict:
            text = render(verdict, "markdown" if output == "markdown" else "table")
            click.echo(f"\n{text}", err=output in ("csv", "latex"))

    @staticmethod
    def exit(verdict: "Verdict | None") -> None:
        if verdict and not verdict.passed:
            click.get_current_context().exit(REGRESSION)


def _check_distinct(files: dict[str, str]) -> None:
    for (one, first), (other, second) in combinations(files.items(), 2):
        if _same_file(first, second):
            fix = "give each its own file; `harness check BASELINE RUN --accept` replaces a baseline"
            raise InputError(f"{one} and {other} name the same file", fix, second)


def _same_file(one: str, other: str) -> bool:
    if os.path.exists(one) and os.path.exists(other):
        return os.path.samefile(one, other)
    return os.path.realpath(one) == os.path.realpath(other)
