"""Pronoun resolution: whether the antecedent given for each of the key's pronouns is in its chain.

A pronoun's antecedent, on either side, is the closest earlier mention of its entity. There are two scopes. In
the same-sentence scope, an instance is a pronoun whose antecedent in the key lies in its own sentence, and
only an answer in that sentence counts:

    recall = correct / instances
    precision = correct / answered instances
    strict precision = correct / all answered pronouns

In the anaphoric scope, an instance is a pronoun that has an antecedent anywhere in the key:

    accuracy = correct / instances

The metric's parts are groups of pronouns, such as the reflexive ones.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from corefio import Document, Entity, Mention, Text
from corefio.document import Span
from corefio.english.pronouns import pronoun_form, pronoun_type
from harness.scorers.arrays import Floats, ratio
from harness.scorers.matching.batch import Batch
from harness.scorers.matching.heads import head_position
from harness.scorers.metrics.ratios import harmonic_mean
from harness.scorers.remembering import once_per_document

GROUPS = ("personal", "possessive", "reflexive", "third_person", "third_personal")
"""The parts of the metric. "third_personal" is the third-person pronouns that are personal ones."""


class _Outcome(NamedTuple):
    """One pronoun's row of counts. The first four are of the same-sentence scope."""

    correct: bool
    instance: bool
    answered_instance: bool
    answered: bool
    anaphoric_correct: bool
    anaphoric: bool


class _Pronoun(NamedTuple):
    """A pronoun of the key, with all that judging an answer to it needs."""

    mention: Mention
    antecedent: Mention | None
    groups: list[bool]
    """Whether it is in each of `GROUPS`."""
    entity_spans: set[tuple[Span, object]]
    """The span and the nodes of each mention of its entity."""
    entity_heads: set[float]
    """The heads of those mentions, if the key has trees."""


def count(batch: Batch) -> dict[str, Floats]:
    """Return each document's counts, for all pronouns (under "") and for each group."""
    counts = np.zeros((1 + len(GROUPS), len(batch), len(_Outcome._fields)))
    for place, (key, response) in enumerate(zip(batch.keys, batch.responses, strict=True)):
        if pronouns := _pronouns_of(key):
            membership = np.array([[True, *pronoun.groups] for pronoun in pronouns], float)
            outcomes = [_outcome(key, *judgement) for judgement in judgements(key, response.entities)]
            counts[:, place] = membership.T @ np.array(outcomes, float)
    return dict(zip(("", *GROUPS), counts, strict=True))


def antecedents_in(text: Text, entities: Iterable[Entity]) -> dict[Span, Mention]:
    """Return the antecedent of each one-word mention: the closest one of its entity with an earlier head.

    A pronoun resolver's answers are entities of two, so a word may stand in several.
    """
    answers: dict[Span, Mention] = {}
    for entity in entities:
        if len(entity) == 1:
            continue
        # Of mentions with one head the shortest comes last, and so is the closest.
        ordered = sorted((head_position(text, m), m.start - m.end, place) for place, m in enumerate(entity))
        closest = None
        for (earlier_head, _, earlier), (head, _, place) in pairwise(ordered):
            if earlier_head < head:
                closest = entity[earlier]
            mention = entity[place]
            if closest and mention.start == mention.end and not mention.nodes:
                answers.setdefault(mention.span, closest)
    return answers


def judgements(
    key: Document, entities: Iterable[Entity]
) -> Iterator[tuple[Mention, Mention | None, Mention | None, bool]]:
    """Yield each key pronoun, its antecedent there, the one in `entities`, and whether that is correct."""
    answers = antecedents_in(key, entities)
    key_spans = {(mention.span, mention.nodes) for mention in key.mentions}
    for pronoun in _pronouns_of(key):
        answer = answers.get(pronoun.mention.span)
        if answer is None:
            correct = False
        elif (answer.span, answer.nodes) in key_spans:
            correct = (answer.span, answer.nodes) in pronoun.entity_spans
        else:  # An answer that is no mention of the key is judged by its head.
            correct = head_position(key, answer) in pronoun.entity_heads
        yield pronoun.mention, pronoun.antecedent, answer, correct


@once_per_document
def _pronouns_of(key: Document) -> list[_Pronoun]:
    """Return the key's pronouns, entity by entity."""
    pronouns = []
    antecedents = antecedents_in(key, key.entities)
    for entity in key.entities:
        typed = [(mention, kind) for mention in entity if (kind := pronoun_type(key, mention))]
        if not typed:
            continue
        spans: set[tuple[Span, object]] = {(mention.span, mention.nodes) for mention in entity}
        heads = {head_position(key, mention) for mention in entity} if key.syntax.parents else set()
        for mention, kind in typed:
            groups: set[str] = {kind}
            if pronoun_form(key, mention.start).person == 3:
                groups.add("third_person")
                if kind == "personal":
                    groups.add("third_personal")
            membership = [group in groups for group in GROUPS]
            pronouns.append(_Pronoun(mention, antecedents.get(mention.span), membership, spans, heads))
    return pronouns


def _outcome(
    key: Document, pronoun: Mention, gold: Mention | None, answer: Mention | None, correct: bool
) -> _Outcome:
    """Return the row of counts for one of `judgements`."""
    instance, answered = _same_sentence(key, pronoun, gold), _same_sentence(key, pronoun, answer)
    return _Outcome(
        correct=instance and answered and correct,
        instance=instance,
        answered_instance=instance and answered,
        answered=answered,
        anaphoric_correct=gold is not None and correct,
        anaphoric=gold is not None,
    )


def _same_sentence(text: Text, pronoun: Mention, antecedent: Mention | None) -> bool:
    return antecedent is not None and text.sentence_of(antecedent.end) >= text.sentence_of(pronoun.start)


def score(totals: Floats) -> dict[str, Floats]:
    """Return the figures of both scopes, and the number of instances in each."""
    correct, instances, answered, all_answered, anaphoric_correct, anaphoric = np.moveaxis(totals, -1, 0)
    recall, precision, strict = (100 * ratio(correct, whole) for whole in (instances, answered, all_answered))
    return {
        "recall": recall,
        "precision": precision,
        "f1": harmonic_mean(recall, precision),
        "strict_precision": strict,
        "strict_f1": harmonic_mean(recall, strict),
        "instances": instances,
        "accuracy": 100 * ratio(anaphoric_correct, anaphoric),
        "anaphoric_instances": anaphoric,
    }


def denominators(totals: Floats) -> dict[str, Floats]:
    """Return what each figure divides by."""
    _, instances, answered, all_answered, _, anaphoric = np.moveaxis(totals, -1, 0)
    return {
        "recall": instances,
        "precision": answered,
        "f1": instances,
        "strict_precision": all_answered,
        "strict_f1": instances,
        "accuracy": anaphoric,
    }


def key_total(totals: Floats) -> Floats:
    """Return the number of the key's pronouns that have an antecedent."""
    return denominators(totals)["accuracy"]
