"""Writing a response as its CoNLL-2012 key's own text, with only the coreference column replaced.

The official scorer, scorer.pl, pairs documents by their headers and words by their rows, so it needs both
exactly as the key has them.
"""

import re
from collections.abc import Iterator, Sequence

from corefio.document import Document
from corefio.files.key_texts import KeyText
from corefio.formats.conll2012.chain_cell import NO_MENTION
from corefio.formats.conll2012.reader import BEGIN, word_rows
from corefio.formats.conll2012.writer import chain_cells, written_id
from corefio.problems import Notice

_HEADER = re.compile(BEGIN)
_NAMELESS = re.compile(rf"^[ \t]*{BEGIN}[ \t]*$", re.MULTILINE)


def rewrite(keys: Sequence[KeyText], answers: Sequence[Document], notices: list[Notice]) -> Iterator[str]:
    """Yield the text of each key document, with the chains of its answer."""
    several_files = len({key.source.name for key in keys}) > 1
    for key, answer in zip(keys, answers, strict=True):
        lines = key.text.split("\n")
        cells = chain_cells(answer)
        rows, has_column = word_rows(key.source, key.text)
        for word, (line, has_cell) in enumerate(rows):
            if has_column:
                lines[line] = _with_cell(lines[line], cells.get(word), has_cell)
            else:
                lines[line] = _with_new_column(lines[line], cells.get(word, "-"))
        if several_files:  # only its file's name told such a document from the others
            lines = [f"#begin document {answer.id}" if _NAMELESS.match(line) else line for line in lines]
            if not _HEADER.search(key.text):
                lines = [f"#begin document {written_id(answer)}", *lines, "#end document"]
        yield "\n".join(lines) + "\n"


def _with_new_column(row: str, cell: str) -> str:
    content = row.rstrip(" \t")
    return content + ("\t" if "\t" in content else " ") + cell


def _with_cell(row: str, cell: str | None, has_cell: bool) -> str:
    """Return the row with this last column, or with no mention, marked as the key marks none."""
    content = row.rstrip(" \t")
    if not has_cell:
        return f"{content}\t{cell}" if cell else row
    # As in reading, a row with under two tabs is split at spaces too.
    separators = "\t" if content.lstrip(" \t").count("\t") > 1 else "\t "
    start = max(map(content.rfind, separators)) + 1
    if cell is None and NO_MENTION.fullmatch(content[start:]):
        return row
    return content[:start] + (cell or "-")
