"""Loading a system to learn what it can do, before any long work starts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from harness.evaluation.crashes import DIED, Failure, attempt
from harness.execution.processes import run_in_subprocess
from harness.loading.answers import InvalidOutput
from harness.loading.external import Command
from harness.loading.identity import settings_digest, setup_of
from harness.loading.public_words import keys_in, spelled_names, texts_in
from harness.loading.settings import choices_of, in_full, recorded
from harness.loading.specs import Spec
from harness.storage.cache import digest_of
from harness.systems.base import Fingerprinted, MissingLibrary, Saveable


@dataclass(frozen=True, kw_only=True)
class Capabilities:
    """What an evaluation must know of a system, or the failure that loading it ended in."""

    settings: dict[str, Any] = field(default_factory=dict)
    settings_digest: str = ""
    """Saved answers are reused only under the same digest."""
    code_digest: str = ""
    """This tells whether the user's source files have changed. It is empty if they are not known."""
    fingerprint: str = ""
    """This is what a built-in system says of the pretrained weights or other files that it reads."""
    learns: bool = False
    saveable: bool = False
    """Whether it has the methods `state` and `restore`."""
    cached: bool = False
    """Whether its trained state is cached. A user's never is, since what it reads cannot be known."""
    shares_documents: bool = False
    """Whether several copies of it may each resolve some of the documents."""
    needs_syntax: bool = False
    failure: Failure | None = None
    built_in: bool = False
    choices: frozenset[str] = frozenset()
    """These are the texts that its settings' types offer."""
    spelled: frozenset[str] = frozenset()
    """These are the names and quoted texts in its code."""

    def public_words(self, description: Mapping[str, Any], tallies: Iterable[str]) -> tuple[str, ...]:
        """Return the words that a published run may hold: the choices, and the names from the code."""
        names = {*keys_in(description), *tallies} & self.spelled
        # A default that is written in the code may still be a secret.
        return tuple(sorted(self.choices | (names - set(texts_in(self.settings)))))


def capabilities_of(spec: Spec, *, to_run: bool = True) -> Capabilities:
    """Load a system, check its settings, and return what it can do.

    Only a system that is to run is asked for its fingerprint, since it may need the network for that.
    """
    if spec.is_user_code:
        return run_in_subprocess(partial(_inspected, spec, to_run)) or Capabilities(failure=DIED)
    return _inspected(spec, to_run)


def runnable(specs: Iterable[Spec]) -> tuple[list[tuple[Spec, Capabilities]], list[str]]:
    """Return the systems that this machine can run, and a notice on each that lacks a library."""
    chosen, notices = [], []
    for spec in specs:
        try:
            chosen.append((spec, capabilities_of(spec)))
        except MissingLibrary as error:
            notices.append(f"{spec.name} is left out, since {error.cause}; {error.fix}")
    return chosen, notices


def _inspected(spec: Spec, to_run: bool) -> Capabilities:
    with attempt(spec, "loading") as tried:
        factory, arguments = spec.load()
        settings = recorded(factory, arguments)
        # A user's constructor may load a large model, and the class says enough.
        system = factory if isinstance(factory, type) and not spec.entry else factory(**arguments)
        if spec.is_predictions:
            return Capabilities(settings=settings)
        files = spec.files
        if isinstance(system, Command):
            # Its arguments are its real settings, and its files may be as large as a model.
            return Capabilities(
                settings=settings,
                settings_digest=settings_digest({"arguments": system.arguments}),
                code_digest=digest_of(str(file.stat().st_mtime_ns).encode() for file in files),
            )
        if not callable(getattr(system, "resolve", None)):
            raise InvalidOutput("it has no method resolve(view)")
        learns = callable(getattr(system, "fit", None))
        saveable = isinstance(system, Saveable)
        cached = learns and saveable and spec.entry is not None
        stateless = bool(spec.entry or getattr(system, "stateless", False))
        return Capabilities(
            settings=settings,
            settings_digest=settings_digest(
                {"given": in_full(factory, arguments), "made with": setup_of(spec.found())}
            ),
            code_digest=digest_of(file.read_bytes() for file in files) if files or spec.entry else "",
            fingerprint=system.fingerprint()
            if to_run and cached and isinstance(system, Fingerprinted)
            else "",
            learns=learns,
            saveable=saveable,
            cached=cached,
            shares_documents=cached or (stateless and not learns),
            needs_syntax=bool(getattr(spec.entry or system, "needs_syntax", False)),
            built_in=bool(spec.entry),
            choices=choices_of(factory),
            spelled=frozenset(() if spec.entry else spelled_names(system, files)),
        )
    return Capabilities(failure=tried.failure)
