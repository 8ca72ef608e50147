"""The other scorers that harness is timed against: how each is run, and how its figures are read.

A peer that cannot read the given files gets a converted copy, and the conversion is not timed.
"""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from benchmarks.timing import HARNESS, cost

Command = list[object]


class Job(NamedTuple):
    """A key and a response for a peer to score."""

    peer: Path
    """This is the peer's checkout or, if it is a package, the Python in which it is installed."""
    python: str
    """A checkout runs under this Python."""
    files: tuple[Path, Path]
    folder: Path
    """Converted copies go in this folder."""


def coval(job: Job) -> Command:
    """Return the command for coval, which computes five metrics."""
    return [job.python, job.peer / "scorer.py", *job.files]


def corefud_scorer(job: Job) -> Command:
    """Return the command for CorefUD's official scorer."""
    return [job.python, job.peer / "corefud-scorer.py", *job.files]


def scorer_pl(job: Job) -> Command:
    """Return the command for CoNLL-2012's official scorer."""
    return ["perl", job.peer / "scorer.pl", "all", *job.files, "none"]


def scorch(job: Job) -> Command:
    """Convert the files to folders of scorch's JSON, and return the command that scores those."""
    folders = job.folder / "key", job.folder / "response"
    for file, folder in zip(job.files, folders, strict=True):
        folder.mkdir()
        cost([job.peer, "-m", "scorch.conll", file, folder])
    return [job.peer, "-m", "scorch.main", *folders]


# corefeval's own command line does the same, but takes longer, since it also prints every mention.
_COREFEVAL = """
import json, sys, corefeval
scorer = corefeval.Scorer()
for key, response in zip(*map(open, sys.argv[1:])):
    scorer.update(corefeval.Document(json.loads(response)["clusters"], json.loads(key)["clusters"]))
scorer.detailed_score("", "")
"""


def corefeval(job: Job) -> Command:
    """Return the command that scores JSON lines with the package `coreference-eval`."""
    return [job.peer, "-c", _COREFEVAL, *job.files]


def neleval(job: Job) -> Command:
    """Convert the files to neleval's table of mentions, and return the command that scores those."""
    tables = job.folder / "key.tsv", job.folder / "response.tsv"
    for file, table in zip(job.files, tables, strict=True):
        table.write_text(cost([job.peer, "-m", "neleval", "prepare-conll-coref", file]).output, "utf-8")
    measures = ["-m", "muc", "-m", "b_cubed", "-m", "entity_ceaf"]
    return [job.peer, "-m", "neleval", "evaluate", "--fmt", "json", *measures, "--gold", *tables]


class Peer(NamedTuple):
    """Another scorer.

    Attributes:
        reads: The extension of the files that it is timed on.
        command: The function that prepares a job and returns the command to time.
        figures: The pattern of a metric's name, recall and precision in its output.
        agrees_on: Our name for each of its metrics that follows the official rules.
        scale: What its figures are multiplied by to give percentages.
        pools: Whether it sums counts over documents. If not, it agrees with harness only on one document.
        options: The options with which harness does the same work.
    """

    reads: str
    command: Callable[[Job], Command]
    figures: str
    agrees_on: Mapping[str, str]
    scale: int = 1
    pools: bool = True
    options: tuple[str, ...] = ()

    def percentages(self, output: str) -> dict[tuple[str, str], float]:
        """Return the recall and the precision of each metric that should equal ours."""
        printed = {found["metric"]: found for found in re.finditer(self.figures, output)}
        return {
            (ours, measure): self.scale * float(printed[theirs][measure])
            for theirs, ours in self.agrees_on.items()
            for measure in ("recall", "precision")
        }


_COVAL_FIGURES = r"(?P<metric>\w+)\s+Recall: (?P<recall>\S+)\s+Precision: (?P<precision>\S+)"
_CONLL_METRICS = {"muc": "muc", "bcub": "b3", "ceafe": "ceaf_e"}

PEERS = {
    "coval": Peer(".conll", coval, _COVAL_FIGURES, _CONLL_METRICS | {"mentions": "mentions", "lea": "lea"}),
    "scorch": Peer(
        ".conll",
        scorch,
        r"(?P<metric>\S+):\tR=(?P<recall>\S+)\tP=(?P<precision>\S+)",
        {"MUC": "muc"},  # It adds the response's mentions to the key, which moves every other metric.
        scale=100,
        pools=False,
    ),
    "corefeval": Peer(
        ".jsonl",
        corefeval,
        r"metric: (?P<metric>\w+)\s+Precision:\s+(?P<precision>\S+)\s+Recall:\s+(?P<recall>\S+)",
        {"muc": "muc"},  # Its other metrics leave some of the singletons out.
        scale=100,
    ),
    "neleval": Peer(
        ".conll",
        neleval,
        r'"(?P<metric>\w+)": \{[^}]*"precision": (?P<precision>[^,]+),[^}]*"recall": (?P<recall>[^,]+),',
        {"muc": "muc", "b_cubed": "b3", "entity_ceaf": "ceaf_e"},
        scale=100,
        options=("--metrics", "muc,b3,ceaf_e"),
    ),
    "corefud-scorer": Peer(
        ".conllu",
        corefud_scorer,
        _COVAL_FIGURES,
        _CONLL_METRICS | {"ceafm": "ceaf_m", "blanc": "blanc", "lea": "lea", "mor": "mor", "zero": "zero"},
    ),
    "scorer.pl": Peer(
        ".conll",
        scorer_pl,
        r"(?s)METRIC (?P<metric>\w+):.*?Coreference: Recall: \(.*?\) (?P<recall>\S+)%.*?(?P<precision>\S+)%",
        _CONLL_METRICS | {"ceafm": "ceaf_m"},
    ),
}


def in_format(files: tuple[Path, Path], extension: str, folder: Path) -> tuple[Path, Path] | None:
    """Return the files if they have this extension, or CoNLL-2012 ones as JSON lines, or else None."""
    if files[0].suffix == extension:
        return files
    if (files[0].suffix, extension) != (".conll", ".jsonl"):
        return None
    copies = folder / "key.jsonl", folder / "response.jsonl"
    for file, copy in zip(files, copies, strict=True):
        cost([HARNESS, "convert", file, copy])
    return copies
