"""Finding the place in the key's text of each word of a careless copy. Nothing here sees the key's mentions.

Most words are in runs that are equal on both sides. What lies between two runs is compared character by
character, which sees through misspellings and other tokenisations. If the two sides differ too much there,
the copy has lost or invented something, and only what resembles the key next to a run is placed.
"""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import accumulate, pairwise, product

from rapidfuzz.distance import Indel

from corefio.align.anchors import equal_runs
from corefio.document import Span

_ALIKE = 0.65  # Unrelated English texts share about 0.4 of their characters, by this measure.
_FEW_WORDS = 3  # So many words may stand for as many others, however unlike they are.
_REACH = 6  # A run is extended by up to this many words at a time.
_MOST_CHARACTERS = 20_000  # Aligning characters takes memory by the square of their number.
_COST_OF_EDIT = 2.5  # An equal character earns 1, so an extension gains if 0.6 of its characters are equal.


class Placement:
    """The alignment of a copy's words with the key's.

    The arguments are those of `equal_runs`, and `sentence_starts` includes the end of the key.

    Attributes:
        edges: The offset of each key word in the key's text without spaces, and of the text's end.
        places: For each word of the copy, the characters of that text that it stands for, or None.
        equal_characters: How many characters the alignment found equal.
    """

    def __init__(
        self, key: Sequence[str], copy: Sequence[str], sentence_starts: Collection[int], first_marked: int
    ) -> None:
        self._key, self._copy = key, copy
        self.edges = list(accumulate(map(len, key), initial=0))
        self.places: list[Span | None] = [None] * len(copy)
        self.equal_characters = 0
        key_done = copy_done = 0
        for run in equal_runs(key, copy, sentence_starts, first_marked):
            self._place_gap(range(key_done, run.in_key), range(copy_done, run.in_copy))
            self.places[run.in_copy : run.copy_stop] = pairwise(self.edges[run.in_key : run.key_stop + 1])
            self.equal_characters += self.edges[run.key_stop] - self.edges[run.in_key]
            key_done, copy_done = run.key_stop, run.copy_stop
        self._place_gap(range(key_done, len(key)), range(copy_done, len(copy)))
        self._forget_chance_matches(sorted(sentence_starts))

    def _forget_chance_matches(self, sentence_starts: Sequence[int]) -> None:
        """Take back the odd words that a loop or an invented sentence shares with a sentence that is lost."""
        edges = [self.edges[word] for word in sentence_starts]
        placed: defaultdict[int, list[int]] = defaultdict(list)
        for word, place in enumerate(self.places):
            if place:
                placed[bisect_right(edges, place[0]) - 1].append(word)
        for sentence, words in placed.items():
            length = sentence_starts[sentence + 1] - sentence_starts[sentence]
            is_lost = len(words) <= _FEW_WORDS and _FEW_WORDS * len(words) < length
            if is_lost and None in self.places[max(words[0] - 1, 0) : words[-1] + 2]:
                for word in words:
                    self.places[word] = None

    def _texts(self, in_key: range, in_copy: range) -> tuple[str, str]:
        key_words, words = self._key[in_key.start : in_key.stop], self._copy[in_copy.start : in_copy.stop]
        return "".join(key_words), "".join(words)

    def _place_gap(self, in_key: range, in_copy: range) -> None:
        """Place what can be placed of the words between two runs."""
        if in_key and in_copy and self._are_alike(in_key, in_copy):
            self._place_by_characters(in_key, in_copy)
            return
        while in_key and in_copy:
            if max(len(in_key), len(in_copy)) <= _FEW_WORDS:
                self._place_by_characters(in_key, in_copy)
                return
            extension = self._best_extension(in_key, in_copy)
            if extension is None:
                return
            self._place_by_characters(*extension)
            in_key, in_copy = _without(in_key, extension[0]), _without(in_copy, extension[1])

    def _are_alike(self, in_key: range, in_copy: range) -> bool:
        key_text, text = self._texts(in_key, in_copy)
        # A whole sentence more on one side would attract stray characters from the other.
        has_like_length = abs(len(key_text) - len(text)) <= max(len(text) // 4, 8)
        if not has_like_length or len(text) > _MOST_CHARACTERS:
            return key_text == text
        return Indel.normalized_similarity(key_text, text) >= _ALIKE

    def _best_extension(self, in_key: range, in_copy: range) -> tuple[range, range] | None:
        """Return the words at the start or end of a gap that are most alike on both sides, if any are."""
        sizes = list(product(range(1, _REACH + 1), repeat=2))
        candidates = [(in_key[:one], in_copy[:other]) for one, other in sizes]
        candidates += [(in_key[-one:], in_copy[-other:]) for one, other in sizes]
        best = max(candidates, key=self._gain)
        return best if self._gain(best) > 0 else None

    def _gain(self, words: tuple[range, range]) -> float:
        key_text, text = self._texts(*words)
        return len(key_text) + len(text) - _COST_OF_EDIT * Indel.distance(key_text, text)

    def _place_by_characters(self, in_key: range, in_copy: range) -> None:
        """Place each word on the key words whose characters it shares, or else on what it replaces."""
        key_text, text = self._texts(in_key, in_copy)
        edges = list(accumulate((len(self._copy[word]) for word in in_copy), initial=0))
        offset = self.edges[in_key.start]
        if key_text == text:
            self.places[in_copy.start : in_copy.stop] = pairwise(offset + edge for edge in edges)
            self.equal_characters += len(text)
            return
        shared: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
        for key_start, start, length in Indel.editops(key_text, text).as_matching_blocks():
            for step in range(length):
                character = offset + key_start + step
                key_word = bisect_right(self.edges, character) - 1
                shared[key_word, in_copy[bisect_right(edges, start + step) - 1]].append(character)
        links = {
            (key_word, word): characters
            for (key_word, word), characters in shared.items()
            if 2 * len(characters) > min(len(self._key[key_word]), len(self._copy[word]))
        }
        self._place_linked(links)
        ends = [(in_key.start - 1, in_copy.start - 1), *links, (in_key.stop, in_copy.stop)]
        for (key_before, before), (key_after, after) in pairwise(ends):
            self._place_replaced(range(key_before + 1, key_after), range(before + 1, after))

    def _place_linked(self, links: dict[tuple[int, int], list[int]]) -> None:
        """Give each key word to the words that share its characters. One word gets all of it."""
        sharers = Counter(key_word for key_word, _ in links)
        begun = set()
        for (key_word, word), characters in links.items():
            sharers[key_word] -= 1
            start = characters[0] if key_word in begun else self.edges[key_word]
            stop = characters[-1] + 1 if sharers[key_word] else self.edges[key_word + 1]
            begun.add(key_word)
            earlier = self.places[word]
            self.places[word] = (earlier[0] if earlier else start, stop)
            self.equal_characters += len(characters)

    def _place_replaced(self, in_key: range, in_copy: range) -> None:
        """Place words that share nothing with the key's, if each can only stand for one of those."""
        if len(in_key) == len(in_copy) <= _FEW_WORDS:
            self.places[in_copy.start : in_copy.stop] = pairwise(self.edges[in_key.start : in_key.stop + 1])


def _without(words: range, end: range) -> range:
    """Return the words without those at one of their ends."""
    return range(end.stop, words.stop) if end.start == words.start else range(words.start, end.start)
