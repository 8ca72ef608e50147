"""Printing the results and warnings of a command, so that text from users' files stays text."""

import re
from collections.abc import Iterable
from typing import Any

import click
import msgspec

from corefio.inert import CONTROLS, INLINE_COMMAND, printable
from harness.reports.table import Table, TableFormat


def print_json(content: Any) -> None:
    """Print the content as indented JSON."""
    # The hook is for a table's undefined figures, which are a subclass of float.
    print_json_text(msgspec.json.format(msgspec.json.encode(content, enc_hook=float), indent=2).decode())


def print_json_text(text: str) -> None:
    """Print JSON with escapes for whatever a terminal or a CI runner would obey. It reads back the same."""

    def escaped(found: re.Match[str]) -> str:
        return "".join(f"\\u{ord(character):04x}" for character in found[0])

    click.echo(INLINE_COMMAND.sub(escaped, CONTROLS.sub(escaped, text.rstrip())).encode())


def print_tables(tables: Iterable[Table], format: TableFormat = "table") -> None:
    """Print the tables with a blank line between them."""
    click.echo("\n\n".join(table.render(format) for table in tables))


def warn(messages: Iterable[str]) -> None:
    """Print each message as a warning on standard error."""
    for message in messages:
        click.echo(f"Warning: {printable(message)}", err=True)
