"""The interface of a system: what it is given for training, what it gives back, and what else it may do.

A system is any object with a `resolve` method, which takes the gold-free `View` of a document. An entity is a
group of mentions that refer to the same thing, and the gold entities are those of the key.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from math import isfinite
from typing import Any, Literal, Protocol, TypeVar, get_args, get_origin, runtime_checkable

from corefio import Document, InputError, Mention
from corefio.document import Span
from harness.systems.view import View

T = TypeVar("T")

MentionGroups = Iterable[Iterable[Mention | Sequence[int]]]
"""Entities as a system may give them: each a collection of mentions or of inclusive (start, end) spans."""


@dataclass(frozen=True, kw_only=True)
class TrainingDocument(Document):
    """A document with its gold entities, and the view that a system would get to resolve it.

    A system should take its features from `view` and only its labels from `entities`, so that it trains on
    the same information that it will be tested with.

    Args:
        view: The gold-free view of this document. The other arguments are those of `Document`.

    Example:
        >>> from harness.systems.view import view_of
        >>> ann, bob, her = Mention(0, 0), Mention(2, 2), Mention(3, 3)
        >>> words = ("Ann", "gave", "Bob", "her", "pen")
        >>> document = Document(id="d", words=words, entities=((ann, her), (bob,)))
        >>> training = TrainingDocument.of(document, view_of(document))
        >>> [training.entities_of(mention) for mention in training.view.mentions]
        [[0], [1], [0]]
    """

    view: View

    @classmethod
    def of(cls, document: Document, view: View) -> "TrainingDocument":
        """Join a document to its view.

        Args:
            document: The document, with its gold entities.
            view: What a system may read of it.

        Returns:
            A training document with all the fields of `document`.
        """
        return cls(**{item.name: getattr(document, item.name) for item in fields(Document)}, view=view)

    def entities_of(self, mention: Mention, *, ignore_gaps: bool = False) -> list[int]:
        """Find the gold entities that a mention belongs to.

        Args:
            mention: A mention of the view. Its type does not matter.
            ignore_gaps: Whether discontinuous mentions are compared by their first and last words alone.

        Returns:
            Ascending indices into `entities`. There is none if the key lacks the mention, and more than one
            only if the key repeats it.
        """
        same_span = self._gold_by_span.get(mention.span, [])
        return [entity for entity, gold in same_span if ignore_gaps or gold.nodes == mention.nodes]

    @cached_property
    def _gold_by_span(self) -> dict[Span, list[tuple[int, Mention]]]:
        return gold_by_span(self)


def gold_by_span(document: Document) -> dict[Span, list[tuple[int, Mention]]]:
    """Return the gold mentions at each span, each after the index of its entity. Zeros are left out."""
    by_span: dict[Span, list[tuple[int, Mention]]] = {}
    for index, entity in enumerate(document.entities):
        for mention in entity:
            if not mention.zero:
                by_span.setdefault(mention.span, []).append((index, mention))
    return by_span


class TrainingSet(list[TrainingDocument]):
    """The list of training documents that a system's `fit` receives.

    It also remembers work on those documents, so that several systems of a run need do it only once.

    Args:
        documents: The documents, each with its gold `entities` and its gold-free `view`.

    Example:
        >>> documents = TrainingSet()
        >>> documents.shared("words", lambda: sum(len(document.words) for document in documents))
        0
        >>> documents.shared("words", lambda: "not computed again")
        0
    """

    def __init__(self, documents: Iterable[TrainingDocument] = ()) -> None:
        super().__init__(documents)
        self._shared: dict[Hashable, Any] = {}

    def shared(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute something once for all the systems that are fitted on this set.

        Args:
            key: Names the work. It must include every setting that the result depends on.
            compute: Does the work. It is called only the first time that `key` is asked for.

        Returns:
            What `compute` returned. Other systems get the same object, so do not change it.
        """
        if key not in self._shared:
            self._shared[key] = compute()
        result: T = self._shared[key]
        return result


@dataclass(frozen=True, kw_only=True)
class Resolution:
    """A system's answer for one document. It holds exactly one of the first four arguments.

    A system that has nothing but entities or marked-up text to report may return that bare instead.

    Args:
        entities: Groups of coreferent mentions, each a `Mention` or an inclusive (start, end) span of words.
        characters: Groups of coreferent mentions, each the (start, end) of a slice of the view's `text`.
        marked: The document's text with its mentions marked, as a language model writes it.
        antecedents: A map from each answered pronoun to an earlier mention.
        tallies: Figures that the run adds up over documents and reports, such as a decoder's gain.
        explanation: JSON-like data on how the answer came about, which the run stores for the dashboard.

    Example:
        >>> answer = Resolution(entities=[[(0, 0), (3, 3)], [(2, 2)]], tallies={"links": 1})
        >>> answer.tallies["links"]
        1
    """

    entities: MentionGroups | None = None
    characters: Iterable[Iterable[Sequence[int]]] | None = None
    marked: str | None = None
    antecedents: Mapping[Mention, Mention] | None = None
    tallies: Mapping[str, float] = field(default_factory=dict)
    explanation: Any = None


class System(Protocol):
    """A coreference resolver.

    Its settings are its constructor's keyword arguments, each with a type and a default. A system that learns
    also has `fit(documents: TrainingSet)`.
    """

    def resolve(self, view: View) -> Resolution | MentionGroups | str | None:
        """Return the answer for one document, or None to leave it unanswered. The method may be `async`."""
        ...


@runtime_checkable
class Saveable(Protocol):
    """A system whose trained state is JSON-like data, so that it can be cached and shipped without pickle."""

    def state(self) -> Any:
        """Return all that training learned."""
        ...

    def restore(self, state: Any) -> None:
        """Take up what `state` returned, in place of training."""
        ...


@runtime_checkable
class Described(Protocol):
    """A system that can say what it learned."""

    def describe(self) -> dict[str, Any]:
        """Return JSON-like data, free of corpus text, which the run stores for its reports."""
        ...


@runtime_checkable
class Fingerprinted(Protocol):
    """A system that reads something which can change while its settings do not, such as a model's folder."""

    def fingerprint(self) -> str:
        """Return, quickly and without training, a digest or revision that changes whenever that does."""
        ...


class MissingLibrary(InputError):
    """A library that a system needs cannot be loaded on this machine."""


def check_settings(system: Any) -> None:
    """Check the settings of a system that is a dataclass.

    Raises:
        InputError: If a number is not above 0, or a choice is not one of those that its type lists.
    """
    for setting in fields(system):
        value, choices = getattr(system, setting.name), get_args(setting.type)
        if type(value) in (int, float) and not (isfinite(value) and value > 0):
            raise InputError(f"the setting {setting.name} is {value}", "give it a number above 0")
        if get_origin(setting.type) is Literal and value not in choices:
            raise InputError(f"the setting {setting.name} is {value!r}", f"use one of {', '.join(choices)}")
