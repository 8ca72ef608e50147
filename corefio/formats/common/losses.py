"""What is lost when a document is written in a format that cannot hold all of it.

Each writer declares the set of `Content` that its format holds. `fit` changes or removes the mentions that
the format cannot express, and says what was lost, so that the user can be warned.

An empty node stands for a word that is not in the text, such as a dropped pronoun, and a zero is a mention
headed by one. A position is a word's index or, for an empty node, a fraction between two of those.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from enum import Enum
from itertools import filterfalse, pairwise
from operator import attrgetter
from typing import TypeVar

from msgspec import structs

from corefio.align.empty_nodes import has_gap, on_words_alone, words_of
from corefio.align.unplaced import cuts_word
from corefio.document import Document, Entity, Mention, each_mention, genre_of, is_word, nearest_word

T = TypeVar("T")


class Content(Enum):
    """Something that a document may hold. The value describes it in the warning that it was lost.

    Example:
        `write` warns only of losing the contents that its `report` lists.

        >>> syntax = corefio.Syntax(lemmas=("hello",))
        >>> document = corefio.Document(id="story", words=("Hello",), syntax=syntax)
        >>> len(corefio.write([document], "story.jsonl", report=[Content.LEMMAS]))
        1
        >>> corefio.write([document], "story.jsonl", report=[Content.SPEAKERS])
        []
    """

    IDS = "document ids"
    SENTENCES = "sentence breaks"
    SENTENCE_IDS = "sentence ids"
    PARAGRAPHS = "paragraph breaks"
    SPACING = "the spacing between words"
    GENRE = "genres"
    SPEAKERS = "speakers"
    ADDRESSEES = "addressees"
    LEMMAS = "lemmas"
    TAGS = "parts of speech"
    UNIVERSAL_TAGS = "universal parts of speech"
    FEATURES = "morphological features"
    DEPENDENCIES = "dependency trees"
    TREES = "constituent trees"
    NAMED_ENTITIES = "named entities"
    TYPES = "entity types"
    HEADS = "mention heads"
    LEVELS = "mention levels (name, nominal, pronoun)"
    MINIMAL = "MUC's minimal spans, so scores can change"
    OPTIONAL = "the mark on optional mentions, so scores can change"
    EMPTY_NODES = "empty nodes; zero mentions are left out, so scores can change"
    DISCONTINUOUS = "discontinuous mentions; each becomes one span, so scores can change"
    INTERLEAVED = "which parts of an entity's interleaved mentions belong together, so scores can change"
    ACROSS_SENTENCES = "mentions that cross a sentence break; those sentences are joined"
    CUT_WORDS = "mentions that start or end inside a word; they are left out, so scores can change"
    CROSSING = "crossing mentions of one entity; the later is left out, so scores can change"
    TANGLED = "several crossing mentions of one entity in one place; some are left out, so scores can change"
    TOUCHING = "mentions of one entity that meet on a word; the later is left out, so scores can change"


WHOLE_MENTIONS = frozenset(
    {Content.EMPTY_NODES, Content.CUT_WORDS, Content.CROSSING, Content.TANGLED, Content.TOUCHING}
)
"""A format that cannot hold one of these leaves mentions out."""
OF_MENTIONS = WHOLE_MENTIONS | {
    Content.TYPES,
    Content.HEADS,
    Content.LEVELS,
    Content.MINIMAL,
    Content.OPTIONAL,
    Content.DISCONTINUOUS,
    Content.INTERLEAVED,
}
"""These belong to the chains, rather than to the text."""

_ATTRIBUTES = {
    Content.IDS: "id",
    Content.SENTENCE_IDS: "sentence_ids",
    Content.SPEAKERS: "speakers",
    Content.ADDRESSEES: "addressees",
    Content.LEMMAS: "syntax.lemmas",
    Content.TAGS: "syntax.xpos",
    Content.UNIVERSAL_TAGS: "syntax.upos",
    Content.FEATURES: "syntax.features",
    Content.DEPENDENCIES: "syntax.parents",
    Content.TREES: "syntax.trees",
    Content.NAMED_ENTITIES: "syntax.named_entities",
    Content.EMPTY_NODES: "empty_nodes",
}


def fit(document: Document, holds: frozenset[Content]) -> tuple[Document, set[Content]]:
    """Return the document with only such mentions as the format can write, and all that it loses there."""
    lost = _contents(document) - holds
    entities = []
    for entity in document.entities:
        if Content.CUT_WORDS in lost:
            entity = tuple(filterfalse(cuts_word, entity))
        if Content.EMPTY_NODES in lost:
            entity = tuple(on_words_alone(mention) for mention in entity if not mention.zero)
        if Content.DISCONTINUOUS in lost:
            entity = tuple(_one_span(mention) if has_gap(mention) else mention for mention in entity)
        if Content.INTERLEAVED not in holds and _interleaved(entity):
            lost.add(Content.INTERLEAVED)
        if Content.CROSSING not in holds:
            crossing = crossing_mentions(entity, may_touch=Content.TOUCHING in holds)
            entity = _without(entity, crossing)
            lost.update(crossing.values())
        elif Content.TANGLED not in holds and (tangled := _tangled(entity)):
            entity = _without(entity, tangled)
            lost.add(Content.TANGLED)
        if entity:
            entities.append(entity)
    empty_nodes = () if Content.EMPTY_NODES in lost else document.empty_nodes
    document = replace(document, entities=tuple(entities), empty_nodes=empty_nodes)
    if Content.ACROSS_SENTENCES not in holds and (crossed := _crossed_sentences(document)):
        return _joined(document, crossed), lost | {Content.ACROSS_SENTENCES}
    return document, lost


def _without(entity: Entity, places: Collection[int]) -> Entity:
    return tuple(mention for place, mention in enumerate(entity) if place not in places)


def _contents(document: Document) -> set[Content]:
    mentions = document.mentions
    present = {content: bool(attrgetter(name)(document)) for content, name in _ATTRIBUTES.items()} | {
        Content.SENTENCES: len(document.sentence_starts) > 1,
        Content.PARAGRAPHS: len(document.paragraph_starts) > 1,
        Content.SPACING: not all(document.space_after[:-1]),
        Content.GENRE: document.genre not in (None, genre_of(document.id)),
        Content.TYPES: any(mention.type for mention in mentions),
        Content.HEADS: any(mention.head is not None for mention in mentions),
        Content.LEVELS: any(mention.level for mention in mentions),
        Content.MINIMAL: any(mention.minimal for mention in mentions),
        Content.OPTIONAL: any(mention.optional for mention in mentions),
        Content.DISCONTINUOUS: any(map(has_gap, filterfalse(cuts_word, mentions))),
        Content.CUT_WORDS: any(map(cuts_word, mentions)),
    }
    return {content for content, found in present.items() if found}


def _one_span(mention: Mention) -> Mention:
    """Keep the piece that holds the head, as the CRAC shared tasks do. With no head, fill the gaps."""
    start, end = mention.span
    if mention.head is not None:
        words, start, end = set(words_of(mention)), mention.head, mention.head
        while start - 1 in words:
            start -= 1
        while end + 1 in words:
            end += 1
    return structs.replace(mention, start=start, end=end, nodes=None)


def _interleaved(entity: Entity) -> bool:
    """Return whether one discontinuous mention of the entity starts before another has ended."""
    extents = sorted(mention.span for mention in entity if has_gap(mention))
    return any(start <= end for (_, end), (start, _) in pairwise(extents))


def has_repeats(document: Document) -> bool:
    """Return whether a span is a mention more than once, in one entity or in several."""
    spans = [mention.nodes or mention.span for mention in document.mentions]
    return len(set(spans)) < len(spans)


def crossing_mentions(entity: Entity, *, may_touch: bool) -> dict[int, Content]:
    """Return the mentions, by their place in the entity, that brackets would pair with an earlier one.

    A closing bracket ends its entity's latest opening, so words 1-3 and 2-4 would be read as 1-4 and 2-3.
    Two mentions touch if one starts on the word where the other ends, which some formats can write.
    """
    spans = [
        (mention.positions[0], mention.positions[-1], place)
        for place, mention in enumerate(entity)
        if not has_gap(mention)
    ]
    open_ends: list[float] = []
    crossing = {}
    for start, end, place in sorted(spans, key=lambda span: (span[0], -span[1])):
        while open_ends and (open_ends[-1] < start or (may_touch and open_ends[-1] == start)):
            open_ends.pop()
        if open_ends and open_ends[-1] < end:
            crossing[place] = Content.TOUCHING if open_ends[-1] == start else Content.CROSSING
        else:
            open_ends.append(end)
    return crossing


def _tangled(entity: Entity) -> set[int]:
    """Return the places of the crossing mentions that even CoNLL-U cannot write.

    It writes a crossing mention in parts, which fails where the entity has another mention in parts.
    """
    crossing = crossing_mentions(entity, may_touch=True)
    in_parts = [mention for mention in entity if has_gap(mention)] if crossing else []
    tangled = set()
    for place in crossing:
        first, last = entity[place].positions[0], entity[place].positions[-1]
        if any(first <= other.positions[-1] and other.positions[0] <= last for other in in_parts):
            tangled.add(place)
        else:
            in_parts.append(entity[place])
    return tangled


def within_sentences(document: Document) -> Document:
    """Return the document with each mention cut to the sentence of its head, or else of its first word."""

    def sentence_at(position: float) -> int:
        return document.sentence_of(nearest_word(position))

    def shorten(mention: Mention) -> Mention:
        positions = mention.positions
        if cuts_word(mention) or sentence_at(positions[0]) == sentence_at(positions[-1]):
            return mention
        head = mention.zero.position if mention.zero else mention.head
        sentence = sentence_at(mention.start if head is None else head)
        kept = tuple(position for position in positions if sentence_at(position) == sentence)
        words = [int(position) for position in kept if is_word(position)] or [nearest_word(kept[0])]
        nodes = None if kept == tuple(range(words[0], words[-1] + 1)) else kept
        return structs.replace(mention, start=words[0], end=words[-1], nodes=nodes)

    return each_mention(document, shorten)


def _crossed_sentences(document: Document) -> set[int]:
    """Return the sentences that start inside a mention."""
    ends = {
        (document.sentence_of(mention.start), document.sentence_of(mention.end))
        for mention in document.mentions
    }
    return {sentence for first, last in ends for sentence in range(first + 1, last + 1)}


def _joined(document: Document, crossed: set[int]) -> Document:
    """Return the document with each of the `crossed` sentences joined to the one before it."""

    def kept(column: Sequence[T]) -> tuple[T, ...]:
        return tuple(item for sentence, item in enumerate(column) if sentence not in crossed)

    starts = kept(document.sentence_starts)
    return replace(
        document,
        sentence_starts=starts,
        paragraph_starts=tuple(sorted(set(document.paragraph_starts).intersection(starts))),
        sentence_ids=kept(document.sentence_ids),
        speakers=kept(document.speakers),
        addressees=kept(document.addressees),
        syntax=replace(document.syntax, trees=()),
    )
