"""The `harness` command line.

Each module in this folder is one subcommand, and defines it as `command`. It is imported only when it is
run, so that no command pays for another's libraries. What they have in common is in `shared/`.
"""

import atexit
import gc
import os
from importlib import import_module

import click

from harness.cli.shared.exits import exit_codes, guarded_streams
from harness.execution.garbage import OBJECTS_BETWEEN_COLLECTIONS

# Each command's module, and its line in `harness --help`.
COMMANDS = {
    "score": ("score", "Score a response against a key."),
    "compare": ("compare", "Test whether the differences between systems are real."),
    "errors": ("errors", "Show where a response loses its points."),
    "diff": ("diff", "List the links that were fixed and broken between two responses."),
    "check": ("check", "Fail if a run is worse than a baseline."),
    "evaluate": ("evaluate", "Train systems, run them on a held-out split and score them."),
    "report": ("report", "Print a run as the papers' tables, or write it as a web page."),
    "dashboard": ("dashboard", "Browse the stored runs."),
    "runs": ("runs", "List the stored runs."),
    "export": ("export", "Write a stored system's predictions to a file."),
    "systems": ("systems", "List the registered systems."),
    "data": ("data", "List and fetch corpora."),
    "resolve": ("resolve", "Find the chains in a plain text."),
    "train": ("train", "Train a model for `resolve` and save it."),
    "convert": ("convert", "Write a file in another format."),
    "validate": ("validate", "List all the faults of a file."),
    "scorer.pl": ("scorer_pl", "Stand in for the CoNLL-2012 scorer."),
    "corefud-scorer": ("corefud_scorer", "Stand in for the CorefUD scorer."),
}
READING_COMMANDS = (
    "score",
    "compare",
    "errors",
    "diff",
    "convert",
    "validate",
    "scorer.pl",
    "corefud-scorer",
)
"""These multiply no large matrices and run no user's code, so they can skip some work at start and exit."""


def _spare_memory_work() -> None:
    """Set up the process for imports and documents, which are many small objects with no cycles."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # Python would collect garbage on the way out
    # glibc keeps freed memory for reuse only in proportion to the largest block that it has seen freed. It
    # gives the rest back to the system, which would clear it anew for each block of a file.
    bytes(30 * 2**20)


class LazyGroup(click.Group):
    """The group of subcommands. It imports each on demand, applies the settings and sets the exit code."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        if cmd_name in READING_COMMANDS:
            os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy would start a thread for each core
        if cmd_name in READING_COMMANDS or cmd_name == "evaluate":  # which runs users' code only in children
            _spare_memory_work()
        module, _ = COMMANDS[cmd_name]
        command: click.Command = import_module(f"{__name__}.{module}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        from harness.cli.shared.defaults import defaults_for
        from harness.cli.shared.earlier_results import outdate_earlier_results
        from harness.config import CONFIGURABLE

        outdate_earlier_results(args[0], args[1:])
        name, command, rest = super().resolve_command(ctx, args)
        if command and name in CONFIGURABLE:
            ctx.default_map = {name: defaults_for(name, command)}
        return name, command, rest

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with guarded_streams():  # --help and --version print here
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> None:
        with guarded_streams(), exit_codes():
            super().invoke(ctx)


def _print_version(ctx: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted:
        from harness.scorers.version import __version__

        click.echo(f"harness {__version__}")
        ctx.exit()


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--version",
    is_flag=True,
    callback=_print_version,
    expose_value=False,
    is_eager=True,
    help="Show the version.",
)
def main() -> None:
    """Score, compare and gate coreference resolvers."""
