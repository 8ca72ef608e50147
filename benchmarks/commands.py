"""Time every command on one document, on a whole CoNLL-U pair and on ten copies of it, and print Markdown."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import harness
from benchmarks.timing import Cost, best_cost, cost
from corefio.writing import write
from harness.reports.table import Cell, Table

HARNESS = Path(sys.executable).with_name("harness")
SYSTEMS = "--system hobbs --system candel --system greedy"
COMMANDS = {
    "score": "score {key} {response}",
    "score --by entity-type": "score {key} {response} --by entity-type",
    "score --out": "score {key} {response} --out {folder}/run.json",
    "scorer.pl all": "scorer.pl all {key} {response} none",
    "corefud-scorer": "corefud-scorer {key} {response}",
    "compare": "compare {key} {response} {key}",
    "errors": "errors {key} {response}",
    "check": "check perfect {folder}/run.json --tolerance 1000",
    "convert": "convert {key} {folder}/converted.jsonl",
    "validate": "validate {key}",
    "evaluate, 3 cached systems": f"evaluate --test {{key}} {SYSTEMS}",
    "report": "report latest",
    "report --html": "report latest --html {folder}/report.html",
    "runs": "runs",
    "resolve": "resolve {folder}/text.txt",
}
API = "import sys, harness; harness.score(*sys.argv[1:], warn=False).to_frame()"


def costs(sides: list[list[harness.Document]], copies: int) -> dict[str, Cost]:
    """Return each command's cost on so many copies of the key's and the response's documents."""
    with TemporaryDirectory() as folder:
        paths = {"key": f"{folder}/key.conllu", "response": f"{folder}/response.conllu"}
        for path, side in zip(paths.values(), sides, strict=True):
            write([replace(one, id=f"{one.id}-{copy}") for copy in range(copies) for one in side], path)
        Path(folder, "text.txt").write_text("\n\n".join(" ".join(key.words) for key in sides[0] * copies))
        home = {"HARNESS_HOME": f"{folder}/home"}
        cost([HARNESS, "score", paths["key"], paths["key"], "--label", "perfect"], home)
        cost([HARNESS, "evaluate", *SYSTEMS.split()], home)
        lines = {
            name: [HARNESS, *(word.format(folder=folder, **paths) for word in line.split())]
            for name, line in COMMANDS.items()
        }
        lines["Python: score, to_frame"] = [sys.executable, "-c", API, *paths.values()]
        return {name: best_cost(line, home, seconds=1) for name, line in lines.items()}


def main() -> None:
    """Time the commands on the files that the command line names, and print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("key")
    parser.add_argument("response")
    given = parser.parse_args()
    sides = [harness.read(given.key), harness.read(given.response, role="response")]
    tiny, usual, large = costs([side[:1] for side in sides], 1), costs(sides, 1), costs(sides, 10)
    rows: list[list[Cell]] = [
        [
            name,
            *(size[name].seconds for size in (tiny, usual, large)),
            round(usual[name].megabytes),
            round(large[name].megabytes),
        ]
        for name in usual
    ]
    header = ["Command", "One document, s", "All, s", "Ten times, s", "All, MB", "Ten times, MB"]
    print(Table(header, rows).render("markdown"))
    bare, ours = best_cost([sys.executable, "-c", "import click"]), best_cost([HARNESS, "--help"])
    print(f"\n`harness --help` takes {ours.seconds / bare.seconds:.2f} times a bare import of click.")


if __name__ == "__main__":
    main()
