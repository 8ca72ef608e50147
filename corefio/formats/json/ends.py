"""Telling apart the layouts that have the same fields, by whether their spans include their ends.

A span such as [3, 3] is one token if its end is included, and is impossible otherwise. Nearly every document
has a mention of one token, and one that has none is taken to be like those before it.
"""

import re

from corefio.document import Span
from corefio.formats.json.fields import spans_in
from corefio.formats.json.records import Record

_INCLUSIVE, _EXCLUSIVE = "JSON with inclusive ends", "JSON with exclusive ends"
_ROUGH_TOKEN = re.compile(r"\w+|\S|\s{2,}|\n")


def is_wl_coref(record: Record) -> bool:
    """Return whether a record with `cased_words` is wl-coref's, and not e2e-coref's with that field added."""
    has_answer = "span_clusters" in record.fields or "word_clusters" in record.fields
    is_answer_read = has_answer and (record.source.role == "response" or "clusters" not in record.fields)
    if "sentences" not in record.fields or is_answer_read:
        return True
    spans = _spans(record)
    return not _is_inclusive(record, spans, is_shown=any(start == end for start, end in spans))


def counts_tokens_of_text(record: Record) -> bool:
    """Return whether spans beside a `text` count its tokens, as Maverick's do, and not its characters."""
    if record.fields.keys() != {"doc_key", "text", "clusters"}:  # evaluate.py writes just these
        return False
    spans, tokens = _spans(record), list(_ROUGH_TOKEN.finditer(record.fields["text"]))
    if any(end >= len(tokens) for _, end in spans):
        return _is_inclusive(record, spans, is_shown=False)
    starts, ends = {token.start() for token in tokens}, {token.end() for token in tokens}
    has_one_token = any(start == end for start, end in spans)
    # Counted in characters, a mention runs from the start of a word to the end of one.
    fits_no_words = len(spans) > 1 and not any(start in starts and end in ends for start, end in spans)
    return _is_inclusive(record, spans, is_shown=has_one_token or (fits_no_words and _is_english(record)))


def _is_english(record: Record) -> bool:
    """Return whether the text could be English. In a script with no spaces, words cannot be seen."""
    text = record.fields["text"]
    return bool(len(text.encode()) < 1.5 * len(text))


def _spans(record: Record) -> list[Span]:
    is_predicted = record.source.role == "response" and "predicted_clusters" in record.fields
    return list(spans_in(record.fields.get("predicted_clusters" if is_predicted else "clusters")))


def _is_inclusive(record: Record, spans: list[Span], *, is_shown: bool) -> bool:
    """Return whether this record or an earlier one has shown that the ends are included."""
    seen = record.source.seen
    if is_shown and _EXCLUSIVE in seen:
        raise record.error(
            "this document's spans include their ends, but earlier ones were read as if they did not",
            "name the format: e2e or maverick-evaluate if ends are included, else wl-coref or fastcoref",
        )
    if is_shown:
        seen.add(_INCLUSIVE)
    elif spans and _INCLUSIVE not in seen:
        seen.add(_EXCLUSIVE)
    return _INCLUSIVE in seen
