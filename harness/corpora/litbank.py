"""LitBank: an .ann and a .txt for each novel, and three lists of novels for each fold."""

from pathlib import Path

from corefio import Document, read


def load(folder: Path, split: str, fold: int) -> list[Document]:
    names = (folder / "splits" / str(fold) / f"{split}.ids").read_text(encoding="utf-8").split()
    paths = ((folder / "coref" / "tsv" / name).with_suffix(".ann") for name in names)
    return [document for path in paths for document in read(path, "litbank")]
