"""The counts of several metrics by name: "muc" for a metric, and "muc/person" for a part."""

from collections.abc import Mapping

import numpy as np

from scorers.ace.entities import entities_of
from scorers.arrays import Floats
from scorers.batch import Batch
from scorers.metrics import METRICS


def count(batch: Batch, metrics: list[str], part: str = "") -> dict[str, Floats]:
    counts = {}
    for name in metrics:
        result = batch.once(METRICS[name].counts)
        for own_part, rows in result.items() if isinstance(result, Mapping) else [(part, result)]:
            counts[f"{name}/{own_part}" if own_part else name] = rows
    return counts


def count_by_type(batch: Batch, metrics: list[str], only: str | None = None) -> dict[str, Floats]:
    """Each type's entities scored alone, or `only` one type's. They are typed as for the ACE value."""
    problem = batch.once(entities_of)
    counts: dict[str, Floats] = {}
    for number in np.union1d(problem.key.type, problem.response.type).tolist():
        if only not in (None, problem.type_names[number]):
            continue
        key, response = (
            of.side.select(of.type[of.side.entity] == number) for of in (problem.key, problem.response)
        )
        counts |= count(
            Batch(batch.keys, batch.responses, batch.protocol, (key, response)),
            metrics,
            problem.type_names[number],
        )
    return counts


def stacked(batches: list[dict[str, Floats]]) -> dict[str, Floats]:
    """A part that a batch lacks, such as an entity type, has zeros there."""
    widths = {name: rows.shape[1] for batch in batches for name, rows in batch.items()}
    heights = [len(next(iter(batch.values()))) for batch in batches]
    return {
        name: np.vstack(
            [
                batch.get(name, np.zeros((height, width)))
                for batch, height in zip(batches, heights, strict=True)
            ]
        )
        for name, width in widths.items()
    }
