"""Short passages cut from a training document, in which people appear with no history.

From whole documents alone the ranker learns that "she" is someone who has been mentioned often, and it then
fails on a paragraph.
"""

from collections.abc import Iterable, Iterator

from corefio import Mention, Syntax, Text
from corefio.document import Span
from harness.systems.linguistics.attributes import Attributes
from harness.systems.ranker.mentions import RankerMentions, is_he_or_she
from harness.systems.view import View, view_with

_SENTENCES = 3
_STRIDE = 2


def excerpts(mentions: RankerMentions, entities: Iterable[int]) -> Iterator[tuple[View, dict[Span, int]]]:
    """Yield the passages in which "he" or "she" corefers with a noun, each with its spans' entities."""
    view = mentions.view
    by_sentence: list[list[tuple[Attributes, int]]] = [[] for _ in view.sentences]
    for row, entity in zip(mentions.attributes, entities, strict=True):
        by_sentence[row.sentence].append((row, entity))
    for first in range(0, len(view.sentences), _STRIDE):
        sentences = slice(first, first + _SENTENCES)
        start, stop = view.sentences[first].start, view.sentences[sentences][-1].stop
        inside = [
            (row, entity)
            for each in by_sentence[sentences]
            for row, entity in each
            if start <= row.mention.start and row.mention.end < stop
        ]
        nouns = {entity for row, entity in inside if row.level != "PRO"}
        if any(is_he_or_she(row) and entity in nouns for row, entity in inside):
            moved = {
                Mention(row.mention.start - start, row.mention.end - start, row.mention.type): entity
                for row, entity in inside
            }
            text = _cut(view, sentences, start, stop)
            yield view_with(text, moved, pronoun_types=True), {m.span: entity for m, entity in moved.items()}


def _cut(text: Text, sentences: slice, start: int, stop: int) -> Text:
    """Return some sentences, which run from word `start` up to `stop`, as a text of their own."""
    syntax, words = text.syntax, slice(start, stop)
    return Text(
        id=text.id,
        words=text.words[words],
        sentence_starts=tuple(word - start for word in text.sentence_starts[sentences]),
        speakers=text.speakers[sentences],
        addressees=text.addressees[sentences],
        syntax=Syntax(
            lemmas=syntax.lemmas[words],
            upos=syntax.upos[words],
            xpos=syntax.xpos[words],
            features=syntax.features[words],
            parents=[parent - start if start <= parent < stop else -1 for parent in syntax.parents[words]],
            relations=syntax.relations[words],
            trees=syntax.trees[sentences],
            named_entities=[
                (first - start, last - start, label)
                for first, last, label in syntax.named_entities
                if start <= first and last < stop
            ],
        ),
    )
