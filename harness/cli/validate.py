"""`harness validate`: listing all the faults of a file, where other commands stop at the first."""

import sys
from typing import Literal

import click

from corefio.files.source import as_unicode
from corefio.inert import printable
from corefio.problems import InputError, summarize
from corefio.validation import Findings, validate
from harness.cli.shared.exits import BAD_INPUT, print_error
from harness.cli.shared.options import ROLES, choice, json_option, source_format_option
from harness.cli.shared.output import print_json, warn
from harness.findings.wording import counted
from harness.inputs.paths import named_split


@click.command()
@click.argument("file")
@source_format_option
@click.option(
    "--chains",
    type=choice(Literal["predicted", "gold"]),
    help="Which to take from a file that holds both. Default: predicted.",
)
@json_option
def command(file: str, source_format: str | None, chains: str | None, as_json: bool) -> None:
    """List all the faults of FILE, a folder, CORPUS:SPLIT or - (standard input). Exit 2 if it has any."""
    split = named_split(file)
    findings = validate(split.documents() if split else file, source_format, ROLES[chains])
    warnings = summarize(findings.notices)
    warn(warnings)
    for fault in findings.faults:
        print_error(fault)
    if as_json:
        faults = [_record(fault) for fault in findings.faults]
        about = {"formats": findings.formats, **findings.counts}
        print_json({"valid": not faults, **about, "faults": faults, "warnings": warnings})
    else:
        click.echo(printable(f"{file}: {_summary(findings)}"))
    if findings.faults:
        sys.exit(BAD_INPUT)


def _record(fault: InputError) -> dict[str, object]:
    """Return a fault's fields. A file's name may hold bytes that are not UTF-8, which JSON cannot."""
    return vars(fault) | {"file": fault.file and as_unicode(fault.file)}


def _summary(findings: Findings) -> str:
    if findings.faults:
        return counted(len(findings.faults), "fault")
    counts = ", ".join(f"{name}: {count:,}" for name, count in findings.counts.items())
    return f"valid {' and '.join(findings.formats)} ({counts})"
