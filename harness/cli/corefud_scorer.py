"""`harness corefud-scorer`: a stand-in for ufal/corefud-scorer, with its arguments and output."""

import argparse
from typing import NoReturn

import click

from corefio.inert import printable
from corefio.reading import check_stdin_once, stream
from harness.cli.shared.output import warn
from harness.scorers.metrics import registry_name
from harness.scoring import score

METRICS = ("muc", "bcub", "ceafe", "ceafm", "blanc", "lea", "mor", "zero")
IN_CONLL = ("muc", "bcub", "ceafe")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(message))  # it quotes the arguments


def _parser() -> argparse.ArgumentParser:
    """Return an argparse parser like the original's, whose options may be cut short or take many values."""
    parser = _Parser("harness corefud-scorer", description="Stand in for the CorefUD scorer.")
    parser.add_argument("key_file")
    parser.add_argument("sys_file")
    parser.add_argument("-m", "--metrics", choices=["all", *METRICS], nargs="*", default=["all"])
    parser.add_argument("-s", "--keep-singletons", action="store_true")
    parser.add_argument("-a", "--match", choices=["exact", "partial", "head"], default="head")
    parser.add_argument("-x", "--exact-match", action="store_true", help="overrides --match")
    parser.add_argument("-z", "--zero-match-method", choices=["linear", "dependent"], default="dependent")
    return parser


class _Unparsed(click.Command):
    """A command that gets its arguments as typed. click would drop the `--` that ends a list of metrics."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.params["arguments"] = args
        return []


@click.command(cls=_Unparsed)
def command(arguments: list[str]) -> None:
    """Print what the CorefUD scorer prints."""
    given = _parser().parse_args(arguments)
    names = list(METRICS) if "all" in given.metrics else given.metrics
    check_stdin_once(given.key_file, given.sys_file)
    scores = score(
        stream(given.key_file),  # given as documents, a key with no mentions gets the official zeros
        given.sys_file,
        metrics=[*names, "conll"],
        protocol="corefud",
        match="exact" if given.exact_match else given.match,
        singletons="keep" if given.keep_singletons else "drop",
        zeros=given.zero_match_method,
        warn=False,
    )
    warn(scores.warnings)
    subject = ""  # the original names none when it computes only MOR
    if any(name != "mor" for name in names):
        singletons = ", singletons" if given.keep_singletons else ""
        subject = f"coreferential mentions{singletons}, zeros (using {given.zero_match_method} match method)"
    match = scores.protocol.match.replace("partial", "partial-corefud")
    lines = [
        f"The scorer is evaluating {subject} using {match} match evaluation setting.",
        f"The following metrics will be evaluated: {', '.join(names)}",
        "",
    ]
    for name in names:
        figures = scores[registry_name(name)]
        lines += [name, "Recall: {recall:.2f}  Precision: {precision:.2f}  F1: {f1:.2f}".format_map(figures)]
    if set(IN_CONLL) <= set(names):
        lines.append("CoNLL score: {f1:.2f}".format_map(scores["conll"]))
    click.echo("\n".join(lines))
