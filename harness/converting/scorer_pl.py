"""Preparing a response for CoNLL-2012, so that scorer.pl gives it the score that harness does.

The two can differ where a response has the same span as a mention more than once. Both count just the
first copy of a key mention, but scorer.pl takes the entities in the order of the text, which a file cannot
change. So the later copies are left out.
"""

from dataclasses import replace

from corefio import Document
from corefio.problems import Notice, option

_COPIES_LEFT_OUT = (
    "a key mention is in the input more than once; as in scoring, only its first copy was kept, "
    "since scorer.pl could choose another, and refuses more than ten"
)


def copies_kept(document: Document) -> Notice:
    """Return the warning for a document whose copies stay, since the key's mentions are not known."""
    message = (
        "a span is a mention more than once; scorer.pl may keep another copy than scoring does, and refuses "
        f"more than ten copies of key mentions; convert with the gold file as {option('key')} to prevent both"
    )
    return Notice(message, document.id)


def without_copies(key: Document, response: Document) -> Document:
    """Return the response with only the first copy of each key mention.

    Copies of a wrong mention stay, since scorer.pl counts them all.
    """
    if not key.mentions:
        return replace(response, notices=(*response.notices, copies_kept(key)))
    wanted = {mention.nodes or mention.span for mention in key.mentions}
    found = set()
    entities = []
    for entity in response.entities:
        kept = []
        for mention in entity:
            extent = mention.nodes or mention.span
            if extent not in found:
                kept.append(mention)
            if extent in wanted:
                found.add(extent)
        if kept:
            entities.append(tuple(kept))
    if tuple(entities) == response.entities:
        return response
    notices = (*response.notices, Notice(_COPIES_LEFT_OUT, key.id))
    return replace(response, entities=tuple(entities), notices=notices)
