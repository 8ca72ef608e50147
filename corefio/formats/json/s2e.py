"""Dividing s2e-coref's `preds.jsonl` into documents.

    {"emma_0": [[[1, 2], [4, 4]]], "persuasion_0": []}
    {"emma_0": [0, 0, 0, 1, 2, 3], "persuasion_0": [0, 0, 1]}

The first line has every document's chains, which count word pieces. The second has the word of each piece.
"""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from corefio.formats.json.records import Record


def by_document(records: Iterator[Record]) -> Iterator[Record]:
    """Yield a record for each document if these are s2e-coref's two lines, and else the same records."""
    opening = list(islice(records, 1))
    if opening and all(map(_is_chains, opening[0].fields.values())):
        opening.extend(islice(records, 2))
    if len(opening) != 2 or not _maps_pieces(opening[1], opening[0]):
        yield from chain(opening, records)
        return
    chains, maps = opening
    for name, clusters in chains.fields.items():
        fields = {"doc_key": name, "predicted_clusters": clusters, "subtoken_map": maps.fields[name]}
        yield Record(chains.source, chains.line, fields)


def _is_chains(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(cluster, list) for cluster in value)


def _maps_pieces(maps: Record, chains: Record) -> bool:
    if not maps.fields or maps.fields.keys() != chains.fields.keys():
        return False
    return all(isinstance(words, list) and words and type(words[0]) is int for words in maps.fields.values())
