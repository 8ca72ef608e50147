"""The record of what one system has answered, has failed on, and must still be asked.

It lives in the main process, so it outlasts a task whose process dies or is ended for taking too long. The
documents that such a task did not reach go to a new one.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from time import monotonic

from harness.evaluation.asking import Ended, Question, Started
from harness.evaluation.calls import MOST_FAILURES_IN_A_ROW, Calls
from harness.evaluation.crashes import DIED, Failure, timed_out
from harness.evaluation.saved_answers import SavedAnswers
from harness.evaluation.tasks import FoldOutcome, merged
from harness.execution.workers import LOST
from harness.loading.answers import SystemAnswer
from harness.systems.view import View

MOST_WORKERS_LOST = 3
"""A lost worker is not held against a document, until so many are lost that the system may be the cause."""


class Ledger:
    """One system's progress through some documents. Each answer goes to `saved`, if that is given."""

    def __init__(self, views: Sequence[View], calls: Calls, saved: SavedAnswers | None) -> None:
        self.answers: dict[str, SystemAnswer] = {}
        self.saved = saved
        self._views, self._calls = views, calls
        self._failures: dict[str, Failure] = {}
        self._tries = Counter[str]()
        self._failures_before = Counter[str]()
        self._failures_in_a_row = 0
        self._under_way: dict[str, float] = {}
        self._newly_asked: set[str] = set()
        self._workers_lost = 0
        self._rest = FoldOutcome()  # all but the documents' answers and failures
        self._has_ended_well = False

    def resume(self) -> None:
        """Take up the saved answers."""
        if self.saved:
            answers, self._failures_before = self.saved.resume()
            for document, (answer, seconds) in answers.items():
                self.answers[document] = answer
                self._rest.seconds["resolve"] += seconds

    @property
    def settled(self) -> int:
        """The number of documents that have an answer, or have failed for good."""
        return len(self.answers) + len(self._failures)

    @property
    def needs_task(self) -> bool:
        """Whether the system must be started, to answer or else only to describe itself."""
        if self._rest.failure or self._failures_in_a_row >= MOST_FAILURES_IN_A_ROW:
            return False
        return self.settled < len(self._views) or not (self._has_ended_well or self._failures)

    def questions(self) -> list[Question]:
        """Return what is left to ask. What failed in earlier runs comes last, lest it stop this one too."""
        views = [
            view for view in self._views if view.id not in self.answers and view.id not in self._failures
        ]
        views.sort(key=lambda view: self._failures_before[view.id])
        return [Question(view, 1 + self._calls.retries - self._tries[view.id]) for view in views]

    def tries_made(self, questions: Sequence[Question]) -> int:
        """Return how many tries the most tried of these questions has had."""
        return max((self._tries[question.view.id] for question in questions), default=0)

    def hear(self, news: Started | Ended) -> None:
        """Record the start or the end of a try."""
        if isinstance(news, Started):
            self._under_way[news.document] = monotonic()
            self._newly_asked.add(news.document)
            return
        document, result, seconds = news
        self._under_way.pop(document, None)
        self._tries[document] += 1
        self._rest.seconds["resolve"] += seconds
        if isinstance(result, SystemAnswer):
            self.answers[document] = result
            self._failures_in_a_row = 0
        elif self._tries[document] > self._calls.retries:
            self._failures[document] = result
            self._failures_in_a_row += 1
        if self.saved:
            self.saved.add(document, result if isinstance(result, SystemAnswer) else None, seconds)

    def end_task(self, questions: Sequence[Question], outcome: FoldOutcome | str | None) -> None:
        """Record the end of the task that had these questions: its outcome, LOST, or None if it died."""
        documents = [question.view.id for question in questions]
        cut_short = {name: self._under_way.pop(name) for name in documents if name in self._under_way}
        has_asked = not self._newly_asked.isdisjoint(documents)
        self._newly_asked.difference_update(documents)
        if isinstance(outcome, FoldOutcome):
            self._rest = merged([self._rest, outcome])
            self._has_ended_well = True
        elif outcome == LOST and self._workers_lost < MOST_WORKERS_LOST:
            self._workers_lost += 1
        elif not has_asked:
            self._rest.failure = DIED
        else:
            self._fail(cut_short)

    def _fail(self, cut_short: Mapping[str, float]) -> None:
        """Record the failure of the calls that a process's end cut short, given when each started."""
        most_in_a_row = self._failures_in_a_row + 1  # one document may have taken the others with it
        for document, started in cut_short.items():
            seconds, limit = monotonic() - started, self._calls.document_timeout
            is_late = limit is not None and seconds >= limit
            self.hear(Ended(document, timed_out(document) if is_late else DIED, seconds))
            most_in_a_row += is_late
        self._failures_in_a_row = min(self._failures_in_a_row, most_in_a_row)

    def outcome(self) -> FoldOutcome:
        """Return all that has come of the system, with an empty answer for each document that has none."""
        outcome = merged([self._rest])
        outcome.answers = [self.answers.get(view.id, SystemAnswer(None)) for view in self._views]
        failed = [view.id for view in self._views if view.id in self._failures]
        if failed:
            summary, detail = self._failures[failed[0]]
            lines = [detail, f"It failed on {', '.join(failed)}."]
            if outcome.failure:
                lines.append(f"Later: {outcome.failure.summary}.")
            if self._failures_in_a_row >= MOST_FAILURES_IN_A_ROW and self.settled < len(self._views):
                lines.append(f"It was stopped after {MOST_FAILURES_IN_A_ROW} failures in a row.")
            outcome.failure = Failure(summary, "\n".join(filter(None, lines)))
        return outcome
