"""Small keys and responses, written to the working folder."""

import json
from pathlib import Path

WORDS = ["Ada", "told", "Ben", "she", "sold", "his", "mill"]
RIGHT, WRONG, SPLIT = "(1) - (2) (1) - (2) -", "(1) - (2) (2) - (2) -", "(1) - (2) (3) - (2) -"


def conll(cells, name="(story); part 000"):
    """Return one CoNLL-2012 document of WORDS, given its coreference column as one string."""
    rows = [
        f"d 0 {at} {word} {cell}" for at, (word, cell) in enumerate(zip(WORDS, cells.split(), strict=True))
    ]
    return "\n".join([f"#begin document {name}", *rows, "", "#end document", ""])


def write_conll(name, *documents, prefix="story"):
    texts = [conll(cells, f"({prefix}{number}); part 000") for number, cells in enumerate(documents)]
    Path(name).write_text("".join(texts))


def write_files():
    """Write a key of eight documents, and the responses good, worse and bad."""
    write_conll("key", *[RIGHT] * 8)
    write_conll("good", SPLIT, *[RIGHT] * 7)
    write_conll("worse", SPLIT, RIGHT, RIGHT, WRONG, *[RIGHT] * 4)
    write_conll("bad", *[WRONG] * 8)


def edit_run(name, change):
    """Change the JSON of a run's file in place, as a user with an editor might."""
    run = json.loads(Path(name).read_text())
    change(run)
    Path(name).write_text(json.dumps(run))
