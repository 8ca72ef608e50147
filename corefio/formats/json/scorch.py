"""scorch's JSON: mention ids with no text. Each id becomes a "word", until pairing gives it a place."""

from corefio.document import Document, Mention
from corefio.formats.json.records import Record
from corefio.formats.json.spans import Spans
from corefio.links import close_links

TYPES = ("clusters", "graph")


def read(record: Record, spans: Spans) -> Document:
    record.id = record.get("name", str) if "name" in record.fields else record.source.stem
    if record.get("type", str) == "graph":
        links = [
            (str(one), str(other)) for one, other in record.get("links", list[tuple[str | int, str | int]])
        ]
        labels = [
            *map(str, record.get("mentions", list[str | int])),
            *(end for link in links for end in link),
        ]
        clusters = close_links(dict(zip(labels, labels, strict=True)), links)
    else:
        named = record.get(spans.clusters, dict[str, list[str | int]])
        clusters = tuple(tuple(map(str, cluster)) for cluster in named.values() if cluster)
    words: dict[str, int] = {}
    places = [[words.setdefault(label, len(words)) for label in cluster] for cluster in clusters]
    entities = tuple(tuple(Mention(word, word) for word in cluster) for cluster in places)
    return spans.document(record, entities, words=tuple(words))
