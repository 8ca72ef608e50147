"""GAP (Webster et al., 2018): two yes-or-no decisions a row, pooled by the pronoun's gender."""

import numpy as np

from corefio import Document
from corefio.align.unplaced import cuts_word
from corefio.document import Span
from corefio.formats.gap.key import GapAnswers, GapExample
from harness.scorers.arrays import Floats
from harness.scorers.matching.batch import Batch
from harness.scorers.metrics.ratios import recall_denominator, recall_precision_f1

_MASCULINE, _FEMININE = slice(0, 4), slice(4, 8)


def check_protocol(key: Document, response: object, protocol: str) -> None:
    if protocol == "gap" and not isinstance(key, GapExample):
        raise key.error("the protocol gap needs GAP's own table as the key", "give one such as gap-test.tsv")
    if protocol != "gap" and isinstance(key, GapAnswers):
        raise key.error("GAP marks no full chains, so only its own rule applies", "use --protocol gap")
    if protocol != "gap" and isinstance(response, GapAnswers):
        raise response.error(
            "these are answers to GAP, and the key is not GAP's", "give GAP's table as the key"
        )


def count(batch: Batch) -> Floats:
    """True positives, those and false negatives, true positives, those and false positives."""
    return batch.once(count_masculine) + batch.once(count_feminine)


def count_masculine(batch: Batch) -> Floats:
    return batch.once(count_by_gender)[:, :4]


def count_feminine(batch: Batch) -> Floats:
    return batch.once(count_by_gender)[:, 4:]


def count_by_gender(batch: Batch) -> Floats:
    counts = np.zeros((len(batch), 2, 4))
    for row, (key, response) in enumerate(zip(batch.keys, batch.responses, strict=True)):
        assert isinstance(key, GapExample)
        for gold, answer in zip(key.answers, answers_of(key, response), strict=True):
            right = bool(gold and answer)
            # The official rule: no answer is a false negative even where the key says FALSE.
            counts[row, int(key.gender == "feminine")] += (
                right,
                bool(gold) or answer is None,
                right,
                bool(answer),
            )
    return counts.reshape(-1, 8)


def score_bias(totals: Floats) -> dict[str, Floats]:
    """Feminine F1 over masculine F1. As in the official scorer, it is undefined if either is 0."""
    masculine, feminine = (recall_precision_f1(half)["f1"] for half in (totals[..., :4], totals[..., 4:]))
    defined = (masculine > 0) & (feminine > 0)
    return {"ratio": np.divide(feminine, masculine, out=np.full(np.shape(masculine), np.nan), where=defined)}


def key_total_of_both(totals: Floats) -> Floats:
    """Return recall's denominator over both genders, from the counts of `count_by_gender`."""
    return recall_denominator(totals[..., _MASCULINE] + totals[..., _FEMININE])


def answers_of(key: GapExample, response: Document) -> tuple[bool | None, ...]:
    """From clusters, a name is TRUE if a mention in the pronoun's cluster contains it or lies within it."""
    if isinstance(response, GapAnswers):
        return response.answers
    clusters = (
        {mention.span for mention in entity if not cuts_word(mention)} for entity in response.entities
    )
    linked = [span for spans in clusters if key.pronoun in spans for span in spans - {key.pronoun}]
    return tuple(any(_within(span, name) or _within(name, span) for span in linked) for name in key.names)


def _within(inner: Span, outer: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]
