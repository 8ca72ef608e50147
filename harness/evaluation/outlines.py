"""The little that a plan must know of its training documents: their outline, and that none is tested on.

For a pinned split this is cached, so that a run whose models are all cached too need not read the split.
"""

from msgspec import Struct

from harness.evaluation.held_out import check_held_out
from harness.evaluation.splits import Split, count_words
from harness.runs.run import CorpusInfo
from harness.storage.cache import Cache, digest_of
from harness.storage.source_files import source_digest


class Outline(Struct):
    """What a run records of a split, and the number of its words."""

    info: CorpusInfo
    words: int


def checked_outline(training: Split, test: Split) -> Outline:
    """Return the training split's outline, or raise InputError if a test document is in it too."""
    if not training.pins:
        return _from_documents(training, test)
    # A split is pinned only beside another of its corpus, whose content the same checksums fix.
    splits = training.name, training.pins, test.split
    code = source_digest("corefio", "harness.corpora", "harness.evaluation", "harness.scorers")
    cache, key = Cache("models", Outline), digest_of([repr((splits, code)).encode()])
    outline = cache.load(key)
    if outline is None:
        outline = _from_documents(training, test)
        cache.save(key, outline)
    return outline


def _from_documents(training: Split, test: Split) -> Outline:
    for training_fold, test_fold in zip(training.folds, test.folds, strict=True):
        check_held_out(training_fold, test_fold)
    return Outline(training.info, count_words(training.documents))
