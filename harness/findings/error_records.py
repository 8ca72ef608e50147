"""Single errors as plain records, which the JSON holds and from which lists of examples are printed.

With `quoting` off, a record gives the places of its mentions and none of the corpus's words.
"""

import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from corefio import Document, Mention
from harness.findings.error_cases import ErrorCase, answer_text, example_case, link_case
from harness.findings.excerpts import quote, sentence_around
from harness.scorers.analysis import AnaphorAnswer, ChangedLink, Example, Link

T = TypeVar("T")

ErrorRecord = dict[str, Any]
"""One error as a JSON object."""


def sample(items: Sequence[T], count: int | None, document_of: Callable[[T], str]) -> Sequence[T]:
    """Return `count` of the items in their order, or all of them if it is None.

    They are drawn at random, the same way each time, and no document gives a second before each gives one.
    """
    if count is None or count >= len(items):
        return items
    drawn = spread_order(items, document_of)[:count]
    return [items[place] for place in sorted(drawn)]


def spread_order(items: Sequence[T], document_of: Callable[[T], str]) -> list[int]:
    """Return the places of the items in the order in which `sample` draws them."""
    places = list(range(len(items)))
    random.Random(0).shuffle(places)
    seen = Counter[str]()
    turns = {}
    for place in places:
        document = document_of(items[place])
        turns[place] = seen[document]
        seen[document] += 1
    return sorted(places, key=turns.__getitem__)


def example_record(error_class: str, example: Example, key: Mapping[str, Document]) -> ErrorRecord:
    """Return one example of a class of error, such as "span_error"."""
    case = example_case(error_class, example, key)
    return {
        **_place(case, quoting=True),
        "mentions": [_mention(mention, case.document) for mention in example.mentions],
        "related": _mention(example.related, case.document),
        "alone": example.alone,
        "description": case.description,
        "text": case.text,
    }


def link_record(link: Link, key: Mapping[str, Document], quoting: bool = True) -> ErrorRecord:
    """Return a missed or wrong link."""
    case = link_case(link, key, quoting)
    return {
        **_place(case, quoting),
        "error": link.error,
        "kind": link.kind,
        "antecedent_kind": link.antecedent_kind,
        "pronoun_type": link.pronoun_type,
        "distance": link.distance,
        "chain_length": link.chain_length,
        "anaphor": _mention(link.anaphor, case.document, quoting),
        "antecedent": _mention(link.antecedent, case.document, quoting),
        "description": case.description,
        "text": case.text if quoting else "",
    }


def change_record(change: ChangedLink, key: Mapping[str, Document], quoting: bool = True) -> ErrorRecord:
    """Return a fixed or broken link, with what the "old" and the "new" response made of its anaphor."""
    document = key[change.link.document]

    def answer(given: AnaphorAnswer) -> ErrorRecord:
        return {
            "mention": _mention(given.mention, document, quoting),
            "antecedent": _mention(given.antecedent, document, quoting),
            "description": answer_text(given, document, quoting),
        }

    return link_record(change.link, key, quoting) | {"old": answer(change.old), "new": answer(change.new)}


def _place(case: ErrorCase, quoting: bool) -> ErrorRecord:
    document, number = case.document, case.sentence
    has_id = number is not None and number <= len(document.sentence_ids)
    return {
        "document": document.id,
        "dataset": document.dataset,
        "sentence": number,
        "sentence_id": document.sentence_ids[number - 1] if number and has_id else None,
        "sentence_text": sentence_around(document, case.mentions[0]) if number and quoting else "",
    }


def _mention(mention: Mention | None, document: Document, quoting: bool = True) -> ErrorRecord | None:
    if mention is None:
        return None
    return {"span": mention.span, "text": quote(document, mention) if quoting else ""}
