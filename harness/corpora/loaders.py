"""How each named corpus lays out its files.

A loader is given the corpus's folder, a split and a fold's number, and returns those documents. A corpus's
manifest in data/corpora names its loader.
"""

import re
from dataclasses import replace
from pathlib import Path

from corefio import Document, read
from corefio.lazy import Lazy
from harness.corpora.winobias import SIDES, TYPES

_GAP_FILES = {"dev": "gap-development.tsv", "test": "gap-test.tsv"}


def sample(folder: Path, split: str, fold: int) -> list[Document]:
    """Load the corpus that comes with the package, which has a CoNLL-U file for each split."""
    return read(folder / f"{split}.conllu")


def gap(folder: Path, split: str, fold: int) -> list[Document]:
    """Load GAP, which has a table for each split."""
    return read(folder / _GAP_FILES[split], "gap")


def litbank(folder: Path, split: str, fold: int) -> list[Document]:
    """Load LitBank, which has an .ann and a .txt for each novel, and three lists of novels for each fold."""
    names = (folder / "splits" / str(fold) / f"{split}.ids").read_text(encoding="utf-8").split()
    paths = ((folder / "coref" / "tsv" / name).with_suffix(".ann") for name in names)
    return [document for path in paths for document in read(path, "litbank")]


def winobias(folder: Path, split: str, fold: int) -> list[Document]:
    """Load WinoBias, which has a CoNLL-2012 file for each split, type and side. These two make the genre."""
    files = folder / "WinoBias" / "wino" / "data" / "conll_format"
    return [
        replace(document, genre=f"{kind}-{side}")
        for kind in TYPES
        for side in SIDES
        for document in read(files / f"{split}_{kind}_{side}_stereotype.v4_auto_conll")
    ]


def gum(folder: Path, split: str, fold: int) -> list[Document]:
    """Load GUM, which has CoNLL-U in dep/, constituent trees in const/, and its splits in a Markdown list."""
    return [_gum_document(folder, name) for name in _gum_names(folder, split)]


def ontogum(folder: Path, split: str, fold: int) -> list[Document]:
    """Load OntoGUM, which has GUM's splits, and a CoNLL file of words and chains for each document."""
    files = folder / "coref" / "ontogum" / "conll"
    return [document for name in _gum_names(folder, split) for document in read(files / f"{name}.conll")]


def _gum_names(folder: Path, split: str) -> list[str]:
    """Return the names of the documents in one of GUM's splits."""
    sections = re.split(r"^## +", (folder / "splits.md").read_text(encoding="utf-8"), flags=re.MULTILINE)
    listing = next(section for section in sections if section.split()[0] == split)
    # Reddit's text is not distributed.
    return re.findall(r"\* +(GUM_(?!reddit)\w+)", listing)


def _gum_document(folder: Path, name: str) -> Document:
    [document] = read(folder / "dep" / f"{name}.conllu", "conllu")
    trees = Lazy(lambda: _trees(folder / "const" / f"{name}.ptb"))
    return replace(document, syntax=replace(document.syntax, trees=trees))


def _trees(path: Path) -> list[str]:
    return [" ".join(tree.split()) for tree in path.read_text(encoding="utf-8").strip().split("\n\n")]
