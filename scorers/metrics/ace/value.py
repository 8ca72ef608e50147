"""NIST's arithmetic for the ACE value, in the editions of 2005, 2007 and 2008.

A key entity's value is the weight of its best mention (name, nominal or pronoun) under valuation by level, or
else the sum of its mentions' weights. A candidate is a key entity and a response entity with mentions that
can match. It earns the share of that value which its matched mentions carry, reduced by a factor for each
wrong attribute, and pays for the response's other mentions. The mapping is the one-to-one choice of
candidates that earns the most.

Throughout, `k` and `r` are arrays that index the key's and the response's side of some pairs.
"""

from typing import NamedTuple

import numpy as np

from harness.scorers.arrays import Floats, Ints, is_first, labels, sums
from harness.scorers.matching.assignment import DENSE_LIMIT, best_edges, connected_groups, solve_dense
from harness.scorers.metrics.ace.problem import MENTION_WEIGHTS, Entities, Problem
from harness.scorers.protocol import ScoringProtocol

EPSILON = 1e-8
"""NIST's tiny addition, which breaks ties and keeps worthless entities mappable."""
FALSE_ALARM_WEIGHT = 0.75
WRONG_TYPE, WRONG_SUBTYPE, WRONG_CLASS = 0.5, 0.9, 0.75
WRONG_MENTION_ATTRIBUTE = 0.9


class _Candidates(NamedTuple):
    """The pairs of entities that have mentions which can match."""

    key: Ints
    response: Ints
    of_mention_pair: Ints
    """The candidate that each matchable pair of mentions belongs to."""


class _Values(NamedTuple):
    key: Floats
    """The value of each key entity."""
    false_alarm: Floats
    """The cost of each response entity if it stays unmapped."""
    paired: Floats
    """What each candidate earns if it is mapped."""


