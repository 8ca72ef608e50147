"""GAP: a table for each split."""

from pathlib import Path

from corefio import Document, read

_FILES = {"dev": "gap-development.tsv", "test": "gap-test.tsv"}


def load(folder: Path, split: str, fold: int) -> list[Document]:
    return read(folder / _FILES[split], "gap")
