"""`harness convert`: rewriting documents and their chains in another file format."""

from pathlib import Path

import click

from corefio import InputError
from corefio.files.output import check_not_an_input
from corefio.problems import Notice, summarize
from corefio.reading import check_stdin_once, stream
from corefio.writing import WRITERS
from harness.cli.shared.options import ROLES, repair_option, source_format_option
from harness.cli.shared.output import warn
from harness.converting import convert
from harness.inputs.paths import stream_input

_BOTH = "the input holds gold chains and a prediction; the prediction was taken (see --chains)"


@click.command()
@click.argument("source", metavar="INPUT")
@click.argument("output")
@click.option("--to", metavar="FORMAT", help=f"One of {', '.join(WRITERS)}. Default: by OUTPUT's extension.")
@source_format_option
@click.option(
    "--chains",
    type=click.Choice(["predicted", "gold", "none"], case_sensitive=False),
    help="Which to take from a file that holds both, or none, to make a system's input. Default: predicted.",
)
@click.option(
    "--key", metavar="KEY", help="Write the chains into a copy of this key, as official scorers need."
)
@repair_option
def command(
    source: str,
    output: str,
    to: str | None,
    source_format: str | None,
    chains: str | None,
    key: str | None,
    repair: bool,
) -> None:
    """Write INPUT, which is a file, a folder or CORPUS:SPLIT, as OUTPUT. Either may be - for a stream.

    If OUTPUT is a folder or a .zip archive, it gets a file for each file of the key, or else of INPUT.
    """
    check_stdin_once(source, key)
    check_not_an_input(output, source)
    notices: list[Notice] = []
    if chains is None and _holds_both(source, source_format):
        notices.append(Notice(_BOTH))
    documents = stream_input(source, source_format, ROLES[chains])
    notices += convert(documents, output, to, key or None, repair=repair, with_chains=chains != "none")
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
