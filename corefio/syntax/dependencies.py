"""Depths in a dependency forest."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

IN_A_CYCLE = -1


def depths(parents: Sequence[int] | NDArray[np.int64]) -> NDArray[np.int64]:
    """Each word's distance from its root, by pointer doubling; IN_A_CYCLE if it never reaches one."""
    # A last slot stands above all roots, so that the parent -1 indexes it.
    above = np.append(np.asarray(parents, dtype=np.int64), -1)
    depth = (above >= 0).astype(np.int64)
    for _ in range(len(above).bit_length()):
        if above.max() < 0:
            break
        depth += depth[above]
        above = above[above]
    return np.where(above < 0, depth, IN_A_CYCLE)[:-1]
