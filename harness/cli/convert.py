"""`harness convert`: rewriting documents and their chains in another file format."""

from pathlib import Path

import click

from corefio import InputError
from corefio.files.output import check_not_an_input
from corefio.problems import Notice, summarize
from corefio.reading import check_stdin_once, stream
from corefio.writing import WRITERS, writer_for
from harness.cli.shared.options import ROLES, input_options
from harness.cli.shared.output import warn
from harness.converting import convert

_BOTH = "the input holds gold chains and a prediction; the prediction was taken (see --chains)"


@click.command()
@click.argument("source", metavar="INPUT")
@click.argument("output")
@click.option("--to", metavar="FORMAT", help=f"One of {', '.join(WRITERS)}. Default: by OUTPUT's extension.")
@input_options
@click.option(
    "--key", metavar="KEY", help="Write the chains into a copy of this key, as official scorers need."
)
def command(
    source: str, output: str, to: str | None, source_format: str | None, chains: str | None, key: str | None
) -> None:
    """Write INPUT, a file or a folder, as the one file OUTPUT. Either may be - for a standard stream."""
    check_stdin_once(source, key)
    check_not_an_input(output, source)
    to = writer_for(output, to)
    notices: list[Notice] = []
    if chains is None and _holds_both(source, source_format):
        notices.append(Notice(_BOTH))
    notices += convert(stream(source, source_format, ROLES[chains]), output, to, key or None)
    warn(summarize(notices))


def _holds_both(source: str, format: str | None) -> bool:
    """Return whether the input's first document has gold chains, and a prediction that differs from them."""
    if not (Path(source).is_file() or Path(source).is_dir()):
        return False  # a stream can be read only once
    try:
        gold, predicted = (next(stream(source, format, role), None) for role in ("key", "response"))
    except InputError:
        return False
    if gold is None or predicted is None:
        return False
    return bool(gold.entities) and gold.entities != predicted.entities
