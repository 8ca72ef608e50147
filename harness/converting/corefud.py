"""Preparing a response for CoNLL-U, so that corefud-scorer gives it the score that harness does.

That scorer matches mentions by their heads, and takes a mention's first word if the file names none. So the
heads that scoring would use are written out. A zero is a mention whose head is an empty node, such as a
dropped pronoun. A blind key has the text of the real key, but no mentions.
"""

from collections import Counter
from dataclasses import replace

from msgspec import structs

from corefio import Document, Entity
from corefio.document import EmptyNode, each_mention
from corefio.formats import format_of
from corefio.formats.common.losses import within_sentences
from corefio.problems import Notice
from harness.scorers.matching.heads import with_scored_heads
from harness.scorers.metrics.ace.types import GUM_LABELS
from harness.scorers.protocol import choose_protocol

_COREFUD_TYPES = frozenset(
    [
        "person",
        "place",
        "organization",
        "animal",
        "plant",
        "object",
        "substance",
        "time",
        "number",
        "abstract",
        "event",
        "other",
    ]
)
_HEADLESS = (
    "the key names no heads, so corefud-scorer will take first words; "
    "`harness score --protocol corefud` does the same"
)
_TREELESS = (
    "neither file has heads or trees, so corefud-scorer will take first words, and miss a mention whose "
    "head is another; give a key that has trees"
)
_RIVAL_ZEROS = (
    "a mention's head is an empty node, so it becomes a zero, which corefud-scorer may pair with another "
    "of the key's zeros on the same parent; scores can change"
)
_RETYPED = "CorefUD allows an entity one type, from its own list, so types were changed"
_SHORTENED = (
    "CoNLL-U has no mention across sentences, so only the part with the head was written; scores can change"
)


def with_heads_for(key: Document, response: Document) -> Document:
    """Return the response with the heads to write for this key, and with warnings where scores can change."""
    notices = list(response.notices)
    if format_of(key).names_heads and _is_headless(key):
        notices.append(Notice(_HEADLESS))
    written = _with_heads_to_write(key, response)
    if _gains_rival_zero(key, response, written):
        notices.append(Notice(_RIVAL_ZEROS, key.id))
    if _is_headless(written) and not key.mentions:
        notices.append(Notice(_TREELESS))
    return replace(written, notices=tuple(notices))


def as_valid_corefud(key: Document, answer: Document) -> Document:
    """Return the answer within the key's sentences, and with types that are valid wherever the key's are."""
    notices = list(answer.notices)
    shortened = within_sentences(answer).entities
    if shortened != answer.entities:
        notices.append(Notice(_SHORTENED, answer.id))
    allowed = _COREFUD_TYPES | {mention.type for mention in key.mentions if mention.type}
    retyped = tuple(_one_type(entity, allowed) for entity in shortened)
    if retyped != shortened:
        notices.append(Notice(_RETYPED, answer.id))
    return replace(answer, entities=retyped, notices=tuple(notices))


def _with_heads_to_write(key: Document, response: Document) -> Document:
    protocol = choose_protocol("corefud")
    scored = with_scored_heads(key, response, protocol)
    has_trees = key.syntax.parents or response.syntax.parents
    if _is_headless(key) or not (has_trees or _names_heads(key)):
        # corefud-scorer takes such a key's first words, so a head that we named would fail the right span.
        # Only heads that scoring would not find again by itself are worth that.
        unnamed = each_mention(response, lambda mention: structs.replace(mention, head=None))
        if with_scored_heads(key, unnamed, protocol).entities == scored.entities:
            return replace(scored, entities=unnamed.entities)
    return scored


def _gains_rival_zero(key: Document, response: Document, scored: Document) -> bool:
    """Return whether a mention becomes a zero on a parent that has several of the key's zeros."""

    def parents(zero: EmptyNode) -> set[tuple[int, str]]:
        return {(zero.sentence, arc.partition(":")[0]) for arc in zero.dependencies.split("|")}

    pairs = zip(response.mentions, scored.mentions, strict=True)
    gained = {parent for old, new in pairs if new.zero and not old.zero for parent in parents(new.zero)}
    children = Counter(parent for mention in key.mentions if mention.zero for parent in parents(mention.zero))
    return any(children[parent] > 1 for parent in gained)


def _names_heads(document: Document) -> bool:
    return any(mention.head is not None for mention in document.mentions)


def _is_headless(key: Document) -> bool:
    """Return whether heads would matter but none is named. A blind key's real key will name them."""
    return not _names_heads(key) and any(mention.start < mention.end for mention in key.mentions)


def _one_type(entity: Entity, allowed: frozenset[str]) -> Entity:
    """Return the entity with its commonest type on every mention."""
    counts = Counter(mention.type for mention in entity if mention.type)
    if not counts:
        return entity
    name = counts.most_common(1)[0][0]
    if name not in allowed:
        name = name.lower() if name.lower() in allowed else GUM_LABELS.get(name.upper(), "other")
    return tuple(structs.replace(mention, type=name) for mention in entity)
