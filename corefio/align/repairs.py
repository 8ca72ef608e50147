"""The kinds of repair that a miscopied response can need, and their counts over many documents."""

from collections.abc import Mapping

from corefio.problems import PLACES_SHOWN, Notice

KINDS = (
    "words_changed",  # A word of the key was miscopied.
    "words_missing",  # A word of the key was left out.
    "words_added",  # A word of the response is not in the key, as in chat or a loop.
    "marks_dropped",  # A mark was malformed, or lacked its other half.
    "mentions_dropped",  # A mention was on words that are not in the key.
    "wrong_documents",  # The response is no copy of the key's text, so none of it was used.
)

RepairsByDocument = Mapping[str, Mapping[str, int]]


def totals(repairs: RepairsByDocument) -> dict[str, int]:
    """Return the number of repairs of every kind, in all the documents together."""
    return {kind: sum(counts.get(kind, 0) for counts in repairs.values()) for kind in KINDS}


def worst(repairs: RepairsByDocument) -> dict[str, dict[str, int]]:
    """Return the few documents that took the most repairs, the worst first, each with its counts."""
    sizes = {name: sum(counts.values()) for name, counts in repairs.items()}
    ranked = sorted(filter(sizes.__getitem__, sizes), key=lambda name: (-sizes[name], name))
    return {name: dict(repairs[name]) for name in ranked[:PLACES_SHOWN]}


def notices(repairs: RepairsByDocument) -> list[Notice]:
    """Return one notice that gives the totals and the worst documents, or none if nothing was repaired."""
    documents = [f"{name} ({sum(counts.values()):,})" for name, counts in worst(repairs).items()]
    if not documents:
        return []
    kinds = [f"{kind.replace('_', ' ')} {count:,}" for kind, count in totals(repairs).items() if count]
    return [Notice("the response was repaired", f"{', '.join(kinds)}; most in {', '.join(documents)}")]
