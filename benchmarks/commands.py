"""Time every command on a tiny input, a usual one and one ten times as large, and print Markdown.

KEY and RESPONSE are CoNLL-U files with the same documents, which are the largest input. The times are CPU
seconds. benchmarks/inputs.py has the shapes of input, and makes the files that the commands name.
"""

import argparse
import re
import sys
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.formats import WRITERS
from benchmarks.inputs import SIZES, prepare
from benchmarks.timing import HARNESS, Cost, cost
from harness.reports.table import Cell, Table

REPEAT_SECONDS = 0.5
"""A command is repeated until it has taken this long in all, and its quickest run counts."""


class Case(NamedTuple):
    """A command of harness, or Python's code after `>>>`, with the commands that must run before it."""

    command: str
    before: tuple[str, ...] = ()


PAIR, PLAIN = "key.conllu response.conllu", "key.conll response.conll"
STORED = (f"score {PAIR} --label new",)
MARKING = "evaluate --test key.jsonl --system user.py:capitals --mentions none"
BUILT_IN = "evaluate --test key.conllu --system hobbs --system candel --system greedy"

CASES = {
    "documents": [
        Case(f"score {PAIR}"),
        Case(f"score {PAIR} --by entity-type"),
        Case(f"score {PAIR} --out run.json"),
        Case(f"scorer.pl all {PLAIN} none"),
        Case(f"corefud-scorer {PAIR}"),
        Case(f"compare {PAIR} key.conllu"),
        Case("convert key.conllu out.jsonl"),
        Case("validate key.conllu"),
        Case("check old new --tolerance 1000", ("score key.conllu key.conllu --label old", *STORED)),
        Case("report new", STORED),
        Case("report new --html report.html", STORED),
        Case("runs", STORED),
        Case("export new out.conllu --key key.conllu", STORED),
        Case(">>> harness.score('key.conllu', 'response.conllu', warn=False).to_frame()"),
        Case(">>> harness.compare('key.conllu', ['response.conllu', 'key.conllu']).to_dict()"),
        Case(">>> harness.export('new', 'out.conllu', key='key.conllu')", STORED),
        Case(">>> harness.evaluate([user.same_words], test='key.conllu')"),
    ],
    "a few documents": [Case(BUILT_IN, (BUILT_IN,)), Case("resolve text.txt")],
    "datasets": [
        Case("score keys responses.zip --by dataset"),
        Case("compare keys responses keys --by dataset --format latex"),
        Case("errors keys responses --by dataset"),
        Case("convert responses out.zip --key keys"),
    ],
    "systems": [Case("compare key.jsonl systems/*/0.jsonl")],
    "seeds": [Case("compare key.jsonl a=systems/s0/* b=systems/s1/* --format markdown")],
    "one-sentence documents": [
        Case(f"score {PLAIN}"),
        Case("score key.jsonl careless.jsonl --repair"),
        Case(">>> harness.diff('key.jsonl', 'key.jsonl', 'response.jsonl').rates"),
        Case("evaluate --test key.jsonl --system user.py:same_words --limit 10"),
        Case(f"{MARKING} --concurrency 8"),
        Case(f"{MARKING} --resume", (MARKING,)),
        Case(">>> user.training_loop('key.jsonl', 'response.jsonl')"),
    ],
    "a book": [
        Case(f"score {PLAIN}"),
        Case(f"score {PAIR}"),
        Case("score key.conll careless.jsonl --repair"),
        *(Case(f"score key.conll {name}") for name in WRITERS if name != "careless.jsonl"),
        Case(f"errors {PLAIN}"),
        Case("diff key.conll key.conll response.conll --json"),
        Case("export book out.conll", (f"score {PLAIN} --label book",)),
        Case(MARKING),
    ],
    "a book of one entity": [Case(f"score {PLAIN}"), Case(f"errors {PLAIN}")],
    "a book of singletons": [Case(f"score {PLAIN}")],
    "a book linked at random": [Case(f"score {PLAIN}")],
}


def names_in(line: str) -> list[str]:
    """Return the words of a command that may be the names of its input files and folders."""
    return re.findall(r"[\w.-]+", line)


def run(line: str) -> Cost:
    """Run a command in the working folder, which has its own store."""
    if line.startswith(">>>"):
        command = [sys.executable, "-c", f"import harness, user; {line.removeprefix('>>>')}"]
    else:
        command = [HARNESS, *(path for word in line.split() for path in sorted(Path().glob(word)) or [word])]
    return cost(command, {"HARNESS_HOME": "home"}, keeps_output=False)


def costs(cases: list[Case], files: list[Path], shape: str, size: int, helper: Executor) -> Iterator[Cost]:
    """Yield the cost of each case on an input of this shape and size."""
    before = dict.fromkeys(line for case in cases for line in case.before)
    names = {name for line in [*before, *(case.command for case in cases)] for name in names_in(line)}
    with TemporaryDirectory() as folder:
        # A child's peak memory is at least its parent's, so this process must never hold the corpus.
        helper.submit(prepare, Path(folder), files, shape, size, names).result()
        with chdir(folder):
            for line in before:
                run(line)
            for case in cases:
                runs = [run(case.command)]
                while sum(one.cpu_seconds for one in runs) < REPEAT_SECONDS:
                    runs.append(run(case.command))
                yield min(runs, key=lambda one: one.cpu_seconds)


def row(case: Case, shape: str, tiny: Cost, usual: Cost, large: Cost) -> list[Cell]:
    """Return the table's row for a case."""
    start, some, most = tiny.cpu_seconds, usual.cpu_seconds, large.cpu_seconds
    # A smaller difference than this is lost in the noise of starting up.
    net_growth = (most - start) / (some - start) if some - start >= 0.1 else ""
    memory = [round(usual.megabytes), round(large.megabytes), large.megabytes / usual.megabytes]
    return [case.command, shape, start, some, most, most / some, net_growth, *memory]


def main() -> None:
    """Time the commands on the files that the command line names, and print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("key", type=Path, metavar="KEY")
    parser.add_argument("response", type=Path, metavar="RESPONSE")
    parser.add_argument(
        "--only", default="", metavar="REGEX", help="time the rows 'SHAPE: COMMAND' that match"
    )
    given = parser.parse_args()
    files = [given.key.absolute(), given.response.absolute()]
    rows = []
    with ProcessPoolExecutor(1) as helper:
        for shape, listed in CASES.items():
            if cases := [case for case in listed if re.search(given.only, f"{shape}: {case.command}")]:
                by_size = [list(costs(cases, files, shape, size, helper)) for size in SIZES]
                rows += [row(case, shape, *spent) for case, *spent in zip(cases, *by_size, strict=True)]
    times = ["Tiny, s", "Usual, s", "Ten times, s", "Time ratio", "Less start-up"]
    print(
        Table(["Command", "Input", *times, "Usual, MB", "Ten times, MB", "Memory ratio"], rows).render(
            "markdown"
        )
    )


if __name__ == "__main__":
    main()