def costs(problem: Problem, protocol: ScoringProtocol) -> tuple[Floats, Floats, Floats, Floats]:
    """Return each key entity's value, miss cost and error cost, and each response entity's false alarm."""
    k, r = (
        problem.key.side.entity[problem.matchable.key],
        problem.response.side.entity[problem.matchable.response],
    )
    width = len(problem.response.type) + 1
    cells, of_mention_pair = np.unique(k * width + r, return_inverse=True)
    candidates = _Candidates(cells // width, cells % width, of_mention_pair)

    edition, by_level = protocol.ace_edition, protocol.ace_valuation == "level"
    values = _values(problem, candidates, edition, by_level)
    choosing = values
    if edition == 2008 and by_level:  # this edition chooses its mapping by the mentions' values
        choosing = _values(problem, candidates, edition, by_level=False)
    gains = choosing.paired + choosing.false_alarm[candidates.response]
    mapped = _mapping(candidates, gains, problem.key.side.entity_documents[candidates.key])

    miss, error, false_alarm = values.key.copy(), np.zeros_like(values.key), values.false_alarm.copy()
    miss[candidates.key[mapped]] = 0
    false_alarm[candidates.response[mapped]] = 0
    error[candidates.key[mapped]] = values.key[candidates.key[mapped]] - values.paired[mapped]
    return values.key, miss, error, false_alarm


class _Worth:
    """The factors of one side's entity values."""

    def __init__(self, entities: Entities, edition: int, by_level: bool) -> None:
        owner, count = entities.side.entity, len(entities.type)
        self.mention = entities.weight + EPSILON
        self.total = sums(owner, self.mention, count)
        level = entities.weight
        if edition == 2008:  # a metonymic name sets the level of a nominal
            level = np.where(entities.metonymic, np.minimum(level, MENTION_WEIGHTS["NOM"]), level)
        self.level = np.zeros(count)
        np.maximum.at(self.level, owner, level)
        self.scale = self.level / self.total if by_level else np.ones(count)
        self.class_weight = entities.specific.astype(np.float64)
        self.base = _floored(self.class_weight, edition)


def _floored(class_weight: Floats, edition: int) -> Floats:
    """Return the weights kept above 0, in this edition's way."""
    return np.maximum(class_weight, EPSILON) if edition == 2005 else class_weight + EPSILON


def _values(problem: Problem, candidates: _Candidates, edition: int, by_level: bool) -> _Values:
    key, response = _Worth(problem.key, edition, by_level), _Worth(problem.response, edition, by_level)
    k, r, pair = candidates
    owner = problem.response.side.entity
    rate = _floored(np.minimum(key.class_weight[k], response.class_weight[r]), edition)
    rate *= _entity_factor(problem, candidates)
    chargeable = FALSE_ALARM_WEIGHT * response.mention
    if edition == 2005:
        rate *= np.minimum(key.level[k], response.level[r]) / key.total[k] if by_level else 1
        chargeable[problem.matchable.response] = 0  # a real mention in the wrong entity is not a false alarm
        unmapped_rate = np.maximum(FALSE_ALARM_WEIGHT * response.class_weight, EPSILON) * response.scale
        charge_rate = rate
    else:
        rate *= key.scale[k]
        unmapped_rate = response.base * response.scale
        charge_rate = unmapped_rate[r]
    all_chargeable = sums(owner, chargeable, len(response.total))

    # A match earns its credit and saves its charge. Each candidate pairs its mentions afresh.
    key_rows, response_rows = problem.matchable
    earned = rate[pair] * _mention_scores(problem) + charge_rate[pair] * chargeable[response_rows]
    matched = np.arange(len(pair))
    if not (is_first(key_rows).all() and is_first(response_rows).all()):
        matched = best_edges(labels(pair, key_rows), labels(pair, response_rows), earned, pair)
    paired = sums(pair[matched], earned[matched], len(k)) - charge_rate * all_chargeable[r]
    return _Values(key.base * key.scale * key.total, unmapped_rate * all_chargeable, paired)


def _entity_factor(problem: Problem, candidates: _Candidates) -> Floats:
    """Return the share of its earnings that each candidate keeps after a wrong type, subtype or class."""
    key, response, (k, r, _) = problem.key, problem.response, candidates
    return np.asarray(
        WRONG_TYPE ** (key.type[k] != response.type[r])
        * WRONG_SUBTYPE ** (key.subtype[k] != response.subtype[r])
        * WRONG_CLASS ** (key.entity_class[k] != response.entity_class[r])
    )


def _mention_scores(problem: Problem) -> Floats:
    """Return what each matchable pair of mentions is worth: the lower weight, less for each difference."""
    key, response, (k, r) = problem.key, problem.response, problem.matchable
    wrong = np.sum(
        [
            key.weight[k] != response.weight[r],
            key.role[k] != response.role[r],
            key.metonymic[k] != response.metonymic[r],
        ],
        axis=0,
    )
    lower = np.minimum(key.weight[k], response.weight[r])
    return np.asarray((lower + EPSILON * problem.overlaps) * WRONG_MENTION_ATTRIBUTE**wrong)


def _mapping(candidates: _Candidates, gains: Floats, documents: Ints) -> Ints:
    """Return the candidates that NIST maps: the optimum, except that its search can take a loss in 2005."""
    k, r, _ = candidates
    free, forced = gains > 0, []
    groups = connected_groups(k, r) if (gains < 0).any() else []
    for group in groups:
        if gains[group].min() >= 0:
            continue
        rows, columns = labels(k[group]), labels(r[group])
        side = max(rows.max(), columns.max()) + 2
        if rows.max() == 0:
            forced.append(group[[gains[group].argmax()]])
        elif side <= DENSE_LIMIT:  # a larger square has room to avoid every loss
            forced.append(group[solve_dense(rows, columns, gains[group], (side, side))])
        else:
            continue
        free[group] = False
    rest = np.flatnonzero(free)
    return np.concatenate([rest[best_edges(k[rest], r[rest], gains[rest], documents[rest])], *forced])
