"""Resolving plain text: parse it, find its mentions, and have a system link them into chains."""

import os
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cache
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from corefio import Document, Entity, InputError, Mention, Text
from corefio.document import Span
from corefio.files.output import PathLike
from corefio.links import close_links
from corefio.problems import option
from harness.execution.garbage import seldom_collecting
from harness.loading.answers import SystemAnswer
from harness.loading.specs import Spec, specs_of
from harness.systems.registry import SYSTEMS
from harness.systems.view import View, view_with
from harness.text.model import NO_DETECTOR, SHIPPED, Model, blaming, read_model
from harness.text.parsing import parse_text
from harness.text.parsing.pipeline import versions
from harness.text.system import IsolatedSystem, LocalSystem

if TYPE_CHECKING:
    from harness.systems.detector import Detector

Settings = Mapping[str, Mapping[str, Any]]

MAX_CHARACTERS = 5_000_000
_NOT_TEXT = re.compile(r"[\x00\ud800-\udfff]")


@dataclass(frozen=True, kw_only=True)
class ResolvedText(Document):
    """A document that knows where its words lie in the text. Entities are in the order of the text.

    Attributes:
        text: The text that was resolved.
        offsets: The characters of each word, as for a slice.

    Example:
        >>> from harness import Mention, ResolvedText
        >>> document = ResolvedText(
        ...     id="", text="Ann hid herself", words=("Ann", "hid", "herself"),
        ...     offsets=((0, 3), (4, 7), (8, 15)), entities=((Mention(0, 0), Mention(2, 2)),),
        ... )
        >>> document.chains
        [['Ann', 'herself']]
        >>> document.characters(Mention(2, 2))
        (8, 15)
    """

    text: str
    offsets: tuple[Span, ...]

    def characters(self, mention: Mention) -> Span:
        """Return where a mention starts and ends in the text, as for a slice."""
        return self.offsets[mention.start][0], self.offsets[mention.end][1]

    @property
    def chains(self) -> list[list[str]]:
        """Each entity's mentions, as the text has them."""
        return [[self.text[slice(*self.characters(m))] for m in entity] for entity in self.entities]


class Resolver:
    """A loaded model, which finds the chains in any number of English texts.

    Args:
        system: A name as for `harness resolve --system`, a class or an object. The default is the model's
            first system. One that learns must be in the model. One that is named by its file or module
            runs in a process of its own.
        model: A file that `harness train` wrote. The default is the model trained on GUM.
        settings: Constructor arguments by system, such as `{"encoder": {"model": "a/folder"}}`. They
            override those that the system was trained with.

    Raises:
        InputError: If spaCy or its English model is not installed, or the model or the system is unusable.

    Example:
        >>> import harness
        >>> resolver = harness.Resolver()  # doctest: +SKIP
        >>> resolver("Anna Berg sold her old car.").chains  # doctest: +SKIP
        [['Anna Berg', 'her']]
    """

    def __init__(
        self, system: Any = None, model: PathLike | None = None, *, settings: Settings | None = None
    ) -> None:
        versions()  # so that a missing spaCy is reported first
        path = _shipped_model(system) if model is None else model
        loaded = read_model(path)
        self.spec = _spec(system, loaded, settings or {})
        self._detector = _detector(loaded, path, self.spec) if self.spec.takes_mentions else None
        local = LocalSystem(self.spec, loaded, path)
        if self.spec.entry:
            local.built  # noqa: B018 - what it lacks is reported now, and not after a book has been parsed
        self._system = IsolatedSystem(local) if self.spec.is_user_code else local

    @seldom_collecting()
    def __call__(self, text: str, *, singletons: bool = False) -> ResolvedText:
        """Find the chains in a text.

        Args:
            text: Plain English text, of at most five million characters.
            singletons: Whether to keep the entities that are mentioned only once.

        Returns:
            A document with the `entities`, their words as `chains`, and the `characters` of each mention.

        Raises:
            InputError: If the text is too long or is not plain text, or the model lacks the trained system.
        """
        check_text(text)
        parsed, offsets = parse_text(text)
        found = self._detector.detect(parsed) if self._detector else ()
        view = view_with(parsed, found)
        answer = self._system.answer(view)
        if answer.response and not self._detector:
            found = answer.response.mentions
            view = view_with(parsed, found)
        entities = _chains(answer, view)
        shown = {mention.span: mention.type for mention in view.mentions}
        guessed = {mention.span: mention.type for mention in found}
        typed = [_typed(entity, shown, guessed) for entity in entities if singletons or len(entity) > 1]
        return ResolvedText(
            **{item.name: getattr(parsed, item.name) for item in fields(Text)},
            entities=tuple(typed),
            text=text,
            offsets=tuple(offsets),
        )


