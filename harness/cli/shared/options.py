"""The options that several commands share."""

from collections.abc import Callable
from typing import Any, Literal, TypeVar, get_args

import click
from click.core import ParameterSource

from corefio.files.source import Role
from harness.reports.table import TableFormat
from harness.scorers.protocol import AceEdition, AceValuation, Match, ProtocolName, SingletonRule

F = TypeVar("F", bound=Callable[..., Any])


def choice(literal: Any) -> click.Choice[Any]:
    """Return the type of an option that takes one of a Literal's values, in any letter case."""
    return click.Choice(get_args(literal), case_sensitive=False)


def together(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    """Return one decorator that adds all these options, in this order."""

    def apply(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


# Their values are the keyword arguments of `harness.scorers.protocol.Options`.
protocol_options = together(
    click.option(
        "--protocol", type=choice(ProtocolName), help="Whose rules apply. Default: the key's official scorer."
    ),
    click.option("--singletons", type=choice(SingletonRule), help="Whether entities of one mention count."),
    click.option("--match", type=choice(Match), help="When two mentions are the same."),
    click.option("--ace-edition", type=choice(AceEdition), help="Default: 2007."),
    click.option("--ace-valuation", type=choice(AceValuation), help="Default: level."),
)
repair_option = click.option(
    "--repair", is_flag=True, help="Align a miscopied response to the key's words, and drop its broken marks."
)
# These are the options of the commands that read a key and responses from files.
file_format_options = together(
    repair_option,
    click.option("--key-format", metavar="FORMAT", help="Override the recognised format of the key."),
    click.option(
        "--response-format", metavar="FORMAT", help="Override the recognised format of the response."
    ),
)
source_format_option = click.option(
    "--from", "source_format", metavar="FORMAT", help="Override the recognised format."
)
ROLES: dict[str | None, Role] = {"gold": "key", "predicted": "response", "none": "response", None: "response"}
"""The role in which a file is read for each value of --chains."""
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")

part_options = together(
    click.option("--document", "documents", multiple=True, metavar="ID", help="Only these documents."),
    click.option("--by", type=choice(Literal["dataset"]), help="Also take each on its own."),
)
"""These say which parts of the key `errors` and `diff` analyse."""


def format_option(formats: Any = Literal[TableFormat, "json"]) -> Callable[[F], F]:
    """Return the options --json and --format, which takes one of a Literal's values: by default the first."""
    default = get_args(formats)[0]
    return together(
        click.option("--format", "output", type=choice(formats), default=default, show_default=True),
        json_option,
    )


def is_typed(parameter: str) -> bool:
    """Return whether a parameter was given on the command line, and not by a setting or a default."""
    context = click.get_current_context(silent=True)
    return bool(context and context.get_parameter_source(parameter) is ParameterSource.COMMANDLINE)


def refuse_with_run(*parameters: str) -> None:
    """Refuse these parameters, for a command that was given --run."""
    if any(map(is_typed, parameters)):
        raise click.UsageError("A run is already scored, so --run takes no files and no scoring options.")
