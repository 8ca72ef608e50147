"""GAP (Webster et al., 2018): whether a pronoun refers to each of two names, A and B.

Each row of GAP's table is a document with two yes-or-no decisions. Over all of them:

    recall = TP / (TP + FN)        precision = TP / (TP + FP)        bias = feminine F1 / masculine F1

TP, FN and FP are the true positives, false negatives and false positives. The figures are also given for
masculine and feminine pronouns alone. tests/cases/test_muc_and_gap_rules.py shows the official rules at work.
"""

import numpy as np

from corefio import Document
from corefio.align.unplaced import cuts_word
from corefio.document import Span
from corefio.formats.gap.documents import GapAnswers, GapExample
from corefio.problems import option
from harness.scorers.arrays import Floats
from harness.scorers.matching.batch import Batch
from harness.scorers.metrics.ratios import recall_denominator, recall_precision_f1
from harness.scorers.protocol import PROTOCOLS

_MASCULINE, _FEMININE = slice(0, 4), slice(4, 8)


def check_protocol(key: Document, response: object, protocol: str) -> None:
    """Raise InputError unless GAP's protocol, GAP's key and GAP's answers come together."""
    has_chains = PROTOCOLS[protocol].has_chains
    if not has_chains and not isinstance(key, GapExample):
        raise key.error("the protocol gap needs GAP's own table as the key", "give one such as gap-test.tsv")
    if has_chains and isinstance(key, GapAnswers):
        fix = f"use {option('protocol', 'gap')}"
        raise key.error("GAP marks no full chains, so only its own rule applies", fix)
    if has_chains and isinstance(response, GapAnswers):
        raise response.error(
            "these are answers to GAP, and the key is not GAP's", "give GAP's table as the key"
        )


def count(batch: Batch) -> Floats:
    """Return each document's TP, TP + FN, TP again, and TP + FP."""
    return batch.once(count_masculine) + batch.once(count_feminine)


def count_masculine(batch: Batch) -> Floats:
    """Return the counts of `count`, with zeros for the documents whose pronoun is feminine."""
    return batch.once(count_by_gender)[:, _MASCULINE]


def count_feminine(batch: Batch) -> Floats:
    """Return the counts of `count`, with zeros for the documents whose pronoun is masculine."""
    return batch.once(count_by_gender)[:, _FEMININE]


def count_by_gender(batch: Batch) -> Floats:
    """Return each document's four masculine counts and then its four feminine ones."""
    counts = np.zeros((len(batch), 8))
    for row, (key, response) in enumerate(zip(batch.keys, batch.responses, strict=True)):
        assert isinstance(key, GapExample)
        columns = _FEMININE if key.gender == "feminine" else _MASCULINE
        for gold, answer in zip(key.answers, answers_of(key, response), strict=True):
            right = bool(gold and answer)
            # The official rule: no answer is a false negative even where the key says FALSE.
            wanted = bool(gold) or answer is None
            counts[row, columns] += (right, wanted, right, bool(answer))
    return counts


def score_bias(totals: Floats) -> dict[str, Floats]:
    """Return feminine F1 over masculine F1. As in the official scorer, it is undefined if either is 0."""
    masculine, feminine = (
        recall_precision_f1(half)["f1"] for half in (totals[..., _MASCULINE], totals[..., _FEMININE])
    )
    defined = (masculine > 0) & (feminine > 0)
    return {"ratio": np.divide(feminine, masculine, out=np.full(np.shape(masculine), np.nan), where=defined)}


def key_total_of_both(totals: Floats) -> Floats:
    """Return recall's denominator over both genders, from the counts of `count_by_gender`."""
    return recall_denominator(totals[..., _MASCULINE] + totals[..., _FEMININE])


def answers_of(key: GapExample, response: Document) -> tuple[bool | None, ...]:
    """Return the response's decisions on the two names. None stands for no answer.

    If the response has clusters, a name is TRUE when a mention in the pronoun's cluster contains it or lies
    within it.
    """
    if isinstance(response, GapAnswers):
        return response.answers
    clusters = (
        {mention.span for mention in entity if not cuts_word(mention)} for entity in response.entities
    )
    linked = [span for spans in clusters if key.pronoun in spans for span in spans - {key.pronoun}]
    return tuple(any(_within(span, name) or _within(name, span) for span in linked) for name in key.names)


def _within(inner: Span, outer: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]
