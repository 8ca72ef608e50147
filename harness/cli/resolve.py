"""The command `harness resolve`, which finds the chains in a plain text."""

import os
import sys
from dataclasses import replace
from pathlib import Path

import click

from corefio import InputError
from corefio.files.output import STANDARD_STREAM, check_not_an_input, check_writable
from corefio.formats.common.losses import WHOLE_MENTIONS
from corefio.problems import SHOWN, Notice, summarize
from corefio.writing import WRITERS, write, writer_for
from harness.cli.shared.exits import SYSTEM_CRASHED, print_error
from harness.cli.shared.output import print_json, warn
from harness.converting import with_tree_heads
from harness.evaluation.crashes import attempt
from harness.execution.progress import status_line, statuses_to
from harness.loading.settings import parse_assignments
from harness.reports.resolved_text import as_data, bracketed, crossing
from harness.text.resolver import MAX_CHARACTERS, Resolver, check_text

_CROSSING = "a mention crosses another, so it has no brackets here; --json and --out hold it"
_ANNOTATED = tuple(suffix for writer in WRITERS.values() for suffix in writer.suffixes if suffix != ".txt")


@click.command()
@click.argument("file", default=STANDARD_STREAM)
@click.option("--system", metavar="NAME", help="Default: the model's first, which is ranker.")
@click.option("--model", metavar="FILE", help="Written by `harness train`. Default: the one trained on GUM.")
@click.option("--set", "assignments", metavar="SYSTEM.NAME=VALUE", multiple=True, help="A system's setting.")
@click.option("--out", metavar="FILE", help="Write this file, in the format of its extension.")
@click.option("--to", metavar="FORMAT", help=f"The format to write: {', '.join(WRITERS)}.")
@click.option("--singletons", type=click.Choice(["keep", "drop"]), default="drop", show_default=True)
@click.option("--json", "as_json", is_flag=True, help="Print the chains with their character offsets.")
def command(
    file: str,
    system: str | None,
    model: str | None,
    assignments: tuple[str, ...],
    out: str | None,
    to: str | None,
    singletons: str,
    as_json: bool,
) -> None:
    """Find the chains in FILE, an English text in UTF-8. Without FILE, or with -, read standard input."""
    if to and not out:
        out = STANDARD_STREAM
    if out:
        if as_json and out == STANDARD_STREAM:
            raise click.UsageError("--json takes standard output, so give a file with --out.")
        writer_for(out, to)
        check_not_an_input(out, file, *filter(None, [model]))
        check_writable(out)
    text = _read(file)
    resolver = Resolver(system, model, settings=parse_assignments(assignments))
    with (
        status_line() as show,
        statuses_to(show, resolver.spec.name),
        attempt(resolver.spec, "resolving") as tried,
    ):
        document = resolver(text, singletons=singletons == "keep")
    if tried.failure:
        print_error(tried.failure.report(resolver.spec.name))
        sys.exit(SYSTEM_CRASHED)
    document = replace(document, id="text" if file == STANDARD_STREAM else Path(file).stem)
    if out:
        # Mentions matter to the user; the parse does not.
        warn(summarize(write([with_tree_heads(document)], out, to, report=WHOLE_MENTIONS)))
    if as_json:
        print_json(as_data(document))
    elif not out:
        warn(summarize(Notice(_CROSSING, document.quote(*mention)[:SHOWN]) for mention in crossing(document)))
        click.echo(bracketed(document, coloured=not os.environ.get("NO_COLOR")).rstrip())


def _read(file: str) -> str:
    """Return the checked text of a file or of standard input, read in one pass since it may be a pipe."""
    name = "standard input" if file == STANDARD_STREAM else file
    if file.lower().endswith(_ANNOTATED):
        fix = "give plain text; `harness evaluate --test` runs systems on annotated files"
        raise InputError("this is named like an annotated file", fix, name)
    try:
        with click.open_file(file, "rb") as stream:
            # A character takes up to four bytes, so this is enough to tell that a text is too long.
            text: str = stream.read(4 * MAX_CHARACTERS + 4).decode("utf-8-sig", "surrogateescape")
    except OSError as error:
        raise InputError(
            f"cannot be read: {error.strerror}", "check the path and permissions", name
        ) from error
    check_text(text, name)
    if not text.strip():
        raise InputError("there is no text here", "give the text to resolve", name)
    return text
