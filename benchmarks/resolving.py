"""Time `harness.resolve` beside spaCy's own parse, on ever more of LitBank joined into one text."""

import re
import resource
from collections.abc import Callable
from time import process_time

import spacy

import harness
from harness.corpora import Corpus
from harness.reports.table import Cell, Table
from harness.text.parsing.pipeline import MODEL

SIZES = (2_000, 20_000, 200_000)
SENTENCES_A_PARAGRAPH = 6


def paragraphs(size: int) -> list[str]:
    """Return paragraphs of LitBank with about `size` words in all, spaced as ordinary text is."""
    corpus, found = Corpus.named("litbank"), []
    for novel in (novel for split in corpus.manifest.splits for novel in corpus.documents(split)):
        starts = novel.sentence_starts[::SENTENCES_A_PARAGRAPH]
        for start, end in zip(starts, (*starts[1:], len(novel.words)), strict=True):
            if size > 0:
                found.append(re.sub(r" ([.,;:?!]|'s\b|n't\b)", r"\1", novel.quote(start, end - 1)))
                size -= end - start
    return found


def seconds(work: Callable[[], object]) -> float:
    """Return the CPU time that one call takes."""
    start = process_time()
    work()
    return process_time() - start


def row(size: int, language: spacy.Language) -> list[Cell]:
    """Return the table's row for a text of this many words."""
    parts = paragraphs(size)
    parse = seconds(lambda: sum(map(len, language.pipe(parts, batch_size=32))))
    whole = seconds(lambda: harness.resolve("\n\n".join(parts)))
    return [size, parse, whole, whole / parse, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024]


if __name__ == "__main__":
    harness.resolve("The models load before she starts the clock.")
    rows = [row(size, spacy.load(MODEL)) for size in SIZES]
    print(Table(["Words", "spaCy alone, s", "resolve, s", "Ratio", "Peak MB"], rows).render("markdown"))
