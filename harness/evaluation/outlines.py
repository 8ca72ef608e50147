"""The little that a plan must know of its training documents.

For a pinned split this is cached, so that a run whose models are all cached too need not read the split.
"""

from msgspec import Struct

from harness.evaluation.splits import Split, count_words
from harness.runs.run import CorpusInfo
from harness.storage.cache import Cache, digest_of
from harness.storage.source_files import source_digest


class Outline(Struct):
    """What a run records of a split, and the number of its words."""

    info: CorpusInfo
    words: int


def outline_of(side: Split) -> Outline:
    """Return a split's outline."""
    if not side.pins:
        return _from_documents(side)
    code = source_digest("corefio", "harness.corpora", "harness.scorers")
    cache, key = Cache("models", Outline), digest_of([repr((side.name, side.pins, code)).encode()])
    outline = cache.load(key)
    if outline is None:
        outline = _from_documents(side)
        cache.save(key, outline)
    return outline


def _from_documents(side: Split) -> Outline:
    return Outline(side.info, count_words(side.documents))
