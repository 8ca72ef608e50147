"""Reading the JSON of the scorer scorch, which gives either clusters or a graph of links.

    {"type": "clusters", "clusters": {"0": ["a", "c"], "1": ["b"]}}
    {"type": "graph", "mentions": ["a", "b", "c"], "links": [["a", "c"]]}

Mentions are only ids, and there is no text. Each id therefore becomes a word of the document, and a mention
of that one word. Pairing with a key later gives it its place.
"""

from corefio.document import Document, Mention
from corefio.formats.json.records import Record
from corefio.formats.json.spans import Spans
from corefio.links import close_links


def read(record: Record, spans: Spans) -> Document:
    """Return the record's document, which is named for its file if it has no `name`."""
    record.id = record.get("name", str) if "name" in record.fields else record.source.stem
    if record.get("type", str) == "graph":
        given_links = record.get("links", list[tuple[str | int, str | int]])
        links = [(str(one), str(other)) for one, other in given_links]
        labels = [str(label) for label in record.get("mentions", list[str | int])]
        labels.extend(end for link in links for end in link)
        clusters = close_links(dict(zip(labels, labels, strict=True)), links)
    else:
        named = record.get(spans.clusters, dict[str, list[str | int]])
        clusters = tuple(tuple(map(str, cluster)) for cluster in named.values() if cluster)
    words: dict[str, int] = {}
    places = [[words.setdefault(label, len(words)) for label in cluster] for cluster in clusters]
    entities = tuple(tuple(Mention(word, word) for word in cluster) for cluster in places)
    return spans.document(record, entities, words=tuple(words))
