"""Running a system's code so that neither its crash nor its side effects reach the rest."""

import os
import random
import sys
import threading
import traceback
from collections.abc import Iterator, Mapping
from contextlib import chdir, contextmanager, nullcontext, redirect_stdout
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from corefio import InputError
from harness.execution.child import divert_stdout
from harness.execution.garbage import seldom_collecting
from harness.loading.answers import InvalidOutput
from harness.loading.public_words import texts_in
from harness.loading.settings import BadSetting
from harness.loading.specs import Spec
from harness.loading.user_code import NoSuchName
from harness.storage.folders import package_folder
from harness.systems.base import MissingLibrary

SHORTEST_SECRET = 8
"""A setting of fewer characters is not hidden, since it may well stand in a traceback by chance."""
_ONE_AT_A_TIME = threading.RLock()
"""A caller may have several threads, and all that an attempt sets belongs to the whole process."""


class Failure(NamedTuple):
    """Why a system has no result, or no answer to a document."""

    summary: str
    """The run records this. It omits the exception's message, which may quote the corpus or a path."""
    detail: str = ""
    """Only the terminal shows this."""

    def report(self, system: str) -> str:
        """Return the message that tells the user of the crash."""
        return f"the system {system} crashed: {self.summary}\n{self.detail}".rstrip()

    def without(self, settings: Mapping[str, Any]) -> "Failure":
        """Return the failure with each setting's name in place of its text, which an error may quote."""
        detail = self.detail
        for name, value in settings.items():
            for text in texts_in(value):
                if len(text) >= SHORTEST_SECRET:
                    detail = detail.replace(text, f"<{name}>")
        return self._replace(detail=detail)


DIED = Failure("its process died", "It may have run out of memory, or crashed in compiled code.")


@dataclass
class Attempt:
    """What a system is doing, in words that follow "while", and its failure once it has crashed."""

    stage: str
    failure: Failure | None = None


@contextmanager
def attempt(spec: Spec, stage: str) -> Iterator[Attempt]:
    """Run a system's code in a block, and turn a crash there into the attempt's failure.

    Within the block, random numbers are seeded and printing goes to standard error. The working folder is
    put back afterwards. Ctrl-C and the user's mistakes in the request are raised as they are.
    """
    state = Attempt(stage)
    collecting = seldom_collecting() if spec.entry else nullcontext()
    try:
        with _ONE_AT_A_TIME, chdir(os.getcwd()), _printing_to_stderr(), _seeded(), collecting:
            yield state
    except BaseException as error:
        state.failure = failure_of(error, spec, state.stage)


def failure_of(error: BaseException, spec: Spec, stage: str) -> Failure:
    """Return the failure that an exception amounts to, or raise it if it is not the system's fault."""
    if isinstance(error, KeyboardInterrupt | BadSetting | MissingLibrary | NoSuchName):
        raise error
    if isinstance(error, InvalidOutput):
        return Failure(f"while {stage}, {error}", str(error.__cause__ or ""))
    if isinstance(error, InputError):
        if spec.entry:
            raise error
        return Failure(f"invalid output while {stage}", str(error))
    return Failure(f"{type(error).__name__} while {stage}", _traceback(error))


def timed_out(document: str) -> Failure:
    """Return the failure of a call that passed --document-timeout."""
    return Failure(f"a timeout while resolving {document}", "The call passed the document timeout.")


def seed(number: int) -> None:
    """Seed Python's and NumPy's shared random numbers."""
    random.seed(number)
    np.random.seed(number)


def _traceback(error: BaseException) -> str:
    """Return a traceback without the frames that only lead to the system."""
    report = traceback.TracebackException.from_exception(error)
    plumbing = (str(package_folder("harness")), "<frozen", os.path.dirname(os.__file__) + "/contextlib")
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(plumbing)]
    return "".join(report.format()).rstrip()


@contextmanager
def _printing_to_stderr() -> Iterator[None]:
    """Keep what a system prints out of standard output, which is the report's."""
    saved = divert_stdout()
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdout.flush()
        os.dup2(saved, 1)
        os.close(saved)


@contextmanager
def _seeded() -> Iterator[None]:
    python_state, numpy_state = random.getstate(), np.random.get_state()
    seed(0)
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)
