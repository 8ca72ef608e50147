"""The system inside a `Resolver`, which is built once and then answers any number of texts.

A system that is named by its file or module lives in a child process, so that its imports and the caller's
do not meet. Any other lives in the caller's process.
"""

import weakref
from dataclasses import dataclass, replace
from functools import cached_property, partial
from threading import Lock
from typing import Any

import msgspec

from corefio.files.output import PathLike
from harness.execution.processes import Processes
from harness.loading.answers import InvalidOutput, SystemAnswer, answer_of
from harness.loading.awaiting import awaited
from harness.loading.settings import BadSetting
from harness.loading.specs import Spec
from harness.systems.view import View
from harness.text.model import Model, blaming


@dataclass(frozen=True)
class LocalSystem:
    """A system in this process. It is restored from the model, if that holds it, when it is first asked."""

    spec: Spec
    model: Model
    path: PathLike
    """Messages name the model by this path."""

    def answer(self, view: View) -> SystemAnswer:
        """Return the system's checked answer. It is not asked about a text without mentions."""
        system = self._built
        return answer_of(awaited(system.resolve(view)) if view.mentions else [], view)

    @cached_property
    def _built(self) -> Any:
        name = self.spec.name
        if trained := self.model.systems.get(name):
            with blaming(self.path):
                system = replace(self.spec, settings=trained.settings).build()
                system.restore(msgspec.json.decode(trained.state))
            return system
        system = self.spec.build()
        if hasattr(system, "fit"):
            raise BadSetting(
                f"the model holds {', '.join(self.model.systems)}, and no trained {name}",
                f"run `harness train --system {name}`, and give its file with --model",
            )
        return system


class IsolatedSystem:
    """A system in a child process, which ends when this object is dropped, and is replaced if it dies."""

    def __init__(self, system: LocalSystem) -> None:
        self._system = system
        self._processes = Processes()
        self._one_at_a_time = Lock()
        weakref.finalize(self, self._processes.close)

    def answer(self, view: View) -> SystemAnswer:
        """Return the system's checked answer, or raise what the system raised."""
        with self._one_at_a_time:
            # The model is large, so it is sent only to a process that does not have it yet.
            if not self._processes.call(_is_installed):
                self._processes.call(partial(_install, self._system))
            answer: SystemAnswer | None = self._processes.call(partial(_answer, view))
        if answer is None:
            raise InvalidOutput("its process died")
        return answer


# The rest runs in the child process, which keeps its one system here.
_installed: LocalSystem | None = None


def _is_installed() -> bool:
    return _installed is not None


def _install(system: LocalSystem) -> None:
    global _installed
    _installed = system


def _answer(view: View) -> SystemAnswer | None:
    return _installed.answer(view) if _installed else None
