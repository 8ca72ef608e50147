"""The document model, which every format is read into and written from.

A mention is a stretch of text that refers to something. An entity, or chain, is the group of the mentions
that refer to one thing. Words count from 0 through the whole document, and both ends of a span are inclusive.

An empty node is a place for something unspoken, such as a dropped subject. A word's position is its number,
and an empty node's position is a fraction between those of the words around it. A mention that is headed by
an empty node is called a zero.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from math import floor
from typing import Literal, NamedTuple

from msgspec import Struct

from corefio.problems import InputError, Notice

Level = Literal["NAM", "NOM", "PRO"]
Span = tuple[int, int]

ROOT = -1
"""This stands for the dependency parent of a word that has none."""


def is_word(position: float) -> bool:
    """Return whether the position is that of a word, and not of an empty node."""
    return position == floor(position)


def nearest_word(position: float) -> int:
    """Return the word at this position, or the nearer of the two around it, which is in its sentence."""
    return floor(position + 0.5)


def position_after(word: int, rank: int, *, starts_sentence: bool) -> float:
    """Return the position of the first, second or later empty node after a word, or after -1 at the start.

    One that starts a sentence is put nearer to the word that follows it.
    """
    fraction = rank / max(10, rank + 1)  # It grows with the rank, and stays below 1.
    return word + (starts_sentence + fraction) / 2


class EmptyNode(Struct, frozen=True, gc=False):
    """A place in the text that has no word, such as CoNLL-U's node 5.1.

    Attributes:
        position: A fraction between the positions of the words before and after the node.
        sentence: The number of the node's sentence.
        id: The node's id within its sentence, such as "5.1".
        word: The form that the file gives the node.
        dependencies: The node's parents and relations, written as in CoNLL-U's DEPS column.
    """

    position: float
    sentence: int
    id: str
    word: str = "_"
    dependencies: str = "_"


class AceAttributes(Struct, frozen=True, gc=False):
    """What ACE's format, APF, says of a mention beyond its extent, type and level.

    The offsets of the head count characters, and both are inclusive.
    """

    head_start: int
    head_end: int
    head_text: str
    subtype: str
    entity_class: str
    role: str
    metonymic: bool = False


class Mention(Struct, frozen=True, gc=False, omit_defaults=True):
    """A stretch of text that refers to something. Most mentions need only `start` and `end`.

    Attributes:
        start: The number of the first word, counted from 0 through the document. A zero with no words has
            the nearest word here. Two formats have no words to count: in APF, `start` and `end` count the
            characters of the source text, and in scorch's JSON they point at the mention's id, which is
            kept in `Document.words`.
        end: The number of the last word, which is included.
        type: The entity type, such as "person", if the file gives one.
        head: The number of the head word, if the file names one.
        level: "NAM" for a name, "NOM" for a nominal or "PRO" for a pronoun, if the file says which.
        nodes: The sorted positions that the mention covers, or None if those are just the words from `start`
            to `end`. It is set for a discontinuous mention and for one that holds an empty node. A response
            mention that has no place among the key's words, because it starts or ends inside one, has numbers
            of -2 or less here. Those are no positions, so it matches nothing; its span is only for display.
        zero: The empty node that heads the mention, if one does.
        minimal: MUC's MIN spans. A response mention inside this one matches if it covers any of them.
        optional: Whether MUC marks it STATUS="OPT", so that it is scored only if the response has it.
        ace: The further attributes of a mention that was read from APF.

    Example:
        >>> mention = Mention(3, 5, type="person")
        >>> start, end = mention
        >>> start, end, list(mention.positions)
        (3, 5, [3, 4, 5])
    """

    # Runs and baselines store these fields as JSON, so their names, order and defaults must not change.
    start: int
    end: int
    type: str | None = None
    head: int | None = None
    level: Level | None = None
    nodes: tuple[float, ...] | None = None
    zero: EmptyNode | None = None
    minimal: tuple[Span, ...] = ()
    optional: bool = False
    ace: AceAttributes | None = None

    def __iter__(self) -> Iterator[int]:
        """Yield the start and the end, so that a mention unpacks as a span does."""
        return iter((self.start, self.end))

    @property
    def span(self) -> Span:
        """The pair of `start` and `end`."""
        return self.start, self.end

    @property
    def positions(self) -> Sequence[float]:
        """The positions of the words and empty nodes that the mention covers, in order."""
        return self.nodes or range(self.start, self.end + 1)


Entity = tuple[Mention, ...]


@dataclass(frozen=True, kw_only=True)
class Syntax:
    """A text's linguistic annotation, in columns. A column that the file lacks is empty.

    Each column has an item for every word, except for `trees` and `named_entities`.

    Attributes:
        lemmas: The dictionary forms.
        upos: The universal parts of speech, such as "NOUN".
        xpos: The corpus's own tags, such as "NNS".
        features: The morphological features, such as "Number=Plur|Person=3".
        parents: The dependency parents, counted through the document. A root's parent is -1.
        relations: The words' relations to their parents, such as "nsubj".
        enhanced: CoNLL-U's DEPS column, such as "2:nsubj|5.1:obj", whose parents count within the sentence.
        trees: A bracketed constituent tree for each sentence, with a leaf for each word.
        named_entities: The start, end and label of each named entity.

    Example:
        >>> syntax = Syntax(parents=(2, 2, 3, -1))  # The old dog barked
        >>> syntax.head_of(0, 2)
        2
    """

    lemmas: Sequence[str] = ()
    upos: Sequence[str] = ()
    xpos: Sequence[str] = ()
    features: Sequence[str] = ()
    parents: Sequence[int] = ()
    relations: Sequence[str] = ()
    enhanced: Sequence[str] = field(default=(), compare=False)
    trees: Sequence[str] = ()
    named_entities: Sequence[tuple[int, int, str]] = ()

    def head_of(self, start: int, end: int) -> int:
        """Return the head of the words from `start` to `end`, which is the one nearest the root.

        Punctuation is chosen last, and a tie goes to the leftmost word. The text must have `parents`.
        """
        if start == end:
            return start
        ranks = self._head_ranks[start : end + 1]
        return start + ranks.index(min(ranks))

    @cached_property
    def _head_ranks(self) -> list[int]:
        from corefio.syntax.dependencies import depths  # numpy stays out of `harness --help`

        ranks = depths(self.parents)
        punctuation = [word for word, tag in enumerate(self.upos) if tag == "PUNCT"]
        ranks[punctuation] += len(ranks)
        return list(ranks.tolist())


@dataclass(frozen=True, kw_only=True)
class Text:
    """Everything about a document that says nothing of coreference.

    Attributes:
        id: The document's name, which is empty if the file gives none.
        words: The tokens of the whole document. They are empty strings if the file has rows but no words.
        sentence_starts: The number of each sentence's first word.
        paragraph_starts: The number of each paragraph's first word.
        space_after: Whether a space follows each word. It is empty if the file does not say.
        speakers: Who speaks each sentence, with "" for nobody. It is empty if the file does not say.
        addressees: To whom each sentence is spoken, in the same form as `speakers`.
        genre: The kind of text, such as "news", if that is known.
        syntax: The tags, trees and named entities.

    Example:
        >>> text = Text(id="story", words=("Ann", "left", ".", "She", "ran", "."), sentence_starts=(0, 3))
        >>> text.sentence_of(4), text.quote(3, 4)
        (1, 'She ran')
    """

    id: str
    words: tuple[str, ...] = ()
    sentence_starts: tuple[int, ...] = (0,)
    paragraph_starts: tuple[int, ...] = (0,)
    space_after: Sequence[bool] = ()
    speakers: Sequence[str] = ()
    addressees: Sequence[str] = ()
    genre: str | None = None
    syntax: Syntax = field(default_factory=Syntax)

    @cached_property
    def sentences(self) -> tuple[range, ...]:
        """The numbers of the words in each sentence."""
        stops = (*self.sentence_starts[1:], len(self.words))
        return tuple(map(range, self.sentence_starts, stops))

    def sentence_of(self, word: int) -> int:
        """Return the number of the sentence that holds the word."""
        return bisect_right(self.sentence_starts, word) - 1

    def quote(self, start: int, end: int) -> str:
        """Return the words from `start` to `end`, both included, with spaces between them."""
        return " ".join(self.words[start : end + 1])


class Origin(NamedTuple):
    """Where a document was read from. Every field is empty for a document that was built in memory."""

    file: str | None = None
    line: int | None = None
    format: str | None = None
    """This is the format's name. `corefio.formats.format_of` gives its properties."""
    chains_field: str | None = None
    """The chains came from this field or column, in a file that can hold both gold and predicted ones."""
    has_prediction: bool = False
    """The record holds a system's chains, whichever chains were read."""


