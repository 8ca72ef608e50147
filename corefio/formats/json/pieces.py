"""Reading spans that count word pieces, which are the parts into which a transformer's tokeniser cuts words.

    {"sentences": [["[CLS]", "Em", "##ma", "left", "[SEP]"]], "subtoken_map": [0, 0, 0, 1, 1],
     "clusters": [[[1, 2]]]}

`subtoken_map` gives the word of each piece. The pieces themselves are spelled as their tokeniser has them
("##ma" in BERT, "ĠEm" in RoBERTa, "▁Em" in XLM-R), or are numbers in its vocabulary, or are not given.
"""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any

from corefio.align.spelling import UNKNOWN_PIECE
from corefio.align.unplaced import CUT, unmatchable
from corefio.document import Document, Mention
from corefio.formats.json.records import Record
from corefio.formats.json.spans import Spans, as_entities, changes

_NO_WORD = -1
"""fast-coref maps the pieces of a speaker's name to this."""
_SPEAKER_START = "[SPEAKER_START]"

# These pieces frame a segment of the text, or stand for a space alone, so they are no part of any word.
_SPECIAL_PIECES = frozenset({"[CLS]", "[SEP]", "[PAD]", "<s>", "</s>", "<pad>", "▁", "Ġ"})
# These are the numbers of the framing pieces in BERT, in RoBERTa and XLM-R, in DeBERTa and in ALBERT.
_FRAMES = ((101, 102), (0, 2), (1, 2), (2, 3))

# RoBERTa's pieces are bytes of UTF-8. A byte that is no visible character is shown as one from U+0100 on.
_INVISIBLE_BYTES = [*range(33), *range(127, 161), 173]
_BYTE_OF = {0x100 + place: byte for place, byte in enumerate(_INVISIBLE_BYTES)}


def in_pieces(record: Record, spans: Spans) -> Document:
    """Read spans that count the record's pieces. A response's span over part of a word counts as wrong."""
    pieces, special = _pieces(record, spans.text)
    word_of = _word_map(record, len(pieces))
    ordinary = [at for at, piece in enumerate(pieces) if piece not in special and word_of[at] != _NO_WORD]
    places_of = {word: list(places) for word, places in groupby(ordinary, word_of.__getitem__)}
    words = _words(record, pieces, places_of, count=max(word_of) + 1)

    def mention(first: int, last: int) -> Mention:
        start, end = word_of[first], word_of[last]
        starts_a_word = start in places_of and first <= places_of[start][0]
        ends_a_word = end in places_of and last >= places_of[end][-1]
        is_rounded = record.source.role == "key" and _NO_WORD not in (start, end)
        if (starts_a_word and ends_a_word) or is_rounded:
            return Mention(start, end)
        record.notice(CUT, " ".join(map(str, pieces[first : last + 1])))
        return unmatchable(Mention(0, 0), max(start, 0), max(start, end, 0), (first, last))

    entities = as_entities(spans.read(record, len(pieces), "word pieces"), mention)
    if not words:
        return spans.document(record, entities)
    starts = {0, *(_next_word(word_of, place) for place in changes(record, "sentence_map", len(pieces)))}
    return spans.document(record, entities, words=words, sentence_starts=tuple(sorted(starts)))


def in_unseen_pieces(record: Record, spans: Spans) -> Document:
    """Read spans that count pieces of which there is only the map, so that its words are the key's.

    s2e-coref maps `<s>` and a speaker's name to the word that follows. Nothing then shows at which piece
    a word starts, so spans are rounded out to whole words, as they are in its own evaluation.
    """
    word_of = _word_map(record, len(record.get("subtoken_map", list[int])))
    clusters = spans.read(record, len(word_of), "word pieces")
    entities = as_entities(clusters, lambda first, last: Mention(word_of[first], word_of[last]))
    return spans.document(record, entities)


