"""What the evaluation must know of a system before it starts."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

from harness.evaluation.answers import InvalidOutput
from harness.evaluation.apart import run_apart
from harness.evaluation.catalog import Spec
from harness.evaluation.guard import DIED, Failure, attempt
from harness.evaluation.settings import recorded
from systems.base import Saveable


@dataclass(frozen=True, kw_only=True)
class Traits:
    settings: dict[str, Any] = field(default_factory=dict)
    learns: bool = False
    cached: bool = False
    """Only built-in code is: what a user's system reads while it trains cannot be known."""
    spreads: bool = False
    """Whether several copies of it may each resolve some of the documents."""
    needs_syntax: bool = False
    failure: Failure | None = None


def traits_of(spec: Spec) -> Traits:
    """This also checks the settings."""
    if spec.is_project:
        return run_apart(partial(_inspected, spec)) or Traits(failure=DIED)
    return _inspected(spec)


def _inspected(spec: Spec) -> Traits:
    with attempt(spec, "loading") as tried, spec.loaded() as (factory, arguments):
        settings = recorded(factory, arguments)
        # A user's constructor may load a large model, and the class says enough.
        system = factory if isinstance(factory, type) and not spec.entry else factory(**arguments)
        if spec.is_external:
            return Traits(settings=settings)
        if not callable(getattr(system, "resolve", None)):
            raise InvalidOutput("it has no method resolve(view)")
        learns = callable(getattr(system, "fit", None))
        cached = bool(learns and spec.entry and isinstance(system, Saveable))
        stateless = bool(spec.entry or getattr(system, "stateless", False))
        return Traits(
            settings=settings,
            learns=learns,
            cached=cached,
            spreads=cached or (stateless and not learns),
            needs_syntax=bool(getattr(spec.entry or system, "needs_syntax", False)),
        )
    return Traits(failure=tried.failure)
