"""An error analysis with its text: as sentences, tables and JSON."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from corefio import Document, Mention
from harness.reports.excerpts import excerpt, quote
from harness.reports.table import UNDEFINED, Table, captioned
from harness.scorers.analysis import CLASSES, GROUPINGS, Analysis, Example, Link

T = TypeVar("T")

MENTIONS_QUOTED = 3
_SENTENCES = {
    "span_error": "{} should be {}",
    "conflated_entities": "{} should be apart from {}",
    "divided_entity": "{} should join {}",
    "extra_mention": "{} is no mention of the key, but is linked to {}",
    "missing_mention": "{} is missing from the entity of {}",
    "extra_entity": "the key has none of {}",
    "missing_entity": "the response has none of {}",
}


def describe_example(kind: str, example: Example, document: Document) -> str:
    quoted = ", ".join(f"“{quote(document, mention)}”" for mention in example.mentions[:MENTIONS_QUOTED])
    if (more := len(example.mentions) - MENTIONS_QUOTED) > 0:
        quoted += f" and {more} more"
    return _SENTENCES[kind].format(quoted, example.related and f"“{quote(document, example.related)}”")


def describe_link(link: Link, document: Document) -> str:
    verb = "should be linked to" if link.error == "missed" else "is wrongly linked to"
    return f"“{quote(document, link.anaphor)}” {verb} “{quote(document, link.antecedent)}”"


def conll_text(analysis: Analysis) -> str:
    """A score of 0 with no error means that neither side has a mention to score."""
    if not analysis.conll and not any(found.count for found in analysis.errors.values()):
        return UNDEFINED
    return f"{analysis.conll:.2f}"


def error_tables(
    analysis: Analysis, key: Mapping[str, Document], examples: int, settings: str
) -> list[Table]:
    """The counts, under the settings, then so many examples of each class and of missed and wrong links."""
    tables = []
    if analysis.errors:
        rows = [(CLASSES[kind], found.count, found.gain) for kind, found in analysis.errors.items()]
        title = f"CoNLL F1 is {conll_text(analysis)}. The gain is the points won by mending one class alone."
        tables.append(Table(["Error", "Count", "Gain"], rows, title))
    for by in GROUPINGS:
        counts = [(group, own["missed"], own["wrong"]) for group, own in analysis.link_counts(by).items()]
        tables.append(Table([f"Links by {by.replace('_', ' ')}", "Missed", "Wrong"], counts))
    listed = {
        CLASSES[kind]: (
            found.count,
            [example_record(kind, own, key) for own in _spread(found.examples, examples)],
        )
        for kind, found in analysis.errors.items()
    }
    for error in ("missed", "wrong"):
        links = [link for link in analysis.links if link.error == error]
        listed[f"{error.capitalize()} link"] = (
            len(links),
            [link_record(own, key) for own in _spread(links, examples)],
        )
    return captioned(tables, settings) + [
        examples_table(f"{title}: {len(records)} of {count}", records)
        for title, (count, records) in listed.items()
        if records
    ]


def examples_table(title: str, records: Sequence[Mapping[str, Any]]) -> Table:
    """Two rows for each: what is wrong, and the text."""
    rows = [
        row
        for record in records
        for row in ([record["document"], record["description"]], ["", f"  {record['text']}"])
    ]
    return Table(["Document", "Example"], rows, title)


def error_fields(analysis: Analysis, key: Mapping[str, Document], examples: int | None) -> dict[str, Any]:
    """What `harness errors --json` prints, with every example if their number is None."""
    links = {error: [link for link in analysis.links if link.error == error] for error in ("missed", "wrong")}
    return {
        "conll": analysis.conll,
        "errors": {
            kind: {
                "count": found.count,
                "gain": found.gain,
                "examples": [example_record(kind, own, key) for own in _spread(found.examples, examples)],
            }
            for kind, found in analysis.errors.items()
        },
        "links": {
            **{error: len(own) for error, own in links.items()},
            **{f"by_{by}": analysis.link_counts(by) for by in GROUPINGS},
            "examples": [link_record(link, key) for own in links.values() for link in _spread(own, examples)],
        },
    }


def example_record(kind: str, example: Example, key: Mapping[str, Document]) -> dict[str, Any]:
    document = key[example.document]
    other = [example.related] if example.related else example.mentions[1:2]
    return {
        "document": example.document,
        "mentions": [_mention_record(mention, document) for mention in example.mentions],
        "related": example.related and _mention_record(example.related, document),
        "description": describe_example(kind, example, document),
        "text": excerpt(document, example.mentions[0], *other),
    }


def link_record(link: Link, key: Mapping[str, Document]) -> dict[str, Any]:
    document = key[link.document]
    return {
        "document": link.document,
        "error": link.error,
        "kind": link.kind,
        "pronoun_type": link.pronoun_type,
        "distance": link.distance,
        "anaphor": _mention_record(link.anaphor, document),
        "antecedent": _mention_record(link.antecedent, document),
        "description": describe_link(link, document),
        "text": excerpt(document, link.antecedent, link.anaphor),
    }


def _mention_record(mention: Mention, document: Document) -> dict[str, Any]:
    return {"span": mention.span, "text": quote(document, mention)}


def _spread(items: Sequence[T], count: int | None) -> Sequence[T]:
    """Evenly spaced, so that they do not all come from the first document."""
    if count is None or count >= len(items):
        return items
    return [items[place * len(items) // count] for place in range(count)]
