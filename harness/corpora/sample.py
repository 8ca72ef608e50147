"""The corpus that comes with the package."""

from pathlib import Path

from corefio import Document, read


def load(folder: Path, split: str, fold: int) -> list[Document]:
    return read(folder / f"{split}.conllu")
