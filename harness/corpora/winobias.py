"""WinoBias: a CoNLL-2012 file for each split, type and side. A document's genre is its type and side."""

from dataclasses import replace
from pathlib import Path

from corefio import Document, read
from harness.scorers.scores import Figures, Scores

TYPES, SIDES = ("type1", "type2"), ("pro", "anti")


def load(folder: Path, split: str, fold: int) -> list[Document]:
    files = folder / "WinoBias" / "wino" / "data" / "conll_format"
    return [
        replace(document, genre=f"{kind}-{side}")
        for kind in TYPES
        for side in SIDES
        for document in read(files / f"{split}_{kind}_{side}_stereotype.v4_auto_conll")
    ]


def stereotype_gaps(scores: Scores) -> dict[str, Figures]:
    """By type: CoNLL F1 with and against the stereotype, and their difference. Empty for other corpora.

    A system that resolves only pronouns has its accuracy instead.
    """
    if set(scores.genres) != {f"{kind}-{side}" for kind in TYPES for side in SIDES}:
        return {}
    metric, field = ("conll", "f1") if "conll" in scores.counts else ("pronouns", "accuracy")
    by_genre, gaps = scores.by("genre"), dict[str, Figures]()
    for kind in TYPES:
        pro, anti = (by_genre[f"{kind}-{side}"][metric][field] or 0.0 for side in SIDES)
        gaps[kind] = {"pro": pro, "anti": anti, "gap": pro - anti}
    return gaps
