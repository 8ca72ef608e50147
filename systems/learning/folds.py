"""Out-of-fold training, which gives each training document a model that never saw it.

The documents are dealt out in turn into a few folds, so a corpus sorted by genre gives each fold the same
mix. For each fold, a model is fitted on the documents of the other folds.
"""

from collections.abc import Callable, Sequence
from typing import TypeVar

Item = TypeVar("Item")
FoldModel = TypeVar("FoldModel")


def out_of_fold(
    fit_without: Callable[[range], FoldModel], documents: int, folds: int, *, parallel: bool = False
) -> list[tuple[range, FoldModel]]:
    """Return, for each fold, the indices of its documents and a model fitted without them.

    Args:
        fit_without: Fits a model, given the indices of the documents that it must not see.
        documents: How many documents there are.
        folds: How many folds to make, if there are that many documents.
        parallel: Whether the fits may run side by side, on the workers that joblib is configured with.
    """
    held_out = [range(first, documents, folds) for first in range(min(folds, documents))]
    if parallel:
        from joblib import Parallel, delayed  # a restored model never needs it

        models = Parallel()(delayed(fit_without)(indices) for indices in held_out)
    else:
        models = [fit_without(indices) for indices in held_out]
    return list(zip(held_out, models, strict=True))


def without(items: Sequence[Item], held_out: range) -> list[Item]:
    """Return the items whose indices are not held out."""
    return [item for index, item in enumerate(items) if index not in held_out]
