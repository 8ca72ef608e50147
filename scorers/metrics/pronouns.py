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


def count(batch: Batch) -> dict[str, Floats]:
    """Return each document's counts, for all pronouns (under "") and for each group."""
    counts = {group: np.zeros((len(batch), len(_Outcome._fields))) for group in ("", *GROUPS)}
    for place, (key, response) in enumerate(zip(batch.keys, batch.responses, strict=True)):
        for groups, row in _outcomes(key, response.entities):
            for group in groups:
                counts[group][place] += row
    return counts


def antecedents_in(text: Text, entities: Iterable[Entity]) -> dict[Span, Mention]:
    """Return the antecedent of each one-word mention: the closest one of its entity with an earlier head.

    A pronoun resolver's answers are entities of two, so a word may stand in several.
    """
    answers: dict[Span, Mention] = {}
    for entity in entities:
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
    gold_antecedents, answers = antecedents_in(key, key.entities), antecedents_in(key, entities)
    spans = {(mention.span, mention.nodes) for mention in key.mentions}
    for entity in key.entities:
        entity_spans = {(mention.span, mention.nodes) for mention in entity}
        entity_heads = {head_position(key, mention) for mention in entity} if key.syntax.parents else set()
        for pronoun in entity:
            if not pronoun_type(key, pronoun):
                continue
            gold, answer = gold_antecedents.get(pronoun.span), answers.get(pronoun.span)
            # An answer that is no mention of the key is judged by its head.
            correct = answer is not None and (
                (answer.span, answer.nodes) in entity_spans
                or ((answer.span, answer.nodes) not in spans and head_position(key, answer) in entity_heads)
            )
            yield pronoun, gold, answer, correct


def _outcomes(key: Document, entities: Iterable[Entity]) -> Iterator[tuple[list[str], _Outcome]]:
    """Yield the groups and the row of counts of each of the key's pronouns."""
    for pronoun, gold, answer, correct in judgements(key, entities):
        instance, answered = _same_sentence(key, pronoun, gold), _same_sentence(key, pronoun, answer)
        anaphoric = gold is not None
        kind = str(pronoun_type(key, pronoun))
        groups = ["", kind]
        if pronoun_form(key, pronoun.start).person == 3:
            groups.append("third_person")
            if kind == "personal":
                groups.append("third_personal")
        outcome = _Outcome(
            correct=instance and answered and correct,
            instance=instance,
            answered_instance=instance and answered,
            answered=answered,
            anaphoric_correct=anaphoric and correct,
            anaphoric=anaphoric,
        )
        yield groups, outcome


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
