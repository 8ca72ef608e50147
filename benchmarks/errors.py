"""Time `harness errors` and `harness diff` beside `harness score`, and print the ratios as Markdown.

The diff takes the key itself for the old response, so that every link error of the response is a change.
"""

import argparse
import resource
import subprocess
import sys
from pathlib import Path

from harness.reports.table import Cell, Table

REPEATS = 3


def cpu_seconds(*arguments: object) -> float:
    """Return the least user and system time that the command takes, over a few runs."""
    command = [str(Path(sys.executable).with_name("harness")), *map(str, arguments)]
    times = []
    for _ in range(REPEATS):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return min(times)


def main() -> None:
    """Time each command on the key and the response that the command line names."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("key")
    parser.add_argument("response")
    given = parser.parse_args()
    key, response = given.key, given.response
    seconds = {
        "score": cpu_seconds("score", key, response),
        "errors": cpu_seconds("errors", key, response),
        "errors --json": cpu_seconds("errors", key, response, "--json"),
        "diff": cpu_seconds("diff", key, key, response),
        "diff --json": cpu_seconds("diff", key, key, response, "--json"),
    }
    rows: list[list[Cell]] = [[name, time, time / seconds["score"]] for name, time in seconds.items()]
    print(Table(["Command", "CPU seconds", "Times score"], rows).render("markdown"))


if __name__ == "__main__":
    main()
