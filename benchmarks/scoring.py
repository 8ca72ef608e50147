"""Time `harness score` beside the peers that it is pointed to, and print the ratios as Markdown.

INPUTS is a folder of NAME.key.conll[u] and NAME.response.conll[u].
Each peer is a checkout that runs under --python.
"""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import harness
from benchmarks.timing import Cost, best_cost, cost
from harness.reports.table import Cell, Table

PEERS = ("coval", "scorch", "corefud-scorer", "scorer.pl")


def peer_cost(peer: str, folder: Path, python: str, key: Path, response: Path) -> Cost | None:
    """Return what the peer scorer in `folder` costs on these files, or None if it cannot read them."""
    is_conllu, reads_conllu = key.suffix == ".conllu", peer == "corefud-scorer"
    if is_conllu != reads_conllu:
        return None
    environment = {"PYTHONPATH": str(folder)}
    if peer == "scorch":  # it reads only its own JSON; the conversion is not timed
        with TemporaryDirectory() as keys, TemporaryDirectory() as responses:
            for file, converted in (key, keys), (response, responses):
                cost([python, "-m", "scorch.conll", file, converted], environment)
            return best_cost([python, "-m", "scorch.main", keys, responses], environment)
    commands: dict[str, list[object]] = {
        "coval": [python, folder / "scorer.py", key, response],
        "corefud-scorer": [python, folder / "corefud-scorer.py", key, response],
        "scorer.pl": ["perl", folder / "scorer.pl", "all", key, response, "none"],
    }
    return best_cost(commands[peer], environment)


def file_rows(key: Path, response: Path, peers: dict[str, Path], python: str) -> Iterator[list[Cell]]:
    """Yield a row for each peer that reads these files, or one row of our own cost if none does."""
    ours = best_cost([Path(sys.executable).with_name("harness"), "score", key, response])
    row: list[Cell] = [key.name.partition(".")[0], ours.seconds, round(ours.megabytes)]
    costs = {peer: peer_cost(peer, folder, python, key, response) for peer, folder in peers.items()}
    for peer, theirs in costs.items():
        if theirs:
            yield [*row, peer, theirs.seconds, round(theirs.megabytes), theirs.seconds / ours.seconds]
    if not any(costs.values()):
        yield [*row, "", "", "", ""]


def memory_rows(key: Path, response: Path, peers: dict[str, Path], python: str) -> Iterator[list[Cell]]:
    """Yield a row for each peer that can score clusters in memory, which leaves reading out of the time."""
    sides = [
        [
            [[mention.span for mention in entity] for entity in document.entities]
            for document in harness.read(file)
        ]
        for file in (key, response)
    ]
    with TemporaryDirectory() as folder:
        clusters = Path(folder, "clusters.json")
        clusters.write_text(json.dumps(sides))

        def seconds(scorer: str, interpreter: str, path: object = "") -> float:
            command = [interpreter, str(Path(__file__).with_name("clusters.py")), scorer, str(clusters)]
            return float(subprocess.check_output(command, env={**os.environ, "PYTHONPATH": str(path)}))

        ours = seconds("harness", sys.executable)
        for peer in sorted(peers.keys() & {"coval", "scorch"}):
            theirs = seconds(peer, python, peers[peer])
            yield [f"{key.name.partition('.')[0]} in memory", ours, "", peer, theirs, "", theirs / ours]


def main() -> None:
    """Time every input in the folder, smallest first, and print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", type=Path, metavar="INPUTS")
    parser.add_argument("--only", nargs="+", metavar="NAME")
    parser.add_argument(
        "--in-memory", nargs="+", default=[], metavar="NAME", help="also time these as clusters"
    )
    parser.add_argument("--python", default=sys.executable)
    for peer in PEERS:
        parser.add_argument(f"--{peer}", dest=peer, type=Path, metavar="FOLDER")
    given = parser.parse_args()
    peers = {peer: folder for peer in PEERS if (folder := getattr(given, peer))}
    rows: list[list[Cell]] = []
    for key in sorted(given.inputs.glob("*.key.conll*"), key=lambda file: file.stat().st_size):
        name, response = key.name.partition(".")[0], key.with_name(key.name.replace(".key.", ".response."))
        if not given.only or name in given.only:
            rows += file_rows(key, response, peers, given.python)
        if name in given.in_memory:
            rows += memory_rows(key, response, peers, given.python)
    print(Table(["Input", "harness, s", "MB", "Peer", "Peer, s", "MB", "Ratio"], rows).render("markdown"))


if __name__ == "__main__":
    main()
