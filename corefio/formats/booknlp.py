"""Reading BookNLP's output, which is two tab-separated tables.

The .entities file has a row for each mention. COREF numbers its entity, or is -1 for a mention in none.

    COREF  start_token  end_token  prop  cat  text
    7      0            1          PROP  PER  Emma Woodhouse
    7      9            9          PRON  PER  her

The numbers count the rows of the .tokens file beside it, which has the words, sentences and tags.
"""

from collections.abc import Iterator

import numpy as np

from corefio.document import Document, Entity, Mention, Origin, Syntax
from corefio.files.source import Source
from corefio.formats.common.cells import CellGrid, Ints
from corefio.formats.common.companions import check_quote, companion
from corefio.formats.litbank import LEVELS
from corefio.lazy import Lazy

_LONGEST_HEADER = 1000


def recognises(source: Source) -> bool:
    """Return whether the file starts with the header of an .entities table."""
    header = source.head.lstrip().partition("\n")[0][:_LONGEST_HEADER]
    return {"coref", "start_token"} <= set(header.lower().split())


def read(source: Source) -> Iterator[Document]:
    """Yield the one document of an .entities file and its .tokens file."""
    tokens = _Columns(companion(source, ".tokens"), "word")
    words = tuple(tokens.cells("word"))
    counted = tokens.numbers("token_ID_within_document")
    misnumbered = tokens.rows[counted != np.arange(len(words))]
    if len(misnumbered):
        cause = "token_ID_within_document does not follow the last row's"
        tokens.source.fault(cause, "keep every row, in order, numbered from 0", int(misnumbered[0]) + 1)
    yield Document(
        id=source.stem,
        words=words,
        sentence_starts=tokens.changes("sentence_ID"),
        paragraph_starts=tokens.changes("paragraph_ID"),
        space_after=Lazy(lambda: _space_after(tokens)),
        syntax=Syntax(  # its dependencies are not Universal Dependencies, which systems expect
            lemmas=Lazy(lambda: tokens.cells("lemma")),
            upos=Lazy(lambda: tokens.cells("POS_tag")),
            xpos=Lazy(lambda: tokens.cells("fine_POS_tag")),
        ),
        entities=_entities(_Columns(source, "text"), words),
        origin=Origin(source.name),
    )


class _Columns:
    """A tab-separated table whose header names its columns, in any order and case. Nothing is quoted."""

    def __init__(self, source: Source, needed: str) -> None:
        self.source, self.table = source, CellGrid(source.text().encode())
        rows = np.flatnonzero(~self.table.blank)
        self.names = [name.strip() for name in "".join(self.table.lines(rows[:1])).lower().split("\t")]
        self._require(needed)
        whole = self.table.widths[rows] == len(self.names)
        for row in rows[~whole]:
            cause = f"this row has {self.table.widths[row]} columns"
            source.fault(cause, f"give it the header's {len(self.names)}, separated by tabs", int(row) + 1)
        self.rows = rows[whole][1:]

    def cells(self, name: str) -> list[str]:
        """Return the cells of a column, or none if the table lacks it."""
        return (
            self.table.cells(self.rows, self.names.index(name.lower())) if name.lower() in self.names else []
        )

    def numbers(self, name: str) -> Ints:
        """Return a column that the table must have as numbers, with -1 for a cell that is not one."""
        self._require(name)
        return self.table.numbers(self.rows, self.names.index(name.lower()))

    def changes(self, name: str) -> tuple[int, ...]:
        """Return the first row, and each row at which this column takes a new number."""
        return (0, *(np.flatnonzero(np.diff(self.numbers(name))) + 1).tolist())

    def _require(self, name: str) -> None:
        if name.lower() not in self.names:
            raise self.source.error(f"the header has no column {name}", "keep BookNLP's header line", 1)


def _space_after(tokens: _Columns) -> list[bool]:
    has_offsets = "byte_onset" in tokens.names and "byte_offset" in tokens.names
    if not has_offsets or not len(tokens.rows):
        return []
    starts, ends = tokens.numbers("byte_onset"), tokens.numbers("byte_offset")
    return [*(starts[1:] != ends[:-1]).tolist(), True]


def _entities(table: _Columns, words: tuple[str, ...]) -> tuple[Entity, ...]:
    chains, starts, ends = (table.numbers(name).tolist() for name in ("COREF", "start_token", "end_token"))
    types, kinds, labels = (table.cells(name) or [""] * len(chains) for name in ("cat", "prop", "COREF"))
    entities: dict[int, list[Mention]] = {}
    for row, (line, text) in enumerate(zip((table.rows + 1).tolist(), table.cells("text"), strict=True)):
        start, end = starts[row], ends[row]
        if chains[row] < 0 and labels[row] != "-1":
            table.source.fault(f"COREF is {labels[row][:40]!r}", "give the number of an entity", line)
        elif not 0 <= start <= end < len(words):
            cause = f"this mention is not a span of the {len(words)} tokens"
            table.source.fault(cause, "count start_token and end_token from 0, both included", line)
        else:
            check_quote(table.source, text, " ".join(words[start : end + 1]), line)
            mention = Mention(start, end, types[row] or None, level=LEVELS.get(kinds[row]))
            chain = chains[row] if chains[row] >= 0 else -line  # a singleton gets a number of its own
            entities.setdefault(chain, []).append(mention)
    return tuple(map(tuple, entities.values()))
