"""Unpacking a task of Label Studio's JSON export.

    {"id": 1, "data": {"text": "Emma said she left"}, "annotations": [{"result": [
        {"id": "a", "type": "labels", "value": {"start": 0, "end": 4, "text": "Emma", "labels": ["Noun"]}},
        {"id": "b", "type": "labels", "value": {"start": 10, "end": 13, "text": "she", "labels": ["Noun"]}},
        {"type": "relation", "from_id": "b", "to_id": "a"}]}]}

Mentions are linked by relations or, in a task with none, by a numbered label such as `Entity 3`. A task may
also have a model's `predictions`, in the same form as its `annotations`.
"""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct, field

from corefio.formats.common.relations import coreference_names, names_chain
from corefio.formats.json.fields import document_id
from corefio.formats.json.records import Record
from corefio.links import close_links

_Id = str | int

_UNLABELLED = "(no label)"
_UNLINKED = "a Label Studio task has no relations and no numbered labels, so its mentions are singletons"
_ONLY_IDS = "Label Studio's export gives only the ids of its predictions, so the annotations were scored"


class _Value(Struct):
    start: Any = None
    end: Any = None
    text: Any = None
    labels: list[str] = []


class _Result(Struct):
    type: str
    id: _Id | None = None
    to_name: str = ""
    value: _Value = field(default_factory=_Value)
    from_id: _Id = ""
    to_id: _Id = ""
    labels: list[str] | None = None


class _Annotation(Struct):
    result: list[_Result]
    was_cancelled: bool = False
    ground_truth: bool = False


def is_task(record: Record) -> bool:
    """Return whether a record with `data` has annotations or predictions as Label Studio writes them."""
    match record.fields:
        case {"annotations": [{"result": _}, *_]} | {"predictions": [{"result": _}, *_]}:
            return True
    return record.fields.get("annotations") == [] and "clusters" not in record.fields


def task(record: Record) -> Iterator[Record]:
    """Yield the task with its text, and the chains of its prediction (in a response) or its annotation."""
    data = record.get("data", dict[str, Any])
    record.id = document_id(data)  # The task's own id is only its row in Label Studio's database.
    name = _chains_field(record)
    results = _chosen(record, name).result
    regions = {
        place if result.id is None else result.id: result
        for place, result in enumerate(results)
        if result.type == "labels"
    }
    text = _text(record, data, [region.to_name for region in regions.values()])
    chains = close_links(regions, _links(record, results, regions))
    yield record.with_fields(
        {
            "text": text,
            name: [[(region.value.start, region.value.end) for region in chain] for chain in chains],
            "regions_text": [[_quote(region.value, text) for region in chain] for chain in chains],
        }
    )


def _chains_field(record: Record) -> str:
    predictions = record.fields.get("predictions")
    if not isinstance(predictions, list) or not predictions:
        return "annotations"
    if record.source.role == "key" and "annotations" in record.fields:
        return "annotations"
    if isinstance(predictions[0], dict):
        return "predictions"
    record.notice(_ONLY_IDS)
    return "annotations"


def _chosen(record: Record, name: str) -> _Annotation:
    """Return the task's one annotation or prediction, or the one that is marked as the ground truth."""
    finished = [one for one in record.get(name, list[_Annotation]) if not one.was_cancelled]
    candidates = [one for one in finished if one.ground_truth] or finished
    if len(candidates) != 1:
        raise record.error(
            f"this task has {len(candidates) or 'no finished'} {name}",
            "export only finished tasks, and each annotator's or model's work in a file of its own",
        )
    return candidates[0]


def _text(record: Record, data: dict[str, Any], tags: list[str]) -> str:
    """Return the text that was annotated, whose name in `data` each project chooses."""
    strings = [name for name, value in data.items() if isinstance(value, str)]
    names = [name for name in (*tags[:1], "text") if name in strings][:1] or strings
    if len(names) != 1:
        raise record.error("it is not clear which field of 'data' is the text", "name that field 'text'")
    return str(data[names[0]])


def _quote(value: _Value, text: str) -> str | None:
    """Return a region's quoted text, in which Label Studio writes a line break as a backslash and an n."""
    if not isinstance(value.text, str):
        return None
    return value.text if value.text in text else value.text.replace("\\n", "\n")


def _links(record: Record, results: list[_Result], regions: dict[_Id, _Result]) -> list[tuple[_Id, _Id]]:
    """Return the pairs of regions that corefer."""
    relations = [result for result in results if result.type == "relation"]
    by_label = _links_by_label(regions, has_relations=bool(relations))
    if not relations:
        if len(regions) > 1 and not by_label:
            record.notice(_UNLINKED)
        return by_label
    named = [(name, relation) for relation in relations for name in relation.labels or [_UNLABELLED]]
    names = [name for name, _ in named]
    taken, notices = coreference_names(
        record.source, "Label Studio", names, unnamed=[_UNLABELLED], has_links=bool(by_label)
    )
    record.notices.extend(notices)
    links = [(relation.from_id, relation.to_id) for name, relation in named if name in taken]
    if missing := [end for link in links for end in link if end not in regions]:
        cause = f"a relation points to {str(missing[0])[:40]!r}, which is no labelled region of the text"
        raise record.error(cause, "label that region, and export again")
    return by_label + links


def _links_by_label(regions: dict[_Id, _Result], *, has_relations: bool) -> list[tuple[_Id, _Id]]:
    first_regions: dict[str, _Id] = {}
    return [
        (name, first_regions.setdefault(label, name))
        for name, region in regions.items()
        for label in region.value.labels
        if names_chain(label, has_relations)
    ]
