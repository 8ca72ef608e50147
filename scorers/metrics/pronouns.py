"""Pronoun resolution: whether the antecedent given for each of the key's pronouns is in its chain.

The counts are, for pronouns with an antecedent in their sentence: correct answers, instances, answered
instances, and same-sentence answers for any pronoun; then, for those with an antecedent anywhere: correct
answers and instances. Its parts are the groups of pronouns.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from corefio import Document, Entity, Mention, Text
from corefio.document import Span
from corefio.english.pronouns import pronoun_form, pronoun_type
from harness.scorers.arrays import Floats, ratio
from harness.scorers.matching.batch import Batch
from harness.scorers.matching.heads import head_position
from harness.scorers.metrics.ratios import harmonic_mean

GROUPS = ("personal", "possessive", "reflexive", "third_person", "third_personal")
"""The total, over all pronouns, is the part ""."""


def count(batch: Batch) -> dict[str, Floats]:
    counts = {group: np.zeros((len(batch), 6)) for group in ("", *GROUPS)}
    for place, (key, response) in enumerate(zip(batch.keys, batch.responses, strict=True)):
        for groups, row in _outcomes(key, response.entities):
            for group in groups:
                counts[group][place] += row
    return counts


def antecedents_in(text: Text, entities: Iterable[Entity]) -> dict[Span, Mention]:
    """The answer that entities give for each one-word mention: the closest mention with an earlier head.

    A pronoun resolver's answers are entities of two, so a word may stand in several.
    """
    answers: dict[Span, Mention] = {}
    for entity in entities:
        # Of mentions with one head the shortest comes last, and so is the closest.
        ordered = sorted(((head_position(text, m), m.start - m.end, place) for place, m in enumerate(entity)))
        closest = None
        for rank, (head, _, place) in enumerate(ordered):
            if rank and ordered[rank - 1][0] < head:
                closest = entity[ordered[rank - 1][2]]
            if closest and entity[place].start == entity[place].end and not entity[place].nodes:
                answers.setdefault(entity[place].span, closest)
    return answers


def judgements(
    key: Document, entities: Iterable[Entity]
) -> Iterator[tuple[Mention, Mention | None, Mention | None, bool]]:
    """Each pronoun of the key, its antecedent there, the one in `entities`, and whether that is correct."""
    gold_antecedents, answers = antecedents_in(key, key.entities), antecedents_in(key, entities)
    spans = {(mention.span, mention.nodes) for mention in key.mentions}
    for entity in key.entities:
        own_spans = {(mention.span, mention.nodes) for mention in entity}
        own_heads = {head_position(key, mention) for mention in entity} if key.syntax.parents else set()
        for pronoun in entity:
            if not pronoun_type(key, pronoun):
                continue
            gold, answer = gold_antecedents.get(pronoun.span), answers.get(pronoun.span)
            # An answer that is no mention of the key is judged by its head.
            correct = answer is not None and (
                (answer.span, answer.nodes) in own_spans
                or ((answer.span, answer.nodes) not in spans and head_position(key, answer) in own_heads)
            )
            yield pronoun, gold, answer, correct


def _outcomes(key: Document, entities: Iterable[Entity]) -> Iterator[tuple[list[str], list[bool]]]:
    """For each pronoun of the key, its groups and its row of counts."""
    for pronoun, gold, answer, correct in judgements(key, entities):
        instance, answered = _same_sentence(key, pronoun, gold), _same_sentence(key, pronoun, answer)
        anaphoric = gold is not None
        kind = str(pronoun_type(key, pronoun))
        groups = ["", kind]
        if pronoun_form(key, pronoun.start).person == 3:
            groups += ["third_person", "third_personal"] if kind == "personal" else ["third_person"]
        scoped = instance and answered
        yield groups, [scoped and correct, instance, scoped, answered, anaphoric and correct, anaphoric]


def _same_sentence(text: Text, pronoun: Mention, antecedent: Mention | None) -> bool:
    return antecedent is not None and text.sentence_of(antecedent.end) >= text.sentence_of(pronoun.start)


def score(totals: Floats) -> dict[str, Floats]:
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
