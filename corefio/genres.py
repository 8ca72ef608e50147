"""The genre that a document's id gives away."""

import re

_GENRE = re.compile(r"\(?(?:(?:GUM|GENTLE)_([a-z]+)_|(bc|bn|mz|nw|pt|tc|wb)(?:[/_]|$))")


def genre_of(document_id: str) -> str | None:
    """By the conventions of GUM (GUM_news_x) and OntoNotes (nw/wsj/...)."""
    found = _GENRE.match(document_id)
    return found[1] or found[2] if found else None
