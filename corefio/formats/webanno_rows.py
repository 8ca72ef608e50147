"""The layers, words and rows of a WebAnno TSV 3 file. A token is cut into words where sub-tokens cut it."""

import re
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct

from corefio.source import Source

FIRST_FEATURE = 3

_LAYER = re.compile(r"#T_(SP|CH|RL)=(.*)")
_ROW = re.compile(r"(\d+)-\d+(\.\d+)?\t\d{1,9}-\d{1,9}\t")
_SUB_TOKEN = re.compile(r"\n(\d+-\d+)\.\d+\t(\d{1,9})-(\d{1,9})\t")
_ESCAPE = re.compile(r"\\(->|[\\\[\]|_;*])")


class Layer(NamedTuple):
    kind: str
    name: str
    features: list[str]
    """One for each column."""
    column: int
    line: int


class Row(Struct, gc=False):
    line: int
    cells: list[str]
    start: int
    end: int


class Rows:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.layers: list[Layer] = []
        self.words: list[str] = []
        self.sentence_starts: list[int] = []
        self.annotated: list[Row] = []
        self._width = FIRST_FEATURE
        self._offsets: list[str] = []
        self._cuts: dict[str, set[int]] = {}
        self._word_at: dict[tuple[str, int], int] = {}
        text = source.text()
        for token, start, end in _SUB_TOKEN.findall(text):
            self._cuts.setdefault(token, set()).update((int(start), int(end)))
        self._read(text.split("\n"))

    def space_after(self) -> list[bool]:
        ranges = [offsets.split("-") for offsets in self._offsets]
        return [one[1] != other[0] for one, other in pairwise([*ranges, [""]])]

    def _read(self, lines: list[str]) -> None:
        sentence = None
        for line, text in enumerate(lines, 1):
            if not (found := _ROW.match(text)):
                self._other_line(text.strip(), line)
                continue
            cells = text.rstrip("\t ").split("\t")
            while len(cells) > self._width and cells[-1] == "_":  # as in some of GUM's files
                cells.pop()
            if len(cells) != self._width:
                cause = f"this row has {len(cells)} columns"
                self.source.fault(cause, f"give it the {self._width} that the header declares", line)
                continue
            start = end = len(self.words)
            if found[1] != sentence and not found[2]:
                sentence = found[1]
                self.sentence_starts.append(start)
            if found[2] or cells[0] in self._cuts:
                start, end = self._sub_token(cells, line) if found[2] else self._cut(cells)
            else:
                self.words.append(_unescaped(cells[2]))
                self._offsets.append(cells[1])
            if cells.count("_") - (cells[2] == "_") < self._width - FIRST_FEATURE:
                self.annotated.append(Row(line, cells, start, end))

    def _other_line(self, text: str, line: int) -> None:
        if (found := _LAYER.match(text)) and not self.words and not self.annotated:
            name, *features = found[2].split("|")
            self.layers.append(Layer(found[1], name, features or [""], self._width, line))
            self._width += len(features) or 1
        elif text.startswith("#FORMAT=") and self.words:
            raise self.source.error(
                "a second document starts here", "keep one a file, and give their folder", line
            )
        elif text and not text.startswith("#"):
            fix = "separate sentence-token, start-end, the word and its features by tabs"
            self.source.fault(f"{text[:40]!r} is not a token's row", fix, line)

    def _cut(self, cells: list[str]) -> tuple[int, int]:
        """Add a token as several words. Offsets count UTF-16 units."""
        token, first = cells[0], len(self.words)
        start, end = map(int, cells[1].split("-"))
        units = _unescaped(cells[2]).encode("utf-16-le")
        bounds = [start, *sorted(cut for cut in self._cuts[token] if start < cut < end), end]
        self._word_at.update({(token, bound): word for word, bound in enumerate(bounds, first)})
        for left, right in pairwise(bounds):
            self.words.append(units[2 * (left - start) : 2 * (right - start)].decode("utf-16-le", "replace"))
            self._offsets.append(f"{left}-{right}")
        return first, len(self.words) - 1

    def _sub_token(self, cells: list[str], line: int) -> tuple[int, int]:
        token = cells[0].partition(".")[0]
        start, stop = (self._word_at.get((token, int(offset))) for offset in cells[1].split("-"))
        if start is None or stop is None:
            self.source.fault("this sub-token lies outside its token", "correct its offsets", line)
            return 0, -1
        return start, stop - 1


def _unescaped(word: str) -> str:
    return _ESCAPE.sub(r"\1", word) if "\\" in word else word
