"""A run: settings and per-document counts, with no corpus text. This is what `--out` writes."""

import re
import secrets
import subprocess
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Struct, structs

from corefio import InputError
from corefio.files.source import Source
from corefio.problems import Notice, summarize_without_places
from harness.runs import format_1
from harness.runs.stored_counts import StoredCounts, counts_from, fits, stored
from harness.scorers.counts import metric_name
from harness.scorers.protocol import Rule, ScoringProtocol
from harness.scorers.scores import Figures, Scores
from harness.scorers.signature import Basis, Signature

T = TypeVar("T")

FORMAT = 2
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
    protocol: ScoringProtocol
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
    built_in: bool = False
    """Whether the system is one of ours, whose description and tallies hold no text of the user's."""
    public_words: tuple[str, ...] = ()
    """The texts of its settings, description and tallies that come from its code, and may be published."""
    counts: StoredCounts
    former_counts: StoredCounts = {}
    """The counts under the former values of the run's recounted rules, for the metrics that these move."""

    @classmethod
    def of(cls, scores: Scores, **more: Any) -> "SystemRun":
        counts, former = stored(scores.sparse_counts), stored(scores.sparse_former_counts)
        moved = {metric_name(name) for name, rows in former.items() if rows != counts.get(name)}
        return cls(
            metrics=scores.metrics,
            pronouns=scores.pronouns,
            warnings=tuple(summarize_without_places(scores.notices)),
            unanswered=scores.unanswered,
            chains_fields=scores.chains_fields,
            counts=counts,
            former_counts={name: rows for name, rows in former.items() if metric_name(name) in moved},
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
    """The line that `scoring` prints, for whoever reads the file."""
    basis: Basis
    recounted: tuple[Rule, ...] = ()
    corpus: CorpusInfo
    settings: Settings
    failures: dict[str, str] = {}
    """The systems that crashed, each with its error."""

    @property
    def scoring(self) -> Signature:
        """How the run was scored, and of which key."""
        return Signature(
            version=self.version,
            protocol=self.settings.protocol,
            key=self.corpus.fingerprint,
            basis=self.basis,
            mentions=self.settings.mentions,
            pronoun_types=self.settings.pronoun_types,
            syntax=self.settings.syntax,
            recounted=self.recounted,
        )

    def describe(self) -> str:
        """The main settings in one plain line."""
        return self.scoring.describe(self.corpus.documents)


class RunSummary(_Header, frozen=True, kw_only=True):
    """A run without its counts, which is quick to read."""

    systems: dict[str, SystemSummary]


class Run(_Header, frozen=True, kw_only=True):
    documents: tuple[str, ...]
    genres: tuple[str, ...]
    systems: dict[str, SystemRun]

    @classmethod
    def new(cls, scoring: Signature, **content: Any) -> "Run":
        now = datetime.now(UTC)
        return cls(
            format=FORMAT,
            id=new_id(now),
            created=now,
            version=scoring.version,
            commit=git_commit(),
            signature=str(scoring),
            basis=scoring.basis,
            recounted=scoring.recounted,
            **content,
        )

    def scores(self, system: str) -> Scores:
        result = self.systems[system]
        return Scores(
            scoring=self.scoring,
            documents=self.documents,
            genres=self.genres,
            counts=counts_from(result.counts, len(self.documents)),
            former_counts=counts_from(result.former_counts, len(self.documents)),
            notices=tuple(map(Notice, result.warnings)),
            unanswered=result.unanswered,
            chains_fields=result.chains_fields,
        )

    def under_former(self, *rules: Rule) -> "Run":
        """The run as scored under the former values of these rules, which must be among those recounted."""
        if not rules:
            return self
        systems = {}
        for name, system in self.systems.items():
            scores = self.scores(name).under_former(*rules)
            moved = {
                metric: figures
                for metric, figures in scores.metrics.items()
                if metric in system.former_counts
            }
            systems[name] = structs.replace(
                system,
                metrics={metric: moved.get(metric, figures) for metric, figures in system.metrics.items()},
                counts=stored(scores.sparse_counts),
                former_counts=stored(scores.sparse_former_counts),
            )
        scoring = self.scoring.under_former(*rules)
        return structs.replace(
            self,
            signature=str(scoring),
            recounted=scoring.recounted,
            settings=structs.replace(self.settings, protocol=scoring.protocol),
            systems=systems,
        )

    def to_json(self, **more: Any) -> str:
        """Indented for diffs, with each matrix on one line."""
        content = msgspec.json.encode(structs.asdict(self) | more)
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
        documents = len(run.documents)
        if not (system.counts and fits(system.counts, documents) and fits(system.former_counts, documents)):
            raise _damaged(path, f"the counts of {name} do not fit its documents")
        try:
            for scores in run.scores(name), run.scores(name).under_former(*run.recounted):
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
        found = msgspec.json.decode(text, type=_Versioned).format
        if found == 1:
            return msgspec.convert(format_1.migrated(msgspec.json.decode(text)), kind)
        if found != FORMAT:
            cause = f"this run has format {found}, and this version reads formats 1 to {FORMAT}"
            raise InputError(cause, "upgrade harness", str(path))
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, RecursionError) as error:
        raise _damaged(path, str(error) if text.strip() else "the file is empty") from error


def _damaged(path: Path, why: str) -> InputError:
    return InputError(
        f"this is not a whole run: {why}", "restore it, or write it again with --out", str(path)
    )


def git_commit() -> str | None:
    """Of the working folder's repository, with "-dirty" after it if a tracked file has changed."""
    command = ["git", "--no-optional-locks", "status", "--porcelain=v2", "--branch", "--untracked-files=no"]
    try:
        lines = subprocess.run(command, capture_output=True, check=True, timeout=10).stdout.splitlines()
    except (OSError, subprocess.SubprocessError):
        return None
    commit = next(line.split()[-1].decode() for line in lines if line.startswith(b"# branch.oid"))
    dirty = any(not line.startswith(b"#") for line in lines)
    return None if commit == "(initial)" else commit + "-dirty" * dirty
