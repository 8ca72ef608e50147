"""How a system is called: how often for one document, for how long, and for how many at a time."""

from dataclasses import dataclass
from math import inf
from time import sleep
from typing import TYPE_CHECKING

from corefio import InputError

if TYPE_CHECKING:
    from tenacity.wait import wait_base

MOST_FAILURES_IN_A_ROW = 5
"""After this many documents have failed in a row, the fault is not theirs, and the system is stopped."""
FIRST_PAUSE_SECONDS = 1.0
LONGEST_PAUSE_SECONDS = 60
LONGEST_TIMEOUT_SECONDS = 10**6


@dataclass(frozen=True, kw_only=True)
class Calls:
    """The options of `harness.evaluate` with these names. None of them changes an answer."""

    retries: int = 0
    document_timeout: float | None = None
    concurrency: int = 1

    def __post_init__(self) -> None:
        if not 0 <= self.retries < inf:
            raise InputError(f"there cannot be {self.retries} retries", "give a number from 0")
        if not 1 <= self.concurrency < inf:
            raise InputError(f"the concurrency cannot be {self.concurrency}", "give a number from 1")
        if self.document_timeout is not None and not 0 < self.document_timeout <= LONGEST_TIMEOUT_SECONDS:
            cause = f"a document's timeout cannot be {self.document_timeout:g}"
            raise InputError(cause, "give it some seconds, or leave it out for no limit")


def backoff() -> "wait_base":
    """Return the rule for the pause after a failed try. It doubles, and chance keeps calls from bunching."""
    import tenacity  # only a run that retries pays for the import

    doubling = tenacity.wait_exponential(FIRST_PAUSE_SECONDS, max=LONGEST_PAUSE_SECONDS)
    return doubling + tenacity.wait_random(0, FIRST_PAUSE_SECONDS / 2)


def pause_after(tries: int) -> None:
    """Back off after so many tries, where the next one is made by a new process."""
    if tries:
        import tenacity

        state = tenacity.RetryCallState(tenacity.Retrying(), None, (), {})
        state.attempt_number = tries
        sleep(backoff()(state))
