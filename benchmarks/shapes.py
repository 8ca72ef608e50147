"""Time `harness score` on awkward shapes of input, each at a size and at ten times it, and print Markdown."""

import argparse
import random
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.timing import HARNESS, best_cost
from harness.reports.table import Cell, Table

SENTENCE = ["the", "old", "mill", "by", "the", "river"]
"""Each sentence has one mention: its first three words, or in a response sometimes two of them."""


class Shape(NamedTuple):
    """A recipe for a key and a response that strain the scorer in one way."""

    mentions: int
    """The larger of the two inputs has this many mentions."""
    entity: Callable[[int], int]
    """This function gives the entity of a document's nth mention."""
    per_document: int = 0
    """Each document has this many mentions. With 0, they are all in one document."""
    relinked: float = 0.1
    """The response moves this share of the mentions to the entity of a random mention."""
    conllu: bool = False


def novel(mention: int) -> int:
    """Return a mention's entity as in a novel, with a small recurring cast among short local chains."""
    return mention % 20 if mention % 3 == 0 else 20 + mention // 4


SHAPES = {
    "one entity": Shape(50_000, lambda _: 0),
    "all singletons": Shape(50_000, lambda mention: mention),
    "one-sentence documents": Shape(50_000, lambda _: 0, per_document=1),
    "a book": Shape(290_000, novel),
    "a book as CoNLL-U": Shape(290_000, novel, conllu=True),
    "a book, linked at random": Shape(290_000, novel, relinked=1),
    "many documents": Shape(1_000_000, novel, per_document=300),
}


def lines(shape: Shape, mentions: int, is_response: bool) -> Iterator[str]:
    """Yield the lines of the key or the response of this shape, as CoNLL-2012 or CoNLL-U."""
    rng = random.Random(0)
    size = shape.per_document or mentions
    for document in range(mentions // size):
        if shape.conllu:
            yield f"# newdoc id = d{document}\n# global.Entity = eid-etype-head-other\n"
        else:
            yield f"#begin document (d{document}); part 000\n"
        for mention in range(size):
            relinked = is_response and rng.random() < shape.relinked
            entity = shape.entity(rng.randrange(size) if relinked else mention)
            shortened = is_response and rng.random() < 0.1
            start = 1 if shortened else 0
            marks = {start: f"({entity}--{3 - start}" if shape.conllu else f"({entity}", 2: f"{entity})"}
            for at, word in enumerate(SENTENCE):
                if shape.conllu:
                    misc = f"Entity={marks[at]}" if at in marks else "_"
                    yield f"{at + 1}\t{word}\t_\tNOUN\t_\t_\t{0 if at == 2 else 3}\tdep\t_\t{misc}\n"
                else:
                    yield f"d{document}\t0\t{at}\t{word}\t-\t-\t-\t-\t-\t-\t*\t{marks.get(at, '-')}\n"
            yield "\n"
        if not shape.conllu:
            yield "#end document\n"


def row(name: str, shape: Shape) -> list[Cell]:
    """Return the table's row for a shape: its cost at full size, and the growth from a tenth of that."""
    costs = []
    with TemporaryDirectory() as folder:
        files = Path(folder, "key"), Path(folder, "response")
        for mentions in shape.mentions // 10, shape.mentions:
            for is_response, file in enumerate(files):
                with file.open("w") as output:
                    output.writelines(lines(shape, mentions, bool(is_response)))
            costs.append(best_cost([HARNESS, "score", *files], seconds=2))
    small, large = costs
    growth = large.seconds / small.seconds, large.megabytes / small.megabytes
    return [name, shape.mentions, large.seconds, round(large.megabytes), *growth]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SHAPES, default=SHAPES)
    rows = [row(name, SHAPES[name]) for name in parser.parse_args().only]
    header = ["Shape", "Mentions", "Seconds", "MB", "Time over a tenth's", "Memory over a tenth's"]
    print(Table(header, rows).render("markdown"))
