"""What a command does first, so that no earlier report or run is taken for its own.

Otherwise a CI job whose command failed could publish yesterday's "Passed", or check yesterday's run.
"""

from typing import Any

import click

from corefio import InputError
from harness.cli.shared.gate_options import REPORTS
from harness.config import settings_for
from harness.runs import attempts
from harness.storage.home import home

GATING_COMMANDS = ("score", "evaluate", "check")

_GATE_OPTIONS = click.Command(
    None,
    params=[
        *(click.Option([f"--{name}"]) for name in ("baseline", "label", "out", *REPORTS)),
        click.Option(["-h", "--help"], is_flag=True),
    ],
    add_help_option=False,
)
"""This parses only the options that say where results go, so that a mistake elsewhere cannot hide them."""


def outdate_earlier_results(command: str, arguments: list[str]) -> None:
    """Remove the reports that a command would write, and record that its run is due.

    This comes before its arguments and settings are checked. Then however the command ends, even by a kill,
    a report that exists is its own.
    """
    if command not in GATING_COMMANDS:
        return
    context = _GATE_OPTIONS.make_context(
        command, list(arguments), resilient_parsing=True, ignore_unknown_options=True
    )
    typed = {name: value for name, value in context.params.items() if isinstance(value, str)}
    if context.params["help"] is True:
        return
    try:
        configured = {key: setting.value for key, setting in settings_for(command).items()}
    except InputError:  # the command itself will report it
        configured = {}
    is_gated = command == "check" or "baseline" in configured or "baseline" in typed
    options = configured | typed
    _remove_reports(options if is_gated else typed)
    if command != "check":
        texts = {key: value for key, value in options.items() if isinstance(value, str)}
        attempts.begin(home(), attempts.names_of(texts.get("label"), texts.get("out")))


def _remove_reports(options: dict[str, Any]) -> None:
    for kind in REPORTS:
        if isinstance(options.get(kind), str):
            # Plain `harness score` must not pay for this import.
            from harness.runs.output_files import remove_report

            remove_report(options[kind], kind)
