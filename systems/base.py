"""What a system is given, and what it gives back."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Protocol, TypeVar, runtime_checkable

from corefio import Document, InputError, Mention
from harness.systems.view import View

T = TypeVar("T")

Clusters = Iterable[Iterable[Mention | Sequence[int]]]
"""Entities, each a collection of mentions or of inclusive (start, end) word spans."""


@dataclass(frozen=True, kw_only=True)
class TrainingDocument(Document):
    view: View
    """What the system would be handed to resolve this document, so that it can train on the same."""

    @classmethod
    def of(cls, document: Document, view: View) -> "TrainingDocument":
        return cls(**{item.name: getattr(document, item.name) for item in fields(Document)}, view=view)


class TrainingSet(list[TrainingDocument]):
    """The training documents of a run, and the work on them that its systems share."""

    def __init__(self, documents: Iterable[TrainingDocument] = ()) -> None:
        super().__init__(documents)
        self._shared: dict[Hashable, Any] = {}

    def shared(self, key: Hashable, compute: Callable[[], T]) -> T:
        """The result of `compute`, which runs only for the first system that asks under `key`."""
        if key not in self._shared:
            self._shared[key] = compute()
        result: T = self._shared[key]
        return result


@dataclass(frozen=True, kw_only=True)
class Resolution:
    """A system's answer for one document: entities, or from a pronoun resolver, antecedents."""

    entities: Clusters | None = None
    antecedents: Mapping[Mention, Mention] | None = None
    """From each answered pronoun to an earlier mention."""
    tallies: Mapping[str, float] = field(default_factory=dict)
    """Figures that the run adds up over documents and reports, such as a decoder's gain."""
    explanation: Any = None
    """JSON-like data on how the answer came about, which the run stores for the dashboard."""


class System(Protocol):
    """A system's settings are its constructor's keyword arguments, each with a type and a default.

    One that learns also has `fit(documents: TrainingSet)`.
    """

    def resolve(self, view: View) -> Resolution | Clusters: ...


@runtime_checkable
class Saveable(Protocol):
    """A system whose trained state is JSON-like data, so that it can be cached and shipped without pickle."""

    def state(self) -> Any: ...

    def restore(self, state: Any) -> None: ...


@runtime_checkable
class Described(Protocol):
    """A system that can say what it learned."""

    def describe(self) -> dict[str, Any]:
        """JSON-like data, free of corpus text, which the run stores for reports and the dashboard."""
        ...


class MissingLibrary(InputError):
    """A library that a system needs cannot be loaded on this machine."""
