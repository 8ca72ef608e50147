"""What the gate found when it checked a run against a baseline. `harness check --json` prints this data."""

from typing import Any, Literal

from msgspec import Struct

from harness.scorers.stats.resampling import Interval

Status = Literal[
    "fell", "missing", "not a number", "crashed", "unanswered", "other field", "rose", "steady", "not gated"
]
FAILING = ("fell", "missing", "not a number", "crashed", "unanswered", "other field")
"""The statuses that fail the gate. "other field" means that the chains may be a copy of the gold."""


class Change(Struct, frozen=True, kw_only=True):
    """How one figure of one system moved or, with no metric, what is wrong with the system as a whole."""

    system: str
    metric: str
    dataset: str | None = None
    """The dataset that the figure is of, or None if it is of all the documents."""
    status: Status
    baseline: float | None = None
    current: float | None = None
    delta: float | None = None
    interval: Interval | None = None
    """The 95% interval of the delta. It is only shown, and does not affect the verdict."""
    tolerance: float | None = None
    """The points that the figure may lose, or None if it is not gated."""
    undefined: tuple[Literal["baseline", "current"], ...] = ()
    """The sides with nothing to divide by, whose figure is the official 0."""
    detail: str | None = None
    """What the system did, where the status does not say it all."""


class DocumentLoss(Struct, frozen=True, kw_only=True):
    """A document on which a system did worse than in the baseline, with its figure in each run."""

    system: str
    metric: str
    document: str
    baseline: float | None
    current: float | None
    cost: float
    """The points that the whole run would regain if this document were as in the baseline."""


class BrokenLinks(Struct, frozen=True, kw_only=True):
    """The links that a system misses or gets wrong, although it did not in the baseline."""

    system: str
    count: int
    examples: list[dict[str, Any]]
    """A sample across documents, as in `harness diff --json`. It has the corpus's words only if asked for."""
    fixed: int = 0
    """The number of the baseline's link errors that the system no longer makes."""
    summary: list[str] = []
    """The sentences with which `harness diff` opens, which name the slices that changed most."""


class Verdict(Struct, frozen=True, kw_only=True):
    """The result of `harness.check`. It is true if the run passed, so that it can be asserted.

    Attributes:
        passed: Whether there is no regression.
        regressions: The changes that fail the gate. Each has a `system`, a `metric`, a `status`, the
            `baseline` and `current` figures, their `delta`, its `interval` and the `tolerance`.
        improvements: The changes that rose by more than their tolerance.
        changes: The change in every metric of every system of the baseline.
        documents: The documents that lost most.
        broken_links: The links that each system newly broke, if both runs are in the store.
        notes: What else differs between the runs, and what could not be shown.
        warnings: Reasons to doubt the verdict.
        accept: A command that renews the baseline's file, if something moved and there is such a command.
        baseline: The id of the baseline.
        run: The id of the run that was checked.
        signature: One line that says how the runs were scored.
        description: The main settings in plain words.

    Example:
        >>> better = harness.evaluate({"mine": "head-match"}, split="dev")
        >>> worse = harness.evaluate({"mine": "singletons"}, split="dev")
        >>> verdict = harness.check(better, worse)
        >>> first = verdict.regressions[0]
        >>> bool(verdict), first.system, first.metric, first.status
        (False, 'mine', 'muc', 'fell')
    """

    passed: bool
    regressions: list[Change]
    improvements: list[Change]
    changes: list[Change]
    documents: list[DocumentLoss]
    broken_links: list[BrokenLinks]
    notes: list[str]
    warnings: list[str]
    accept: str | None
    baseline: str
    run: str
    signature: str
    description: str

    def __bool__(self) -> bool:
        return self.passed
