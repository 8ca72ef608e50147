"""Asking one system object about documents, within a task, and reporting each try as it starts and ends."""

from collections import deque
from collections.abc import Callable, Sequence
from queue import SimpleQueue
from threading import Lock, Thread
from time import perf_counter
from typing import NamedTuple
from zlib import crc32

from harness.evaluation.calls import MOST_FAILURES_IN_A_ROW, Calls, backoff
from harness.evaluation.crashes import Failure, failure_of, seed, timed_out
from harness.execution.deadlines import Deadlines
from harness.execution.processes import Report
from harness.execution.progress import Status, statuses_to
from harness.loading.answers import SystemAnswer
from harness.loading.specs import Spec
from harness.systems.view import View


class Question(NamedTuple):
    """A document to ask about, and how many tries it has left."""

    view: View
    tries: int


class Started(NamedTuple):
    """The news that a try has begun. If the process dies now, this document was being resolved."""

    document: str


class Ended(NamedTuple):
    """The news of how a try came out."""

    document: str
    result: SystemAnswer | Failure
    seconds: float = 0.0


class Asking:
    """The questions of one task. `resolve` returns the system's checked answer to a view, or raises."""

    def __init__(
        self, spec: Spec, resolve: Callable[[View], SystemAnswer], calls: Calls, report: Report
    ) -> None:
        self._spec, self._resolve, self._calls, self._report = spec, resolve, calls, report
        self._deadlines = Deadlines(calls.document_timeout)
        self._waiting: deque[Question] = deque()
        self._failures_in_a_row = 0
        self._is_over = False
        self._lock = Lock()

    def ask(self, questions: Sequence[Question]) -> None:
        """Ask the questions in order, until none is left or too many have failed in a row."""
        self._waiting.extend(questions)
        if self._calls.concurrency == 1:
            self._work()  # on the thread that built the system, to which some libraries are tied
            return
        endings: SimpleQueue[BaseException | None] = SimpleQueue()

        def work() -> None:
            try:
                self._work()
                endings.put(None)
            except BaseException as error:
                endings.put(error)

        # A pool's threads would be waited for at exit, so a hung call would hold up Ctrl-C.
        threads = [Thread(target=work, daemon=True) for _ in questions[: self._calls.concurrency]]
        try:
            for thread in threads:
                thread.start()
            for _ in threads:
                if error := endings.get():
                    raise error
        finally:
            self._is_over = True

    def _work(self) -> None:
        while question := self._next():
            is_answered = self._with_retries(question)
            with self._lock:
                self._failures_in_a_row = 0 if is_answered else self._failures_in_a_row + 1

    def _next(self) -> Question | None:
        with self._lock:
            goes_on = self._waiting and self._failures_in_a_row < MOST_FAILURES_IN_A_ROW
            return self._waiting.popleft() if goes_on and not self._is_over else None

    def _with_retries(self, question: Question) -> bool:
        if question.tries == 1:
            return self._try(question.view)
        import tenacity

        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_result(lambda is_answered: not is_answered and not self._is_over),
            stop=tenacity.stop_after_attempt(question.tries),
            wait=backoff(),
            retry_error_callback=lambda state: False,
        )
        return retrying(self._try, question.view)

    def _try(self, view: View) -> bool:
        """Call the system once, and return whether it answered."""
        self._deadlines.await_turn()
        if self._is_over:
            return False
        self._tell(Started(view.id))
        # An answer must not depend on which documents came before, or a resumed run would differ.
        seed(crc32(view.id.encode(errors="replace")))
        started = perf_counter()
        with self._deadlines.limited() as is_late:
            result: SystemAnswer | Failure
            try:
                with statuses_to(self._tell, self._spec.name):
                    result = self._resolve(view)
            except BaseException as error:
                result = failure_of(error, self._spec, f"resolving {view.id}")
            if is_late():
                result = timed_out(view.id)
            # This is within the limit, since the process may end as soon as the block does.
            self._tell(Ended(view.id, result, perf_counter() - started))
        return isinstance(result, SystemAnswer)

    def _tell(self, news: Started | Ended | Status) -> None:
        with self._lock:
            self._report(news)
