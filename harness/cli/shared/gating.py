"""What `check`, `score` and `evaluate` do with a run: write it, judge it, and report the verdict."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import combinations
from pathlib import Path
from typing import Any, Literal

import click

from corefio import InputError
from corefio.files.output import PathLike, write_text
from corefio.inert import printable
from harness.cli.shared.command_line import repeatable_command
from harness.cli.shared.exits import REGRESSION
from harness.cli.shared.gate_options import REPORTS, GateOptions, refuse_idle_options
from harness.cli.shared.options import is_typed
from harness.cli.shared.output import warn
from harness.gate.accepting import accept
from harness.gate.checking import judge
from harness.gate.preconditions import check_baseline
from harness.gate.report import render
from harness.gate.tolerances import Tolerances
from harness.gate.verdict import Verdict
from harness.runs import attempts
from harness.runs.comparable import check_comparable
from harness.runs.output_files import check_output, remove_report, same_file, write_run
from harness.runs.run import CorpusInfo, Run
from harness.runs.store import Store
from harness.scorers.signature import Signature


class Gate:
    """What one command does with its run, as its options ask.

    It is made before the work, so that faults show early and a baseline called `latest` is a past run.
    """

    def __init__(self, options: GateOptions, inputs: Sequence[PathLike]) -> None:
        if _renews_configured_baseline(options):
            refuse_idle_options()
            options = options._replace(baseline=None)
        _check_files(options, inputs)
        self._options, self._store = options, Store()
        self._tolerances = Tolerances.of(options.tolerance)
        self._baseline: Run | None = None
        if options.baseline is not None and not options.accept:
            self._baseline = self._store.find(options.baseline, finished=True)
            check_baseline(self._baseline, self._tolerances, options.baseline)

    def check_early(self, corpus: CorpusInfo, signature: Signature) -> None:
        """Refuse now, rather than after training, a run that cannot be compared with the baseline."""
        if self._options.accept and corpus.limited_from:
            raise InputError("a run with --limit cannot be a baseline", "leave out --limit or --accept")
        if self._baseline:
            check_comparable(self._baseline, corpus, signature)

    def take_new(self, run: Run) -> Verdict | None:
        """Write and judge the run that this command has just stored."""
        self._store.save_command(run.id, repeatable_command(click.get_current_context(), run))
        out = self._options.out
        if out and not write_run(out, run):
            why = "a system crashed in this one" if run.failures else "this one has a --limit"
            warn([f"{out} keeps its run, since {why}"])
            out = None
        attempts.finish(self._store.root, attempts.names_of(run.label, out))
        return self.take(run, None)

    def take(self, run: Run, name: str | None) -> Verdict | None:
        """Accept a run, or judge it and write the reports. There is no verdict without a baseline."""
        if self._options.accept and self._options.baseline:
            _accept(self._options.baseline, run)
        if self._baseline is None:
            return None
        verdict = judge(
            self._baseline,
            run,
            self._tolerances,
            self._store,
            self._options.baseline,
            name,
            self._options.quote,
        )
        warn(verdict.warnings)
        _write_reports(verdict, self._options)
        return verdict


def verdict_fields(verdict: Verdict | None) -> dict[str, Any]:
    """Return what a verdict adds to a command's JSON."""
    if verdict is None:
        return {}
    return {"passed": verdict.passed, "regressions": verdict.regressions, "check": verdict}


def show_verdict(verdict: Verdict | None, output: str = "table") -> None:
    """Print the report after the command's own tables, on stderr if it would spoil their CSV or LaTeX."""
    if verdict is not None:
        text = render(verdict, "markdown" if output == "markdown" else "table")
        click.echo(f"\n{text}", err=output in ("csv", "latex"))


def exit_if_failed(verdict: Verdict | None) -> None:
    """Exit with the code for a regression, if there is a verdict and it is a failure."""
    if verdict is not None and not verdict.passed:
        click.get_current_context().exit(REGRESSION)


def _renews_configured_baseline(options: GateOptions) -> bool:
    """Return whether a typed --out names the configured baseline, which is then written and not checked."""
    if options.out is None or options.baseline is None:
        return False
    return is_typed("out") and not is_typed("baseline") and same_file(options.out, options.baseline)


def _reports(options: GateOptions) -> dict[Literal["markdown", "junit"], str]:
    """Return the file of each report that was asked for."""
    return {kind: file for kind in REPORTS if (file := getattr(options, kind)) is not None}


def _check_files(options: GateOptions, inputs: Sequence[PathLike]) -> None:
    """Refuse outputs that would overwrite each other, an input, or a file of another kind."""
    files = [("baseline", options.baseline), ("out", options.out), *_reports(options).items()]
    given = [(option, file) for option, file in files if file is not None]
    for (one, first), (other, second) in combinations(given, 2):
        if same_file(first, second):
            fix = "give each its own file; --accept replaces a baseline"
            raise InputError(f"--{one} and --{other} name the same file", fix, second)
    if options.out is not None:
        check_output(options.out, "run", inputs)
    if options.baseline is None:
        return
    if options.accept:
        if not (os.path.isfile(options.baseline) or Path(options.baseline).suffix):
            fix = "name one, such as baseline.json"
            raise InputError("only a file can take a new baseline", fix, options.baseline)
        check_output(options.baseline, "run", inputs)
        return
    for kind, file in _reports(options).items():
        check_output(file, kind, inputs)


def _accept(file: str, run: Run) -> None:
    if run.failures:
        warn([f"{file} is left as it was, since a system crashed"])
        return
    accept(file, run)
    click.echo(printable(f"{file} now holds the run {run.id}."), err=True)


def _write_reports(verdict: Verdict, options: GateOptions) -> None:
    """Write them all or none, since a command that fails to write one ends without a verdict."""
    with ExitStack() as written:
        for kind, file in _reports(options).items():
            write_text(file, render(verdict, kind) + "\n")
            written.callback(remove_report, file, kind)
        written.pop_all()
