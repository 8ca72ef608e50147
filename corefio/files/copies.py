"""Telling a folder's documents from the backups that editors leave there and the copies that people make.

A copy that was read as a document of its own would count twice in the scores.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from corefio.document import Document
from corefio.files.source import stem_of
from corefio.formats import format_of, has_text

# These are compiled at first use, since reading a single file needs none of them.
_EDITORS_FILE = r".*~|#.*#|~\$.*"
_BACKUP_ENDING = (
    r"(?i)[._-](?:bak|bk|bkp|backup|orig|original|old|save|rej|tmp|temp|sw[op]|part|crdownload)[._-]?\d*$"
)
_COPY_MARK = (
    r"(?i)^copy (?:\(\d+\) )?of "
    r"|[ ._-]+(?:copy|kopie|copie|copia|bak|backup|orig|original|old|new|final|v\d+)[ _-]?\d*(?=\.|$)"
    r"| ?\([^()]*\)(?=\.|$)"
    r"| \d+(?=\.|$)"
    r"|(?<=[a-z])\.\d+$|\.gz$"
)


def without_backups(names: Sequence[str]) -> list[str]:
    """Return the names of one folder's files, less `a.conllu~`, `#a#`, and `a.bak` beside `a.conllu`."""
    originals = [name for name in names if not re.search(_BACKUP_ENDING, name)]
    backed_up = {*originals, *(Path(name).stem for name in originals)}
    return [
        name for name in names if not re.fullmatch(_EDITORS_FILE, name) and not _is_backup(name, backed_up)
    ]


def _is_backup(name: str, backed_up: set[str]) -> bool:
    while ending := re.search(_BACKUP_ENDING, name):
        name = name[: ending.start()]
        if name in backed_up:
            return True
    return False


def possible_originals(name: str) -> Iterator[str]:
    """Yield the names of the files that this may be a copy of, such as `a.conllu` for `a (1).conllu`."""
    while marks := list(re.finditer(_COPY_MARK, name)):
        name = name[: marks[-1].start()] + name[marks[-1].end() :]
        yield name


def have_same_content(one: Sequence[Document], other: Sequence[Document]) -> bool:
    """Return whether two files' documents have the same words and the same annotation."""
    return list(map(_content, one)) == list(map(_content, other))


def _content(document: Document) -> tuple[object, ...]:
    # A document with no words is known by its id alone, and GAP's answers have no entities either.
    return document.words or document.id, document.entities, getattr(document, "answers", None)


def share_text(one: Iterable[Document], other: Iterable[Document]) -> bool:
    """Return whether most of the shorter text is in the longer, as it is after a few edits."""
    shorter, longer = sorted((_word_pairs(one), _word_pairs(other)), key=len)
    return 2 * len(shorter & longer) > len(shorter)


def _word_pairs(documents: Iterable[Document]) -> set[tuple[str, str]]:
    return {pair for document in documents for pair in pairwise(("", *document.words))}


class Repeats:
    """A record of documents that finds the same one given twice.

    It is for documents whose ids cannot show that, because they have none or are named after their files.
    """

    def __init__(self) -> None:
        self._files: dict[tuple[str, int], str] = {}
        self._named_like_file: set[str] = set()

    def check(self, document: Document) -> None:
        """Refuse an id that one file gives twice, and a text that two files of one name both have."""
        file = document.origin.file
        if file is None:
            return
        if document.id == stem_of(file) and not format_of(document).may_repeat_file_name:
            if file in self._named_like_file:
                raise document.error(
                    "an earlier document has this id", "rename one, or remove it if it is a copy"
                )
            self._named_like_file.add(file)
        if has_text(document):
            first = self._files.setdefault((stem_of(file), hash(document.words)), file)
            if first != file:
                raise document.error(f"this document is also in {first}", "move one file out of the folder")
