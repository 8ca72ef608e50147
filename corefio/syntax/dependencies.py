"""The shape of dependency trees that are given as a list with each word's parent.

Words count from 0, and the parent of a root is ROOT. One list may hold the trees of many sentences.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from corefio.document import ROOT as ROOT

IN_A_CYCLE = -1


def children_of(parents: Sequence[int]) -> list[list[int]]:
    """Return each word's children in text order, followed by one more list, which holds the roots.

    Since ROOT is -1, `children[ROOT]` is that last list. The caller may change the lists.

    >>> children_of([1, ROOT, 1])
    [[], [0, 2], [], [1]]
    """
    children: list[list[int]] = [[] for _ in range(len(parents) + 1)]
    for word, parent in enumerate(parents):
        children[parent].append(word)
    return children


def depths(parents: Sequence[int] | NDArray[np.int64]) -> NDArray[np.int64]:
    """Return each word's distance from its root, or IN_A_CYCLE for a word that never reaches one."""
    # One more item stands above all the roots, so that ROOT indexes it.
    ancestor = np.append(np.asarray(parents, dtype=np.int64), ROOT)
    depth = (ancestor >= 0).astype(np.int64)
    # Each round replaces every word's ancestor by that ancestor's own, which doubles the distance climbed.
    for _ in range(len(ancestor).bit_length()):
        if ancestor.max() < 0:
            break
        depth += depth[ancestor]
        ancestor = ancestor[ancestor]
    return np.where(ancestor < 0, depth, IN_A_CYCLE)[:-1]
