"""A run: settings and per-document counts, with no corpus text. This is what `--out` writes."""

import re
import secrets
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal, TypeVar

import msgspec
import numpy as np
from msgspec import Struct

from corefio import InputError
from corefio.errors import Notice, summarize_without_places
from corefio.source import Source
from harness.provenance import git_commit
from scorers.metrics import METRICS
from scorers.protocol import Protocol
from scorers.scores import Figures, Scores
from scorers.version import __version__

T = TypeVar("T")

FORMAT = 1
_NUMBER_ARRAY = re.compile(r"\[\n[-+.\de,\s\[\]]+\]")
# As Python's json module writes such a figure. It reads as undefined, which fails the gate.
_NOT_A_NUMBER = re.compile(r'":(?<=\w":)\s*(?:NaN|-?Infinity|"NaN")')


class CorpusInfo(Struct, frozen=True, kw_only=True):
    name: str
    split: str | None
    documents: int
    fingerprint: str

    @property
    def title(self) -> str:
        return f"{self.name} {self.split}" if self.split else self.name


class Settings(Struct, frozen=True, kw_only=True):
    protocol: Protocol
    mentions: Literal["gold", "predicted"] | None = None
    """None, like the next, for a response that was made elsewhere."""
    pronoun_types: Literal["hidden", "gold"] | None = None
    syntax: Literal["corpus", "spacy"] = "corpus"
    training: CorpusInfo | None = None


class SystemSummary(Struct, frozen=True, kw_only=True):
    metrics: dict[str, Figures]
    """Empty for a system that resolves only pronouns."""
    pronouns: dict[str, dict[str, dict[str, Any]]]
    seconds: dict[str, float] = {}


class SystemRun(SystemSummary, frozen=True, kw_only=True):
    settings: dict[str, Any] = {}
    tallies: dict[str, float] = {}
    stereotypes: dict[str, Figures] = {}
    """On WinoBias, by type: pro, anti and their gap."""
    description: dict[str, Any] = {}
    """What the system says it learned."""
    warnings: tuple[str, ...] = ()
    """Each notice's message and count, without the places, which name files and quote words."""
    unanswered: tuple[str, ...] = ()
    """The documents for which the system gave no response."""
    chains_fields: tuple[str, ...] = ()
    """The fields or columns of the response that its chains were read from. Empty where that is unknown."""
    counts: dict[str, list[list[int | float]]]
    """A row for each of the run's documents."""

    @classmethod
    def of(cls, scores: Scores, **more: Any) -> "SystemRun":
        counts = {
            name: [[int(value) if value.is_integer() else value for value in row] for row in rows.tolist()]
            for name, rows in scores.counts.items()
        }
        return cls(
            metrics=scores.metrics,
            pronouns=scores.pronouns,
            warnings=tuple(summarize_without_places(scores.notices)),
            unanswered=scores.unanswered,
            chains_fields=scores.chains_fields,
            counts=counts,
            **more,
        )


class _Header(Struct, frozen=True, kw_only=True):
    format: int
    id: str
    label: str | None = None
    created: datetime
    version: str
    commit: str | None = None
    """Of the user's repository."""
    signature: str
    corpus: CorpusInfo
    settings: Settings
    failures: dict[str, str] = {}
    """The systems that crashed, each with its error."""


class RunSummary(_Header, frozen=True, kw_only=True):
    """A run without its counts, which is quick to read."""

    systems: dict[str, SystemSummary]


class Run(_Header, frozen=True, kw_only=True):
    documents: tuple[str, ...]
    genres: tuple[str, ...]
    systems: dict[str, SystemRun]

    @classmethod
    def new(cls, **content: Any) -> "Run":
        now = datetime.now(UTC)
        return cls(
            format=FORMAT, id=new_id(now), created=now, version=__version__, commit=git_commit(), **content
        )

    def scores(self, system: str) -> Scores:
        result = self.systems[system]
        return Scores(
            signature=self.signature,
            protocol=self.settings.protocol,
            fingerprint=self.corpus.fingerprint,
            documents=self.documents,
            genres=self.genres,
            counts={
                name: np.array(rows, np.float64)
                for name, rows in result.counts.items()
                if name.partition("/")[0] in METRICS
            },
            notices=tuple(map(Notice, result.warnings)),
            unanswered=result.unanswered,
            chains_fields=result.chains_fields,
        )

    def to_json(self, **more: Any) -> str:
        """Indented for diffs, with each matrix on one line."""
        content = msgspec.json.encode(msgspec.structs.asdict(self) | more)
        text = msgspec.json.format(content, indent=1).decode()
        return _NUMBER_ARRAY.sub(lambda found: "".join(found[0].split()), text) + "\n"


def new_id(created: datetime) -> str:
    """Ids sort by time, and differ between runs started together."""
    return f"{created.astimezone(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"


class _Versioned(Struct):
    format: int


def read_run(path: Path) -> Run:
    run = _decode(path, Run)
    if not len(set(run.documents)) == len(run.documents) == len(run.genres):
        raise _damaged(path, "its documents repeat, or do not fit their genres")
    for name, system in run.systems.items():
        if not system.counts or any(
            len(rows) != len(run.documents) or len(set(map(len, rows))) != 1
            for rows in system.counts.values()
        ):
            raise _damaged(path, f"the counts of {name} do not fit its documents")
        try:
            scores = run.scores(name)
            for metric in scores.counts:
                scores.figures(metric)
        except (IndexError, ValueError, OverflowError) as error:
            raise _damaged(path, f"the counts of {name} do not fit their metrics") from error
    return run


def read_summary(path: Path) -> RunSummary:
    return _decode(path, RunSummary)


def _decode(path: Path, kind: type[T]) -> T:
    text = _NOT_A_NUMBER.sub('": null', Source(path, str(path)).text())
    try:
        if (found := msgspec.json.decode(text, type=_Versioned).format) != FORMAT:
            cause = f"this run has format {found}, and this version reads format {FORMAT}"
            raise InputError(cause, "upgrade harness", str(path))
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, RecursionError) as error:
        raise _damaged(path, str(error) if text.strip() else "the file is empty") from error


def _damaged(path: Path, why: str) -> InputError:
    return InputError(
        f"this is not a whole run: {why}", "restore it, or write it again with --out", str(path)
    )
