"""What the gate found, as plain data."""

from typing import Any, Literal

from msgspec import Struct

from scorers.resampling import Interval

Status = Literal["fell", "missing", "not a number", "crashed", "rose", "steady", "not gated"]
FAILING = ("fell", "missing", "not a number", "crashed")


class Change(Struct, frozen=True, kw_only=True):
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
    """The command that makes this run the baseline, if a gated figure moved."""
    baseline: str
    run: str
    """Ids."""
    signature: str