@dataclass(frozen=True, kw_only=True)
class Document(Text):
    """A text with its coreference. It has all the attributes of `Text`, such as `id` and `words`.

    Attributes:
        entities: The chains, each a tuple of mentions. They are in the file's order, with any repeats,
            since the official scorers' results depend on both.
        empty_nodes: The places that have no word, in which zeros stand.
        sentence_ids: The id of each sentence. It is empty if the file gives none.
        dataset: The dataset that the document belongs to, within which its id is unique. It is the name of
            the file that it was read from, less the extension, or a corpus's split, such as "gum:dev".
        origin: The file, line and format that the document was read from.
        notices: Whatever was found in reading or aligning the document that deserves a warning.
        faults: A response's broken marks, which were left out. Aligning it raises the first, unless it is
            repaired.
        repairs: How many repairs of each kind, such as "words_changed", aligning the response took.

    Example:
        >>> words = ("Ann", "said", "she", "left")
        >>> document = Document(id="story", words=words, entities=((Mention(0, 0), Mention(2, 2)),))
        >>> [document.quote(*mention) for mention in document.mentions]
        ['Ann', 'she']
    """

    entities: tuple[Entity, ...] = ()
    empty_nodes: tuple[EmptyNode, ...] = ()
    sentence_ids: Sequence[str] = ()
    dataset: str = field(default="", compare=False)
    origin: Origin = field(default=Origin(), compare=False)
    notices: tuple[Notice, ...] = field(default=(), compare=False)
    faults: tuple[InputError, ...] = field(default=(), compare=False)
    repairs: Mapping[str, int] = field(default_factory=dict, compare=False)

    @property
    def mentions(self) -> list[Mention]:
        """Every mention, entity by entity."""
        return list(chain.from_iterable(self.entities))

    def error(self, cause: str, fix: str) -> InputError:
        """Return an InputError that points to this document's place in its file."""
        return InputError(cause, fix, self.origin.file, self.origin.line, self.id or None)


def each_mention(document: Document, change: Callable[[Mention], Mention]) -> Document:
    """Return a copy of the document in which `change` has been applied to every mention."""
    return replace(document, entities=tuple(tuple(map(change, entity)) for entity in document.entities))


_GENRE = re.compile(r"\(?(?:(?:GUM|GENTLE)_(?P<gum>[a-z]+)_|(?P<ontonotes>bc|bn|mz|nw|pt|tc|wb)(?:[/_]|$))")


def genre_of(document_id: str) -> str | None:
    """Return the genre that is named in an id of GUM (GUM_news_x) or of OntoNotes (nw/wsj/...)."""
    found = _GENRE.match(document_id)
    if found is None:
        return None
    return found["gum"] or found["ontonotes"]
