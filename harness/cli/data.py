"""The commands `harness data list` and `harness data fetch`, for the named corpora."""

import click

from corefio.inert import printable
from harness.cli.shared.options import json_option
from harness.cli.shared.output import print_json, print_tables
from harness.corpora import Corpus, data_home
from harness.corpora.manifest import corpus_names
from harness.execution.progress import step
from harness.reports.table import Table

_LISTED = ("title", "splits", "folds", "protocol", "licence", "credit")


@click.group()
def command() -> None:
    """List and fetch corpora. They are kept in the folder that HARNESS_DATA names."""


@command.command("list")
@json_option
def list_corpora(as_json: bool) -> None:
    """Show each corpus, its licence, and whether it is here."""
    rows = [
        {"name": corpus.name, "status": corpus.status}
        | {field: getattr(corpus.manifest, field) for field in _LISTED}
        for corpus in map(Corpus.named, corpus_names())
    ]
    if as_json:
        print_json({"folder": str(data_home()), "corpora": rows})
        return
    shown = [[row["name"], row["status"], row["title"]] for row in rows]
    licences = [[row["name"], row["licence"]] for row in rows]
    print_tables(
        [
            Table(["Corpus", "Status", "What"], shown),
            Table(["Corpus", "Licence"], licences, note=f"Corpora are kept in {data_home()}"),
        ]
    )


@command.command("fetch")
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@click.option(
    "--mirror",
    metavar="URL",
    envvar="HARNESS_MIRROR",
    show_envvar=True,
    help="A server that has the files at URL/owner/repository/commit/path.",
)
def fetch_corpora(names: tuple[str, ...], mirror: str | None) -> None:
    """Download a corpus from its pinned commit. Run again, it fetches what is missing or damaged."""
    from harness.corpora.fetch import fetch, replaced_folder

    for corpus in list(map(Corpus.named, names)):
        manifest = corpus.manifest
        click.echo(f"{manifest.title}\nLicence: {manifest.licence}\nCredit: {manifest.credit}")
        wanted = corpus.missing_or_altered
        if any((corpus.folder / file.path).is_file() for file in wanted):
            click.echo(printable(f"Files that are not the published ones move to {replaced_folder(corpus)}"))
        with step(f"Fetching {len(wanted)} of {len(manifest.files)} files", len(wanted), True) as fetching:
            for _ in fetch(corpus, wanted, mirror):
                fetching.advance(1)
        click.echo(printable(f"The corpus {corpus.name} is ready in {corpus.folder}"))
        if manifest.trains_on and Corpus.named(manifest.trains_on).missing_or_altered:
            click.echo(f"Systems that learn also need `harness data fetch {manifest.trains_on}`")
