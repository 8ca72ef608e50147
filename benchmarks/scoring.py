"""Time `harness score` beside the peers that it is pointed to, and print the ratios as Markdown.

INPUTS is a folder of NAME.key.conll[u] and NAME.response.conll[u]. Each peer is timed on every input that it
can read, and the script stops if a figure that should equal ours does not. It fetches and builds no peer.
"""

import argparse
import json
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import harness
from benchmarks.peers import PEERS, Job, Peer, in_format
from benchmarks.timing import HARNESS, Cost, best_cost, cost
from harness.reports.table import Cell, Table

PACKAGES = ("scorch", "corefeval", "neleval")
"""These peers are given by the Python that has them, since neleval needs 3.9 or earlier."""
TOLERANCE = 0.0101
"""Some peers print two decimals, and scorer.pl cuts the rest off."""

Files = tuple[Path, Path]


@cache
def our_cost(files: Files, options: tuple[str, ...]) -> Cost:
    """Return what `harness score` costs on these files."""
    return best_cost([HARNESS, "score", *files, *options])


def checked_figures(peer: Peer, output: str, files: Files) -> int:
    """Return how many of the peer's figures were compared with ours. Exit if one differs."""
    ours = json.loads(cost([HARNESS, "score", *files, "--json"]).output)
    figures = peer.percentages(output) if peer.pools or ours["documents"] == 1 else {}
    for (metric, measure), theirs in figures.items():
        if abs(theirs - (value := ours["metrics"][metric][measure])) > TOLERANCE:
            raise SystemExit(f"On {files[0]}, {metric} {measure} is {value}, but the peer has {theirs}.")
    return len(figures)


def file_rows(name: str, files: Files, peers: dict[str, Path], python: str) -> Iterator[list[Cell]]:
    """Yield a row for each peer that can read these files."""
    for peer_name, path in peers.items():
        peer = PEERS[peer_name]
        with TemporaryDirectory() as folder:
            if not (given := in_format(files, peer.reads, Path(folder))):
                continue
            command = peer.command(Job(path, python, given, Path(folder)))
            ours, theirs = our_cost(given, peer.options), best_cost(command)
            checked = checked_figures(peer, theirs.output, given)
        yield [
            " ".join([name + peer.reads, *peer.options]),
            ours.seconds,
            round(ours.megabytes),
            peer_name,
            theirs.seconds,
            round(theirs.megabytes),
            theirs.seconds / ours.seconds,
            checked,
        ]


def memory_rows(name: str, files: Files, peers: dict[str, Path], python: str) -> Iterator[list[Cell]]:
    """Yield a row for each peer that can score clusters in memory, which leaves reading out of the time."""
    sides = [
        [[[mention.span for mention in entity] for entity in document.entities] for document in documents]
        for documents in map(harness.read, files)
    ]
    with TemporaryDirectory() as folder:
        clusters = Path(folder, "clusters.json")
        clusters.write_text(json.dumps(sides))

        def seconds(scorer: str, interpreter: object, path: object = "") -> float:
            command = [interpreter, Path(__file__).with_name("clusters.py"), scorer, clusters]
            return float(cost(command, {"PYTHONPATH": str(path)}).output)

        ours = seconds("harness", sys.executable)
        for peer in sorted(peers.keys() & {"coval", "scorch"}):
            theirs = seconds(peer, peers[peer]) if peer in PACKAGES else seconds(peer, python, peers[peer])
            yield [f"{name} in memory", ours, "", peer, theirs, "", theirs / ours, ""]


def arguments() -> argparse.Namespace:
    """Return the script's arguments."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", type=Path, metavar="INPUTS")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="time only these inputs")
    parser.add_argument("--skip", nargs="+", default=[], metavar="NAME:PEER", help="leave out slow pairs")
    parser.add_argument("--in-memory", nargs="+", default=[], metavar="NAME", help="also time as clusters")
    parser.add_argument("--python", default=sys.executable, help="the Python that runs a peer's FOLDER")
    for peer in PEERS:
        parser.add_argument(
            f"--{peer}", dest=peer, type=Path, metavar="PYTHON" if peer in PACKAGES else "FOLDER"
        )
    return parser.parse_args()


def main() -> None:
    """Time every input in the folder, smallest first, and print the table."""
    given = arguments()
    peers = {peer: path for peer in PEERS if (path := getattr(given, peer))}
    keys = sorted(given.inputs.glob("*.key.conll*"), key=lambda file: file.stat().st_size)
    inputs = {
        key.name.partition(".")[0]: (key, key.with_name(key.name.replace(".key.", ".response.")))
        for key in keys
    }
    rows: list[list[Cell]] = []
    for name in given.only or inputs:
        chosen = {peer: path for peer, path in peers.items() if f"{name}:{peer}" not in given.skip}
        rows += file_rows(name, inputs[name], chosen, given.python)
    for name in given.in_memory:  # These come last, since a child's peak memory is at least its parent's.
        rows += memory_rows(name, inputs[name], peers, given.python)
    header = ["Input", "harness, s", "MB", "Peer", "Peer, s", "MB", "Ratio", "Figures that agree"]
    print(Table(header, rows).render("markdown"))


if __name__ == "__main__":
    main()
