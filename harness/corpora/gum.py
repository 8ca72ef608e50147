"""GUM: CoNLL-U in dep/, constituent trees in const/, and the splits in a Markdown list."""

import re
from dataclasses import replace
from pathlib import Path

from corefio import Document, read
from corefio.lazy import Lazy


def load(folder: Path, split: str, fold: int) -> list[Document]:
    sections = re.split(r"^## +", (folder / "splits.md").read_text(encoding="utf-8"), flags=re.MULTILINE)
    listing = next(section for section in sections if section.split()[0] == split)
    # Reddit's text is not distributed.
    return [_document(folder, name) for name in re.findall(r"\* +(GUM_(?!reddit)\w+)", listing)]


def _document(folder: Path, name: str) -> Document:
    [document] = read(folder / "dep" / f"{name}.conllu", "conllu")
    trees = Lazy(lambda: _trees(folder / "const" / f"{name}.ptb"))
    return replace(document, syntax=replace(document.syntax, trees=trees))


def _trees(path: Path) -> list[str]:
    return [" ".join(tree.split()) for tree in path.read_text(encoding="utf-8").strip().split("\n\n")]