def _pieces(record: Record, name: str) -> tuple[Sequence[str | int], frozenset[str | int]]:
    """Return the pieces of a flat list or a list of segments, and those that are no part of a word."""
    given = record.get(name, list[Any])
    kind: Any = int if _first_item(given) is int else str
    if given and isinstance(given[0], list):
        segments = record.get(name, list[list[kind]])
    else:
        segments = [record.get(name, list[kind])]
    pieces = [piece for segment in segments for piece in segment]
    frame = (pieces[0], pieces[-1]) if pieces else ()
    return pieces, frozenset(frame) if frame in _FRAMES else _SPECIAL_PIECES


def _first_item(value: Any) -> type:
    """Return the type of the first thing in a list, or in a list of lists."""
    return _first_item(value[0]) if isinstance(value, list) and value else type(value)


def _word_map(record: Record, size: int) -> list[int]:
    """Return the word of each of `size` pieces."""
    # fast-coref's `subtoken_map` counts speakers' names as words, and its other map leaves them out.
    has_speakers = "orig_subtoken_map" in record.fields
    name = "orig_subtoken_map" if has_speakers else "subtoken_map"
    word_of = record.get(name, list[int])
    words = [word for word in word_of if word != _NO_WORD] if has_speakers else word_of
    is_in_order = bool(words) and words == sorted(words) and 0 <= words[0] <= words[-1] < 2 * size
    if len(word_of) != size or not is_in_order:
        cause = f"{name!r} does not give a word, in order, for each of the {size} word pieces"
        raise record.error(cause, "keep it as the system's preprocessing wrote it")
    return word_of


def _next_word(word_of: list[int], place: int) -> int:
    """Return the word of the piece at this place, or the word after it if it is in a speaker's name."""
    return next((word_of[at] for at in range(place, len(word_of)) if word_of[at] != _NO_WORD), 0)


def _words(
    record: Record, pieces: Sequence[str | int], places_of: dict[int, list[int]], count: int
) -> tuple[str, ...]:
    """Return the record's own list of words, or else those that its pieces spell, or else none."""
    named = [name for name in ("tokens", "orig_tokens") if _is_words(record.fields.get(name))]
    for name in named:
        if len(words := _without_speakers(record.get(name, list[str]))) == count:
            return words
    if isinstance(pieces[0], int):
        if named:
            cause = f"{named[0]!r} does not have the {count} words that the map of word pieces counts"
            raise record.error(cause, "keep both as the system's preprocessing wrote them")
        return ()
    groups = {word: [str(pieces[at]) for at in places] for word, places in places_of.items()}
    spell = _speller(str(pieces[0]), [group[0] for group in groups.values()])
    # A word of control characters has no piece.
    return tuple(spell(groups[word]) if word in groups else "" for word in range(count))


def _is_words(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], str)


def _without_speakers(tokens: list[str]) -> tuple[str, ...]:
    """Return the tokens without the three that fast-coref adds for a speaker: a name between two marks."""
    added = {at + step for at, token in enumerate(tokens) if token == _SPEAKER_START for step in range(3)}
    return tuple(token for at, token in enumerate(tokens) if at not in added)


def _speller(opening: str, first_pieces: list[str]) -> Callable[[list[str]], str]:
    """Return the function that joins this tokeniser's pieces, given the text's first and each word's."""

    def most_start_with(mark: str) -> bool:
        # One word proves nothing, since Ġ is also a letter of Maltese.
        return sum(piece.startswith(mark) for piece in first_pieces) > len(first_pieces) / 2

    if most_start_with("Ġ"):
        return _from_bytes
    if any(piece.startswith("▁") for piece in first_pieces):
        return _from_sentencepiece
    return _from_bytes if opening == "<s>" else _from_wordpiece


def _from_wordpiece(pieces: list[str]) -> str:
    return "".join([pieces[0], *(piece.removeprefix("##") for piece in pieces[1:])])


def _from_sentencepiece(pieces: list[str]) -> str:
    return "".join(pieces).replace("▁", "").replace("<unk>", UNKNOWN_PIECE)


def _from_bytes(pieces: list[str]) -> str:
    word = "".join(pieces)
    try:
        return word.translate(_BYTE_OF).encode("latin-1").decode().strip()
    except UnicodeError:  # The pieces were written as text, and not as bytes.
        return word.removeprefix("Ġ")
