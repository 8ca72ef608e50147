"""Finding the stretches of a text that a careless copy has right.

Edit distance over a whole book is slow, and it scatters the words beside a lost sentence over that sentence.
So both texts are first cut at anchors, which are phrases that occur only once in the key, and edit distance
is left with the short pieces between them.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

PHRASE_LENGTH = 16
"""A phrase is this many characters from the start of a word. It has no spaces, so tokens do not matter."""
_PIECE_WORDS = 200  # A piece is cut after this many words, even if the two texts are still in step.
_SURE_WORDS = 4  # Fewer equal words in a row may be chance.


class EqualRun(NamedTuple):
    """Words that are equal in the key and the copy: where they start in each, and how many they are."""

    in_key: int
    in_copy: int
    length: int

    @property
    def key_stop(self) -> int:
        return self.in_key + self.length

    @property
    def copy_stop(self) -> int:
        return self.in_copy + self.length


def phrases(words: Sequence[str]) -> list[str]:
    """Return the phrase that starts at each word. The last few are short."""
    text = "".join(words)
    starts = accumulate(map(len, words[:-1]), initial=0) if words else ()
    return [text[start : start + PHRASE_LENGTH] for start in starts]


def equal_runs(
    key: Sequence[str], copy: Sequence[str], sentence_starts: Collection[int], first_marked: int
) -> list[EqualRun]:
    """Return the runs of words that are surely copied from the key, in order.

    Args:
        key: The key's words.
        copy: The copy's words.
        sentence_starts: The first word of each of the key's sentences.
        first_marked: The first word of the copy that is in a mention. Where the copy has a passage several
            times, the first from here on is used: a model may quote the text before it answers, or loop.
    """
    cuts = [(0, 0), *_cuts(_anchors(key, copy, first_marked))]
    pieces = pairwise([*cuts, (len(key), len(copy))])
    runs: list[EqualRun] = []
    for (key_start, copy_start), (key_stop, copy_stop) in pieces:
        for run in _sure_runs(key[key_start:key_stop], copy[copy_start:copy_stop], key_stop < len(key)):
            _append(runs, EqualRun(key_start + run.in_key, copy_start + run.in_copy, run.length))
    for number in range(1, len(runs)):
        runs[number - 1 : number + 1] = _slid(runs[number - 1], runs[number], key, sentence_starts)
    return runs


def _anchors(key: Sequence[str], copy: Sequence[str], first_marked: int) -> list[tuple[int, int]]:
    """Return the most anchors that are in the same order in both texts, each as its word in both."""
    key_phrases, copy_phrases = phrases(key), phrases(copy)
    counts = Counter(key_phrases)
    # A later item of a dict replaces an earlier one, so the best places come last.
    places = [*range(first_marked), *reversed(range(first_marked, len(copy)))]
    in_copy = {copy_phrases[word]: word for word in places}
    return _longest_rising(
        [
            (word, in_copy[phrase])
            for word, phrase in enumerate(key_phrases)
            if counts[phrase] == 1 and phrase in in_copy and len(phrase) == PHRASE_LENGTH
        ]
    )


def _longest_rising(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Return the longest subsequence of the pairs whose second items rise, by patience sorting."""
    tops: list[int] = []  # For each length, this is the lowest item that ends a subsequence so long.
    lengths = []
    for _, item in pairs:
        length = bisect_left(tops, item)
        tops[length : length + 1] = [item]
        lengths.append(length)
    rising: list[tuple[int, int]] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(tops) - len(rising) - 1:
            rising.append(pair)
    return rising[::-1]


def _cuts(anchors: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """Yield the anchors at which the texts come back into step, and enough others to keep pieces short."""
    last_in_key, last_shift = -_PIECE_WORDS, 0
    for in_key, in_copy in anchors:
        if in_key - in_copy != last_shift or in_key - last_in_key >= _PIECE_WORDS:
            last_in_key, last_shift = in_key, in_key - in_copy
            yield in_key, in_copy


def _sure_runs(key: Sequence[str], copy: Sequence[str], ends_at_anchor: bool) -> Iterator[EqualRun]:
    """Yield the equal runs of a piece that are long, or that touch one of its anchors."""
    for in_key, in_copy, length in Levenshtein.editops(key, copy, score_hint=1).as_matching_blocks():
        run = EqualRun(in_key, in_copy, length)
        is_first = in_key == in_copy == 0
        is_last = ends_at_anchor and (run.key_stop, run.copy_stop) == (len(key), len(copy))
        if length >= _SURE_WORDS or (length and (is_first or is_last)):
            yield run


def _append(runs: list[EqualRun], run: EqualRun) -> None:
    if runs and (runs[-1].key_stop, runs[-1].copy_stop) == (run.in_key, run.in_copy):
        runs[-1] = runs[-1]._replace(length=runs[-1].length + run.length)
    else:
        runs.append(run)


def _slid(
    before: EqualRun, after: EqualRun, key: Sequence[str], sentence_starts: Collection[int]
) -> tuple[EqualRun, EqualRun]:
    """Move an omission between two runs so that it is whole sentences, if the words allow that.

    A copy of "He ran. He fell." that has only "He fell." lost the first sentence, and not "ran. He".
    """
    start, stop = before.key_stop, after.in_key
    if before.copy_stop != after.in_copy:
        return before, after
    earliest = latest = 0
    while -earliest < before.length and key[start + earliest - 1] == key[stop + earliest - 1]:
        earliest -= 1
    while latest < after.length and key[start + latest] == key[stop + latest]:
        latest += 1
    for shift in sorted(range(earliest, latest + 1), key=abs):
        if start + shift in sentence_starts and stop + shift in sentence_starts:
            moved = EqualRun(after.in_key + shift, after.in_copy + shift, after.length - shift)
            return before._replace(length=before.length + shift), moved
    return before, after
