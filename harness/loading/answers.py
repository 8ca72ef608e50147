"""What a system returns for a document, checked and put in one form.

A system returns clusters of words' spans, marked-up text, None, or a `Resolution`, which may also hold spans
of characters or pronouns' antecedents. The view is the document as the system was shown it.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from math import isfinite
from operator import index
from typing import Any, NamedTuple

import msgspec

from corefio import Document, Entity, InputError, Mention
from corefio.align.unplaced import CUT, unmatchable
from corefio.problems import Notice
from harness.scorers.clusters import entities_from
from harness.systems.base import Resolution
from harness.systems.view import View, text_order


class InvalidOutput(Exception):
    """A system's output cannot be scored. The message quotes no text, so a run may hold it."""


class SystemAnswer(NamedTuple):
    """One system's checked output for one document."""

    response: Document | None
    """None leaves the document unanswered."""
    pronouns_only: bool = False
    """Whether the response's entities are (antecedent, pronoun) pairs."""
    tallies: Mapping[str, float] = {}
    explanation: bytes | None = None
    """The system's explanation is kept encoded as JSON."""


def answer_of(output: Any, view: View) -> SystemAnswer:
    """Return the answer in what a system's `resolve` returned, or raise InvalidOutput."""
    if output is None:
        return SystemAnswer(None)
    result = output
    if not isinstance(output, Resolution):
        result = Resolution(marked=output) if isinstance(output, str) else Resolution(entities=output)
    forms = (result.entities, result.characters, result.marked, result.antecedents)
    if sum(form is not None for form in forms) != 1 or isinstance(result.entities, Mapping):
        raise InvalidOutput(
            f"resolve returned a {type(output).__name__}: return a list of clusters, marked-up text, "
            "or a Resolution with one of entities, characters, marked and antecedents"
        )
    response = _response(result, view)
    tallies = {str(name): float(value) for name, value in result.tallies.items()}
    if not all(map(isfinite, tallies.values())):
        raise InvalidOutput("a tally is not a finite number")
    return SystemAnswer(
        response=response,
        pronouns_only=result.antecedents is not None,
        tallies=tallies,
        explanation=None if result.explanation is None else as_json(result.explanation),
    )


def _response(result: Resolution, view: View) -> Document:
    if result.marked is not None:
        return _from_marked(result.marked, view)
    notices: list[Notice] = []
    if result.antecedents is not None:
        entities = _checked([(earlier, pronoun) for pronoun, earlier in result.antecedents.items()], view)
        if any(earlier.start > pronoun.end for earlier, pronoun in entities):
            raise InvalidOutput("an antecedent comes after its pronoun")
    else:
        clusters: Any = result.entities
        if result.characters is not None:
            clusters = _on_words(result.characters, view, notices)
        entities = [tuple(sorted(entity, key=text_order)) for entity in _checked(clusters, view)]
    # Sorted, since a system may take its order from a set.
    entities.sort(key=lambda entity: list(map(text_order, entity)))
    return Document(id=view.id, entities=tuple(entities), notices=tuple(notices))


def _from_marked(marked: str, view: View) -> Document:
    from corefio.align.answers import read_answer  # few systems need it

    try:
        response = read_answer(view, marked)
    except InputError as error:
        raise InvalidOutput("its answer cannot be read as marked-up text") from error
    return replace(response, entities=tuple(as_shown(response.entities, view)))


def _on_words(clusters: Any, view: View, notices: list[Notice]) -> list[list[Mention]]:
    """Return spans of characters as mentions. One that cuts a word is kept, as one that matches nothing."""
    starts, ends = [start for start, _ in view.offsets], [end for _, end in view.offsets]

    def mention(start: int, end: int) -> Mention:
        quoted = view.text[start:end]
        if not (0 <= start < end <= len(view.text) and quoted.strip()):
            raise InvalidOutput(f"the characters from {start} to {end} are not a stretch of the text's words")
        start, end = end - len(quoted.lstrip()), start + len(quoted.rstrip())
        first, last = bisect_right(ends, start), bisect_left(starts, end) - 1
        if (starts[first], ends[last]) == (start, end):
            return Mention(first, last)
        notices.append(Notice(CUT, f"document {view.id}: {quoted[:40]!r}"))
        return unmatchable(Mention(first, last), first, last, (start, end))

    try:
        return [[mention(index(start), index(end)) for start, end in cluster] for cluster in clusters]
    except (TypeError, ValueError) as error:
        raise InvalidOutput("its characters are not clusters of (start, end) pairs of integers") from error


def as_json(content: Any) -> bytes:
    """Encode JSON-like data from a system, which may hold NumPy's arrays and numbers."""
    return msgspec.json.encode(content, enc_hook=_from_numpy)


def _from_numpy(value: Any) -> Any:
    if not hasattr(value, "tolist"):
        raise InvalidOutput(f"a {type(value).__name__} is not JSON-like data")
    return value.tolist()


def _checked(clusters: Any, view: View) -> list[Entity]:
    """Return clusters as entities, after checking that they are spans of the document."""
    # A generator runs first, so that its own errors keep their tracebacks.
    clusters = list(clusters) if isinstance(clusters, Iterator) else clusters
    try:
        entities = entities_from(clusters, view.id, len(view.words))
    except InputError as error:
        # The cause quotes what the system returned, which may be words of the corpus.
        raise InvalidOutput(f"these are not clusters of the document's spans: {error.fix}") from error
    # Nothing checks a Mention's fields when it is made.
    checked = msgspec.json.decode(as_json(entities), type=list[Entity])
    for mention in (mention for entity in checked for mention in entity):
        if mention.head is not None and not mention.start <= mention.head <= mention.end:
            raise InvalidOutput(f"the head of the mention {mention.span} lies outside it")
    return as_shown(checked, view)


def as_shown(entities: Iterable[Entity], view: View) -> list[Entity]:
    """Return the entities with each bare span standing for the mention that the view has there.

    This matters for a mention with a gap or an empty node, whose `nodes` say more than its span does.
    """
    nodes = {mention.span: mention.nodes for mention in view.mentions if mention.nodes}
    for mention in view.mentions:
        if not mention.nodes:  # an ordinary mention has the better claim to its span
            nodes.pop(mention.span, None)

    def shown(mention: Mention) -> Mention:
        if mention.nodes or mention.span not in nodes:
            return mention
        return msgspec.structs.replace(mention, nodes=nodes[mention.span])

    return [tuple(map(shown, entity)) for entity in entities]
