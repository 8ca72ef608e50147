"""What the gate found, as plain data."""

from typing import Any, Literal

from msgspec import Struct

from harness.scorers.stats.resampling import Interval

Status = Literal[
    "fell", "missing", "not a number", "crashed", "unanswered", "other field", "rose", "steady", "not gated"
]
FAILING = ("fell", "missing", "not a number", "crashed", "unanswered", "other field")


class Change(Struct, frozen=True, kw_only=True):
    """How one figure of one system moved or, with no metric, what is wrong with the system as a whole."""

    system: str
    metric: str
    status: Status
    baseline: float | None = None
    current: float | None = None
    delta: float | None = None
    interval: Interval | None = None
    """Of the delta. It informs, and decides nothing."""
    tolerance: float | None = None
    """None for a metric that may fall."""
    undefined: tuple[Literal["baseline", "current"], ...] = ()
    """The sides with nothing to divide by, whose figure is the official 0."""
    detail: str | None = None
    """What the system did, where the status does not say it all."""


class DocumentLoss(Struct, frozen=True, kw_only=True):
    system: str
    metric: str
    document: str
    baseline: float | None
    current: float | None
    cost: float
    """The points that the whole run would regain if this document were as in the baseline."""


class BrokenLinks(Struct, frozen=True, kw_only=True):
    system: str
    count: int
    examples: list[dict[str, Any]]
    """Those of the documents that lost most, as `harness errors` lists links."""


class Verdict(Struct, frozen=True, kw_only=True):
    """The gate's finding. It is true if the run passed, so that it can be asserted."""

    passed: bool
    regressions: list[Change]
    improvements: list[Change]
    changes: list[Change]
    """Every metric of every system of the baseline."""
    documents: list[DocumentLoss]
    broken_links: list[BrokenLinks]
    notes: list[str]
    """What else differs between the runs, and what could not be shown."""
    warnings: list[str]
    accept: str | None
    """A command that renews the baseline's file, if something moved. It needs no stored run."""
    baseline: str
    run: str
    """The ids of the two runs."""
    signature: str
    description: str
    """The settings, in plain words."""

    def __bool__(self) -> bool:
        return self.passed
