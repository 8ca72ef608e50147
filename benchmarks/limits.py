"""Time `harness score` on one very long document, and on files that it must refuse, and print Markdown.

KEY and RESPONSE are CoNLL-2012 files of one document each, which is scored ten times over as one document.
"""

import argparse
import re
from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import HARNESS, cost
from harness.reports.table import Cell, Table

COPIES = 10
BAD_INPUT = 2

# Each file's start, a piece that it has 20 million times, and its end.
REFUSED = {
    "a 200 MB line of tabs, in CoNLL-2012": ("#begin document (d); part 000\nword", "\t" * 10, "-\n"),
    "a 200 MB line of tabs, in CoNLL-U": ("# newdoc id = d\n1", "\t" * 10, "_\n"),
    "20 million elements, in APF": ('<source_file><document DOCID="d">', "<a/>", "</document></source_file>"),
}


def tenfold(file: Path) -> Iterator[str]:
    """Yield the lines of the file's document ten times over, with other entities each time."""
    begin, *rows, end = file.read_text("utf-8").strip().split("\n")
    yield f"{begin}\n"
    for copy in range(COPIES):
        for row in rows:
            others, tab, brackets = row.rpartition("\t")
            yield others + tab + re.sub(r"\d+", rf"\g<0>{copy}", brackets) + "\n"
    yield f"{end}\n"


def row(name: str, sides: Iterable[Iterable[str]], exit_code: int = 0) -> list[Cell]:
    """Return the table's row for the texts of a key and a response. A single text is used as both."""
    with TemporaryDirectory() as folder:
        files = []
        for place, pieces in enumerate(sides):
            files.append(Path(folder, str(place)))
            with files[-1].open("w", encoding="utf-8") as output:
                output.writelines(pieces)
        spent = cost([HARNESS, "score", files[0], files[-1]], exit_code=exit_code)
    return [name, "refused" if exit_code else "scored", spent.seconds, round(spent.megabytes)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("key", type=Path, metavar="KEY")
    parser.add_argument("response", type=Path, metavar="RESPONSE")
    given = parser.parse_args()
    rows = [row("the document ten times over", map(tenfold, (given.key, given.response)))]
    for name, (start, piece, end) in REFUSED.items():
        rows.append(row(name, [chain([start], repeat(piece * 1000, 20_000), [end])], BAD_INPUT))
    print(Table(["Input", "Outcome", "Seconds", "MB"], rows).render("markdown"))
