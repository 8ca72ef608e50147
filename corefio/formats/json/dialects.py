"""The table of JSON dialects, with a row for each tool's way of writing a document.

    {"doc_key": "emma", "sentences": [["Emma", "loved", "her", "father"]], "clusters": [[[0, 0], [2, 2]]]}

That is e2e-coref's dialect. The others differ mostly in their field names, in what a span counts (tokens,
word pieces or characters), and in whether its end is included. A new dialect takes a row here and an entry in
`corefio.formats.FORMATS`. If it nests its text or chains, it also takes a function that unpacks them.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from corefio.document import Document
from corefio.formats.json import corenlp, ends, label_studio, scorch, unpacking
from corefio.formats.json.pieces import in_pieces, in_unseen_pieces
from corefio.formats.json.records import Record
from corefio.formats.json.spacy_tokens import in_spacy_tokens
from corefio.formats.json.spans import (
    Spans,
    in_characters,
    in_nodes,
    in_sentences,
    in_tokens,
    in_tokens_of_any_text,
)


class Dialect(NamedTuple):
    """One tool's way of writing a document.

    Attributes:
        marks: The fields that give it away, each with a type, or with the shape of an object or of a
            list's first item.
        read: The function that makes a document of a record, which depends on what the spans count.
        text: The field of the text.
        exclusive: Whether a span's end is the place after its last.
        gold: The field of the gold chains.
        prediction: The field of the predicted chains.
        when: A further test of a record, where the marks alone do not tell two dialects apart.
        unpack: The function that yields a record with plain fields for each document in a record.
        is_general: Whether users' own scripts write it. Its text may then have any name or be missing,
            and it may have the extra field that our writer adds.
    """

    marks: dict[str, Any]
    read: Callable[[Record, Spans], Document]
    text: str
    exclusive: bool = False
    gold: str = "clusters"
    prediction: str = "predicted_clusters"
    when: Callable[[Record], bool] | None = None
    unpack: Callable[[Record], Iterator[Record]] = unpacking.as_it_is
    is_general: bool = False

    def matches(self, record: Record) -> bool:
        """Return whether the record is in this dialect."""
        if not self.marks.keys() <= record.fields.keys():  # This alone rules out most dialects, and quickly.
            return False
        return _has_shape(record.fields, self.marks) and (self.when is None or self.when(record))


def _has_shape(value: Any, shape: Any) -> bool:
    if isinstance(shape, type):
        return isinstance(value, shape)
    if isinstance(shape, list):
        return isinstance(value, list) and bool(value) and _has_shape(value[0], shape[0])
    if not isinstance(value, dict) or not shape.keys() <= value.keys():
        return False
    return all(_has_shape(value[name], part) for name, part in shape.items())


# Tried in this order.
DIALECTS = {
    "scorch": Dialect(
        {"type": str}, scorch.read, "", when=lambda record: record.fields["type"] in ("clusters", "graph")
    ),
    "corenlp": Dialect({"corefs": dict}, corenlp.read, "sentences", gold="corefs"),
    "fast-coref": Dialect(
        {"tokenized_doc": dict, "subtoken_idx_clusters": list},
        in_pieces,
        "sentences",
        prediction="subtoken_idx_clusters",
        unpack=unpacking.fast_coref_result,
    ),
    "s2e": Dialect(
        {"subtoken_map": list},
        in_unseen_pieces,
        "",
        when=lambda record: record.fields.keys() == {"doc_key", "predicted_clusters", "subtoken_map"},
    ),
    "spanbert": Dialect({"subtoken_map": list}, in_pieces, "sentences"),
    "stanza": Dialect(
        {"sentences": [[{"id": object, "text": str}]]},
        in_tokens,
        "sentences",
        gold="coref_chains",
        unpack=unpacking.stanza_document,
    ),
    "hf-ontonotes": Dialect(
        {"sentences": [{"coref_spans": list}]},
        in_tokens,
        "sentences",
        gold="coref_spans",
        unpack=unpacking.ontonotes_row,
    ),
    "spacy": Dialect(
        {"text": str, "tokens": [{"start": int}]},
        in_characters,
        "text",
        exclusive=True,
        gold="spans",
        unpack=unpacking.spacy_doc,
    ),
    "label-studio": Dialect(
        {"data": dict},
        in_characters,
        "text",
        exclusive=True,
        gold="annotations",
        prediction="predictions",
        when=label_studio.is_task,
        unpack=label_studio.task,
    ),
    "rucoco": Dialect(
        {"text": str, "entities": list, "includes": list},
        in_characters,
        "text",
        exclusive=True,
        gold="entities",
        unpack=unpacking.rucoco,
    ),
    "wl-coref": Dialect(
        {"cased_words": list},
        in_tokens,
        "cased_words",
        exclusive=True,
        prediction="span_clusters",
        when=ends.is_wl_coref,
    ),
    "preco": Dialect(
        {"mention_clusters": list}, in_sentences, "sentences", exclusive=True, gold="mention_clusters"
    ),
    "crac-json": Dialect(
        {"doc_id": str, "clusters_token_offsets": list},
        in_nodes,
        "tokens",
        prediction="clusters_token_offsets",
    ),
    "maverick": Dialect(
        {"clusters_token_offsets": object}, in_tokens, "tokens", prediction="clusters_token_offsets"
    ),
    "allennlp": Dialect({"document": list}, in_tokens, "document"),
    "e2e": Dialect({"sentences": list}, in_tokens_of_any_text, "sentences", is_general=True),
    "fastcoref-eval": Dialect({"tokens": list}, in_tokens, "tokens"),
    "fastcoref-tokens": Dialect({"text": list}, in_tokens, "text", exclusive=True),
    "maverick-evaluate": Dialect({"text": str}, in_spacy_tokens, "text", when=ends.counts_tokens_of_text),
    "fastcoref": Dialect({"text": str}, in_characters, "text", exclusive=True),
}
