"""Time `harness evaluate` with its defaults beside another installed version, with a cold and a warm cache.

Usage: python -m benchmarks.evaluating OTHER_HARNESS

OTHER_HARNESS is the path of the other version's `harness` program. GUM must have been fetched. The figures
are elapsed times, so the machine should be otherwise idle.
"""

import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import HARNESS, best_cost, cost
from harness.corpora import data_home
from harness.reports.table import Cell, Table

CORPORA = {"The sample": [], "GUM dev": ["--corpus", "gum", "--split", "dev"]}
WARM_SECONDS = 15
"""A warm run is repeated for about this long, and the quickest counts."""


def cold_and_warm(program: Path, options: list[str]) -> tuple[float, float]:
    """Return the seconds of a first evaluation in an empty folder, and those of a later one."""
    command, corpora = [program, "evaluate", *options], data_home().absolute()
    with TemporaryDirectory() as folder, chdir(folder):
        environment = {"HARNESS_HOME": folder, "HARNESS_DATA": str(corpora)}
        return cost(command, environment).seconds, best_cost(command, environment, WARM_SECONDS).seconds


def rows(other: Path) -> list[list[Cell]]:
    """Return a row for each corpus and each state of the cache."""
    found: list[list[Cell]] = []
    for title, options in CORPORA.items():
        theirs, ours = cold_and_warm(other, options), cold_and_warm(HARNESS, options)
        for cache, before, now in zip(("cold", "warm"), theirs, ours, strict=True):
            found.append([title, cache, before, now, before / now])
    return found


if __name__ == "__main__":
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    headings = ["Corpus", "Cache", "The other, s", "This version, s", "Ratio"]
    print(Table(headings, rows(Path(sys.argv[1]).absolute())).render("markdown"))
