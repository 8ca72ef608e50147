"""Hashes that identify a key. Users' baselines hold them, so no recipe here may ever change.

A digest is the hash of one document's words and entities, and the fingerprint is a short hash of all the
digests. A layer is something else that metrics read of a key: its sentence breaks, its pronouns' tags, its
trees or its order. Layers are hashed apart from the words, in a form that does not depend on the file's
format.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256

from msgspec.json import Encoder

from corefio import Document, Mention, Text
from corefio.english.pronouns import pronoun_form, pronoun_type
from corefio.formats.gap.documents import GapExample
from harness.scorers.arrays import is_first
from harness.scorers.matching.batch import Batch
from harness.scorers.metrics import METRICS
from harness.scorers.remembering import once_per_document

_encoder = Encoder()


@once_per_document
def digest(key: Document) -> bytes:
    """Return the hash of one document's words and entities, whatever the order of its mentions.

    A mention is hashed as the JSON that stored runs hold, which leaves out the fields at their defaults.
    """
    hashed = sha256(" ".join(key.words).encode(errors="replace"))
    entities = [b"".join(sorted(map(_encoder.encode, entity))) for entity in key.entities]
    hashed.update(b"\n".join([b"", *sorted(entities)]))
    return hashed.digest()


def fingerprint(digests: Iterable[bytes]) -> str:
    """Return the short hash of several documents' digests, whatever their order."""
    return sha256(b"".join(sorted(digests))).hexdigest()[:12]


def layer_digests(batch: Batch, digests: Sequence[bytes], metrics: Sequence[str]) -> dict[str, set[bytes]]:
    """Return, for each layer that these metrics read, the digests of the documents that have it."""
    protocol, keys = batch.protocol, batch.keys
    layers: dict[str, Iterable[object]] = {
        "sentences": (key.sentence_starts[1:] for key in keys),
        "order": _orders(batch),
    }
    # Columns are parsed when they are first read, so those that no metric reads are left alone.
    read = {layer for name in metrics for layer in METRICS[name].layers}
    if "tags" in read:
        layers["tags"] = map(_tagged_pronouns, keys)
    matches_heads = protocol.match != "exact"
    if matches_heads or protocol.zeros == "dependent" or "trees" in read:
        layers["trees"] = (_trees(key, matches_heads) for key in keys)
    return {
        name: {
            sha256(document + _encoder.encode(content)).digest()
            for document, content in zip(digests, contents, strict=True)
            if content
        }
        for name, contents in layers.items()
    }


def _trees(key: Document, matches_heads: bool) -> list[object]:
    """Return the dependencies, the tags that heads and levels are judged by, and the empty nodes."""
    syntax = key.syntax
    content: list[object] = [(node.position, node.dependencies) for node in key.empty_nodes]
    if syntax.parents:
        content += [tuple(syntax.parents), " ".join(syntax.upos)]
        if matches_heads:  # udapi's rule reads more
            content += [key.sentence_starts, " ".join(syntax.enhanced)]
    return content


@once_per_document
def _tagged_pronouns(key: Document) -> list[object]:
    """Return the mentions that the tags class otherwise than their spelling does, each with its class."""
    untagged = Text(id=key.id, words=key.words)
    classes = {}
    for mention in key.mentions:
        tagged, spelled = _pronoun_class(key, mention), _pronoun_class(untagged, mention)
        if tagged != spelled:
            classes[mention.start] = tagged
    return [*sorted(classes.items())]


def _pronoun_class(text: Text, mention: Mention) -> tuple[str, int] | None:
    """Return a pronoun's type and person, or None for any other mention."""
    kind = pronoun_type(text, mention)
    return (kind, pronoun_form(text, mention.start).person) if kind else None


def _orders(batch: Batch) -> Iterator[list[object]]:
    """Yield, for each document, whatever about the order of its file can move a score.

    GAP's answers name A and B by their places, and scorer.pl files a repeated mention by its entities' order.
    """
    side = batch.key
    repeating = set()
    if batch.protocol.repeats == "scorer.pl":
        repeating = set(side.document[~is_first(side.span)].tolist())
    for place, key in enumerate(batch.keys):
        if isinstance(key, GapExample):
            yield [key.pronoun, key.names, key.answers]
        elif place in repeating:
            yield _entities_that_share(key)
        else:
            yield []


def _entities_that_share(key: Document) -> list[object]:
    """Return the spans of the entities that have a span in common with another, in the file's order."""
    entities = [sorted({mention.span for mention in entity}) for entity in key.entities]
    holders = Counter(span for spans in entities for span in spans)
    return [spans for spans in entities if any(holders[span] > 1 for span in spans)]
