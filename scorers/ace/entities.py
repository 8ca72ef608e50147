"""The entities that a batch's ACE value is computed from."""

from scorers.ace.apf import apf_problem
from scorers.ace.problem import Problem
from scorers.ace.style import style_problem
from scorers.batch import Batch


def entities_of(batch: Batch) -> Problem:
    key, response = batch.key, batch.response
    if batch.protocol.ace_singletons == "drop":
        key, response = key.without_singletons(), response.without_singletons()
    # In text order, so that tied mappings fall alike however the files list their entities.
    key, response = key.in_text_order(), response.in_text_order()
    if batch.is_apf:
        return apf_problem(key, response, batch.protocol.ace_edition)
    return style_problem(key, response, batch)
