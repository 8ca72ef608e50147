"""A text's quotations, with a guess at who speaks each and to whom, so that "I" and "you" can be resolved.

A turn is one or more quotations in a row by one speaker. It is tagged if a verb of speech names that speaker,
as in "said Emma". People are given as the index of the word that names them, or NONE.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from corefio import Text
from corefio.document import Span
from harness.scorers.arrays import Bools
from harness.systems.ranker.words import NONE, Words

_CLOSERS = {"“": "”", "‘": "’", "``": "''", "«": "»", '"': '"', "'": "'"}
_SPEECH = """say ask reply answer cry exclaim tell add continue remark observe whisper murmur shout call
    explain return repeat declare mutter respond inquire enquire demand state write note comment think insist
    suggest interrupt begin resume protest urge announce argue sigh laugh snap yell scream admit agree
    recall"""
_LONGEST = 400
"""A quotation has at most this many words, so that an unclosed mark cannot turn a book inside out."""
_TAG_REACH = 8
"""At most this many words may part a quotation from its verb of speech."""
_PAUSE = 60
"""This many words of narration end a conversation."""


class Voices:
    """Arrays that give each word its quotation and turn, counted from 0, and its speaker and hearer."""

    def __init__(self, words: Words) -> None:
        spans = list(quotations(words.text))
        self.quotations = np.full(len(words.parents), NONE)
        for number, (start, end) in enumerate(spans):
            self.quotations[start : end + 1] = number
        turns = _turns(words, spans, self.quotations == NONE)
        owners = np.array([*(number for number, turn in enumerate(turns) for _ in turn.spans), NONE])
        self.turns = owners[self.quotations]
        speakers, hearers = _parties(turns)
        self.speakers = np.array([*speakers, NONE])[self.turns]
        self.hearers = np.array([*hearers, NONE])[self.turns]
        self.tagged = np.array([*(turn.tagged != NONE for turn in turns), False])[self.turns]
        """This says whether a verb of speech gives the speaker."""


def quotations(text: Text) -> Iterator[Span]:
    """Yield the outermost quotations, with their marks. One that is left open ends with its paragraph."""
    sentences, paragraphs = set(text.sentence_starts), set(text.paragraph_starts)
    opened = None
    for place, word in enumerate(text.words):
        if opened is not None:
            mark = text.words[opened]
            reopens = word == mark and place in sentences and place + 1 not in sentences
            if place in paragraphs or reopens or place - opened > _LONGEST:
                yield opened, place - 1
                opened = None
            elif word == _CLOSERS[mark] and not _is_apostrophe(text, place):
                yield opened, place
                opened = None
                continue
        if opened is None and word in _CLOSERS and place + 1 not in sentences:
            opened = None if _is_apostrophe(text, place) else place
    if opened is not None:
        yield opened, len(text.words) - 1


def _is_apostrophe(text: Text, place: int) -> bool:
    return text.words[place] in "'’" and place > 0 and text.words[place - 1][-1:] in ("s", "n", "o")


class _Turn(NamedTuple):
    """The quotations of one turn, and the words that hint at its speaker and hearer."""

    spans: list[Span]
    tagged: int
    """This is the subject of a verb of speech."""
    actor: int
    """This is the subject of the narration that leads up to the turn."""
    addressed: int
    """This is the first vocative inside the turn."""


def _turns(words: Words, spans: list[Span], narrated: Bools) -> list[_Turn]:
    """Group the quotations into turns. `narrated` flags the words that lie outside all quotations."""
    text, subjects = words.text, words.subjects
    # In "said Emma", parsers often take the speaker for an object.
    speakers = np.where((subjects == NONE) | ~narrated[subjects], words.child("obj"), subjects)
    verbs = np.flatnonzero(
        words.having("lemma", _SPEECH.split()) & words.having("class", ["VERB"]) & narrated
    )
    verbs = verbs[narrated[speakers[verbs]] & (speakers[verbs] != NONE)].tolist()
    roots = np.flatnonzero((words.parents == NONE) & narrated & (subjects != NONE)).tolist()
    vocatives = np.flatnonzero(vocative_flags(words)).tolist()
    turns: list[_Turn] = []
    last = NONE
    for index, (start, end) in enumerate(spans):
        following = spans[index + 1][0] if index + 1 < len(spans) else len(text.words)
        paragraph = text.paragraph_starts[bisect_right(text.paragraph_starts, start) - 1]
        opening = max(last, text.sentence_starts[text.sentence_of(start)])
        after = _within(verbs, end, min(following, end + _TAG_REACH)) if text.words[end - 1] != "." else []
        verb = min(after) if after else max(_within(verbs, opening, start), default=NONE)
        root = max(_within(roots, max(last, paragraph, start - _PAUSE), start), default=NONE)
        addressed = min(_within(vocatives, start, end), default=NONE)
        turn = _Turn([(start, end)], speakers[verb], subjects[root], addressed)
        # Speech that resumes after "she said" has no tag of its own.
        follows_closely = last >= paragraph and 1 < start - last < 3 * _TAG_REACH
        if turns and follows_closely and not after and turns[-1].tagged > last:
            earlier = turns.pop()
            turn = earlier._replace(
                spans=earlier.spans + turn.spans, addressed=max(earlier.addressed, turn.addressed)
            )
        turns.append(turn)
        last = end
    return turns


def vocative_flags(words: Words) -> Bools:
    """Return whether each word addresses someone.

    Parsers miss most vocatives, so a name or a form of address between punctuation marks counts too.
    """
    pause = words.having("class", ["PUNCT"])
    named = words.having("class", ["PROPN"]) | words.having(
        "lemma", ["sir", "madam", "dear", "mother", "father"]
    )
    opens = np.roll(pause, 1) | (np.roll(pause, 2) & np.roll(named | words.having("lemma", ["my"]), 1))
    loose = ~words.related("conj", "nsubj", "nmod", "obl")
    flags: Bools = words.related("vocative") | (named & opens & np.roll(pause, -1) & loose)
    return flags


def _within(places: list[int], start: int, stop: int) -> list[int]:
    return places[bisect_left(places, start) : bisect_left(places, stop)]


def _parties(turns: list[_Turn]) -> tuple[list[int], list[int]]:
    """Return each turn's speaker and hearer. Where nothing says otherwise, two people take turns."""
    speakers: list[int] = []
    hearers: list[int] = []
    for index, turn in enumerate(turns):
        replies = index > 0 and turn.spans[0][0] - turns[index - 1].spans[-1][1] < _PAUSE
        speakers.append(_first(turn.tagged, turn.actor, hearers[-1] if replies else NONE))
        answerer = turns[index + 1].tagged if index + 1 < len(turns) else NONE
        hearers.append(_first(turn.addressed, speakers[-2] if replies else answerer))
    return speakers, hearers


def _first(*words: int) -> int:
    return next((word for word in words if word != NONE), NONE)
