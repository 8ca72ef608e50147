"""Single errors, each with the mentions concerned and a sentence that says what is wrong.

The scorers find errors of two sorts. An `Example` is one edit that would bring the response closer to the
key, such as merging two entities. A `Link` is a link from an anaphor to its antecedent that the response
missed or got wrong. Both become an `ErrorCase` here, so the terminal, the JSON and the pages word them alike.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from corefio import Document, Mention
from harness.findings.excerpts import excerpt, position, quote
from harness.scorers.analysis import CLASSES, AnaphorAnswer, Example, Link, find_examples, find_links
from harness.scorers.analysis.analysis import ResponsesById
from harness.scorers.protocol import ScoringProtocol

MENTIONS_QUOTED = 3
_SENTENCES = {
    "span_error": "{mentions} should be {related}",
    "conflated_entities": "{mentions} should be apart from {related}",
    "divided_entity": "{mentions} should join {related}",
    "extra_mention": "{mentions} is no mention of the key, but is linked to {related}",
    "missing_mention": "{mentions} is missing from the entity of {related}",
    "extra_entity": "the key has none of {mentions}",
    "missing_entity": "the response has none of {mentions}",
}
# Where singletons are dropped, the other side may have the mentions, and only leave them alone.
_SENTENCES_IF_ALONE = {
    "extra_mention": "{mentions} stands alone in the key, but is linked to {related}",
    "missing_mention": "{mentions} is left alone by the response, and should join {related}",
    "extra_entity": "the response links {mentions}, which each stand alone in the key",
    "missing_entity": "the response has {mentions}, but links none of them",
}
_SENTENCES_IF_SOME_ALONE = {
    "extra_entity": "the response links {mentions}; the key leaves {alone} alone, and lacks the rest",
    "missing_entity": "the key links {mentions}; the response leaves {alone} alone, and lacks the rest",
}
_LABELS_IF_ALONE = {
    "extra_mention": "Stands alone in the key",
    "missing_mention": "Left alone by the response",
    "extra_entity": "Not linked in the key",
    "missing_entity": "Not linked by the response",
}
# Conflated and divided entities are in neither list, since they show as wrong and missed links.
_CLASSES_AT_KEY_MENTIONS = ("missing_mention", "missing_entity")
_CLASSES_AT_RESPONSE_MENTIONS = ("span_error", "extra_mention", "extra_entity")

Place = tuple[int, int, tuple[float, ...] | None]
"""A mention's span and nodes. The span alone would not tell a zero from the word beside it."""
ErrorsByPlace = defaultdict[Place, list[str]]


def place_of(mention: Mention) -> Place:
    """Return where a mention stands, which is the same in the key and in any response."""
    return mention.start, mention.end, mention.nodes


class ErrorCase(NamedTuple):
    """One error, described for a reader."""

    document: Document
    description: str
    mentions: list[Mention]
    """The first is the mention at fault. A second is the one that the description sets it against."""

    @property
    def text(self) -> str:
        """The mentions in square brackets, among the words around them."""
        return excerpt(self.document, *self.mentions)

    @property
    def sentence(self) -> int | None:
        """The number, from 1, of the sentence with the mention at fault. None if the key has no words."""
        at_fault = self.mentions[0]
        if at_fault.ace or not self.document.words:
            return None
        return self.document.sentence_of(at_fault.start) + 1


def example_case(error_class: str, example: Example, key: Mapping[str, Document]) -> ErrorCase:
    """Describe one example of a class of error, such as "span_error"."""
    document = key[example.document]
    quoted = ", ".join(_quoted(document, mention) for mention in example.mentions[:MENTIONS_QUOTED])
    left_out = len(example.mentions) - MENTIONS_QUOTED
    if left_out > 0:
        quoted += f" and {left_out} more"
    if example.related:
        related = _quoted(document, example.related)
        mentions = [example.mentions[0], example.related]
    else:
        related = ""
        mentions = list(example.mentions[:2])
    if not example.alone:
        sentence = _SENTENCES[error_class]
    elif example.alone == len(example.mentions):
        sentence = _SENTENCES_IF_ALONE[error_class]
    else:
        sentence = _SENTENCES_IF_SOME_ALONE[error_class]
    description = sentence.format(mentions=quoted, related=related, alone=example.alone)
    return ErrorCase(document, description, mentions)


def link_case(link: Link, key: Mapping[str, Document], quoting: bool = True) -> ErrorCase:
    """Describe a missed or wrong link. The anaphor is the mention at fault."""
    document = key[link.document]
    verb = "should be linked to" if link.error == "missed" else "is wrongly linked to"
    anaphor, antecedent = (_quoted(document, mention, quoting) for mention in (link.anaphor, link.antecedent))
    return ErrorCase(document, f"{anaphor} {verb} {antecedent}", [link.anaphor, link.antecedent])


def answer_text(answer: AnaphorAnswer, document: Document, quoting: bool = True) -> str:
    """Say what a response made of an anaphor, such as "linked to “Ada”"."""
    if answer.mention is None:
        return "no such mention"
    if answer.antecedent is None:
        return "linked to nothing earlier"
    return f"linked to {_quoted(document, answer.antecedent, quoting)}"


def errors_by_mention(
    key: Document, predictions: ResponsesById, protocol: ScoringProtocol, pronouns_only: bool
) -> tuple[ErrorsByPlace, ErrorsByPlace]:
    """Return what the response misses at the key's mentions, and what is wrong at its own mentions."""
    missed: ErrorsByPlace = defaultdict(list)
    wrong: ErrorsByPlace = defaultdict(list)
    if not protocol.has_chains:
        return missed, wrong
    for link in find_links([key], predictions, protocol, pronouns_only):
        side = missed if link.error == "missed" else wrong
        label = f"{link.error.capitalize()} link to {_quoted(key, link.antecedent)}"
        side[place_of(link.anaphor)].append(label)
    if pronouns_only:
        return missed, wrong
    examples = find_examples([key], predictions, protocol)
    for side, error_classes in ((missed, _CLASSES_AT_KEY_MENTIONS), (wrong, _CLASSES_AT_RESPONSE_MENTIONS)):
        for error_class in error_classes:
            for example in examples[error_class]:
                label = _LABELS_IF_ALONE[error_class] if example.alone else CLASSES[error_class]
                for mention in example.mentions:
                    side[place_of(mention)].append(label)
    return missed, wrong


def _quoted(document: Document, mention: Mention, quoting: bool = True) -> str:
    return f"“{quote(document, mention)}”" if quoting else f"[{position(mention)}]"
