"""The command `harness train`, which writes a model for `harness resolve`."""

import sys

import click

from corefio.files.output import check_not_an_input, check_writable
from corefio.inert import printable
from harness.cli.shared.exits import SYSTEM_CRASHED, print_error
from harness.cli.shared.output import warn
from harness.corpora import Corpus
from harness.evaluation.splits import corpus_side, file_side
from harness.evaluation.training import credentials_of, train
from harness.loading.settings import parse_assignments
from harness.loading.specs import specs_of
from harness.text.model import check_replaceable, write_model


@click.command()
@click.option("--corpus", metavar="NAME", help="Train on this corpus's training split.")
@click.option("--train", "path", metavar="PATH", help="Train on this annotated file or folder.")
@click.option(
    "--system",
    "systems",
    metavar="SYSTEM",
    multiple=True,
    default=["ranker"],
    help="Repeat it to save several; `harness resolve` runs the first unless told. Default: ranker.",
)
@click.option("--set", "assignments", metavar="SYSTEM.NAME=VALUE", multiple=True, help="A system's setting.")
@click.option("--out", metavar="FILE", required=True, help="The model to write, such as model.json.gz.")
def command(
    corpus: str | None, path: str | None, systems: tuple[str, ...], assignments: tuple[str, ...], out: str
) -> None:
    """Train a system, with a mention detector if it needs one, for `harness resolve --model`."""
    if bool(corpus) == bool(path):
        raise click.UsageError("Give either --corpus or --train.")
    specs = specs_of(systems, parse_assignments(assignments))
    if path:
        check_not_an_input(out, path)
        side = file_side(path)
    else:
        source = Corpus.named(str(corpus))
        check_not_an_input(out, source.folder)
        side = corpus_side(source, "train", range(1))
    check_writable(out)
    check_replaceable(out)
    warn(
        [
            f"the model does not hold {spec.name}.{name}, which is a credential; "
            "let the system read it from the environment"
            for spec in specs
            for name in credentials_of(spec)
        ]
    )
    model, failures = train(specs, side, progress=True)
    for name, failure in failures.items():
        print_error(failure.report(name))
    if failures:
        sys.exit(SYSTEM_CRASHED)
    write_model(out, model)
    saved = f"Saved {', '.join(model.systems)}, trained on {model.training.documents} documents, to {out}"
    click.echo(printable(saved), err=True)
