"""Asking a command about documents, and taking each answer from its output as the line arrives.

A command that fails is taken to have failed on the first document that it had not answered, and is started
again on the others. If it had answered none, it may be one that answers only at the end, and would lose all
its work again. So from then on it is given one document at a time.
"""

from collections.abc import Mapping, Sequence
from contextlib import closing
from functools import partial
from time import monotonic

from corefio import Document, InputError
from harness.evaluation.asking import Ended, Question
from harness.evaluation.calls import Calls, pause_after
from harness.evaluation.crashes import Failure, failure_of, timed_out
from harness.evaluation.ledger import Ledger
from harness.evaluation.tasks import FoldOutcome
from harness.execution.processes import Processes, Task
from harness.execution.programs import Ending, run_program
from harness.loading.answers import InvalidOutput, SystemAnswer
from harness.loading.command_lines import answer_in, answers_in, fields_of, input_lines, load_readers
from harness.loading.external import Command
from harness.loading.specs import Spec


def ask_command(spec: Spec, keys: Sequence[Document], ledger: Ledger, calls: Calls) -> None:
    """Run a command until the ledger has nothing left to ask. The keys serve only to align its answers."""
    command: Command = spec.build()
    by_id = {key.id: key for key in keys}
    load_readers(keys[0])
    deadline = monotonic() + command.timeout
    one_at_a_time = False
    while ledger.needs_task and (questions := ledger.questions()):
        if one_at_a_time:
            questions = questions[: calls.concurrency]
        pause_after(ledger.tries_made(questions))
        copies = min(calls.concurrency, len(questions))
        runs = [_Run(spec, by_id, questions[first::copies], ledger) for first in range(copies)]
        _run_together(runs, command, deadline - monotonic(), calls)
        one_at_a_time = one_at_a_time or not all(run.has_answered for run in runs)


def _run_together(runs: Sequence["_Run"], command: Command, seconds: float, calls: Calls) -> None:
    tasks = [
        Task(
            partial(run_program, command.arguments, run.given, seconds, calls.document_timeout), isolated=True
        )
        for run in runs
    ]
    with closing(Processes(len(runs))) as processes:
        for index, ending in processes.run(tasks, lambda index, line: runs[index].read(line)):
            runs[index].end(ending, command.timeout)


class _Run:
    """One start of the program, whose output goes into the ledger."""

    def __init__(
        self, spec: Spec, keys: Mapping[str, Document], questions: Sequence[Question], ledger: Ledger
    ) -> None:
        self._spec, self._keys, self._ledger = spec, keys, ledger
        self._waiting = {question.view.id: question.view for question in questions}
        self._other_lines: list[bytes] = []
        self._last_answer = monotonic()
        self.given = input_lines(self._waiting.values())
        self.has_answered = False

    def read(self, line: bytes) -> None:
        """Take a line that answers a waiting document. Any other is kept, and read at the end."""
        document = str(fields_of(line).get("doc_key"))
        if document not in self._waiting:
            self._other_lines.append(line)
            return
        self.has_answered = True
        try:
            self._settle(document, answer_in(line, self._keys[document], self._waiting[document]))
        except (InputError, InvalidOutput) as error:
            self._settle(document, failure_of(error, self._spec, f"resolving {document}"))

    def end(self, ending: Ending | None, time_limit: float) -> None:
        """Record how the program ended, which is None if the process that watched it was killed."""
        failure: Failure | None = None
        if ending == 0:
            failure = self._read_the_rest()
        elif ending == "out of time":
            failure = Failure(f"while running, the command passed its time limit of {time_limit:g} s")
        elif document := next(iter(self._waiting), None):
            self._settle(document, _failure(ending, document))
        else:
            failure = _failure(ending, None)
        self._ledger.end_task([], FoldOutcome(failure=failure))

    def _read_the_rest(self) -> Failure | None:
        """Settle the waiting documents, and return a failure if the other lines are not their answers."""
        answers: dict[str, SystemAnswer] = {}
        has_said_nothing = not (self.has_answered or self._ledger.answers)
        if self._other_lines or has_said_nothing:
            keys = [self._keys[document] for document in self._waiting]
            try:
                answers = answers_in(b"".join(self._other_lines), keys, self._waiting)
            except InputError as error:
                return failure_of(error, self._spec, "running")
        for document in list(self._waiting):
            self._settle(document, answers.get(document, SystemAnswer(None)))
        return None

    def _settle(self, document: str, result: SystemAnswer | Failure) -> None:
        del self._waiting[document]
        before, self._last_answer = self._last_answer, monotonic()
        self._ledger.hear(Ended(document, result, self._last_answer - before))


def _failure(ending: Ending | None, document: str | None) -> Failure:
    stage = f"resolving {document}" if document else "running"
    if ending == "silent":
        return timed_out(document) if document else Failure("the command answered, but did not end")
    if ending is None:
        return Failure(f"while {stage}, the command was killed")
    return Failure(f"while {stage}, the command ended with status {ending}")
