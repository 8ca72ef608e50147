"""An error analysis as the tables and the JSON of `harness errors`.

An analysis sorts errors into classes, such as span errors, and gives each class a gain: the points of CoNLL
F1 that mending it alone would win. It also lists the links that the response missed or got wrong.
"""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from corefio import Document, Mention
from harness.findings.error_cases import LINK_ERRORS, example_case, link_case
from harness.findings.excerpts import quote
from harness.reports.table import UNDEFINED, Table, captioned
from harness.scorers.analysis import CLASSES, GROUPINGS, Analysis, Example, Link

T = TypeVar("T")

Record = dict[str, Any]
"""One error as a JSON object."""


def conll_text(analysis: Analysis) -> str:
    """Return the CoNLL F1 as text. A score of 0 with no error is undefined: neither side has a mention."""
    if not analysis.conll and not any(found.count for found in analysis.errors.values()):
        return UNDEFINED
    return f"{analysis.conll:.2f}"


def error_tables(
    analysis: Analysis, key: Mapping[str, Document], examples: int, settings: str
) -> list[Table]:
    """Return the tables of counts, and then up to `examples` errors of each class and each sort of link."""
    tables = captioned(_count_tables(analysis), settings)
    for name, found in analysis.errors.items():
        records = _example_records(name, found.examples, key, examples)
        if records:
            tables.append(examples_table(f"{CLASSES[name]}: {len(records)} of {found.count}", records))
    for error, links in _links_by_error(analysis).items():
        records = [link_record(link, key) for link in _spread(links, examples)]
        if records:
            title = f"{error.capitalize()} link: {len(records)} of {len(links)}"
            tables.append(examples_table(title, records))
    return tables


def _count_tables(analysis: Analysis) -> list[Table]:
    tables = []
    if analysis.errors:
        rows = [(CLASSES[name], found.count, found.gain) for name, found in analysis.errors.items()]
        title = f"CoNLL F1 is {conll_text(analysis)}. The gain is the points won by mending one class alone."
        tables.append(Table(["Error", "Count", "Gain"], rows, title))
    for by in GROUPINGS:
        counts = [(group, n["missed"], n["wrong"]) for group, n in analysis.link_counts(by).items()]
        tables.append(Table([f"Links by {by.replace('_', ' ')}", "Missed", "Wrong"], counts))
    return tables


def examples_table(title: str, records: Sequence[Mapping[str, Any]]) -> Table:
    """Return a table with two rows for each error: what is wrong, and the text around it."""
    rows = []
    for record in records:
        rows.append([record["document"], record["description"]])
        rows.append(["", f"  {record['text']}"])
    return Table(["Document", "Example"], rows, title)


def error_fields(analysis: Analysis, key: Mapping[str, Document], examples: int | None) -> dict[str, Any]:
    """Return the fields of `harness errors --json`. If `examples` is None, every error is listed."""
    errors = {
        name: {
            "count": found.count,
            "gain": found.gain,
            "examples": _example_records(name, found.examples, key, examples),
        }
        for name, found in analysis.errors.items()
    }
    by_error = _links_by_error(analysis)
    shown = [link for links in by_error.values() for link in _spread(links, examples)]
    link_fields = {
        **{error: len(links) for error, links in by_error.items()},
        **{f"by_{by}": analysis.link_counts(by) for by in GROUPINGS},
        "examples": [link_record(link, key) for link in shown],
    }
    return {"conll": analysis.conll, "errors": errors, "links": link_fields}


def _links_by_error(analysis: Analysis) -> dict[str, list[Link]]:
    return {error: [link for link in analysis.links if link.error == error] for error in LINK_ERRORS}


def _example_records(
    error_class: str, examples: Sequence[Example], key: Mapping[str, Document], count: int | None
) -> list[Record]:
    records = []
    for example in _spread(examples, count):
        case = example_case(error_class, example, key)
        records.append(
            {
                "document": example.document,
                "mentions": [_mention_record(mention, case.document) for mention in example.mentions],
                "related": _mention_record(example.related, case.document) if example.related else None,
                "description": case.description,
                "text": case.text,
            }
        )
    return records


def link_record(link: Link, key: Mapping[str, Document]) -> Record:
    """Return a missed or wrong link as a JSON object, with its description and its text."""
    case = link_case(link, key)
    return {
        "document": link.document,
        "error": link.error,
        "kind": link.kind,
        "pronoun_type": link.pronoun_type,
        "distance": link.distance,
        "anaphor": _mention_record(link.anaphor, case.document),
        "antecedent": _mention_record(link.antecedent, case.document),
        "description": case.description,
        "text": case.text,
    }


def _mention_record(mention: Mention, document: Document) -> dict[str, Any]:
    return {"span": mention.span, "text": quote(document, mention)}


def _spread(items: Sequence[T], count: int | None) -> Sequence[T]:
    """Return `count` evenly spaced items, so that they do not all come from the first document."""
    if count is None or count >= len(items):
        return items
    return [items[place * len(items) // count] for place in range(count)]
