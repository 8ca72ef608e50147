"""Deciding whether a record is a language model's marked-up answer, which `corefio.formats.marked` reads.

    {"id": "emma", "answer": "[Emma]_1 loved [her]_1 father."}

A script often keeps the gold chains beside the answer, and those must not be scored in its place.
"""

from corefio.formats.json.fields import has_prediction
from corefio.formats.json.records import Record

_UNMARKED = "an 'answer' has no marks, so the chains beside it were scored; check that they are not the gold"
_ANSWER, _CHAINS = "JSON read for its answer", "JSON read for the chains beside its answer"


def is_answer(record: Record) -> bool:
    """Return whether the record is to be read from its `answer`, and not from a field of chains."""
    if "answer" not in record.fields:
        return False
    if not any("cluster" in name or "coref" in name for name in record.fields):
        return True
    if record.source.role == "key" or has_prediction(record):
        return False
    seen = record.source.seen
    if _ANSWER not in seen and not _is_marked(record.fields["answer"]):
        seen.add(_CHAINS)
        record.notice(_UNMARKED)
        return False
    if _CHAINS in seen:
        raise record.error(
            "this 'answer' has marks, but earlier documents were read from the chains beside theirs",
            "write a new file with only each id and answer, or name the chains 'predicted_clusters'",
        )
    seen.add(_ANSWER)
    return True


def _is_marked(answer: object) -> bool:
    from corefio.formats.crac import reader as crac  # Most JSON has no answers, and need not load these.
    from corefio.formats.marked.marks import has_marks

    return isinstance(answer, str) and (has_marks(answer) or crac.has_marks(answer))
