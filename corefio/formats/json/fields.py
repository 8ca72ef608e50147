"""Choosing which field of a JSON record holds its chains, and which its text.

    {"doc_key": "emma", "sentences": [...], "clusters": [...], "predicted_clusters": [...]}

Many tools copy their input and add their answer, as here, so a wrong choice scores the gold against itself. A
field that may change the choice is therefore never passed over in silence. Fields are judged by their names
and by the shape of their values. A layout is one tool's set of field names.
"""

import re
from collections.abc import Collection, Iterator
from typing import Any

from corefio.document import Span
from corefio.formats.json import extras as json_extras
from corefio.formats.json.records import Record

# These two match the whole name of a field that surely holds predicted chains, or gold ones.
_PREDICTED = re.compile(
    r"(?:pred|sys|resp|model|output|hyp)[-\w ]*(?:clusters|chains)|clusters[-_ ]?(?:pred|sys)\w*"
    r"|pred(?:s|icted|ictions?)?",
    re.IGNORECASE,
)
_GOLD_WORD = r"(?:gold(?:en)?|true|key|ref(?:erence)?|ground[-_ ]?truth)"
_GOLD = re.compile(
    rf"{_GOLD_WORD}[-_ ]?(?:clusters|chains)|(?:clusters|chains)[-_ ]?{_GOLD_WORD}|gold", re.IGNORECASE
)
# The rest look for hints within the name of an unknown field.
_SAYS_ANSWER = re.compile(r"pred|sys|resp|model|output|hyp|answer|result", re.IGNORECASE)
_SAYS_CHAINS = re.compile(r"(?:clusters|chains|corefs?|output|answer|response)$", re.IGNORECASE)
_SAYS_NO_ANSWER = re.compile(
    r"gold|true|truth|orig|target|offset|char|piece|subtok|subword|bpe|word_clusters|constit|singleton"
    r"|(?<![a-z])(?:key|ref|reference|ner|srl|deps?|edges|relations)(?![a-z])"
    r"|^(?:(?:str|string|text|head)_clusters|clusters?_(?:str|strings|texts?|heads)|candidates)$",
    re.IGNORECASE,
)
# A system may predict these too, as DyGIE++ does in `predicted_ner`, and they are still no chains.
_SAYS_OTHER_LAYER = re.compile(
    r"(?<![a-z])(?:ner|srl|deps?|edges|relations|events|constituents|named[-_ ]?entities|noun[-_ ]?phrases"
    r"|mentions|bridging|split[-_ ]?antecedents|(?:token|word|sentence|speaker)[-_ ]?spans)$",
    re.IGNORECASE,
)
_SAYS_TEXT = re.compile(r"word|tok|sent|text|content|passage|paragraph|body", re.IGNORECASE)
_SAYS_NO_TEXT = re.compile(
    r"cluster|chain|mention|span|speaker|genre|lemma|tag|label|type|title|note|comment|prompt|descr|summary"
    r"|(?<![a-z])(?:ids?|[ux]?pos|ner|deprels?)(?![a-z])",
    re.IGNORECASE,
)
# Prose under these names is where the tokens came from, and need not be what the spans count.
_SAYS_SOURCE = re.compile(r"source|context|raw|orig", re.IGNORECASE)
_IDS = ("doc_key", "document_id", "doc_id", "id")
_WORDS_IN_PROSE = 6
"""A string with as many words may be the document, whatever its field is called."""

# Each record notes in `Source.seen` what it had, so that an input whose records disagree can be refused.
_PREDICTION, _GOLD_ALONE = "JSON with a prediction", "JSON with gold alone"
_GOLD_KEY, _PREDICTION_AS_KEY = "JSON key with gold", "JSON key with a prediction alone"


def document_id(fields: dict[str, Any]) -> str:
    """Return the id among these fields, with its part number if it has one, or "" if there is no id."""
    given = (fields.get(name) for name in _IDS)
    name = next((str(value) for value in given if type(value) in (str, int)), "")
    part = fields.get("part_id")
    return f"{name}_{part}" if name and type(part) in (str, int) else name


def key_field(record: Record, gold: str, prediction: str) -> str:
    """Return the field of the gold chains, or of the prediction in a file that has no gold.

    Args:
        gold: The layout's own name for the gold.
        prediction: The layout's own name for the prediction.
    """
    fields = record.fields
    named_gold = [name for name in filter(_GOLD.fullmatch, fields) if _is_list_of_lists(fields[name])]
    golds = [name for name in ("gold_clusters", *named_gold, gold) if name in fields]
    predictions = [] if golds else _predictions(record, prediction)
    with_gold, without_gold = f"{_GOLD_KEY} ({prediction})", f"{_PREDICTION_AS_KEY} ({prediction})"
    seen = record.source.seen
    seen.add(without_gold if predictions else with_gold)
    if with_gold in seen and without_gold in seen:
        raise record.error(
            "only some documents of the key have gold chains, and the others have a prediction",
            f"give every document its gold in {gold!r}",
        )
    return next(iter(golds or predictions), gold)


