"""A run: the record of scoring one or more systems against one key.

It holds the settings, each system's figures, and the counts for each document from which any figure can be
computed again. It holds no corpus text. `--out` writes a run to a file, and a baseline is such a file.
"""

import secrets
import subprocess
from datetime import UTC, datetime
from typing import Any, Literal

from msgspec import Struct, structs

from corefio.problems import Notice, summarize_without_places
from harness.runs.readable_json import readable_json
from harness.runs.stored_counts import StoredCounts, counts_from, stored
from harness.scorers.counts import metric_name
from harness.scorers.protocol import ChangedRule, ScoringProtocol
from harness.scorers.scores import Figures, Scores
from harness.scorers.signature import Basis, Mentions, Signature

FORMAT = 2
"""The version of the file format that is written. Every earlier one can still be read."""
_DIRTY = "-dirty"


class CorpusInfo(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A description of the documents that a run was tested or trained on."""

    name: str
    split: str | None
    documents: int
    fingerprint: str
    """A hash that tells these documents from any others."""
    limited_from: int | None = None
    """The number of documents in the whole split, if these are only its first ones."""

    @property
    def title(self) -> str:
        """The name with the split, such as "gum dev", or "gum dev, first 5 of 30"."""
        title = f"{self.name} {self.split}" if self.split else self.name
        return f"{title}, first {self.documents} of {self.limited_from}" if self.limited_from else title


class RunSettings(Struct, frozen=True, kw_only=True):
    """The rules that a run was scored by, and what its systems were shown."""

    protocol: ScoringProtocol
    mentions: Mentions | None = None
    """Which mentions the systems were given. It is None for responses that were read from files."""
    pronoun_types: Literal["hidden", "gold"] | None = None
    """Whether the systems saw the entity types of pronouns. It is None for responses read from files."""
    syntax: Literal["corpus", "spacy"] = "corpus"
    training: CorpusInfo | None = None
    made_elsewhere: tuple[str, ...] = ()
    """The ready predictions that stand beside systems with gold mentions. Their own mentions are unknown."""


class SystemSummary(Struct, frozen=True, kw_only=True):
    """One system's figures in a run."""

    metrics: dict[str, Figures]
    """The figures of each metric. There are none for a system that resolves only pronouns."""
    pronouns: dict[str, dict[str, dict[str, Any]]]
    seconds: dict[str, float] = {}
    """The time that the system took to `fit` and to `resolve`."""


class SystemRun(SystemSummary, frozen=True, kw_only=True):
    """All that a run records of one system."""

    settings: dict[str, Any] = {}
    tallies: dict[str, float] = {}
    """The numbers that the system reported about its own work, summed over the documents."""
    stereotypes: dict[str, Figures] = {}
    """WinoBias's pro- and anti-stereotypical figures and their gap, for each type of sentence."""
    description: dict[str, Any] = {}
    """What the system says it learned."""
    warnings: tuple[str, ...] = ()
    """Each notice's message and count, without the places, which name files and quote words."""
    unanswered: tuple[str, ...] = ()
    """The documents for which the system gave no response."""
    chains_fields: tuple[str, ...] = ()
    """The fields or columns of the response that its chains were read from, if they are known."""
    built_in: bool = False
    """Whether the system is one of ours, whose description and tallies hold no text of the user's."""
    public_words: tuple[str, ...] = ()
    """The texts of its settings, description and tallies that come from its code, and may be published."""
    counts: StoredCounts
    former_counts: StoredCounts = {}
    """The counts under the former values of the run's `recounted` rules, for the metrics that they change."""

    @classmethod
    def of(cls, scores: Scores, **more: Any) -> "SystemRun":
        """Return the record of these scores. `more` gives the fields that scores do not hold."""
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
    """The fields that a run and its summary share."""

    format: int
    id: str
    label: str | None = None
    created: datetime
    version: str
    commit: str | None = None
    """The commit of the user's repository, with "-dirty" after it if a tracked file had changed."""
    signature: str
    """`scoring` as one line of text, for whoever reads the file."""
    basis: Basis
    """What the input supplied to the scoring, such as the source of the mentions' heads."""
    recounted: tuple[ChangedRule, ...] = ()
    """The rules whose defaults have changed. The run is counted both ways, so that old baselines serve."""
    corpus: CorpusInfo
    settings: RunSettings
    failures: dict[str, str] = {}
    """The systems that crashed, each with its error."""
    partial: tuple[str, ...] = ()
    """Those of the `failures` that answered some documents, and so are among the systems too."""

    @property
    def is_whole(self) -> bool:
        """Whether every system finished, on the whole split. No other run can be a baseline."""
        return not self.failures and not self.corpus.limited_from

    @property
    def scoring(self) -> Signature:
        """How the run was scored, and of which key."""
        return Signature(
            version=self.version,
            protocol=self.settings.protocol,
            key=self.corpus.fingerprint,
            basis=self.basis,
            mentions=self.settings.mentions,
            made_elsewhere=self.settings.made_elsewhere,
            limited_from=self.corpus.limited_from,
            partial=self.partial,
            pronoun_types=self.settings.pronoun_types,
            syntax=self.settings.syntax,
            recounted=self.recounted,
        )

    @property
    def short_commit(self) -> str:
        """The commit as tables show it, such as "d883333a-dirty". It is empty if the run has none."""
        commit = self.commit or ""
        if commit.endswith(_DIRTY):
            return commit.removesuffix(_DIRTY)[:8] + _DIRTY
        return commit[:8]

    def describe(self) -> str:
        """Return the main settings in plain words, such as "30 documents, head match, singletons kept"."""
        return self.scoring.describe(self.corpus.documents)


class RunSummary(_Header, frozen=True, kw_only=True):
    """A run without its counts, which is quick to read."""

    systems: dict[str, SystemSummary]


class Run(_Header, frozen=True, kw_only=True):
    """The record of scoring one or more systems against one key. It holds no corpus text.

    `harness.evaluate` and `harness.run_from_files` make runs, and `harness.Store` finds stored ones.

    Attributes:
        id: A unique name, which starts with the time when the run was made.
        label: The name that the user gave it, if any.
        created: When it was made, in UTC.
        version: The version of harness that made it.
        commit: The commit of the working folder's repository, if it has one.
        signature: One line that says how it was scored, and against which key.
        corpus: The name, split, size and fingerprint of the key.
        settings: The scoring protocol, and what the systems were shown.
        documents: The ids of the key's documents.
        genres: The genre of each document.
        datasets: The dataset of each document. It is empty in a run of version 0.1.0.
        systems: The figures, settings and counts of each system, by name.
        failures: The error of each system that crashed, by name.
        partial: The systems that crashed on only some documents. Those count as unanswered in their figures.

    Example:
        >>> run = harness.evaluate(["head-match"], split="dev")
        >>> run.corpus.title, list(run.systems)
        ('sample dev', ['head-match'])
        >>> run.scores("head-match")["conll"] == run.systems["head-match"].metrics["conll"]
        True
    """

    documents: tuple[str, ...]
    genres: tuple[str, ...]
    datasets: tuple[str, ...] = ()
    systems: dict[str, SystemRun]

    @classmethod
    def new(cls, scoring: Signature, **content: Any) -> "Run":
        """Return a run with a new id, the time and the commit. `content` gives its other fields."""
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
            partial=scoring.partial,
            **content,
        )

    def scores(self, system: str) -> Scores:
        """Return one system's results, in the form that `harness.score` gives.

        Args:
            system: One of the names in `systems`.

        Raises:
            KeyError: If the run has no such system.
        """
        result = self.systems[system]
        scoring = self.scoring
        if system in scoring.made_elsewhere:
            scoring = structs.replace(scoring, mentions="unknown", pronoun_types=None, made_elsewhere=())
        return Scores(
            scoring=scoring,
            documents=self.documents,
            genres=self.genres,
            datasets=self.datasets,
            counts=counts_from(result.counts, len(self.documents)),
            former_counts=counts_from(result.former_counts, len(self.documents)),
            notices=tuple(map(Notice, result.warnings)),
            unanswered=result.unanswered,
            chains_fields=result.chains_fields,
        )

    def under_former(self, *rules: ChangedRule) -> "Run":
        """Return the run as it would have been scored before these rules' defaults changed.

        Args:
            *rules: Some of the rules in `recounted`.
        """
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
        """Return the whole run as JSON, including any private settings that `harness.accept` would withhold.

        Args:
            **more: Further fields for the top of the JSON object.
        """
        return readable_json(structs.asdict(self) | more) + "\n"


def new_id(created: datetime) -> str:
    """Return an id for a run. Ids sort by time, and differ between runs that start together."""
    return f"{created.astimezone(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"


def git_commit() -> str | None:
    """Return the working folder's commit, if it has one, and add "-dirty" if a tracked file has changed."""
    command = ["git", "--no-optional-locks", "status", "--porcelain=v2", "--branch", "--untracked-files=no"]
    try:
        lines = subprocess.run(command, capture_output=True, check=True, timeout=10).stdout.splitlines()
    except (OSError, subprocess.SubprocessError):
        return None
    commit = next(line.split()[-1].decode() for line in lines if line.startswith(b"# branch.oid"))
    if commit == "(initial)":
        return None
    has_changes = any(not line.startswith(b"#") for line in lines)
    return commit + _DIRTY if has_changes else commit
