"""The system inside a `Resolver`, which is built once and then answers any number of texts.

A system that is named by its file or module lives in a child process, so that its imports and the caller's
do not meet. Any other lives in the caller's process.
"""

import weakref
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from threading import Lock
from typing import Any

import msgspec

from corefio import InputError
from corefio.files.output import PathLike
from harness.execution.processes import Processes
from harness.loading.answers import InvalidOutput, SystemAnswer, answer_of
from harness.loading.awaiting import awaited
from harness.loading.settings import BadSetting
from harness.loading.specs import Spec
from harness.systems.base import MissingLibrary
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
        """Return the system's checked answer. It is not asked about a text with nothing to resolve."""
        system = self.built
        has_work = view.mentions if self.spec.takes_mentions else view.words
        return answer_of(awaited(system.resolve(view)) if has_work else [], view)

    @cached_property
    def built(self) -> Any:
        """The system, ready to resolve."""
        name = self.spec.name
        if trained := self.model.systems.get(name):
            # A setting that is refused is the file's fault only if the user gave none.
            with blaming(self.path, sparing=InputError if self.spec.settings else MissingLibrary):
                system = self._build(trained.settings)
            with blaming(self.path, sparing=InputError):  # such as pretrained weights that cannot be had
                system.restore(msgspec.json.decode(trained.state))
            return system
        system = self._build({})
        if hasattr(system, "fit"):
            raise BadSetting(
                f"the model holds {', '.join(self.model.systems)}, and no trained {name}",
                f"run `harness train --system {name}`, and give its file with --model",
            )
        return system

    def _build(self, trained_with: Mapping[str, Any]) -> Any:
        presets = self.spec.entry.raw_text_presets if self.spec.entry else {}
        return replace(self.spec, settings={**trained_with, **presets, **self.spec.settings}).build()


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