def response_field(record: Record, layout: str, gold: str, prediction: str) -> str:
    """Return the field of the predicted chains, or the gold's field in a file that has no other.

    Raises:
        InputError: If the field that would be scored may be a copy of the gold.
    """
    predictions = _predictions(record, prediction)
    field = next(iter(predictions), gold)
    if not predictions and "word_clusters" in record.fields:
        raise record.error("the prediction has heads but no spans", "have wl-coref write 'span_clusters'")

    # A layout's own field for predictions may hold the gold too, once a system has added another.
    is_added = _PREDICTED.fullmatch(field) is not None
    seen = record.source.seen
    in_added_field, in_usual_field = f"{layout} with an added field", f"{layout} with its usual field"
    seen.add(_PREDICTION if predictions else _GOLD_ALONE)
    seen.add(in_added_field if is_added else in_usual_field)
    if seen >= {_PREDICTION, _GOLD_ALONE} or seen >= {in_added_field, in_usual_field}:
        raise record.error(
            "only some documents have a prediction, so the chains in the others may be the gold",
            f"give every document {field if is_added else prediction!r}, empty if the system found nothing",
        )

    if field != "predicted_clusters":
        chains = record.fields.get(field)
        for name, value in record.fields.items():
            is_known = name in (field, gold, prediction, "clusters", json_extras.FIELD)
            if not is_known and _may_be_prediction(name, value) and not _same_chains(value, chains):
                raise record.error(
                    f"either {field!r} or {name[:40]!r} could hold the prediction",
                    "name the one to score 'predicted_clusters'",
                )
    return field


def has_prediction(record: Record, prediction: str = "predicted_clusters") -> bool:
    """Return whether the name of one of the record's fields says that it holds predicted chains."""
    return bool(_predictions(record, prediction))


def refuse_added_chains(record: Record, own: Collection[str]) -> None:
    """Refuse a response that has chains beside its layout's `own` fields, where their unit is unknown."""
    if record.source.role == "key":
        return
    for name, value in record.fields.items():
        if name not in own and _may_be_prediction(name, value):
            raise record.error(
                f"{name[:40]!r} could hold the prediction, but this layout does not say what its spans count",
                "write the prediction to a new file with doc_key, sentences and clusters, as e2e-coref does",
            )


def text_field(record: Record, usual: str, chains: str) -> str:
    """Return the field of the tokens under whatever name, or `usual` if the record has no text.

    Args:
        chains: The field whose spans count the text.
    """
    if usual in record.fields:
        return usual
    found = [name for name, value in record.fields.items() if _may_be_text(name, value)]
    spans = list(spans_in(record.fields.get(chains)))
    if not spans or any(start == end for start, end in spans):  # Then they are no ranges of characters.
        found = [name for name in found if not _is_source(name, record.fields[name])]
    if named := list(filter(_SAYS_TEXT.search, found)):
        found = named
    elif found:
        # A list of authors or options is told from the tokens by being too short for the spans.
        last_start = max((start for start, _ in spans), default=-1)
        found = [name for name in found if _length(record.fields[name]) > last_start]
    if not found:
        return usual
    if len(found) > 1 or not isinstance(record.fields[found[0]], list):
        raise record.error(
            f"the spans may count the text in {' or '.join(repr(name[:40]) for name in found[:3])}",
            "name the tokens 'tokens', or name a string 'text' if the spans count its characters",
        )
    return found[0]


def spans_in(chains: Any) -> Iterator[Span]:
    """Yield the spans in lists of any depth. Malformed chains are left for their reader to refuse."""
    match chains:
        case [int(start), int(end), *_]:
            yield start, end
        case list():
            for item in chains:
                yield from spans_in(item)


def _same_chains(one: Any, other: Any) -> bool:
    """Return whether two values are the same groups of spans, in whatever order."""
    if one == other:
        return True
    if not _is_list_of_lists(one) or not _is_list_of_lists(other):
        return False
    ones, others = (sorted(sorted(spans_in(group)) for group in groups) for groups in (one, other))
    return any(ones) and ones == others


def _is_source(name: str, value: Any) -> bool:
    return isinstance(value, str) and _SAYS_SOURCE.search(name) is not None


def _length(text: str | list[Any]) -> int:
    return sum(len(item) if isinstance(item, list) else 1 for item in text)


def _predictions(record: Record, prediction: str) -> list[str]:
    """Return the fields whose names say that they hold a prediction, the surest first."""
    names = ("predicted_clusters", *filter(_PREDICTED.fullmatch, record.fields), prediction)
    return [name for name in names if name in record.fields]


def _may_be_prediction(name: str, value: Any) -> bool:
    if _PREDICTED.fullmatch(name):
        return True
    if _SAYS_OTHER_LAYER.search(name) or (name == "entities" and _has_typed_spans(value)):
        return False
    if _SAYS_NO_ANSWER.search(name) and not _SAYS_ANSWER.match(name):
        return False
    is_empty_or_nested = value in (None, [], {}) or _is_list_of_lists(value)
    return _looks_like_chains(value) or (is_empty_or_nested and _SAYS_CHAINS.search(name) is not None)


def _looks_like_chains(value: Any) -> bool:
    """Return whether it is groups of spans, in a list or by name, or an object that holds such groups."""
    if isinstance(value, dict):
        return _looks_like_chains(list(value.values())) or any(map(_looks_like_chains, value.values()))
    if not isinstance(value, list):
        return False
    first_group = next(filter(None, value), None)
    match first_group:
        case [[int(), int(), *_] | {"start": _}, *_] | {"mentions": list()} | {"spans": list()}:
            return True
    return False


def _has_typed_spans(value: Any) -> bool:
    """Return whether its spans have a type, as those of named entities do."""
    match next(filter(None, value), None) if isinstance(value, list) else None:
        case [[int(), int(), str(kind)] | {"label": str(kind)} | {"type": str(kind)}, *_]:
            return kind.isupper()
    return False


def _is_list_of_lists(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, list) for item in value)


def _may_be_text(name: str, value: Any) -> bool:
    if _SAYS_NO_TEXT.search(name) or name == "doc_key":
        return False
    says_text = _SAYS_TEXT.search(name) is not None
    match value:
        case str():
            return len(value.split()) >= (2 if says_text else _WORDS_IN_PROSE)
        case [str(), *_] | [[str(), *_], *_]:
            return True
        case [dict(), *_] | [[dict(), *_], *_] | dict():
            return says_text
    return False
