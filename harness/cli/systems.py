"""The command `harness systems`, which lists the systems, or one system's settings."""

import click

from corefio import InputError
from corefio.inert import printable
from harness.cli.shared.options import json_option
from harness.cli.shared.output import print_json, print_tables
from harness.loading.specs import plugins, specs_of
from harness.reports.table import Table
from harness.systems.registry import SYSTEMS


@click.command()
@click.argument("system", required=False)
@json_option
def command(system: str | None, as_json: bool) -> None:
    """List the built-in and installed systems, or the settings of SYSTEM with their defaults."""
    if system:
        _show_settings(system, as_json)
        return
    rows = [(name, entry.quick, entry.summary) for name, entry in SYSTEMS.items()]
    rows += [(name, False, f"Installed: {point.value}") for name, point in plugins().items()]
    if as_json:
        print_json({"systems": [dict(zip(("name", "quick", "summary"), row, strict=True)) for row in rows]})
        return
    shown = [[name, "yes" if quick else "no", summary] for name, quick, summary in rows]
    note = "Quick systems run by default. `harness systems NAME` lists a system's settings."
    print_tables([Table(["System", "Quick", "What"], shown, note=note)])


def _show_settings(system: str, as_json: bool) -> None:
    from harness.evaluation.inspection import capabilities_of  # the list needs none of this

    [spec] = specs_of([system], {})
    capabilities = capabilities_of(spec, to_run=False)
    if capabilities.failure:
        raise InputError(" ".join(capabilities.failure), "correct the system's code", spec.name)
    if as_json:
        print_json({"name": spec.name, "settings": capabilities.settings})
    elif capabilities.settings:
        rows = [
            [name, str(value).lower() if isinstance(value, bool | None) else str(value)]
            for name, value in capabilities.settings.items()
        ]
        note = f"Change one with `harness evaluate --set {spec.name}.NAME=VALUE`."
        print_tables([Table(["Setting", "Default"], rows, note=note)])
    else:
        click.echo(printable(f"{spec.name} has no settings."))
