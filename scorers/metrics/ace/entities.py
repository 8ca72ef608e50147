"""The entities that a batch's ACE value is computed from."""

from harness.scorers.matching.batch import Batch
from harness.scorers.matching.sides import Side
from harness.scorers.metrics.ace.apf import apf_problem
from harness.scorers.metrics.ace.problem import Problem
from harness.scorers.metrics.ace.style import style_problem


def entities_of(batch: Batch) -> Problem:
    """The entities that count towards the value."""
    if batch.protocol.ace_singletons == "keep":
        return batch.once(all_entities_of)
    return _problem(batch.key.without_singletons(), batch.response.without_singletons(), batch)


def all_entities_of(batch: Batch) -> Problem:
    """Singletons included, so that an untyped response can inherit their types too."""
    return _problem(batch.key, batch.response, batch)


def _problem(key: Side, response: Side, batch: Batch) -> Problem:
    # In text order, so that tied mappings fall alike however the files list their entities.
    key, response = key.in_text_order(), response.in_text_order()
    if batch.is_apf:
        return apf_problem(key, response, batch.protocol.ace_edition)
    return style_problem(key, response, batch)