def resolve(
    text: str,
    *,
    system: Any = None,
    model: PathLike | None = None,
    settings: Settings | None = None,
    singletons: bool = False,
) -> ResolvedText:
    """Find the chains in an English text.

    A built-in system stays loaded between calls, unless it is given a model or settings. To use any other
    for many texts, keep a `Resolver`.

    Args:
        text: Plain English text, of at most five million characters.
        system: A name as for `harness resolve --system`, a class or an object. The default is the model's
            first system. One that learns must be in the model. One that is named by its file or module
            runs in a process of its own.
        model: A file that `harness train` wrote. The default is the model trained on GUM.
        settings: Constructor arguments by system, such as `{"encoder": {"model": "a/folder"}}`. They
            override those that the system was trained with.
        singletons: Whether to keep the entities that are mentioned only once.

    Returns:
        A document with the `entities`, their words as `chains`, and the `characters` of each mention.

    Raises:
        InputError: If spaCy is not installed, or the text, the model or the system is unusable.

    Example:
        >>> import harness
        >>> harness.resolve("Anna Berg sold her old car.").chains  # doctest: +SKIP
        [['Anna Berg', 'her']]
    """
    is_built_in = system is None or (isinstance(system, str) and system in SYSTEMS)
    if is_built_in and model is None and not settings:
        resolver = _shipped_resolver(system)
    else:
        resolver = Resolver(system, model, settings=settings)
    return resolver(text, singletons=singletons)


@cache
def _shipped_resolver(system: str | None) -> Resolver:
    return Resolver(system)


def check_text(text: str, name: str | None = None) -> None:
    """Refuse what is too long or is not plain text. `name` says where it came from."""
    if not isinstance(text, str):
        raise TypeError(f"resolve takes the text as a str, not a {type(text).__name__}")
    if len(text) > MAX_CHARACTERS:
        cause = f"the text is longer than the limit of {MAX_CHARACTERS:,} characters"
        raise InputError(cause, "split it into parts", name)
    if _NOT_TEXT.search(text):
        raise InputError("this is not plain text", "save it as plain text, with the encoding UTF-8", name)


def _shipped_model(system: Any) -> Path:
    """Return the model that comes with the package for this system."""
    entry = None if system is None else specs_of([system], {})[0].entry
    return SHIPPED.with_name(entry.shipped_model) if entry else SHIPPED


def _detector(model: Model, path: PathLike, spec: Spec) -> "Detector":
    # The detector needs OpenMP. A machine without it must still open the dashboard's other pages.
    from harness.systems.detector import Detector

    if model.detector == NO_DETECTOR:
        cause = f"this model has no mention detector, which {spec.name} needs"
        raise InputError(cause, f"give another, or leave out {option('model')}", os.fspath(path))
    detector = Detector()
    with blaming(path):
        detector.restore(msgspec.json.decode(model.detector))
    return detector


def _spec(system: Any, model: Model, settings: Settings) -> Spec:
    default = next(iter(model.systems))
    if system is None and default not in SYSTEMS:  # or a model file could choose code to run
        raise InputError(f"the model is for {default!r}, which is not built in", "name it with --system")
    [spec] = specs_of([default if system is None else system], settings)
    if spec.is_external:
        raise InputError("a command or a file of predictions cannot resolve raw text", "name a Python system")
    return spec


def _chains(answer: SystemAnswer, view: View) -> list[list[Span]]:
    """Return every mention's chain, in the order of the text. A pronoun resolver's pairs are joined."""
    response = answer.response
    clusters = [[mention.span for mention in entity] for entity in response.entities] if response else []
    spans = {*(mention.span for mention in view.mentions), *chain.from_iterable(clusters)}
    links = [(cluster[0], span) for cluster in clusters for span in cluster[1:]]
    return list(map(list, close_links({span: span for span in sorted(spans, key=_text_order)}, links)))


def _text_order(span: Span) -> Span:
    return span[0], -span[1]


def _typed(spans: list[Span], *sources: Mapping[Span, str | None]) -> Entity:
    """Return an entity whose mentions all have the commonest type in the first source that has any.

    The view comes first and hides pronouns' types, so names and nominals outvote pronouns.
    """
    votes = (Counter(filter(None, map(types.get, spans))) for types in sources)
    kind = next((count.most_common(1)[0][0] for count in votes if count), None)
    return tuple(Mention(*span, kind) for span in spans)
